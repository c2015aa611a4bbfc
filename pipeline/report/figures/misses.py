"""How far off the unsolvable rows are, and which target a hand misses first. summary.md says the same."""

from collections.abc import Mapping, Sequence
from math import ceil

from pipeline.report.figures.charts import GREEN, Axes, Mark, column_chart
from pipeline.report.figures.figure import CaptionTable, Figure
from pipeline.report.figures.geometry import Drawing
from pipeline.report.stats.misses import BIN_NAMES, FirstMisses, NearMisses
from pipeline.report.stats.survey import Survey
from pipeline.report.words import Words, share_text, short_share, span_text

MOST_COLUMNS = 40
"""If the first misses are spread over more targets than this, each column pools several."""


def distance_sentences(misses: NearMisses, say: Words) -> list[str]:
    if not misses.furthest:
        return []
    count, unsolvable = int(misses.rows_by_bin[0]), misses.unsolvable
    sentences = [
        say("misses_by_one", count=count, unsolvable=unsolvable, share=share_text(count, unsolvable))
    ]
    if count < unsolvable:
        sentences.append(
            say("misses_furthest", **{key: str(value) for key, value in misses.furthest.items()})
        )
    return sentences


def first_miss_sentences(misses: NearMisses, say: Words) -> list[str]:
    counts = misses.first_misses()
    if not counts or not misses.latest:
        return []
    latest = {key: str(value) for key, value in misses.latest.items()}
    if misses.n_hands == 1:
        return [say("first_miss_only", **latest)]
    sentences = [_commonest(counts, misses.n_hands, say)]
    if len(counts) > 1:
        sentences.append(say("first_miss_latest", **latest))
    if misses.never_missing:
        sentences.append(say("first_miss_never", count=misses.never_missing))
    return sentences


def furthest_sentences(misses: FirstMisses, say: Words) -> list[str]:
    counts, best = misses.hands_by_miss, misses.furthest[0]
    latest = {"hand": best["hand"], "target": str(best["first_miss"])}
    if counts.total() == 1:
        return [say("first_miss_only", **latest)]
    return [say("furthest_best", **latest)] * (len(counts) > 1) + [_commonest(counts, counts.total(), say)]


def _commonest(counts: Mapping[int, int], n_hands: int, say: Words) -> str:
    most = max(counts.values())
    commonest = say.tied([str(number) for number, hands in sorted(counts.items()) if hands == most])
    return say("first_miss_common", targets=commonest, share=share_text(most, n_hands))


def distance_figure(survey: Survey, say: Words) -> Figure | None:
    misses = survey.near_misses
    if not misses or not misses.unsolvable:
        return None
    sentences, rows = distance_sentences(misses, say), misses.distances()
    if len(rows) < 2:
        return Figure("misses", sentences, [], [say("misses_note")])
    names = BIN_NAMES[: BIN_NAMES.index([*rows][-1]) + 1]
    marks = [_column(name.replace("-", "–"), rows.get(name, 0), misses.unsolvable) for name in names]
    chart = column_chart(marks, Axes(say("distance"), say("share_of_unsolvable")))
    return Figure("misses", sentences, chart, [say("misses_note")])


def first_miss_figure(survey: Survey, say: Words) -> Figure | None:
    """A run without the column `first_miss` can still tell which of its own targets a hand misses first."""
    if true_misses := survey.first_misses:
        counts: Mapping[int, int] = true_misses.hands_by_miss
        numbers = range(min(counts), max(counts) + 1)
        chart, notes = _first_miss_chart(counts, numbers, sum(counts.values()), say)
        rows = [(row["hand"], row["first_miss"]) for row in true_misses.furthest]
        table = CaptionTable([say("hand"), say("first_miss")], rows, [1]) if len(counts) > 1 else None
        sentences = furthest_sentences(true_misses, say)
        return Figure("furthest", sentences, chart, [say("furthest_note"), *notes], table=table)
    misses = survey.near_misses
    if not misses or not (counts := misses.first_misses()):
        return None
    targets = [target for target in misses.targets if min(counts) <= target <= max(counts)]
    chart, notes = _first_miss_chart(counts, targets, misses.n_hands, say)
    return Figure("first_miss", first_miss_sentences(misses, say), chart, [say("first_miss_note"), *notes])


def _first_miss_chart(
    counts: Mapping[int, int], numbers: Sequence[int], n_hands: int, say: Words
) -> tuple[list[Drawing], list[str]]:
    """The chart, and a note if its columns are pooled."""
    if len(counts) < 2:
        return [], []
    width = ceil(len(numbers) / MOST_COLUMNS)
    marks = [
        _column(span_text(pool[0], pool[-1]), sum(counts.get(number, 0) for number in pool), n_hands)
        for pool in (numbers[start : start + width] for start in range(0, len(numbers), width))
    ]
    notes = [say("misses_pooled", step=width)] if width > 1 else []
    return column_chart(marks, Axes(say("first_miss"), say("share_of_hands"))), notes


def _column(name: str, count: int, whole: int) -> Mark:
    return Mark(name, 100 * count / whole, GREEN, f"{name}: {count:,}", short_share(count, whole))
