"""The page under house rules and with negative numbers, in Chromium."""

import json
import shlex

import pytest

from pipeline import Rules, check, solve
from tests.commands import command
from tests.report.runs import JOBS, ReportedRun, expected_share, tooltips
from tests.report.visiting import look_up, play, tap_sequence, used_numbers

HOUSE = Rules(**JOBS["house"]["rules"])


def test_negative_cards_have_their_own_columns(get_run):
    run = get_run("red")
    rates = run.query(
        "SELECT card, count_if(solvable), count(*) "
        "FROM (SELECT unnest(list_distinct(cards)) AS card, solvable FROM results) GROUP BY card"
    )
    assert tooltips(run.figure("cards")) == {
        str(card): expected_share(part, whole) for card, part, whole in rates
    }


def test_the_rules_section_describes_the_jobs_rules(get_run, tmp_path):
    usual, house = get_run("classic").html, get_run("house").rewrite_reports(tmp_path).html
    for phrase in ("Cards cannot be joined", "can only subtract", "K is 13", "census counts cores"):
        assert (phrase in usual, phrase in house) == (True, False)
    for phrase in ("A factorial, a!", "K are each worth 10", "A negative card", "solutions are not counted"):
        assert (phrase in usual, phrase in house) == (False, True)


@pytest.mark.parametrize("key", ["fours", "red", "house"])
@pytest.mark.slow
def test_every_solution_is_accepted_as_it_is_shown(visit, get_run, key):
    run = get_run(key)
    rows = run.query("SELECT cards, target, solution FROM results WHERE solvable")
    refused = visit(run).evaluate(
        """(rows) => JSON.parse(rows).filter(([cards, target, solution]) => {
          const { children: [summary, steps] } = solutionView(solution, target, true, cards);
          const lines = [...steps.children].map((step) => step.textContent);
          const texts = [summary.textContent, lines.join("\\n")];
          return texts.some((text) => text && !check(text, cards, target, DATA.rules).ok);
        })""",
        json.dumps(rows),
    )
    assert len(rows) > 70
    assert refused == []


def test_the_keys_for_house_operations_and_joining(visit, get_run):
    page = visit(get_run("fours"))
    play(page, "4 4 4 4", 12)
    assert tap_sequence(page, "4 4 4") == "444"
    assert used_numbers(page) == "4 4 4"
    assert tap_sequence(page, "← ← ! = − √ 4 ^ 4 =") == "4!=24\n24−√4^4=8"
    assert used_numbers(page) == "4 4 4 24"
    assert tap_sequence(page, "4 + 8 =") == "4!=24\n24−√4^4=8\n4+8=12"
    page.click(".check")
    assert page.text_content(".message") == "Correct: that makes 12."
    assert visit(get_run("red")).locator(".keys").count() == 1


def test_negative_cards_are_red_and_can_be_tapped_typed_and_erased(visit, get_run):
    page = visit(get_run("red"))
    play(page, "-6 -3 4", 6)
    assert page.locator(".felt .red b").all_inner_texts() == ["−6", "−3"]
    assert tap_sequence(page, "-6 ÷ -3 ←") == "(-6)÷"
    assert tap_sequence(page, "-3 = + 4 =") == "(-6)÷(-3)=2\n2+4=6"
    page.click(".check")
    assert page.text_content(".message") == "Correct: that makes 6."
    page.fill(".answer", "4−6")
    assert used_numbers(page) == "-6 4"
    play(page, "3 3 4", 4)
    assert page.locator(".felt .red").count() == 0


def test_looking_up_negative_numbers(visit, get_run):
    page = visit(get_run("red"))
    assert "Solvable" in look_up(page, "4, −3 -6", "−5")
    assert "computed in your browser" in look_up(page, "-3 -8 1 2", -24)
    assert check(page.inner_text("#found summary"), "-3 -8 1 2", -24).ok
    found = look_up(page, "-6 -6 -6", 0)
    assert "Solvable" in found
    assert f"The nearest number that it can make is {solve('-6 -6 -6', 1).nearest.value}." in look_up(
        page, "-6 -6 -6", 1
    )
    assert "The lowest one that it misses is -4." in found and "first miss" not in found
    assert "at most 1,000,000" in look_up(page, "-1000001 3")
    assert "a card must be 0 or more" in look_up(visit(get_run("tiles")), "-1 2 3")


def test_letters_are_worth_what_the_rules_say(visit, get_run):
    page = visit(get_run("house"))
    assert look_up(page, "a j k", 1) == look_up(page, "1 10 10", 1)
    play(page, "1 10 10", 1)
    page.fill(".answer", "K÷Q")
    assert used_numbers(page) == "10 10"
    assert tap_sequence(page, "=") == "K÷Q=1"


def test_a_puzzle_that_the_solver_cannot_handle_is_never_called_unsolvable(visit, get_run):
    page = visit(get_run("house"))
    assert "无解" not in look_up(page, "-4 1", -24)
    result = json.loads(command(*shlex.split(page.inner_text(".command"))[1:], "--json").out)
    assert (result["hand"], result["target"], result["solvable"]) == ("-4 1", -24, True)
    assert Rules(**result["rules"]) == HOUSE

    page = visit(get_run("fours"))
    play(page, "4 4 4 4", 24)
    page.fill(".answer", "4/4=1, 4/4=1")
    page.click("#hint")
    assert "cannot search under these house rules" in page.text_content(".message")
    assert page.get_attribute(".message", "data-tone") == "neutral"


def test_a_look_up_that_reports_a_miss_states_the_bounds_of_the_game(visit, get_run):
    page = visit(get_run("fours"))
    for target, verdict in ((33, "Unsolvable"), (24, "It misses 33")):
        found = look_up(page, "4 4 4 4", target)
        assert verdict in found and "at most 1,000,000; factorials apply only to 0–9" in found
    assert "limits" not in look_up(page, "4 4", 1000)
    assert "limits" not in look_up(visit(get_run("classic")), "1 1 1 1")


def test_a_look_up_gives_the_stored_first_miss_and_not_the_lowest_missed_target(visit, make_run):
    outcome = make_run(cards={"6-9": 1}, sizes=4, targets="20-60", nearest=True, first_miss=True)
    found = look_up(visit(ReportedRun(outcome.output, outcome.reports)), "6 7 8 9", 24)
    assert "Its first miss is 6." in found and "The lowest one that it misses is 21." in found
