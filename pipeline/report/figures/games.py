"""Figures for the index of several runs: how games compare at one size, and how they change with it."""

from collections.abc import Callable, Mapping
from itertools import cycle

from pipeline.report.figures.charts import GREEN, LINE_COLOURS, Axes, Mark, line_chart, ranking_chart
from pipeline.report.figures.figure import Figure
from pipeline.report.stats.games import Game
from pipeline.report.stats.groups import Rate
from pipeline.report.words import Words, format_mean, format_rate

Lines = Mapping[str, Mapping[int, Rate]]
"""A rate for each size, for each game's label."""


def game_figures(games: Mapping[str, Game], say: Words) -> list[Figure]:
    """Return the figures that these games, given by label, have the data for."""
    shares, means = {}, {}
    for label, game in games.items():
        shares[label] = {size: each.of_hands for size, each in game.sizes.items()}
        rates = {size: each.mean_solutions for size, each in game.sizes.items()}
        means[label] = {size: rate for size, rate in rates.items() if rate and rate.part}  # for a log scale
    share_lines, mean_lines = _with_several_sizes(shares), _with_several_sizes(means)
    colours = dict(zip(share_lines, cycle(LINE_COLOURS)))
    # The line chart already compares the games that have several sizes.
    lone_sizes = {size for label, rates in shares.items() if label not in share_lines for size in rates}
    figures = [_ranking_figure(shares, size, say) for size in sorted(lone_sizes)]
    figures += [_share_figure(share_lines, colours, say), _mean_figure(mean_lines, colours, say)]
    return [figure for figure in figures if figure]


def _with_several_sizes(lines: Lines) -> Lines:
    return {label: rates for label, rates in lines.items() if len(rates) > 1}


def _ranking_figure(shares: Lines, size: int, say: Words) -> Figure | None:
    rates = {label: each[size] for label, each in shares.items() if size in each}
    ranked = sorted(rates, key=lambda label: -rates[label].exact)
    easiest, hardest = rates[ranked[0]], rates[ranked[-1]]
    if easiest.exact == hardest.exact:
        return None
    sentences = []
    for phrase, rate in (("easiest_game", easiest), ("hardest_game", hardest)):
        tied = [say("quoted", name=label) for label in ranked if rates[label].exact == rate.exact]
        sentences.append(say(phrase, names=tied, value=say.rate(rate)))
    marks = [Mark(rates[label].value, label, GREEN, label=format_rate(rates[label])) for label in ranked]
    chart = ranking_chart(marks, Axes(say("tile_of_hands"), say("game_name")))
    return Figure("games", sentences, chart, title=say("ask_games", cards=say.cards(size)))


def _share_figure(lines: Lines, colours: Mapping[str, str], say: Words) -> Figure | None:
    if len({rate.exact for rates in lines.values() for rate in rates.values()}) < 2:
        return None
    sentences = [
        say("game_shares", **_line_ends(label, rates, format_rate, say)) for label, rates in lines.items()
    ]
    series = _series(lines, colours, format_rate, say)
    return Figure("sizes", sentences, line_chart(series, Axes(say("cards_in_hand"), say("tile_of_hands"))))


def _mean_figure(lines: Lines, colours: Mapping[str, str], say: Words) -> Figure | None:
    if not lines:
        return None
    sentences = []
    for label, rates in lines.items():
        few, many = min(rates), max(rates)
        growth = (rates[many].value / rates[few].value) ** (1 / (many - few))
        ends = _line_ends(label, rates, format_mean, say)
        sentences.append(say("game_means", growth=f"{growth:,.1f}", **ends))
    series = _series(lines, colours, format_mean, say)
    chart = line_chart(series, Axes(say("cards_in_hand"), say("mean_solutions"), percent=False))
    return Figure("growth", sentences, chart, [say("powers_of_ten")])


def _line_ends(
    label: str, rates: Mapping[int, Rate], format_value: Callable[[Rate], str], say: Words
) -> dict[str, str]:
    """Return the values for a sentence about a game's smallest size and its largest."""
    few, many = min(rates), max(rates)
    return {
        "name": say("quoted", name=label),
        "few": say.cards(few),
        "many": say.cards(many),
        "first": format_value(rates[few]),
        "last": format_value(rates[many]),
    }


def _series(
    lines: Lines, colours: Mapping[str, str], format_value: Callable[[Rate], str], say: Words
) -> dict[str, list[Mark]]:
    return {
        label: [
            Mark(size, rate.value, colours[label], f"{label} · {say.cards(size)}: {format_value(rate)}")
            for size, rate in rates.items()
        ]
        for label, rates in lines.items()
    }
