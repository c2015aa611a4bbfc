"""`init` lists and copies the example configs, and a missing config suggests it."""

import errno
from pathlib import Path

import pytest

from pipeline import InputError, load_config
from tests.commands import ROOT, command

EXAMPLES = sorted((ROOT / "configs").iterdir())


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_list_has_one_whole_sentence_for_each_example():
    completed = command("init")
    listed = dict(line.split(maxsplit=1) for line in completed.out.splitlines())
    assert completed.status == 0 and listed.keys() == {file.stem for file in EXAMPLES}
    assert [name for name in listed if name.startswith("n")] == [f"n{size}" for size in range(4, 12)]
    assert all(text[0].isupper() and text[-1] in ".?" for text in listed.values())
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda file: file.stem)
def test_a_copy_is_the_same_job_and_needs_no_checkout(example):
    completed = command("init", example.stem)
    assert completed.status == 0 and completed.out.endswith(f"census24 run {example.name}\n")
    assert Path(example.name).read_bytes() == example.read_bytes()
    assert load_config(example.name) == load_config(example)
    assert not any(folder in example.read_text("utf-8") for folder in ("configs/", "docs/"))


@pytest.mark.parametrize("typed", ["N5", "n5.yaml", "n5.yml", " n5 ", "configs/n5.yaml", "../n5"])
def test_a_name_may_be_typed_in_several_ways(typed):
    assert command("init", typed).status == 0
    assert list(Path().iterdir()) == [Path("n5.yaml")]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("countdwon", "did you mean countdown?"), ("zzz", "choose from app, "), ("", "choose from app, ")],
)
def test_an_unknown_name_is_refused(typed, advice):
    completed = command("init", typed)
    assert completed.status == 2 and advice in completed.err
    assert list(Path().iterdir()) == []


def test_nothing_is_ever_replaced():
    Path("n4.yaml").write_text("mine")
    Path("n5.yaml").touch()
    Path("n6.yaml").mkdir()
    Path("n7.yaml").symlink_to("elsewhere.yaml")
    for name in ("n4", "n5", "n6", "n7"):
        completed = command("init", name)
        assert completed.status == 2 and f"{name}.yaml already exists" in completed.err
    assert (Path("n4.yaml").read_text(), Path("n5.yaml").read_text()) == ("mine", "")
    assert not Path("elsewhere.yaml").exists()


@pytest.mark.parametrize(("method", "status"), [("touch", 2), ("write_bytes", 3)])
def test_a_failed_write_leaves_no_file(monkeypatch, method, status):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, method, fail)
    completed = command("init", "n5")
    assert completed.status == status and "No space left" in completed.err
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["configs/n5.yaml"], "`census24 init n5` writes"),
        (["n5"], "`census24 init n5` writes"),
        (["mine.yaml"], "`census24 init` lists"),
        ([], "`census24 init` lists"),
    ],
)
def test_a_missing_config_suggests_init(words, advice):
    completed = command("run", *words)
    assert completed.status == 2 and advice in completed.err


def test_a_missing_config_suggests_a_copy_that_exists():
    command("init", "n5")
    with pytest.raises(InputError, match=r"did you mean n5\.yaml") as caught:
        load_config("configs/n5.yaml")
    assert caught.value.code == "missing"


def test_no_command_shows_how_to_start():
    completed = command()
    assert completed.status == 2 and "census24 init n4" in completed.err
