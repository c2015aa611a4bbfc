"""`annotate` and the rewards judge by the same rules, and a deal's own rows serve both."""

import json

import pandas as pd
import pytest

from pipeline import InputError, Rules, annotate, deal
from pipeline.rewards import Reward, trl_reward, verl_score
from tests.commands import command
from tests.tables import column, json_lines

WHOLE = Rules(fractions=False).written()
EIGHTS = {"nums": [3, 3, 8, 8], "target": 24, "reply": "<answer>8/(3-8/3)</answer>"}


@pytest.mark.parametrize(
    ("rules", "is_right"),
    [
        (json.dumps(WHOLE), False),
        (WHOLE | {"faces": None, "other": None}, False),
        (str(WHOLE), False),
        (None, True),
        ("Use each card once", True),
        ({"fractions": False, "max_steps": 3}, True),
        ('["fractions"]', True),
    ],
)
def test_a_rows_rules_give_one_verdict(rules, is_right):
    row = EIGHTS | {"rules": rules}
    marked = annotate(pd.DataFrame([row]), answer_column="reply")
    assert marked.answer_ok[0] == marked.solvable[0] == is_right and marked.rules[0] == rules
    [score] = trl_reward([row["reply"]], **{name: [cell] for name, cell in row.items()})
    assert score == verl_score("", row["reply"], row) == (1 if is_right else 0.1)


def test_flags_win_with_a_warning_and_bad_rules_are_a_rows_error(annotate, caplog):
    rows = json_lines(EIGHTS | {"rules": WHOLE}, EIGHTS, EIGHTS | {"rules": {"fractions": "no"}})
    found = annotate("a.jsonl", rows, "--answer-column", "reply", "--use-all")
    assert column(found, "answer_ok") == [False, True, None] and "differ" not in caplog.text
    assert column(found, "duplicate")[:2] == [False, False] and found[2]["error"].startswith("rules: ")
    assert annotate("a.jsonl", rows, "--answer-column", "reply", "--fractions")[0]["answer_ok"]
    assert "differ in fractions" in caplog.text


def test_the_summary_counts_what_the_rewards_would_judge_otherwise(annotate, caplog):
    replies = ["<answer>-1+25</answer>"] * 2 + ["25-1", "<answer>25-1</answer>", "<answer>-1-25</answer>"]
    annotate(
        "a.jsonl", json_lines(*({"nums": [1, 25], "a": each} for each in replies)), "--answer-column", "a"
    )
    assert (
        "minus sign made 2 replies wrong" in caplog.text and "verdict on 1 reply would change" in caplog.text
    )


def test_merged_sources_have_nulls():
    reply = "<answer>4*6</answer>"
    assert verl_score("", reply, {"numbers": None, "nums": [4, 6], "target": None}) == 1
    assert trl_reward([reply] * 3, nums=[[4, 6], None, None], numbers=[None, [4, 6], None]) == [1, 1, None]
    with pytest.raises(InputError, match="no cards"):
        trl_reward([reply], question=["4 6"])


def test_a_near_miss_is_graded_and_never_scores_as_a_right_answer():
    replies = [f"<answer>{text}</answer>" for text in ("4*6", "4+6", "4+6=10", "4*6+1", "4+")]
    scores = Reward(near=0.5).trl(replies, [[4, 6]] * 5, [24] * 5)
    assert scores == [1, pytest.approx(0.1 + 0.5 / 15), scores[1], 0.1, 0]
    tiny = verl_score(
        "",
        "<answer>1+1/1000/1000/1000/1000/1000/1000</answer>",
        {"nums": [1, 1] + [1000] * 6, "target": 1},
        near=0.9,
    )
    assert 0.99 < tiny < 1
    for near in (0.91, -1, float("nan"), "a"):
        with pytest.raises(InputError, match="near"):
            Reward(near=near)


@pytest.mark.parametrize(
    "game",
    [
        {"needs_fractions": True, "lang": "zh"},
        {"solvable": False, "lang": "zh"},
        {"cards": "-9..9", "targets": "-30..-1", "sizes": "1-3", "signs": True},
        {
            "cards": "0-9",
            "targets": "100-999",
            "sizes": 3,
            "powers": True,
            "roots": True,
            "factorials": True,
            "joins": True,
        },
    ],
    ids=str,
)
def test_worked_examples_score_1(game):
    rows = deal(count=15, seed=1, chat=True, worked=True, **game)
    assert trl_reward(list(rows.completion), **rows.to_dict("list")) == [1] * 15
    assert annotate(rows, answer_column="completion", strict=True).answer_ok.all()
    steps = rows.assign(steps=[turn[0]["content"].partition("<")[0] for turn in rows.completion]).query(
        "steps != ''"
    )
    assert annotate(steps, answer_column="steps").answer_ok.all() and len(steps) >= 10 * rows.solvable[0]


@pytest.mark.parametrize("from_a_run", [False, True])
def test_a_test_set_is_kept_out(classic, tmp_path, from_a_run):
    run = classic if from_a_run else None
    every = deal(run, count=16, seed=3, needs_fractions=True)
    test = deal(run, count=6, seed=4, needs_fractions=True, shuffle=True, to=tmp_path / "test.xlsx")
    due = [hand for hand in every.nums if hand not in map(sorted, test.nums)]
    for exclude in (tmp_path / "test.xlsx", [test[:2], test[2:]]):
        assert list(deal(run, count=10, seed=3, needs_fractions=True, exclude=exclude).nums) == due
    with pytest.raises(InputError, match="only 10 puzzles match"):
        deal(run, count=11, needs_fractions=True, exclude=test)
    assert command("deal", "--exclude", tmp_path / "test.xlsx", "--to", tmp_path / "test.xlsx").status == 2


def test_a_deal_has_the_score_beside_the_level():
    [row] = deal(cards={3: 2, 8: 2}, difficulty=True).to_dict("records")
    assert row["level"] == "expert" and row["difficulty"] >= 20
