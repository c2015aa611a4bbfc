"""Judges a table's answers, and explodes lists of answers so that each item has a row of its own."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pipeline.checker.judge import Verdict, judge, judge_steps
from pipeline.checker.recorded import with_reward_signs
from pipeline.datasets.annotate.fields import TableField, is_message, list_items, parse_nested, split_field
from pipeline.errors import InputError, PipelineError, WorkError, quoted, setting
from pipeline.game.puzzle import Puzzle
from pipeline.solver import solve
from pipeline.tabular.cells import format_cell
from pipeline.tabular.column_types import TypeInferrer
from pipeline.tabular.table import BATCH_ROWS, StreamingTable, TableBatch

ANSWER_LIST_MODES = ("steps", "each")
INDEX_COLUMN = "answer_index"


class AnswerGrader:
    """Judges the answers in one field of a table.

    Attributes:
        differences: The number of answers that a reward function would judge differently, keyed by the
            setting or column that causes the difference.
    """

    def __init__(
        self, answers: TableField, list_mode: str | None, lang: str, strict: bool, timeout: float | None
    ) -> None:
        self._answers, self._list_mode = answers, list_mode
        self._lang, self._strict, self._timeout = lang, strict, timeout
        self.differences = Counter[str]()

    def grade(
        self, batch: TableBatch, puzzles: Sequence[Puzzle | None], errors: dict[int, str]
    ) -> list[Verdict | None]:
        """Return each row's verdict. A cell that is not a single answer is recorded in `errors` instead.

        In "each" mode, the batch's last column is the answer index, which is None for an empty list.
        """
        verdicts: list[Verdict | None] = [None] * len(batch)
        cell_errors = self._answers.spreadsheet_errors(batch, is_answer=True)
        for index, (cell, puzzle) in enumerate(zip(self._answers.cells(batch), puzzles, strict=True)):
            try:
                if puzzle and index in cell_errors:
                    raise InputError(cell_errors[index])
                if puzzle and (self._list_mode != "each" or batch.columns[-1][index]):
                    verdicts[index] = self._judge_cell(cell, puzzle)
            except PipelineError as error:
                errors[index] = f"answer: {error}"
        return verdicts

    def _judge_cell(self, cell: object, puzzle: Puzzle) -> Verdict:
        """Judge one cell. A list with a single item is treated as that item."""
        items = list_items(cell)
        if items is None:
            return self._judge_reply(_extract_reply(cell), puzzle)
        if len(items) <= 1:
            return self._judge_cell(items[0] if items else None, puzzle)
        if not self._list_mode:
            steps, each = (setting("answer_lists", mode) for mode in ANSWER_LIST_MODES)
            fix = f"give {steps} if they are the steps of one answer, or {each} if they are several answers"
            raise InputError(f"the cell holds a list of {len(items)}: {fix}")
        return judge_steps(["" if item is None else str(item) for item in items], puzzle, self._lang)

    def _judge_reply(self, reply: object, puzzle: Puzzle) -> Verdict:
        def is_solvable() -> bool:
            try:
                solvable = solve(*puzzle, self._timeout).solvable
            except PipelineError as error:
                raise WorkError(f'the claim "no solution" could not be checked ({error})') from None
            self.differences["solvable"] += not solvable
            return solvable

        verdict = judge(reply, puzzle, self._lang, is_solvable, self._strict)
        if verdict.reason == "operator_not_allowed":
            as_rewarded = puzzle._replace(rules=with_reward_signs(puzzle.rules))
            self.differences["signs"] += judge(reply, as_rewarded, "en", None, self._strict).ok
        if not self._strict and (verdict.ok or "boxed" in str(reply)):
            correctly_unsolvable = verdict.ok and verdict.expression is None
            strict_verdict = judge(reply, puzzle, "en", not correctly_unsolvable, strict=True)
            self.differences["strict"] += strict_verdict.ok != verdict.ok
        return verdict


def _extract_reply(cell: object) -> Any:
    """Return a cell as text or chat messages, the two forms that the checker accepts."""
    value = parse_nested(cell)
    if is_message(value) or isinstance(value, list | tuple | np.ndarray):
        return value
    if isinstance(cell, Mapping):
        fix = f"add a dot and the answer's field to {setting('answer_column')}"
        raise InputError(f"the cell holds the fields {quoted(list(cell))}: {fix}")
    return "" if cell is None else str(cell)


class ExplodedRows(NamedTuple):
    """The rows that result from exploding a batch."""

    source_rows: list[int]  # the index of each new row's original
    cells: list[Any]  # the new values of the column that holds the answers
    indexes: list[int | None]  # 1-based. An empty list keeps its row, with the index None


def explode_batch(batch: TableBatch, answers: TableField) -> ExplodedRows:
    rows = ExplodedRows([], [], [])
    for source_row, original in enumerate(batch.values(answers.column_index)):
        indexes = count(1)
        for new, has_item in split_field(original, answers.keys):
            rows.source_rows.append(source_row)
            rows.cells.append(format_cell(new) if isinstance(original, str) else new)
            rows.indexes.append(next(indexes) if has_item else None)
    return rows


def explode_table(table: StreamingTable, answers: TableField, index_name: str) -> StreamingTable:
    """Return the exploded table, whose last column is the answer index. Reads the rows once to count them."""
    inferrer, length = TypeInferrer(), 0
    for batch in table.batches():
        inferrer.add(cells := explode_batch(batch, answers).cells)
        length += len(cells)

    def batches() -> Iterator[TableBatch]:
        for batch in table.batches():
            rows = explode_batch(batch, answers)
            for start in range(0, len(rows.source_rows), BATCH_ROWS):
                part = ExplodedRows._make(values[start : start + BATCH_ROWS] for values in rows)
                yield _build_batch(batch, part, answers)

    types = [*table.types, pa.int64()]
    types[answers.column_index] = inferrer.arrow_type()
    names = [*table.names, index_name]
    return replace(table, names=names, length=length, batches=batches, types=types, schema=None)


def _build_batch(batch: TableBatch, rows: ExplodedRows, answers: TableField) -> TableBatch:
    def take_rows(index: int, column: Any) -> Any:
        if index == answers.column_index:
            return rows.cells
        if isinstance(column, pa.ChunkedArray):
            return column.take(rows.source_rows)
        return [column[row] for row in rows.source_rows]

    def reindex(by_row: dict[int, Any]) -> dict[int, Any]:
        return {index: by_row[row] for index, row in enumerate(rows.source_rows) if row in by_row}

    columns = [*(take_rows(index, column) for index, column in enumerate(batch.columns)), rows.indexes]
    formulas = {column: reindex(by_row) for column, by_row in batch.formulas.items()}
    return TableBatch(columns, reindex(batch.errors), formulas=formulas)
