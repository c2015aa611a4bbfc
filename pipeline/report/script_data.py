"""The data that the page embeds for its scripts, which assets/puzzles.js reads as `DATA`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pipeline.game.cards import FACES, parse_number
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.limits import MAX_SIZE, MAX_VALUE
from pipeline.rating import LEVELS
from pipeline.report.stats.levels import grade
from pipeline.report.stats.stretch import Integers
from pipeline.report.stats.survey import Survey
from pipeline.report.words import Words, span_text
from pipeline.solver import MAX_SEARCHED

_LARGEST_EXACT = 2**53
"""JavaScript rounds a larger number, so it is given as text."""


def script_data(spec: Spec, surveys: Sequence[Survey], opening: Survey, say: Words) -> dict[str, Any]:
    """`opening` is the survey of the size that the page opens on. Its first listed row is looked up."""
    ranks = [abs(card) for card in spec.deck.cards]
    return {
        "lang": say.lang,
        "rules": spec.rules.written(),
        "usualRules": Rules().written(),
        "limits": {"size": MAX_SIZE, "value": MAX_VALUE, "searched": MAX_SEARCHED},
        "deck": say.deck(spec.deck),
        "faces": {letter: parse_number(letter, faces=spec.rules.faces) for letter in FACES},
        "playingCards": min(ranks) >= 1 and max(ranks) == FACES["K"] and not spec.rules.faces,
        "negativeCards": spec.deck.cards[0] < 0,
        "tellsLowestMiss": "nearest" in spec.columns and len(opening.sample.targets) == len(spec.targets),
        "targets": opening.sample.targets,
        "size": opening.size,
        "opening": next(([rows[0]["hand"], rows[0]["target"]] for rows in opening.lists.values()), None),
        "listed": listed_data(surveys),
        "levels": LEVELS,
        "rated": "difficulty" in spec.columns,
        "words": say.for_scripts(),
        "sizes": {survey.size: _sample_data(survey, spec.rules, say) for survey in surveys},
    }


def listed_data(surveys: Sequence[Survey]) -> list[list[Any]]:
    """The rows of the page's lists, so that they can be looked up even if the sample lacks their hands."""
    return [
        [
            row["hand"],
            row["target"],
            _verdict(row["solvable"], row["needs_fractions"]),
            row.get("n_distinct"),
            row.get("solution") or "",
            _exact(row.get("nearest")),
        ]
        for survey in surveys
        for rows in survey.lists.values()
        for row in rows
    ]


def _sample_data(survey: Survey, rules: Rules, say: Words) -> dict[str, Any]:
    """The sample of one size. `hands` has each hand once, and the other columns have an item for each row."""
    rows = survey.sample.rows()
    first_rows = np.arange(0, len(rows), len(survey.sample.targets))
    data = {
        "hands": rows["hand"].take(first_rows).to_pylist(),
        "isWhole": survey.sample.n_hands == survey.groups[0]["hands"],
        "verdicts": _digits(_verdict(rows["solvable"].to_numpy(), rows["needs_fractions"].to_numpy())),
    }
    if "n_distinct" in rows.column_names:
        data["counts"] = rows["n_distinct"].to_numpy().tolist()
    if "first_miss" in rows.column_names:
        data["firstMisses"] = rows["first_miss"].take(first_rows).to_pylist()
    if "texts" in rows.column_names:
        data["texts"] = rows["texts"].fill_null("").to_numpy().tolist()
    if "nearest" in rows.column_names:
        # A solvable row has no use for it, and gets 0 because that is short.
        nearest = np.where(rows["solvable"].to_numpy(), 0, rows["nearest"].to_numpy())
        data["nearest"] = nearest.tolist()
        for place in np.flatnonzero(np.abs(nearest) > _LARGEST_EXACT):
            data["nearest"][place] = str(nearest[place])
    grading = grade(rows, survey.distribution, rules)
    spans = [say("level_span", level=say(level), span=span_text(*ends)) for level, *ends in grading.spans]
    note = say(f"levels_by_{grading.basis}", spans=say("separator").join(spans))
    return data | {"levels": _digits(grading.places), "levelNote": note}


def _exact(number: int | None) -> int | str | None:
    return str(number) if number and abs(number) > _LARGEST_EXACT else number


def _verdict(solvable: Any, needs_fractions: Any) -> Any:
    """0 for unsolvable, 1 for solvable in whole numbers, 2 for needing fractions. It takes arrays too."""
    return 1 * solvable + needs_fractions


def _digits(values: Integers) -> str:
    """Numbers from 0 to 9, as one character each."""
    return (values + ord("0")).astype(np.uint8).tobytes().decode()
