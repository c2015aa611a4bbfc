"""The summary of a table's answers."""

import json
import random
from itertools import combinations
from statistics import mean

import pandas as pd
import pytest

import pipeline
from pipeline.datasets.annotate import summary
from tests.tables import json_lines


def test_pass_at_k_is_the_share_of_draws_that_have_a_right_answer(annotate, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(summary, "MOST_SAMPLED", 4)
    monkeypatch.setattr("pipeline.tabular.table.BATCH_ROWS", 7)
    rng = random.Random(0)
    oks = {
        (model, card): [rng.random() < 0.4 for _ in range(4 + card % 2)]
        for model in "ba"
        for card in range(1, 7)
    }
    rows = [
        {
            "model": model,
            "nums": [24 - card, card][:: rng.choice([1, -1])],
            "a": f"{card}{'+' if ok else '-'}{24 - card}",
        }
        for (model, card), own in oks.items()
        for ok in own
    ]
    rng.shuffle(rows)
    flags = "--answer-column", "a", "--group-by", "Model,solvable", "--summary", tmp_path / "s.json"
    annotate("a.jsonl", json_lines(*rows, {"model": "c", "nums": "?"}), *flags)
    groups = json.loads((tmp_path / "s.json").read_text())
    assert [(each["model"], each["solvable"], each["answers"], each["puzzles"]) for each in groups] == [
        (model, True, 27, 6) for model in "ab"
    ]
    for group in groups:
        own = [each for (model, _), each in oks.items() if model == group["model"]]
        due = {str(k): mean(mean(map(any, combinations(each, k))) for each in own) for k in range(1, 5)}
        assert group["pass_at"] == pytest.approx(due) and group["correct"] == sum(map(sum, own))
    assert "model 'a', solvable True: " in caplog.text and "pass@4" in caplog.text


@pytest.mark.parametrize("kind", [int, str])
def test_many_numbers_go_by_quartile(kind):
    frame = pd.DataFrame(
        {"nums": "4 6", "a": ["4*6"] * 10 + ["4+6"] * 11, "correct": [*map(kind, range(1, 21)), None]}
    )
    groups = pipeline.annotate(frame, answer_column="a", group_by="correct").attrs["summary"]
    assert [(each["column_correct"], each["correct"]) for each in groups] == [
        ("Q1 (1 to 5)", 5), ("Q2 (5 to 10)", 5), ("Q3 (10 to 15)", 0), ("Q4 (15 to 20)", 0), (None, 0),
    ]  # fmt: skip


def test_levels_are_in_order_and_the_default_is_the_size():
    frame = pd.DataFrame({"nums": ["3 3 8 8", "1 2 5 9", "4 6"], "a": "4*6"})
    by_level = pipeline.annotate(frame, answer_column="a", difficulty=True, group_by="level")
    assert [each["level"] for each in by_level.attrs["summary"]] == ["easy", "medium", "expert"]
    assert pipeline.annotate(frame, answer_column="a").attrs["summary"] == [
        {"n_cards": 2, "answers": 1, "correct": 1, "puzzles": 1, "pass_at": {"1": 1}},
        {"n_cards": 4, "answers": 2, "correct": 0, "puzzles": 2, "pass_at": {"1": 0}},
    ]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--group-by", "nums"], "--answer-column"),
        (["--answer-column", "a", "--group-by", "model"], "the added ones are hand"),
        (["--answer-column", "a", "--summary", "s.csv"], "ends in .json"),
    ],
)
def test_a_summary_that_cannot_be_made_is_refused(annotate, flags, words):
    assert words in annotate("a.csv", "nums,a\n4 6,4*6\n", *flags, status=2)
