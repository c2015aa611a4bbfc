"""The figure that shows which hands make the most targets, and which the fewest. summary.md reuses it."""

from itertools import zip_longest

from pipeline.report.figures.figure import CaptionTable, Figure
from pipeline.report.figures.histograms import hand_share_chart
from pipeline.report.stats.row_chunk import Row
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.stats.targets_made import TargetsMade
from pipeline.report.words import Words, format_number, format_share


def targets_made_figure(stats: SizeStats, say: Words) -> Figure | None:
    made = stats.targets_made
    if not made:
        return None
    counts = made.distribution()
    fewest, most, n_hands = min(counts), max(counts), sum(counts.values())
    if fewest == most:
        phrase = "made_by_only_hand" if stats.has_one_hand else "made_by_each_hand"
        sentence = say(phrase, hand=_unbroken(made.best[0]), made=most, count=made.n_targets)
        return Figure("targets_made", [sentence], [])

    def describe_extreme(phrase: str, row: Row) -> str:
        n_tied = counts[row["targets"]]
        names = say("sole_hand", hand=_unbroken(row)) if n_tied == 1 else say("tied_hands", count=n_tied)
        return say(phrase, names=names, made=row["targets"], count=made.n_targets)

    if most == made.n_targets:
        share = format_share(counts[most], n_hands)
        sentences = [say("made_all", count=counts[most], hands=n_hands, share=share)]
    else:
        sentences = [describe_extreme("made_most", made.best[0])]
    sentences.append(describe_extreme("made_fewest", made.worst[0]))
    numbers = range(most, fewest - 1, -1)  # descending, as a smaller pool at the top would look like a dip
    chart, notes = hand_share_chart(counts, numbers, n_hands, say("targets_made"), say)
    return Figure("targets_made", sentences, chart, [say("made_note"), *notes], table=_table(made, say))


def _unbroken(row: Row) -> str:
    """Return a row's hand with no-break spaces, so that it stays on one line of a sentence."""
    return str(row["hand"]).replace(" ", "\N{NO-BREAK SPACE}")


def _table(made: TargetsMade, say: Words) -> CaptionTable:
    def column(rows: list[Row], other_end: Row) -> list[list[str]]:
        # A hand that ties for one end of the ranking does not belong at the other.
        kept = [row for row in rows if row["targets"] != other_end["targets"]]
        return [[row["hand"], format_number(row["targets"])] for row in kept]

    pairs = zip_longest(
        column(made.best, made.worst[0]), column(made.worst, made.best[0]), fillvalue=["", ""]
    )
    head = [say("best_hands"), say("made"), say("worst_hands"), say("made")]
    return CaptionTable(head, [[*best, *worst] for best, worst in pairs], bold_columns=(1, 3))
