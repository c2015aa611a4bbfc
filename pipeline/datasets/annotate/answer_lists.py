"""Explodes lists of answers: each item gets its own copy of the row, with the item replacing the list."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pyarrow as pa

from pipeline.datasets.annotate.fields import TableField, list_items, replace_field
from pipeline.tabular.cells import format_cell
from pipeline.tabular.column_types import TypeInferrer
from pipeline.tabular.table import BATCH_ROWS, StreamingTable, TableBatch

INDEX_COLUMN = "answer_index"


class ExplodedRows(NamedTuple):
    """The rows that result from exploding a batch."""

    source_rows: list[int]  # the index of each new row's original
    cells: list[Any]  # the new values of the column that holds the answers
    indexes: list[int | None]  # 1-based. An empty list keeps its row, with the index None


def explode_batch(batch: TableBatch, answers: TableField) -> ExplodedRows:
    rows = ExplodedRows([], [], [])
    for source_row, (original, answer) in enumerate(
        zip(batch.values(answers.column_index), answers.cells(batch), strict=True)
    ):
        items = list_items(answer)
        for index, item in [(None, None)] if items == [] else enumerate(items or [answer], 1):
            new = original if items is None else replace_field(original, answers.keys, item)
            rows.source_rows.append(source_row)
            rows.cells.append(format_cell(new) if isinstance(original, str) else new)
            rows.indexes.append(index)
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
                yield _build_batch(
                    batch, ExplodedRows._make(values[start : start + BATCH_ROWS] for values in rows), answers
                )

    types = [*table.types, pa.int64()]
    types[answers.column_index] = inferrer.arrow_type()
    return replace(
        table, names=[*table.names, index_name], length=length, batches=batches, types=types, schema=None
    )


def _build_batch(batch: TableBatch, rows: ExplodedRows, answers: TableField) -> TableBatch:
    def take_rows(index: int, column: Any) -> Any:
        if index == answers.column_index:
            return rows.cells
        return (
            column.take(rows.source_rows)
            if isinstance(column, pa.ChunkedArray)
            else [column[row] for row in rows.source_rows]
        )

    def reindex(by_row: dict[int, Any]) -> dict[int, Any]:
        return {
            index: by_row[source_row]
            for index, source_row in enumerate(rows.source_rows)
            if source_row in by_row
        }

    columns = [*(take_rows(index, column) for index, column in enumerate(batch.columns)), rows.indexes]
    formulas = {column: reindex(by_row) for column, by_row in batch.formulas.items()}
    return TableBatch(columns, reindex(batch.errors), formulas=formulas)
