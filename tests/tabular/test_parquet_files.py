import csv
import json
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pipeline.tabular import parquet_files, table
from pipeline.tabular.formats import open_table
from tests.tables import parquet

SPARK_KEY = b"org.apache.spark.sql.parquet.row.metadata"


@pytest.mark.parametrize("store_schema", [True, False])
@pytest.mark.parametrize(
    "times",
    [
        pa.array([datetime(9999, 12, 31), datetime(1, 1, 1)]),
        pa.array([[datetime(9999, 12, 31)], None]),
        pa.array([datetime(2024, 1, 2), None]),
        pa.array([1, 2], pa.timestamp("ns")),
    ],
)
def test_spark_int96_timestamps_round_trip(annotate, times, store_schema):
    original = pa.table({"nums": ["4 6", "3 8"], "at": times})
    content = parquet(original, use_deprecated_int96_timestamps=True, store_schema=store_schema)
    result = pq.read_table(annotate("a.parquet", content, to="b.parquet"))
    assert (result["at"].type, result["at"].to_pylist()) == (times.type, times.to_pylist())


def test_spark_and_avro_metadata_do_not_hide_added_columns(annotate):
    spark_field = {"name": "nums", "type": "string", "nullable": True, "metadata": {"comment": "mine"}}
    metadata = {
        SPARK_KEY: json.dumps({"type": "struct", "fields": [spark_field]}),
        "parquet.avro.schema": "{}",
    }
    content = parquet(pa.table({"nums": ["4 6"]}, metadata=metadata))
    file = pq.ParquetFile(annotate("a.parquet", content, "--difficulty", to="b.parquet"))
    fields = json.loads(file.metadata.metadata[SPARK_KEY])["fields"]
    assert [field["name"] for field in fields] == file.schema_arrow.names
    assert fields[0] == spark_field and {field["type"] for field in fields} == {
        "string",
        "boolean",
        "long",
        "double",
    }
    assert b"parquet.avro.schema" not in file.metadata.metadata


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        (pa.array([1], pa.timestamp("ns")), "1970-01-01 00:00:00.000000001"),
        (pa.array([[1]], pa.list_(pa.timestamp("ns"))), '["1970-01-01 00:00:00.000000001"]'),
        (pa.array([1], pa.time64("ns")), "00:00:00.000000001"),
        (pa.array([2932897], pa.date32()), "10000-01-01"),
        (pa.array([253402300800000], pa.timestamp("ms", "+01:00")), "10000-01-01 01:00:00.000+0100"),
        (pa.array([{"x": 0.1}], pa.struct({"x": pa.float32()})), '{"x": 0.1}'),
        (pa.array([b"24"]), "MjQ="),
    ],
)
def test_every_type_is_written_to_csv_in_full(annotate, cells, text):
    path = annotate("a.parquet", parquet(pa.table({"nums": ["4 6"], "x": cells})), to="b.csv")
    assert next(csv.DictReader(path.read_text().splitlines()))["x"] == text


def test_wide_rows_come_in_small_batches_even_if_highly_compressed(tmp_path, monkeypatch):
    for module in (table, parquet_files):
        monkeypatch.setattr(module, "BATCH_BYTES", 100_000)
    pq.write_table(pa.table({"prompt": [[{"content": "x" * 10_000}]] * 200}), path := tmp_path / "a.parquet")
    with open_table(table.TableFile(path, []), "parquet") as opened:
        sizes = [len(batch) for batch in opened.batches()]
    assert sum(sizes) == 200 and max(sizes) <= 20


def test_a_large_dictionary_is_not_read_again_for_every_few_rows(tmp_path, monkeypatch):
    for module in (table, parquet_files):
        monkeypatch.setattr(module, "BATCH_BYTES", 1000)
    names = pa.array([f"{number:100}" for number in range(200)]).dictionary_encode()
    pq.write_table(pa.table({"name": names}), path := tmp_path / "a.parquet")
    with open_table(table.TableFile(path, []), "parquet") as opened:
        assert list(map(len, opened.batches())) == [200]


def test_empty_table_gets_the_added_columns(annotate):
    content = parquet(pa.table({"nums": pa.array([], pa.string())}))
    result = pq.read_table(annotate("a.parquet", content, to="b.parquet"))
    assert not result and result["solvable"].type == pa.bool_()
    assert json.loads(annotate("a.parquet", content, to="b.json").read_text()) == []
    assert "leave out --no-header" in annotate("a.parquet", content, "--no-header", status=2)
