"""The data card, reports and exports are kept up to date, and a user's edits to them are never lost."""

import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from pipeline.store.generated import FileState, inspect_file
from tests.commands import ROOT, command

JOB = """
cards: 1-6
sizes: 3
targets: 12-13
workers: 1
exports:
  - app/a.lua
  - {to: app/my b.js, data_only: true, level: [easy, hard], targets: 12, needs_fractions: false}
  - {to: app/c.txt, format: json, unsolvable: true}
  - {to: app/d.csv, difficulty: true, unique: true, sizes: 3}
  - {to: app/e.sqlite, solvable: true}
"""
CARD = "data/job/README.md"
REPORTS = [f"reports/job/{name}" for name in ("summary.md", "summary.json", "index.html")]
EXPORTS = [f"app/{name}" for name in ("a.lua", "my b.js", "my b.d.ts", "c.txt", "d.csv", "e.sqlite")]
FILES = [CARD, *REPORTS, *EXPORTS]


@pytest.fixture(scope="module")
def finished_job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    (folder / "job.yaml").write_text(JOB)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert command("run", "job.yaml").status == 0
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(finished_job, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished_job, tmp_path / "copy"))


@pytest.fixture
def rerun(caplog):
    """Runs the job again, and returns its warnings."""

    def rerun(*flags):
        caplog.clear()
        result = command("run", "job.yaml", *flags)
        assert result.status == 0, result.err
        return [record.message for record in caplog.records if record.levelname != "INFO"]

    return rerun


def contents():
    return {name: Path(name).read_bytes() for name in FILES}


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statement)


def edit(name):
    if name.endswith(".sqlite"):
        execute(name, "ALTER TABLE answers ADD note TEXT")
    elif name.endswith(".csv"):
        Path(name).write_bytes(Path(name).read_bytes().replace(b"\r\n", b",note\r\n"))
    else:
        Path(name).write_bytes(Path(name).read_bytes() + b"\nmine\n")


def test_an_edited_file_is_kept_with_a_warning_whose_command_replaces_it(rerun):
    original = contents()
    for name in FILES:
        edit(name)
    edited, warnings = contents(), rerun()
    assert contents() == edited and len(warnings) == len(FILES)
    for name in FILES:
        assert sum(f"{name} has been edited, so it was kept. To replace it" in each for each in warnings) == 1
    for line in {match[1] for each in warnings if (match := re.search("run: census24 (.*)", each))}:
        assert command(*shlex.split(line)).status == 0
    Path(CARD).unlink()
    assert rerun() == [] and contents() == original


def test_missing_and_empty_files_are_regenerated(rerun):
    original = contents()
    for damage in (Path.unlink, lambda path: path.write_bytes(b"")):
        for name in FILES:
            damage(Path(name))
        assert rerun() == [] and contents() == original


def test_other_line_endings_a_byte_order_mark_and_a_vacuum_are_not_edits(rerun):
    for name in FILES[:-1]:
        data = Path(name).read_bytes()
        converted = data.replace(b"\r\n", b"\n") if name.endswith(".csv") else data.replace(b"\n", b"\r\n")
        Path(name).write_bytes(b"\xef\xbb\xbf" + converted)
    execute("app/e.sqlite", "ANALYZE; PRAGMA page_size = 512; VACUUM")
    converted = contents()
    assert rerun() == [] and contents() == converted
    assert command("export", "data/job", "--to", "app/e.sqlite", "--solvable", "--check").status == 0


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE INDEX mine ON answers (solvable)",
        "UPDATE answers SET solution = 'mine' WHERE key = '1,2,6'",
        "DROP TABLE answers",
        "PRAGMA user_version = 99",
    ],
)
def test_any_change_to_a_database_is_an_edit(rerun, statement):
    execute("app/e.sqlite", statement)
    assert command("export", "data/job", "--to", "app/e.sqlite", "--solvable", "--check").status == 1
    edited, [warning] = contents(), rerun()
    assert "e.sqlite has been edited" in warning and contents() == edited


@pytest.mark.parametrize("name", FILES[:4] + EXPORTS[:3])
def test_a_file_without_its_checksum_is_not_taken_for_a_legacy_file(name):
    text = re.sub(r".*census24-checksum.*\n\n?", "", Path(name).read_text("utf-8"))
    Path(name).write_text(text, "utf-8")
    assert inspect_file(Path(name)).state is FileState.FOREIGN


def test_data_exports_without_their_checksum_are_not_taken_for_legacy_files():
    for path in (Path("app/c.txt"), Path("app/d.csv")):
        data, removed = re.subn(rb', "+checksum"+: "{1,2}[^"]+"{1,2}', b"", path.read_bytes())
        path.write_bytes(data)
        assert removed == 1 and inspect_file(path).state is FileState.FOREIGN
    execute("app/e.sqlite", "DELETE FROM about WHERE name = 'checksum'")
    assert inspect_file(Path("app/e.sqlite")).state is FileState.EDITED


def test_visible_edits_to_files_of_the_last_release_are_kept(tmp_path):
    stored = ROOT / "tests/fixtures/format-3"
    shutil.unpack_archive(stored / "generated.zip", tmp_path)
    card = shutil.copy(stored / "finished/README.md", tmp_path / "README.md")
    for path in (card, tmp_path / "app/answers.sqlite", tmp_path / "app/answers.csv"):
        assert inspect_file(path).state is FileState.INTACT
        edit(str(path))
        assert inspect_file(path).state in (FileState.EDITED, FileState.FOREIGN)


def test_a_users_json_that_begins_like_an_export_is_refused():
    Path("app/c.txt").write_text(mine := '{"format_version": 3, "lang": "en", "my": 1}')
    result = command("run", "job.yaml")
    assert result.status == 2 and "no export wrote" in result.err and Path("app/c.txt").read_text() == mine


def test_naming_a_file_replaces_it_but_not_its_edited_declarations():
    original = contents()
    edit("app/my b.js")
    edit("app/my b.d.ts")
    flags = "--data-only", "--level=easy,hard", "--targets=12", "--no-needs-fractions"
    result = command("export", "data/job", "--to", "app/my b.js", *flags)
    assert result.status == 0 and "my b.d.ts has been edited" in result.err and "--overwrite" in result.err
    assert [name for name in FILES if contents()[name] != original[name]] == ["app/my b.d.ts"]


def test_a_second_job_says_that_it_replaces_the_files_of_the_first(rerun):
    warnings = rerun("--name", "other", "--cards", "1-7")
    assert len(warnings) == 5 and all("belongs to a different job" in warning for warning in warnings)


def test_an_edited_summary_does_not_affect_the_card_or_the_totals(rerun):
    card, summary = Path(CARD).read_text("utf-8"), Path("reports/job/summary.json")
    solvable = json.loads(summary.read_text("utf-8"))["totals"]["solvable"]
    summary.write_text(summary.read_text("utf-8").replace(f'"solvable": {solvable},', '"solvable": 999,'))
    result = command("run", "job.yaml")
    assert f"112 rows, {solvable} solvable" in result.out and Path(CARD).read_text("utf-8") == card


def test_a_page_from_a_site_or_in_another_language_is_regenerated(rerun):
    original = contents()
    command("report", "data/job", "--lang", "zh", "--reports", "zh")
    command("report", "data/job", ROOT / "tests/fixtures/format-1/finished", "--reports", "site")
    for other in ("zh", "site"):
        shutil.copy(f"{other}/index.html", "reports/job")
        assert rerun() == [] and contents() == original


def test_edited_files_that_no_longer_match_the_run_are_reported_as_stale(rerun):
    edit(CARD)
    edit("reports/job/summary.md")
    warnings = "\n".join(rerun("--cards", "1-7", "--overwrite"))
    assert "README.md has been edited, so it was kept, but it describes a different job" in warnings
    assert "summary.md has been edited, so it was kept, but it is out of date" in warnings


@pytest.mark.parametrize("keep", [None, 0, 500])
def test_check_notices_missing_or_truncated_declarations(keep):
    assert command("export", "data/job", "--to", "x.js").status == 0
    declarations = Path("x.d.ts")
    data = declarations.read_bytes()
    declarations.unlink()
    if keep is not None:
        declarations.write_bytes(data[:keep])
    result = command("export", "data/job", "--to", "x.js", "--check")
    assert result.status == 1 and "x.d.ts is " in result.out and "x.js" not in result.out


def test_a_name_that_resembles_a_checksum_is_only_text(rerun):
    flags = "--name", "census24-checksum:0123456789abcdef", "--output", "data/job", "--reports", "reports/job"
    assert rerun(*flags) == rerun(*flags) == []


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGKILL")
def test_the_temporary_files_of_killed_processes_are_removed_but_not_those_of_live_ones(rerun):
    script = (
        "import os, pathlib, sys; from pipeline.store.files import atomic_replace\n"
        "with atomic_replace(pathlib.Path('app/a.lua')) as file: "
        "file.write_text('x'); print(flush=True); input()"
    )
    pipes = {
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "env": os.environ | {"PYTHONPATH": str(ROOT)},
    }
    Path("app/.a.lua.0123456789ab.tmp").write_text("left by version 0.2.0")
    (mine := Path("app/.a.lua.mine.tmp")).write_text("mine")
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as writer:
        writer.stdout.readline()
        rerun()
        assert (
            len(list(Path("app").glob(".*"))) == len(list(Path("app").glob(f".*.{writer.pid}.tmp"))) + 1 == 2
        )
        writer.kill()
    rerun()
    assert list(Path("app").glob(".*")) == [mine]


@pytest.mark.parametrize(
    "damage", [lambda shard: shutil.rmtree(shard.parent), lambda shard: shard.write_text("")]
)
def test_status_calls_a_run_with_a_damaged_shard_incomplete(rerun, damage):
    damage(Path("data/job/results/part-00000.parquet"))
    result = command("status", "data/job")
    assert result.status == 1 and "is incomplete" in result.out and "part-00000.parquet" in result.out
    status = json.loads(command("status", "data/job", "--json").out)
    assert (status["complete"], status["shards_done"]) == (False, 0)
    rerun()
    assert command("status", "data/job").status == 0
