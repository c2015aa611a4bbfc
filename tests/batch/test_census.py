"""Whole jobs, against totals that were computed or published elsewhere."""

import hashlib
import json

import duckdb
import pandas as pd
import polars as pl
import pytest

from pipeline import Rules, difficulty, load_config, run, solve
from pipeline.game import reference
from pipeline.game.expression import parse_expression
from tests.commands import ROOT, manifest_of, rows_of, subprocess_command
from tests.oracle import assert_legal, is_whole


@pytest.mark.parametrize(
    ("settings", "rows", "solvable", "distinct"),
    [
        ({}, 1820, 1362, 3017),
        ({"sizes": 6}, 18_564, 18_554, 3_001_963),
        ({"cards": {"1-13": 4}}, 1820, 1362, 3017),
        ({"cards": {"1-13": 4}, "sizes": 5}, 6175, 6095, 88_480),
        ({"cards": "1-10"}, 715, 566, 1343),
        ({"cards": "0-9", "targets": 10}, 715, 552, 1462),
        ({"cards": "0-9", "targets": 0}, 715, 705, 1780),
        ({"targets": "1-100"}, 182_000, 92_368, 176_363),
        ({"rules": {"fractions": False}}, 1820, 1346, 2914),
        ({"rules": {"operators": "+-*"}}, 1820, 1163, 2121),
        ({"rules": {"use_all": False}}, 1820, 1564, 4763),
    ],
    ids=str,
)
def test_known_totals(make_run, settings, rows, solvable, distinct):
    table = pd.read_parquet(make_run(**settings).results)
    assert (len(table), table.solvable.sum(), table.n_distinct.sum()) == (rows, solvable, distinct)


@pytest.mark.parametrize(
    ("settings", "solvable", "deals"),
    [
        ({"cards": {"1-13": 4}}, 217_817, 270_725),
        ({"cards": {"1-13": 4}, "sizes": 5}, 2_593_120, 2_598_960),
        ({"cards": "0-9", "targets": 10}, 8147, 10_000),
    ],
    ids=str,
)
def test_known_deals(make_run, settings, solvable, deals):
    table = pd.read_parquet(make_run(**settings).results)
    assert (table.deals[table.solvable].sum(), table.deals.sum()) == (solvable, deals)


def test_the_main_job(tmp_path):
    completed = subprocess_command("run", ROOT / "configs/n5.yaml", "--workers", 2, cwd=tmp_path)
    assert completed.status == 0
    assert "6,188 rows, 6,104 solvable, 88,503 distinct solutions" in completed.out
    assert "on 2 workers" in completed.err and "per hand" in completed.err and "\r" not in completed.err

    results = tmp_path / "data/n5/results"
    table = pd.read_parquet(results)
    assert pl.read_parquet(results)["hand"].to_list() == table.hand.tolist()
    assert duckdb.read_parquet(f"{results}/*.parquet").sum("n_distinct").fetchall() == [(88_503,)]
    assert " ".join(table) == "hand cards n_cards target deals solvable needs_fractions n_distinct solution"
    assert table.needs_fractions.sum() == 4
    assert tuple(table.loc[table.n_distinct.idxmax(), ["hand", "n_distinct"]]) == ("2 3 4 6 12", 110)
    assert table.solution.notna().equals(table.solvable)
    for row in table[table.solvable].itertuples():
        solution = parse_expression(row.solution)
        assert_legal(solution, row.cards.tolist(), 24, Rules())
        assert is_whole(solution) != row.needs_fractions
    for name in ("summary.md", "summary.json"):
        assert (tmp_path / "reports/n5" / name).read_bytes() == (ROOT / "reports/n5" / name).read_bytes()

    again = subprocess_command("run", ROOT / "configs/n5.yaml", "--overwrite", cwd=tmp_path)
    assert again.status == 0 and "Compiling" not in again.err


@pytest.mark.parametrize("name", ["n4", "make10", "sweep", "digits"])
def test_committed_summaries_are_current(tmp_path, name):
    run(load_config(ROOT / f"configs/{name}.yaml", output=tmp_path / "run", reports=tmp_path, workers=1))
    assert (tmp_path / "summary.json").read_bytes() == (ROOT / "reports" / name / "summary.json").read_bytes()


def test_every_column_agrees_with_the_functions_for_one_hand(make_run):
    settings = {"solutions": 2, "count_paths": True, "difficulty": True}
    rows = rows_of(
        make_run(cards=[0, 1, 3, 8, 10**6], sizes="1-4", targets=[0, 24], **settings).output
    ).to_pylist()
    assert [(row["n_cards"], row["cards"], row["target"]) for row in rows] == sorted(
        (row["n_cards"], row["cards"], row["target"]) for row in rows
    )
    for row in rows:
        result, rating = solve(row["hand"], row["target"]), difficulty(row["cards"], row["target"])
        assert row["n_distinct"] == len(reference.distinct_solutions(row["cards"], row["target"], Rules()))
        assert (row["n_paths"], row["needs_fractions"]) == (result.n_paths, result.needs_fractions)
        assert row["solutions"] == [str(solution) for solution in result.solutions[:2]]
        assert row["solution"] == (row["solutions"] or [None])[0]
        assert (row["difficulty"], row["level"]) == (rating.score, rating.level)


def test_without_counts_the_other_columns_are_the_same(make_run):
    counted = rows_of(make_run("counted", cards="1-5", sizes="1-7", targets="23-24").output)
    uncounted = rows_of(
        make_run("uncounted", cards="1-5", sizes="1-7", targets="23-24", count_distinct=False).output
    )
    assert uncounted == counted.drop_columns("n_distinct")


def test_twelve_cards_without_counts_or_solutions(make_run):
    table = rows_of(make_run(cards="1-3", sizes="8-12", count_distinct=False, solutions=0).output).to_pandas()
    assert "solution" not in table
    assert table.hand[~table.solvable].tolist() == ["1 1 1 1 1 1 1 1"]


@pytest.mark.slow
def test_rows_do_not_depend_on_the_workers_or_the_jit(make_run, tmp_path):
    job = {"cards": "0-4", "sizes": "2-4", "targets": "0-30", "solutions": "all"}
    one, three = make_run("one", **job).output, make_run("three", workers=3, **job).output
    flags = [word for key, value in job.items() for word in (f"--{key}", value)]
    completed = subprocess_command(
        "run", *flags, "--output", "plain", cwd=tmp_path, env={"NUMBA_DISABLE_JIT": "1"}
    )
    assert completed.status == 0
    checksums = [
        [s["sha256"] for s in manifest_of(run)["shards"]] for run in (one, three, tmp_path / "plain")
    ]
    assert checksums[0] == checksums[1] == checksums[2]


@pytest.mark.slow
def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "job.yaml").write_text("cards: 1-9\nsizes: 3-4\nworkers: 2")
    script = "from pipeline import load_config, run\nprint(run(load_config('job.yaml')).rows)"
    (tmp_path / "script.py").write_text(script)
    assert subprocess_command("script.py", module=None, cwd=tmp_path)[:2] == (0, "660\n")
    assert json.loads((tmp_path / "reports/job/summary.json").read_text())["totals"]["rows"] == 660


def test_seven_cards_match_another_programs_counts_for_every_hand(make_run):
    """The digest is of the counts of all 50,388 hands, in row order, from a program that shares no code."""
    counts = rows_of(make_run(sizes=7, solutions=0).output)["n_distinct"].to_pylist()
    assert sum(counts) == 112_004_977
    assert hashlib.sha256(" ".join(map(str, counts)).encode()).hexdigest()[:16] == "5ead4798bba36e2c"
