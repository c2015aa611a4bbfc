"""How `annotate` judges claims of "no solution", and the totals that it logs for answers."""

import json

import pandas as pd

from pipeline import annotate
from tests.commands import command

REPLIES = pd.DataFrame(
    [
        ([4, 6], "<answer>4*6</answer>"),
        ([4, 6], "4*6"),
        ([4, 6], "<answer>4+6</answer>"),
        ([1, 1, 1], "<answer>No solution</answer>"),
        ([2, 3, 4], "<answer>无解</answer>"),
    ],
    columns=["nums", "reply"],
)


def test_claim_of_no_solution_is_judged_and_strict_requires_a_tag():
    lenient, strict = (annotate(REPLIES, answer_column="reply", strict=flag) for flag in (False, True))
    assert lenient.answer_ok.tolist() == [True, True, False, True, False]
    assert strict.answer_ok.tolist() == [True, False, False, True, False]
    assert strict.answer_message[1].startswith("The answer is not marked")
    assert strict.answer_message[4].startswith("There is a solution")


def test_the_command_ends_with_accuracy_by_size_and_the_reasons(tmp_path):
    REPLIES[:4].to_json(source := tmp_path / "replies.jsonl", orient="records", lines=True)
    output = tmp_path / "marked.jsonl"
    result = command("annotate", source, "--to", output, "--answer-column", "reply", "--strict", "--nearest")
    assert result.err.splitlines()[-3:] == [
        "Size 2: 1 of 3 correct (33.3%). Puzzles: 1, with pass@1 33.3%, pass@2 66.7%, pass@3 100.0%.",
        "Size 3: 1 of 1 correct (100.0%).",
        "Reasons: ok 2, syntax 1, wrong_value 1.",
    ]
    assert [json.loads(line)["nearest"] for line in output.read_text().splitlines()] == [24, 24, 24, 3]
    assert "correct (" not in command("annotate", source, "--to", output).err
