"""Time, memory and size limits in `annotate` affect only the rows that exceed them."""

import random

import pandas as pd
import pytest

from pipeline import InputError, TimeLimitError, annotate, clock
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.solver import BatchOptions, SolverOptions, compute_rows, puzzle_lists
from pipeline.solver.columns.rows import RowBuilder
from tests.commands import command

HARD, TARGET = "1 2 3 4 5 6 7 8 9 10 11 12", "999983/999979"


def test_slow_row_is_logged_and_times_out_without_affecting_others(tmp_path, monkeypatch):
    monkeypatch.setattr(puzzle_lists, "SLOW_SECONDS", 0.3)
    (tmp_path / "a.csv").write_text(f"nums,target\n4 6,24\nx,1\n{HARD},{TARGET}\n1 1,24\n{HARD},{TARGET}\n")
    result = command("annotate", tmp_path / "a.csv", "--to", tmp_path / "b.parquet", "--timeout", 0.6)
    rows = pd.read_parquet(tmp_path / "b.parquet")
    assert result.status == 0 and f"Row 3 is slow: {HARD} for {TARGET}" in result.err
    assert rows.error.notna().tolist() == [False, True, True, False, True]
    assert rows.error[2] == "the time limit of 0.6 s has passed: raise --timeout"
    assert rows.solvable.tolist() == [True, None, None, False, None]


def test_row_past_the_memory_limit_does_not_affect_others():
    puzzles, failures = [Puzzle.read(HARD, TARGET), Puzzle.read("4 6")], {}
    rows = compute_rows(
        puzzles,
        ColumnSelection(),
        BatchOptions(on_failure=failures.__setitem__),
        SolverOptions(max_hand_bytes=3e6),
    )
    assert "GB of memory" in str(failures[0]) and rows["solution"].to_pylist() == [None, "4*6"]


@pytest.fixture
def similar_puzzles():
    """Return enough similar puzzles that the solver builds shared tables for them."""
    rng = random.Random(1)
    hands = [rng.choices(range(1, 14), k=4) for _ in range(120)]
    return pd.DataFrame({"nums": hands, "target": rng.choices([10, 24], k=120)})


def test_timeout_applies_to_rows_that_share_tables(similar_puzzles):
    assert annotate(similar_puzzles, timeout=600).equals(annotate(similar_puzzles))
    rows = annotate(similar_puzzles, timeout=1e-9)
    assert rows.error.str.contains("time limit").all() and rows.solvable.isna().all()


def test_rows_that_time_out_together_are_retried_in_smaller_requests(similar_puzzles, monkeypatch):
    expected = annotate(similar_puzzles)

    def time_out_large_requests(solver, request, columns):
        if request.rows > 4:
            assert clock.seconds_until_due() <= 600
            raise TimeLimitError
        return RowBuilder(solver, request, columns)

    monkeypatch.setattr(puzzle_lists, "RowBuilder", time_out_large_requests)
    assert annotate(similar_puzzles, timeout=600).equals(expected)


def test_a_bad_timeout_is_refused(similar_puzzles):
    with pytest.raises(InputError, match="`timeout` is -1"):
        annotate(similar_puzzles, timeout=-1)


@pytest.mark.parametrize("others", [1, 100])
def test_nearest_past_64_bits_fails_only_its_own_row(others):
    hands = [[100_000] * 4, *([1, 2, 3, card] for card in range(others))]
    rows = annotate(pd.DataFrame({"nums": hands}), nearest=True, operators="*")
    assert "64 bits" in rows.error[0] and rows.error[1:].isna().all()
    assert rows.nearest[1:].tolist() == [6 * card for card in range(others)]


@pytest.mark.parametrize(
    ("hand", "settings", "cause"),
    [
        ([1] * 101, {}, "past the limit"),
        ([1, 2, 3, 4], {"timeout": 1e-9}, "time limit"),
    ],
)
def test_answers_are_judged_even_if_the_hand_is_not_solved(hand, settings, cause):
    replies = ["+".join(map(str, hand)), "1", "no solution"]
    frame = pd.DataFrame({"nums": [hand] * 3, "target": sum(hand), "reply": replies})
    rows = annotate(frame, answer_column="reply", **settings)
    assert rows.answer_reason.fillna("").tolist() == ["ok", "wrong_cards", ""]
    assert rows.solvable.isna().all() and rows.error.str.contains(cause).all()
    assert rows.error.str.contains('"no solution" could not be checked').tolist() == [False, False, True]
    assert rows.attrs["summary"][0]["answers"] == 2


def test_a_hand_that_is_too_large_does_not_shift_other_rows():
    frame = pd.DataFrame({"nums": [[1] * 101, [100_000] * 4, [4, 6], [1] * 501]})
    rows = annotate(frame, nearest=True, operators="*")
    assert rows.solution.fillna("").tolist() == ["", "", "4*6", ""]
    assert "64 bits" in rows.error[1] and "500 cards" in rows.error[3]
