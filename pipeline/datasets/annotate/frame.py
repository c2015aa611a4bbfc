"""`annotate` for a pandas DataFrame."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd
import pyarrow as pa

from pipeline.clock import checked_timeout
from pipeline.datasets.annotate.annotator import AnnotateOptions, Annotator, unique_names
from pipeline.datasets.annotate.answers import INDEX_COLUMN, explode_batch
from pipeline.datasets.annotate.fields import resolve_field
from pipeline.datasets.annotate.layout import TableLayout, as_names
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Number
from pipeline.game.columns import OPTIONS, ColumnSelection
from pipeline.game.rules import Rules, changed_rules
from pipeline.tabular.table import BATCH_ROWS, StreamingTable, TableBatch

_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
"""Nullable dtypes. Without them, one null would turn a column of integers into floats."""


def annotate(
    frame: pd.DataFrame,
    *,
    cards_column: str | Sequence[str] = (),
    target_column: str | None = None,
    answer_column: str | None = None,
    target: Number | None = None,
    target_last: bool = False,
    digits: bool = False,
    count_distinct: bool = True,
    count_paths: bool = False,
    difficulty: bool = False,
    nearest: bool = False,
    first_miss: bool = False,
    strict: bool = False,
    lang: str = "en",
    timeout: float | None = None,
    rules: Rules | None = None,
    answer_lists: str | None = None,
    cards_pattern: str | None = None,
    group_by: str | Sequence[str] = (),
    **rule_changes: Any,
) -> pd.DataFrame:
    """Return a copy of a table of puzzles with the census's columns added. See docs/datasets.md.

    Args:
        frame: The table, which is not modified. The copy keeps its rows, columns and index.
        cards_column: The column of hands, or several columns with one card each. Detected by default.
            Here and below, a name such as `metadata.numbers` means a field of a column of dicts.
        target_column: The column of targets. By default, the one named `target`, if there is one.
        answer_column: Answers to judge, as text or as chat messages.
        target: The target for rows that have none.
        target_last: Whether the last number of each hand is its target.
        digits: Whether each digit of a hand is a card, so that 3388 is 3 3 8 8.
        count_distinct, count_paths, difficulty, nearest, first_miss: Which columns to add.
        strict: Whether an answer must be in the last `<answer>` tag or box.
        lang: The language of `answer_message`.
        timeout: The time limit per row, in seconds. A row that exceeds it gets an `error`.
        rules: By default, those in each row's `rules`, or else the classic ones. Single rules may be given as
            keywords too, such as `fractions=False`.
        answer_lists: "steps" if a list is the steps of one answer, or "each" to give each item a row.
        cards_pattern: A regular expression whose groups `cards` and `target` extract them from a prompt.
        group_by: The columns that group the summary of answers, which is in the copy's `attrs["summary"]`.

    >>> annotate(pd.DataFrame({"nums": ["3 3 8 8", "1 1"]})).n_distinct.tolist()
    [1, 0]
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"the frame is {quoted(frame)}: give a pandas DataFrame", field="frame")
    column_flags = {"count_distinct": count_distinct, "count_paths": count_paths}
    column_flags |= {"difficulty": difficulty, "nearest": nearest, "first_miss": first_miss}
    column_flags |= {name: rule_changes.pop(name) for name in OPTIONS.keys() & rule_changes.keys()}
    layout_flags = {"target_last": target_last, "digits": digits}
    for name, value in (column_flags | layout_flags | {"strict": strict}).items():
        if value not in (True, False):
            raise InputError(f"{name} is {quoted(value)}: give True or False", field=name)
    columns = {"cards_column": cards_column, "target_column": target_column, "answer_column": answer_column}
    group_names = as_names(group_by)
    others = {"answer_lists": answer_lists, "cards_pattern": cards_pattern, "group_by": group_names}
    layout = TableLayout.from_settings(columns | others | layout_flags | {"target": target})
    merged_rules = asdict(changed_rules(Rules() if rules is None else rules, rule_changes, "annotate"))
    rule_overrides = (
        merged_rules if rules is not None else {name: merged_rules[name] for name in rule_changes}
    )
    selection, seconds = ColumnSelection.of(1, **column_flags), checked_timeout(timeout)
    options = AnnotateOptions(layout, rule_overrides, selection, lang, seconds, strict, group_names)
    if answer_lists == "each":
        frame = _explode_frame(frame, str(answer_column))

    with Annotator(table_from_frame(frame), options) as annotator:
        chunks = [chunk for _, chunk in annotator.batches()]
        results = pa.concat_tables([annotator.schema.empty_table(), *chunks])
    added = results.to_pandas(types_mapper=_NULLABLE.get)
    annotated = frame.assign(**{name: added[name].array for name in results.column_names})
    if answer_column is not None:
        annotated.attrs["summary"] = annotator.totals.groups
    return annotated


def table_from_frame(frame: pd.DataFrame) -> StreamingTable:
    def batches() -> Iterator[TableBatch]:
        for start in range(0, len(frame), BATCH_ROWS):
            yield _batch_from_frame(frame.iloc[start : start + BATCH_ROWS])

    return StreamingTable(list(map(str, frame.columns)), len(frame), batches)


def _batch_from_frame(frame: pd.DataFrame) -> TableBatch:
    return TableBatch([_series_values(column) for _, column in frame.items()])


def _explode_frame(frame: pd.DataFrame, answer_column: str) -> pd.DataFrame:
    """Give each answer in a list its own row. As in `DataFrame.explode`, new rows keep the index label."""
    table = table_from_frame(frame)
    answers = resolve_field(table, "answer_column", answer_column)
    rows = explode_batch(_batch_from_frame(frame), answers)
    frame = frame.iloc[rows.source_rows].copy()
    frame.isetitem(answers.column_index, pd.Series(rows.cells, dtype=object).to_numpy())
    [index_name] = unique_names([INDEX_COLUMN], table.names)
    return frame.assign(**{index_name: pd.array(rows.indexes, "Int64")})


def _series_values(column: pd.Series) -> list[Any]:
    """Convert a column to Python values, with None for every kind of missing value in pandas."""
    cells = column.tolist()
    if column.dtype.kind == "f":  # as a Python float, a float32 of 0.1 would print as 0.10000000149...
        cells = list(column.to_numpy(getattr(column.dtype, "numpy_dtype", None), na_value=0))
    return [None if missing else cell for cell, missing in zip(cells, column.isna(), strict=True)]
