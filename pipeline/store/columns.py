"""The columns of a shard, and how they are stored as Parquet."""

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.store.spec import Spec

MARK = b"census24"
"""A key in each shard's metadata, which tells it from a user's own file."""

WIDELY_READ = {"data_page_version": "1.0", "dictionary_pagesize_limit": 2**30}
"""Options for every Parquet file that we write. fastparquet misreads data pages of version 2, and lists of
text that have no dictionary. It also misreads large numbers in delta encoding, so that is never used."""

ROW_GROUP = 8192
"""Few enough rows that looking up one of them is quick."""

UNREPEATING = ("solution", "difficulty")
"""Columns whose values are too varied to be worth storing by their place in a dictionary."""

UNCOMPRESSED = ("n_cards", "solvable", "needs_fractions", "n_distinct")
"""Columns that their encoding already packs so tightly that compressing them would only take time."""


def schema_of(spec: Spec) -> pa.Schema:
    columns = [
        ("hand", pa.string(), True),
        ("cards", pa.list_(pa.int64()), True),
        ("n_cards", pa.int64(), True),
        ("target", pa.int64(), True),
        ("deals", pa.int64(), True),
        ("solvable", pa.bool_(), True),
        ("needs_fractions", pa.bool_(), True),
        ("n_distinct", pa.int64(), spec.count_distinct),
        ("n_paths", pa.int64(), spec.count_paths),
        ("nearest", pa.int64(), spec.nearest),
        ("difficulty", pa.float64(), spec.difficulty),
        ("level", pa.string(), spec.difficulty),
        ("solution", pa.string(), spec.solutions != 0),
        ("solutions", pa.list_(pa.string()), spec.solutions not in (0, 1)),
    ]
    return pa.schema([(name, kind) for name, kind, present in columns if present], {MARK: b"shard"})


def to_parquet(spec: Spec, columns: Mapping[str, pa.Array]) -> bytes:
    """A shard's file. Columns that the job does not ask for are left out."""
    schema, sink = schema_of(spec), pa.BufferOutputStream()
    unrepeating = UNREPEATING if len(spec.targets) > 1 else (*UNREPEATING, "hand")
    pq.write_table(
        pa.Table.from_arrays([columns[name] for name in schema.names], schema=schema),
        sink,
        row_group_size=ROW_GROUP,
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
