"""What commit cab6fb4 (version 0.2.0) stored still opens, and its jobs still give the same rows."""

import json
import re
import shutil
from pathlib import Path

import pytest

from pipeline import Library, read_run
from tests.commands import ROOT, command, manifest_of, rows_of

STORED = ROOT / "tests/fixtures/format-3"


@pytest.fixture(autouse=True)
def with_the_generated_files(tmp_path):
    shutil.unpack_archive(STORED / "generated.zip", tmp_path)


@pytest.mark.parametrize("path", ["data/finished", "app/answers.sqlite"])
def test_every_row_can_be_looked_up(copy_of, path):
    rows = rows_of(copy_of("finished")).to_pylist()
    with Library.open(path) as library:
        for row in rows:
            entry = library.lookup(row["hand"], row["target"])
            names = row.keys() - {"hand", "cards", "n_cards", "deals"}
            assert {name: getattr(entry, name) for name in names} == {name: row[name] for name in names}


def test_the_job_gives_the_same_rows_and_fingerprint(copy_of):
    assert command("run", STORED / "finished.yaml").status == 0
    assert rows_of(Path("data/finished")) == rows_of(STORED / "finished")
    assert (
        manifest_of(Path("data/finished"))["fingerprint"] == manifest_of(STORED / "finished")["fingerprint"]
    )


def test_the_card_reports_and_exports_are_regenerated_without_complaint(copy_of, caplog):
    folder = copy_of("finished")
    completed = command("run", STORED / "finished.yaml")
    assert completed.status == 0 and "already complete" in completed.err
    assert (
        command("report", folder, ROOT / "tests/fixtures/format-1/finished", "--reports", "site").status == 0
    )
    assert [record.message for record in caplog.records if record.levelname != "INFO"] == []
    for flags in ("lua", "json", "csv", "sqlite"):
        assert command("export", folder, "--check", "--to", f"app/answers.{flags}").status == 0
    assert command("export", folder, "--check", "--to=app/pack.js", "--level=easy", "--data-only").status == 0


@pytest.mark.parametrize("name", ["finished", "signed", "faces"])
def test_a_finished_run_is_read_verified_reported_and_not_run_again(copy_of, name):
    folder = copy_of(name)
    assert len(read_run(folder)) == len(rows_of(STORED / name))
    assert command("verify", folder, "--recount", 1000).status == 0
    assert command("report", folder).status == 0
    assert "already complete" in command("run", "job.yaml").err


def test_ratings_that_may_be_wrong_are_reported_and_recomputed(copy_of, caplog):
    def level():
        return read_run(folder).set_index(["hand", "target"]).level["1 1 5 6", 24]

    folder = copy_of("house")
    assert level() == "hard" and "may be wrong" in caplog.text
    completed = command("verify", folder)
    assert completed.status == 1 and completed.out.count("wrong `difficulty` and `level`") == 7

    log = command("run", "job.yaml").err
    assert re.search(r"Shards to recompute in .*: 7, because", log) and "Already written" not in log
    caplog.clear()
    assert level() == "easy" and not caplog.text
    assert manifest_of(folder)["fingerprint"] == manifest_of(STORED / "house")["fingerprint"]
    assert command("verify", folder, "--recount", 50).status == 0
    assert "already complete" in command("run", "job.yaml").err


@pytest.mark.parametrize("name", ["house", "signed"])
def test_an_unfinished_run_resumes_with_the_same_verdicts(copy_of, name):
    folder = copy_of(name)
    manifest = manifest_of(folder) | {"complete": False}
    manifest["shards"][-1] |= {"sha256": None, "seconds": None}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert command("run", "job.yaml").status == command("verify", folder).status == 0
    verdicts = ["hand", "target", "solvable", "needs_fractions"]
    assert rows_of(folder).select(verdicts) == rows_of(STORED / name).select(verdicts)
    assert rows_of(folder)["solution"] != rows_of(STORED / name)["solution"]
