"""The manual's examples run and show real output, and its links and generated parts are current."""

import doctest
import json
import re

import pytest

from pipeline import solve
from pipeline.cli import COMMANDS, command_parser
from tests import reference_page
from tests.commands import ROOT, command
from tests.doc_examples import commands_in, failures_of

READMES = sorted(ROOT.glob("README*.md"))
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [*READMES, *MANUAL, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]

for_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
for_each_readme = pytest.mark.parametrize("readme", READMES, ids=lambda page: page.name)


@for_each_page
def test_the_examples_of_a_page_work_in_order_in_an_empty_folder(page, tmp_path, monkeypatch):
    def with_one_worker(name, *words):
        """This saves starting processes. `test_installed` runs the README's commands unchanged."""
        return command(name, *words, *(["--workers", 1] if name == "run" else []))

    monkeypatch.chdir(tmp_path)
    assert failures_of(page, with_one_worker) == []
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


def test_a_wrong_example_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```sh\ncensus24 solve 4 6\ncensus24 solve x\n```\n```text\n4*6 = 24\n4+6 = 24\n```\n")
    bad_command, bad_output = failures_of(page, command)
    assert "exits with 2" in bad_command and bad_output.startswith("'4+6 = 24' is not in")


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_in_help_are_valid(name):
    parser = command_parser(name)
    examples = commands_in(parser.argparser.description)
    assert examples
    for words in examples:
        assert words[0] == name
        parser.parse(words[1:])


@pytest.mark.parametrize(("words", "count"), [([], 3), (["run"], 1), (["deal"], 1)], ids=str)
def test_the_first_examples_in_help_work_in_an_empty_folder(words, count, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = commands_in(command(*words, "--help").out)[:count]
    assert [command(*example).status for example in examples] == [0] * count


def test_the_command_reference_is_current():
    assert reference_page.PAGE.read_text("utf-8") == reference_page.page(), (
        "run python -m tests.reference_page"
    )


def anchors_of(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@for_each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        file = page.parent / path if path else page
        if not file.exists() or (anchor and anchor not in anchors_of(file)):
            broken.append(link)
    assert broken == []


@for_each_readme
def test_a_readme_lists_every_page(readme):
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme.read_text("utf-8")] == []


@for_each_readme
def test_the_sample_rows_are_real(readme):
    rows = re.findall(r"^\| ([\d ]+) \| 24 \| (.*)\|$", readme.read_text("utf-8"), re.M)
    assert len(rows) == 4
    for hand, cells in rows:
        result = solve(hand)
        values = [result.solvable, result.needs_fractions, result.n_distinct, result.solution or ""]
        assert [cell.strip(" `") for cell in cells.split("|")] == [str(value).lower() for value in values]


@for_each_readme
def test_the_workflow_runs_the_readmes_two_commands(readme):
    commands = re.findall(r"^python -m pip install .*", readme.read_text("utf-8"), re.M)
    workflow = (ROOT / ".github/workflows/ci.yml").read_text("utf-8")
    assert len(commands) == 2 and all(f"- run: {each}\n" in workflow for each in commands)


@for_each_readme
@pytest.mark.parametrize("size", range(4, 12))
def test_the_census_table_matches_the_summaries(readme, size):
    group = json.loads((ROOT / f"reports/n{size}/summary.json").read_text("utf-8"))["groups"][0]
    figures = " | ".join(f"{group[key]:,}" for key in ("hands", "solvable", "n_distinct"))
    most = group["most_solutions"][0]
    assert f"| {figures} | {most['hand']} ({most['n_distinct']:,}) |" in readme.read_text("utf-8")
