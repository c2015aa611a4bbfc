"""What commit 37029db stored still opens, and its jobs still give the same rows."""

import json
import re
import shutil

import pytest

from pipeline import Library, Rules, read_run
from tests.commands import ROOT, command, manifest_of, rows_of
from tests.release.test_first_files import digest_of

STORED = ROOT / "tests/fixtures/format-2"


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    """Copies a stored run, and writes its job beside it as job.yaml."""

    def copy(name):
        (tmp_path / "job.yaml").write_text(json.dumps(manifest_of(STORED / name)["job"] | {"workers": 1}))
        return shutil.copytree(STORED / name, tmp_path / "data" / name)

    monkeypatch.chdir(tmp_path)
    return copy


@pytest.mark.parametrize("name", ["finished", "finished.sqlite"])
def test_every_row_can_be_looked_up(name):
    with Library.open(STORED / name) as library:
        assert library.rules == Rules(powers=True)
        assert library.coverage == {"cards": "-2, 1-3, 5", "sizes": "2-3", "targets": "8-9", "solutions": 1}
        for row in rows_of(STORED / "finished").to_pylist():
            entry = library.lookup(row["hand"], row["target"])
            names = ("solvable", "needs_fractions", "difficulty", "level", "solution")
            assert [getattr(entry, name) for name in names] == [row[name] for name in names]


def test_a_finished_run_is_verified_reported_and_not_run_again(copy_of):
    folder = copy_of("finished")
    assert command("verify", folder, "--sample", 100).status == 0
    assert command("report", folder).status == 0
    assert "already complete" in command("run", "job.yaml").err


def test_a_half_finished_count_by_value_is_finished(copy_of):
    folder = copy_of("half-counted")
    assert command("run", "job.yaml").status == 0
    assert manifest_of(folder)["fingerprint"] == manifest_of(STORED / "half-counted")["fingerprint"]
    assert digest_of(folder) == "c71c567893cecc44"


@pytest.mark.parametrize(
    ("words", "digest"),
    [
        ("{configs}/n7.yaml", "06144c0e360117eb"),
        ("{configs}/four-fours.yaml", "e0676937ddcbccb7"),
        ("{configs}/red-cards.yaml", "4a6cf5fa09849281"),
        ("--cards 1-13 --sizes 4 --powers", "486be100b8b2d340"),
        ("--cards 0-9 --sizes 4 --targets 10 --joins --nearest", "a6cb28677359b62a"),
        pytest.param(
            "--cards 1-10 --sizes 4 --factorials --roots --signs", "aefdb1048d69e658", marks=pytest.mark.slow
        ),
        ("--cards 1-9 --sizes 5 --targets 90-130 --nearest", "54f3328434b2357d"),
    ],
)
@pytest.mark.slow
def test_a_job_gives_the_rows_that_the_release_gave(tmp_path, words, digest):
    words = [word.format(configs=ROOT / "configs") for word in words.split()]
    assert command("run", *words, "--output", tmp_path, "--reports", tmp_path, "--workers", 1).status == 0
    assert digest_of(tmp_path) == digest


def test_a_run_that_may_have_a_wrong_nearest_opens_with_a_warning_and_is_mended(copy_of, caplog):
    def nearest():
        rows = read_run(folder).set_index("hand").nearest
        return rows["1 1 1 7 13 13"], rows["1 1 2 2 2 3"]

    folder = copy_of("wrong-nearest")
    manifest = manifest_of(folder)
    *doubtful, sound = manifest["shards"]
    del sound["by_value"]  # as if it had been counted by hand
    (folder / "manifest.json").write_text(json.dumps(manifest))
    written = (folder / "results" / sound["name"]).stat().st_mtime_ns

    assert nearest() == (51, 54) and "may be wrong" in caplog.text
    said = command("verify", folder)
    assert said.status == 1
    assert re.findall(r"(\S+) may be wrong", said.out) == [shard["name"] for shard in doubtful]

    assert " 3 of 4 shards to do" in command("run", "job.yaml").err
    caplog.clear()
    assert nearest() == (49, 48) and not caplog.text
    assert (folder / "results" / sound["name"]).stat().st_mtime_ns == written
    assert command("verify", folder).status == 0
    assert "already complete" in command("run", "job.yaml").err
