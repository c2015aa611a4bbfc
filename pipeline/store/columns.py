"""The columns of a shard, and how they are stored as Parquet."""

import json
from collections.abc import Mapping
from functools import lru_cache

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.game.columns import ColumnSelection
from pipeline.game.spec import Spec
from pipeline.store.manifest import fingerprint_of
from pipeline.version import __version__

MARK = b"census24"
"""A key in each shard's metadata, whose value describes its job. It also tells a shard from a user's file."""

WIDELY_READ = {"data_page_version": "1.0", "dictionary_pagesize_limit": 2**30}
"""Options for every Parquet file that we write. fastparquet misreads data pages of version 2, and lists of
text that have no dictionary. It also misreads large numbers in delta encoding, so that is never used."""

ROW_GROUP = 8192
ROW_GROUP_WITHOUT_SOLUTIONS = 65_536
"""Few enough rows that looking up one of them is quick. Most of that time goes to the texts of solutions."""

UNREPEATING = ("solution", "difficulty")
"""Columns whose values are too varied to be worth storing by their place in a dictionary."""

UNCOMPRESSED = ("n_cards", "solvable", "needs_fractions", "n_distinct")
"""Columns that their encoding already packs so tightly that compressing them would only take time."""


_OF_THE_PUZZLE = {
    "hand": pa.string(),
    "cards": pa.list_(pa.int64()),
    "n_cards": pa.int64(),
    "target": pa.int64(),
    "deals": pa.int64(),
}


MEANINGS = {
    "hand": "The cards, ascending, as text",
    "cards": "The same, as numbers",
    "n_cards": "How many they are",
    "target": "The number to make",
    "deals": "How many deals give this hand",
    "solution": "One answer. Null if there is none",
    "solutions": "An answer for each distinct solution, up to the number that the job stores",
}
"""Of the columns that are not declared in `COLUMNS`."""


def schema_of(wanted: ColumnSelection) -> pa.Schema:
    return pa.schema((_OF_THE_PUZZLE | wanted.types).items())


@lru_cache(maxsize=1)
def _job_text(spec: Spec) -> str:
    job = spec.written()
    return json.dumps({"version": __version__, "fingerprint": fingerprint_of(job), "job": job})


def to_parquet(spec: Spec, columns: Mapping[str, pa.Array]) -> bytes:
    """A shard's file. It carries its job, so that a copy of it still says what its rows mean."""
    schema, sink = schema_of(spec.columns).with_metadata({MARK: _job_text(spec)}), pa.BufferOutputStream()
    unrepeating = UNREPEATING if len(spec.targets) > 1 else (*UNREPEATING, "hand")
    pq.write_table(
        pa.Table.from_arrays([columns[name] for name in schema.names], schema=schema),
        sink,
        row_group_size=ROW_GROUP if spec.columns.shown else ROW_GROUP_WITHOUT_SOLUTIONS,
        compression={path: "none" if path in UNCOMPRESSED else "zstd" for path in _leaves(schema)},
        use_dictionary=[path for path in _leaves(schema) if path not in unrepeating],
        write_statistics=[
            field.name for field in schema if field.type.num_fields == 0 and field.name != "solution"
        ],
        **WIDELY_READ,
    )
    return bytes(sink.getvalue())


def _leaves(schema: pa.Schema) -> list[str]:
    """Parquet's name for each column. That of a list is the path to its items."""
    return [f"{field.name}.list.element" if field.type.num_fields else field.name for field in schema]
