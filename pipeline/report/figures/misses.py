"""Figures on near misses and first misses. summary.md reuses their sentences."""

from collections.abc import Mapping

from pipeline.report.figures.charts import Axes, column_chart
from pipeline.report.figures.figure import CaptionTable, Figure
from pipeline.report.figures.histograms import hand_share_chart, share_column
from pipeline.report.stats.misses import BIN_NAMES, FirstMisses, NearMisses
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.words import Words, format_share


def distance_sentences(misses: NearMisses, say: Words) -> list[str]:
    if not misses.furthest:
        return []
    count, unsolvable = int(misses.rows_by_bin[0]), misses.unsolvable
    share = format_share(count, unsolvable)
    sentences = [say("misses_by_one", count=count, unsolvable=unsolvable, share=share)]
    if count < misses.rows_by_bin.sum():
        furthest = {key: str(value) for key, value in misses.furthest.items()}
        sentences.append(say("misses_furthest", **furthest))
    return sentences


def lowest_missed_target_sentences(misses: NearMisses, say: Words) -> list[str]:
    """Describe the lowest of the job's targets that hands miss, for a run without `first_miss`."""
    counts = misses.first_misses()
    if not counts or not misses.latest_first_miss:
        return []
    latest = {key: str(value) for key, value in misses.latest_first_miss.items()}
    if misses.n_hands == 1:
        return [say("first_miss_only", **latest)]
    sentences = [_most_common_sentence(counts, misses.n_hands, say)]
    if len(counts) > 1:
        sentences.append(say("first_miss_latest", **latest))
    if misses.hands_without_miss:
        sentences.append(say("first_miss_never", count=misses.hands_without_miss))
    return sentences


def highest_first_miss_sentences(misses: FirstMisses, say: Words) -> list[str]:
    """Describe the highest and the most common value of the column `first_miss`."""
    counts, best = misses.hands_by_miss, misses.furthest[0]
    latest = {"hand": best["hand"], "target": str(best["first_miss"])}
    if counts.total() == 1:
        return [say("first_miss_only", **latest)]
    sentences = [say("furthest_best", **latest)] if len(counts) > 1 else []
    return [*sentences, _most_common_sentence(counts, counts.total(), say)]


def _most_common_sentence(counts: Mapping[int, int], n_hands: int, say: Words) -> str:
    max_hands = max(counts.values())
    tied = [str(number) for number, hands in sorted(counts.items()) if hands == max_hands]
    most_common = say.join_tied(tied)
    return say("first_miss_common", targets=most_common, share=format_share(max_hands, n_hands))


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
    if first_misses := stats.first_misses:
        counts: Mapping[int, int] = first_misses.hands_by_miss
        numbers = range(min(counts), max(counts) + 1)
        chart, notes = hand_share_chart(counts, numbers, sum(counts.values()), say("first_miss"), say)
        rows = [(row["hand"], row["first_miss"]) for row in first_misses.furthest]
        table = CaptionTable([say("hand"), say("first_miss")], rows, [1]) if len(counts) > 1 else None
        sentences = highest_first_miss_sentences(first_misses, say)
        return Figure("furthest", sentences, chart, [say("furthest_note"), *notes], table=table)
    misses = stats.near_misses
    if not misses or not (counts := misses.first_misses()):
        return None
    targets = [target for target in misses.targets if min(counts) <= target <= max(counts)]
    chart, notes = hand_share_chart(counts, targets, misses.n_hands, say("first_miss"), say)
    sentences = lowest_missed_target_sentences(misses, say)
    return Figure("first_miss", sentences, chart, [say("first_miss_note"), *notes])
