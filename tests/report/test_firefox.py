"""The page's main uses in Firefox, driven by Marionette because Playwright needs its own Firefox build."""

import io
from base64 import b64decode
from importlib.util import find_spec

import pytest
from pypdf import PdfReader

from pipeline import Rules, check, deal
from tests.commands import program, skip_or_fail, wait_until
from tests.report.runs import COUNTDOWN_RULES
from tests.report.visiting import IN_VIEW, MISMATCHED_CONTROLS

pytestmark = pytest.mark.slow

ENTER, HOME, ARROW_RIGHT = "\ue007", "\ue011", "\ue014"  # WebDriver's key codes


class Firefox:
    def __init__(self, marionette):
        self.marionette = marionette

    def visit(self, run):
        self.marionette.navigate(run.url)

    def find(self, selector):
        """Wait for an element and return it."""
        return wait_until(lambda: self.marionette.find_elements("css selector", selector))[0]

    def fill(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def evaluate(self, expression, *arguments):
        return self.marionette.execute_script(f"return {expression}", arguments, sandbox=None)

    def in_view(self, selector):
        return self.evaluate(f"({IN_VIEW})(arguments[0])", self.find(selector))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    binary = program("firefox-esr", "firefox")
    if not find_spec("marionette_driver"):
        skip_or_fail("marionette-driver is not installed")
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    # Port 0 picks a free one. Without DNS, Firefox cannot send requests of its own.
    marionette = Marionette(
        bin=binary,
        app="fxdesktop",
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
        prefs={"network.dns.disabled": True},
    )
    try:
        marionette.start_session()
        marionette.set_window_rect(width=1366, height=657)
        yield Firefox(marionette)
    finally:
        marionette.cleanup()


def test_playing_by_taps_hints_and_keys(firefox, get_run):
    firefox.visit(get_run("classic"))
    firefox.evaluate("play(findPuzzle('3 3 8 8', 24))")
    for selector in ("[data-number='8']", "[data-key='/']", "[data-number='3']", "[data-key='=']", "#hint"):
        firefox.find(f"#play {selector}").click()
    assert firefox.find(".step").text == "3 − 8/3 = 1/3"
    firefox.find(".message button").click()
    firefox.find(".answer").send_keys(f"{ENTER}８/(1/3)=24{ENTER}")
    assert firefox.find(".message").text == "Correct: that makes 24."
    assert firefox.in_view(".message")
    assert firefox.evaluate("document.querySelectorAll('.card.used').length") == 4
    firefox.find("[data-key=erase]").click()
    assert firefox.find(".message").text == ""
    firefox.find("#reveal").click()
    assert firefox.in_view("#revealed")


def test_the_page_solves_a_hand(firefox, get_run):
    firefox.visit(get_run("tiles"))
    firefox.fill("#target", "952")
    firefox.fill("#cards", f"3 6 25 50 75 100{ENTER}")
    assert check(firefox.find("#found ol").text, "3 6 25 50 75 100", 952, Rules(**COUNTDOWN_RULES)).ok


def test_a_chart_shows_tooltips(firefox, get_run):
    firefox.visit(get_run("classic"))
    chart = firefox.find("[data-chart=pairs] .wide")
    chart.click()
    chart.send_keys(HOME + ARROW_RIGHT)
    assert firefox.find("[data-chart=pairs] .wide .tooltip").text.startswith("2, 13: ")


def test_controls_match_the_content_after_going_back(firefox, get_run):
    firefox.visit(get_run("mixed"))
    for selector in ("#play-size :nth-child(2)", "[value=expert] + span", "#size-choice span"):
        firefox.find(selector).click()
    firefox.marionette.navigate("about:blank")
    firefox.marionette.go_back()
    assert firefox.evaluate(MISMATCHED_CONTROLS) == []


def print_pages(firefox, width=21.0, height=29.7):
    """Print to PDF and return the text of each page. The paper size is in centimetres."""
    paper = {"page": {"width": width, "height": height}}
    pdf = b64decode(firefox.marionette._send_message("WebDriver:Print", paper, key="value"))
    return [page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages]


def test_the_printed_report_has_whole_lists_and_no_game(firefox, get_run):
    firefox.visit(get_run("classic"))
    pages = print_pages(firefox)
    text = " ".join(" ".join(pages).split())
    assert all(page.strip() for page in pages)
    assert "13 13 13 13" in text and "Look up a hand" not in text


def test_a_printed_worksheet_takes_one_page_and_its_key_another(firefox, tmp_path):
    deal(cards="1-10", seed=1, to=tmp_path / "sheet.html")
    firefox.marionette.navigate((tmp_path / "sheet.html").as_uri())
    for puzzles, key in (print_pages(firefox), print_pages(firefox, 21.59, 27.94)):
        assert "(12)" in puzzles and "=" not in puzzles and key.count("= 24") == 12
