"""The package works for someone who installs it with pip, and has no clone."""

import os
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

from tests.commands import HANG_SECONDS, ROOT, CommandResult, skip_or_fail
from tests.doc_examples import failures_of

CONFIGS = sorted((ROOT / "configs").iterdir())


def execute(*words, timeout=HANG_SECONDS, **variables):
    """Run a program in the working directory, with no way to import from the clone."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    done = subprocess.run(
        list(map(str, words)), capture_output=True, encoding="utf-8", env=environment, timeout=timeout
    )
    return CommandResult(done.returncode, done.stdout, done.stderr)


@pytest.fixture
def distributions(tmp_path, monkeypatch):
    """The sdist, and the wheel that is built from it. The working directory is then an empty folder."""
    built = execute(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", ROOT)
    assert built.status == 0, built.out + built.err
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    [sdist], [wheel] = ((tmp_path / "dist").glob(pattern) for pattern in ("*.tar.gz", "*.whl"))
    return sdist, wheel


def test_the_distributions_have_every_file_and_init_works_from_the_wheel(distributions, tmp_path):
    sdist, wheel = distributions
    with tarfile.open(sdist) as archive:
        in_sdist = [name.partition("/")[2] for name in archive.getnames() if name.endswith("/n5.yaml")]
    assert in_sdist == ["configs/n5.yaml"]
    with zipfile.ZipFile(wheel) as archive:
        in_wheel = {name for name in archive.namelist() if ".dist-info/" not in name}
    sources = (file for file in (ROOT / "pipeline").rglob("*.*") if "__pycache__" not in file.parts)
    expected = {file.relative_to(ROOT).as_posix() for file in sources if not file.name.startswith(".")}
    assert in_wheel == expected | {f"pipeline/configs/{file.name}" for file in CONFIGS}

    site = tmp_path / "site"
    flags = ["--no-deps", "--no-index", "--no-compile", "--target", site]
    installed = execute(sys.executable, "-m", "pip", "install", *flags, wheel)
    assert installed.status == 0, installed.err
    (site / "pipeline/configs/only-here.yaml").write_text("# It proves which copy is read.\n")
    listed = execute(sys.executable, "-m", "pipeline", "init", PYTHONPATH=str(site)).out.splitlines()
    assert {line.split()[0] for line in listed} == {"only-here", *(file.stem for file in CONFIGS)}
    assert execute(sys.executable, "-m", "pipeline", "init", "n5", PYTHONPATH=str(site)).status == 0
    assert Path("n5.yaml").read_bytes() == (ROOT / "configs/n5.yaml").read_bytes()


@pytest.mark.slow
def test_the_readmes_work_in_an_empty_folder_after_a_plain_pip_install(distributions, tmp_path, monkeypatch):
    """A new environment has none of the optional or development dependencies."""
    venv.create(tmp_path / "venv")
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv", "install", "--no-compile"]
    installed = execute(*pip, "--constraint", ROOT / "constraints.txt", distributions[1], timeout=600)
    if installed.status:
        skip_or_fail(f"pip could not install the dependencies: {installed.err}")

    for readme in sorted(ROOT.glob("README*.md")):
        (tmp_path / readme.stem).mkdir()
        monkeypatch.chdir(tmp_path / readme.stem)
        assert failures_of(readme, lambda *words: execute(programs / "census24", *words)) == []
        doctests = execute(programs / "python", "-X", "utf8", "-m", "doctest", readme)
        assert doctests.status == 0, doctests.out
