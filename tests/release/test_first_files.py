"""What the first release stored still opens, and its jobs still give the same rows."""

import hashlib
import json

import pytest

from pipeline import Library, PipelineError, Rules, load_config, run
from tests.commands import ROOT, command, manifest_of, rows_of

STORED = ROOT / "tests/fixtures/format-1"


def digest_of(folder, without=()):
    rows = rows_of(folder).drop_columns(without).to_pylist()
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", ["finished", "finished.sqlite"])
def test_every_row_can_be_looked_up(name):
    with Library.open(STORED / name) as library:
        assert library.rules == Rules()
        assert library.coverage == {
            "cards": "{1: 2, 3: 2, 5: 1, 8: 2}",
            "sizes": "3-4",
            "targets": "24",
            "solutions": "all",
        }
        for row in rows_of(STORED / "finished").to_pylist():
            entry = library.lookup(row["hand"])
            names = row.keys() - {"hand", "cards", "n_cards", "deals"}
            assert {name: getattr(entry, name) for name in names} == {name: row[name] for name in names}
        assert library.lookup([1, 2, 3, 4]) is None


def test_a_finished_run_is_verified_reported_and_not_run_again(copy_of, tmp_path):
    folder = copy_of("finished")
    assert command("verify", folder).status == 0
    assert command("report", folder).status == 0
    totals = json.loads((tmp_path / "reports/whole/summary.json").read_text())["totals"]
    assert (totals["rows"], totals["solvable"], totals["n_distinct"], totals["n_paths"]) == (26, 14, 22, 317)
    (tmp_path / "finished.yaml").write_text(json.dumps(manifest_of(folder)["job"] | {"name": "finished"}))
    assert "already complete" in command("run", "finished.yaml").err

    (folder / "results/part-00001.parquet").unlink()
    assert command("run", "finished.yaml").status == 0
    assert rows_of(folder) == rows_of(STORED / "finished")


def test_a_seeded_deal_gives_the_same_puzzles():
    printed = command("deal", STORED / "finished", "--count", 3, "--seed", 1, "--json").out
    released = ("nums", "target", "solution", "n_distinct", "level")
    assert [{key: json.loads(line)[key] for key in released} for line in printed.splitlines()] == [
        {"nums": [5, 8, 8], "target": 24, "solution": "8*(8-5)", "n_distinct": 1, "level": "easy"},
        {"nums": [1, 1, 5, 8], "target": 24, "solution": "8*(5-1-1)", "n_distinct": 1, "level": "easy"},
        {"nums": [1, 5, 8, 8], "target": 24, "solution": "8*(8-5)*1", "n_distinct": 2, "level": "easy"},
    ]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_half_finished_run_resumes(copy_of, workers):
    folder = copy_of("half-finished")
    with pytest.raises(PipelineError, match="unfinished"):
        Library.open(folder)
    kept = {file: file.stat().st_mtime_ns for file in (folder / "results").iterdir()}
    completed = command(
        "run", "--name", "half-finished", "--cards", "1-4", "--sizes", "3-7", "--workers", workers
    )
    assert completed.status == 0 and "Resuming" in completed.err
    assert {file: file.stat().st_mtime_ns for file in kept} == kept
    assert manifest_of(folder)["fingerprint"] == manifest_of(STORED / "half-finished")["fingerprint"]
    assert digest_of(folder) == "f82667c5276f23c5"
    assert command("verify", folder, "--sample", 3).status == 0


@pytest.mark.parametrize(
    ("config", "changes", "digest"),
    [
        ("n4", {}, "a59c3213154c591a"),
        ("n5", {}, "30fc8f37386d3eff"),
        ("n6", {}, "20da649417d88f0b"),
        ("make10", {}, "65cda7fb2b9edefd"),
        ("sweep", {}, "4dde263aa5710416"),
        pytest.param("countdown", {"sizes": 3}, "fe85cf810451cda2", marks=pytest.mark.slow),
        ("n5", {"cards": "0-4", "sizes": "1-6", "targets": "0-3", "solutions": "all"}, "b2c0f8159a93f096"),
        (
            "n5",
            {"cards": "0-4", "targets": "0-9", "solutions": 5, "rules": {"operators": "+-"}},
            "be0c5306dad596b1",
        ),
        (
            "n5",
            {"cards": "0-4", "targets": "0-9", "solutions": 5, "rules": {"operators": "*/"}},
            "f3f5d4b7d442fbe0",
        ),
    ],
)
def test_a_job_gives_the_rows_that_the_release_gave(tmp_path, config, changes, digest):
    """The digests are those of commit 089d9d3. They cover every column, the shown solutions included."""
    job = load_config(
        ROOT / f"configs/{config}.yaml", output=tmp_path, reports=tmp_path, workers=1, **changes
    )
    assert digest_of(run(job).output) == digest
