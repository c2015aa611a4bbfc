"""`run --reuse`: the rows are those of a run from scratch, and less is computed."""

import json
import random
import shutil

import numpy as np
import pytest

from pipeline import InputError, run
from pipeline.batch import sharding
from pipeline.batch.estimate import estimate
from pipeline.batch.running import run_with_totals
from pipeline.engine.output import TO_COUNT
from pipeline.solver import ShardSolver, SolverOptions
from pipeline.solver.methods.by_value import CountingTaskRunner
from tests.commands import ROOT, command, manifest_of, rows_of

STORED = ROOT / "tests/fixtures"


@pytest.fixture
def work(monkeypatch):
    """Records the rows that are solved, those that are counted per hand, and the blocks counted by value."""
    done = {"solved": 0, "counted": 0, "blocks": set()}
    solve, count = ShardSolver._solve, CountingTaskRunner.count

    def record_rows(solver, request):
        done["solved"] += request.rows
        done["counted"] += request.rows if request.counts is None else np.sum(request.counts == TO_COUNT)
        return solve(solver, request)

    def record_block(counter, work):
        if work.block.targets != (1,):  # the job that loads the kernel
            done["blocks"].add((work.block.sizes, work.block.targets))
        return count(counter, work)

    monkeypatch.setattr("pipeline.batch.computing.check_sample", lambda *_: None)  # it also counts
    monkeypatch.setattr(ShardSolver, "_solve", record_rows)
    monkeypatch.setattr(CountingTaskRunner, "count", record_block)
    return done


@pytest.fixture
def reusing(make_job, make_run, work):
    """Run a job from scratch and then with reuse, compare the two, and return the work of the second."""

    def compare(sources, method=None, **settings):
        expected = make_run("scratch", **settings).output
        work.update(solved=0, counted=0, blocks=set())
        result, _ = run_with_totals(make_job("new", **settings), options=SolverOptions(method), reuse=sources)
        assert rows_of(result.output) == rows_of(expected)
        assert manifest_of(result.output)["fingerprint"] == manifest_of(expected)["fingerprint"]
        return work["solved"], work["counted"], work["blocks"]

    return compare


def files_of(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


def test_a_new_column_needs_no_counting_and_the_source_is_only_read(make_run, reusing):
    job = {"cards": "1-4", "sizes": "4-5", "targets": "23-25"}
    source = make_run("old", **job).output
    before = files_of(source)
    assert reusing([source], "by_value", **job, solutions=3, nearest=True) == (273, 0, set())
    assert files_of(source) == before


def test_only_new_targets_and_sizes_are_counted_by_value(make_run, reusing):
    source = make_run("old", cards="1-4", sizes=5, targets="10-12")
    blocks = {((3,), (11, 12)), ((3, 5), (13, 14))}
    assert reusing(source, "by_value", cards="1-4", sizes="3,5", targets="11-14") == (80 + 112, 0, blocks)


def test_only_new_hands_are_counted_per_hand(make_run, reusing):
    source = make_run("old", cards={1: 4, 2: 1, 4: 2, 9: 1}, solutions="all").output
    assert reusing([source], "per_hand", cards="1-4", solutions=2) == (35 - 6, 35 - 6, set())


def test_a_smaller_job_is_copied_from_shards_that_split_its_hands(make_run, reusing, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sharding, "MAX_ROWS", 7)
        source = make_run("old", cards="1-3", sizes="2-3", targets="0-19", first_miss=True).output
    assert reusing([source], cards="2-3", sizes=3, targets="3,6-9,18", solutions=0) == (0, 0, set())


def random_job(rng):
    cards = rng.sample([0, 1, 2, 3, 5, 8], 4)
    columns = ("count_distinct", "nearest", "difficulty", "count_paths", "first_miss")
    return {
        "cards": cards if rng.random() < 0.5 else {card: rng.randint(1, 3) for card in cards},
        "sizes": rng.sample([1, 2, 3, 4], 3),
        "targets": rng.sample([0, 1, 2, 6, 7, 24, 59], 5),
        "solutions": rng.choice([0, 1, 2, "all"]),
        **{column: rng.random() < 0.6 for column in columns},
    }


@pytest.mark.parametrize("seed", [0, 1, 2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 12))])
def test_overlapping_decks_sizes_targets_and_columns(make_run, reusing, seed):
    rng = random.Random(seed)
    job = random_job(rng)
    columns = {key: job[key] for key in job.keys() - {"cards", "sizes", "targets"}}
    same_columns = make_run("same", **random_job(rng) | columns)
    others = [make_run(f"other{number}", **random_job(rng)) for number in range(2)]
    reusing([*others, same_columns], ["by_value", "per_hand", "all_targets"][seed % 3], **job)


FIRST = {"cards": {1: 2, 3: 2, 5: 1, 8: 2}, "sizes": "3-4"}
POWERS = {"rules": {"powers": True}}


@pytest.mark.parametrize(
    ("stored", "job", "solved", "counted"),
    [
        ("format-1/finished", FIRST | {"solutions": 2, "count_paths": True, "difficulty": True}, 0, 0),
        ("format-1/finished", FIRST | {"nearest": True}, 26, 0),
        ("format-3/finished", {"cards": "1-5", "sizes": 3, "targets": "8-10", "first_miss": True}, 35, 35),
        ("format-3/signed", {"cards": "-1,1-4", "targets": 12, "solutions": 0}, 0, 0),
        # These have wrong values, or solutions that this version would not choose.
        ("format-2/wrong-nearest", {"cards": "1-3,7,13", "sizes": 6, "targets": 50, "nearest": True}, 210, 0),
        (
            "format-2/finished",
            {"cards": "-2,1-3", "sizes": 3, "targets": 8, "difficulty": True, **POWERS},
            20,
            20,
        ),
        ("format-3/house", {"cards": "1,5,6", "targets": "23-24", "difficulty": True, **POWERS}, 30, 30),
        ("format-3/signed", {"cards": "-1,1-4", "targets": 12}, 70, 70),
    ],
    ids=str,
)
def test_runs_of_every_earlier_format(reusing, stored, job, solved, counted):
    assert reusing([STORED / stored], **job) == (solved, counted, set())


def test_a_column_with_a_known_bug_is_not_copied_even_if_every_column_is_there(reusing):
    job = {"cards": "1-3,7,13", "sizes": 6, "targets": 50, "nearest": True, "solutions": 0}
    assert reusing([STORED / "format-2/wrong-nearest"], **job) == (210, 0, set())


def test_a_bad_source_is_refused_before_any_work(make_job, make_run, tmp_path):
    whole = make_run("whole", sizes=2, rules={"fractions": False}).output
    damaged = shutil.copytree(STORED / "format-1/finished", tmp_path / "damaged")
    (damaged / "results/part-00001.parquet").write_bytes(b"PAR1")
    for source, message, code in (
        (whole, "other rules: fractions is False in that run but True in this job", "conflict"),
        (STORED / "format-1/half-finished", "unfinished, with 3 of 5 shards", "unfinished"),
        (STORED / "format-2/half-counted", "unfinished", "unfinished"),
        (damaged, "part-00001.parquet is cut or altered", "unreadable"),
        (tmp_path / "nowhere", "is not a run", "missing"),
        (3, "give a run folder", "invalid"),
    ):
        for start in (run, estimate):
            with pytest.raises(InputError, match=message) as raised:
                start(make_job("new"), reuse=[STORED / "format-3/finished", source])
            assert (raised.value.field, raised.value.code) == ("reuse", code)
    assert not (tmp_path / "new").exists()


def test_a_job_cannot_overwrite_its_source(make_job, make_run):
    source = make_run("old", sizes=2).output
    before = files_of(source)
    for output in (source, source / "../old", source / "results/inside"):
        with pytest.raises(InputError, match="a reused run is only read"):
            run(make_job(output=output), overwrite=True, reuse=[source])
    assert files_of(source) == before


def test_the_refusal_of_a_different_job_suggests_a_command_that_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    job = "run", "--cards", "1-5", "--sizes", 3, "--workers", 1
    command(*job, "--name", "a")
    command(*job, "--name", "b", "--targets", 10, "--solutions", 2)
    assert "--reuse data/a" in command(*job, "--name", "a", "--solutions", 2).err
    assert "--reuse" not in command(*job, "--name", "a", "--no-fractions").err
    done = command(
        *job, "--name", "c", "--solutions", 2, "--targets", "10,24", "--reuse=data/a", "--reuse=data/b"
    )
    assert done.status == 0
    assert (
        "Reusing 35 rows from data/b" in done.err and "Reusing the counts of 35 rows from data/a" in done.err
    )
    assert "data/a has nothing" in command(*job, "--name", "d", "--targets", 9, "--reuse", "data/a").err


@pytest.mark.slow
def test_the_dry_run_and_two_workers_count_nothing_again(make_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = make_run("old", sizes=7, solutions=0).output
    job = "run", "--cards", "1-13", "--sizes", 7, "--name", "new", "--workers", 2
    assert "method:  by value" in command(*job, "--dry-run").out
    assert "method:  per hand" in command(*job, "--dry-run", "--reuse", source).out
    assert json.loads(command(*job, "--dry-run", "--json", "--reuse", source).out)["rows"] == 50_388
    assert "112,004,977 distinct solutions" in command(*job, "--reuse", source).out
