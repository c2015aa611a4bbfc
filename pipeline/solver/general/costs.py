"""Estimates for the general solver, and its choices of algorithm and table depth."""

from collections.abc import Sequence
from dataclasses import replace
from math import comb

import numpy as np

from pipeline.engine.general.store import bytes_per_value
from pipeline.engine.runtime.backend import Backend
from pipeline.game.puzzle import is_at_size_limit
from pipeline.game.rules import Rules
from pipeline.solver.costs import INTERPRETED_SLOWDOWN, SecondsArray, search_seconds, typical_span

MAX_FORWARD_PASS_SIZE = 6
"""The largest hand whose verdicts may come from enumerating all its values."""

SHARE_SEARCHED = 0.02
"""The share of a larger hand's targets that its bitsets leave undecided, so that each needs a search.

It is high on purpose: compiling in vain wastes seconds, but interpreting those searches can waste minutes.
"""

VALUE_GROWTH = (7, 16)
"""How many times larger a table gets with each further card, without fractions and with them."""

SOLVE_TIME_GROWTH = 12
"""How many times longer solving takes with each further card."""

INTERPRETED_FOUR_CARD_SECONDS = 0.007
ENUMERATED_VALUE_SECONDS = 10e-9
STORED_VALUE_SECONDS = 60e-9


def uses_backward_search(size: int, rules: Rules) -> bool:
    """Return whether solutions are found by searching backward from the target.

    Smaller hands get a table of all their values instead. The two algorithms break ties between solutions
    differently, so this choice must depend on nothing but the puzzle.

    With joins and no operator but /, the backward search would miss 0/100: see `missing_operand`.
    """
    return is_at_size_limit(size, rules) and not (rules.joins and rules.operators == "/")


def has_many_targets(size: int, targets: int) -> bool:
    """Return whether a typical hand misses some targets, each of which would need an exhaustive search."""
    return targets >= min(4**size // 8, 2000)


def uses_forward_pass(size: int, targets: int) -> bool:
    """Return whether a hand's verdicts come from enumerating all its values."""
    return size <= 2 or (size <= MAX_FORWARD_PASS_SIZE and has_many_targets(size, targets))


def table_depth(size: int, rules: Rules, compiled: bool) -> int:
    """Return the size of the largest subsets of a hand that get a table of their values.

    Half of the hand is the minimum. Deeper tables pay off with whole numbers, and in the interpreter.
    """
    if not rules.fractions and not rules.house_operations:
        return min((size + 3) // 2, max(size - 2, (size + 1) // 2))
    depth = (size + 1) // 2 if compiled or size < 6 else size // 2 + 1
    return max(size // 2, min(depth, 5))


def typical_values(size: int, rules: Rules) -> float:
    """Estimate the values of a typical multiset, which has some equal cards."""
    share_distinct = 1 / 16 if rules.fractions else 1 / 2
    return float(max(VALUE_GROWTH[rules.fractions] ** (size - 1) * share_distinct, size))


def table_values(size: int, depth: int, rules: Rules) -> float:
    """Estimate generously the values in all the tables of one hand."""
    growth = VALUE_GROWTH[rules.fractions] * (1 + len(rules.house_operations))
    return float(sum(comb(size, cards) * growth ** (cards - 1) for cards in range(1, min(depth + 1, size))))


def value_bytes(values: float, with_derivations: bool = False) -> float:
    """Return the memory that some values take in the tables of compiled code."""
    return values * bytes_per_value(Backend.NATIVE.allocator, with_derivations)


def verdict_bytes(size: int, rules: Rules, max_hand_bytes: float) -> float:
    """Estimate the memory for one hand's tables and bitsets, each of which may take `max_hand_bytes`."""
    values = table_values(size, table_depth(size, rules, compiled=True), rules)
    return min(value_bytes(values), 2 * max_hand_bytes)


def verdict_seconds(size: int, targets: int, rules: Rules) -> float:
    """Estimate the time for the verdicts of one hand, without its searches."""
    if uses_forward_pass(size, targets):
        return ENUMERATED_VALUE_SECONDS * (typical_values(size, rules) + targets / 4)
    whole = replace(rules, fractions=False)  # that pass comes first, and decides most targets
    return STORED_VALUE_SECONDS * table_values(size, table_depth(size, whole, compiled=True), whole)


def target_search_seconds(size: int, targets: Sequence[int], rules: Rules) -> SecondsArray:
    """Estimate the time that each target adds to `verdict_seconds`. Only a missed target needs a search."""
    if uses_forward_pass(size, len(targets)):
        return np.zeros(len(targets))
    chance_of_miss = np.exp(-2 * typical_span(size) / np.maximum(np.abs(targets), 1))
    return np.asarray(chance_of_miss * search_seconds(size, table_depth(size, rules, compiled=True), rules))


def interpreted_verdict_seconds(size: int, targets: int, rules: Rules) -> float:
    searches = 0 if uses_forward_pass(size, targets) else SHARE_SEARCHED * targets
    seconds = searches * search_seconds(size, table_depth(size, rules, compiled=False), rules)
    return INTERPRETED_SLOWDOWN * (seconds + verdict_seconds(size, targets, rules))


def interpreted_solve_seconds(size: int, rules: Rules) -> float:
    """Estimate the time to show that one hand is unsolvable."""
    operations = len(rules.house_operations)
    growth = SOLVE_TIME_GROWTH * (2 + operations)
    return float(INTERPRETED_FOUR_CARD_SECONDS * 3**operations * growth ** (size - 4))
