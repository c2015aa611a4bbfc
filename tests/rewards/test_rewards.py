import importlib.util
import json
import pickle

import numpy as np
import pytest

from pipeline import InputError, Rules, rewards
from pipeline.rewards import Reward, trl_reward, verl_score
from tests.checker.cases import mutated_answers
from tests.commands import subprocess_command

SCORES = {
    "<think>4+6 is 10.</think><answer>4*6</answer>": 1.0,
    r"So \boxed{-4*-6 = 24}.": 1.0,
    '<answer>{"answer": "4*6"}</answer>': 1.0,
    "<answer>4*6 (Pat)</answer>": 1.0,
    "<answer>4+6</answer>": 0.1,
    "<answer>24</answer>": 0.1,
    "<answer>4**6</answer>": 0.1,
    "<answer>4*6</answer><answer>4+6</answer>": 0.1,
    "<answer>4*</answer>": 0.0,
    "Answer: 4*6": 0.0,
    "": 0.0,
}


def test_trl_passes_text_or_messages_and_every_column():
    chats = [[{"role": "assistant", "content": text}] for text in SCORES]
    columns = {"nums": [np.array([4, 6])] * len(SCORES), "target": [24] * len(SCORES)}
    for completions in (list(SCORES), chats):
        scores = trl_reward(
            prompts=[], completions=completions, completion_ids=[], trainer_state=None, **columns
        )
        assert scores == list(SCORES.values()) and {type(score) for score in scores} == {float}


@pytest.mark.parametrize("pack", [dict, json.dumps])
def test_verl_passes_a_ground_truth(pack):
    truth = pack({"numbers": [4, 6], "target": 24})
    scores = [
        verl_score(data_source="24", solution_str=text, ground_truth=truth, extra_info={}) for text in SCORES
    ]
    assert scores == list(SCORES.values())


def test_a_plain_no_is_judged_by_the_column_solvable():
    replies = ["<answer>NO</answer>", "<answer>不能</answer>"] * 2
    scores = trl_reward(replies, [[1, 1]] * 2 + [[4, 6]] * 2, solvable=[False, False, True, True])
    assert scores == [1, 1, 0.1, 0.1]


def test_explicit_rules_override_the_datasets_rules():
    row = ["<answer>4*6</answer>"] * 2, [[4, 5, 6]] * 2, [24] * 2
    recorded = [json.dumps({"use_all": False, "negatives": False}), None]
    assert trl_reward(*row, rules=recorded) == [1.0, 0.1]
    custom = pickle.loads(pickle.dumps(Reward(Rules(), wrong=-1, strict=False).trl))
    assert custom(*row, rules=recorded) == [-1.0, -1.0] and custom(["4*6"], [[4, 6]], [24]) == [1.0]


def test_no_solution_is_right_only_where_the_dataset_says_so():
    row = ["<answer>No solution</answer>"] * 2, [[1, 1], [4, 6]], [24, 24]
    assert trl_reward(*row, solvable=[False, True]) == [1.0, 0.1] and trl_reward(*row) == [0.0, 0.0]


def test_no_reply_raises():
    replies = [
        None,
        7,
        b"4*6",
        [[]],
        {"content": 7},
        "<answer>" + "(" * 10**6,
        *(c.text for c in mutated_answers(300)),
    ]
    assert set(trl_reward(replies, [[4, 6]] * len(replies), [24] * len(replies))) == {0.0, 0.1}


def test_a_bad_dataset_raises():
    with pytest.raises(InputError, match="differ in length"):
        trl_reward(["a"], [], [])
    with pytest.raises(InputError, match="ground_truth is '24'"):
        verl_score("", "a", "24")


def test_rewards_can_be_pickled_and_load_no_numeric_library():
    assert pickle.loads(pickle.dumps((trl_reward, verl_score))) == (trl_reward, verl_score)
    loaded = subprocess_command(
        "-c", "import sys, pipeline.rewards; print(*sys.modules)", module=None
    ).out.split()
    assert not {"numpy", "numba"} & set(loaded)


def test_verl_can_load_the_package_by_its_path_and_pass_settings():
    """verl runs the file as a module that is not in `sys.modules`, and passes on its `reward_kwargs`."""
    spec = importlib.util.spec_from_file_location("custom_module", rewards.__file__)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    score = pickle.loads(pickle.dumps(module.verl_score))
    row = {"data_source": "24", "solution_str": "4*6", "ground_truth": {"numbers": [4, 5, 6], "target": 24}}
    assert score(**row, reward_router_address=None) == 0.0
    assert score(**row, strict=False, wrong=-1) == -1.0
    assert score(**row, strict=False, rules={"use_all": False}) == 1.0
