"""Works out the columns that `annotate` adds to a user's own table of puzzles."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from pipeline.answers import COLUMNS, Patience, Wanted, answer_puzzles, solve
from pipeline.checker.judge import Verdict, checked_language, judge
from pipeline.clock import SLOW_SECONDS
from pipeline.datasets.annotate.cells import named_field, reply_in
from pipeline.datasets.annotate.layout import Layout, PuzzleReader
from pipeline.datasets.annotate.repeats import FirstRows, RowNumbers
from pipeline.datasets.annotate.windows import in_windows
from pipeline.errors import InputError, PipelineError, setting
from pipeline.game.cards import hand_text
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.locales import rules_text
from pipeline.store.owned import checked_destination
from pipeline.tabular.cells import with_solution_cells
from pipeline.tabular.formats import check_fits, opened_table, write_table
from pipeline.tabular.table import ENDINGS, SEPARATORS, Batch, Table, TableFile, format_of, plain_name

log = logging.getLogger(__name__)

PREFIX = "census_"
"""Goes in front of the name of an added column if the table already uses that name."""

ADDED_ORDER = [*(column.name for column in sorted(COLUMNS, key=lambda each: each.first_format)), "solution"]
"""A newer column comes after the older ones."""

VERDICT_TYPES = {"ok": pa.bool_(), "reason": pa.string(), "message": pa.string()}


@dataclass(frozen=True)
class Annotation:
    """Where the puzzles are in a table, the rules that they follow, and what to add."""

    layout: Layout
    rules: Rules
    wanted: Wanted
    lang: str
    timeout: float | None = None  # seconds, for each row
    strict: bool = False  # whether an answer must be in a tag or a box

    def __post_init__(self) -> None:
        checked_language(self.lang)
        if "count_paths" in self.wanted and not self.rules.use_all:
            fix = f"leave out {setting('count_paths', True)} or {setting('use_all', False)}"
            raise InputError(f"paths use every card: {fix}", "conflict", "count_paths")


@dataclass
class AnnotationTotals:
    """What was found in the rows so far."""

    rows: int = 0
    true_cells: Counter[str] = field(default_factory=Counter)  # for each added column of true and false
    verdicts: Counter[tuple[int, str]] = field(default_factory=Counter)  # by the size of the hand, and reason
    errors: int = 0
    first_error: tuple[int, str] | None = None  # its row and its message

    def add(self, ours: pa.Table) -> None:
        for name, column in zip(ours.column_names, ours.columns, strict=True):
            if column.type == pa.bool_():
                self.true_cells[name] += pc.sum(column).as_py() or 0
        errors = ours["error"].drop_null()
        if errors and self.first_error is None:
            self.first_error = self.rows + pc.index(ours["error"], errors[0]).as_py() + 1, errors[0].as_py()
        self.rows += len(ours)
        self.errors += len(errors)


def annotate_file(source: TableFile, to: Path, annotation: Annotation) -> AnnotationTotals:
    """Write the table with our columns added."""
    path, format = checked_destination(to, source.path), format_of(to, ENDINGS, "to")
    kind = format_of(source.path, ENDINGS, "file", ". Save any other spreadsheet as .xlsx")
    with opened_table(source, kind) as table:
        check_fits(table, format)
        if annotation.lang != "en":
            table = replace(table, byte_order_mark=True)
        with Annotator(table, annotation, for_csv=format in SEPARATORS) as annotator:
            write_table(table.extended(annotator.schema, annotator.batches), path, format)
    return annotator.totals


class Annotator:
    """Gives the added columns of one table. Its `schema` has them under the names that they get there."""

    def __init__(self, table: Table, annotation: Annotation, for_csv: bool = False) -> None:
        answers = annotation.layout.answer_column
        self._table, self._annotation, self._for_csv = table, annotation, for_csv
        self._answers = None if answers is None else named_field(table, "answer_column", answers)
        self._reader = PuzzleReader(table, annotation.layout, annotation.rules)
        log.info("%s", rules_text(annotation.rules, "en"))
        self._progress = tqdm(total=table.length, unit="row", disable=None, delay=1)
        self._first_rows = FirstRows()
        self.totals = AnnotationTotals()

        # What is held of the rows of a window:
        self._places: dict[Puzzle, int] = {}  # a number for each different puzzle
        self._place_of_row: list[int] = []  # -1 for a row that has no puzzle
        self._readings: list[pa.Table] = []  # for each batch, the columns that need no solving

        self._take_in(Batch([[]] * len(table.names)))
        no_rows = self._finish_window()
        self.schema = no_rows.rename_columns(list(_free_names(no_rows.column_names, table.names))).schema

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._progress.close()

    def batches(self) -> Iterator[tuple[Batch, pa.Table]]:
        """Each batch of the table, with its added columns."""
        for batch, ours in in_windows(self._table, self._take_in, self._finish_window):
            yield batch, ours.rename_columns(self.schema.names)

    def _take_in(self, batch: Batch) -> None:
        """Read a batch's puzzles, and judge its answers."""
        puzzles, errors = self._reader.read(batch, self.totals.rows + len(self._place_of_row))
        places, columns = self._places, {}
        self._place_of_row += [places.setdefault(each, len(places)) if each else -1 for each in puzzles]
        if self._answers is not None:
            verdicts = _verdicts(self._answers.cells(batch), puzzles, self._annotation, errors)
            judged = zip(puzzles, verdicts, strict=True)
            self.totals.verdicts.update((len(p.hand), v.reason) for p, v in judged if p and v is not None)
            for name, kind in VERDICT_TYPES.items():
                cells = [None if verdict is None else getattr(verdict, name) for verdict in verdicts]
                columns[f"answer_{name}"] = pa.array(cells, kind)
        columns["error"] = pa.array(map(errors.get, range(len(batch))), pa.string())
        self._readings.append(pa.table(columns))

    def _finish_window(self) -> pa.Table:
        """The added columns of the rows that have been taken in. A repeated puzzle is solved once."""
        puzzles, place_of_row = list(self._places), np.array(self._place_of_row, np.int64)
        readings = pa.concat_tables(self._readings)
        self._places, self._place_of_row, self._readings = {}, [], []

        rows = self.totals.rows + 1 + np.arange(len(place_of_row))
        places, firsts = np.unique(place_of_row, return_index=True)
        answers = self._solve(puzzles, rows[firsts[places >= 0]])
        answers = answers.take(pa.array(place_of_row, mask=place_of_row < 0))

        ours = dict(zip(answers.column_names, answers.columns, strict=True))
        first_row, failure = ours.pop("first_row"), ours.pop("failure")
        ours["duplicate"] = pc.less(first_row, rows)
        ours["duplicate_of"] = pc.if_else(ours["duplicate"], first_row, None)
        ours.update(zip(readings.column_names, readings.columns, strict=True))
        ours["error"] = pc.coalesce(failure, ours["error"])
        self.totals.add(added := pa.table(ours))
        self._progress.update(self.totals.rows - self._progress.n)
        return added

    def _solve(self, puzzles: list[Puzzle], rows: RowNumbers) -> pa.Table:
        """The answers to different puzzles, each with its first row in the table, and why it failed."""
        hands = pa.array((hand_text(puzzle.hand) for puzzle in puzzles), pa.string())
        targets = pa.array((str(puzzle.target) for puzzle in puzzles), pa.string())
        first_rows = self._first_rows.note(pc.binary_join_element_wise(hands, targets, "=").to_pylist(), rows)
        failures: list[str | None] = [None] * len(puzzles)

        def note_slow(place: int) -> None:
            self._progress.clear()
            _name_slow_row(rows[place], puzzles[place], self._annotation)

        def note_failure(place: int, error: PipelineError) -> None:
            failures[place] = str(error)

        patience = Patience(self._annotation.timeout, self._progress.update, note_slow, note_failure)
        answers = answer_puzzles(puzzles, self._annotation.wanted, patience)
        answers = answers.select([name for name in ADDED_ORDER if name in answers.column_names])
        if self._for_csv:
            answers = with_solution_cells(answers, [puzzle.target for puzzle in puzzles])
        answers = answers.add_column(0, "hand", hands).append_column("first_row", pa.array(first_rows))
        return answers.append_column("failure", pa.array(failures, pa.string()))


def _name_slow_row(row: int, puzzle: Puzzle, annotation: Annotation) -> None:
    advice = "" if annotation.timeout else f" Give {setting('timeout')} to limit the time for each row."
    cards, target = hand_text(puzzle.hand), hand_text([puzzle.target])
    log.warning(
        "Row %d is slow: %s for %s has taken %g s so far.%s", row, cards, target, SLOW_SECONDS, advice
    )


def _verdicts(
    cells: Iterable[Any], puzzles: Sequence[Puzzle | None], annotation: Annotation, errors: dict[int, str]
) -> list[Verdict | None]:
    """The verdict on each row's answer. A cell that does not hold one answer adds to the errors."""
    verdicts: list[Verdict | None] = [None] * len(puzzles)
    for place, (cell, puzzle) in enumerate(zip(cells, puzzles, strict=True)):
        try:
            if puzzle:
                solvable = partial(_is_solvable, puzzle, annotation.timeout)
                verdicts[place] = judge(reply_in(cell), puzzle, annotation.lang, solvable, annotation.strict)
        except PipelineError as error:
            errors[place] = f"answer: {error}"
    return verdicts


def _is_solvable(puzzle: Puzzle, timeout: float | None) -> bool:
    return solve(*puzzle, timeout).solvable


def _free_names(ours: Iterable[str], theirs: Iterable[str]) -> Iterator[str]:
    """Names for the added columns that clash with none of the table's own."""
    taken = set(map(plain_name, theirs))
    for name in ours:
        free = name
        while plain_name(free) in taken:
            free = PREFIX + free
        if free != name:
            log.info("The table has its own %s, so the new column is %s.", name, free)
        yield free
