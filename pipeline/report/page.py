"""Builds index.html: one file with the charts, the lists and a game. docs/reports.md describes it."""

import json
from collections.abc import Sequence

from markupsafe import Markup

from pipeline.game.spec import Spec
from pipeline.report.figures import figures_of_size, overview_figures
from pipeline.report.rendering import render
from pipeline.report.script_data import listed_rows_data, script_data
from pipeline.report.stats.groups import share_of_hands, total
from pipeline.report.stats.sample import MAX_SAMPLE_BYTES, shrink_samples
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.words import Words, format_ranges

MAX_PAGE_BYTES = 5_000_000

RESERVED_BYTES = 300_000
"""A generous allowance for the template, the styles, the scripts and the phrases."""

_MAX_HEADLINE_TARGETS_LENGTH = 20
"""If listing the targets takes more characters than this, the headline gives only their number."""


def render_page(
    name: str, spec: Spec, all_stats: Sequence[SizeStats], say: Words, index_url: str | None
) -> str:
    """Render the page. The findings come first, so that the samples can shrink to the bytes that remain."""
    initial = _initial_stats(all_stats)
    is_single_hand = initial.has_one_hand and len(all_stats) == 1
    findings = render(
        "findings.html.jinja",
        say=say,
        spec=spec,
        all_stats=all_stats,
        initial=initial,
        overview=overview_figures(all_stats, say),
        figures={stats.size: figures_of_size(stats, say) for stats in all_stats},
    )
    used_bytes = RESERVED_BYTES + len(findings.encode()) + len(json.dumps(listed_rows_data(all_stats)))
    shrink_samples([stats.sample for stats in all_stats], min(MAX_SAMPLE_BYTES, MAX_PAGE_BYTES - used_bytes))
    return render(
        "page.html.jinja",
        say=say,
        name=name,
        index_url=index_url,
        spec=spec,
        groups=[group for stats in all_stats for group in stats.groups],
        headline=_headline(spec, initial, say),
        is_single_hand=is_single_hand,
        first_miss=_first_miss(initial) if is_single_hand else None,
        sample_note=_sample_note(spec, all_stats, say),
        findings=Markup(findings),
        data=script_data(spec, all_stats, initial, say),
    )


def _initial_stats(all_stats: Sequence[SizeStats]) -> SizeStats:
    """Pick the size that the page shows first: the nearest to two thirds solvable, the largest if tied."""
    return min(reversed(all_stats), key=lambda stats: abs(float(share_of_hands(stats.groups).exact) - 2 / 3))


def _headline(spec: Spec, initial: SizeStats, say: Words) -> str:
    targets = format_ranges(spec.targets)
    if len(spec.sizes) > 1:
        cards = say.cards(format_ranges(spec.sizes))
    elif initial.has_one_hand and initial.size > 1:
        hand = initial.sample.rows()["hand"][0].as_py()
        cards = say("the_hand", hand=say.hand_in_sentence(hand))
    else:
        cards = say.cards(initial.size)
    if len(targets) > _MAX_HEADLINE_TARGETS_LENGTH:
        return say("headline_many", count=len(spec.targets), cards=cards)
    return say("headline", targets=targets, cards=cards)


def _first_miss(stats: SizeStats) -> int | None:
    """Return the first miss of a size's only hand, as its figure defines it, if the run has one."""
    if stats.first_misses:
        return min(stats.first_misses.hands_by_miss)
    return min(stats.near_misses.first_misses(), default=None) if stats.near_misses else None


def _sample_note(spec: Spec, all_stats: Sequence[SizeStats], say: Words) -> str:
    """Return the note that says how much of the run the page embeds."""
    hands = sum(total(stats.groups, "hands") for stats in all_stats) // len(spec.targets)
    sampled_hands = sum(stats.sample.n_hands for stats in all_stats)
    sampled_targets = len(all_stats[0].sample.targets)
    sentences = []
    if sampled_hands < hands:
        sentences.append(say("sample_hands", shown=sampled_hands, count=hands))
    if sampled_targets < len(spec.targets):
        sentences.append(say("sample_targets", shown=sampled_targets, count=len(spec.targets)))
    return say.prose([say("sample"), *sentences, say("sample_charts")]) if sentences else say("no_sample")
