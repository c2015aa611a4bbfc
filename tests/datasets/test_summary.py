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
    monkeypatch.setattr(summary, "MAX_SAMPLE_SIZE", 4)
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
        for (model, card), verdicts in oks.items()
        for ok in verdicts
    ]
    rng.shuffle(rows)
    flags = "--answer-column", "a", "--group-by", "Model,solvable", "--summary", tmp_path / "s.json"
    annotate("a.jsonl", json_lines(*rows, {"model": "c", "nums": "?"}), *flags)
    groups = json.loads((tmp_path / "s.json").read_text())
    assert [(each["model"], each["solvable"], each["answers"], each["puzzles"]) for each in groups] == [
        (model, True, 27, 6) for model in "ab"
    ]
    for group in groups:
        verdicts = [each for (model, _), each in oks.items() if model == group["model"]]
        expected = {
            str(k): mean(mean(map(any, combinations(each, k))) for each in verdicts) for k in range(1, 5)
        }
        assert group["pass_at"] == pytest.approx(expected) and group["correct"] == sum(map(sum, verdicts))
    assert "model 'a', solvable True: " in caplog.text and "pass@4" in caplog.text


@pytest.mark.parametrize("kind", [int, str])
def test_numeric_column_with_many_values_is_grouped_by_quartile(kind):
    frame = pd.DataFrame(
        {"nums": "4 6", "a": ["4*6"] * 10 + ["4+6"] * 11, "correct": [*map(kind, range(1, 21)), None]}
    )
    groups = pipeline.annotate(frame, answer_column="a", group_by="correct").attrs["summary"]
    assert [(each["column_correct"], each["correct"]) for each in groups] == [
        ("Q1 (1 to 5)", 5), ("Q2 (5 to 10)", 5), ("Q3 (10 to 15)", 0), ("Q4 (15 to 20)", 0), (None, 0),
    ]  # fmt: skip


def test_levels_are_sorted_and_default_grouping_is_by_size():
    frame = pd.DataFrame({"nums": ["3 3 8 8", "1 2 5 9", "4 6"], "a": "4*6"})
    by_level = pipeline.annotate(frame, answer_column="a", difficulty=True, group_by="level")
    assert [each["level"] for each in by_level.attrs["summary"]] == ["easy", "medium", "expert"]
    assert pipeline.annotate(frame, answer_column="a").attrs["summary"] == [
        {"n_cards": 2, "answers": 1, "correct": 1, "puzzles": 1, "pass_at": {"1": 1}},
        {"n_cards": 4, "answers": 2, "correct": 0, "puzzles": 2, "pass_at": {"1": 0}},
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--group-by", "nums"], "--answer-column"),
        (["--answer-column", "a", "--group-by", "model"], "the added columns are hand"),
        (["--answer-column", "a", "--summary", "s.csv"], "ends in .json"),
    ],
)
def test_invalid_summary_options_are_rejected(annotate, flags, message):
    assert message in annotate("a.csv", "nums,a\n4 6,4*6\n", *flags, status=2)
