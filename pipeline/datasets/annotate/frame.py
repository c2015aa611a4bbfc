"""`annotate` for a pandas DataFrame."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd
import pyarrow as pa

from pipeline.clock import checked_timeout
from pipeline.datasets.annotate.annotator import Annotation, Annotator, free_names
from pipeline.datasets.annotate.cells import named_field
from pipeline.datasets.annotate.layout import Layout, names_in
from pipeline.datasets.annotate.spreading import INDEX, spread
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Number
from pipeline.game.columns import OPTIONS, ColumnSelection
from pipeline.game.rules import Rules, changed_rules
from pipeline.tabular.table import BATCH_ROWS, StreamingTable, TableBatch

_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
"""Without these, one bad row would turn a column of counts into floats."""


def annotate(
    frame: pd.DataFrame,
    *,
    cards_column: str | Sequence[str] = (),
    target_column: str | None = None,
    answer_column: str | None = None,
    target: Number | None = None,
    target_last: bool = False,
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
    """A copy of a table of puzzles, with the census's columns added. docs/datasets.md describes them.

    Args:
        frame: It is not changed. The copy has its rows, columns and index.
        cards_column: The column of hands, or several that hold a card each. By default it is looked for.
            Here and below, a name such as `metadata.numbers` means a field of a column of dicts.
        target_column: By default, `target` if there is one.
        answer_column: Answers to judge, as text or as chat messages.
        target: For rows that have none.
        target_last: Whether the last number of each hand is its target.
        count_distinct, count_paths, difficulty, nearest, first_miss: Which figures to add.
        strict: Whether an answer must be in the last `<answer>` tag or box.
        lang: The language of `answer_message`.
        timeout: The seconds that each row may take. One that takes longer gets an `error`.
        rules: By default, those in each row's `rules`, or else the classic ones. Single rules may be given as
            keywords too, such as `fractions=False`.
        answer_lists: "steps" if a list is the steps of one answer, or "each" to give each item a row.
        cards_pattern: A regular expression whose groups `cards` and `target` find those in a prompt.
        group_by: The columns by which the answers are summed up, in the copy's `attrs["summary"]`.

    >>> annotate(pd.DataFrame({"nums": ["3 3 8 8", "1 1"]})).n_distinct.tolist()
    [1, 0]
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"the frame is {quoted(frame)}: give a pandas DataFrame", field="frame")
    options = {"count_distinct": count_distinct, "count_paths": count_paths}
    options |= {"difficulty": difficulty, "nearest": nearest, "first_miss": first_miss}
    options |= {name: rule_changes.pop(name) for name in OPTIONS.keys() & rule_changes.keys()}
    for name, value in (options | {"target_last": target_last, "strict": strict}).items():
        if value not in (True, False):
            raise InputError(f"{name} is {quoted(value)}: give True or False", field=name)
    columns = {"cards_column": cards_column, "target_column": target_column, "answer_column": answer_column}
    shapes = {"answer_lists": answer_lists, "cards_pattern": cards_pattern, "group_by": names_in(group_by)}
    layout = Layout.read(columns | shapes | {"target": target, "target_last": target_last})
    changed = asdict(changed_rules(Rules() if rules is None else rules, rule_changes, "annotate"))
    given = {name: value for name, value in changed.items() if rules is not None or name in rule_changes}
    annotation = Annotation(
        layout,
        given,
        ColumnSelection.of(1, **options),
        lang,
        checked_timeout(timeout),
        strict,
        names_in(group_by),
    )
    if answer_lists == "each":
        frame = _spread(frame, str(answer_column))

    with Annotator(table_of(frame), annotation) as annotator:
        ours = pa.concat_tables([annotator.schema.empty_table(), *(some for _, some in annotator.batches())])
    added = ours.to_pandas(types_mapper=_NULLABLE.get)
    annotated = frame.assign(**{name: added[name].array for name in ours.column_names})
    if answer_column is not None:
        annotated.attrs["summary"] = annotator.totals.groups
    return annotated


def table_of(frame: pd.DataFrame) -> StreamingTable:
    def batches() -> Iterator[TableBatch]:
        for start in range(0, len(frame), BATCH_ROWS):
            yield _batch_of(frame.iloc[start : start + BATCH_ROWS])

    return StreamingTable(list(map(str, frame.columns)), len(frame), batches)


def _batch_of(frame: pd.DataFrame) -> TableBatch:
    return TableBatch([_cells(column) for _, column in frame.items()])


def _spread(frame: pd.DataFrame, answer_column: str) -> pd.DataFrame:
    """As with `DataFrame.explode`, the rows that come from one keep its label."""
    table = table_of(frame)
    answers = named_field(table, "answer_column", answer_column)
    rows = spread(_batch_of(frame), answers)
    frame = frame.iloc[rows.places].copy()
    frame.isetitem(answers.place, pd.Series(rows.cells, dtype=object).to_numpy())
    return frame.assign(**dict.fromkeys(free_names([INDEX], table.names), pd.array(rows.indexes, "Int64")))


def _cells(column: pd.Series) -> list[Any]:
    """Python's own values, with None for each of the ways in which pandas marks a missing one."""
    cells = column.tolist()
    if column.dtype.kind == "f":  # as a Python float, a float32 of 0.1 would print as 0.10000000149...
        cells = list(column.to_numpy(getattr(column.dtype, "numpy_dtype", None), na_value=0))
    return [None if missing else cell for cell, missing in zip(cells, column.isna(), strict=True)]
