"""The exports that a config lists."""

import json
import os

import pytest

from pipeline import InputError, Library, load_config, run
from tests.commands import ROOT, command

JOB = "cards: 1-5\nsizes: 3-4\nworkers: 1\nexports:\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_config(tmp_path, exports):
    (tmp_path / "job.yaml").write_text(JOB + exports)
    return command("run", "job.yaml")


def test_the_shipped_example_writes_what_the_command_export_would(tmp_path):
    run(load_config(ROOT / "configs/app.yaml", workers=1))
    for flags in ("answers.lua", "answers.sqlite", "hard.js --level hard,expert --data-only"):
        assert (
            command(
                "export", "data/app", "--check", "--easiest-first", "--to", *f"app/{flags}".split()
            ).status
            == 0
        )
    assert (tmp_path / "app/hard.d.ts").exists()
    assert Library.open("app/answers.sqlite").lookup([1, 2, 3, 4]).n_distinct == 3


def test_a_finished_run_writes_only_what_is_missing_or_stale(tmp_path):
    names = ["a.lua", "b.json", "c.csv", "d.sqlite", "e.js"]
    exports = "".join(f"  - to: app/{name}\n" for name in names)
    assert run_config(tmp_path, exports).status == 0
    fingerprint = json.loads((tmp_path / "data/job/manifest.json").read_text())["fingerprint"]
    assert all(fingerprint.encode() in (tmp_path / "app" / name).read_bytes() for name in names)
    for file in (tmp_path / "app").iterdir():
        os.utime(file, (0, 0))
    (tmp_path / "app/b.json").unlink()
    completed = run_config(tmp_path, exports + "    Needs-Fractions: false\n    size: 4\n")
    assert (completed.status, completed.err.count("is up to date"), "already complete" in completed.err) == (
        0,
        3,
        True,
    )
    assert {file.name for file in (tmp_path / "app").iterdir() if file.stat().st_mtime} == {"b.json", "e.js"}


@pytest.mark.parametrize(
    ("exports", "words"),
    [
        (
            "  - {to: a.lua, levle: hard}",
            "export 1: levle is 'hard', but that key is unknown: did you mean level?",
        ),
        ("  - a.lua\n  - {level: hard}", "export 2: to is missing"),
        ("  - {to: a.txt}", "has no known format"),
        ("  - {to: a.lua, format: xml}", "`format` is 'xml'"),
        ("  - {to: a.lua, level: [hard, silly]}", "choose from easy"),
        ("  - {to: a.lua, sizes: 5}", "the run has 3-4"),
        ("  - {to: a.lua, unsolvable: true, unique: true}", "an unsolvable hand"),
        ("  - {to: a.lua, unique: maybe}", "give true or false"),
        ("  - {to: a.csv, data_only: true}", "leave out `data_only: true`"),
        ("  - {to: a.lua, chek: true}", "that key is unknown: choose from to, format"),
        ("  - {to: a.lua, zzz: true}", "needs_fractions, unique\n"),
        ("  - {to: a.lua, overwrite: true}", "cannot be set in a config"),
        ("  - a.lua\n  - ./a.lua", "something else in that place"),
        ("  - data/job/results/a.csv", "something else in that place"),
        ("  - reports/job/summary.json", "something else in that place"),
        ("  - {to: job.yaml, format: csv}", "no export wrote"),
        ("  - job.yaml/a.csv", "cannot be written"),
    ],
)
def test_a_mistake_is_refused_before_any_solving(tmp_path, exports, words):
    completed = run_config(tmp_path, exports)
    assert completed.status == 2 and words in completed.err
    assert list(tmp_path.iterdir()) == [tmp_path / "job.yaml"]


def test_too_many_rows_for_lua_are_refused_at_once():
    with pytest.raises(InputError, match="has a limit of 1,000,000"):
        run(load_config(cards="1-100", sizes=4, exports=["a.lua"]))


@pytest.mark.parametrize(
    ("name", "mine"), [("a.lua",) * 2, ("a.json",) * 2, ("a.db",) * 2, ("a.js", "a.d.ts")]
)
def test_a_file_of_the_users_is_never_replaced(tmp_path, name, mine):
    (tmp_path / mine).write_text("{}")
    (tmp_path / "job.yaml").write_text(f"{JOB}  - {name}")
    assert command("run", "job.yaml", "--overwrite").status == 2
    assert (tmp_path / mine).read_text() == "{}"
