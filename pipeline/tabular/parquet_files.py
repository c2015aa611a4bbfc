"""Reads and writes Parquet. Columns stay in Arrow form, so they keep their types."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.errors import InputError, setting
from pipeline.store.columns import COMPATIBLE_WRITER_OPTIONS
from pipeline.tabular.cells import escape_surrogates, json_text
from pipeline.tabular.table import BATCH_BYTES, Column, StreamingTable, TableBatch, TableFile, make_batches

SAMPLE_ROWS = 16
MAX_STEP_ROWS = 1024
"""Batches are read in small steps, because the file does not record the decoded size of its rows."""

SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
SPARK_TYPES = {pa.bool_(): "boolean", pa.int64(): "long", pa.float64(): "double", pa.string(): "string"}
AVRO_SCHEMAS = (b"parquet.avro.schema", b"avro.schema")


def read_parquet(source: TableFile, format: str) -> StreamingTable:
    if not source.header:
        message = f"the columns of a Parquet file have names: leave out {setting('header', False)}"
        raise InputError(message, "conflict", "header")
    unit = _int96_unit(source.path)
    with _open_parquet(source.path, unit) as file:
        schema, length = file.schema_arrow, file.metadata.num_rows
        sample = next(file.iter_batches(SAMPLE_ROWS), None)
    step = _step_rows(sample) if sample else 1

    def batches() -> Iterator[TableBatch]:
        with _open_parquet(source.path, unit) as file:
            steps = file.iter_batches(step, use_threads=False)
            for chunk in make_batches(steps, lambda rows: rows.nbytes, len):
                yield TableBatch(pa.Table.from_batches(chunk).columns)

    return StreamingTable(schema.names, length, batches, schema.types, schema)


def _step_rows(sample: pa.RecordBatch) -> int:
    """Choose the rows per read. Each read repeats a categorical's dictionary, so read more if it is large."""
    categoricals = (column for column in sample.columns if pa.types.is_dictionary(column.type))
    dictionary_bytes = sum(column.dictionary.nbytes for column in categoricals)
    row_bytes = (sample.nbytes - dictionary_bytes) // len(sample) + 64  # 64 allows for the added columns
    return int(max(min(BATCH_BYTES // row_bytes, MAX_STEP_ROWS), dictionary_bytes // row_bytes, 1))


@contextmanager
def _open_parquet(path: Path, int96_unit: str) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(
            path, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=int96_unit
        ) as file:
            yield file
    except pa.ArrowException as error:
        raise InputError(f"cannot read {path} as Parquet: {error}", "unreadable", "file") from None


def _int96_unit(path: Path) -> str:
    """Choose the unit for reading the legacy INT96 timestamps that Spark still writes.

    In nanoseconds, a date after 2262 silently overflows, and Spark cannot read the output. So nanoseconds are
    used only if some timestamp needs that precision and none overflows.
    """
    with _open_parquet(path, "us") as coarse, _open_parquet(path, "ns") as fine:
        columns = [column.path for column in coarse.schema if column.physical_type == "INT96"]
        if not columns:
            return "us"
        needed = False
        batches = (file.iter_batches(columns=columns) for file in (coarse, fine))
        for in_us, in_ns in zip(*batches, strict=True):
            try:
                needed |= not in_us.cast(in_ns.schema).equals(in_ns)
            except pa.ArrowInvalid:
                return "us"
    return "ns" if needed else "us"


def write_parquet(table: StreamingTable, path: Path, format: str) -> None:
    schema = _output_schema(table)
    with pq.ParquetWriter(path, schema, compression="zstd", **COMPATIBLE_WRITER_OPTIONS) as writer:
        for batch in table.batches():
            arrays = list(map(_to_arrow, batch.columns, table.types))
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _output_schema(table: StreamingTable) -> pa.Schema:
    original = pa.schema([]) if table.schema is None else table.schema
    pairs = list(zip(table.names, table.types, strict=True))[len(original) :]
    added = [
        pa.field(escape_surrogates(name), pa.string() if dtype is None else dtype) for name, dtype in pairs
    ]
    return pa.schema([*original, *added], _update_metadata(original.metadata or {}, added) or None)


def _update_metadata(metadata: dict[bytes, bytes], added: list[pa.Field]) -> dict[bytes, bytes]:
    """Update file metadata for the added columns.

    Spark and Avro store their own schemas there, and ignore columns missing from them. Spark's is extended.
    Avro's is dropped, so that its readers fall back to the Parquet schema.
    """
    kept = {key: value for key, value in metadata.items() if key not in (SPARK_SCHEMA, *AVRO_SCHEMAS)}
    with suppress(KeyError, TypeError, ValueError):
        spark = json.loads(metadata[SPARK_SCHEMA])
        spark["fields"] += [
            {"name": field.name, "type": SPARK_TYPES[field.type], "nullable": True, "metadata": {}}
            for field in added
        ]
        kept[SPARK_SCHEMA] = json.dumps(spark).encode()
    return kept


def _to_arrow(column: Column, dtype: pa.DataType | None) -> pa.Array | pa.ChunkedArray:
    """Convert a column to Arrow. If it has no single type, its values become JSON text."""
    if isinstance(column, pa.ChunkedArray):
        return column
    if dtype is None:
        texts = [None if value is None else escape_surrogates(json_text(value)) for value in column]
        return pa.array(texts, pa.string())
    return pa.array(column, dtype)
