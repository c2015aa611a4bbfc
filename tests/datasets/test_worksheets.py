"""Worksheets, as Chromium shows and prints them."""

import io
import json
import re

import pytest
from pypdf import PdfReader

from pipeline import Rules, check, deal
from tests.commands import command

CLASSROOM_GAME = {"cards": "1-10", "sizes": 3, "targets": "10-20", "operators": "+-", "seed": 1}


@pytest.fixture
def open_sheet(browser, tmp_path):
    page = browser.new_page()

    def open_sheet(**settings):
        deal(**settings, to=tmp_path / "sheet.html")
        page.goto((tmp_path / "sheet.html").as_uri())
        return page

    yield open_sheet
    page.close()


def count_pages(paper, page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


@pytest.mark.parametrize(("lang", "name"), [("en", "Name"), ("zh", "姓名")])
def test_the_puzzles_take_one_page_and_the_key_another(open_sheet, lang, name):
    page = open_sheet(**CLASSROOM_GAME, lang=lang)
    assert [count_pages(paper, page) for paper in ("A4", "Letter")] == [2, 2]
    assert name in page.inner_text(".blanks") and "×" not in page.inner_text(".rules")
    page = open_sheet(**CLASSROOM_GAME, lang=lang, answers=False)
    assert count_pages("Letter", page) == 1 and "=" not in page.inner_text("body")


@pytest.mark.parametrize(
    "game",
    [CLASSROOM_GAME, {"cards": "-5..5", "sizes": 2, "targets": "-9..9", "signs": True, "powers": True}],
)
def test_answer_key_is_correct_under_the_recorded_rules(open_sheet, game):
    page = open_sheet(**game | {"seed": 1}, shuffle=True)
    rules = Rules(**json.loads(page.get_attribute("[name=census24-rules]", "content")))
    questions = [text.split()[1:] for text in page.locator(".question").all_inner_texts()]
    answers = page.locator(".answer").all_inner_texts()
    assert len(answers) == 12
    for (*cards, _, target), answer in zip(questions, answers, strict=True):
        assert check(answer, cards, target, rules)
    assert ("powers" in page.inner_text(".rules")) == rules.powers


def test_every_printed_page_has_the_sheets_number(open_sheet):
    pdf = open_sheet(count=20, seed=7).pdf(format="A4")
    assert [page.extract_text().count("Sheet 7") for page in PdfReader(io.BytesIO(pdf)).pages] == [1, 1, 1]


@pytest.mark.parametrize("game", [{"sizes": 4}, {"sizes": 5, "cards": "100-103", "targets": "100-103"}])
def test_a_puzzle_and_its_answer_each_fit_on_one_line_of_a_phone(open_sheet, game):
    page = open_sheet(**game, count=4, seed=1)
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for question in page.locator(".question").all():
        assert question.bounding_box()["height"] < 1.5 * question.locator(".target").bounding_box()["height"]
    assert (
        page.locator(".answer").evaluate_all("(all) => all.map((one) => one.getClientRects().length)")
        == [1] * 4
    )


def test_title_is_escaped(open_sheet):
    title = "</title><script>alert(1)</script> {{ 1 }} & 三年级"
    page = open_sheet(title=title)
    assert page.title() == page.inner_text("h1") == title and not page.locator("script").count()


def test_worksheet_can_be_dealt_from_a_run(classic, tmp_path):
    assert command("deal", classic, "--unsolvable", "--count", 3, "--to", tmp_path / "a.html").status == 0
    text = (tmp_path / "a.html").read_text("utf-8")
    assert "<h1>Make 24</h1>" in text and text.count(">no solution<") == 3


def test_each_step_has_a_line_and_the_key_is_laid_out_like_the_puzzles(open_sheet):
    page = open_sheet(cards="1-13", seed=7)
    assert page.locator(".puzzles li").first.locator(".line").count() == 3
    assert [count_pages(paper, page) for paper in ("A4", "Letter")] == [2, 2]
    assert page.locator(".sheet").all_inner_texts() == ["Sheet 7", "Sheet 7"]
    puzzles, key = (page.locator(f"{part} li").all() for part in (".puzzles", ".key"))
    for puzzle, entry in zip(puzzles, key, strict=True):
        assert puzzle.bounding_box()["x"] == entry.bounding_box()["x"]
        assert ", ".join(puzzle.locator(".card").all_inner_texts()) in entry.inner_text()
