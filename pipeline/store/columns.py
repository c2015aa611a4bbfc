"""The columns of a shard, and their passage between NumPy, Arrow and Parquet.

Arrays are put together from buffers because `pyarrow.array` imports pandas, which would cost a small job
more time than its solving does.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from pipeline.store.spec import Spec

MARK = b"census24"
"""A key in each shard's metadata, which tells it from a user's own file."""

ROW_GROUP = 8192
"""Few enough rows that looking up one of them is quick."""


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
        ("difficulty", pa.float64(), spec.difficulty),
        ("level", pa.string(), spec.difficulty),
        ("solution", pa.string(), spec.solutions != 0),
        ("solutions", pa.list_(pa.string()), spec.solutions not in (0, 1)),
    ]
    return pa.schema([(name, kind) for name, kind, present in columns if present], {MARK: b"shard"})


def to_parquet(spec: Spec, columns: Mapping[str, pa.Array]) -> bytes:
    """A shard's file. Columns that the job does not ask for are left out."""
    schema, sink = schema_of(spec), pa.BufferOutputStream()
    pq.write_table(
        pa.Table.from_arrays([columns[name] for name in schema.names], schema=schema),
        sink,
        row_group_size=ROW_GROUP,
        compression="zstd",
        use_dictionary=["hand", "cards.list.element", "n_cards", "target", "deals", "level"],
        write_statistics=[
            field.name for field in schema if field.type.num_fields == 0 and field.name != "solution"
        ],
    )
    return bytes(sink.getvalue())


def numbers(values: NDArray[Any], valid: NDArray[np.bool_] | None = None) -> pa.Array:
    """Numbers or booleans, which are null where they are not valid."""
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    nulls = None if valid is None else _bits(valid)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [nulls, data])


def strings(ends: NDArray[Any], text: NDArray[np.uint8]) -> pa.Array:
    """String i is `text[ends[i]:ends[i + 1]]`."""
    return pa.Array.from_buffers(pa.string(), len(ends) - 1, [None, _offsets(ends), pa.py_buffer(text)])


def lists(ends: NDArray[Any], items: pa.Array) -> pa.Array:
    return pa.Array.from_buffers(
        pa.list_(items.type), len(ends) - 1, [None, _offsets(ends)], children=[items]
    )


def as_numpy(column: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """A column of numbers or booleans that has no nulls."""
    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if array.type == pa.bool_():
        return np.from_dlpack(array.cast(pa.uint8())).view(bool)
    return np.from_dlpack(array)


def _offsets(ends: NDArray[Any]) -> pa.Buffer:
    if ends[-1] >= 2**31:
        raise OverflowError("a shard cannot hold more than 2 GB of solutions")
    return pa.py_buffer(ends.astype(np.int32))


def _bits(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))
