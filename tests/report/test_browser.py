"""index.html in Chromium. Every visit also checks that the page logs nothing and requests nothing."""

import json
import re
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from pipeline import Rules, check
from pipeline.checker.ports import js_source
from pipeline.game.expression import parse_expression
from pipeline.report import rendering
from pipeline.report.words import Words
from tests.checker.cases import shared_cases
from tests.report.runs import HTML_INJECTION, JOBS
from tests.report.visiting import (
    ASCII_SIGNS,
    MISMATCHED_CONTROLS,
    PHONE,
    look_up,
    play,
    submit_answer,
    tap_sequence,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("key", JOBS)
def test_every_kind_of_run_fits_a_phone(visit, get_run, key):
    page = visit(get_run(key), **PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".chart.wide:visible").count() == 0
    assert page.locator(".chart.narrow:visible").count() == page.locator("figure:visible .plot").count()
    assert page.locator("#found .outcome").is_visible()
    assert not re.search(r"[{}]|undefined|NaN|None", page.inner_text("main"))


def test_the_checker_agrees_with_python(visit, get_run):
    cases = shared_cases()
    calls = json.dumps([case.arguments() for case in cases])
    found = visit(get_run("lone")).evaluate(
        "(calls) => JSON.parse(calls).map((call) => check(...call))", calls
    )
    for case, verdict in zip(cases, found, strict=True):
        expected = check(case.text, case.cards, case.target, case.rules, case.lang, solvable=case.solvable)
        assert verdict == asdict(expected), case


def test_the_steps_agree_with_python(visit, get_run):
    run = get_run("classic")
    solutions = [text for (text,) in run.query("SELECT unnest(solutions) FROM results")]
    solutions += ["999999*999998*999997*999996/(7/999995)", "0/5+3*(2-2)"]
    found = visit(run).evaluate("(solutions) => solutions.map((each) => solutionSteps(each))", solutions)
    assert [[step.translate(ASCII_SIGNS) for step in steps] for steps in found] == [
        parse_expression(text).steps() for text in solutions
    ]


def test_the_job_name_and_player_input_are_escaped(visit, get_run):
    page = visit(get_run("lone"))
    assert submit_answer(page, HTML_INJECTION) == check(HTML_INJECTION, [24]).message
    assert "Type whole numbers" in look_up(page, HTML_INJECTION)
    assert page.text_content("#name") == HTML_INJECTION
    assert page.title().startswith(HTML_INJECTION)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_print_has_every_chart_and_whole_lists_and_no_controls(visit, get_run):
    run = get_run("mixed")
    page = visit(run, viewport={"width": 688, "height": 1000})  # A4, less its margins
    page.emulate_media(media="print")
    assert page.locator("svg:visible").count() == len(run.charts())
    assert page.locator("input:visible, select:visible, nav:visible").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 688
    assert page.locator(".list li:visible").count() == run.html.count('<li><button class="hand"')
    assert page.locator("summary:visible").count() == 0
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) > 1


def test_the_findings_need_no_script(visit, get_run):
    page = visit(get_run("classic"), java_script_enabled=False)
    assert page.locator("svg:visible").count() == 4
    assert page.is_hidden("#game")


def test_a_long_list_is_collapsed_on_screen(visit, get_run):
    page = visit(get_run("classic"), java_script_enabled=False)
    assert page.locator(".one_solution li:visible").count() == 6
    page.click(".one_solution summary")
    assert page.locator(".one_solution li:visible").count() == 60


def test_controls_match_the_content_after_going_back(visit, get_run):
    page = visit(get_run("mixed"))
    page.select_option("#play-size", "3")
    page.click("#levels >> text=Expert")
    page.click("#size-choice span >> text=2")
    page.goto("about:blank")
    page.go_back()
    assert page.evaluate(MISMATCHED_CONTROLS) == []


def test_a_reload_keeps_the_chosen_sizes(visit, get_run):
    page = visit(get_run("mixed"))
    page.select_option("#play-size", "3")
    page.click("#size-choice span >> text=2")
    for link in ("#findings", "#rules"):
        page.reload()
        assert (page.input_value("[name=size]:checked"), page.input_value("#play-size")) == ("2", "3")
        assert page.evaluate(MISMATCHED_CONTROLS) == []
        page.click(f"nav a[href='{link}']")
        page.wait_for_function("history.state")


def test_the_page_works_without_what_safari_14_lacks(visit, get_run):
    removal = """
        for (const name of ["at", "findLast", "findLastIndex", "toSorted", "toReversed", "with"]) {
          delete Array.prototype[name];
          delete String.prototype[name];
        }
        delete Object.hasOwn; delete Object.groupBy; delete window.structuredClone;
        delete window.requestIdleCallback; delete HTMLFormElement.prototype.requestSubmit;"""
    run = get_run("mixed")
    page = visit(run, init_script=removal)
    assert page.evaluate("[].at") is None
    assert "It misses" in look_up(page, "2233", 24)
    assert "Solvable" in look_up(page, "9 9 9", 27)
    play(page, "1 2 3 4")
    tap_sequence(page, "1 × 2 = × 3 = × 4 ← 4 =")
    page.click("#hint")
    assert page.get_attribute(".message", "data-tone") == "good"
    # Syntax cannot be removed from the browser, so search for it: look-behind, static blocks and newer CSS.
    assert not re.search(r"\(\?<[=!]|static \{|:has\(|@container|@layer|color-mix|\d(dvh|cqw)", run.html)


def test_another_page_can_embed_two_boards(visit, tmp_path):
    markup = rendering.ENVIRONMENT.get_template("board.html.jinja").module.board(Words("en", False), Rules())
    names = ("elements.js", "cards.js", "answer_editor.js", "board.js")
    scripts = js_source(for_board=True) + "".join(map(rendering._read_asset, names))
    setup = """
        const say = speaker({ make: "Make {target}" });
        for (const root of document.querySelectorAll(".board")) {
          const onSubmit = (text) => board.tell("neutral", text);
          const board = new Board(root, { rules: {}, say, onSubmit });
          board.deal([4, 6], 24);
        }"""
    file = tmp_path / "boards.html"
    file.write_text(f'<meta charset="utf-8">{markup}{markup}<script>{scripts}{setup}</script>', "utf-8")
    page = visit(SimpleNamespace(url=file.as_uri()))
    second = page.locator(".board").last
    for selector in ("[data-number='4']", "[data-key='*']", "[data-number='6']", ".check"):
        second.locator(selector).click()
    assert page.locator(".message").all_inner_texts() == ["", "4×6"]
    assert page.locator("[id]").count() == 0
