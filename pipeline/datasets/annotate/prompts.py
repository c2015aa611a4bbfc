"""Reads the cards and the target out of a prompt, by the user's own regular expression."""

import re

import numpy as np

from pipeline.checker.finding import text_of
from pipeline.datasets.annotate.cells import is_message, unpacked
from pipeline.errors import InputError, quoted, setting

EXAMPLE = r"\[(?P<cards>.*)\], make (?P<target>\d+)"

_AND = re.compile(r"\band\b|[和与]", re.IGNORECASE)


def compiled_pattern(written: object) -> re.Pattern[str]:
    try:
        pattern = written if isinstance(written, re.Pattern) else re.compile(str(written))
        fault = "" if "cards" in pattern.groupindex else "it has no group named cards"
    except (re.error, OverflowError, RecursionError) as error:
        fault = f"it is not a regular expression: {error}"
    if fault:
        message = f"{setting('cards_pattern')} is {quoted(written)}, but {fault}. Write one such as {EXAMPLE}"
        raise InputError(message, field="cards_pattern")
    return pattern


def puzzle_in(cell: object, pattern: re.Pattern[str]) -> tuple[str, str | None]:
    """The texts of the cards and of any target. Of a chat, the user's last turn is read."""
    value = unpacked(cell)
    if isinstance(value, list | tuple | np.ndarray) and len(value) and all(map(is_message, value)):
        cell = text_of([{"content": each.get("content")} for each in value if each["role"] == "user"])
    text = "" if cell is None else str(cell)
    found = {(match["cards"] or "", match.groupdict().get("target")) for match in pattern.finditer(text)}
    if len(found) != 1:
        fault = f"matches {len(found)} different puzzles in" if found else "does not match"
        raise InputError(f"{setting('cards_pattern')} {fault} {quoted(text)}", field="cards")
    [(cards, target)] = found
    return _AND.sub(" ", cards), target
