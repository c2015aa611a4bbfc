"""Fixtures: finished runs that many tests read, and a way to export them."""

import pyarrow.parquet as pq
import pytest

from pipeline import run
from pipeline.batch.job import Job
from tests.commands import command


def finished(folders, **settings):
    folder = folders.mktemp("run")
    run(Job.parse({"workers": 1, "output": folder / "run", "reports": folder / "reports", **settings}))
    return folder / "run"


@pytest.fixture(scope="session")
def classic(tmp_path_factory):
    """Four cards and 24, with every column."""
    settings = {"solutions": "all", "count_paths": True, "difficulty": True}
    return finished(tmp_path_factory, cards="1-13", sizes=4, **settings)


@pytest.fixture(scope="session")
def bare(tmp_path_factory):
    """The same rows, with no column that can be left out."""
    return finished(tmp_path_factory, cards="1-13", sizes=4, solutions=0, count_distinct=False)


@pytest.fixture(scope="session")
def tiles(tmp_path_factory):
    """A deck, several sizes, many targets and other rules."""
    rules = {"fractions": False, "use_all": False}
    deck = {"0-3": 2, "6": 3, "12": 1, "100": 1}
    return finished(tmp_path_factory, cards=deck, sizes="1-2, 4", targets="0-119", rules=rules)


@pytest.fixture(scope="session")
def rows():
    return lambda folder: pq.read_table(folder / "results").to_pylist()


@pytest.fixture
def export(tmp_path):
    def export(folder, name, *flags):
        completed = command("export", folder, "--to", tmp_path / name, *flags)
        assert completed.status == 0, completed.err
        return tmp_path / name

    return export
