"""Computes the columns that `annotate` adds to a user's table of puzzles."""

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
from pipeline.datasets.annotate.answers import INDEX_COLUMN, AnswerGrader, explode_table
from pipeline.datasets.annotate.duplicates import DuplicateIndex, RowNumbers
from pipeline.datasets.annotate.fields import TableField, resolve_field
from pipeline.datasets.annotate.layout import PuzzleReader, TableLayout, error_text, split_names
from pipeline.datasets.annotate.summary import AnswerSummary, SummaryGroup
from pipeline.datasets.annotate.windows import process_in_windows
from pipeline.errors import InputError, PipelineError, setting
from pipeline.game.cards import hand_text
from pipeline.game.columns import COLUMNS, ColumnSelection
from pipeline.game.puzzle import Puzzle, checked_puzzle
from pipeline.game.rules import Rules
from pipeline.solver import BatchOptions, compute_rows
from pipeline.store.paths import resolve_destination
from pipeline.tabular.cells import escape_solution_column, escape_surrogates, json_texts
from pipeline.tabular.formats import open_table, with_unique_names, write_table
from pipeline.tabular.table import (
    EXTENSIONS,
    SEPARATORS,
    StreamingTable,
    TableBatch,
    TableFile,
    format_from_path,
    normalize_name,
)

log = logging.getLogger(__name__)

PREFIX = "census_"
"""Prepended to an added column's name if the table already has a column with that name."""

ADDED_ORDER = [
    *(column.name for column in sorted(COLUMNS, key=lambda column: column.first_format)),
    "solution",
]
"""The order of the solver's columns in the output: those from older formats come first."""

VERDICT_TYPES = {"ok": pa.bool_(), "reason": pa.string(), "message": pa.string()}


SIZE_COLUMN = "n_cards"
"""The column that the summary is grouped by, unless the user names others."""


@dataclass(frozen=True)
class AnnotateOptions:
    """The options of `annotate`: where the puzzles are, the user's rules, and which columns to add."""

    layout: TableLayout
    rules: Mapping[str, Any]  # the rules that the user set, by name
    columns: ColumnSelection
    lang: str
    timeout: float | None = None  # seconds per row
    strict: bool = False  # whether an answer must be in a tag or a box
    group_by: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        checked_language(self.lang)
        if not Rules(**self.rules).use_all and "count_paths" in self.columns:
            fix = f"leave out {setting('count_paths', True)} or {setting('use_all', False)}"
            raise InputError(f"paths use every card: {fix}", "conflict", "count_paths")


@dataclass
class AnnotationTotals:
    """Running totals over the rows annotated so far."""

    rows: int = 0
    true_cells: Counter[str] = field(default_factory=Counter)  # by added boolean column
    reasons: Counter[str] = field(default_factory=Counter)
    differences: Counter[str] = field(default_factory=Counter)  # see `AnswerGrader`
    groups: list[SummaryGroup] = field(default_factory=list)  # set after the last row
    errors: int = 0
    first_error: tuple[int, str] | None = None  # row number and message

    def add(self, added: pa.Table) -> None:
        for name, column in zip(added.column_names, added.columns, strict=True):
            if column.type == pa.bool_():
                self.true_cells[name] += pc.sum(column).as_py() or 0
        errors = added["error"].drop_null()
        if errors and self.first_error is None:
            self.first_error = self.rows + pc.index(added["error"], errors[0]).as_py() + 1, errors[0].as_py()
        self.rows += len(added)
        self.errors += len(errors)


def input_format(path: Path) -> str:
    return format_from_path(path, EXTENSIONS, "file", ". Save any other spreadsheet as .xlsx")


def annotate_file(source: TableFile, to: Path, options: AnnotateOptions) -> AnnotationTotals:
    """Annotate a table file, write the result to `to`, and return the totals."""
    path, format = resolve_destination(to, source.path), format_from_path(to, EXTENSIONS, "to")
    with open_table(source, input_format(source.path)) as opened:
        table = with_unique_names(opened, format)
        if options.lang != "en":
            table = replace(table, byte_order_mark=True)
        if options.layout.answer_lists == "each":
            answers = resolve_field(table, "answer_column", str(options.layout.answer_column))
            table = explode_table(table, answers, *unique_names([INDEX_COLUMN], table.names))
        with Annotator(table, options, for_csv=format in SEPARATORS) as annotator:
            write_table(table.with_columns(annotator.schema, annotator.batches), path, format)
    return annotator.totals


class Annotator:
    """Computes the added columns for one table. `schema` describes them, under their output names."""

    def __init__(self, table: StreamingTable, options: AnnotateOptions, for_csv: bool = False) -> None:
        layout, self.totals = options.layout, AnnotationTotals()
        self._table, self._options, self._for_csv = table, options, for_csv
        self._grader = None
        if layout.answer_column is not None:
            answers = resolve_field(table, "answer_column", layout.answer_column)
            settings = layout.answer_lists, options.lang, options.strict, options.timeout
            self._grader = AnswerGrader(answers, *settings)
        self._reader = PuzzleReader(table, layout, options.rules)
        self._progress = tqdm(total=table.length, unit="row", disable=None, delay=1)
        self._duplicates = DuplicateIndex()
        self._rule_ids: dict[Rules, int] = {}

        # The state of the current window.
        self._puzzle_ids: dict[Puzzle, int] = {}  # numbers the distinct puzzles from 0
        self._row_puzzle_ids: list[int] = []  # -1 for a row that has no puzzle
        self._verdict_tables: list[pa.Table] = []  # per batch: its verdict and error columns

        # Annotate an empty batch to find the schema.
        self._add_batch(TableBatch([[]] * len(table.names)))
        empty = self._finish_window()
        self.schema = empty.rename_columns(list(unique_names(empty.column_names, table.names))).schema
        self._added_names = empty.column_names
        self._group_fields = self._resolve_group_fields()
        self._summary = AnswerSummary(list(self._group_fields))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._progress.close()
        self._summary.close()

    def batches(self) -> Iterator[tuple[TableBatch, pa.Table]]:
        """Yield each batch of the table with its added columns."""
        done = 0
        for batch, added in process_in_windows(self._table, self._add_batch, self._finish_window):
            if self._grader:
                self._summarize(batch, added, done)
            done += len(batch)
            yield batch, added.rename_columns(self.schema.names)
        if self._grader:
            self.totals.groups, self.totals.differences = self._summary.groups(), self._grader.differences
            if "solvable" in map(normalize_name, self._table.names):  # the reward functions use that column
                del self.totals.differences["solvable"]

    def _resolve_group_fields(self) -> dict[str, TableField | str]:
        """Map each grouping name to an input field, an added column's unprefixed name, or SIZE_COLUMN."""
        added = dict(zip(self.schema.names, self._added_names, strict=True))
        if SIZE_COLUMN not in map(_as_key, self._table.names) or not self._options.group_by:
            added[SIZE_COLUMN] = SIZE_COLUMN
        fields: dict[str, TableField | str] = {}
        for name in split_names(self._options.group_by or [SIZE_COLUMN], self._table.names):
            if (key := _as_key(name)) in added:
                fields[key] = added[key]
                continue
            try:
                field = resolve_field(self._table, "group_by", name.strip())
            except InputError as error:
                message = f"{error}; the added columns are {', '.join(added)}"
                raise InputError(message, error.code, error.field) from None
            fields[field.name] = field
        return fields

    def _summarize(self, batch: TableBatch, added: pa.Table, rows_before: int) -> None:
        """Add a batch's verdicts to the summary. A puzzle's id is the row in which it first appeared."""
        puzzles = pc.coalesce(added["duplicate_of"], pa.array(rows_before + 1 + np.arange(len(added))))
        added = added.append_column(SIZE_COLUMN, pc.add(pc.count_substring(added["hand"], " "), 1))
        sources = self._group_fields.values()
        columns = (added[each] if isinstance(each, str) else each.cells(batch) for each in sources)
        keys = [list(map(escape_surrogates, json_texts(column))) for column in columns]
        self._summary.add(puzzles, added["answer_ok"], keys)

    def _add_batch(self, batch: TableBatch) -> None:
        """Add a batch to the current window: parse its puzzles and judge its answers."""
        puzzles, errors = self._reader.read(batch, self.totals.rows + len(self._row_puzzle_ids))
        ids, columns = self._puzzle_ids, {}
        self._row_puzzle_ids += [ids.setdefault(puzzle, len(ids)) if puzzle else -1 for puzzle in puzzles]
        if self._grader:
            verdicts = self._grader.grade(batch, puzzles, errors)
            self.totals.reasons.update(verdict.reason for verdict in verdicts if verdict is not None)
            for name, dtype in VERDICT_TYPES.items():
                cells = [None if verdict is None else getattr(verdict, name) for verdict in verdicts]
                columns[f"answer_{name}"] = pa.array(cells, dtype)
        columns["error"] = pa.array(map(errors.get, range(len(batch))), pa.string())
        self._verdict_tables.append(pa.table(columns))

    def _finish_window(self) -> pa.Table:
        """Solve the window's distinct puzzles, return its rows' added columns, and start a new window."""
        puzzles, row_puzzle_ids = list(self._puzzle_ids), np.array(self._row_puzzle_ids, np.int64)
        verdicts = pa.concat_tables(self._verdict_tables)
        self._puzzle_ids, self._row_puzzle_ids, self._verdict_tables = {}, [], []

        rows = self.totals.rows + 1 + np.arange(len(row_puzzle_ids))
        ids, first_indexes = np.unique(row_puzzle_ids, return_index=True)
        answers = self._solve(puzzles, rows[first_indexes[ids >= 0]])
        answers = answers.take(pa.array(row_puzzle_ids, mask=row_puzzle_ids < 0))

        columns = dict(zip(answers.column_names, answers.columns, strict=True))
        first_row, failure = columns.pop("first_row"), columns.pop("failure")
        columns["duplicate"] = pc.less(first_row, rows)
        columns["duplicate_of"] = pc.if_else(columns["duplicate"], first_row, None)
        columns.update(zip(verdicts.column_names, verdicts.columns, strict=True))
        both_errors = pc.binary_join_element_wise(failure, columns["error"], "; ")
        columns["error"] = pc.coalesce(both_errors, failure, columns["error"])
        self.totals.add(added := pa.table(columns))
        self._progress.update(self.totals.rows - self._progress.n)
        return added

    def _solve(self, puzzles: list[Puzzle], rows: RowNumbers) -> pa.Table:
        """Solve distinct puzzles. The result also has the columns `hand`, `first_row` and `failure`."""
        hands = pa.array((hand_text(puzzle.hand) for puzzle in puzzles), pa.string())
        rule_ids = self._rule_ids
        texts = (f"{target} {rule_ids.setdefault(rules, len(rule_ids))}" for _, target, rules in puzzles)
        targets = pa.array(texts, pa.string())
        keys = pc.binary_join_element_wise(hands, targets, "=").to_pylist()
        first_rows = self._duplicates.record(keys, rows)
        answers, failures = self._compute_rows(puzzles, rows)
        answers = answers.select([name for name in ADDED_ORDER if name in answers.column_names])
        if self._for_csv:
            answers = escape_solution_column(answers, [puzzle.target for puzzle in puzzles])
        answers = answers.add_column(0, "hand", hands).append_column("first_row", pa.array(first_rows))
        return answers.append_column("failure", pa.array(failures, pa.string()))

    def _compute_rows(self, puzzles: list[Puzzle], rows: RowNumbers) -> tuple[pa.Table, list[str | None]]:
        """Return each puzzle's row from the solver, and the reason for each row that is all nulls."""
        failures = list(map(_why_refused, puzzles))
        is_refused = np.array([failure is not None for failure in failures], bool)
        accepted = np.flatnonzero(~is_refused).tolist()

        def on_slow(index: int) -> None:
            self._progress.clear()
            _warn_slow_row(rows[accepted[index]], puzzles[accepted[index]], self._options)

        def on_failure(index: int, error: PipelineError) -> None:
            failures[accepted[index]] = str(error)

        batch_options = BatchOptions(self._options.timeout, self._progress.update, on_slow, on_failure)
        answers = compute_rows([puzzles[index] for index in accepted], self._options.columns, batch_options)
        return answers.take(pa.array(np.cumsum(~is_refused) - 1, mask=is_refused)), failures


def _why_refused(puzzle: Puzzle) -> str | None:
    """Return why the solver does not take a puzzle, or None if it does."""
    try:
        checked_puzzle(puzzle)
    except InputError as error:
        return error_text(error)
    return None


def _warn_slow_row(row: int, puzzle: Puzzle, options: AnnotateOptions) -> None:
    advice = "" if options.timeout else f" Give {setting('timeout')} to limit the time for each row."
    cards, target = hand_text(puzzle.hand), hand_text([puzzle.target])
    message = "Row %d is slow: %s for %s has taken %g s so far.%s"
    log.warning(message, row, cards, target, SLOW_SECONDS, advice)


def _as_key(name: str) -> str:
    return normalize_name(name).replace(" ", "_")


def unique_names(added: Iterable[str], existing: Iterable[str]) -> Iterator[str]:
    """Yield a name for each added column, prefixed as needed to differ from the existing names."""
    taken = set(map(normalize_name, existing))
    for name in added:
        unique = name
        while normalize_name(unique) in taken:
            unique = PREFIX + unique
        if unique != name:
            log.info("The table already has a column %s, so the new column is %s.", name, unique)
        yield unique
