import pytest

from pipeline import run
from pipeline.batch import plan as planning
from pipeline.batch.plan import MOST_ROWS, MOST_SECONDS, Costs, plan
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
    shards = plan(spec)
    assert [shard.name for shard in shards] == sorted({shard.name for shard in shards})
    for size in spec.sizes:
        row, costs = 0, Costs(spec, size)
        for shard in (shard for shard in shards if shard.size == size):
            assert shard.hands.start * len(spec.targets) + shard.targets.start == row
            assert len(shard.hands) == 1 or len(shard.targets) == len(spec.targets)
            assert 0 < shard.rows <= MOST_ROWS + len(spec.targets)
            assert costs.seconds(shard.hands) * len(shard.targets) / len(spec.targets) < 3 * MOST_SECONDS
            row += shard.rows
        assert row == spec.cards.count_hands(size) * len(spec.targets)


def test_rows_are_the_same_when_a_hand_is_split_between_shards(make_job, monkeypatch):
    job = {"cards": "1-2", "sizes": 3, "targets": "0-19"}
    whole = run(make_job("whole", **job))
    monkeypatch.setattr(planning, "MOST_ROWS", 7)
    split = run(make_job("split", **job))
    assert len(list(split.results.iterdir())) == 12
    assert rows_of(split.output) == rows_of(whole.output)
    assert command("verify", split.output).status == 0


def test_a_dry_run_estimates_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = command("run", "--cards", "1-13", "--sizes", "4-5", "--dry-run")
    figures = dict(line.split(":") for line in said.out.splitlines())
    assert list(figures) == ["rows", "shards", "workers", "time", "memory", "disk"]
    assert figures["rows"].strip() == "8,008"
    assert not list(tmp_path.iterdir())
