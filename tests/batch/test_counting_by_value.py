"""Jobs that count by value: the choice of method, the rows, and kills."""

import random
import shutil
import time
from itertools import product

import numpy as np
import pytest

from pipeline import load_config, run
from pipeline.batch import tasks
from pipeline.batch.running import run_with_totals
from pipeline.solver import make_plan
from pipeline.solver.options import SolverOptions
from pipeline.store import checkpoint
from pipeline.store.checkpoint import BlockLayout, CountCheckpoint, checkpoint_progress
from tests.commands import ROOT, command, manifest_of, rows_of, start_process, subprocess_command, wait_until

JOB = {"cards": "1-9", "sizes": "6-7", "targets": "23-25"}
FLAGS = [word for key, value in JOB.items() for word in (f"--{key}", value)]
COUNTS_FOLDER = ".census24.counts"


PER_HAND, BY_VALUE = SolverOptions("per_hand"), SolverOptions("by_value")


def methods_of(folder):
    return {shard.get("by_value", False) for shard in manifest_of(folder)["shards"]}


@pytest.mark.parametrize(
    ("settings", "by_value"),
    [
        ({"sizes": 5}, False),
        ({"sizes": 7}, True),
        ({"sizes": 10}, True),
        ({"sizes": 11}, True),
        ({"sizes": 9, "count_distinct": False}, False),
        ({"cards": {"1-13": 4}, "sizes": 8, "rules": {"fractions": False}}, True),
        ({"cards": "1-100", "sizes": 4}, True),
        ({"cards": "1-30", "sizes": 5, "targets": "20-30"}, True),
        ({"cards": "1-300", "sizes": 3}, False),
        ({"cards": {"1-9": 1}, "sizes": 9}, False),
        ({"sizes": 4, "targets": "1-1000"}, False),
        ({"sizes": 6, "targets": "1-1000"}, True),
    ],
    ids=str,
)
def test_a_job_picks_its_method(make_job, settings, by_value):
    assert bool(make_plan(make_job(**settings).spec).by_value) == by_value


@pytest.mark.parametrize(
    "settings",
    [
        {"cards": "0-4", "sizes": "1-6", "targets": "0-2", "solutions": 3, "count_paths": True},
        {"cards": {"1-4": 2, 25: 1}, "sizes": "5,7", "rules": {"fractions": False, "use_all": False}},
        {"cards": "1-3", "sizes": 6, "difficulty": True, "count_distinct": False},
        {"cards": "0-7", "sizes": "1-5", "targets": "0-200", "solutions": 0},
        {"cards": "1,3,13", "sizes": "6-7", "targets": "0-1100", "solutions": 0, "nearest": True},
        {"cards": "1-2", "sizes": "8-9", "solutions": "all"},
    ],
    ids=str,
)
@pytest.mark.slow
def test_both_methods_give_the_same_rows(make_run, settings):
    rows = []
    for by_value in (False, True):
        folder = make_run(str(by_value), BY_VALUE if by_value else PER_HAND, **settings).output
        assert methods_of(folder) == {by_value} and not (folder / COUNTS_FOLDER).exists()
        rows.append(rows_of(folder))
    assert rows[0] == rows[1]


def test_a_run_that_the_release_began_per_hand_can_end_by_value(tmp_path):
    folder = shutil.copytree(ROOT / "tests/fixtures/format-1/half-finished", tmp_path / "run")
    job = {"cards": "1-4", "sizes": "3-7", "workers": 1, "reports": tmp_path}
    clean = run(load_config(**job, output=tmp_path / "clean")).output
    run_with_totals(load_config(**job, output=folder), options=BY_VALUE)
    assert methods_of(folder) == {False, True}
    assert rows_of(folder) == rows_of(clean)
    assert (
        "Another method agrees on the counts of 6 sampled rows"
        in command("verify", folder, "--sample", 0, "--recount", 6).out
    )


@pytest.mark.parametrize("killed_runs", [(1,), pytest.param((1, 2, 1, 1), marks=pytest.mark.slow)], ids=str)
def test_seeded_random_kills_lose_little_and_add_no_task_twice(tmp_path, monkeypatch, make_run, killed_runs):
    """The tasks are made small, and each is saved, so that kills land before, in and after the saves."""
    clean = rows_of(make_run("clean", PER_HAND, **JOB).output)
    monkeypatch.chdir(tmp_path)
    script = (
        "import sys; from pipeline.batch import running; from pipeline.store import checkpoint;"
        "from pipeline.solver.options import SolverOptions; checkpoint.SAVE_SECONDS = 0;"
        "running.SolverOptions = lambda: SolverOptions("
        "'by_value', max_block_targets=2, counting_task_seconds=(0, 0.005));"
        "from pipeline.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    rng, folder, kept = random.Random(10), tmp_path / "data/killed", [0]

    def tasks_done():
        return sum(int(np.load(file)["done"].sum()) for file in (folder / COUNTS_FOLDER).glob("*"))

    for workers in killed_runs:
        with start_process(
            "-c", script, "run", *FLAGS, "--name", "killed", "--workers", workers, module=None
        ) as process:
            goal = kept[-1] + rng.randint(1, 8)
            wait_until(lambda goal=goal: tasks_done() >= goal)
            time.sleep(rng.random() / 100)
            process.kill()
        kept.append(tasks_done())
        assert kept[-1] >= goal
        assert f"counting: {kept[-1]:,} of " in command("status", folder).out
    _, total = checkpoint_progress(folder / COUNTS_FOLDER)
    print_each_task = (
        "from pipeline.store.checkpoint import CountCheckpoint as C; add = C.add;"
        "C.add = lambda *arguments: print('added') or add(*arguments);"
    )
    completed = subprocess_command(
        "-c", print_each_task + script, "run", *FLAGS, "--name", "killed", module=None
    )
    assert 0 < completed.out.count("added") == total - kept[-1]
    first_line = completed.err.splitlines()[0]
    assert "Resuming" in first_line and f"Counting is {100 * kept[-1] // total}% done" in first_line
    assert rows_of(folder) == clean


def test_overwriting_throws_saved_counts_away(make_job, monkeypatch, caplog):
    def interrupt(*_):
        raise KeyboardInterrupt

    job = make_job(cards="1-3", sizes=5)
    with monkeypatch.context() as patch:
        patch.setattr(tasks.ShardTask, "run", interrupt)
        for overwrite, counts in ((False, True), (False, False), (True, True)):
            caplog.clear()
            with pytest.raises(KeyboardInterrupt), caplog.at_level("INFO", "pipeline"):
                run_with_totals(job, overwrite, options=BY_VALUE)
            assert ("Counting solutions" in caplog.text) == counts
            assert ("Counting is 100% done" in caplog.text) != counts


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-40],
        lambda data: b"",
        lambda data: data.replace(b"\n\x07\x09", b"\n\x08\x09"),
    ],
    ids=["cut", "empty", "altered"],
)
def test_saved_counts_that_are_damaged_or_of_another_plan_are_not_used(tmp_path, monkeypatch, caplog, damage):
    def opened(plan):
        layouts = [BlockLayout(2, 1, range(3)), BlockLayout(1, 1, range(3, 4))]
        return CountCheckpoint(tmp_path / COUNTS_FOLDER, tmp_path, plan, layouts)

    monkeypatch.setattr(checkpoint, "SAVE_SECONDS", 0)
    saved, first_file = opened("a"), tmp_path / COUNTS_FOLDER / "0.npz"
    for _ in range(2):
        saved.add(1, np.array([[7], [9]]), 0.5)
    first_inode = first_file.stat().st_ino
    saved.add(3, np.array([[2**52 + 1]]), 0.5)
    assert first_file.stat().st_ino == first_inode, "a save writes only the blocks that have changed"
    assert [totals.tolist() for totals in opened("a").totals] == [[[7], [9]], [[2**52 + 1]]]
    assert opened("a").done.tolist() == [False, True, False, True]
    assert not any(map(np.any, opened("b").totals)) and "is of another job" in caplog.text
    first_file.write_bytes(damage(first_file.read_bytes()))
    assert opened("a").done.tolist() == [False, False, False, True] and "is damaged" in caplog.text
    assert not opened("a").totals[0].any()


def test_no_flipped_bit_changes_the_saved_counts(tmp_path):
    """The array is longer than what a zip file reads ahead, which would check a short one by chance."""

    def opened():
        return CountCheckpoint(tmp_path / COUNTS_FOLDER, tmp_path, "plan", [BlockLayout(2000, 1, range(1))])

    counts, file = np.arange(2**40, 2**40 + 2000).reshape(-1, 1), tmp_path / COUNTS_FOLDER / "0.npz"
    opened().add(0, counts, 0.5)
    intact, restarts = file.read_bytes(), 0
    for place, bit in product([*range(1000), *range(-900, 0)], (1, 16)):
        flipped = bytearray(intact)
        flipped[place] ^= bit
        file.write_bytes(flipped)
        saved = opened()
        assert np.array_equal(saved.totals[0], counts * saved.done[0]), place
        restarts += not saved.done[0]
    assert restarts > 2000
