"""A file is replaced only if census24 wrote it or the user named it, atomically, and keeps its mode."""

import errno
import os
import stat
import sys

import pytest

from pipeline.errors import WorkError
from pipeline.store.files import atomic_replace, write_file
from tests.commands import ROOT, command, subprocess_command


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    ("line", "names", "mode"),
    [
        ("export RUN --to a.sqlite", ["a.sqlite"], 0o600),
        ("export RUN --to a.lua", ["a.lua"], 0o444),
        ("deal RUN --to a.parquet", ["a.parquet"], 0o664),
        ("deal RUN --count 2 --split 0.5 --to a.csv", ["a.train.csv", "a.test.csv"], 0o600),
        ("annotate in.csv --to a.jsonl", ["a.jsonl"], 0o640),
    ],
)
def test_a_named_file_is_replaced_and_keeps_its_mode(make_run, tmp_path, monkeypatch, line, names, mode):
    monkeypatch.chdir(tmp_path)
    make_run("RUN", cards="3-8", sizes=2)
    (tmp_path / "in.csv").write_text("nums\n4 6\n")
    files = [tmp_path / name for name in names]
    for file in files:
        file.write_text("old")
        file.chmod(mode)
    assert command(*line.split()).status == 0
    assert [(file.read_bytes() != b"old", mode_of(file)) for file in files] == [(True, mode)] * len(files)


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/stdout links to the file only on Linux")
def test_exporting_to_dev_stdout_does_not_replace_a_redirected_log(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    run = ROOT / "tests/fixtures/format-1/finished"
    with log.open("a") as output:
        result = subprocess_command("export", run, "--format", "json", "--to", "/dev/stdout", stdout=output)
    assert (result.status, log.read_text()) == (2, "earlier\n")


def test_a_private_file_is_private_while_it_is_written(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    with atomic_replace(path) as temporary:
        temporary.write_text("secret")
        assert mode_of(temporary) == 0o600


def test_a_new_file_gets_the_usual_mode_even_with_the_longest_name(tmp_path):
    (usual := tmp_path / "usual").touch()
    write_file(path := tmp_path / ("a" * 255), b"new")
    assert (path.read_bytes(), mode_of(path)) == (b"new", mode_of(usual))


def fail_to_sync(monkeypatch, matches_file_type, code):
    def fsync(descriptor):
        if matches_file_type(os.fstat(descriptor).st_mode):
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize("code", [errno.EINVAL, errno.ENOTSUP])
def test_a_run_succeeds_where_folders_cannot_be_synced(make_run, monkeypatch, code):
    fail_to_sync(monkeypatch, stat.S_ISDIR, code)
    assert command("verify", make_run(cards="1-3", sizes=2).output).status == 0


def test_a_disk_error_is_not_ignored(tmp_path, monkeypatch):
    fail_to_sync(monkeypatch, stat.S_ISDIR, errno.EIO)
    with pytest.raises(WorkError, match="cannot write"):
        write_file(tmp_path / "a", b"new")


def test_a_file_that_cannot_be_synced_leaves_the_old_one(tmp_path, monkeypatch):
    (tmp_path / "a").write_text("old")
    fail_to_sync(monkeypatch, stat.S_ISREG, errno.EINVAL)
    with pytest.raises(WorkError, match="cannot write"):
        write_file(tmp_path / "a", b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
