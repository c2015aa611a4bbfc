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

METADATA_KEY = b"census24"
"""The Parquet metadata key under which a shard records its job. It also tells shards from users' files."""

COMPATIBLE_WRITER_OPTIONS = {"data_page_version": "1.0", "dictionary_pagesize_limit": 2**30}
"""Writer options for all our Parquet files. fastparquet misreads version 2 data pages, and lists of strings
without dictionary encoding. It also misreads large delta-encoded numbers, so we never use that encoding."""

ROW_GROUP_SIZE = 8192
ROW_GROUP_SIZE_WITHOUT_SOLUTIONS = 65_536
"""Row groups are small, so that a lookup decodes little. Most of its time goes to the solution strings."""

WRITE_BATCH_SIZE = 65_536
"""The values that Arrow encodes at a time. Its default of 1,024 is about a tenth slower."""

HIGH_CARDINALITY_COLUMNS = ("solution", "difficulty")
"""Columns with too many distinct values to benefit from dictionary encoding."""

UNCOMPRESSED_COLUMNS = ("n_cards", "solvable", "needs_fractions", "n_distinct")
"""Columns that their encoding already packs so tightly that compressing them would only take time."""


_PUZZLE_COLUMN_TYPES = {
    "hand": pa.string(),
    "cards": pa.list_(pa.int64()),
    "n_cards": pa.int64(),
    "target": pa.int64(),
    "deals": pa.int64(),
}


MEANINGS = {
    "hand": "The cards in ascending order, separated by spaces",
    "cards": "The same cards, as a list of numbers",
    "n_cards": "The number of cards in the hand",
    "target": "The number to make",
    "deals": "The number of ways to deal this hand. Weight rows by it to get probabilities",
    "solution": "One expression that makes the target. Null if there is none",
    "solutions": "An expression for each distinct solution, up to the limit `solutions` in the config below",
}
"""Descriptions of the columns that are not declared in `game.columns`."""


def schema_of(columns: ColumnSelection) -> pa.Schema:
    return pa.schema((_PUZZLE_COLUMN_TYPES | columns.types).items())


@lru_cache(maxsize=1)
def _job_metadata(spec: Spec) -> str:
    job = spec.to_config()
    return json.dumps({"version": __version__, "fingerprint": fingerprint_of(job), "job": job})


def to_parquet(spec: Spec, columns: Mapping[str, pa.Array]) -> bytes:
    """Encode a shard as Parquet. The file embeds its job, so a copy of it is self-describing."""
    schema = schema_of(spec.columns).with_metadata({METADATA_KEY: _job_metadata(spec)})
    sink = pa.BufferOutputStream()
    no_dictionary = HIGH_CARDINALITY_COLUMNS if len(spec.targets) > 1 else (*HIGH_CARDINALITY_COLUMNS, "hand")
    paths, scalars = _leaf_paths(schema), [field.name for field in schema if not field.type.num_fields]
    pq.write_table(
        pa.Table.from_arrays([columns[name] for name in schema.names], schema=schema),
        sink,
        row_group_size=ROW_GROUP_SIZE if spec.columns.shown else ROW_GROUP_SIZE_WITHOUT_SOLUTIONS,
        write_batch_size=WRITE_BATCH_SIZE,
        compression={path: "none" if path in UNCOMPRESSED_COLUMNS else "zstd" for path in paths},
        use_dictionary=[path for path in paths if path not in no_dictionary],
        write_statistics=[name for name in scalars if name != "solution"],
        **COMPATIBLE_WRITER_OPTIONS,
    )
    return bytes(sink.getvalue())


def _leaf_paths(schema: pa.Schema) -> list[str]:
    """Return the Parquet path of each column. A list column is named by the path to its elements."""
    return [f"{field.name}.list.element" if field.type.num_fields else field.name for field in schema]
