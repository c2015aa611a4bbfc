"""How the board handles ambiguous, partial and mistaken input, in Chromium."""

import pytest

from tests.report.visiting import (
    enter_while_composing,
    look_up,
    play,
    submit_answer,
    tap_sequence,
    used_numbers,
)

pytestmark = pytest.mark.slow


def deal(page, *cards):
    """Deal a hand that the run may lack."""
    page.evaluate(
        "(hand) => play({ hand, target: 24, level: 'easy', solutions: [] })", " ".join(map(str, cards))
    )


def hint(page):
    page.click("#hint")
    return page.text_content(".message")


def test_the_number_that_was_tapped_or_typed_is_used_and_not_its_negation(visit, get_run):
    page = visit(get_run("classic"))
    deal(page, -10, 2, 6, 10)
    tap_sequence(page, "6 − 10 =")
    assert used_numbers(page) == "6 10"
    assert page.evaluate("board.editor.progress.table") == ["-10", "2", "-4"]
    deal(page, -10, 2, 6, 10)
    tap_sequence(page, "6 + -10 =")
    assert used_numbers(page) == "-10 6"
    deal(page, 2, 3, 5, 11)
    page.fill(".answer", "2-5=-3\n11-3=8")
    assert used_numbers(page) == "2 3 5 11"
    assert hint(page) == "What is left, -3 8, cannot make 24: take back a step."


def test_a_hint_completes_a_step_that_lacks_its_result(visit, get_run):
    page = visit(get_run("classic"))
    for text in ("4-3", "4-3=", "4-3\n"):
        play(page, "1 2 3 4")
        page.fill(".answer", text)
        assert hint(page) == "What is left, 1 1 2, cannot make 24: take back a step."
        assert page.input_value(".answer").strip() == "4-3=1"


def test_checking_a_first_step_reports_only_whether_it_is_legal(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "1 2 3 4")
    for text, left in [("1+3=4", "2 4 4"), ("4-3=1", "1 2 1")]:  # only the first can lead to 24
        assert submit_answer(page, text) == f"So far so good: the arithmetic is right. Go on with {left}."
    assert submit_answer(page, "4-3=2") == 'Step 1 is wrong. It makes 1: write that after "=".'
    assert submit_answer(page, "1+2+3+4=24") == "That makes 10: it must make 24."


@pytest.mark.parametrize("separator", [" ", "。", ". ", "；", "　"])
def test_several_steps_on_one_line_each_show_their_result(visit, get_run, separator):
    page = visit(get_run("classic"))
    play(page, "2 3 4 5")
    page.fill(".answer", f"5+3=8{separator}2+4=6")
    assert page.locator(".result:not(.used)").all_inner_texts() == ["8", "6"]


def test_under_house_rules_enter_gives_a_verdict_and_equals_gives_a_reason(visit, get_run):
    page = visit(get_run("fours"))
    play(page, "4 4 4 4")
    page.fill(".answer", "4*4+4/4=17")
    page.press(".answer", "Enter")
    assert page.text_content(".message") == "That makes 17: it must make 24."
    for taps, reason in [("√ √ 4 =", "square root of 2"), ("4 ÷ ( 4 − 4 ) =", "divides by zero")]:
        play(page, "4 4 4 4")
        assert tap_sequence(page, taps).endswith("=")
        assert reason in page.text_content(".message")


def test_enter_starts_a_new_line_until_every_card_is_used(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "1 7 8 9")
    page.locator(".answer").press_sequentially("7+8=15\n15+9=24\n")
    assert page.input_value(".answer") == "7+8=15\n15+9=24\n"
    assert page.text_content(".message") == "That makes 24, but every card must be used. Go on with 1 24."
    page.keyboard.type("24*1=24\n")
    assert page.text_content(".message") == "Correct: that makes 24."


def test_check_completes_a_last_step_that_lacks_its_result(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "1 7 8 9")
    assert submit_answer(page, "7+8=15\n15+9=24\n24*1") == "Correct: that makes 24."
    assert page.input_value(".answer").endswith("24*1=24")


def test_every_control_gives_the_same_message(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "1 3 9 11")
    for control in (".check", "#hint", "[data-key='=']"):
        page.fill(".answer", "3+3=6")
        page.click(control)
        assert "3 is used too often: the numbers on the table are 1 3 9 11." in page.text_content(".message")
    page.fill(".answer", "")
    assert tap_sequence(page, "=") == ""
    assert page.text_content(".message").startswith("There is no expression")


def test_a_tapped_result_dims_and_not_an_equal_card(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "2 2 4 8")
    tap_sequence(page, "2 + 2 =")
    page.click(".result")
    assert page.locator(".used").evaluate_all("(all) => all.map((one) => one.matches('.result'))") == [
        False,
        False,
        True,
    ]


def test_enter_is_left_to_an_input_method_that_is_composing(visit, get_run):
    page = visit(get_run("classic"))
    play(page, "1 2 3 4")
    page.evaluate("void (board.onSubmit = () => (window.wasAsked = true))")
    enter_while_composing(page, ".answer", "cheng", "乘")
    assert page.input_value(".answer") == "乘" and page.evaluate("window.wasAsked") is None


def test_looking_up_negative_picture_cards_and_a_problem_that_cannot_be_solved(visit, get_run):
    assert "Solvable" in look_up(visit(get_run("classic")), "-K -Q J A", 13)
    page = visit(get_run("tiles"))
    for cards, target, words in [
        ("1 2 50", 103, "The nearest number that it can make is 102."),
        ("3 6 25 50 75 100", 340, "The nearest number that it can make is 339."),
        ("1 1 2", 100, "It cannot make any whole number within 10 of the target."),
    ]:
        look_up(page, cards, target)
        assert page.inner_text("#found .nearest") == words
