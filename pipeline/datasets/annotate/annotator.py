"""Works out the columns that `annotate` adds to a user's own table of puzzles."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from pipeline.checker.judge import checked_language
from pipeline.clock import SLOW_SECONDS
from pipeline.datasets.annotate.cells import TableField, named_field
from pipeline.datasets.annotate.layout import Layout, PuzzleReader, split_at_commas
from pipeline.datasets.annotate.marking import Marker
from pipeline.datasets.annotate.repeats import FirstRows, RowNumbers
from pipeline.datasets.annotate.spreading import INDEX, spread_table
from pipeline.datasets.annotate.summary import Group, Summary
from pipeline.datasets.annotate.windows import in_windows
from pipeline.errors import InputError, PipelineError, setting
from pipeline.game.cards import hand_text
from pipeline.game.columns import COLUMNS, ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.solver import BatchOptions, compute_rows
from pipeline.store.owned import checked_destination
from pipeline.tabular.cells import escape_solution_column, escape_surrogates, json_texts
from pipeline.tabular.formats import check_unique_names, open_table, write_table
from pipeline.tabular.table import (
    EXTENSIONS,
    SEPARATORS,
    StreamingTable,
    TableBatch,
    TableFile,
    format_of,
    normalize_name,
)

log = logging.getLogger(__name__)

PREFIX = "census_"
"""Goes in front of the name of an added column if the table already uses that name."""

ADDED_ORDER = [*(column.name for column in sorted(COLUMNS, key=lambda each: each.first_format)), "solution"]
"""A newer column comes after the older ones."""

VERDICT_TYPES = {"ok": pa.bool_(), "reason": pa.string(), "message": pa.string()}


SIZE = "n_cards"
"""What the summary goes by, unless the user names other columns."""


@dataclass(frozen=True)
class Annotation:
    """Where the puzzles are in a table, the rules that the user has set, and what to add."""

    layout: Layout
    rules: Mapping[str, Any]  # by name
    wanted: ColumnSelection
    lang: str
    timeout: float | None = None  # seconds, for each row
    strict: bool = False  # whether an answer must be in a tag or a box
    group_by: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        checked_language(self.lang)
        if not Rules(**self.rules).use_all and "count_paths" in self.wanted:
            fix = f"leave out {setting('count_paths', True)} or {setting('use_all', False)}"
            raise InputError(f"paths use every card: {fix}", "conflict", "count_paths")


@dataclass
class AnnotationTotals:
    """What was found in the rows so far."""

    rows: int = 0
    true_cells: Counter[str] = field(default_factory=Counter)  # for each added column of true and false
    reasons: Counter[str] = field(default_factory=Counter)
    differences: Counter[str] = field(default_factory=Counter)  # see `Marker`
    groups: list[Group] = field(default_factory=list)  # once all rows are done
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


def kind_of(path: Path) -> str:
    return format_of(path, EXTENSIONS, "file", ". Save any other spreadsheet as .xlsx")


def annotate_file(source: TableFile, to: Path, annotation: Annotation) -> AnnotationTotals:
    """Write the table with our columns added."""
    path, format = checked_destination(to, source.path), format_of(to, EXTENSIONS, "to")
    with open_table(source, kind_of(source.path)) as table:
        check_unique_names(table, format)
        if annotation.lang != "en":
            table = replace(table, byte_order_mark=True)
        if annotation.layout.answer_lists == "each":
            answers = named_field(table, "answer_column", str(annotation.layout.answer_column))
            table = spread_table(table, answers, *free_names([INDEX], table.names))
        with Annotator(table, annotation, for_csv=format in SEPARATORS) as annotator:
            write_table(table.with_columns(annotator.schema, annotator.batches), path, format)
    return annotator.totals


class Annotator:
    """Gives the added columns of one table. Its `schema` has them under the names that they get there."""

    def __init__(self, table: StreamingTable, annotation: Annotation, for_csv: bool = False) -> None:
        layout, self.totals = annotation.layout, AnnotationTotals()
        self._table, self._annotation, self._for_csv = table, annotation, for_csv
        self._marker = None
        if layout.answer_column is not None:
            answers = named_field(table, "answer_column", layout.answer_column)
            self._marker = Marker(
                answers, layout.answer_lists, annotation.lang, annotation.strict, annotation.timeout
            )
        self._reader = PuzzleReader(table, layout, annotation.rules)
        self._progress = tqdm(total=table.length, unit="row", disable=None, delay=1)
        self._first_rows = FirstRows()
        self._rule_numbers: dict[Rules, int] = {}

        # What is held of the rows of a window:
        self._places: dict[Puzzle, int] = {}  # a number for each different puzzle
        self._place_of_row: list[int] = []  # -1 for a row that has no puzzle
        self._readings: list[pa.Table] = []  # for each batch, the columns that need no solving

        self._take_in(TableBatch([[]] * len(table.names)))
        no_rows = self._finish_window()
        self.schema = no_rows.rename_columns(list(free_names(no_rows.column_names, table.names))).schema
        self._added_names = no_rows.column_names
        self._group_fields = self._fields_to_group_by()
        self._summary = Summary(list(self._group_fields))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._progress.close()
        self._summary.close()

    def batches(self) -> Iterator[tuple[TableBatch, pa.Table]]:
        """Each batch of the table, with its added columns."""
        done = 0
        for batch, ours in in_windows(self._table, self._take_in, self._finish_window):
            if self._marker:
                self._summarize(batch, ours, done)
            done += len(batch)
            yield batch, ours.rename_columns(self.schema.names)
        if self._marker:
            self.totals.groups, self.totals.differences = self._summary.groups(), self._marker.differences
            if "solvable" in map(normalize_name, self._table.names):  # a reward goes by that column
                del self.totals.differences["solvable"]

    def _fields_to_group_by(self) -> dict[str, TableField | str]:
        """By name: a field of the table's own, or the usual name of an added column, or SIZE."""
        added = dict(zip(self.schema.names, self._added_names, strict=True))
        if SIZE not in map(_as_key, self._table.names) or not self._annotation.group_by:
            added[SIZE] = SIZE
        fields: dict[str, TableField | str] = {}
        for name in split_at_commas(self._annotation.group_by or [SIZE], self._table.names):
            if (key := _as_key(name)) in added:
                fields[key] = added[key]
                continue
            try:
                field = named_field(self._table, "group_by", name.strip())
            except InputError as error:
                raise InputError(
                    f"{error}; the added ones are {', '.join(added)}", error.code, error.field
                ) from None
            fields[field.name] = field
        return fields

    def _summarize(self, batch: TableBatch, ours: pa.Table, rows_before: int) -> None:
        """A puzzle is known by the row in which it first came."""
        puzzles = pc.coalesce(ours["duplicate_of"], pa.array(rows_before + 1 + np.arange(len(ours))))
        ours = ours.append_column(SIZE, pc.add(pc.count_substring(ours["hand"], " "), 1))
        columns = (
            ours[each] if isinstance(each, str) else each.cells(batch) for each in self._group_fields.values()
        )
        self._summary.add(
            puzzles, ours["answer_ok"], [list(map(escape_surrogates, json_texts(each))) for each in columns]
        )

    def _take_in(self, batch: TableBatch) -> None:
        """Read a batch's puzzles, and judge its answers."""
        puzzles, errors = self._reader.read(batch, self.totals.rows + len(self._place_of_row))
        places, columns = self._places, {}
        self._place_of_row += [places.setdefault(each, len(places)) if each else -1 for each in puzzles]
        if self._marker:
            verdicts = self._marker.verdicts(batch, puzzles, errors)
            self.totals.reasons.update(verdict.reason for verdict in verdicts if verdict is not None)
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
        numbers = self._rule_numbers
        targets = pa.array(
            (f"{target} {numbers.setdefault(rules, len(numbers))}" for _, target, rules in puzzles),
            pa.string(),
        )
        first_rows = self._first_rows.note(pc.binary_join_element_wise(hands, targets, "=").to_pylist(), rows)
        failures: list[str | None] = [None] * len(puzzles)

        def note_slow(place: int) -> None:
            self._progress.clear()
            _name_slow_row(rows[place], puzzles[place], self._annotation)

        def note_failure(place: int, error: PipelineError) -> None:
            failures[place] = str(error)

        patience = BatchOptions(self._annotation.timeout, self._progress.update, note_slow, note_failure)
        answers = compute_rows(puzzles, self._annotation.wanted, patience)
        answers = answers.select([name for name in ADDED_ORDER if name in answers.column_names])
        if self._for_csv:
            answers = escape_solution_column(answers, [puzzle.target for puzzle in puzzles])
        answers = answers.add_column(0, "hand", hands).append_column("first_row", pa.array(first_rows))
        return answers.append_column("failure", pa.array(failures, pa.string()))


def _name_slow_row(row: int, puzzle: Puzzle, annotation: Annotation) -> None:
    advice = "" if annotation.timeout else f" Give {setting('timeout')} to limit the time for each row."
    cards, target = hand_text(puzzle.hand), hand_text([puzzle.target])
    log.warning(
        "Row %d is slow: %s for %s has taken %g s so far.%s", row, cards, target, SLOW_SECONDS, advice
    )


def _as_key(name: str) -> str:
    return normalize_name(name).replace(" ", "_")


def free_names(ours: Iterable[str], theirs: Iterable[str]) -> Iterator[str]:
    """Names for the added columns that clash with none of the table's own."""
    taken = set(map(normalize_name, theirs))
    for name in ours:
        free = name
        while normalize_name(free) in taken:
            free = PREFIX + free
        if free != name:
            log.info("The table has its own %s, so the new column is %s.", name, free)
        yield free
