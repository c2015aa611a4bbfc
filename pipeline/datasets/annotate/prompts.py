"""Extracts the cards and the target from a prompt, with a regular expression that the user supplies."""

import re

import numpy as np

from pipeline.checker.extraction import reply_text
from pipeline.datasets.annotate.fields import is_message, parse_nested
from pipeline.errors import InputError, quoted, setting

EXAMPLE = r"\[(?P<cards>.*)\], make (?P<target>\d+)"

_AND = re.compile(r"\band\b|[和与]", re.IGNORECASE)


def compile_pattern(regex: object) -> re.Pattern[str]:
    try:
        pattern = regex if isinstance(regex, re.Pattern) else re.compile(str(regex))
        problem = "" if "cards" in pattern.groupindex else "it has no group named cards"
    except (re.error, OverflowError, RecursionError) as error:
        problem = f"it is not a regular expression: {error}"
    if problem:
        message = f"{setting('cards_pattern')} is {quoted(regex)}, but {problem}. Write one such as {EXAMPLE}"
        raise InputError(message, field="cards_pattern")
    return pattern


def extract_puzzle(cell: object, pattern: re.Pattern[str]) -> tuple[str, str | None]:
    """Return the text of the cards and of any target. In a chat, the last user message is searched."""
    value = parse_nested(cell)
    if isinstance(value, list | tuple | np.ndarray) and len(value) and all(map(is_message, value)):
        cell = reply_text([{"content": turn.get("content")} for turn in value if turn["role"] == "user"])
    text = "" if cell is None else str(cell)
    matches = {(match["cards"] or "", match.groupdict().get("target")) for match in pattern.finditer(text)}
    if len(matches) != 1:
        problem = f"matches {len(matches)} different puzzles in" if matches else "does not match"
        raise InputError(f"{setting('cards_pattern')} {problem} {quoted(text)}", field="cards")
    [(cards, target)] = matches
    return _AND.sub(" ", cards), target
