"""`export --check`."""

import shutil

import pytest

from pipeline.store.generated import FileState, inspect_file
from tests.commands import ROOT, command

FORMATS = ["lua", "js", "json", "csv", "sqlite"]


def check(run, path, *flags):
    return command("export", run, "--to", path, "--check", *flags)


@pytest.mark.parametrize("format", FORMATS)
def test_it_counts_the_rows_that_came_went_and_changed(make_run, export, tmp_path, format):
    old = make_run("old", cards="1-3", sizes=2, targets=2).output
    new = make_run("new", cards="2-4", sizes=2, targets=2, rules={"operators": "+-"}).output
    file = export(old, f"a.{format}")
    before, files = file.read_bytes(), set(tmp_path.iterdir())
    assert check(old, file)[:2] == (0, f"{file} is up to date.\n")
    said = check(new, file)
    assert said.status == 1 and "Rows: 3 came, 3 went, 0 changed." in said.out
    assert "came: 2,4 → 2" in said.out and "went: 1,1 → 2" in said.out
    parts = make_run("parts", cards="1-3", sizes=2, targets=2, rules={"use_all": False}).output
    assert "0 came, 0 went, 3 changed" in check(parts, file).out
    assert (file.read_bytes(), {each for each in tmp_path.iterdir() if "parts" not in each.name}) == (
        before,
        files,
    )


def test_a_file_may_be_missing_edited_or_somebody_elses(classic, export, tmp_path):
    assert check(classic, tmp_path / "new/a.lua")[:2] == (1, f"{tmp_path / 'new/a.lua'} is missing.\n")
    assert not (tmp_path / "new").exists()
    file = export(classic, "a.lua")
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert check(classic, file).status == 0
    file.write_bytes(file.read_bytes() + b"-- mine")
    assert "Its rows are right" in check(classic, file).out
    file.write_bytes(b"\xff\x00")
    assert check(classic, file).status == check(classic, file, "--format", "sqlite").status == 1


def test_the_exports_of_earlier_releases_are_known_and_read(classic, tmp_path):
    files = [file for file in (ROOT / "tests/fixtures").glob("*/*.*") if file.suffix[1:] in FORMATS]
    assert len(files) >= 5
    for file in files:
        assert inspect_file(copy := shutil.copy(file, tmp_path / file.name)).state is FileState.INTACT
        assert " came, " in check(classic, copy).out and " 0 went, 0 changed" not in check(classic, copy).out


@pytest.mark.parametrize("format", ["lua", "js"])
def test_a_row_that_goes_changes_only_its_own_line(classic, export, format):
    every = export(classic, f"a.{format}", "--solvable").read_text("utf-8").splitlines()
    whole = (
        export(classic, f"b.{format}", "--solvable", "--no-needs-fractions").read_text("utf-8").splitlines()
    )
    assert len(set(every) - set(whole)) == 16 + 2  # and the lines with the coverage and the checksum
