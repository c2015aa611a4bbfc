"""Figures for the index of several runs: how a game changes with the size of the hand."""

from collections.abc import Mapping
from itertools import cycle, groupby

from pipeline.report.figures.charts import LINE_COLOURS, Axes, Mark, line_chart
from pipeline.report.figures.figure import CaptionTable, Figure
from pipeline.report.stats.groups import Groups, share_of_hands, total
from pipeline.report.words import Words, format_number, format_rate, truncate_text
from pipeline.store.run_folder import RunFolder

GroupsByGame = dict[str, dict[int, Groups]]
"""The groups of each size, for each game. The key is a label made from the names of the game's runs."""


def growth_figures(runs: Mapping[str, RunFolder], groups: Mapping[str, Groups], say: Words) -> list[Figure]:
    games = _groups_by_game(runs, groups)
    colours = dict(zip(games, cycle(LINE_COLOURS)))
    shares: dict[str, list[Mark]] = {name: [] for name in games}
    counts: dict[str, list[Mark]] = {name: [] for name in games}
    for name, sizes in games.items():
        for size, size_groups in sizes.items():
            label, share = f"{name} · {say.cards(size)}", share_of_hands(size_groups)
            shares[name].append(Mark(size, share.value, colours[name], f"{label}: {format_rate(share)}"))
            if "n_distinct" in size_groups[0] and (count := total(size_groups, "n_distinct")):
                counts[name].append(Mark(size, count, colours[name], f"{label}: {format_number(count)}"))
    name, sizes = max(games.items(), key=lambda game: len(game[1]))
    rates = {size: format_rate(share_of_hands(size_groups)) for size, size_groups in sizes.items()}
    rows = [[size, format_number(total(sizes[size], "unsolvable")), rates[size]] for size in sizes]
    table = CaptionTable([say(key) for key in ("n_cards", "unsolvable", "share_solvable")], rows)
    few, many = min(sizes), max(sizes)
    ends = {"first": rates[few], "last": rates[many]}
    change = say("sizes_change", few=say.cards(few), many=say.cards(many), **ends)
    sentences = [say("of_runs", names=name), change] if few < many else [say("one_size_each")]
    chart = line_chart(shares, Axes(say("cards_in_hand"), say("share_solvable")))
    notes = [say("line_is_a_game")]
    figures = [Figure("sizes", sentences, chart, notes, table=table if few < many else None)]
    if counts := {name: marks for name, marks in counts.items() if marks}:
        figures.append(_count_figure(counts, say))
    return figures


def _count_figure(counts: dict[str, list[Mark]], say: Words) -> Figure:
    name, marks = max(counts.items(), key=lambda game: len(game[1]))
    sentences = [say("of_runs", names=name)]
    first, last = marks[0], marks[-1]
    if len(marks) > 1:
        growth = (last.y / first.y) ** (1 / (last.x - first.x))
        few, many = say.cards(first.x), say.cards(last.x)
        sentences.append(say("counts_grow", growth=f"{growth:,.1f}", few=few, many=many))
    rows = [[mark.x, format_number(mark.y)] for mark in marks]
    table = CaptionTable([say("n_cards"), say("n_distinct")], rows)
    chart = line_chart(counts, Axes(say("cards_in_hand"), say("n_distinct"), percent=False))
    return Figure("growth", sentences, chart, [say("powers_of_ten")], table=table)


def _groups_by_game(runs: Mapping[str, RunFolder], groups: Mapping[str, Groups]) -> GroupsByGame:
    """Merge runs with the same deck, targets and rules. If two have a size, prefer one with counts."""
    names_by_game: dict[object, list[str]] = {}
    for name, run in runs.items():
        spec = run.manifest.spec
        names_by_game.setdefault((spec.deck, spec.targets, spec.rules), []).append(name)
    games: GroupsByGame = {}
    for names in names_by_game.values():
        names.sort(key=lambda name: runs[name].manifest.spec.sizes)
        sizes: dict[int, Groups] = {}
        for name in sorted(names, key=lambda name: "n_distinct" in groups[name][0]):
            for size, size_groups in groupby(groups[name], lambda group: group["n_cards"]):
                sizes[size] = list(size_groups)
        label = " … ".join(truncate_text(name, 40) for name in dict.fromkeys([names[0], names[-1]]))
        games[label if label not in games else names[0]] = dict(sorted(sizes.items()))
    return games
