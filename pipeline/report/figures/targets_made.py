"""The figure that shows which hands make the most targets, and which the fewest. summary.md reuses it."""

from pipeline.report.figures.figure import CaptionTable, Figure
from pipeline.report.figures.histograms import hand_share_chart, pool_counts
from pipeline.report.figures.rankings import Ranking, side_by_side, with_unlisted_ties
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

    def describe_extreme(phrase: str, row: Row) -> str:
        targets = say.part_of("targets_of", row["targets"], made.n_targets)
        return say(phrase, hand=say.hand_in_sentence(row["hand"]), count=counts[row["targets"]], made=targets)

    if stats.has_one_hand:
        sentence = describe_extreme("made_by_only_hand", made.best[0])
        return Figure("targets_made", [sentence], [], title=say("ask_targets_made_by_one"))
    if fewest == most:
        return Figure("targets_made", [describe_extreme("made_by_each_hand", made.best[0])], [])
    if most == made.n_targets:
        share = format_share(counts[most], n_hands)
        sentences = [say("made_all", count=counts[most], hands=n_hands, share=share)]
    else:
        sentences = [describe_extreme("made_most", made.best[0])]
    sentences.append(describe_extreme("made_fewest", made.worst[0]))
    numbers = range(most, fewest - 1, -1)  # descending, as a smaller pool at the top would look like a dip
    chart, notes = hand_share_chart(pool_counts(counts, numbers), n_hands, say("targets_made"), say)
    return Figure("targets_made", sentences, chart, [say("made_note"), *notes], table=_table(made, say))


def _table(made: TargetsMade, say: Words) -> CaptionTable:
    def end(rows: list[Row]) -> Ranking:
        top = [(say.hand(row["hand"]), row["targets"]) for row in rows]
        return with_unlisted_ties(top, made.distribution(), "tied_hands", say)

    head = [say("best_hands"), say("made"), say("worst_hands"), say("made")]
    return CaptionTable(head, side_by_side(end(made.best), end(made.worst), format_number), (1, 3))
