"""Games with - but no +, or / but no *, in every command. test_every_method.py checks their rows."""

import json

import pandas as pd
import pytest

from pipeline import InputError, Rules, annotate, check, deal, read_run, solve
from pipeline.rewards import trl_reward
from tests.commands import command
from tests.oracle import UNPAIRED_OPERATOR_SETS


@pytest.mark.parametrize(
    ("hand", "operators", "solution"), [([1, 3, 22], "-", "22-(1-3)"), ([2, 3, 16], "/", "3/(2/16)")]
)
def test_brackets_are_kept_where_removing_them_needs_another_operator(hand, operators, solution):
    result = solve(hand, 24, Rules(operators))
    assert solution in map(str, result.solutions) and result.n_distinct is None
    assert not solve(hand, 24, Rules(operators, negatives=False, fractions=False))


def test_the_flag_may_start_with_a_minus():
    completed = command("solve", 1, 3, 9, 11, "--operators", "-*/", "--all")
    *solutions, verdict = completed.out.splitlines()
    assert len(solutions) > 1 and "+" not in "".join(solutions) and "with - but no +" in verdict
    assert command("hint", 1, 3, 22, "--operators", "-", "--json").status == 0
    assert command("check", "1+3+9+11", "--cards", "1 3 9 11", "--operators", "-x/").status == 1


@pytest.mark.parametrize("operators", UNPAIRED_OPERATOR_SETS)
def test_dealt_and_annotated_solutions_are_legal(operators):
    dealt = deal(cards="1-6", sizes=3, targets="1-6", operators=operators, count=5, seed=1, difficulty=True)
    annotated = annotate(dealt[["nums", "target", "rules"]])
    assert annotated.solution.tolist() == dealt.solution.tolist() and annotated.n_distinct.isna().all()
    for row in dealt.itertuples():
        assert check(row.solution, row.nums, row.target, Rules(operators)).ok


@pytest.mark.parametrize("setting", [{"count_distinct": True}, {"solutions": 2}])
def test_a_job_cannot_ask_for_distinct_solutions(make_job, setting):
    with pytest.raises(InputError, match=r"with / but no \*"):
        make_job(rules={"operators": "+-/"}, **setting)


@pytest.mark.parametrize("cards", ["0-4", {2: 1, 3: 1, 7: 1}])
def test_a_job_whose_hands_make_no_whole_number_is_reported_verified_and_exported(make_run, tmp_path, cards):
    settings = {"rules": {"operators": "/"}, "nearest": True, "first_miss": True, "count_paths": True}
    run = make_run(cards=cards, sizes=3, targets="1-3", **settings)
    rows = read_run(run)
    [misses] = json.loads((run.reports / "summary.json").read_text())["near_misses"]
    assert rows.nearest.isna().any()
    assert sum(misses["distances"].values()) == (~rows.solvable & rows.nearest.notna()).sum()
    page = (run.reports / "index.html").read_text()
    assert "None<" not in page and "NaN," not in page
    assert command("verify", run.output, "--recount", 5).status == 0
    assert command("export", run.output, "--to", tmp_path / "a.lua").status == 0


def test_a_reward_does_not_let_a_minus_sign_replace_a_banned_plus():
    rules = [json.dumps({"operators": operators}) for operators in ("+-", "-*/")]
    assert trl_reward(["<answer>11-(-13)</answer>"] * 2, [[11, 13]] * 2, rules=rules) == [1, 0.1]
    frame = pd.DataFrame({"nums": [[11, 13]], "reply": ["11-(-13)"]})
    assert annotate(frame, answer_column="reply", operators="-", signs=True).answer_ok[0]
