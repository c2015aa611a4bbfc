"""`annotate` and the reward functions agree on verdicts, and both accept the rows that `deal` produces."""

import json

import pandas as pd
import pytest

from pipeline import InputError, Rules, annotate, deal
from pipeline.rewards import Reward, trl_reward, verl_score
from tests.commands import command
from tests.tables import column, json_lines

NO_FRACTIONS = Rules(fractions=False).to_config()
FRACTION_ROW = {"nums": [3, 3, 8, 8], "target": 24, "reply": "<answer>8/(3-8/3)</answer>"}


@pytest.mark.parametrize(
    ("rules", "is_correct"),
    [
        (json.dumps(NO_FRACTIONS), False),
        (NO_FRACTIONS | {"faces": None, "other": None}, False),
        (str(NO_FRACTIONS), False),
        (None, True),
        ("Use each card once", True),
        ({"fractions": False, "max_steps": 3}, True),
        ('["fractions"]', True),
    ],
)
def test_annotate_and_rewards_agree_under_a_rows_rules(rules, is_correct):
    row = FRACTION_ROW | {"rules": rules}
    annotated = annotate(pd.DataFrame([row]), answer_column="reply")
    assert annotated.answer_ok[0] == annotated.solvable[0] == is_correct and annotated.rules[0] == rules
    [score] = trl_reward([row["reply"]], **{name: [cell] for name, cell in row.items()})
    assert score == verl_score("", row["reply"], row) == (1 if is_correct else 0.1)


def test_flags_override_row_rules_with_a_warning_and_bad_rules_are_a_row_error(annotate, caplog):
    rows = json_lines(
        FRACTION_ROW | {"rules": NO_FRACTIONS}, FRACTION_ROW, FRACTION_ROW | {"rules": {"fractions": "no"}}
    )
    result = annotate("a.jsonl", rows, "--answer-column", "reply", "--use-all")
    assert column(result, "answer_ok") == [False, True, None] and "differ" not in caplog.text
    assert column(result, "duplicate")[:2] == [False, False] and result[2]["error"].startswith("rules: ")
    assert annotate("a.jsonl", rows, "--answer-column", "reply", "--fractions")[0]["answer_ok"]
    assert "differ in fractions" in caplog.text


def test_log_counts_answers_that_the_rewards_would_judge_differently(annotate, caplog):
    replies = ["<answer>-1+25</answer>"] * 2 + ["25-1", "<answer>25-1</answer>", "<answer>-1-25</answer>"]
    annotate(
        "a.jsonl", json_lines(*({"nums": [1, 25], "a": reply} for reply in replies)), "--answer-column", "a"
    )
    assert (
        "minus sign made 2 replies wrong" in caplog.text and "verdict on 1 reply would change" in caplog.text
    )


def test_rewards_accept_null_columns_from_merged_datasets():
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


@pytest.mark.parametrize("use_run", [False, True])
def test_exclude_removes_a_test_set_from_the_deal(classic, tmp_path, use_run):
    run = classic if use_run else None
    full_deal = deal(run, count=16, seed=3, needs_fractions=True)
    test = deal(run, count=6, seed=4, needs_fractions=True, shuffle=True, to=tmp_path / "test.xlsx")
    expected = [hand for hand in full_deal.nums if hand not in map(sorted, test.nums)]
    for exclude in (tmp_path / "test.xlsx", [test[:2], test[2:]]):
        assert list(deal(run, count=10, seed=3, needs_fractions=True, exclude=exclude).nums) == expected
    with pytest.raises(InputError, match="only 10 puzzles match"):
        deal(run, count=11, needs_fractions=True, exclude=test)
    assert command("deal", "--exclude", tmp_path / "test.xlsx", "--to", tmp_path / "test.xlsx").status == 2


def test_deal_has_both_difficulty_score_and_level():
    [row] = deal(cards={3: 2, 8: 2}, difficulty=True).to_dict("records")
    assert row["level"] == "expert" and row["difficulty"] >= 20
