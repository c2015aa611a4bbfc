"""What commit 37029db stored still opens, and its jobs still give the same rows."""

import json
import re

import pytest

from pipeline import Library, Rules, read_run
from tests.commands import ROOT, command, manifest_of, rows_of
from tests.release.test_first_files import digest_of

STORED = ROOT / "tests/fixtures/format-2"

CHOSEN_COLUMNS = ["solution", "difficulty", "level"]
"""These depend on which solution comes first, which version 0.3.0 changed for games without cores."""


@pytest.mark.parametrize("name", ["finished", "finished.sqlite"])
def test_every_row_can_be_looked_up(name):
    with Library.open(STORED / name) as library:
        assert library.rules == Rules(powers=True)
        assert library.coverage == {"cards": "-2, 1-3, 5", "sizes": "2-3", "targets": "8-9", "solutions": 1}
        for row in rows_of(STORED / "finished").to_pylist():
            entry = library.lookup(row["hand"], row["target"])
            names = ("solvable", "needs_fractions", "difficulty", "level", "solution")
            assert [getattr(entry, name) for name in names] == [row[name] for name in names]


def test_a_finished_run_is_reported_and_gets_new_ratings_once(copy_of):
    folder = copy_of("finished")
    assert command("report", folder).status == 0
    problems = command("verify", folder, "--sample", 100).out.splitlines()
    assert len(problems) == 5 and all("wrong `difficulty` and `level`" in problem for problem in problems)
    assert command("run", "job.yaml").status == command("verify", folder, "--sample", 100).status == 0
    assert digest_of(folder, CHOSEN_COLUMNS) == digest_of(STORED / "finished", CHOSEN_COLUMNS)
    assert "already complete" in command("run", "job.yaml").err


def test_a_half_finished_count_by_value_is_finished(copy_of):
    folder = copy_of("half-counted")
    assert command("run", "job.yaml").status == 0
    assert manifest_of(folder)["fingerprint"] == manifest_of(STORED / "half-counted")["fingerprint"]
    assert digest_of(folder) == "c71c567893cecc44"


def run_in(folder, words):
    words = [word.format(configs=ROOT / "configs") for word in words.split()]
    assert command("run", *words, "--output", folder, "--reports", folder, "--workers", 1).status == 0


@pytest.mark.parametrize(
    ("words", "digest"),
    [
        ("{configs}/n7.yaml", "06144c0e360117eb"),
        ("--cards 1-9 --sizes 5 --targets 90-130 --nearest", "54f3328434b2357d"),
    ],
)
@pytest.mark.slow
def test_a_job_gives_the_rows_that_the_release_gave(tmp_path, words, digest):
    run_in(tmp_path, words)
    assert digest_of(tmp_path) == digest


@pytest.mark.parametrize(
    ("words", "digest"),
    [
        ("{configs}/four-fours.yaml", "1a209c25472b8118"),
        ("{configs}/red-cards.yaml", "1407b2a6c963534b"),
        ("--cards 1-13 --sizes 4 --powers", "9758e43fba978ac7"),
        ("--cards 0-9 --sizes 4 --targets 10 --joins --nearest", "90c94784f6cf48f3"),
        ("--cards 1-10 --sizes 4 --factorials --roots --signs", "acdc7f6e5735ce49"),
    ],
)
@pytest.mark.slow
def test_a_job_without_cores_differs_from_the_release_only_in_its_valid_solutions(tmp_path, words, digest):
    run_in(tmp_path, words)
    assert digest_of(tmp_path, without="solution") == digest
    assert command("verify", tmp_path, "--sample", 0).status == 0


def test_a_run_that_may_have_a_wrong_nearest_opens_with_a_warning_and_is_recomputed(copy_of, caplog):
    def nearest():
        rows = read_run(folder).set_index("hand").nearest
        return rows["1 1 1 7 13 13"], rows["1 1 2 2 2 3"]

    folder = copy_of("wrong-nearest")
    manifest = manifest_of(folder)
    *suspect_shards, intact = manifest["shards"]
    del intact["by_value"]  # as if it had been counted per hand
    (folder / "manifest.json").write_text(json.dumps(manifest))
    written = (folder / "results" / intact["name"]).stat().st_mtime_ns

    assert nearest() == (51, 54) and "may be wrong" in caplog.text
    completed = command("verify", folder)
    assert completed.status == 1
    assert re.findall(r"(\S+) may be wrong", completed.out) == [shard["name"] for shard in suspect_shards]

    assert f"Already written: {intact['rows']:,} of " in command("run", "job.yaml").err
    caplog.clear()
    assert nearest() == (49, 48) and not caplog.text
    assert (folder / "results" / intact["name"]).stat().st_mtime_ns == written
    assert command("verify", folder).status == 0
    assert "already complete" in command("run", "job.yaml").err
