"""Parses the rules that are recorded in a dataset row, for both `annotate` and the rewards."""

import ast
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pipeline.game.rules import RULES, Rules


def parse_recorded_rules(cell: object) -> Rules | None:
    """Parse rules from a mapping or its text. Return None if the cell is empty or is in another format.

    A cell is in census24's format if every key names a rule. A bad value then raises an error.

    >>> parse_recorded_rules('{"fractions": false}').fractions, parse_recorded_rules("Use each card once")
    (False, None)
    """
    if isinstance(cell, Mapping):
        return _from_mapping(cell)
    return _from_text(cell) if isinstance(cell, str) and cell.lstrip().startswith("{") else None


@lru_cache(maxsize=256)
def _from_text(text: str) -> Rules | None:
    """Parse JSON, or the `repr` of a dict, which is what pandas writes to CSV."""
    for parse in (json.loads, ast.literal_eval):
        try:
            mapping = parse(text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return _from_mapping(mapping) if isinstance(mapping, Mapping) else None
    return None


def _from_mapping(mapping: Mapping[Any, Any]) -> Rules | None:
    """Build rules from a mapping. Skip nulls: Arrow adds them for missing keys when sources are merged."""
    settings = {name: _to_builtin(value) for name, value in mapping.items() if value is not None}
    return Rules(**settings) if settings and settings.keys() <= RULES.keys() else None


def _to_builtin(value: Any) -> Any:
    """Undo pandas' conversion of a list to an array, and of an integer in a column with nulls to a float."""
    with suppress(AttributeError):
        value = value.tolist()
    return int(value) if isinstance(value, float) and value.is_integer() else value


@lru_cache(maxsize=256)
def with_signs(rules: Rules) -> Rules:
    """Return the rules with unary minus allowed exactly if subtraction and negative steps are."""
    return replace(rules, signs=rules.negatives and "-" in rules.operators)


def with_reward_signs(rules: Rules) -> Rules:
    """Like `with_signs`, except in a game without +, where a unary minus would bring it back as a-(-b)."""
    return rules if "-" in rules.unpaired_operators else with_signs(rules)
