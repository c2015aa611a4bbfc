"""Parquet. Columns stay in Arrow, so they keep their types and are never turned into Python's values."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.errors import InputError, setting
from pipeline.store.columns import WIDELY_READ
from pipeline.tabular.cells import encodable, json_text
from pipeline.tabular.table import BATCH_BYTES, Batch, Column, Table, TableFile, in_batches

SAMPLE_ROWS = 16
MOST_STEP_ROWS = 1024
"""A batch is read in small steps, because a file does not say how large its rows are once unpacked."""

SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
SPARK_TYPES = {pa.bool_(): "boolean", pa.int64(): "long", pa.float64(): "double", pa.string(): "string"}
AVRO_SCHEMAS = (b"parquet.avro.schema", b"avro.schema")


def read_parquet(source: TableFile, format: str) -> Table:
    if not source.header:
        message = f"the columns of a Parquet file have names: leave out {setting('header', False)}"
        raise InputError(message, "conflict", "header")
    unit = _int96_unit(source.path)
    with _opened(source.path, unit) as file:
        schema, length = file.schema_arrow, file.metadata.num_rows
        sample = next(file.iter_batches(SAMPLE_ROWS), None)
    step = _step_rows(sample) if sample else 1

    def batches() -> Iterator[Batch]:
        with _opened(source.path, unit) as file:
            steps = file.iter_batches(step, use_threads=False)
            for some in in_batches(steps, lambda rows: rows.nbytes, len):
                yield Batch(pa.Table.from_batches(some).columns)

    return Table(schema.names, length, batches, schema.types, schema)


def _step_rows(sample: pa.RecordBatch) -> int:
    """Each step brings a categorical column's whole dictionary, so a large one calls for long steps."""
    shared = sum(each.dictionary.nbytes for each in sample.columns if pa.types.is_dictionary(each.type))
    row_bytes = (sample.nbytes - shared) // len(sample) + 64  # with a little for the columns to be added
    return int(max(min(BATCH_BYTES // row_bytes, MOST_STEP_ROWS), shared // row_bytes, 1))


@contextmanager
def _opened(path: Path, int96_unit: str) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(
            path, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=int96_unit
        ) as file:
            yield file
    except pa.ArrowException as error:
        raise InputError(f"cannot read {path} as Parquet: {error}", "unreadable", "file") from None


def _int96_unit(path: Path) -> str:
    """The unit in which to read timestamps of the old type INT96, which Spark still writes.

    In nanoseconds, a date after 2262 silently wraps round, and Spark could not read the result. So they
    are used only if some timestamp needs them and none wraps.
    """
    with _opened(path, "us") as coarse, _opened(path, "ns") as fine:
        columns = [column.path for column in coarse.schema if column.physical_type == "INT96"]
        if not columns:
            return "us"
        needed = False
        for in_us, in_ns in zip(
            *(each.iter_batches(columns=columns) for each in (coarse, fine)), strict=True
        ):
            try:
                needed |= not in_us.cast(in_ns.schema).equals(in_ns)
            except pa.ArrowInvalid:
                return "us"
    return "ns" if needed else "us"


def write_parquet(table: Table, path: Path, format: str) -> None:
    schema = _schema_of(table)
    with pq.ParquetWriter(path, schema, compression="zstd", **WIDELY_READ) as writer:
        for batch in table.batches():
            arrays = list(map(_as_arrow, batch.columns, table.types))
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _schema_of(table: Table) -> pa.Schema:
    own = pa.schema([]) if table.schema is None else table.schema
    pairs = list(zip(table.names, table.types, strict=True))[len(own) :]
    added = [pa.field(encodable(name), pa.string() if kind is None else kind) for name, kind in pairs]
    return pa.schema([*own, *added], _with_added(own.metadata or {}, added) or None)


def _with_added(metadata: dict[bytes, bytes], added: list[pa.Field]) -> dict[bytes, bytes]:
    """Spark and Avro store their own list of the columns, and would not see one that it lacks.

    Spark's list is extended. Without Avro's, its readers go by the file's own schema.
    """
    kept = {key: value for key, value in metadata.items() if key not in (SPARK_SCHEMA, *AVRO_SCHEMAS)}
    with suppress(KeyError, TypeError, ValueError):
        spark = json.loads(metadata[SPARK_SCHEMA])
        spark["fields"] += [
            {"name": each.name, "type": SPARK_TYPES[each.type], "nullable": True, "metadata": {}}
            for each in added
        ]
        kept[SPARK_SCHEMA] = json.dumps(spark).encode()
    return kept


def _as_arrow(column: Column, kind: pa.DataType | None) -> pa.Array | pa.ChunkedArray:
    """Values that no one Parquet type can hold become JSON text."""
    if isinstance(column, pa.ChunkedArray):
        return column
    if kind is None:
        return pa.array(
            [None if each is None else encodable(json_text(each)) for each in column], pa.string()
        )
    return pa.array(column, kind)
