"""Audits a run folder without using the solver. It relies only on the plain Python in `game/`."""

import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from math import comb, factorial, prod
from typing import Any, NamedTuple

import pyarrow as pa
from tqdm import tqdm

from pipeline.batch.workers import map_in_order
from pipeline.checker.judge import judge
from pipeline.errors import InputError, quoted
from pipeline.game import reference
from pipeline.game.expression import parse_expression
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.store.columns import schema_of
from pipeline.store.manifest import Shard
from pipeline.store.run_folder import DamagedShardError, ForbiddenShardError, RunFolder

Row = dict[str, Any]

MAX_RECOUNTED_SIZE = 5
"""The reference solver takes about a second for five cards, and a minute for six."""

MAX_RECOUNTED_SIZE_WITH_HOUSE_OPERATIONS = 4

MAX_ERRORS = 20

# These rough figures only decide how many workers are worth starting.
SECONDS_PER_ROW = 20e-6
RECOUNT_GROWTH = 50.0  # how many times as long the reference solver takes with each further card
MIN_SECONDS_PER_WORKER = 1.0


@dataclass
class AuditResult:
    errors: list[str] = field(default_factory=list)
    shards: int = 0
    rows: int = 0
    solutions: int = 0
    recounted: int = 0

    def add(self, other: "AuditResult") -> None:
        self.errors += other.errors
        self.shards += other.shards
        self.rows += other.rows
        self.solutions += other.solutions
        self.recounted += other.recounted


class AuditTask(NamedTuple):
    """A shard to check. `first_row` and `sampled` are indexes among all the rows of the run."""

    shard: Shard
    first_row: int
    sampled: frozenset[int]  # the rows for the reference solver to recount


def audit(run: RunFolder, sample: int, seed: int, workers: int = 1) -> AuditResult:
    """Check every shard and row, and recount a sample of the rows with small hands.

    Up to `workers` processes share the shards. The result does not depend on their number.
    """
    result = AuditResult()
    if not run.manifest.complete:
        result.errors.append(run.describe_progress())
    for name in run.stray_files():
        result.errors.append(f"{run.results / name} is not a shard of this run: move it out")
    for name, reason in list(run.manifest.suspect_shards.items())[:MAX_ERRORS]:
        result.errors.append(f"{name} may be wrong, because {reason}: run the job again to recompute it")
    tasks = _make_tasks(run.manifest.shards, max_recounted_size(run.manifest.spec), sample, seed)
    seconds = sum(_seconds_for(each) for each in tasks if each.shard.name in run.manifest.records)
    workers = min(workers, int(seconds / MIN_SECONDS_PER_WORKER))
    check = partial(_audit_shard, run, ExpectedRows(run.manifest.spec))
    bar = tqdm(total=run.manifest.spec.rows, unit=" rows", unit_scale=True, disable=None, leave=False)
    with bar, closing(map_in_order(check, tasks, workers)) as shard_results:
        for task, shard_result in zip(tasks, shard_results, strict=True):
            result.add(shard_result)
            bar.update(task.shard.rows)
            if len(result.errors) >= MAX_ERRORS:
                break
    return result


def max_recounted_size(spec: Spec) -> int:
    return MAX_RECOUNTED_SIZE_WITH_HOUSE_OPERATIONS if spec.rules.house_operations else MAX_RECOUNTED_SIZE


def _make_tasks(shards: Sequence[Shard], largest: int, sample: int, seed: int) -> list[AuditTask]:
    """Draw the sample, once for the whole run. The small hands are its first rows."""
    small = sum(shard.rows for shard in shards if shard.size <= largest)
    sampled = sorted(random.Random(seed).sample(range(small), min(sample, small)))
    spans = pairwise(accumulate((shard.rows for shard in shards), initial=0))
    return [
        AuditTask(shard, start, frozenset(sampled[bisect_left(sampled, start) : bisect_left(sampled, end)]))
        for shard, (start, end) in zip(shards, spans, strict=True)
    ]


def _seconds_for(task: AuditTask) -> float:
    recount_seconds = RECOUNT_GROWTH ** (task.shard.size - MAX_RECOUNTED_SIZE)
    return task.shard.rows * SECONDS_PER_ROW + len(task.sampled) * recount_seconds


def _audit_shard(run: RunFolder, expected: "ExpectedRows", task: AuditTask) -> AuditResult:
    """Check a shard up to its first error."""
    spec, result, (shard, first_row, sampled) = run.manifest.spec, AuditResult(), task
    rows = zip(_rows(run, shard, result), expected.starting_at(first_row), strict=False)
    for number, (row, (hand_columns, target)) in enumerate(rows, first_row):
        problem = _find_puzzle_error(row, hand_columns, target) or find_column_error(row, spec)
        result.rows += 1
        result.solutions += len(_solutions_in(row))
        if not problem and number in sampled:
            problem = compare_with_reference(row, spec)
            result.recounted += 1
        if problem:
            result.errors.append(f"{row_location(shard.name, row)}: {problem}")
            break
    return result


def _rows(run: RunFolder, shard: Shard, result: AuditResult) -> Iterator[Row]:
    """Yield a shard's rows. If the file as a whole is wrong, record that in `result` and yield none."""
    if shard.name not in run.manifest.records:
        return
    try:
        table = run.read(shard)
    except MemoryError:  # Arrow's is also an ArrowException, but says nothing about the run
        raise
    except ForbiddenShardError as error:
        raise InputError(f"{error.problem}, so the run cannot be audited", "unreadable", "path") from None
    except DamagedShardError as error:
        result.errors.append(error.problem)
        return
    except (pa.ArrowException, OSError) as error:
        result.errors.append(f"{shard.name} is not Parquet: {error}")
        return
    if table.schema != schema_of(run.manifest.spec.columns):
        result.errors.append(f"{shard.name} does not have the job's columns")
    elif table.num_rows != shard.rows:
        result.errors.append(f"{shard.name} has {table.num_rows:,} rows, not {shard.rows:,}")
    else:
        result.shards += 1
        for batch in table.to_batches(max_chunksize=4096):
            yield from batch.to_pylist()


def row_location(shard: str, row: Row) -> str:
    return f"{shard}, hand {row['hand']}, target {row['target']}"


def _find_puzzle_error(row: Row, hand_columns: Row, target: int) -> str | None:
    if row["target"] != target or row["hand"] != hand_columns["hand"]:
        return f"the row for {hand_columns['hand']} and target {target} belongs here"
    for column, value in hand_columns.items():
        if row[column] != value:
            return f"{column} is {row[column]}, not {value}"
    return None


def _solutions_in(row: Row) -> list[str]:
    return row.get("solutions") or ([row["solution"]] if row.get("solution") else [])


def find_column_error(row: Row, spec: Spec) -> str | None:
    """Check that a row's columns agree with one another, and that its solutions are right."""
    solvable = row["solvable"]
    for column in ("n_distinct", "n_paths", "solution", "solutions", "difficulty", "level"):
        if bool(row.get(column, solvable)) != solvable:
            return f"{column} is {row[column]}, but solvable is {solvable}"
    if row["needs_fractions"] not in (False, solvable and spec.rules.fractions):
        return "needs_fractions is set where it cannot be"
    if "nearest" in row and (row["nearest"] == row["target"]) != solvable:
        return f"nearest is {row['nearest']}, but solvable is {solvable}"
    if 0 < row["target"] <= row.get("first_miss", 0) and (row["target"] < row["first_miss"]) != solvable:
        return f"first_miss is {row['first_miss']}, but solvable is {solvable}"
    if not (texts := _solutions_in(row)):
        return None
    expected = min(row.get("n_distinct", len(texts)), spec.columns.shown)
    if texts[0] != row["solution"] or not len(set(texts)) == len(texts) == expected:
        return "its solutions do not match `solution` and `n_distinct`"
    if not spec.has_cores:
        return _find_error_without_cores(row, spec.rules)
    return _find_solution_error(texts, row, spec)


def _find_error_without_cores(row: Row, rules: Rules) -> str | None:
    """Use the checker, because parsing a solution with joins or negative cards depends on its hand."""
    text, puzzle = row["solution"], Puzzle(tuple(row["cards"]), row["target"], rules)
    if not (verdict := judge(text, puzzle, "en")):
        return f"{text} is refused: {verdict.message}"
    is_whole = judge(text, puzzle._replace(rules=replace(rules, fractions=False)), "en").ok
    # A solution may have a fraction that it does not need, if that saves a house operation.
    if is_whole == row["needs_fractions"] and (is_whole or not (rules.house_operations or rules.signs)):
        return f"{text} contradicts needs_fractions"
    return None


def _find_solution_error(texts: Sequence[str], row: Row, spec: Spec) -> str | None:
    for index, text in enumerate(texts):
        try:
            value, cards, whole = _evaluate(text, spec.rules.operators)
        except InputError as error:
            return str(error)
        if value != row["target"]:
            return f"{text} makes {value}"
        overuses_a_card = cards != row["cards"] and not Counter(cards) <= Counter(row["cards"])
        if overuses_a_card or (spec.rules.use_all and cards != row["cards"]):
            return f"{text} uses other cards"
        if (whole and row["needs_fractions"]) or not (whole or row["needs_fractions"] or index):
            return f"{text} contradicts needs_fractions"
        if not (whole or spec.rules.fractions):
            return f"{text} has a fraction"
    return None


@lru_cache(maxsize=1 << 18)
def _evaluate(text: str, operators: str) -> tuple[object, list[int], bool]:
    """Return a solution's value, its cards, and whether all its steps are whole numbers."""
    steps = list(parse_expression(str(text)).walk())
    if any(step.operator not in operators or step.value.numerator < 0 for step in steps):
        raise InputError(f"{text} has a negative step, or an operator that is not allowed")
    cards = sorted(step.value.numerator for step in steps if not step.operator)
    return steps[-1].value, cards, all(step.value.denominator == 1 for step in steps)


def compare_with_reference(row: Row, spec: Spec) -> str | None:
    puzzle = row["cards"], row["target"], spec.rules
    expected = {column: compute(*puzzle) for column, compute in reference.COLUMNS.items() if column in row}
    return describe_differences(row, expected, "the reference solver")


def describe_differences(row: Row, expected: Row, source: str) -> str | None:
    wrong = [column for column in row if column in expected and row[column] != expected[column]]
    clauses = [f"{key} is {quoted(row[key])}, but {source} finds {quoted(expected[key])}" for key in wrong]
    return "; ".join(clauses) or None


class ExpectedRows:
    """Lists the puzzles that a run should hold. It does not use the engine's numbering of hands."""

    def __init__(self, spec: Spec) -> None:
        self._spec, self._cards, largest = spec, spec.deck.cards, spec.sizes[-1]
        self._copies = spec.deck.copies or (largest,) * len(self._cards)
        self._deck_copies = dict(zip(self._cards, spec.deck.copies or (), strict=False))
        # `_hand_counts[s][i]` is the number of hands of s cards that use only the cards from index i on.
        self._hand_counts = [[int(size == 0)] * (len(self._cards) + 1) for size in range(largest + 1)]
        for size in range(1, largest + 1):
            for index in reversed(range(len(self._cards))):
                choices = range(min(self._copies[index], size) + 1)
                counts = (self._hand_counts[size - taken][index + 1] for taken in choices)
                self._hand_counts[size][index] = sum(counts)

    def starting_at(self, row: int) -> Iterator[tuple[Row, int]]:
        """Yield, for each row from this one on, the columns that describe its hand, and its target."""
        skipped_hands, skipped_targets = divmod(row, len(self._spec.targets))
        for size in self._spec.sizes:
            for hand in self._hands(size, 0, skipped_hands):
                held, text = Counter(hand), " ".join(map(str, hand))
                deals = self._deals(held, size)
                hand_columns = {"hand": text, "cards": list(hand), "n_cards": size, "deals": deals}
                for target in self._spec.targets[skipped_targets:]:
                    yield hand_columns, target
                skipped_targets = 0
            skipped_hands = max(skipped_hands - self._hand_counts[size][0], 0)

    def _hands(self, size: int, start: int, skipped: int) -> Iterator[tuple[int, ...]]:
        """Yield the hands of the cards from index `start` on, in lexicographic order, after `skipped`."""
        if size == 0:
            yield ()
            return
        for index in range(start, len(self._cards)):
            for taken in range(min(self._copies[index], size), 0, -1):
                count = self._hand_counts[size - taken][index + 1]
                if skipped < count:
                    lowest = (self._cards[index],) * taken
                    yield from (lowest + rest for rest in self._hands(size - taken, index + 1, skipped))
                skipped = max(skipped - count, 0)

    def _deals(self, held: Counter[int], size: int) -> int:
        if self._deck_copies:
            return prod(comb(self._deck_copies[card], copies) for card, copies in held.items())
        return factorial(size) // prod(map(factorial, held.values()))
