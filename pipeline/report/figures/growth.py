"""How the game changes with the size of the hand, over several runs."""

from collections.abc import Mapping
from itertools import cycle, groupby

from pipeline.report.figures.charts import LINE_COLOURS, Axes, Mark, line_chart
from pipeline.report.figures.figure import CaptionTable, Figure
from pipeline.report.stats.groups import Groups, total
from pipeline.report.stats.rates import by_hand
from pipeline.report.words import Words, commas, rate_text, shortened
from pipeline.store.run_folder import RunFolder

Lines = dict[str, dict[int, Groups]]
"""For each game, the groups of each of its sizes. A game is named after its runs."""


def growth_figures(runs: Mapping[str, RunFolder], groups: Mapping[str, Groups], say: Words) -> list[Figure]:
    lines = _lines(runs, groups)
    colours = dict(zip(lines, cycle(LINE_COLOURS)))
    shares = {
        name: [
            Mark(
                size,
                by_hand(own).value,
                colours[name],
                f"{name} · {say.cards(size)}: {rate_text(by_hand(own))}",
            )
            for size, own in sizes.items()
        ]
        for name, sizes in lines.items()
    }
    counts = {
        name: [
            Mark(size, count, colours[name], f"{name} · {say.cards(size)}: {commas(count)}")
            for size, own in sizes.items()
            if "n_distinct" in own[0] and (count := total(own, "n_distinct"))
        ]
        for name, sizes in lines.items()
    }
    name, sizes = max(lines.items(), key=lambda line: len(line[1]))
    rows = [[size, commas(total(own, "unsolvable")), rate_text(by_hand(own))] for size, own in sizes.items()]
    table = CaptionTable([say(key) for key in ("n_cards", "unsolvable", "share_solvable")], rows)
    few, many = min(sizes), max(sizes)
    ends = {"first": rate_text(by_hand(sizes[few])), "last": rate_text(by_hand(sizes[many]))}
    change = say("sizes_change", few=say.cards(few), many=say.cards(many), **ends)
    sentences = [say("of_runs", names=name), change] if few < many else [say("one_size_each")]
    chart = line_chart(shares, Axes(say("cards_in_hand"), say("share_solvable")))
    figures = [
        Figure("sizes", sentences, chart, [say("line_is_a_game")], table=table if few < many else None)
    ]
    if counts := {name: marks for name, marks in counts.items() if marks}:
        figures.append(_count_figure(counts, say))
    return figures


def _count_figure(counts: dict[str, list[Mark]], say: Words) -> Figure:
    name, marks = max(counts.items(), key=lambda line: len(line[1]))
    sentences, (first, *_), last = [say("of_runs", names=name)], marks, marks[-1]
    if len(marks) > 1:
        growth = (last.y / first.y) ** (1 / (last.x - first.x))
        sentences.append(
            say("counts_grow", growth=f"{growth:,.1f}", few=say.cards(first.x), many=say.cards(last.x))
        )
    table = CaptionTable([say("n_cards"), say("n_distinct")], [[mark.x, commas(mark.y)] for mark in marks])
    chart = line_chart(counts, Axes(say("cards_in_hand"), say("n_distinct"), percent=False))
    return Figure("growth", sentences, chart, [say("powers_of_ten")], table=table)


def _lines(runs: Mapping[str, RunFolder], groups: Mapping[str, Groups]) -> Lines:
    """Runs with the same deck, targets and rules are one game. For each size, one with counts wins."""
    names_by_game: dict[object, list[str]] = {}
    for name, run in runs.items():
        spec = run.manifest.spec
        names_by_game.setdefault((spec.deck, spec.targets, spec.rules), []).append(name)
    lines: Lines = {}
    for names in names_by_game.values():
        names.sort(key=lambda name: runs[name].manifest.spec.sizes)
        sizes: dict[int, Groups] = {}
        for name in sorted(names, key=lambda name: "n_distinct" in groups[name][0]):
            sizes |= {size: list(own) for size, own in groupby(groups[name], lambda group: group["n_cards"])}
        label = " … ".join(shortened(name, 40) for name in dict.fromkeys([names[0], names[-1]]))
        lines[label if label not in lines else names[0]] = dict(sorted(sizes.items()))
    return lines
