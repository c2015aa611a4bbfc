"""How `annotate` locates the cards, the target and the answer in a row."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import pipeline
from tests.tables import column, json_lines, parquet

NESTED = [{"id": 1, "metadata": None}, {"id": 2, "metadata": {"Numbers": [4, 3, 2, 1], "goal": {"n": 10}}}]
CHAT = [
    {"role": "user", "content": "For example, <answer>1+2+3+4</answer>"},
    {"role": "assistant", "content": "Let's see.\n1*2*3*4"},
    {"role": "user", "content": "<answer>1+2</answer>"},
]


def serialize(ending, rows):
    if ending == "jsonl":
        return json_lines(*rows)
    if ending == "parquet":
        return parquet(pa.Table.from_pylist(rows))
    as_text = json.dumps if ending == "csv" else repr
    frame = pd.DataFrame(rows).map(lambda cell: as_text(cell) if isinstance(cell, list | dict) else cell)
    return frame.to_csv(index=False, sep="," if ending == "csv" else "\t")


every_format = pytest.mark.parametrize("ending", ["jsonl", "parquet", "csv", "tsv"])


@every_format
def test_dotted_name_selects_a_nested_field(annotate, ending):
    flags = ["--cards-column", "metadata.numbers", "--target-column", "metadata.goal.n"]
    rows = annotate(f"a.{ending}", serialize(ending, NESTED), *flags)
    assert [(row["hand"], row["error"] is None) for row in rows] == [(None, False), ("1 2 3 4", True)]
    assert pipeline.check(rows[1]["solution"], "1 2 3 4", 10)


def test_column_with_a_dot_in_its_name_wins_over_a_nested_field(annotate):
    text = json_lines({"a": {"b": [1]}, "a.b": [2], "c.d": {"e": [3]}})
    assert column(annotate("a.jsonl", text, "--cards-column", "a.b"), "hand") == ["2"]
    assert column(annotate("a.jsonl", text, "--cards-column", "c.d.e"), "hand") == ["3"]


@pytest.mark.parametrize("flags", [[], ["--cards-column", "metadata.nums"]])
def test_missing_column_error_lists_the_dotted_names(annotate, flags):
    message = annotate("a.jsonl", json_lines(NESTED[1]), *flags, status=2)
    assert "'metadata.Numbers', 'metadata.goal', 'metadata.goal.n'" in message


def test_the_target_may_be_the_last_number(annotate):
    cells = ["2,3,4,20", [20, 3, 4, 2], "（２，３，４，２０）", "['k', '1/2', 'A']", "4 4 4", "24", "1 1.200"]
    text = json_lines(*({"input": cell, "target": 7} for cell in cells))
    rows = annotate("a.jsonl", text, "--cards-column", "input", "--target-last")
    assert column(rows, "hand") == ["2 3 4", "3 4 20", "2 3 4", "0.5 13", "4 4", None, None]
    assert (rows[0]["solution"], rows[2]["duplicate_of"]) == ("4*(2+3)", 1)
    assert "only one number" in rows[5]["error"] and "thousands mark" in rows[6]["error"]
    for flag in ("--target", "--target-column"):
        assert f"--target-last and {flag} both" in annotate(
            "a.jsonl", text, "--target-last", flag, 1, status=2
        )


@every_format
def test_list_of_several_answers_is_an_error_by_default(annotate, ending):
    cells = [["1*2*3*4"], ["1+2+3+4", "<answer>1*2*3*4</answer>"], []]
    content = serialize(ending, [{"nums": "1 2 3 4", "reply": cell} for cell in cells])
    rows = annotate(f"a.{ending}", content, "--answer-column", "reply")
    assert (column(rows, "answer_ok"), column(rows, "solvable")) == ([True, None, False], [True] * 3)
    assert ["several answers" in str(error) for error in column(rows, "error")] == [False, True, False]


@every_format
@pytest.mark.parametrize("cell", [CHAT, CHAT[1]], ids=["chat", "message"])
def test_the_last_assistant_message_is_judged(annotate, ending, cell):
    content = serialize(ending, [{"nums": "1 2 3 4", "reply": cell}])
    assert column(annotate(f"a.{ending}", content, "--answer-column", "reply"), "answer_reason") == ["ok"]


def test_an_answer_inside_an_object_needs_its_dotted_name(annotate):
    text = json_lines({"nums": "4 6", "reply": {"text": "[4*6]"}})
    assert "the fields ['text']" in annotate("a.jsonl", text, "--answer-column", "reply")[0]["error"]
    assert annotate("a.jsonl", text, "--answer-column", "reply.text")[0]["answer_ok"]


def test_a_data_frame_takes_the_same_keywords():
    frame = pd.DataFrame(
        {"task": [{"all": np.array([6, 4, 10])}] * 2, "reply": [np.array(["4+6"]), np.array(["4+6", "4*6"])]}
    )
    result = pipeline.annotate(frame, cards_column="task.all", target_last=True, answer_column="reply")
    assert (result.hand.tolist(), result.answer_ok.tolist()) == (["4 6", "4 6"], [True, pd.NA])
    assert "several answers" in result.error[1]


@pytest.mark.parametrize("unusual", [[], [1] * 13, [-1, 2], [True, 2], [10**9], [2, 0.5], None])
def test_integer_fast_path_does_not_change_how_an_unusual_hand_is_read(unusual):
    def rows(first):
        result = pipeline.annotate(pd.DataFrame({"nums": [first, unusual]}), negatives=False)
        return result.drop(columns="nums")

    pd.testing.assert_frame_equal(rows([6, 4]), rows("6 4"))


def test_face_card_values_follow_the_rules():
    frame = pd.DataFrame({"cards": ["K Q 4", "K,J"]})
    assert pipeline.annotate(frame, faces=10).hand.tolist() == ["4 10 10", "10 10"]
    assert pipeline.annotate(frame, faces=10, target_last=True).solvable.tolist() == [False, True]
    assert pipeline.annotate(frame, faces=1, target="Q").solution[1] == "1*1"


def test_target_is_detected_next_to_nested_cards():
    frame = pd.DataFrame({"metadata": [{"numbers": [1, 1, 1, 1], "Target": 4}]})
    assert pipeline.annotate(frame, cards_column="metadata.numbers").solution[0] == "1+1+1+1"


@every_format
def test_dotted_name_reaches_through_a_list_of_objects(annotate, ending):
    lists = [[{"text": "4*6", "n": 1}, {"text": "4+6", "n": 2}], [], [{"text": None, "n": 3}]]
    name, content = f"a.{ending}", serialize(ending, [{"cards": "4 6", "tries": each} for each in lists])
    rows = annotate(name, content, "--answer-column", "tries.text", "--answer-lists", "each")
    assert column(rows, "answer_reason") == ["ok", "wrong_value", None, "syntax"]
    assert column(rows, "answer_index") == [1, 2, None, 1]
    assert rows[1]["tries"] in (lists[0][1], json.dumps(lists[0][1]))
    assert "--answer-lists each" in annotate(name, content, "--answer-column", "tries.text")[0]["error"]
    assert "'tries.text', 'tries.n'" in annotate(name, content, "--answer-column", "tries.txet", status=2)


def test_lists_of_objects_may_hold_cards_steps_and_further_lists():
    steps = ["9-5=4", "4*6=24"]
    row = {
        "cards": np.array([{"rank": 5}, {"rank": 6}, {"rank": 9}]),
        "moves": [{"text": step} for step in steps],
        "rounds": [{"tries": [{"steps": steps}, {"steps": ["5+6+9"]}]}, {"tries": [{"steps": steps}]}],
    }

    def verdicts(name, mode):
        settings = {"cards_column": "cards.rank", "answer_column": name, "answer_lists": mode}
        return pipeline.annotate(pd.DataFrame([row]), **settings).answer_ok.tolist()

    assert verdicts("moves.text", "steps") == [True]
    assert verdicts("rounds.tries.steps", "each") == [True, False, True]
