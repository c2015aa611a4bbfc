"""Hands that are written without separators, such as 3388."""

import pandas as pd
import pytest

import pipeline
from pipeline.tabular import table
from tests.commands import command
from tests.tables import column


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "cards,reply\n3388,8/(3-8/3)\n"),
        ("a.csv", "cards,reply\n３３８８,8/(3-8/3)\n,none\nunknown,none\nAJQK,none\n"),
        ("a.csv", "cards,reply\n3388.0,8/(3-8/3)\n"),
        ("a.jsonl", '{"cards": 3388, "reply": "8/(3-8/3)"}'),
    ],
)
def test_a_table_of_single_long_numbers_needs_the_flag(annotate, tmp_path, monkeypatch, name, text):
    monkeypatch.setattr(table, "BATCH_ROWS", 2)
    assert "such as '3388': give --digits" in annotate(name, text, "--answer-column", "reply", status=2)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    row = annotate(name, text, "--answer-column", "reply", "--digits")[0]
    assert (row["hand"], row["answer_reason"]) == ("3 3 8 8", "ok")


def test_each_digit_or_letter_is_a_card_and_anything_else_is_an_error():
    clear = ["0046", "a55K", "4 6", [4, 6], 46.0]
    unclear = ["10 4 6", "3,388", [10, 4], "10JQK", "4.5", "-46", None]
    rows = pipeline.annotate(pd.DataFrame({"cards": clear + unclear}), digits=True)
    assert rows.hand.dropna().tolist() == ["0 0 4 6", "1 5 5 13", "4 6", "4 6", "4 6"]
    assert rows.error.notna().tolist() == [False] * len(clear) + [True] * len(unclear)


@pytest.mark.parametrize(
    ("cell", "settings"),
    [("0046 10", {"target_last": True}), ("Use 0046", {"cards_pattern": r"(?P<cards>\d+)", "target": 10})],
)
def test_the_target_is_not_split(cell, settings):
    frame = pd.DataFrame({"cards": [cell]})
    with pytest.raises(pipeline.InputError, match="`digits=True`"):
        pipeline.annotate(frame, **settings)
    rows = pipeline.annotate(frame, digits=True, **settings)
    assert rows.hand[0] == "0 0 4 6" and pipeline.check(rows.solution[0], "0 0 4 6", 10)


def test_a_deal_can_exclude_the_table_once_it_is_annotated(annotate):
    annotated = annotate("a.csv", "cards\n146\n", "--digits", to="b.csv")
    with pytest.raises(pipeline.InputError, match="only 0 puzzles match"):
        pipeline.deal(cards={1: 1, 4: 1, 6: 1}, sizes=3, exclude=annotated)


@pytest.mark.parametrize(
    ("text", "flags", "kept"),
    [
        ("nums\n4 6 10\n4 6 2\n", ["--target-last"], [24]),
        ("nums,goal,target\n4 6,10,1\n", ["--target-column", "goal"], [2, 24]),
        ("nums,target\n4 6,\n4 6,24\n", ["--target", "2"], [10]),
        ("nums,target\n4 6,10\n4 6,7\n", [], [2, 24]),
        ("nums\n4 6\n", [], [2, 10]),
    ],
)
def test_excluding_an_annotated_table_uses_the_targets_that_its_flags_gave(annotate, text, flags, kept):
    annotated = annotate("a.csv", text, *flags, to="b.csv")
    game = {"cards": {4: 1, 6: 1}, "sizes": 2, "targets": [2, 10, 24], "exclude": annotated}
    assert sorted(pipeline.deal(**game, count=len(kept)).target) == kept
    with pytest.raises(pipeline.InputError, match="match"):
        pipeline.deal(**game, count=len(kept) + 1)


def test_an_unsolvable_hand_whose_target_is_unknown_is_excluded_for_every_target(annotate):
    annotated = annotate("a.csv", "nums\n4 6 7\n", "--target-last", to="b.csv")
    with pytest.raises(pipeline.InputError, match="only 0 puzzles match"):
        pipeline.deal(cards={4: 1, 6: 1}, sizes=2, targets=7, solvable=False, exclude=annotated)


def test_a_single_card_can_still_be_given(annotate, tmp_path):
    assert column(annotate("a.csv", "cards\n[100]\n"), "hand") == ["100"]
    assert column(annotate("a.csv", "cards\n100\n4 6\n"), "hand") == ["100", "4 6"]
    result = command("annotate", tmp_path / "a.csv", "--to", tmp_path / "b.csv")
    assert "'100' is read as one card: give --digits" in result.err
