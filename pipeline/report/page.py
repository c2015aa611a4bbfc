"""index.html: one file with the charts, the lists and a game. docs/reports.md describes it."""

import json
import re
from collections.abc import Sequence

from markupsafe import Markup

from pipeline.game.cards import ranges_text
from pipeline.game.spec import Spec
from pipeline.report.figures import figures_of_size, overview_figures
from pipeline.report.rendering import render
from pipeline.report.script_data import listed_data, script_data
from pipeline.report.stats.groups import total
from pipeline.report.stats.rates import by_hand
from pipeline.report.stats.sample import ROOM, share_room
from pipeline.report.stats.survey import Survey
from pipeline.report.words import Words

LARGEST_PAGE = 5_000_000

FIXED_BYTES = 300_000
"""Bytes kept for the template, the styles, the scripts and the words, with plenty to spare."""

_LONGEST_HEADLINE_TARGETS = 20
"""Characters. If the targets take more, the headline only counts them."""


def page_html(name: str, spec: Spec, surveys: Sequence[Survey], say: Words) -> str:
    """The page. The findings are rendered first, and the samples shrink to the room that is left."""
    opening = _opening_survey(surveys)
    findings = render(
        "findings.html.jinja",
        say=say,
        surveys=surveys,
        opening=opening,
        overview=overview_figures(surveys, say),
        figures={survey.size: figures_of_size(survey, say) for survey in surveys},
    )
    taken = FIXED_BYTES + len(findings.encode()) + len(json.dumps(listed_data(surveys)))
    share_room([survey.sample for survey in surveys], min(ROOM, LARGEST_PAGE - taken))
    return render(
        "page.html.jinja",
        say=say,
        name=name,
        spec=spec,
        groups=[group for survey in surveys for group in survey.groups],
        headline=_headline(spec, opening, say),
        lone=opening if opening.has_one_hand and len(surveys) == 1 else None,
        sample_note=_sample_note(spec, surveys, say),
        findings=Markup(findings),
        data=script_data(spec, surveys, opening, say),
    )


def _opening_survey(surveys: Sequence[Survey]) -> Survey:
    """The size that the page opens on: the largest of those that are nearest to two thirds solvable."""
    return min(reversed(surveys), key=lambda survey: abs(float(by_hand(survey.groups).exact) - 2 / 3))


def _headline(spec: Spec, opening: Survey, say: Words) -> str:
    targets = _typeset_ranges(spec.targets)
    if len(spec.sizes) > 1:
        cards = say("cards", count=_typeset_ranges(spec.sizes))
    elif opening.has_one_hand and opening.size > 1:
        hand = opening.sample.rows()["hand"][0].as_py()
        cards = say("the_hand", hand=hand.replace(" ", "\N{NO-BREAK SPACE}"))
    else:
        cards = say.cards(opening.size)
    if len(targets) > _LONGEST_HEADLINE_TARGETS:
        return say("headline_many", count=len(spec.targets), cards=cards)
    return say("headline", targets=targets, cards=cards)


def _typeset_ranges(numbers: Sequence[int]) -> str:
    """With a dash between the ends of a range, and a true minus sign before a negative number."""
    return re.sub(r"(?<=\d)-", "–", ranges_text(numbers)).replace("-", "−")


def _sample_note(spec: Spec, surveys: Sequence[Survey], say: Words) -> str:
    """Sentences that say how much of the run the page embeds."""
    hands = sum(total(survey.groups, "hands") for survey in surveys) // len(spec.targets)
    sampled_hands = sum(survey.sample.n_hands for survey in surveys)
    sampled_targets = len(surveys[0].sample.targets)
    sentences = []
    if sampled_hands < hands:
        sentences.append(say("sample_hands", shown=sampled_hands, count=hands))
    if sampled_targets < len(spec.targets):
        sentences.append(say("sample_targets", shown=sampled_targets, count=len(spec.targets)))
    return say.prose([say("sample"), *sentences, say("sample_charts")]) if sentences else say("no_sample")
