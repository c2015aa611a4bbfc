"""Audits a run folder without trusting the engine: it shares only the game's plain Python with it."""

import random
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import pyarrow as pa
from tqdm import tqdm

from pipeline.batch.due_rows import DueRows, Row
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

LARGEST_RECOUNTED = 5
"""The reference solver takes about a second for five cards, and a minute for six."""

LARGEST_WITH_HOUSE_OPERATIONS = 4

MOST_FAULTS = 20

# These rough figures only decide how many workers are worth starting.
SECONDS_PER_ROW = 20e-6
RECOUNT_GROWTH = 50.0  # how many times as long the reference solver takes with each further card
LEAST_SECONDS_PER_WORKER = 1.0


@dataclass
class Audit:
    faults: list[str] = field(default_factory=list)
    shards: int = 0
    rows: int = 0
    solutions: int = 0
    recounted: int = 0

    def add(self, other: "Audit") -> None:
        self.faults += other.faults
        self.shards += other.shards
        self.rows += other.rows
        self.solutions += other.solutions
        self.recounted += other.recounted


class Assignment(NamedTuple):
    """A shard to check. Rows are numbered through the whole run."""

    shard: Shard
    first_row: int
    sampled: frozenset[int]  # the rows in it that are to be recounted


def audit(run: RunFolder, sample: int, seed: int, workers: int = 1) -> Audit:
    """Check every shard and row, and recount a sample of the rows with small hands.

    Up to `workers` processes share the shards. What is found does not depend on how many they are.
    """
    found = Audit()
    if not run.manifest.complete:
        found.faults.append(run.progress())
    found.faults += [f"{run.results / name} is not a shard of this run: move it out" for name in run.strays()]
    for name, reason in list(run.manifest.doubtful.items())[:MOST_FAULTS]:
        found.faults.append(f"{name} may be wrong, because {reason}: run the job again to recompute it")
    assignments = _assignments(run.manifest.shards, largest_recounted(run.manifest.spec), sample, seed)
    seconds = sum(_seconds_for(each) for each in assignments if each.shard.name in run.manifest.receipts)
    workers = min(workers, int(seconds / LEAST_SECONDS_PER_WORKER))
    check = partial(_audit_shard, run, DueRows(run.manifest.spec))
    with (
        closing(map_in_order(check, assignments, workers)) as findings,
        tqdm(total=run.manifest.spec.rows, unit=" rows", unit_scale=True, disable=None, leave=False) as bar,
    ):
        for assignment, finding in zip(assignments, findings, strict=True):
            found.add(finding)
            bar.update(assignment.shard.rows)
            if len(found.faults) >= MOST_FAULTS:
                break
    return found


def largest_recounted(spec: Spec) -> int:
    return LARGEST_WITH_HOUSE_OPERATIONS if spec.rules.house_operations else LARGEST_RECOUNTED


def _assignments(shards: Sequence[Shard], largest: int, sample: int, seed: int) -> list[Assignment]:
    """The sample is drawn here, once for the whole run. Small hands come first in a run."""
    small = sum(shard.rows for shard in shards if shard.size <= largest)
    sampled = sorted(random.Random(seed).sample(range(small), min(sample, small)))
    spans = pairwise(accumulate((shard.rows for shard in shards), initial=0))
    return [
        Assignment(shard, start, frozenset(sampled[bisect_left(sampled, start) : bisect_left(sampled, end)]))
        for shard, (start, end) in zip(shards, spans, strict=True)
    ]


def _seconds_for(assignment: Assignment) -> float:
    recount_seconds = RECOUNT_GROWTH ** (assignment.shard.size - LARGEST_RECOUNTED)
    return assignment.shard.rows * SECONDS_PER_ROW + len(assignment.sampled) * recount_seconds


def _audit_shard(run: RunFolder, due: DueRows, assignment: Assignment) -> Audit:
    """Check a shard up to its first fault."""
    spec, found, (shard, first_row, sampled) = run.manifest.spec, Audit(), assignment
    rows = zip(_rows(run, shard, found), due.starting_at(first_row), strict=False)
    for number, (row, (known, target)) in enumerate(rows, first_row):
        fault = _fault_in_puzzle(row, known, target) or fault_in_answers(row, spec)
        found.rows += 1
        found.solutions += len(_solutions_in(row))
        if not fault and number in sampled:
            fault = fault_by_reference(row, spec)
            found.recounted += 1
        if fault:
            found.faults.append(f"{place_of(shard.name, row)}: {fault}")
            break
    return found


def _rows(run: RunFolder, shard: Shard, found: Audit) -> Iterator[Row]:
    """A shard's rows, or none if it is unfinished or is at fault as a whole."""
    if shard.name not in run.manifest.receipts:
        return
    try:
        table = run.read(shard)
    except MemoryError:  # Arrow's is an ArrowException too, but it is no fault of the run's
        raise
    except ForbiddenShardError as error:
        raise InputError(f"{error.fault}, so the run cannot be audited", "unreadable", "path") from None
    except DamagedShardError as error:
        found.faults.append(error.fault)
        return
    except (pa.ArrowException, OSError) as error:
        found.faults.append(f"{shard.name} is not Parquet: {error}")
        return
    if table.schema != schema_of(run.manifest.spec.columns):
        found.faults.append(f"{shard.name} has other columns than the job's")
    elif table.num_rows != shard.rows:
        found.faults.append(f"{shard.name} has {table.num_rows:,} rows, not {shard.rows:,}")
    else:
        found.shards += 1
        for batch in table.to_batches(max_chunksize=4096):
            yield from batch.to_pylist()


def place_of(shard: str, row: Row) -> str:
    return f"{shard}, hand {row['hand']}, target {row['target']}"


def _fault_in_puzzle(row: Row, known: Row, target: int) -> str | None:
    if row["target"] != target or row["hand"] != known["hand"]:
        return f"the row for {known['hand']} and target {target} belongs here"
    for column, value in known.items():
        if row[column] != value:
            return f"{column} is {row[column]}, not {value}"
    return None


def _solutions_in(row: Row) -> list[str]:
    return row.get("solutions") or ([row["solution"]] if row.get("solution") else [])


def fault_in_answers(row: Row, spec: Spec) -> str | None:
    """Whether a row's columns agree with one another, and its solutions are right. Nothing is solved."""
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
    due = min(row.get("n_distinct", len(texts)), spec.columns.shown)
    if texts[0] != row["solution"] or not len(set(texts)) == len(texts) == due:
        return "its solutions do not match `solution` and `n_distinct`"
    if not spec.has_cores:
        return _fault_without_cores(row, spec.rules)
    return _fault_in_solutions(texts, row, spec)


def _fault_without_cores(row: Row, rules: Rules) -> str | None:
    """Such a solution can be read only beside its hand, which is the checker's work."""
    text, puzzle = row["solution"], Puzzle(tuple(row["cards"]), row["target"], rules)
    if not (verdict := judge(text, puzzle, "en")):
        return f"{text} is refused: {verdict.message}"
    is_whole = judge(text, puzzle._replace(rules=replace(rules, fractions=False)), "en").ok
    # A solution may have a fraction that it does not need, if that saves a house operation.
    if is_whole == row["needs_fractions"] and (is_whole or not (rules.house_operations or rules.signs)):
        return f"{text} contradicts needs_fractions"
    return None


def _fault_in_solutions(texts: Sequence[str], row: Row, spec: Spec) -> str | None:
    for place, text in enumerate(texts):
        try:
            value, cards, whole = _evaluated(text, spec.rules.operators)
        except InputError as error:
            return str(error)
        if value != row["target"]:
            return f"{text} makes {value}"
        if cards != row["cards"] and (
            spec.rules.use_all or any(cards.count(c) > row["cards"].count(c) for c in cards)
        ):
            return f"{text} uses other cards"
        if (whole and row["needs_fractions"]) or not (whole or row["needs_fractions"] or place):
            return f"{text} contradicts needs_fractions"
        if not (whole or spec.rules.fractions):
            return f"{text} has a fraction"
    return None


@lru_cache(maxsize=1 << 18)
def _evaluated(text: str, operators: str) -> tuple[object, list[int], bool]:
    """A solution's value, its cards, and whether its steps are whole."""
    steps = list(parse_expression(str(text)).walk())
    if any(step.operator not in operators or step.value.numerator < 0 for step in steps):
        raise InputError(f"{text} has a negative step, or an operator that is not allowed")
    cards = sorted(step.value.numerator for step in steps if not step.operator)
    return steps[-1].value, cards, all(step.value.denominator == 1 for step in steps)


def fault_by_reference(row: Row, spec: Spec) -> str | None:
    puzzle = row["cards"], row["target"], spec.rules
    due = {column: work_out(*puzzle) for column, work_out in reference.COLUMNS.items() if column in row}
    return differences(row, due, "the reference solver")


def differences(row: Row, due: Row, finder: str) -> str | None:
    wrong = [column for column in row if column in due and row[column] != due[column]]
    return (
        "; ".join(f"{key} is {quoted(row[key])}, but {finder} finds {quoted(due[key])}" for key in wrong)
        or None
    )
