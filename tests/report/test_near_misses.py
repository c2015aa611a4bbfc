"""The reports' statistics of the column `nearest`, compared with DuckDB."""

from collections import Counter
from math import inf

import pytest

from pipeline.report.stats import size_stats
from tests.report.runs import ReportedRun, expected_share, tooltips


@pytest.mark.parametrize(("key", "size"), [("near", 2), ("near", 4), ("red", 3)])
def test_the_summary_has_the_distances_and_the_first_misses(get_run, key, size):
    run = get_run(key)
    [found] = [each for each in run.summary["near_misses"] if each["n_cards"] == size]
    missed = f"FROM results WHERE n_cards = {size} AND NOT solvable"
    distances = [distance for (distance,) in run.query(f"SELECT abs(nearest - target) {missed}")]
    assert sum(found["distances"].values()) == len(distances) > 0
    for name, rows in found["distances"].items():
        low, *high = map(int, name.rstrip("+").split("-"))
        top = inf if name.endswith("+") else max([low, *high])
        assert rows == sum(low <= distance <= top for distance in distances)
    furthest = run.query(
        f"SELECT hand, target, nearest {missed} ORDER BY abs(nearest - target) DESC, cards, target"
    )
    assert tuple(found["furthest"].values()) == furthest[0]

    firsts = run.query(
        f"SELECT hand, min(target) AS miss {missed} GROUP BY hand, cards ORDER BY -miss, cards"
    )
    assert found["first_misses"] == Counter(str(target) for _, target in firsts)
    assert tuple(found["latest_first_miss"].values()) == firsts[0]
    [(hands,)] = run.query(f"SELECT count(DISTINCT hand) FROM results WHERE n_cards = {size}")
    assert found["make_every_target"] == hands - len(firsts)

    by_one = distances.count(1)
    share = expected_share(by_one, len(distances))
    sentence = f"Of the {len(distances)} unsolvable puzzles, {by_one} ({share}) are off by just 1."
    assert sentence in run.figure("misses", size)
    assert sentence in run.text("summary.md")
    assert tooltips(run.figure("misses", size))["1"] == str(by_one)
    hand, highest = firsts[0]
    n_tied = sum(target == highest for _, target in firsts)
    whose = "the hand" if n_tied == 1 else f"{n_tied} hands, such as"
    markdown = run.text("summary.md").replace("\N{NO-BREAK SPACE}", " ")
    assert f"The highest first miss is {highest}, for {whose} {hand}." in markdown


def test_a_hand_split_across_chunks_has_one_first_miss(get_run, tmp_path, monkeypatch):
    def read_small_chunks(run, size, read_chunks=size_stats._read_chunks):
        [chunk] = read_chunks(run, size)
        for start in range(0, len(chunk.row_indices), 50):
            yield size_stats.RowChunk(chunk.table.slice(start, 50), start, len(run.manifest.spec.targets))

    run = get_run("red")
    monkeypatch.setattr(size_stats, "_read_chunks", read_small_chunks)
    assert run.rewrite_reports(tmp_path).summary == run.summary


def test_a_job_with_one_target_has_no_first_misses(make_run):
    outcome = make_run(cards="2-3", sizes=2, targets=7, nearest=True, rules={"operators": "*/"})
    [found] = ReportedRun(outcome.output, outcome.reports).summary["near_misses"]
    assert found == {
        "n_cards": 2,
        "distances": {"1": 1, "2": 1, "3": 1},
        "furthest": {"hand": "2 2", "target": 7, "nearest": 4},
    }


def test_a_run_without_nearest_reports_no_misses(get_run):
    run = get_run("mixed")
    assert "near_misses" not in run.summary
    assert "miss" not in run.text("summary.md")
    assert not {"misses", "first_miss"} & set(run.charts())


def test_four_fours_lists_every_target(get_run):
    run = get_run("fours")
    assert "<h1>Making 1–100 from 4 4 4 4</h1>" in run.html.replace("\N{NO-BREAK SPACE}", " ")
    assert "<dt>First miss</dt><dd>33</dd>" in run.html
    assert "of the hand 4 4 4 4 is 33." in run.text("summary.md").replace("\N{NO-BREAK SPACE}", " ")
    assert run.charts() == ["targets_made", "first_miss", "misses"]
    assert run.listed("every_target") == [("4 4 4 4", target) for target in range(1, 101)]
