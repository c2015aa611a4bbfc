"""Builds the page's figures. Each answers one question, and its function returns a `Figure`, or None if the
question does not apply to the run.

To add a question, write such a function, call it below, and add its title `ask_<name>` to the locales.
"""

from collections.abc import Sequence

from pipeline.report.figures.figure import Figure
from pipeline.report.figures.held_cards import card_figure, pair_figure
from pipeline.report.figures.misses import distance_figure, first_miss_figure
from pipeline.report.figures.solution_counts import count_figure
from pipeline.report.figures.solvability import hand_and_deal_figure, size_figure
from pipeline.report.figures.targets import target_figure
from pipeline.report.figures.targets_made import targets_made_figure
from pipeline.report.stats.groups import Measure
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.words import Words, format_ranges


def overview_figures(all_stats: Sequence[SizeStats], say: Words) -> list[Figure]:
    """Return the figures about the whole run."""
    figure = size_figure(all_stats, say) if len(all_stats) > 1 else hand_and_deal_figure(all_stats[0], say)
    return [figure] if figure else []


def measure_change_note(all_stats: Sequence[SizeStats], say: Words) -> str:
    """Say which sizes are ranked by shares and which by means, or return "" if all use the same measure."""
    by_share = [stats.size for stats in all_stats if Measure.for_groups(stats.groups).percent]
    by_mean = [stats.size for stats in all_stats if stats.size not in by_share]
    if not (by_share and by_mean):
        return ""
    share_sizes, mean_sizes = (say.cards(format_ranges(sizes)) for sizes in (by_share, by_mean))
    return say("measure_changes", by_share=share_sizes, by_mean=mean_sizes)


def figures_of_size(stats: SizeStats, say: Words) -> list[Figure]:
    """Return the figures about one size, in page order."""
    builders = (
        target_figure,
        targets_made_figure,
        first_miss_figure,
        distance_figure,
        count_figure,
        card_figure,
        pair_figure,
    )
    return [figure for build in builders if (figure := build(stats, say))]
