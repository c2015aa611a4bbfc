"""The board's reading of a player's steps. Its editor runs in Node, and a sample runs in Chromium."""

from dataclasses import asdict
from pathlib import Path

import pytest

from pipeline import check
from pipeline.bundling import read_resource
from pipeline.checker.ports import js_source
from pipeline.solver import solver_source
from tests.checker.cases import shared_cases
from tests.interpreters import node_calls
from tests.report.runs import COUNTDOWN_RULES, HOUSE_OPERATIONS, JOBS

PLAYER = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
WAYS_PER_ROW = 9

FUNCTIONS = """
const functions = {
  playEveryWay: (rows, rules) => playEveryWay(new EditorControls(), rows, rules),
  read: check.readProgress,
  readAll: (cases) => cases.map(([text, puzzle]) => check.readProgress(text, puzzle).status),
  nextStepOf: (solution, puzzle, text) => nextStepOf(solution, puzzle, check.readProgress(text, puzzle)),
  textsAfterTaps(puzzle, taps) {
    const editor = new AnswerEditor({}, puzzle);
    return taps.map((tap) => {
      if (/\\d/.test(tap)) editor.tapNumber(tap, true);
      else editor.tapKey(tap);
      return editor.box.value;
    });
  },
};
"""


@pytest.fixture(scope="module")
def node():
    names = ("elements.js", "cards.js", "answer_editor.js", "hints.js")
    assets = "".join(read_resource("pipeline.report", f"assets/{name}") for name in names)
    with node_calls(js_source(for_board=True) + solver_source("js") + assets + PLAYER + FUNCTIONS) as call:
        yield call


def puzzle(hand, target=24, **rules):
    return {"cards": list(map(int, hand.split())), "target": target, "rules": rules, "lang": "en"}


def shown_solutions(run):
    """Return the cards, the target and the solution that the Play panel shows, for each solvable row."""
    rows = []
    for size in run.data["sizes"].values():
        puzzles = ((hand, target) for hand in size["hands"] for target in run.data["targets"])
        for (hand, target), texts in zip(puzzles, size["texts"], strict=True):
            if texts:
                rows.append([list(map(int, hand.split())), target, texts.split()[0]])
    return rows


@pytest.mark.parametrize(
    ("key", "stride", "n_rows"),
    [("classic", 1, 1362), ("deck", 20, 50), ("fours", 1, 70), ("red", 3, 140), ("house", 3, 170)],
)
def test_the_shown_solution_and_the_hints_end_on_correct(node, get_run, key, stride, n_rows):
    rows = shown_solutions(get_run(key))[::stride]
    assert len(rows) >= n_rows
    outcome = node("playEveryWay", rows, JOBS[key].get("rules", {}))
    assert outcome == {"entered": WAYS_PER_ROW * len(rows), "failures": []}


@pytest.mark.slow
@pytest.mark.parametrize(("key", "stride"), [("classic", 97), ("fours", 19), ("house", 83)])
def test_a_sample_ends_on_correct_in_the_browser(visit, get_run, key, stride):
    rows = shown_solutions(get_run(key))[::stride]
    page = visit(get_run(key))
    page.add_script_tag(content=PLAYER)
    outcome = page.evaluate("(rows) => playEveryWay(new PageControls(), rows, DATA.rules)", rows)
    assert outcome == {"entered": WAYS_PER_ROW * len(rows), "failures": []}


@pytest.mark.parametrize(
    ("hand", "text", "status", "message"),
    [
        ("1 7 8 9", "7+8=15\n15+9=24", "unfinished", ""),
        ("1 7 8 9", "7+8=15\n15+9=24\n24*1", "needs_result", ""),
        ("1 7 8 9", "7+8=15\n15+9=24\n24*1=", "needs_result", ""),
        ("1 7 8 9", "7+8=15 (left: 1 9 15)", "unfinished", ""),
        ("1 7 8 9", "7+8=15\n15+", "incomplete", "Step 2 is wrong. The expression stops short"),
        ("1 7 8 9", "7+8=15\n15", "incomplete", "Step 2 is wrong. A number alone is not a step"),
        ("1 7 8 9", "7+8=15\n15+(9=24", "wrong", "Step 2 is wrong. The brackets do not match"),
        ("1 7 8 9", "7+8=15\n7+9", "wrong", "Step 2 is wrong. There is no 7 on the table: use 1 9 15."),
        ("1 7 8 9", "1+7+8+9", "wrong", "That makes 25: it must make 24."),
        ("1 7 8 9", "7+8=15, 15+9=24, 24+1=25", "wrong", "That makes 25: it must make 24."),
        ("1 7 8 9", "99", "incomplete", "99 is not one of the cards"),
        ("1 7 8 9", " \n", "empty", "There is no expression"),
        ("1 7 8 9", "1" * 1001, "wrong", "The text is too long"),
        ("1 3 9 11", "3+3=6", "wrong", "3 is used too often: the numbers on the table are 1 3 9 11."),
        ("2 11 12 13", "K-Q=1 J+1=12 12×2=24", "correct", "Correct"),
        ("2 2 11 13", "（1）K+J=24", "unfinished", ""),
        ("2 2 11 13", "（1）K+J=24（2）2÷2=1\n24×1=24", "correct", "Correct"),
    ],
)
def test_the_status_of_a_text(node, hand, text, status, message):
    progress = node("read", text, puzzle(hand))
    assert progress["status"] == status and message in progress["message"]


def test_one_number_is_unfinished_only_if_roots_or_factorials_can_finish_it(node):
    assert node("read", "4+4+4+4=16", puzzle("4 4 4 4", **HOUSE_OPERATIONS))["status"] == "unfinished"
    assert node("read", "4*4+4/4=17", puzzle("4 4 4 4", **HOUSE_OPERATIONS))["status"] == "wrong"
    assert node("read", "4+4+4+4=16", puzzle("4 4 4 4"))["status"] == "wrong"


def test_a_division_is_not_taken_for_an_equal_fraction_on_the_table(node):
    for text, table in [
        ("8/3=8/3\n8/3=8/3", ["8/3", "8/3"]),
        ("8÷3=8/3\n3−8/3=1/3", ["8", "1/3"]),
        ("8÷3=8/3\n8÷3+8/3=16/3", ["16/3"]),
    ]:
        assert node("read", text, puzzle("3 3 8 8"))["table"] == table


def test_any_text_can_be_read_and_is_correct_exactly_if_the_checker_says_so(node):
    cases = [case for case in shared_cases() if isinstance(case.text, str)][::3]
    puzzles = [{"cards": case.cards, "target": case.target, "rules": asdict(case.rules)} for case in cases]
    statuses = node("readAll", [[case.text, each] for case, each in zip(cases, puzzles, strict=True)])
    expected = [check(case.text, case.cards, case.target, case.rules, solvable=True).ok for case in cases]
    assert [status == "correct" for status in statuses] == expected


@pytest.mark.parametrize(
    ("dealt", "taps"),
    [
        (puzzle("2 5 25 100", 135, **COUNTDOWN_RULES), "5 / 2 ="),
        (puzzle("3 3 8 8"), "8 / 3 = - 3 = * 8 = 3"),
        (puzzle("-2 1 11 12"), "( 1 11 + -2 ) 12"),
        (puzzle("4 4 4 4", **HOUSE_OPERATIONS), "4 4 / 4 = ! √ 4"),
    ],
)
def test_one_tap_undoes_one_tap(node, dealt, taps):
    taps = taps.split()
    texts = node("textsAfterTaps", dealt, taps + ["erase"] * len(taps))
    assert len(set(texts[: len(taps)])) == len(taps)
    assert texts[len(taps) :] == [*reversed(texts[: len(taps) - 1]), ""]


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("", "4! = 24"),
        ("√4=2", "4! = 24"),
        ("4/4=1\n√4=2", "4! = 24"),
        ("4/4=1\n4!+√4=26", "26 + 1 = 27"),
        ("4+4=8", None),
    ],
)
def test_a_hint_from_a_stored_solution_is_a_step_that_is_still_to_be_made(node, text, step):
    assert node("nextStepOf", "4!+√4+4/4", puzzle("4 4 4 4", 27, **HOUSE_OPERATIONS), text) == step
