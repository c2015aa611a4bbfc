"""`read_run`: all the rows of a run, as a pandas DataFrame."""

import os
from collections.abc import Iterable

import pandas as pd
import pyarrow as pa

from pipeline.errors import InputError, quoted
from pipeline.store.columns import schema_of
from pipeline.store.run_folder import RunFolder


def read_run(path: str | os.PathLike[str], columns: str | Iterable[str] | None = None) -> pd.DataFrame:
    """The rows of a finished run, in order. An unfinished run is refused, and so is a damaged shard.

    Args:
        path: A run folder, such as "data/n5".
        columns: The columns to read, in the order wanted. By default, all.
    """
    run = RunFolder.open(path)
    names = _column_names(columns, schema_of(run.manifest.spec.wanted).names)
    rows = pa.concat_tables(run.read(shard, names) for shard in run.manifest.shards)
    frame: pd.DataFrame = rows.to_pandas()
    return frame


def _column_names(given: object, stored: list[str]) -> list[str]:
    if given is None:
        return stored
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    choice = f"choose from {', '.join(stored)}"
    if not names:
        raise InputError(f"the list of columns is empty: {choice}", "missing", "columns")
    for name in names:
        if not isinstance(name, str) or name not in stored:
            raise InputError(f"the run has no column {quoted(name)}: {choice}", field="columns")
    return list(dict.fromkeys(map(str, names)))
