"""How a table is cut into batches changes nothing in the result."""

import random
import weakref

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from pipeline.datasets.annotate import frame as data_frames
from pipeline.datasets.annotate import windows
from pipeline.datasets.annotate.repeats import FirstRows
from pipeline.tabular import parquet_files, table
from tests.commands import command


@pytest.fixture
def frame():
    rng = random.Random(3)
    hands = [f"{rng.randint(1, 4)} {rng.randint(1, 4)}" for _ in range(40)]
    hands[17], hands[30] = "x", "y"
    return pd.DataFrame({"nums": hands, "target": rng.choices([2, 4], k=40), "late": [None] * 39 + ["here"]})


@pytest.fixture(params=[10**6, 60], ids=["narrow", "wide"])
def cut_small(monkeypatch, request):
    def cut_small():
        monkeypatch.setattr(table, "BATCH_BYTES", request.param)
        monkeypatch.setattr(table, "BATCH_ROWS", 7)
        monkeypatch.setattr(data_frames, "BATCH_ROWS", 7)
        monkeypatch.setattr(parquet_files, "MAX_STEP_ROWS", 3)
        monkeypatch.setattr(windows, "WINDOW_ROWS", 10)

    return cut_small


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx", "parquet"])
def test_a_file(tmp_path, frame, cut_small, ending):
    path = tmp_path / f"a.{ending}"
    if ending == "json":
        frame.to_json(path, orient="records")
    else:
        {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}[ending](path, index=False)

    def annotated():
        said = command("annotate", path, "--to", tmp_path / "b.parquet")
        return said.err, pd.read_parquet(tmp_path / "b.parquet").to_json()

    whole = annotated()
    cut_small()
    assert annotated() == whole
    assert "Rows: 40." in whole[0] and "Errors: 2." in whole[0] and "first error is in row 18" in whole[0]


def test_a_data_frame(frame, cut_small):
    whole = data_frames.annotate(frame)
    cut_small()
    pd.testing.assert_frame_equal(data_frames.annotate(frame), whole)


def test_first_rows_are_those_of_a_plain_dictionary():
    rng, first_rows, plain, start = random.Random(4), FirstRows(), {}, 1
    for _ in range(60):
        keys = list(map(str, rng.sample(range(3000), rng.randint(0, 100))))
        rows = np.arange(start, start := start + len(keys))
        expected = [plain.setdefault(key, row) for key, row in zip(keys, rows, strict=True)]
        assert first_rows.note(keys, rows).tolist() == expected


def test_wide_rows_are_solved_together_without_being_held_together(monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", 2)
    monkeypatch.setattr(windows, "WINDOW_ROWS", 5)
    cut = [[0, 1], [2], [3], [4], [5, 6], [7]]
    alive, taken, window_sizes = weakref.WeakValueDictionary(), [], []

    def batches():
        for rows in cut:
            alive[object()] = batch = table.TableBatch([rows])
            yield batch

    def finish():
        assert len(alive) <= 3
        results = pa.table({"row": taken})
        window_sizes.append(len(taken))
        taken.clear()
        return results

    pairs = windows.in_windows(
        table.StreamingTable(["row"], 8, batches), lambda batch: taken.extend(batch.values(0)), finish
    )
    assert [(batch.values(0), results["row"].to_pylist()) for batch, results in pairs] == [
        (rows, rows) for rows in cut
    ]
    assert window_sizes == [5, 3]
