import json
import re
from types import SimpleNamespace

import pandas as pd
import pytest

from pipeline import run
from pipeline.batch import estimate, sharding
from pipeline.batch.progress import Progress
from pipeline.batch.sharding import MAX_ROWS, make_shards
from pipeline.solver import make_plan
from pipeline.solver.options import SolverOptions
from tests.commands import command, rows_of


@pytest.mark.parametrize(
    "settings",
    [
        {"sizes": "1-8"},
        {"sizes": 9},
        {"sizes": "1-12", "count_distinct": False},
        {"cards": "1-100"},
        {"cards": "1-3", "sizes": 9, "targets": "1-5000"},
        {"cards": 7, "sizes": 1},
    ],
    ids=str,
)
def test_shards_tile_the_job_in_row_order(make_job, settings):
    spec = make_job(**settings).spec
    shards = make_shards(make_plan(spec))
    assert [shard.name for shard in shards] == sorted({shard.name for shard in shards})
    for size in spec.sizes:
        row = 0
        for shard in (shard for shard in shards if shard.size == size):
            assert shard.hands.start * len(spec.targets) + shard.targets.start == row
            assert len(shard.hands) == 1 or len(shard.targets) == len(spec.targets)
            assert 0 < shard.rows <= MAX_ROWS + len(spec.targets)
            row += shard.rows
        assert row == spec.deck.count_hands(size) * len(spec.targets)


@pytest.mark.parametrize(("size", "low", "high"), [(4, 1, 2), (9, 64, 256)])
def test_a_small_job_has_few_shards_and_a_large_one_enough_for_many_workers(make_job, size, low, high):
    assert low <= len(make_shards(make_plan(make_job(sizes=size).spec))) <= high


def test_a_shard_of_cheaper_hands_holds_more_of_them(make_run):
    """Hands with repeated cards are cheap and have few solutions, so a shard of them should hold more."""
    done = make_run(options=SolverOptions("per_hand"), sizes="6-7", cards="1-9", solutions=0)
    shards = pd.DataFrame(
        {"hands": len(rows), "solutions": rows.n_distinct.sum()}
        for rows in map(pd.read_parquet, sorted(done.results.iterdir()))
        if rows.n_cards[0] == 7
    )
    assert len(shards) > 20
    assert shards.hands.corr(shards.solutions / shards.hands) < -0.5


def test_rows_are_the_same_when_a_hand_is_split_between_shards(make_job, monkeypatch):
    job = {"cards": "1-2", "sizes": 3, "targets": "0-19"}
    whole = run(make_job("whole", **job))
    monkeypatch.setattr(sharding, "MAX_ROWS", 7)
    split = run(make_job("split", **job))
    assert len(list(split.results.iterdir())) == 12
    assert rows_of(split.output) == rows_of(whole.output)
    assert command("verify", split.output).status == 0


def test_a_dry_run_estimates_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    completed = command("run", "--cards", "1-13", "--sizes", "4-5", "--dry-run")
    figures = dict(line.split(":") for line in completed.out.splitlines())
    assert list(figures) == ["rows", "shards", "workers", "method", "time", "memory", "disk", "temp"]
    assert figures["rows"].strip() == "8,008"
    assert not list(tmp_path.iterdir())


def test_a_dry_run_scales_its_sample_up_to_the_whole_job(make_job, monkeypatch):
    """The clock is one that charges each hand a millisecond, so the true time is known without timing."""
    job, hands_done, compute = make_job(sizes="4-6"), [0], estimate.shard_columns

    def compute_on_fake_clock(solver, shard, counts):
        hands_done[0] += len(shard.hands)
        return compute(solver, shard, counts)

    monkeypatch.setattr(estimate, "shard_columns", compute_on_fake_clock)
    monkeypatch.setattr(
        estimate, "time", SimpleNamespace(process_time=lambda: hands_done[0] / 1000, monotonic=lambda: 0)
    )
    guess = estimate.estimate(job)
    on_disk = sum(file.stat().st_size for file in run(job).results.iterdir())
    assert hands_done[0] < guess.rows == 26_572
    assert guess.cpu_seconds == pytest.approx(26.572, rel=0.25)
    assert guess.disk_bytes == pytest.approx(on_disk, rel=0.25)


@pytest.mark.parametrize(
    "settings",
    [
        {"cards": {"1-8": 1}, "sizes": 8, "targets": "1-8000"},
        {"cards": {"1-9": 1}, "sizes": 9, "targets": "1-100000", "count_distinct": False},
        {"cards": {"1-8": 1}, "sizes": 8, "targets": "1-100000", "count_distinct": False, "solutions": 0},
        {"cards": {"1-7": 1}, "sizes": 7, "targets": "1-8000", "rules": {"powers": True}},
    ],
    ids=str,
)
def test_one_hand_with_many_targets_is_divided_among_shards(make_job, settings):
    spec = make_job(**settings).spec
    shards = make_shards(make_plan(spec))
    assert len(shards) >= 8
    assert [place for shard in shards for place in shard.targets] == list(range(len(spec.targets)))
    assert len(shards[0].targets) >= len(shards[-1].targets) - 1  # low targets are quicker


def test_a_dry_run_is_of_what_is_left(make_job):
    job = make_job(sizes="3-4")
    flags = "run", "--cards", "1-13", "--sizes", "3-4", "--output", job.output, "--dry-run", "--json"
    next(iter(sorted(run(job).results.iterdir()))).unlink()
    left = json.loads(command(*flags).out)
    assert list(left) == ["rows", "cpu_seconds", "wall_seconds", "memory_bytes", "disk_bytes", "temp_bytes"]
    assert (left["rows"], json.loads(command(*flags, "--overwrite").out)["rows"]) == (455, 2275)
    run(job)
    assert set(json.loads(command(*flags).out).values()) == {0}


def test_a_log_has_a_dated_line_now_and_then_and_totals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = command("run", "--cards", "1-13", "--sizes", "1-6", "--workers", 1).err.splitlines()
    dated = [line for line in lines if re.match(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d ", line)]
    assert dated[0].endswith(": 27,131 hands of 1-6 cards, for the target 24, on 1 worker. Method: by value.")
    assert 1 <= sum(bool(re.search(r"The job is \d+% done, with about .* left", line)) for line in dated) < 8
    assert [line for line in lines if re.search("kernel|shard|task|parquet", line)] == []
    assert re.search(r"Finished in .*, with .* of CPU time and a peak memory of [\d.]+[MG]B", dated[-1])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"rules": {"powers": True}}, "powers"), ({"cards": "-2..2"}, "a negative number")],
)
def test_the_log_says_why_solutions_are_not_counted(make_run, caplog, settings, cause):
    with caplog.at_level("INFO", "pipeline"):
        make_run("counted", sizes=2)
        assert "n_distinct" not in caplog.text
        make_run(sizes=2, **settings)
    assert f"no column n_distinct: with {cause}, distinct solutions are not defined." in caplog.text


def test_the_progress_of_a_resumed_run_includes_its_earlier_work(make_job, caplog):
    job = make_job(sizes="2-3")
    min(run(job).results.iterdir()).unlink()
    with caplog.at_level("INFO", "pipeline"):
        run(job)
    assert "Already written: 455 of 546 rows." in caplog.text

    with caplog.at_level("INFO", "pipeline"), Progress({"a": 1, "b": 1}, finished_cost=2) as progress:
        progress.add("a", seconds=30, activity="Counting solutions")
    assert caplog.messages[-1].endswith("Counting solutions. The job is 75% done, with about 30 s left.")


@pytest.mark.parametrize(
    ("typed", "meant"), [("shard", None), ("steps", None), ("crads", "cards"), ("work", "workers")]
)
def test_only_a_close_flag_is_suggested(typed, meant):
    suggested = re.search(r"did you mean --(\w+)", command("run", f"--{typed}").err)
    assert (suggested and suggested[1]) == meant


def test_the_dry_run_of_a_finished_job_has_nothing_left(make_run):
    output = make_run(sizes=2).output
    completed = command("run", "--cards", "1-13", "--sizes", "2", "--output", output, "--dry-run")
    assert "rows:    0, left of 91" in completed.out and "method:  per hand" in completed.out
