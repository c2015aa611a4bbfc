"""The commands on Windows' own Python, under Wine. `make test-windows` installs that, and runs these."""

import json
import subprocess

import pyarrow.parquet as pq
import pytest

from pipeline import Library
from tests.commands import ENVIRONMENT, ROOT, program, shards_done, skip_or_fail, wait_until

pytestmark = pytest.mark.windows

PYTHON = ROOT / "build" / "windows" / "python.exe"
LONGEST_SECONDS = 300

HOLDING = """
import threading
from pathlib import Path
from pipeline.cli import main
from pipeline.store.files import write_file

held = Path("held.csv").open("w")
print(main(["deal", "--to", "held.csv"]))
threading.Timer(0.5, held.close).start()
write_file(Path("held.csv"), b"new")
"""


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    """Starts Python with some arguments. The locale is Chinese, and so the code page is 936."""
    wine, wineserver = program("wine"), program("wineserver")
    if not PYTHON.exists():
        skip_or_fail("Python for Windows is not installed: run make test-windows")
    locales = tmp_path_factory.mktemp("locales")
    (locales / "zh_CN.UTF-8").symlink_to("/usr/lib/locale/C.utf8")  # Wine goes only by the name
    env = ENVIRONMENT | {
        "LOCPATH": str(locales),
        "WINEPREFIX": str(tmp_path_factory.mktemp("wine")),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
        "LC_ALL": "zh_CN.UTF-8",
    }
    subprocess.run([wine, "winecfg", "-v", "win10"], env=env, check=True, capture_output=True)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    yield lambda folder, *words: subprocess.Popen([wine, PYTHON, *words], cwd=folder, env=env, **pipes)
    subprocess.run([wineserver, "--kill"], env=env, check=False)  # it ends only what runs in our own prefix


@pytest.fixture
def census24(windows, tmp_path):
    """Runs a command, which must succeed, and gives its output."""

    def finish(*words):
        process = windows(tmp_path, "-m", "pipeline", *words)
        out, err = process.communicate(timeout=LONGEST_SECONDS)
        assert process.returncode == 0, err.decode(errors="replace")
        return out.decode()

    return finish


def test_a_job_on_two_workers_is_killed_resumed_and_exported(windows, census24, tmp_path):
    job = ("run", "--name", "普查", "--cards", "1-13", "--sizes", "4-7", "--workers", "2")
    run = tmp_path / "data" / "普查"
    process = windows(tmp_path, "-m", "pipeline", *job)
    wait_until(lambda: process.poll() is not None or shards_done(run))
    process.kill()
    process.communicate(timeout=LONGEST_SECONDS)  # its pipes close only when its workers have gone too
    assert 0 < shards_done(run) < len(json.loads((run / "manifest.json").read_bytes())["shards"])

    census24(*job)
    assert (
        sum(pq.read_table(run / "results")["n_distinct"].to_pylist())
        == 3_017 + 88_503 + 3_001_963 + 112_004_977
    )
    census24("export", "data\\普查", "--sizes", "4", "--to", "答案.sqlite")
    with Library.open(tmp_path / "答案.sqlite") as library:
        assert library.lookup("3 3 8 8").solution == "8/(3-8/3)"


def test_solving_annotating_and_dealing_in_chinese(windows, census24, tmp_path):
    assert (
        windows(tmp_path, "-c", "import locale; print(locale.getencoding())").communicate()[0].strip()
        == b"cp936"
    )
    assert "8/(3-8/3)" in census24("solve", "3", "3", "8", "8")
    (tmp_path / "作业.csv").write_text("姓名,nums,answer\r\n小波,3 3 8 8,８÷（３－８÷３）\r\n", "utf-8-sig")
    census24("annotate", "作业.csv", "--answer-column", "answer", "--to", "成绩.parquet")
    [row] = pq.read_table(tmp_path / "成绩.parquet").to_pylist()
    assert (row["姓名"], row["answer_ok"]) == ("小波", True)
    dealt = census24("deal", "--chat", "--lang", "zh", "--json", "--count", "1")
    assert "算出 24" in json.loads(dealt)["prompt"][0]["content"]


def test_a_file_that_is_held_open_is_refused_at_the_start_and_waited_for_at_the_end(windows, tmp_path):
    out, err = windows(tmp_path, "-c", HOLDING).communicate(timeout=LONGEST_SECONDS)
    assert (out.strip(), (tmp_path / "held.csv").read_bytes()) == (b"2", b"new"), err
    assert b"open in another program" in err
