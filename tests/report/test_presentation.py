"""The reports do not mislead: samples are unbiased, labels are accurate and irrelevant text is omitted."""

import re

import numpy as np

from pipeline.report.figures.charts import GREEN, Axes, Mark, column_chart
from pipeline.report.stats import sample
from pipeline.report.stats.row_chunk import sampling_keys
from tests.report.runs import ReportedRun, tooltips


def test_a_sample_favours_no_targets():
    for n_targets in (8, 100, 321, 900):
        drawn = np.argsort(sampling_keys(np.arange(n_targets * 1820)))[:500] % n_targets
        assert np.bincount(drawn % 8).min() > 40
    targets = np.array(sample._sample_targets(tuple(range(7992))))
    assert len(targets) <= sample.MAX_SAMPLED_TARGETS and np.bincount(targets % 8).min() > 90


def test_each_callout_is_above_its_column_and_inside_the_drawing():
    marks = [Mark(str(x), 99.9, GREEN, callout=str(x) * (x in (1, 23, 24, 25))) for x in range(1, 26)]
    for drawing in column_chart(marks, Axes("", "")):
        for label in drawing.labels:
            column = drawing.rectangles[int(label.text) - 1]
            assert column.x < label.x < column.x + column.width and label.y > -drawing.top


def test_a_chart_of_shares_is_labelled_in_shares_and_says_when_it_pools(get_run, make_run, tmp_path):
    labels = re.findall(r'<text class="value[^>]*>([^<]*)<', get_run("classic").figure("counts"))
    assert labels and all(label.endswith("%") for label in labels)
    run = make_run(cards="1-9", sizes=5, first_miss=True, count_distinct=False).output
    figure = ReportedRun(run, tmp_path).rewrite_reports(tmp_path).figure("furthest")
    columns = tooltips(figure)
    assert "Each column combines" in figure
    assert f"range of first misses is {max(columns, key=lambda span: int(columns[span]))}," in figure


def test_the_text_columns_and_table_of_first_misses_agree(get_run):
    run = get_run("digits")
    figure = run.figure("furthest")
    hands = dict(run.query("SELECT first_miss::text, count(*)::text FROM results GROUP BY ALL"))
    assert {miss: count for miss, count in tooltips(figure).items() if count != "0"} == hands
    assert hands["13"] == hands["25"] == max(hands.values(), key=int)
    assert "The most common first misses are 13 and 25, each for 6.35% of hands." in figure
    assert hands["34"] == "7"
    assert re.findall(r"<td>(?:<b>)?([^<]+)", figure)[-4:] == ["1 2 6 8", "34", "6 more hands", "34"]
    assert "| 1 2 6 8 | 34 |\n| 6 more hands | 34 |" in run.text("summary.md")


def test_a_list_that_ends_in_a_tie_counts_the_hands_that_it_leaves_out(get_run):
    run = get_run("digits")
    counts = [count for (count,) in run.query("SELECT n_distinct FROM results ORDER BY 1 DESC")]
    for text, length in ((run.html, 20), (run.text("summary.md"), 10)):
        last = counts[length - 1]
        assert re.search(rf"leaves out {counts[length:].count(last)} more hands? with {last} solutions", text)


def test_the_hardest_list_needs_difficulty_scores(get_run):
    assert ['class="list hardest"' in get_run(key).html for key in ("classic", "mixed", "uncounted")] == [
        True,
        False,
        False,
    ]


def test_rules_that_do_not_apply_are_left_out(get_run, make_run, tmp_path):
    assert "J is 11" in get_run("classic").html and "J is 11" not in get_run("tiles").html
    assert "counts cores" in get_run("classic").html and "counts cores" not in get_run("uncounted").html
    sums = ReportedRun(
        make_run(cards="1-9", sizes=3, rules={"operators": "+*"}).output, tmp_path
    ).rewrite_reports(tmp_path)
    assert "Rules: operators + ×; every card is used." in sums.html and "Division by zero" not in sums.html


def test_a_summary_of_many_targets_ranks_them_first_and_stays_short(get_run):
    text = get_run("wide").text("summary.md")
    assert text.index("The easiest target") < text.index("## Solvability")
    assert len(text.splitlines()) < 250 and "the first 120 of the 1,201 targets" in text
