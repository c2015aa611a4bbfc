"""The result of `annotate` does not depend on how the table is split into batches."""

import random
import weakref

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from pipeline.datasets.annotate import frame as data_frames
from pipeline.datasets.annotate import windows
from pipeline.datasets.annotate.duplicates import DuplicateIndex
from pipeline.tabular import parquet_files, table
from tests.commands import command


@pytest.fixture
def frame():
    rng = random.Random(3)
    hands = [f"{rng.randint(1, 4)} {rng.randint(1, 4)}" for _ in range(40)]
    hands[17], hands[30] = "x", "y"
    return pd.DataFrame({"nums": hands, "target": rng.choices([2, 4], k=40), "late": [None] * 39 + ["here"]})


@pytest.fixture(params=[10**6, 60], ids=["narrow", "wide"])
def shrink_batches(monkeypatch, request):
    def shrink_batches():
        monkeypatch.setattr(table, "BATCH_BYTES", request.param)
        monkeypatch.setattr(table, "BATCH_ROWS", 7)
        monkeypatch.setattr(data_frames, "BATCH_ROWS", 7)
        monkeypatch.setattr(parquet_files, "MAX_STEP_ROWS", 3)
        monkeypatch.setattr(windows, "WINDOW_ROWS", 10)

    return shrink_batches


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx", "parquet"])
def test_batch_size_does_not_affect_a_file(tmp_path, frame, shrink_batches, ending):
    path = tmp_path / f"a.{ending}"
    if ending == "json":
        frame.to_json(path, orient="records")
    else:
        {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}[ending](path, index=False)

    def annotated():
        result = command("annotate", path, "--to", tmp_path / "b.parquet")
        return result.err, pd.read_parquet(tmp_path / "b.parquet").to_json()

    expected = annotated()
    shrink_batches()
    assert annotated() == expected
    assert (
        "Rows: 40." in expected[0]
        and "Errors: 2." in expected[0]
        and "first error is in row 18" in expected[0]
    )


def test_batch_size_does_not_affect_a_data_frame(frame, shrink_batches):
    expected = data_frames.annotate(frame)
    shrink_batches()
    pd.testing.assert_frame_equal(data_frames.annotate(frame), expected)


def test_duplicate_index_matches_a_dict():
    rng, index, reference, start = random.Random(4), DuplicateIndex(), {}, 1
    for _ in range(60):
        keys = list(map(str, rng.sample(range(3000), rng.randint(0, 100))))
        rows = np.arange(start, start := start + len(keys))
        expected = [reference.setdefault(key, row) for key, row in zip(keys, rows, strict=True)]
        assert index.record(keys, rows).tolist() == expected


def test_wide_rows_share_a_window_without_staying_in_memory(monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", 2)
    monkeypatch.setattr(windows, "WINDOW_ROWS", 5)
    batch_rows = [[0, 1], [2], [3], [4], [5, 6], [7]]
    alive, added, window_sizes = weakref.WeakValueDictionary(), [], []

    def batches():
        for rows in batch_rows:
            alive[object()] = batch = table.TableBatch([rows])
            yield batch

    def finish():
        assert len(alive) <= 3
        results = pa.table({"row": added})
        window_sizes.append(len(added))
        added.clear()
        return results

    pairs = windows.process_in_windows(
        table.StreamingTable(["row"], 8, batches), lambda batch: added.extend(batch.values(0)), finish
    )
    assert [(batch.values(0), results["row"].to_pylist()) for batch, results in pairs] == [
        (rows, rows) for rows in batch_rows
    ]
    assert window_sizes == [5, 3]
