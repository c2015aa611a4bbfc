"""summary.json and summary.md, compared with DuckDB on the same Parquet."""

import pytest

from pipeline.report import REPORT_FILES
from pipeline.report.stats import size_stats


@pytest.mark.parametrize("key", ["classic", "mixed", "deck", "wide"])
def test_the_totals_of_each_size_and_target(get_run, key):
    run = get_run(key)
    keys = ["n_cards", "target", "hands", "deals", "solvable", "solvable_deals"]
    keys += ["needs_fractions", "one_solution", "n_distinct"]
    expected = run.query("""
        SELECT n_cards, target, count(*), sum(deals), sum(solvable::int), sum(deals * solvable::int),
            sum(needs_fractions::int), sum((n_distinct = 1)::int), sum(n_distinct)
        FROM results GROUP BY ALL ORDER BY ALL""")
    groups = run.summary["groups"]
    assert len(list((run.output / "results").iterdir())) > 2
    assert [tuple(group[key] for key in keys) for group in groups] == expected
    assert [(group["share_of_hands"], group["share_of_deals"]) for group in groups] == [
        (round(row[4] / row[2], 6), round(row[5] / row[3], 6)) for row in expected
    ]


def test_the_totals(get_run):
    run = get_run("mixed")
    [totals] = run.query("""
        SELECT {rows: count(*), solvable: sum(solvable::int), needs_fractions: sum(needs_fractions::int),
            n_distinct: sum(n_distinct), n_paths: sum(n_paths)} FROM results""")[0]
    assert run.summary["totals"] == totals


def test_the_distribution_puts_each_row_in_its_bin(get_run):
    run = get_run("mixed")
    counts = run.query(
        "SELECT list(n_distinct) FROM results GROUP BY n_cards, target ORDER BY n_cards, target"
    )
    for group, (each,) in zip(run.summary["groups"], counts, strict=True):
        bins = group["distribution"]
        assert [n for *_, n in bins] == [sum(low <= count <= high for count in each) for low, high, _ in bins]
        assert sum(n for *_, n in bins) == len(each)


@pytest.mark.parametrize(
    ("name", "condition", "order", "max_length"),
    [
        ("unsolvable_hands", "NOT solvable", "cards", 51),  # 2,000 between 39 groups
        ("fraction_hands", "needs_fractions", "cards", 51),
        ("one_solution_hands", "n_distinct = 1", "cards", 51),
        ("most_solutions", "solvable", "n_distinct DESC, cards", 10),
    ],
)
def test_the_lists(get_run, name, condition, order, max_length):
    run = get_run("mixed")
    entry = (
        "hand" if name == "unsolvable_hands" else "{hand: hand, n_distinct: n_distinct, solution: solution}"
    )
    expected = run.query(f"""
        SELECT list({entry} ORDER BY {order}) FILTER ({condition})
        FROM results GROUP BY n_cards, target ORDER BY n_cards, target""")
    assert [group[name] for group in run.summary["groups"]] == [
        (rows or [])[:max_length] for (rows,) in expected
    ]


def test_statistics_that_the_run_lacks_are_omitted(get_run):
    run = get_run("bare")
    assert set(run.summary["totals"]) == {"rows", "solvable", "needs_fractions"}
    assert not {"distribution", "most_solutions", "one_solution"} & set(run.summary["groups"][0])
    assert "Distinct" not in run.text("summary.md")


def test_the_markdown_has_a_line_for_each_size_and_target(get_run):
    run = get_run("mixed")
    lines = run.text("summary.md").splitlines()
    for size, target, hands, solvable, of_deals in run.query("""
        SELECT n_cards, target, count(*), sum(solvable::int), sum(deals * solvable::int) / sum(deals)
        FROM results GROUP BY ALL"""):
        start = f"| {size} | {target} | {hands} | {solvable} | {solvable / hands:.2%} | {of_deals:.2%} |"
        assert sum(line.startswith(start) for line in lines) == 1
    [(unsolvable,)] = run.query("SELECT count(*) FROM results WHERE n_cards = 4 AND NOT solvable")
    assert f"There are {unsolvable:,} in all, of which 100 are shown." in lines


def test_the_job_name_is_escaped_in_the_markdown(get_run):
    assert not set("<>") & set(get_run("lone").text("summary.md").splitlines()[0])


@pytest.mark.parametrize("key", ["mixed", "wide"])
def test_the_reports_depend_only_on_the_rows(get_run, key, tmp_path, monkeypatch):
    monkeypatch.setattr(size_stats, "MIN_CHUNK_BYTES", 0)  # a shard at a time, not all at once
    run = get_run(key)
    rewrite_reports = run.rewrite_reports(tmp_path)
    assert [rewrite_reports.text(name) == run.text(name) for name in REPORT_FILES] == [True] * 3
