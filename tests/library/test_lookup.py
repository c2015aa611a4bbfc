import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pipeline import Library, PipelineError, check
from pipeline.batch import sharding
from pipeline.store import columns
from tests.commands import ROOT, command, manifest_of, subprocess_command

FORMAT_1_LIBRARY = ROOT / "tests/fixtures/format-1/finished.sqlite"


@pytest.fixture(params=["run", "sqlite"])
def open_library(request, export):
    return lambda folder: Library.open(folder if request.param == "run" else export(folder, "a ?#%.sqlite"))


def assert_has_rows(library, rows):
    for row in rows:
        entry = library.lookup(row["cards"][::-1], row["target"])
        assert list(entry.cards) == row["cards"]
        for name in row.keys() - {"hand", "cards", "n_cards", "deals"}:
            assert getattr(entry, name) == row[name], row


def test_every_row_is_found(classic, tiles, rows, open_library):
    for folder in (classic, tiles):
        with open_library(folder) as library:
            assert_has_rows(library, rows(folder))


def test_rows_are_found_when_a_hand_spans_shards_and_groups(make_run, make_job, rows, monkeypatch):
    monkeypatch.setattr(sharding, "MAX_ROWS", 15)
    monkeypatch.setattr(columns, "ROW_GROUP_SIZE", 4)
    make_run(cards="2-4", sizes="2-3", targets="1-20")
    folder = make_job().output
    assert manifest_of(folder)["shards"][0]["targets"] == [0, 10]
    assert_has_rows(Library.open(folder), rows(folder))


def test_unsolvable_is_not_the_same_as_not_covered(tiles, open_library):
    with open_library(tiles) as library:
        assert not library.lookup("1 1", 24).solvable
        for cards, target in [
            ("1 1", 120),
            ("1 5", 6),
            ("12 12", 24),
            ("1 2 3", 6),
            ("1 -1", 0),
            ("1 2", 0.5),
        ]:
            assert library.lookup(cards, target) is None
        with pytest.raises(PipelineError, match="is not a number"):
            library.lookup("1 z")


def test_the_fallback_follows_the_rules_of_the_library(tiles, open_library):
    with open_library(tiles) as library:
        assert library.lookup("3 3 8 8", fallback=True).solution == "3*8"
        assert check(library.lookup("5 7", -2, fallback=True).solution, "5 7", -2)
        assert library.lookup("5 7", 3, fallback=True).solutions == []


def test_the_only_target_is_the_default(make_run, make_job):
    make_run(cards="1-4", targets=10)
    assert Library.open(make_job().output).lookup("A 2 3 4").target == 10


def test_a_lookup_does_not_import_numba(classic):
    script = (
        "import sys, pipeline\n"
        "for path in sys.argv[1:]: print(pipeline.Library.open(path).lookup([8, 3, 8, 3]).solution)\n"
        "print('numba' in sys.modules)"
    )
    result = subprocess_command("-c", script, classic, FORMAT_1_LIBRARY, module=None)
    assert result.out.split() == ["8/(3-8/3)", "8/(3-8/3)", "False"], result.err


@pytest.mark.parametrize(
    ("change", "message"), [("user_version = 3", "newer"), ("application_id = 0", "not an answer library")]
)
def test_other_databases_are_refused(tmp_path, change, message):
    with closing(sqlite3.connect(path := shutil.copy(FORMAT_1_LIBRARY, tmp_path))) as database:
        database.execute(f"PRAGMA {change}")
    with pytest.raises(PipelineError, match=message):
        Library.open(path)


def test_other_files_are_refused(tmp_path):
    for path in (Path(__file__), tmp_path / "missing", tmp_path):
        with pytest.raises(PipelineError, match="give a"):
            Library.open(path)


def test_an_unfinished_run_is_refused(classic, tmp_path):
    manifest = manifest_of(folder := shutil.copytree(classic, tmp_path / "run"))
    manifest["shards"][0]["sha256"] = None
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(PipelineError, match="unfinished"):
        Library.open(folder)
    for result in (command("deal", folder), command("export", folder, "--to", tmp_path / "a.csv")):
        assert (result.status, "unfinished" in result.err) == (2, True)


def test_a_damaged_shard_is_detected(classic, tmp_path):
    folder = shutil.copytree(classic, tmp_path / "run")
    library = Library.open(folder)
    assert library.lookup([1, 1, 1, 1])
    (folder / "results" / "part-00000.parquet").write_bytes(b"PAR1")
    with pytest.raises(PipelineError, match="cut or altered"):
        library.lookup([1, 1, 1, 1])
