"""Every Parquet file that we write reads the same in each of the readers that people use."""

import duckdb
import fastparquet
import numpy as np
import pandas as pd
import polars
import pyarrow.parquet as pq
import pytest

from tests.commands import command
from tests.shared_runs import finished


def by_fastparquet(file, columns):
    with file.open("rb") as opened:
        frame = fastparquet.ParquetFile(opened).to_pandas(columns)
    return {
        name: [None if np.all(pd.isna(cell)) and cell != [] else cell for cell in frame[name].tolist()]
        for name in columns
    }


def by_duckdb(file, columns):
    rows = duckdb.read_parquet(str(file)).select(*columns).fetchall()
    return dict(zip(columns, map(list, zip(*rows, strict=True)), strict=True))


def by_polars(file, columns):
    return polars.read_parquet(file, columns=columns).to_dict(as_series=False)


@pytest.fixture(scope="module")
def files(tmp_path_factory, classic):
    """Shards with every column, with several row groups and with numbers past 32 bits, and users' tables."""
    folder = tmp_path_factory.mktemp("tables")
    many = finished(tmp_path_factory, cards="1-9", sizes=3, targets="1-100", nearest=True)
    high = finished(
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
    return [*folder.glob("*.parquet"), *(min((run / "results").iterdir()) for run in (classic, many, high))]


@pytest.mark.parametrize("reader", [by_fastparquet, by_duckdb, by_polars])
def test_a_reader_finds_what_pyarrow_does(files, reader):
    for file in files:
        expected = pq.read_table(file).to_pydict()
        assert reader(file, list(expected)) == expected, file
        for name, values in expected.items():
            assert reader(file, [name]) == {name: values}, (file, name)
