"""The figure that shows which targets are easiest, and whether 24 is special."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import ceil

from pipeline.report.figures.charts import DARK_GREEN, GOLD, GREEN, Axes, Mark, column_chart, dot_chart
from pipeline.report.figures.figure import Aside, CaptionTable, Figure
from pipeline.report.figures.geometry import Drawing
from pipeline.report.figures.rankings import Ranking, side_by_side, with_unlisted_ties
from pipeline.report.stats.groups import Groups, Measure, Rate
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.words import Words, format_rate, format_span

MAX_COLUMNS = 120
"""More targets than this are drawn as dots."""

MAX_DOTS = 1000
"""With more targets than this, each dot pools several neighbours."""

_TABLE_ROWS = 5
_NEIGHBOURS = 3  # of 24, on each side


def target_figure(stats: SizeStats, say: Words) -> Figure | None:
    groups, measure = stats.groups, Measure.for_groups(stats.groups)
    easiest, hardest = _extreme_groups(groups, measure.key, max), _extreme_groups(groups, measure.key, min)
    if len(easiest) == len(groups) or (stats.has_one_hand and measure.percent):
        return None
    pool_size = ceil(len(groups) / (MAX_DOTS // stats.limit_divisor))
    notes = [say.measure_note(measure), say("targets_flagged")]
    if pool_size > 1:
        notes.append(say("targets_pooled", step=pool_size))
    highlighted = {easiest[0]["target"]: DARK_GREEN, hardest[0]["target"]: DARK_GREEN, 24: GOLD}
    sentences = [_targets_sentence("easiest_target", easiest, measure, say)]
    sentences.append(_targets_sentence("hardest_target", hardest, measure, say))
    chart = _chart(groups, pool_size, highlighted, measure, say)
    table = _table(groups, measure, say) if len(groups) >= 2 * _TABLE_ROWS else None
    return Figure("targets", sentences, chart, notes, _aside_on_24(groups, measure, say), table)


def _extreme_groups(groups: Groups, key: str, extreme: Callable[[Iterable[int]], int]) -> Groups:
    """Return all the groups that tie for the extreme value of a key. `extreme` is `max` or `min`."""
    value = extreme(group[key] for group in groups)
    return [group for group in groups if group[key] == value]


def _targets_sentence(phrase: str, groups: Groups, measure: Measure, say: Words) -> str:
    return say(phrase, names=[str(group["target"]) for group in groups], value=say.rate(measure.rate(groups)))


def _table(groups: Groups, measure: Measure, say: Words) -> CaptionTable:
    """Tabulate the easiest and hardest few targets. In a tie the lower comes first, as in the caption."""
    counts, n_hands = Counter(group[measure.key] for group in groups), groups[0]["hands"]

    def end(sign: int) -> Ranking:
        ranked = sorted(groups, key=lambda group: sign * group[measure.key])[:_TABLE_ROWS]
        top = [(str(group["target"]), group[measure.key]) for group in ranked]
        return with_unlisted_ties(top, counts, "tied_targets", say)

    rows = side_by_side(end(-1), end(1), lambda score: format_rate(Rate(score, n_hands, measure.percent)))
    return CaptionTable([say("easiest"), "", say("hardest"), ""], rows, bold_columns=(0, 2))


def _chart(
    groups: Groups, pool_size: int, highlighted: dict[int, str], measure: Measure, say: Words
) -> list[Drawing]:
    """Draw the targets. `highlighted` maps each target that gets a callout to its colour."""

    def mark(pool: Groups) -> Mark:
        first, rate = pool[0]["target"], measure.rate(pool)
        tooltip = f"{format_span(first, pool[-1]['target'])}: {format_rate(rate)}"
        if len(pool) == 1 and first in highlighted:
            return Mark(first, rate.value, highlighted[first], tooltip, callout=str(first))
        return Mark(first, rate.value, GREEN, tooltip)

    axes = Axes(say("target"), say.measure(measure), measure.percent)
    if len(groups) <= MAX_COLUMNS:
        return column_chart([mark([group])._replace(x=str(group["target"])) for group in groups], axes)
    pools = [mark(groups[start : start + pool_size]) for start in range(0, len(groups), pool_size)]
    # A highlighted target has a dot of its own even where the others are pooled. It is drawn on top.
    on_top = [mark([group]) for group in groups if group["target"] in highlighted]
    return dot_chart([pool for pool in pools if not pool.callout] + on_top, axes)


def _aside_on_24(groups: Groups, measure: Measure, say: Words) -> Aside | None:
    key, index = measure.key, next((i for i, group in enumerate(groups) if group["target"] == 24), None)
    if index is None:
        return None
    smaller, group_24, larger = groups[:index], groups[index], groups[index + 1 :]
    neighbours = [*smaller[-_NEIGHBOURS:], *larger[:_NEIGHBOURS]]
    rank = 1 + sum(group[key] > group_24[key] for group in groups)
    n_tied = sum(group[key] == group_24[key] for group in groups)
    if rank == 1:
        verdict = "24_best" if n_tied == 1 else "24_tied"
    else:
        verdict = "24_peak" if all(group_24[key] > group[key] for group in neighbours) else "24_plain"
    rate_of_24, nearby_rate = say.rate(measure.rate([group_24])), say.rate(measure.rate(neighbours))
    near = say("comma").join(str(group["target"]) for group in neighbours)
    sentences = [
        say(verdict, measure=say("by_share" if measure.percent else "by_mean"), count=n_tied),
        say("24_rank" if n_tied == 1 else "24_rank_tied", rank=rank, targets=len(groups), value=rate_of_24),
        say("24_neighbours", near=near, count=len(neighbours), value=nearby_rate),
    ]
    if rank > 1 and larger and all(group_24[key] > group[key] for group in larger):
        sentences.append(say("24_last"))
    most_often_made = _extreme_groups(groups, "solvable", max)
    if not measure.percent and group_24 not in most_often_made:
        sentences.append(_targets_sentence("24_made_less_often", most_often_made, Measure("solvable"), say))
    return Aside(say("ask_24"), sentences)
