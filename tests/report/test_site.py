"""The site that compares several runs."""

import re
from html import unescape

import pytest

from pipeline import read_run
from pipeline.report.site import write_site
from pipeline.store.run_folder import RunFolder
from tests.commands import command
from tests.report.runs import HTML_INJECTION, ReportedRun, expected_share, tooltips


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


@pytest.fixture
def make_site(get_run, tmp_path):
    """Return a function that writes a site of shared runs, each named by its key, and returns its index."""

    def make(*keys, lang="en"):
        write_site({key: RunFolder.open(get_run(key).output) for key in keys}, tmp_path, lang, False)
        return ReportedRun(tmp_path, tmp_path)

    return make


def table_rows(index):
    """Return the text of the cells in each row of the table, without the game's heading."""
    table = re.search(r"<tbody>.*</tbody>", index.html, re.DOTALL)[0]
    rows = (re.findall(r"<td.*?>(.*?)</td>", row) for row in table.split("<tr>")[1:])
    return [[unescape(re.sub(r"<.*?>", "", cell)) for cell in row] for row in rows]


def test_games_of_several_sizes_and_targets_are_compared_in_shares_and_means(make_site, get_run):
    index = make_site("mixed", "near", "bare")
    expected, means = [], {}
    for key in ("mixed", "near", "bare"):
        for size, rows, solvable, deals, solvable_deals, mean in get_run(key).query(f"""
            SELECT n_cards, count(*), sum(solvable::int), sum(deals), sum(deals * solvable::int),
                {"NULL" if key == "bare" else "avg(n_distinct)"} FROM results GROUP BY ALL ORDER BY ALL"""):
            if mean is not None:
                means[f"{key} · {size} cards"] = f"{mean:.2f}"
            shares = expected_share(solvable, rows), expected_share(solvable_deals, deals)
            mean_text = means.get(f"{key} · {size} cards", "–")
            expected.append([f"{size} cards", f"{rows:,}", f"{solvable:,}", *shares, mean_text])
    assert table_rows(index) == expected
    assert index.charts() == ["games", "sizes", "growth"]
    assert tooltips(index.figure("growth")) == means
    for key, first, last in (("mixed", expected[0], expected[2]), ("near", expected[3], expected[4])):
        assert f"In “{key}”, the share solvable is {first[3]} with 2 cards and {last[3]} with 4" in index.html
        assert f"In “{key}”, the mean is {first[5]} with 2 cards and {last[5]} with 4" in index.html


@pytest.mark.parametrize(
    ("lang", "finding"),
    [
        ("en", "is “nothing_to_list”, at 100.00% solvable. The hardest is “tied”, at {} solvable."),
        ("zh", "最容易的玩法是“nothing_to_list”，有解率 100.00%。最难的是“tied”，有解率 {}。"),
    ],
)
def test_games_of_one_size_are_ranked_and_have_no_lines(make_site, get_run, lang, finding):
    index = make_site("tied", "nothing_to_list", "hopeless", lang=lang)
    [parts] = get_run("tied").query("SELECT sum(solvable::int), count(*) FROM results")
    assert index.charts() == ["games"]
    assert finding.format(expected_share(*parts)) in index.figure("games")


def test_runs_of_one_game_share_a_row_and_need_no_chart(make_site):
    index = make_site("bare", "uncounted")
    assert [len(row) for row in table_rows(index)] == [5]
    assert index.charts() == [] and "What the census shows" not in index.html


def test_names_stay_text_and_games_with_similar_names_stay_apart(get_run, tmp_path):
    name = HTML_INJECTION.replace("/", "")
    runs = {f"{name} {key}": RunFolder.open(get_run(key).output) for key in ("tied", "nothing_to_list")}
    write_site(runs, tmp_path, "en", False)
    index = ReportedRun(tmp_path, tmp_path)
    assert len(table_rows(index)) == 2 and index.charts() == ["games"]
    assert "<img" not in index.html


def test_only_a_page_in_a_site_links_to_an_index(make_site, get_run):
    index = make_site("hopeless", "nothing_to_list")
    assert '<a href="../index.html">All runs</a>' in index.text("hopeless/index.html")
    assert "../index.html" not in get_run("hopeless").html


def test_the_index_says_which_puzzles_each_rule_changes(runs, tmp_path):
    assert command("report", *runs, "--reports", tmp_path / "site").status == 0
    page = (tmp_path / "site/index.html").read_text("utf-8")
    three = read_run(runs[2]).query("n_cards == 3").solvable.sum() - read_run(runs[0]).solvable.sum()
    changes = re.findall(r"(\d+) become (\w+)", page)
    assert changes == [(str(three), "solvable"), ("54", "solvable"), ("16", "unsolvable")]
    assert "a power must be rational" in page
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
    assert page.locator(".chart.narrow polyline").count() == 2 + 1
    assert page.locator(".games").evaluate("(table) => table.scrollWidth <= table.clientWidth")
    assert page.locator(".games tbody tr:visible").count() == 5
    page.locator(".runs a").nth(2).click()
    assert page.inner_text("#name") == "<b>幂 #1"
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("nav a").first.click()
    page.locator(".games a").nth(1).click()
    assert (page.inner_text("#name"), errors) == ("n4", [])


def test_nothing_is_written_if_the_user_has_an_index_page(runs, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine")
    assert command("report", *runs, "--reports", tmp_path / "site").status == 2
    assert [file.name for file in (tmp_path / "site").iterdir()] == ["index.html"]
    assert command("report", *runs[:2], "--reports", tmp_path / "site", "--overwrite").status == 0
    assert command("report", *runs[:2], "--reports", tmp_path / "site").status == 0
