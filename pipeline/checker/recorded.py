"""The rules that a row of a dataset records. `annotate` and the rewards both read them here."""

import ast
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pipeline.game.rules import RULES, Rules


def recorded_rules(cell: object) -> Rules | None:
    """The rules in a mapping or in its text. None if the cell is empty, or is somebody else's idea of rules.

    A cell is ours if every key in it names a rule. A bad value is then an error.

    >>> recorded_rules('{"fractions": false}').fractions, recorded_rules("Use each card once")
    (False, None)
    """
    if isinstance(cell, Mapping):
        return _of_mapping(cell)
    return _of_text(cell) if isinstance(cell, str) and cell.lstrip().startswith("{") else None


@lru_cache(maxsize=256)
def _of_text(text: str) -> Rules | None:
    """It is JSON, or a dict as Python prints it, which is what pandas writes in CSV."""
    for read in (json.loads, ast.literal_eval):
        try:
            written = read(text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return _of_mapping(written) if isinstance(written, Mapping) else None
    return None


def _of_mapping(written: Mapping[Any, Any]) -> Rules | None:
    """Where sources are merged, Arrow gives a row every key of the others, as null."""
    given = {name: _plain(value) for name, value in written.items() if value is not None}
    return Rules(**given) if given and given.keys() <= RULES.keys() else None


def _plain(value: Any) -> Any:
    """pandas turns a list into an array, and a whole number beside nulls into a float."""
    with suppress(AttributeError):
        value = value.tolist()
    return int(value) if isinstance(value, float) and value.is_integer() else value


@lru_cache(maxsize=256)
def with_signs(rules: Rules) -> Rules:
    """The rules, with a minus sign allowed on its own wherever a step may be negative."""
    return replace(rules, signs=rules.negatives and "-" in rules.operators)
