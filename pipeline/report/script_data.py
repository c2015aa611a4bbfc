"""Builds the JSON that the page embeds for its scripts, which assets/puzzles.js reads as `DATA`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from pipeline.game.cards import FACES, parse_number
from pipeline.game.operations import symbols_of
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.limits import MAX_PORTED_SIZE, MAX_SIZE, MAX_VALUE
from pipeline.rating import LEVELS, easiest_first
from pipeline.report.stats.row_chunk import IntArray
from pipeline.report.stats.sample import LEVEL_SYMBOLS, LevelAssignment, assign_levels
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.words import Words, format_solution, format_span

_MAX_EXACT_JS_INTEGER = 2**53
"""JavaScript would round a larger integer, so it is embedded as a string."""


def script_data(spec: Spec, all_stats: Sequence[SizeStats], initial: SizeStats, say: Words) -> dict[str, Any]:
    """Build `DATA`. `initial` is the size shown first, and the look-up starts on its first listed row."""
    ranks = [abs(card) for card in spec.deck.cards]
    return {
        "lang": say.lang,
        "rules": spec.rules.to_config(),
        "usualRules": Rules().to_config(),
        "limits": {"size": MAX_SIZE, "value": MAX_VALUE, "searched": MAX_PORTED_SIZE},
        "bounds": say.bounds(spec.rules),
        "deck": say.deck(spec.deck),
        "faces": {letter: parse_number(letter, faces=spec.rules.faces) for letter in FACES},
        "playingCards": min(ranks) >= 1 and max(ranks) == FACES["K"] and not spec.rules.faces,
        "negativeCards": spec.deck.cards[0] < 0,
        "tellsLowestMiss": "nearest" in spec.columns and len(initial.sample.targets) == len(spec.targets),
        "targets": initial.sample.targets,
        "size": initial.size,
        "opening": next(([rows[0]["hand"], rows[0]["target"]] for rows in initial.lists.values()), None),
        "listed": listed_rows_data(all_stats),
        "levels": LEVELS,
        "rated": "difficulty" in spec.columns,
        "words": say.for_scripts(),
        "sizes": {stats.size: _sample_data(stats, spec.rules, say) for stats in all_stats},
    }


def listed_rows_data(all_stats: Sequence[SizeStats]) -> list[list[Any]]:
    """Return the rows of the page's lists, which can be looked up even if their hands are not sampled."""
    return [
        [
            row["hand"],
            row["target"],
            _verdict_code(row["solvable"], row["needs_fractions"]),
            row.get("n_distinct"),
            row.get("solution") or "",
            _js_safe_integer(row.get("nearest")),
        ]
        for stats in all_stats
        for rows in stats.lists.values()
        for row in rows
    ]


def _sample_data(stats: SizeStats, rules: Rules, say: Words) -> dict[str, Any]:
    """Return one size's sample as columns. `hands` and `firstMisses` are per hand, and the rest per row."""
    rows = stats.sample.rows()
    first_rows = np.arange(0, len(rows), len(stats.sample.targets))
    verdicts = _verdict_code(rows["solvable"].to_numpy(), rows["needs_fractions"].to_numpy())
    data = {
        "hands": rows["hand"].take(first_rows).to_pylist(),
        "isWhole": stats.sample.n_hands == stats.groups[0]["hands"],
        "verdicts": _encode_digits(verdicts),
    }
    if "n_distinct" in rows.column_names:
        data["counts"] = rows["n_distinct"].to_numpy().tolist()
    if "first_miss" in rows.column_names:
        data["firstMisses"] = rows["first_miss"].take(first_rows).to_pylist()
    if "texts" in rows.column_names:
        data["texts"] = rows["texts"].fill_null("").to_numpy().tolist()
        if stats.sample.is_compared:
            data["texts"] = [" ".join(easiest_first(texts.split())) for texts in data["texts"]]
    if "nearest" in rows.column_names:
        # The scripts ignore `nearest` in a solvable row, so 0 is stored there to save space.
        nearest = pc.if_else(rows["solvable"], 0, rows["nearest"])
        data["nearest"] = list(map(_js_safe_integer, nearest.to_pylist()))
    levels = assign_levels(rows, stats.distribution)
    meanings = _level_meanings(levels, rules, say)
    dealt = {LEVELS[index] for index in np.unique(levels.indices[verdicts > 0])}
    parts = [
        say("level_is", level=say(level), meaning=meanings[level]) for level in meanings if level in dealt
    ]
    note = say(f"levels_by_{levels.basis}", levels=say("separator").join(parts))
    return data | {"levels": _encode_digits(levels.indices), "levelNote": note}


def _level_meanings(levels: LevelAssignment, rules: Rules, say: Words) -> dict[str, str]:
    """Describe what puts a row at each level, naming only the operators that the rules allow."""
    if levels.basis == "fractions":
        return {"medium": say("uses_whole_numbers"), "expert": say("uses_fractions")}
    if levels.basis != "operators":
        return {level: say.solutions(format_span(low, high)) for level, low, high in levels.spans}
    easy, medium, hard = (
        [format_solution(symbol) for symbol in symbols_of(rules) if symbol in symbols]
        for symbols in LEVEL_SYMBOLS
    )
    return {
        "easy": say("uses_only", symbols=easy) if easy else say("uses_nothing"),
        "medium": say("comma").join(medium),
        "hard": say("comma").join(hard),
        "expert": say("uses_fractions"),
    }


def _js_safe_integer(number: int | None) -> int | str | None:
    return str(number) if number and abs(number) > _MAX_EXACT_JS_INTEGER else number


def _verdict_code(solvable: Any, needs_fractions: Any) -> Any:
    """Return 0 if unsolvable, 1 if solvable in whole numbers, or 2 if fractions are needed."""
    return 1 * solvable + needs_fractions  # works on booleans and on arrays of them


def _encode_digits(values: IntArray) -> str:
    """Encode numbers from 0 to 9 as a string with one character for each."""
    return (values + ord("0")).astype(np.uint8).tobytes().decode()
