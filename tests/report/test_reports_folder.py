"""Writing reports replaces earlier reports, but not the user's own files."""

import shutil
import stat

import pytest

from pipeline import InputError, run
from pipeline.batch import running
from pipeline.report import REPORT_FILES
from tests.commands import ROOT, command

FIXTURES = ROOT / "tests/fixtures/format-1"
USER_FILES = {
    "index.html": "<!doctype html>\n<h1>Me</h1>",
    "summary.md": "# Notes\n",
    "summary.json": '{"job": 1}',
}


def report(folder, *flags):
    return command("report", FIXTURES / "finished", "--reports", folder, *flags)


def read_files(folder):
    return {file.name: file.read_text("utf-8") for file in folder.iterdir()}


@pytest.mark.parametrize("beside_a_report", [False, True])
@pytest.mark.parametrize("name", REPORT_FILES)
def test_a_users_file_is_replaced_only_on_request(tmp_path, name, beside_a_report):
    if beside_a_report:
        report(tmp_path)
    (tmp_path / name).write_text(USER_FILES[name])
    (tmp_path / name).chmod(0o600)
    before, result = read_files(tmp_path), report(tmp_path, "--lang", "zh")
    assert result.status == 2 and f"did not generate {name}:" in result.err and "--overwrite" in result.err
    assert read_files(tmp_path) == before
    assert report(tmp_path, "--overwrite").status == 0
    assert read_files(tmp_path).keys() == set(REPORT_FILES) and read_files(tmp_path)[name] != USER_FILES[name]
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


@pytest.mark.parametrize("flags", [[], ["--overwrite"], ["--dry-run"]])
def test_run_refuses_before_any_work_and_never_advises_overwrite(tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index.html").write_text("mine")
    result = command("run", "--cards", "1-3", "--sizes", 2, "--reports", ".", *flags)
    assert result.status == 2 and "another --reports" in result.err and "overwrite" not in result.err
    assert read_files(tmp_path) == {"index.html": "mine"}


def test_a_file_that_appears_during_a_run_is_kept_and_so_are_the_results(make_job, monkeypatch):
    job, compute = make_job(cards="1-3", sizes=2), running.compute

    def compute_while_the_user_writes(*arguments):
        job.reports.mkdir()
        (job.reports / "summary.md").write_text("mine")
        compute(*arguments)

    monkeypatch.setattr(running, "compute", compute_while_the_user_writes)
    with pytest.raises(InputError) as raised:
        run(job)
    assert (raised.value.code, raised.value.field) == ("in_the_way", "reports")
    assert read_files(job.reports) == {"summary.md": "mine"}
    assert command("verify", job.output).status == 0


def test_a_folder_with_a_reports_name_is_refused_even_on_request(tmp_path):
    (tmp_path / "index.html").mkdir()
    result = report(tmp_path, "--overwrite")
    assert result.status == 2 and "index.html is a folder" in result.err
    assert [file.name for file in tmp_path.iterdir()] == ["index.html"]


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("writer", ["the first release", "this code"])
@pytest.mark.parametrize("file_name", REPORT_FILES)
def test_each_report_file_is_recognised_as_generated_on_its_own(tmp_path, lang, writer, file_name):
    """This holds even if Git has changed its line endings and a full disk has truncated it."""
    if writer == "this code":
        report(tmp_path / lang, "--lang", lang)
    else:
        shutil.unpack_archive(FIXTURES / "reports.zip", tmp_path)
    data = (tmp_path / lang / file_name).read_bytes()
    (folder := tmp_path / "alone").mkdir()
    (folder / file_name).write_bytes(data[: len(data) // 2].replace(b"\n", b"\r\n"))
    assert report(folder).status == 0
