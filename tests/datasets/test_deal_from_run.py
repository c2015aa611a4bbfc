"""Dealing from a run."""

import json
from collections import Counter

import pandas as pd
import pytest

from pipeline import Rules, check, difficulty
from pipeline.datasets.deal import from_run
from pipeline.library import selection
from tests.commands import command


def deal(folder, count, *flags, seed=1):
    result = command("deal", folder, "--count", count, "--seed", seed, "--json", *flags)
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def hands(puzzles):
    return [tuple(puzzle["nums"]) for puzzle in puzzles]


def test_a_whole_deal_has_each_solvable_hand_once(classic):
    puzzles = deal(classic, 1362)
    assert len(set(hands(puzzles))) == 1362
    assert all(check(puzzle["solution"], puzzle["nums"], puzzle["target"]) for puzzle in puzzles)
    assert deal(classic, 10) == puzzles[:10] != deal(classic, 10, seed=2)


def test_generated_seed_is_logged_and_repeats_the_deal(classic):
    result = command("deal", classic, "--count", 5)
    assert len(result.out.splitlines()) == 5
    assert (
        command("deal", classic, "--count", 5, "--seed", result.err.split()[-1].rstrip(".")).out == result.out
    )


def test_seeds_draw_evenly(classic):
    drawn = Counter(
        hand for seed in range(60) for hand in hands(deal(classic, 8, "--needs-fractions", seed=seed))
    )
    assert len(drawn) == 16
    assert 15 < min(drawn.values()) <= max(drawn.values()) < 45


@pytest.mark.parametrize("flags", [[], ["--level", "expert"], ["--unique"], ["--unsolvable"]])
def test_a_bare_run_deals_the_same_puzzles(classic, bare, monkeypatch, flags):
    monkeypatch.setattr(from_run, "MIN_FETCH_ROWS", 1)
    from_classic, from_bare = (
        [(p["nums"], p["solution"]) for p in deal(folder, 12, *flags)] for folder in (classic, bare)
    )
    assert from_bare == from_classic
    assert all((solution is None) == ("--unsolvable" in flags) for _, solution in from_bare)


def test_levels_match_difficulty_and_are_rated_lazily(tiles, monkeypatch):
    rated, answer = [], selection.compute_rows
    monkeypatch.setattr(
        selection, "compute_rows", lambda puzzles, *rest: rated.extend(puzzles) or answer(puzzles, *rest)
    )
    for puzzle in deal(tiles, 50, "--level", "easy"):
        assert (
            difficulty(puzzle["nums"], puzzle["target"], Rules(fractions=False, use_all=False)).level
            == "easy"
        )
    assert 50 <= len(rated) < 500


def test_too_few_error_gives_the_number_of_matches(classic, bare):
    for folder in (classic, bare):
        for flags, count in [(["--needs-fractions"], 16), (["--unique"], 515)]:
            result = command("deal", folder, "--count", 600, *flags)
            assert (result.status, result.out) == (2, "")
            assert f"only {count} puzzles match" in result.err


@pytest.mark.parametrize("ending", ["jsonl", "parquet", "json", "xlsx"])
def test_split_sets_share_no_hand(tiles, tmp_path, ending):
    flags = ["--count", 500, "--seed", 1, "--split", "20%", "--to", tmp_path / f"set.{ending}"]
    assert command("deal", tiles, *flags).status == 0
    read = {
        "jsonl": lambda path: pd.read_json(path, lines=True),
        "parquet": pd.read_parquet,
        "json": pd.read_json,
        "xlsx": lambda path: pd.read_excel(path).assign(nums=lambda rows: rows.nums.map(json.loads)),
    }[ending]
    train, test = (read(tmp_path / f"set.{name}.{ending}") for name in ("train", "test"))
    assert (len(train), len(test)) == (400, 100)
    assert list(test.columns[:3]) == ["nums", "target", "solution"]
    assert not set(map(tuple, train.nums)) & set(map(tuple, test.nums))


@pytest.mark.parametrize("flags", [["--count", 0], ["--split", 1], ["--split", 0.5], ["--to", "a.xls"]])
def test_bad_requests_are_refused(classic, flags):
    assert command("deal", classic, *flags)[:2] == (2, "")
