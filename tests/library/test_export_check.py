"""`export --check`."""

import shutil

import pytest

from pipeline.store.generated import FileState, inspect_file
from tests.commands import ROOT, command

FORMATS = ["lua", "js", "json", "csv", "sqlite"]


def check_export(run, path, *flags):
    return command("export", run, "--to", path, "--check", *flags)


@pytest.mark.parametrize("format", FORMATS)
def test_check_counts_added_removed_and_changed_rows(make_run, export, tmp_path, format):
    old = make_run("old", cards="1-3", sizes=2, targets=2).output
    new = make_run("new", cards="2-4", sizes=2, targets=2, rules={"operators": "+-"}).output
    file = export(old, f"a.{format}")
    before, files = file.read_bytes(), set(tmp_path.iterdir())
    assert check_export(old, file)[:2] == (0, f"{file} is up to date.\n")
    result = check_export(new, file)
    assert result.status == 1 and "Rows: 3 added, 3 removed, 0 changed." in result.out
    assert "added: 2,4 → 2" in result.out and "removed: 1,1 → 2" in result.out
    changed = make_run("parts", cards="1-3", sizes=2, targets=2, rules={"use_all": False}).output
    assert "0 added, 0 removed, 3 changed" in check_export(changed, file).out
    assert (file.read_bytes(), {each for each in tmp_path.iterdir() if "parts" not in each.name}) == (
        before,
        files,
    )


def test_check_reports_a_missing_edited_or_foreign_file(classic, export, tmp_path):
    assert check_export(classic, tmp_path / "new/a.lua")[:2] == (1, f"{tmp_path / 'new/a.lua'} is missing.\n")
    assert not (tmp_path / "new").exists()
    file = export(classic, "a.lua")
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert check_export(classic, file).status == 0
    file.write_bytes(file.read_bytes() + b"-- mine")
    assert "Its rows are right" in check_export(classic, file).out
    file.write_bytes(b"\xff\x00")
    assert check_export(classic, file).status == check_export(classic, file, "--format", "sqlite").status == 1


def test_exports_of_earlier_releases_are_recognized_and_read(classic, tmp_path):
    files = [file for file in (ROOT / "tests/fixtures").glob("*/*.*") if file.suffix[1:] in FORMATS]
    assert len(files) >= 5
    for file in files:
        assert inspect_file(copy := shutil.copy(file, tmp_path / file.name)).state is FileState.INTACT
        assert (
            " added, " in check_export(classic, copy).out
            and " 0 removed, 0 changed" not in check_export(classic, copy).out
        )


@pytest.mark.parametrize("format", ["lua", "js"])
def test_removing_a_row_changes_only_its_own_line(classic, export, format):
    all_lines = export(classic, f"a.{format}", "--solvable").read_text("utf-8").splitlines()
    integer_lines = (
        export(classic, f"b.{format}", "--solvable", "--no-needs-fractions").read_text("utf-8").splitlines()
    )
    assert (
        len(set(all_lines) - set(integer_lines)) == 16 + 2
    )  # and the lines with the coverage and the checksum
