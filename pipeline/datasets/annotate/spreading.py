"""Gives each item of a list of answers a row of its own, with the item in the list's place."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pyarrow as pa

from pipeline.datasets.annotate.cells import TableField, items_in, with_field
from pipeline.tabular.cells import cell as text_of
from pipeline.tabular.column_types import TypeInferrer
from pipeline.tabular.table import BATCH_ROWS, StreamingTable, TableBatch

INDEX = "answer_index"


class Spread(NamedTuple):
    """The rows that a batch becomes."""

    places: list[int]  # of the row that each comes from
    cells: list[Any]  # in the column that holds the answers
    indexes: list[int | None]  # counting from 1. An empty list keeps its row, which has no index


def spread(batch: TableBatch, answers: TableField) -> Spread:
    rows = Spread([], [], [])
    for place, (whole, cell) in enumerate(
        zip(batch.values(answers.place), answers.cells(batch), strict=True)
    ):
        items = items_in(cell)
        for index, item in [(None, None)] if items == [] else enumerate(items or [cell], 1):
            new = whole if items is None else with_field(whole, answers.keys, item)
            rows.places.append(place)
            rows.cells.append(text_of(new) if isinstance(whole, str) else new)
            rows.indexes.append(index)
    return rows


def spread_table(table: StreamingTable, answers: TableField, index_name: str) -> StreamingTable:
    """The table with those rows, and with their indexes as its last column. It is read once to count them."""
    finder, length = TypeInferrer(), 0
    for batch in table.batches():
        finder.add(cells := spread(batch, answers).cells)
        length += len(cells)

    def batches() -> Iterator[TableBatch]:
        for batch in table.batches():
            rows = spread(batch, answers)
            for start in range(0, len(rows.places), BATCH_ROWS):
                yield _batch_of(
                    batch, Spread._make(each[start : start + BATCH_ROWS] for each in rows), answers
                )

    types = [*table.types, pa.int64()]
    types[answers.place] = finder.arrow_type()
    return replace(
        table, names=[*table.names, index_name], length=length, batches=batches, types=types, schema=None
    )


def _batch_of(batch: TableBatch, rows: Spread, answers: TableField) -> TableBatch:
    def taken(at: int, column: Any) -> Any:
        if at == answers.place:
            return rows.cells
        return (
            column.take(rows.places)
            if isinstance(column, pa.ChunkedArray)
            else [column[p] for p in rows.places]
        )

    def moved(by_row: dict[int, Any]) -> dict[int, Any]:
        return {at: by_row[place] for at, place in enumerate(rows.places) if place in by_row}

    columns = [*(taken(at, column) for at, column in enumerate(batch.columns)), rows.indexes]
    formulas = {column: moved(by_row) for column, by_row in batch.formulas.items()}
    return TableBatch(columns, moved(batch.errors), formulas=formulas)
