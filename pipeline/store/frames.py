"""`read_run`: the rows of one run or of several, as a DataFrame."""

from collections.abc import Iterable, Sequence

import pandas as pd
import pyarrow as pa

from pipeline.errors import InputError, quoted
from pipeline.store.columns import schema_of
from pipeline.store.run_folder import RunFolder, RunSource, folder_of, open_runs


def read_run(
    path: RunSource | Sequence[RunSource], columns: str | Iterable[str] | None = None
) -> pd.DataFrame:
    """Return the rows of a finished run, in order. Raise if it is unfinished or has a damaged shard.

    Args:
        path: A run folder, such as "data/n5", a job, the result of `run`, or a list of any of these. With a
            list, the first column is `run`, which has the name of each row's run. A column that a run lacks
            is null in its rows.
        columns: The columns to read, in the order wanted. By default, all.
    """
    frame: pd.DataFrame
    if not isinstance(path, list | tuple):
        run = RunFolder.open(folder_of(path))
        frame = _read_columns(run, _parse_columns(columns, _stored_columns(run))).to_pandas()
        return frame
    runs = open_runs(map(folder_of, path))
    stored = dict.fromkeys(name for run in runs.values() for name in ("run", *_stored_columns(run)))
    names = list(dict.fromkeys(["run", *_parse_columns(columns, list(stored))]))
    tables = [_read_columns(run, names) for run in runs.values()]
    named = zip(runs, tables, strict=True)
    tables = [table.append_column("run", pa.repeat(name, len(table))) for name, table in named]
    rows = pa.concat_tables(tables, promote_options="default").select(names)
    frame = rows.to_pandas()
    for name in names:
        if rows[name].null_count and pa.types.is_integer(rows[name].type):  # floats would round a large count
            frame[name] = rows[name].to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    return frame


def _stored_columns(run: RunFolder) -> list[str]:
    return list(schema_of(run.manifest.spec.columns).names)


def _read_columns(run: RunFolder, names: list[str]) -> pa.Table:
    """Read the named columns that the run has, or `target` if it has none, to preserve the row count."""
    available = [name for name in names if name in _stored_columns(run)] or ["target"]
    return pa.concat_tables(run.read(shard, available) for shard in run.manifest.shards)


def _parse_columns(requested: object, stored: list[str]) -> list[str]:
    if requested is None:
        return stored
    names = (
        list(requested) if isinstance(requested, Iterable) and not isinstance(requested, str) else [requested]
    )
    advice = f"choose from {', '.join(stored)}"
    if not names:
        raise InputError(f"the list of columns is empty: {advice}", "missing", "columns")
    for name in names:
        if not isinstance(name, str) or name not in stored:
            raise InputError(f"the run has no column {quoted(name)}: {advice}", field="columns")
    return list(dict.fromkeys(map(str, names)))
