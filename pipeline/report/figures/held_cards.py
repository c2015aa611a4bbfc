"""Figures that show which cards, and which pairs of cards, help or hurt the hand that holds them."""

from collections.abc import Sequence
from math import comb

from pipeline.report.figures.charts import GREEN, ORANGE, RAMP, Axes, Mark, column_chart, heat_map
from pipeline.report.figures.figure import CellValues, ColourScale, Figure
from pipeline.report.stats.card_totals import CardRates, CardTotals
from pipeline.report.stats.groups import Measure, Rate
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.words import Words, format_rate, format_span

MAX_LABELLED_CARDS = 20
"""A heat map of more cards than this has no cell labels, and its tooltips need JavaScript."""


def card_figure(stats: SizeStats, say: Words) -> Figure | None:
    measure = Measure.for_groups(stats.groups)
    rates, overall = stats.card_totals.card_rates(measure), measure.rate(stats.groups)
    if _all_equal(rates):
        return None
    names, marks = _band_names(stats.card_totals), []
    for (band,), rate in rates.items():
        colour = ORANGE if rate.exact < overall.exact else GREEN
        tooltip = f"{names[band]}: {format_rate(rate)}"
        marks.append(Mark(names[band], rate.value, colour, tooltip, _short_label(rate)))
    notes = [say.measure_note(measure), say("cards_note")]
    if stats.card_totals.band_width > 1:
        notes.append(say("cards_banded", width=stats.card_totals.band_width))
    notes.append(say("overall", value=say.rate(overall)))
    if any(mark.colour == ORANGE for mark in marks):
        notes.append(say("cards_below"))
    chart = column_chart(marks, Axes(say("card_held"), say.measure(measure), measure.percent))
    return Figure("cards", _best_and_worst("card", rates, names, say), chart, notes)


def pair_figure(stats: SizeStats, say: Words) -> Figure | None:
    measure = Measure.for_groups(stats.groups)
    rates, overall = stats.card_totals.pair_rates(measure), measure.rate(stats.groups)
    if _all_equal(rates):
        return None
    names, marks = _band_names(stats.card_totals), []
    labelled = len(names) <= MAX_LABELLED_CARDS
    shades = _shades([rate.value for rate in rates.values()], overall.value)
    for (bands, rate), shade in zip(rates.items(), shades, strict=True):
        low, high = (names[band] for band in bands)
        tooltip, label = (f"{low}, {high}: {format_rate(rate)}", _short_label(rate)) if labelled else ("", "")
        marks.append(Mark(low, high, RAMP[shade], tooltip, label))
        if low != high:
            marks.append(Mark(high, low, RAMP[shade], tooltip, label))
    best, worst = _extremes(rates)
    colours = RAMP[min(shades) : max(shades) + 1]
    return Figure(
        "pairs",
        _best_and_worst("pair", rates, names, say),
        heat_map(marks, names, Axes(say("one_card"), say("other_card"))),
        [say.measure_note(measure), *_pair_notes(stats.card_totals, rates, overall, say)],
        colour_scale=ColourScale(say.measure(measure), format_rate(worst), colours, format_rate(best)),
        cell_values=_cell_values(rates, names),
    )


def _pair_notes(card_totals: CardTotals, rates: CardRates, overall: Rate, say: Words) -> list[str]:
    if card_totals.band_width > 1:
        notes = [say("cards_banded", width=card_totals.band_width), say("pairs_of_bands")]
    else:
        notes = [say("pairs_note")]
        if any(low == high for low, high in rates):
            notes.append(say("pairs_diagonal"))
    if len(rates) < comb(len(card_totals.bands) + 1, 2):
        notes.append(say("pairs_blank"))
    return [*notes, say("pairs_colours"), say("overall", value=say.rate(overall))]


def _cell_values(rates: CardRates, names: Sequence[str]) -> CellValues:
    texts = {bands: format_rate(rate) for bands, rate in rates.items()}
    rows = [[texts.get((low, high), "") for low in range(high + 1)] for high in range(len(names))]
    return CellValues(names, rows)


def _all_equal(rates: CardRates) -> bool:
    return len({rate.value for rate in rates.values()}) < 2


def _band_names(card_totals: CardTotals) -> list[str]:
    return [format_span(band[0], band[-1]) for band in card_totals.bands]


def _extremes(rates: CardRates) -> tuple[Rate, Rate]:
    """Return the highest rate and the lowest."""
    return max(rates.values(), key=lambda rate: rate.value), min(rates.values(), key=lambda rate: rate.value)


def _best_and_worst(kind: str, rates: CardRates, names: Sequence[str], say: Words) -> list[str]:
    """Return a sentence for each end of the ranking. `kind` is "card" or "pair"."""
    sentences = []
    for end, extreme in zip(("best", "worst"), _extremes(rates), strict=True):
        keys = [key for key, rate in rates.items() if rate.part * extreme.whole == extreme.part * rate.whole]
        tied = [", ".join(names[band] for band in bands) for bands in keys]
        labels = [f"({pair})" for pair in tied] if kind == "pair" else tied
        sentences.append(say(f"{end}_{kind}", names=labels, value=say.rate(extreme)))
    return sentences


def _shades(values: list[float], overall: float) -> list[int]:
    """Return each value's index in RAMP. `overall` maps to the middle, and the extremes to the two ends."""
    middle, below, above = len(RAMP) // 2, overall - min(values), max(values) - overall
    ranges = [(below if value < overall else above) or 1 for value in values]
    return [
        middle + round(middle * (value - overall) / span) for value, span in zip(values, ranges, strict=True)
    ]


def _short_label(rate: Rate) -> str:
    """Format a rate in very few characters. A share below 100 is never rounded up to 100."""
    value = rate.value
    if value >= 10_000:
        return f"{value / 1000:,.0f}k"
    if 99.5 <= value < 100:
        return "99+"
    return f"{value:.0f}" if value >= 9.95 else f"{value:.1f}"
