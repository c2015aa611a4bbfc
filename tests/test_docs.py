"""The manual's examples run, and its links and generated parts are current."""

import doctest
import json
import re
import shlex
import shutil
from contextlib import chdir

import pytest

from pipeline.cli import COMMANDS, command_parser
from tests import reference_page
from tests.commands import ROOT, command

PAGES = [ROOT / "docs/recipes.md", *ROOT.glob("README*.md"), ROOT / "CHANGELOG.md"]
PAGES += sorted(set((ROOT / "docs").glob("*.md")) - set(PAGES))


def commands_in(text):
    return [
        shlex.split(line, comments=True)
        for line in re.findall(r"^\s*(?:python -m pipeline|census24) (.*)", text, re.M)
    ]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A folder with the configs, the files that the examples name, and the runs of the main job and of n4."""
    folder = tmp_path_factory.mktemp("docs")
    shutil.copytree(ROOT / "configs", folder / "configs")
    (folder / "puzzles.csv").write_text("nums,target\n3 3 8 8,24\n")
    (folder / "replies.jsonl").write_text('{"nums": [4, 6], "reply": "4*6"}\n')
    with chdir(folder):
        for name in ("n4", "n5"):
            assert command("run", f"configs/{name}.yaml", "--workers", 1).status == 0
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_and_examples_of_a_page_work(page, checkout, tmp_path, monkeypatch):
    """A later command may need what an earlier one wrote. All are run, and every failure is shown."""
    monkeypatch.chdir(shutil.copytree(checkout, tmp_path / "checkout"))
    commands = commands_in("\n".join(re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.S)))
    failures = [(words, completed.err) for words in commands if (completed := command(*words)).status]
    assert failures == []
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_in_help_are_valid(name):
    parser = command_parser(name)
    examples = commands_in(parser.argparser.description)
    assert examples
    for words in examples:
        assert words[0] == name
        parser.parse(words[1:])


def test_the_command_reference_is_current():
    assert reference_page.PAGE.read_text("utf-8") == reference_page.page(), (
        "run python -m tests.reference_page"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
    assert page.parent == ROOT or f"(docs/{page.name})" in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
@pytest.mark.parametrize("size", range(4, 12))
def test_the_census_table_matches_the_summaries(readme, size):
    group = json.loads((ROOT / f"reports/n{size}/summary.json").read_text("utf-8"))["groups"][0]
    figures = " | ".join(f"{group[key]:,}" for key in ("hands", "solvable", "n_distinct"))
    most = group["most_solutions"][0]
    assert f"| {figures} | {most['hand']} ({most['n_distinct']:,}) |" in (ROOT / readme).read_text("utf-8")
