"""Figures on near misses and first misses. summary.md reuses their sentences."""

from collections.abc import Mapping

from pipeline.report.figures.charts import Axes, column_chart
from pipeline.report.figures.figure import CaptionTable, Figure
from pipeline.report.figures.histograms import Pools, hand_share_chart, pool_counts, share_column
from pipeline.report.figures.rankings import with_unlisted_ties
from pipeline.report.stats.misses import BIN_NAMES, NearMisses
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.words import Words, format_share


def distance_sentences(misses: NearMisses, say: Words) -> list[str]:
    if not misses.furthest:
        return []
    hand, target, nearest = (misses.furthest[key] for key in ("hand", "target", "nearest"))
    sentences = [say.part_of("misses_by_one", int(misses.rows_by_bin[0]), misses.unsolvable)]
    if (distance := abs(nearest - target)) > 1:
        puzzle = {"hand": say.hand_in_sentence(hand), "target": str(target), "nearest": str(nearest)}
        sentences.append(say("misses_furthest", distance=distance, **puzzle))
    return sentences


def distance_figure(stats: SizeStats, say: Words) -> Figure | None:
    misses = stats.near_misses
    if not misses or not misses.furthest:
        return None
    sentences, rows = distance_sentences(misses, say), misses.distances()
    if len(rows) < 2:
        return Figure("misses", sentences, [], [say("misses_note")])
    names = BIN_NAMES[: BIN_NAMES.index([*rows][-1]) + 1]
    marks = [share_column(name.replace("-", "–"), rows.get(name, 0), misses.unsolvable) for name in names]
    chart = column_chart(marks, Axes(say("distance"), say("share_of_unsolvable")))
    return Figure("misses", sentences, chart, [say("misses_note")])


def first_miss_figure(stats: SizeStats, say: Words) -> Figure | None:
    """Chart the column `first_miss`, or without it, the lowest of the job's targets that each hand misses."""
    n_hands, table = stats.groups[0]["hands"], None
    if stats.first_misses:
        name, counts = "furthest", dict(stats.first_misses.hands_by_miss)
        pools = pool_counts(counts, range(min(counts), max(counts) + 1))
        highest = stats.first_misses.furthest[0]
        if len(counts) > 1:
            top = [(say.hand(row["hand"]), row["first_miss"]) for row in stats.first_misses.furthest]
            rows = with_unlisted_ties(top, counts, "tied_hands", say)
            table = CaptionTable([say("hand"), say("first_miss")], rows, [1])
    elif (misses := stats.near_misses) and misses.latest_first_miss and misses.first_misses():
        name, counts = "first_miss", misses.first_misses()
        pools = pool_counts(counts, [each for each in misses.targets if min(counts) <= each <= max(counts)])
        highest = misses.latest_first_miss
    else:
        return None
    chart, notes = hand_share_chart(pools, n_hands, say("first_miss"), say)
    sentences = _first_miss_sentences(counts, pools, highest["hand"], n_hands, say)
    return Figure(name, sentences, chart, [say(f"{name}_note"), *notes], table=table)


def _first_miss_sentences(
    counts: Mapping[int, int], pools: Pools, best_hand: str, n_hands: int, say: Words
) -> list[str]:
    """Describe the highest first miss, which `best_hand` has, and the tallest columns of the chart."""
    highest = max(counts)
    best = {"hand": say.hand_in_sentence(best_hand), "target": str(highest), "count": counts[highest]}
    if counts[highest] == n_hands:
        return [say("first_miss_only" if n_hands == 1 else "first_miss_same", **best)]
    sentences = [say("first_miss_highest", **best)]
    max_hands = max(pools.hands.values())
    tallest = [name for name, hands in pools.hands.items() if hands == max_hands]
    if max_hands > 1 and tallest != [str(highest)]:
        phrase = "first_miss_common" if pools.width == 1 else "first_miss_common_range"
        sentences.append(say(phrase, names=tallest, share=format_share(max_hands, n_hands)))
    if n_without_miss := n_hands - sum(counts.values()):
        sentences.append(say("first_miss_never", count=n_without_miss))
    return sentences
