"""Which cards, and which pairs of cards, help or hurt."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from pipeline.report.page import charts
from pipeline.report.page.batch import Integers
from pipeline.report.page.charts import GREEN, RAMP, RED, Axes, Mark
from pipeline.report.page.findings import NOTHING, Groups, Measure, figure
from pipeline.report.page.html import tag
from pipeline.report.page.pairs import ROWS, SOLUTIONS, SOLVABLE, Pairs
from pipeline.report.page.words import Words
from pipeline.report.summary import total

MOST_TIPPED = 20
"""Cards in a heat map whose cells each have a figure."""


class Held(NamedTuple):
    """A card or a pair, and the figures of the rows that hold it."""

    names: tuple[str, ...]
    part: int
    rows: int
    value: float


def single_cards(pairs: Pairs, groups: Groups, say: Words) -> Markup:
    measure = Measure.of(groups)
    cards = _held(pairs, pairs.by_card, measure, say)
    if len({card.value for card in cards}) < 2:
        return NOTHING
    whole = total(groups, measure.key), total(groups, "hands")
    marks = [
        Mark(
            card.names[0],
            card.value,
            RED if Fraction(card.part, card.rows) < Fraction(*whole) else GREEN,
            f"{card.names[0]}: {measure.text(card.part, card.rows)}",
            _rounded(card.value),
        )
        for card in cards
    ]
    notes = [say("cards_note", value=measure.phrase(*whole, say))]
    if pairs.band_width > 1:
        notes.append(say("cards_banded", width=pairs.band_width))
    chart = charts.columns(marks, Axes(say("card_held"), measure.name(say), measure.percent))
    return figure(
        "cards", say, _extremes("card", cards, measure, say), chart, tag("p.note", say.prose(notes))
    )


def pairs_of_cards(pairs: Pairs, groups: Groups, say: Words) -> Markup:
    measure = Measure.of(groups)
    cells = _held(pairs, pairs.by_pair, measure, say)
    if len({cell.value for cell in cells}) < 2:
        return NOTHING
    worst, best = min(cells, key=lambda cell: cell.value), max(cells, key=lambda cell: cell.value)
    tipped, marks = len(pairs.bands) <= MOST_TIPPED, []
    whole = total(groups, measure.key), total(groups, "hands")
    shades = _shades([cell.value for cell in cells], measure.value(*whole))
    for cell, shade in zip(cells, shades, strict=True):
        tip = f"{', '.join(cell.names)}: {measure.text(cell.part, cell.rows)}" if tipped else ""
        label = _rounded(cell.value) if tipped else ""
        for x, y in dict.fromkeys([cell.names, cell.names[::-1]]):
            marks.append(Mark(x, y, RAMP[shade], tip, label))
    legend = tag(
        "p.legend",
        tag("span.name", measure.name(say)),
        measure.text(worst.part, worst.rows),
        tag(
            "span.ramp",
            *(tag("i", style=f"background:{colour}") for colour in RAMP[min(shades) : max(shades) + 1]),
        ),
        measure.text(best.part, best.rows),
    )
    chart = charts.heat_map(marks, _names(pairs, say), Axes(say("one_card"), say("other_card")))
    notes = [say("pairs_note", value=measure.phrase(*whole, say))]
    if len(marks) < len(pairs.bands) ** 2:
        notes.append(say("pairs_blank"))
    sentences = _extremes("pair", cells, measure, say)
    return figure("pairs", say, sentences, chart + legend, tag("p.note", say.prose(notes)))


def _shades(values: list[float], middle: float) -> list[int]:
    """Places in RAMP. Its middle is the figure for all hands, and each side reaches to its extreme."""
    half, below, above = len(RAMP) // 2, middle - min(values), max(values) - middle
    return [
        half
        if value == middle
        else half + round(half * (value - middle) / (below if value < middle else above))
        for value in values
    ]


def _names(pairs: Pairs, say: Words) -> list[str]:
    return [say.span(band[0], band[-1]) for band in pairs.bands]


def _held(pairs: Pairs, totals: Integers, measure: Measure, say: Words) -> list[Held]:
    names, dealt = _names(pairs, say), totals[ROWS] > 0
    parts = totals[SOLVABLE if measure.percent else SOLUTIONS][dealt].tolist()
    return [
        Held(tuple(names[band] for band in bands), part, rows, measure.value(part, rows))
        for bands, part, rows in zip(
            np.argwhere(dealt).tolist(), parts, totals[ROWS][dealt].tolist(), strict=True
        )
    ]


def _extremes(kind: str, held: Sequence[Held], measure: Measure, say: Words) -> list[str]:
    sentences = []
    for end, pick in (("best", max), ("worst", min)):
        leader = pick(held, key=lambda each: each.value)
        tied = [each.names for each in held if each.part * leader.rows == leader.part * each.rows]
        names = [names[0] if kind == "card" else f"({', '.join(names)})" for names in tied]
        value = measure.phrase(leader.part, leader.rows, say)
        sentences.append(say(f"{end}_{kind}", names=say.some(names), value=value))
    return sentences


def _rounded(value: float) -> str:
    """A short label. It is never 100 for a share that falls short of it."""
    if value >= 10_000:
        return f"{value / 1000:,.0f}k"
    return "99+" if 99.5 <= value < 100 else f"{value:.0f}" if value >= 9.95 else f"{value:.1f}"
