"""Playing, in Chromium."""

import json
import re

import pytest

from pipeline import Rules, check
from tests.report.runs import JOBS
from tests.report.visiting import (
    ASCII_SIGNS,
    IN_VIEW,
    PHONE,
    dealt_hand,
    look_up,
    play,
    submit_answer,
    tab_to,
    tap_sequence,
    used_numbers,
)

pytestmark = pytest.mark.slow


def test_playing_by_keyboard_alone(visit, get_run):
    run = get_run("classic")
    page = visit(run)
    keys = page.keyboard
    tab_to(page, "[name=level]")
    for _ in range(4):
        keys.press("ArrowRight")
    tab_to(page, "#deal")
    keys.press("Enter")
    hand = dealt_hand(page)
    [(level, solution)] = run.query(f"SELECT level, solution FROM results WHERE hand = '{hand}'")
    assert level == "expert"
    for text in ("1+", solution):
        keys.press("ControlOrMeta+A")
        keys.type(text + "\n")
        assert page.text_content(".message") == check(text, hand).message
    assert page.get_attribute(".message", "data-tone") == "good"
    tab_to(page, "#reveal")
    keys.press("Space")
    assert page.inner_text("#revealed summary").translate(ASCII_SIGNS).replace(" ", "") == f"{solution}=24"


def test_playing_by_touch_in_chinese_under_the_rules_of_the_job(visit, get_run):
    run = get_run("deck")
    page = visit(run, **PHONE)
    hand, target = dealt_hand(page), int(re.search(r"\d+", page.inner_text(".felt .goal"))[0])
    [(solution,)] = run.query(f"SELECT solution FROM results WHERE hand = '{hand}' AND target = {target}")
    page.tap(".keys >> text=+")
    page.tap("[data-key=erase]")
    for token in re.findall(r"\d+|.", solution.translate(str.maketrans("-*/", "−×÷"))):
        page.tap(
            f".felt [data-number='{token}']:not(.used)" if token.isdigit() else f".keys >> text='{token}'"
        )
    page.tap(".check")
    rules = Rules(**JOBS["deck"]["rules"])
    assert page.text_content(".message") == check(solution, hand, target, rules, lang="zh").message
    assert page.get_attribute(".message", "data-tone") == "good"
    negative = "{}-{}".format(*hand.split()[::3])
    assert check(negative, hand, target, rules, lang="zh").message in submit_answer(page, negative)


def test_every_hand_of_a_level_is_dealt_before_any_repeats(visit, get_run):
    run = get_run("classic")
    hands = [hand for (hand,) in run.query("SELECT hand FROM results WHERE level = 'expert'")]
    drawn = visit(run).evaluate(
        "(length) => Array.from({length}, () => drawPuzzle(4, 'expert').hand)", len(hands)
    )
    assert sorted(drawn) == sorted(hands)


def test_runs_without_solvable_hands_or_stored_solutions_say_so(visit, get_run):
    assert "none to deal" in visit(get_run("hopeless")).inner_text("#play")
    page = visit(get_run("bare"))
    page.click("#reveal")
    assert check(page.inner_text("#revealed summary"), dealt_hand(page)).ok
    assert page.is_disabled("[name=level][value=easy]")
    assert "This run stores no solutions." in look_up(page, "1 2 3 4")
    assert check(page.inner_text("#found summary"), "1 2 3 4").ok


def test_the_result_comes_into_view(visit, get_run):
    page = visit(get_run("classic"))
    for width, height in [(390, 720), (1366, 657), (1536, 730)]:
        page.set_viewport_size({"width": width, "height": height})
        for button, result in [(".check", ".message"), ("#hint", ".message"), ("#reveal", "#revealed")]:
            play(page, "3 3 8 8")
            page.eval_on_selector(button, "(button) => { button.scrollIntoView(false); button.click(); }")
            assert page.eval_on_selector(result, IN_VIEW), (width, button)


def test_a_verdict_lasts_until_the_answer_changes(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "1 2 3 4")
    for change in (
        lambda: page.press(".answer", "+"),
        lambda: tap_sequence(page, "←"),
        lambda: page.click("#deal"),
    ):
        assert submit_answer(page, "1*2*3*4") == "Correct: that makes 24."
        change()
        assert page.text_content(".message") == ""
    assert submit_answer(page, "no solution") == "There is a solution: these cards can make 24."


def test_erase_undoes_one_tap(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "1 11 12 13")
    assert tap_sequence(page, "13 ←") == ""
    assert tap_sequence(page, "1 12 ←") == "1"
    assert tap_sequence(page, "÷ 11 = 13 × 1/11") == "1÷11=1/11\n13×(1/11)"
    assert [tap_sequence(page, "←") for _ in range(4)] == [
        "1÷11=1/11\n13×",
        "1÷11=1/11\n13",
        "1÷11=1/11",
        "1÷11",
    ]


def test_used_numbers_dim_however_they_are_typed(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "1 3 8 12")
    for text, expected in [
        ("（３＋１２", "3 12"),
        ("24=8*3", "3 8"),
        ("２４＝Ｑ", "12"),
        ("qxa", "1 12"),
        ("3*8=24", "3 8"),
        ("8/3=8/3，12-8/3", "3 8 12 8/3"),
        ("1-3=-2\n8*(-2", "1 3 8 -2"),
        ("3*1=3; 8", "1 3 8"),
        ("", ""),
    ]:
        page.fill(".answer", text)
        assert used_numbers(page) == expected, text


def test_of_equal_cards_the_one_that_is_tapped_dims(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "3 3 8 8")
    page.click(".felt .card >> nth=3")
    assert page.locator(".felt .card:last-child.used").count() == page.locator(".used").count() == 1


def test_steps_by_tapping_and_by_typing(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "3 3 8 8")
    assert tap_sequence(page, "8 ÷ 3 = 3 − 8/3 = 8 ÷ 1/3 =") == "8÷3=8/3\n3−(8/3)=1/3\n8÷(1/3)=24"
    page.click(".check")
    assert page.text_content(".message") == "Correct: that makes 24."
    play(page, "1 2 3 4")
    page.locator(".answer").press_sequentially("1+3=4\n2+4=7\n")
    assert page.text_content(".message") == check("1+3=4\n2+4=7", "1 2 3 4").message
    page.press(".answer", "Backspace")
    page.keyboard.type("6\n4*6=24\n")
    assert page.text_content(".message") == "Correct: that makes 24."


@pytest.mark.parametrize("key", ["classic", "deck"])
def test_the_steps_of_every_stored_solution_are_accepted(visit, get_run, key):
    run = get_run(key)
    rows = run.query("SELECT cards, target, solution FROM results WHERE solvable")
    refused = visit(run).evaluate(
        """(rows) => JSON.parse(rows).filter(([cards, target, solution]) => {
          const { children: [summary, steps] } = solutionView(solution, target, true);
          const lines = [...steps.children].map((step) => step.textContent).join("\\n");
          const isRefused = (text) => !check(text, cards, target, DATA.rules).ok;
          return isRefused(summary.textContent) || (lines && isRefused(lines));
        })""",
        json.dumps(rows),
    )
    assert len(rows) > 1000
    assert refused == []


@pytest.mark.parametrize(
    ("key", "hand", "target"),
    [("classic", "3 3 8 8", 24), ("six", "3 6 25 50 75 100", 952), ("seven", "1 2 3 4 5 6 7", 24)],
)
def test_following_the_hints_ends_in_a_right_answer(visit, get_run, key, hand, target):
    page = visit(get_run(key))
    play(page, hand, target)
    for _ in hand.split()[1:]:
        page.click("#hint")
        page.click("text=Write it in")
    assert check(page.input_value(".answer"), hand, target, Rules(**JOBS[key].get("rules", {}))).ok
    page.click("#hint")
    assert page.text_content(".message") == f"Correct: that makes {target}."


def test_a_hint_starts_from_the_players_steps(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "3 3 8 8")
    for text, hint in [
        ("8/3=8/3\n(8+", "3 − 8/3 = 1/3"),
        ("3+3=6", "What is left, 6 8 8, cannot make 24: take back a step."),
        ("3+3=7", 'Step 1 is wrong. It makes 6: write that after "=".'),
    ]:
        page.fill(".answer", text)
        page.click("#hint")
        assert hint in page.text_content(".message")


def test_the_rules_are_beside_the_hand_and_no_deal_holds_its_target(visit, get_run):
    run = get_run("tiles")
    page = visit(run)
    assert "whole-number steps only; no negative steps; any part" in page.inner_text(".felt")
    page.evaluate("undealtRows.clear()")
    drawn = page.evaluate(
        "playableRows(3, 'any').map(() => drawPuzzle(3, 'any')).map((each) => [each.hand, each.target])"
    )
    worth_playing = run.query("SELECT hand, target FROM results WHERE solvable AND target NOT IN cards")
    assert sorted(map(tuple, drawn)) == sorted(worth_playing)
    assert run.query("SELECT hand FROM results WHERE solvable AND target IN cards")


def test_six_tiles_stay_in_one_row(visit, get_run):
    page = visit(get_run("six"), **PHONE)
    for width in (320, 360, 390, 600, 920):
        page.set_viewport_size({"width": width, "height": 700})
        for container in (".felt", ".held"):
            frame, *boxes = page.eval_on_selector_all(
                f"{container}, {container} .card",
                "(all) => all.map((one) => one.getBoundingClientRect().toJSON())",
            )
            assert [box["top"] for box in boxes] == [boxes[0]["top"]] * 6
            assert boxes[-1]["right"] <= frame["right"]
