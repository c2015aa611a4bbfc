"""What index.html says and embeds, compared with DuckDB on the same Parquet."""

import json
import re
import subprocess
import sys

import pytest

from pipeline.rating import LEVELS, easiest_first
from pipeline.report import page
from pipeline.report.stats import sample, size_stats
from tests.commands import ROOT
from tests.report.runs import ReportedRun, expected_share, tooltips


def embedded_rows(run):
    """Return the page's rows, as (hand, target, verdict, count, solutions, level)."""
    rows = []
    for size in run.data["sizes"].values():
        keys = [(hand, target) for hand in size["hands"] for target in run.data["targets"]]
        absent = [None] * len(keys)
        columns = size["verdicts"], size.get("counts", absent), size.get("texts", absent), size["levels"]
        for key, verdict, count, texts, level in zip(keys, *columns, strict=True):
            rows.append((*key, int(verdict), count, texts, LEVELS[int(level)] if verdict != "0" else None))
    return rows


def stored_rows(run, solutions="[coalesce(solution, '')]", level="NULL"):
    rows = run.query(f"""
        SELECT hand, target, solvable::int + needs_fractions::int, n_distinct, {solutions}, {level}
        FROM results ORDER BY n_cards, cards, target""")
    return [(*start, " ".join(easiest_first(texts)), level) for *start, texts, level in rows]


@pytest.mark.parametrize(
    ("key", "charts"),
    [
        ("classic", {"solvable", "counts", "cards", "pairs"}),
        ("mixed", {"sizes", "targets", "targets_made", "counts", "cards", "pairs"}),
        ("deck", {"solvable", "targets", "targets_made", "counts", "cards", "pairs"}),
        ("bare", {"solvable", "cards", "pairs"}),
        ("hopeless", set()),
        ("lone", set()),
    ],
)
def test_uninformative_charts_are_omitted(get_run, key, charts):
    run = get_run(key)
    assert set(run.charts()) == charts
    for name in charts:
        figure = run.figure(name)
        assert re.search(r'<p class="finding">[^<]*\d', figure)
        assert len(re.findall(r'<g class="axis (left|bottom)"><text[^>]*>[^<]', figure)) == 4  # two drawings


@pytest.mark.parametrize(("key", "size"), [("classic", 4), ("mixed", 3), ("deck", 4), ("wide", 3)])
def test_cards_and_pairs(get_run, key, size):
    run = get_run(key)
    cards = run.query(f"""
        SELECT card, sum(solvable::int), count(*)
        FROM results, unnest(list_distinct(cards)) AS t(card) WHERE n_cards = {size} GROUP BY ALL""")
    pairs = run.query(f"""
        SELECT a, b, sum(solvable::int), count(*) FROM (
            SELECT DISTINCT hand, target, solvable, cards[i] AS a, cards[j] AS b
            FROM results, range(1, 5) AS s(i), range(1, 5) AS t(j)
            WHERE i < j AND j <= {size} AND n_cards = {size}
        ) GROUP BY ALL""")
    assert tooltips(run.figure("cards", size)) == {
        str(card): expected_share(*parts) for card, *parts in cards
    }
    assert tooltips(run.figure("pairs", size)) == {
        f"{a}, {b}": expected_share(*parts) for a, b, *parts in pairs
    }
    a, b, *parts = max(pairs, key=lambda pair: pair[2] / pair[3])
    assert re.search(
        rf'"finding">[^.。]*\({a}, {b}\)[^.。]*{expected_share(*parts)}', run.figure("pairs", size)
    )


def test_where_nearly_all_is_solvable_the_measure_is_the_mean_count(make_run):
    outcome = make_run(cards="4-8", sizes=6)
    run = ReportedRun(outcome.output, outcome.reports)
    means = run.query(
        "SELECT c, avg(n_distinct) FROM results, unnest(list_distinct(cards)) AS t(c) GROUP BY c"
    )
    assert "Mean distinct solutions" in run.figure("cards")
    assert tooltips(run.figure("cards")) == {str(card): f"{mean:,.1f}" for card, mean in means}


def test_many_cards_are_pooled_in_bands(get_run):
    run = get_run("banded")
    [parts] = run.query(
        "SELECT sum(solvable::int), count(*) FROM results WHERE list_has_any(cards, [23, 24])"
    )
    assert tooltips(run.figure("cards"))["23–24"] == expected_share(*parts)
    assert "ranges of 2" in run.figure("cards")


def test_targets_and_the_rank_of_24(get_run):
    run = get_run("mixed")
    rows = run.query("""
        SELECT target, sum(solvable::int) AS n, count(*) FROM results WHERE n_cards = 4
        GROUP BY ALL ORDER BY n DESC""")
    figure, shares = (
        run.figure("targets", 4),
        {str(target): expected_share(*parts) for target, *parts in rows},
    )
    rank = 1 + [target for target, *_ in rows].index(24)
    assert tooltips(figure) == shares
    assert f"The easiest target is {rows[0][0]}, at {expected_share(*rows[0][1:])} solvable." in figure
    assert f"The hardest is {rows[-1][0]}, at {expected_share(*rows[-1][1:])} solvable." in figure
    assert f"It is ranked {rank} out of 13, at {shares['24']} solvable." in figure


def test_the_distribution(get_run):
    run = get_run("classic")
    rows = run.query("SELECT n_distinct, count(*) FROM results GROUP BY ALL")
    [(median, max_count)] = run.query(
        "SELECT quantile_disc(n_distinct, 0.5), max(n_distinct) FROM results WHERE solvable"
    )
    assert tooltips(run.figure("counts")) == {str(count): f"{n:,}" for count, n in rows}
    assert f"solutions is {median}, and the maximum is {max_count}." in run.figure("counts")


def test_wide_bins_hold_every_row_once(make_run):
    outcome = make_run(cards="1-8", sizes=6)
    run = ReportedRun(outcome.output, outcome.reports)
    counts = [count for (count,) in run.query("SELECT n_distinct FROM results")]
    bins = {span: int(n.replace(",", "")) for span, n in tooltips(run.figure("counts")).items()}
    for span, rows in bins.items():
        ends = [int(end) for end in re.findall(r"\d+", span.replace(",", ""))]
        if "+" in span:
            ends.append(max(counts))
        assert rows == sum(ends[0] <= count <= ends[-1] for count in counts)
    assert sum(bins.values()) == len(counts)
    assert any("–" in span for span in bins)


@pytest.mark.parametrize(
    ("key", "name", "sql"),
    [
        ("classic", "unsolvable", "NOT solvable ORDER BY cards"),
        ("classic", "needs_fractions", "needs_fractions ORDER BY cards"),
        ("classic", "hardest", "solvable ORDER BY difficulty DESC, cards LIMIT 20"),
        ("deck", "most_solutions", "solvable ORDER BY n_distinct DESC, cards, target LIMIT 20"),
    ],
)
def test_the_lists(get_run, key, name, sql):
    run = get_run(key)
    assert run.listed(name, 4) == run.query(f"SELECT hand, target FROM results WHERE n_cards = 4 AND {sql}")


def test_a_long_list_is_sampled_and_says_so(get_run):
    run = get_run("classic")
    rows, listed = (
        run.query("SELECT hand, target FROM results WHERE n_distinct = 1"),
        run.listed("one_solution"),
    )
    assert set(listed) < set(rows)
    assert f"{len(rows)} in all. This is a random sample of {len(set(listed))}." in run.html


def test_a_small_run_is_embedded_whole(get_run):
    run = get_run("classic")
    assert embedded_rows(run) == stored_rows(run, "solutions", "level")
    assert "This page includes every hand in the census." in run.html


def test_a_large_run_is_sampled_to_fit_and_says_so(get_run, tmp_path, monkeypatch):
    whole = get_run("mixed")
    # The template, styles and scripts take fewer bytes than are reserved for them.
    limit = len(whole.html.encode()) + page.RESERVED_BYTES // 2
    monkeypatch.setattr(page, "MAX_PAGE_BYTES", limit)
    run = whole.rewrite_reports(tmp_path)
    rows = {row[:5] for row in embedded_rows(run)}
    hands = {row[0] for row in rows}
    assert rows == {row[:5] for row in stored_rows(run) if row[0] in hands}
    assert f"It has {len(hands)} of the 486 hands" in run.html
    assert len(run.html.encode()) < limit
    assert len(run.data["sizes"]["2"]["hands"]) == 36  # a small size needs no sample


def test_the_sample_does_not_depend_on_the_chunk_size(get_run, tmp_path, monkeypatch):
    whole = get_run("deck")
    monkeypatch.setattr(page, "MAX_SAMPLE_BYTES", 30_000)
    at_once = whole.rewrite_reports(tmp_path / "a")
    monkeypatch.setattr(sample, "MAX_SAMPLE_BYTES", 30_000)
    monkeypatch.setattr(size_stats, "MIN_CHUNK_BYTES", 0)
    assert whole.rewrite_reports(tmp_path / "b").data == at_once.data
    as_json = json.dumps(at_once.data["sizes"], ensure_ascii=False, separators=(",", ":"))
    assert as_json in at_once.html
    assert 25_000 < len(as_json.encode()) < 30_500  # the rows, with their keys and a note


def test_many_targets_are_sampled_and_the_page_says_so(get_run):
    run = get_run("wide")
    targets = set(run.data["targets"])
    assert [row[:5] for row in embedded_rows(run)] == [
        row[:5] for row in stored_rows(run, "solutions") if row[1] in targets
    ]
    assert f"It has {len(targets):,} of the 1,201 targets." in run.html
    assert 24 in targets


def test_levels_without_ratings_follow_the_stated_solution_counts(get_run, tmp_path):
    run = get_run("deck").rewrite_reports(tmp_path)
    spans = re.findall(r"(\w+): (\d+)(?:–(\d+))?", run.data["sizes"]["4"]["levelNote"])
    level_of = {n: name.lower() for name, low, high in spans for n in range(int(low), int(high or low) + 1)}
    assert [name.lower() for name, *_ in spans] == list(reversed(LEVELS))
    assert all(level == level_of.get(count) for *_, count, _, level in embedded_rows(run))


def test_levels_without_counts_follow_the_solutions_operators(get_run):
    run = get_run("uncounted")
    expected = run.query("""
        SELECT CASE WHEN needs_fractions THEN 'expert' WHEN '/' IN solution THEN 'hard'
            WHEN '*' IN solution THEN 'medium' WHEN solvable THEN 'easy' END FROM results ORDER BY cards""")
    assert [row[5:] for row in embedded_rows(run)] == expected


def test_a_report_does_not_load_the_solver(get_run, tmp_path):
    script = """
import sys
from pipeline.cli import main
for run in sys.argv[2:]:
    assert main(["report", run, "--reports", sys.argv[1]]) == 0
print({"numba", "pipeline.engine"} & set(sys.modules))"""
    runs = [get_run(key).output for key in ("classic", "mixed", "uncounted", "hopeless")]
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path, *runs], cwd=ROOT, capture_output=True, check=True
    )
    assert done.stdout.splitlines()[-1] == b"set()"
