"""The number of targets that each hand makes, compared with pandas on the same Parquet."""

import pandas as pd
import pytest

from pipeline.report.stats import size_stats
from tests.report.runs import ReportedRun, expected_share, tooltips


def expected_entries(run):
    entries = []
    for size, rows in pd.read_parquet(run.output / "results").groupby("n_cards"):
        hands = rows.groupby("hand", sort=False).solvable.sum().rename("targets").reset_index()
        entries.append(
            {
                "n_cards": size,
                "make_every_target": (hands.targets == rows.target.nunique()).sum(),
                "distribution": [list(pair) for pair in sorted(hands.targets.value_counts().items())],
                "best": hands.sort_values("targets", ascending=False, kind="stable")[:10].to_dict("records"),
                "worst": hands.sort_values("targets", kind="stable")[:10].to_dict("records"),
            }
        )
    return entries


@pytest.mark.parametrize("key", ["mixed", "wide", "deck", "tied", "fours", "house", "out_of_reach"])
def test_the_summary_agrees_with_pandas(get_run, key):
    run = get_run(key)
    assert run.summary["targets_made"] == expected_entries(run)


@pytest.mark.parametrize("chunk_rows", [7, 30, 31, 60])
def test_a_hand_split_across_chunks_is_counted_once(get_run, tmp_path, monkeypatch, chunk_rows):
    def read_small_chunks(run, size, read_chunks=size_stats._read_chunks):
        [chunk] = read_chunks(run, size)
        for start in range(0, len(chunk.table), chunk_rows):
            yield size_stats.RowChunk(chunk.table.slice(start, chunk_rows), start, 30)

    run = get_run("tied")
    monkeypatch.setattr(size_stats, "_read_chunks", read_small_chunks)
    assert run.rewrite_reports(tmp_path).summary["targets_made"] == expected_entries(run)


def test_a_job_with_one_target_has_no_ranking(get_run):
    run = get_run("bare")
    assert "targets_made" not in run.summary and "targets_made" not in run.charts()
    assert "make the most targets" not in run.text("summary.md")


def test_the_page_and_the_markdown_have_the_figures(get_run):
    run = get_run("mixed")
    entry = expected_entries(run)[-1]
    figure, markdown = run.figure("targets_made", 4), run.text("summary.md")
    count, best, worst = entry["make_every_target"], entry["best"][0], entry["worst"][0]
    sentence = f"Of the 330 hands, {count} ({expected_share(count, 330)}) make every target."
    assert sentence in figure and sentence in markdown
    assert f"| {best['hand']} | 13 | {worst['hand']} | {worst['targets']} |" in markdown
    assert all(f"<td>{row['hand']}</td>" in figure for row in entry["best"] + entry["worst"])
    assert f"| {count - 10} more hands | 13 |" in markdown
    columns = [[int(made), int(hands)] for made, hands in tooltips(figure).items() if hands != "0"]
    assert columns == entry["distribution"]


def test_pooled_columns_hold_every_hand_and_the_highest_is_whole(get_run):
    run = get_run("deck")
    [entry] = run.summary["targets_made"]
    columns = tooltips(run.figure("targets_made"))
    pools = [range(int(span.split("–")[0]), int(span.split("–")[-1]) + 1) for span in columns]
    assert len(pools[-1]) == len(pools[-2]) > 1 and pools[-1][-1] == entry["best"][0]["targets"]
    expected = [sum(hands for made, hands in entry["distribution"] if made in pool) for pool in pools]
    assert list(map(int, columns.values())) == expected
    assert sum(expected) == run.summary["groups"][0]["hands"]


@pytest.mark.parametrize(
    ("settings", "lang", "finding"),
    [
        ({"cards": 2}, "en", "The hand 2 2 makes 2 of the 4 targets."),
        ({"cards": 2}, "zh", "2、2 这组牌能算出 4 个目标数中的 2 个。"),
        ({"cards": "1-2", "targets": "8-9"}, "en", "The hands are tied: each makes none of the targets."),
        ({"cards": "1-2", "targets": "8-9"}, "zh", "每组牌都算不出任何目标数。"),
        ({"cards": "1-2"}, "en", "is 1 2, which makes 3 of the 4 targets. The 2 worst hands, such as 1 1,"),
        ({"cards": "1-2"}, "zh", "是 1、2 这组，能算出 4 个目标数中的 3 个。最差的有 2 组牌，例如 1、1 这组"),
    ],
)
def test_the_finding(make_run, settings, lang, finding):
    outcome = make_run(**{"sizes": 2, "targets": "1-4", "lang": lang} | settings)
    run = ReportedRun(outcome.output, outcome.reports)
    for text in (run.figure("targets_made"), run.text("summary.md")):
        assert finding in text.replace("\N{NO-BREAK SPACE}", " ")
