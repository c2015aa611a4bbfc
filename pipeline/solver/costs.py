"""Time and size estimates that several methods share. Each method has its own constants too.

Estimates choose between exact algorithms and size the shards, so they never affect a result. Times are for
compiled kernels on one core unless a name says otherwise, and are accurate to a factor of about three.
"""

from functools import lru_cache
from math import ceil, comb, log

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.tables.multisets import Array, copy_numbers
from pipeline.engine.tables.value_tables import MAX_CORES
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules

SecondsArray = NDArray[np.float64]

MAX_TABLE_BYTES = 10**9
"""The memory that the tables of a job's deck may take."""

INTERPRETED_SLOWDOWN = 500
ROW_SECONDS = 0.5e-6  # to build one row, apart from solving it
SUBSET_SECONDS = 15e-9  # to enumerate one subset of a hand
PROBE_SECONDS = 24e-9  # for one table look-up, with the search steps that follow it
EMPTY_TABLE_ENTRIES = 10  # building an empty table takes as long as this many entries

TWO_CARD_SPAN = 1.5
SPAN_GROWTH = 5.3

SMALL_CORE = 5
"""Nearly every solvable puzzle with a low target has a core of at most this many cards."""


def typical_cores(size: int, rules: Rules) -> float:
    """Estimate the cores of a typical multiset, which has some equal cards."""
    known = len(MAX_CORES) - 1
    max_cores = MAX_CORES[size] if size <= known else MAX_CORES[known] * 40 ** (size - known)
    share_per_card = (len(rules.operators) / 4) ** 1.5 * (0.85 if rules.fractions else 0.75)
    return float(max(max_cores * share_per_card ** (size - 1), 1))


def solutions_per_row(size: int, rules: Rules) -> float:
    """Estimate generously how many distinct solutions a row has."""
    return 4 + typical_cores(size, Rules(rules.operators)) / 1000


def typical_span(size: int) -> float:
    """Estimate the number up to which a hand makes nearly every whole number."""
    return float(TWO_CARD_SPAN * SPAN_GROWTH ** (size - 2))


def smallest_core_size(target: int) -> int:
    """Estimate how many cards it takes to make a target. This is the inverse of `typical_span`."""
    return max(2 + ceil(log(max(abs(target), 1) / TWO_CARD_SPAN, SPAN_GROWTH)), SMALL_CORE)


def table_entries(deck: Deck, depth: int, rules: Rules) -> float:
    """Estimate the values in the tables of all multisets of up to `depth` cards."""
    sizes = range(1, depth + 1)
    return sum(deck.count_hands(size) * (typical_cores(size, rules) + EMPTY_TABLE_ENTRIES) for size in sizes)


@lru_cache(maxsize=1024)
def probes(size: int, depth: int, rules: Rules) -> float:
    """Estimate the table look-ups of a backward search from one target."""
    if size <= depth:
        return 1
    splits = {k: comb(size, k) / (2 if 2 * k == size else 1) for k in range(1, size // 2 + 1)}
    return sum(n * typical_cores(k, rules) * (2 + probes(size - k, depth, rules)) for k, n in splits.items())


@lru_cache(maxsize=1024)
def search_seconds(size: int, depth: int, rules: Rules) -> float:
    """Estimate the time of a backward search from one target."""
    return PROBE_SECONDS * probes(size, depth, rules) + SUBSET_SECONDS * 2.0**size


def distinct_subset_share(hands: Array) -> NDArray[np.float64]:
    """Return the share of each hand's subsets that are distinct. It is 1 if no cards are equal."""
    copies = copy_numbers(hands)
    return np.asarray(((copies + 1) / copies / 2).prod(axis=1))
