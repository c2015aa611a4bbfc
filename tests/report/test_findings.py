"""The charts and their captions, as Chromium shows them."""

import re
from itertools import combinations, pairwise

import pytest

from tests.report.runs import expected_share
from tests.report.visiting import LAPTOP, PHONE

pytestmark = pytest.mark.slow


def lightness(colour):
    """Return the WCAG relative luminance, plus the 0.05 that the contrast ratio adds."""
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05


def styles(page, selector, name):
    return page.eval_on_selector_all(selector, f"(all) => all.map((one) => getComputedStyle(one).{name})")


def share_where(run, condition):
    return expected_share(
        *run.query(f"SELECT sum(solvable::int), count(*) FROM results WHERE {condition}")[0]
    )


def test_a_tap_or_an_arrow_key_gives_a_cells_value(visit, get_run):
    run = get_run("classic")
    page = visit(run, **PHONE)
    chart = page.locator("[data-chart=pairs] .narrow")
    chart.scroll_into_view_if_needed()
    cell = chart.locator("path", has_text="3, 9:").first.bounding_box()  # above 3, and beside 9
    page.touchscreen.tap(cell["x"] + cell["width"] / 2, cell["y"] + cell["height"] / 2)
    assert chart.locator(".tooltip").inner_text() == "3, 9: " + share_where(run, "3 IN cards AND 9 IN cards")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowRight")
    assert chart.locator(".tooltip").inner_text() == "4, 10: " + share_where(
        run, "4 IN cards AND 10 IN cards"
    )


def test_a_heat_map_of_bands_has_tooltips_and_an_accurate_caption(visit, get_run):
    run = get_run("banded")
    page = visit(run)
    figure = page.locator("[data-chart=pairs]")
    figure.locator(".wide").focus()
    for key in ("End", "PageUp", "ArrowUp", *["ArrowLeft"] * 59):
        page.keyboard.press(key)
    value = share_where(run, "cards[1] IN (1, 2) AND cards[2] IN (23, 24)")
    assert figure.locator(".wide .tooltip").inner_text() == f"1–2, 23–24: {value}"
    assert "both cards come from the same range" in figure.inner_text()
    assert "two of a kind" not in figure.inner_text()


def test_a_ranking_in_which_all_rows_tie_is_omitted(visit, get_run):
    run = get_run("banded")
    assert run.query("SELECT max(n_distinct) FROM results") == [(1,)]
    assert visit(run).locator(".list h3").all_inner_texts() == ["One solution", "Unsolvable"]
    assert "Most solutions" not in run.text("summary.md")


@pytest.mark.parametrize("key", ["deck", "wide"])
def test_dots_have_values_and_the_extremes_and_24_are_named(visit, get_run, key):
    run = get_run(key)
    ranking = "SELECT target FROM results GROUP BY target ORDER BY sum(solvable::int) {}, target LIMIT 1"
    named = {run.query(ranking.format(order))[0][0] for order in ("DESC", "ASC")}
    named |= {24} & set(run.data["targets"])
    page = visit(run)
    chart = page.locator("[data-chart=targets] .wide")
    assert set(map(int, chart.locator(".flag").all_text_contents())) == named
    chart.locator("circle").nth(30).hover(force=True)
    span, value = chart.locator(".tooltip").inner_text().split(": ")
    ends = span.split("–")
    assert value == share_where(run, f"target BETWEEN {ends[0]} AND {ends[-1]}")


def test_a_tap_above_a_column_gives_its_value(visit, get_run):
    run = get_run("tied")
    page = visit(run, **PHONE)
    chart = page.locator("[data-chart=targets] .narrow")
    chart.scroll_into_view_if_needed()
    column = chart.locator("rect", has_text="14:").bounding_box()
    page.touchscreen.tap(column["x"] + column["width"] / 2, column["y"] - 50)
    assert chart.locator(".tooltip").inner_text() == "14: " + share_where(run, "target = 14")


def test_the_colours_can_be_told_apart_by_lightness_alone(visit, get_run):
    page = visit(get_run("classic"))
    ramp = list(map(lightness, styles(page, ".ramp i", "backgroundColor")))
    assert all(lighter / darker > 1.1 for lighter, darker in pairwise(ramp))
    assert ramp[0] / ramp[-1] > 7
    cells, labels = (styles(page, f"[data-chart=pairs] .wide {part}", "fill") for part in ("path", ".value"))
    for pair in zip(cells, labels, strict=True):
        assert max(map(lightness, pair)) / min(map(lightness, pair)) > 4.5
    darker, lighter = sorted(map(lightness, set(styles(page, "[data-chart=cards] rect", "fill"))))
    assert lighter / darker > 2


@pytest.mark.parametrize("key", ["tiles", "wide"])
def test_labels_do_not_overlap_on_a_phone(visit, get_run, key):
    page = visit(get_run(key), **PHONE)
    groups = page.eval_on_selector_all(
        ".narrow svg",
        """(charts) => charts.flatMap((chart) => [".bottom g text", ".flag"].map((labels) => (
          [...chart.querySelectorAll(labels)].map((label) => label.getBoundingClientRect().toJSON())
        )))""",
    )
    assert any(groups)
    for boxes in groups:
        for a, b in combinations(boxes, 2):
            gap = max(a["left"] - b["right"], b["left"] - a["right"])
            assert gap >= 2 or abs(a["top"] - b["top"]) >= 10


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE["viewport"]])
def test_axis_titles_and_callouts_are_clear_of_the_labels_in_chinese(visit, get_run, viewport):
    page = visit(get_run("large_numbers"), viewport=viewport)
    charts = page.locator("svg:visible").evaluate_all(
        """(charts) => charts.map((chart) => [".left > text", ".left g text", ".flag"].map((texts) => (
          [...chart.querySelectorAll(texts)].map((text) => text.getBoundingClientRect().toJSON())
        )))"""
    )
    assert any(callouts for *_, callouts in charts)
    for [title], labels, callouts in charts:
        assert title["right"] < min(label["left"] for label in labels)
        assert all(callout["left"] > labels[0]["right"] for callout in callouts)


def test_ties_are_labelled_and_in_the_same_order_in_caption_and_table(visit, get_run):
    run = get_run("tied")
    made, missed = (
        [
            str(target)
            for (target,) in run.query(
                f"SELECT target FROM results GROUP BY target HAVING bool_and({which}) ORDER BY target"
            )
        ]
        for which in ("solvable", "NOT solvable")
    )
    figure = visit(run).locator("[data-chart=targets]")
    assert f"it is one of {len(made)} targets that tie for easiest." in figure.inner_text()
    for targets, column in ((made, 1), (missed, 3)):
        assert f"{', '.join(targets[:3])} and {len(targets) - 3} others, tied at" in figure.inner_text()
        assert figure.locator(f"td:nth-child({column})").all_inner_texts() == [
            *targets[:5],
            f"{len(targets) - 5} more",
        ]


def test_the_measure_by_which_24_is_special_is_named(visit, get_run):
    run = get_run("five")
    aside = visit(run).inner_text("[data-chart=targets] .aside")
    [(mean,)] = run.query("SELECT avg(n_distinct) FROM results WHERE target = 20")
    assert "Yes. Measured by the mean number of solutions" in aside
    assert f"The figure for its neighbour (20) is {mean:.1f} solutions on average." in aside
    assert f"instead, the easiest target is 20, at {share_where(run, 'target = 20')} solvable." in aside
