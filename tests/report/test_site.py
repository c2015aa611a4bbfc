"""The site that compares several runs."""

import re

import pytest

from pipeline import read_run
from tests.commands import command


@pytest.fixture
def runs(make_run):
    jobs = {
        "n3": {"sizes": 3},
        "n4": {},
        "<b>幂 #1": {"rules": {"powers": True}, "sizes": "3-4"},
        "whole": {"rules": {"fractions": False}, "targets": "23-25"},
    }
    return [
        make_run(f"run{number}", name=name, **job).output for number, (name, job) in enumerate(jobs.items())
    ]


def test_the_index_says_what_each_rule_rescues_and_loses(runs, tmp_path):
    assert command("report", *runs, "--reports", tmp_path / "site").status == 0
    page = (tmp_path / "site/index.html").read_text("utf-8")
    three = read_run(runs[2]).query("n_cards == 3").solvable.sum() - read_run(runs[0]).solvable.sum()
    assert re.findall(r"rescues (\d+) and loses (\d+)", page) == [(str(three), "0"), ("54", "0"), ("0", "16")]
    assert "5^(1 + 1) − 1" in page and "6 ÷ (1 − 3 ÷ 4)" in page
    assert "<b>幂" not in page and "://" not in page


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.slow
def test_the_index_fits_a_phone_and_links_to_the_runs(runs, tmp_path, browser, lang):
    assert command("report", *runs, "--reports", tmp_path / "site", "--lang", lang).status == 0
    page, errors = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("pageerror", errors.append)
    page.goto((tmp_path / "site/index.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".chart.narrow polyline").count() == 3 + 2
    page.locator(".runs a").nth(2).click()
    assert (page.inner_text("#name"), errors) == ("<b>幂 #1", [])


def test_nothing_is_written_if_the_user_has_an_index_page(runs, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine")
    assert command("report", *runs, "--reports", tmp_path / "site").status == 2
    assert [file.name for file in (tmp_path / "site").iterdir()] == ["index.html"]
    assert command("report", *runs[:2], "--reports", tmp_path / "site", "--overwrite").status == 0
    assert command("report", *runs[:2], "--reports", tmp_path / "site").status == 0
