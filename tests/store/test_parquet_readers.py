"""Every Parquet file that we write gives the same values in each popular reader."""

import duckdb
import fastparquet
import numpy as np
import pandas as pd
import polars
import pyarrow.parquet as pq
import pytest

from tests.commands import command
from tests.shared_runs import finished


def read_with_fastparquet(file, columns):
    with file.open("rb") as opened:
        frame = fastparquet.ParquetFile(opened).to_pandas(columns)
    return {
        name: [None if np.all(pd.isna(cell)) and cell != [] else cell for cell in frame[name].tolist()]
        for name in columns
    }


def read_with_duckdb(file, columns):
    rows = duckdb.read_parquet(str(file)).select(*columns).fetchall()
    return dict(zip(columns, map(list, zip(*rows, strict=True)), strict=True))


def read_with_polars(file, columns):
    return polars.read_parquet(file, columns=columns).to_dict(as_series=False)


@pytest.fixture(scope="module")
def files(tmp_path_factory, classic):
    """Shards with every column, several row groups or numbers over 32 bits, and deal and annotate output."""
    folder = tmp_path_factory.mktemp("tables")
    many_rows = finished(tmp_path_factory, cards="1-9", sizes=3, targets="1-100", nearest=True)
    large_numbers = finished(
        tmp_path_factory,
        cards=[-7, 1, 999_983],
        sizes=3,
        targets=[-5, 999_983],
        nearest=True,
        rules={"operators": "*"},
    )
    assert command("deal", classic, "--count", 50, "--to", folder / "dealt.parquet").status == 0
    (folder / "a.csv").write_text("nums\n1 1\nx\n4 6\n")
    assert (
        command("annotate", folder / "a.csv", "--to", folder / "annotated.parquet", "--nearest").status == 0
    )
    return [
        *folder.glob("*.parquet"),
        *(min((run / "results").iterdir()) for run in (classic, many_rows, large_numbers)),
    ]


@pytest.mark.parametrize("reader", [read_with_fastparquet, read_with_duckdb, read_with_polars])
def test_each_reader_agrees_with_pyarrow(files, reader):
    for file in files:
        expected = pq.read_table(file).to_pydict()
        assert reader(file, list(expected)) == expected, file
        for name, values in expected.items():
            assert reader(file, [name]) == {name: values}, (file, name)
