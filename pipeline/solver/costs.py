"""What work costs, roughly. These estimates choose between exact methods, and never affect a result.

Times are for compiled kernels on one core, and are right to a factor of about three.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, comb, log

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.tables.filling import slots_for
from pipeline.engine.tables.multisets import Array, copy_numbers
from pipeline.engine.tables.value_tables import MAX_CORES, Reach
from pipeline.engine.tables.values import too_high
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.solver.backend_choice import COMPILED_CALL_SECONDS
from pipeline.solver.request import Census

INTERPRETED_SLOWDOWN = 500
PATHS_SLOWDOWN = 30  # interpreting that kernel costs less, as it works with dictionaries either way
PASS_SLOWDOWN = 60  # most of the time for a row of a pass for all targets is spent outside the kernel
WIDE_SLOWDOWN = 25

# Solving by hand
ROW_SECONDS = 0.5e-6
PART_SECONDS = 15e-9  # to ask about a part, or to number it
PROBE_SECONDS = 24e-9  # with its share of the moves that follow
ENTRY_PROBES = 30  # building an entry of a table takes as long as this many probes
INTERPRETED_ENTRY_SECONDS = 40e-6
EMPTY_ENTRIES = 10  # and even an empty table takes as long as this many entries
TEXT_SECONDS = 1.5e-6
INTERPRETED_TOKEN_SECONDS = 2e-6
CLAIM_SECONDS = 0.25e-6  # to write a solution whose core is remembered, with its share of those that are not
PATH_SECONDS = 30e-9
RATING_SECONDS = 70e-6  # to rate a row of three cards
SHARE_SEARCHED = 0.4  # of a small hand, if its count is known and only a first solution is sought
SLOT_BYTES = 20
LIST_BYTES = 20
BYTE_SECONDS = 10e-9  # to build a byte of table, with a little added so that smaller tables win a tie

# Some cards make nearly every number up to their *span*, which is FIRST_SPAN for two, and grows with each.
FIRST_SPAN = 1.5
SPAN_GROWTH = 5.3
SMALL_CORE = 5

# A pass for all targets together takes PASS_SECONDS times this power of the cores, as many share a value.
PASS_SECONDS = 65e-9
PASS_GROWTH = 0.72

# The general solver
GENERAL_SECONDS = 1e-6  # for two cards
GENERAL_GROWTH = 12  # with each further card
GENERAL_ROW_SECONDS = 5e-6
GENERAL_SLOWDOWN = 100
SWEEP_SECONDS = 10e-9  # for each value that a hand makes
SET_VALUE_SECONDS = 60e-9  # to put a value in a table
FIRST_MISS_SECONDS = 20e-6  # for four cards
VALUE_GROWTH = (7, 16)  # of a table with each further card, without fractions and with
INTERPRETED_ROW_SECONDS = 200e-6  # to read a solution back, and write it
FOUR_CARDS_SECONDS = 0.007  # interpreted


def typical_cores(size: int, rules: Rules) -> float:
    """The cores of a typical multiset, which has some equal cards."""
    most = MAX_CORES[size] if size < len(MAX_CORES) else MAX_CORES[-1] * 40 ** (size - len(MAX_CORES) + 1)
    thinning = (len(rules.operators) / 4) ** 1.5 * (0.85 if rules.fractions else 0.75)
    return float(max(most * thinning ** (size - 1), 1))


def solutions_per_row(size: int, rules: Rules) -> float:
    """A generous guess at how many distinct solutions a row has."""
    return 4 + typical_cores(size, Rules(rules.operators)) / 1000


@lru_cache(maxsize=1024)
def probes(size: int, depth: int, rules: Rules) -> float:
    """The table look-ups that it takes to work back from one value."""
    if size <= depth:
        return 1
    splits = {small: comb(size, small) / (1 + (2 * small == size)) for small in range(1, size // 2 + 1)}
    return sum(n * typical_cores(k, rules) * (2 + probes(size - k, depth, rules)) for k, n in splits.items())


def table_entries(deck: Deck, depth: int, rules: Rules) -> float:
    return sum(
        deck.count_hands(size) * (typical_cores(size, rules) + EMPTY_ENTRIES) for size in range(1, depth + 1)
    )


def table_bytes(deck: Deck, reach: Reach, rules: Rules) -> float:
    """It can be low by half."""
    total = 0
    for size in range(1, reach.depth + 1):  # multisets with equal cards have about a third of the values
        values = int(
            typical_cores(size, rules) * (deck.count_hands(size) + 2 * comb(len(deck.cards), size)) / 3
        )
        total += SLOT_BYTES * slots_for(size, values) + LIST_BYTES * values * (size <= reach.listed)
    return total


@lru_cache(maxsize=1024)
def search_seconds(size: int, depth: int, rules: Rules) -> float:
    """The time to work back from one target."""
    return PROBE_SECONDS * probes(size, depth, rules) + PART_SECONDS * 2.0**size


def cards_to_make(target: int) -> int:
    """The cards in the smallest core of a target, if a hand has so many."""
    return max(2 + ceil(log(max(abs(target), 1) / FIRST_SPAN, SPAN_GROWTH)), SMALL_CORE)


def share_missed(size: int, targets: Sequence[int]) -> NDArray[np.float64]:
    """The chance that a hand misses each of some targets."""
    return np.asarray(np.exp(-2 * FIRST_SPAN * SPAN_GROWTH ** (size - 2) / np.maximum(np.abs(targets), 1)))


def variety_of(cards: Array) -> NDArray[np.float64]:
    """For each of some hands: 1, or less if equal cards make for fewer parts."""
    copies = copy_numbers(cards)
    return np.asarray(((copies + 1) / copies / 2).prod(axis=1))


def interpreted_hand_seconds(size: int, depth: int, targets: int, rules: Rules) -> float:
    """The time for a hand with tables of its own. Those of pairs serve only to try for a small core."""
    entries = sum(comb(size, held) * typical_cores(held, rules) for held in range(1, depth + 1))
    searched = min(size, 2 * depth + 1)
    searches = targets * (comb(size, searched) if depth > 2 else 1)
    seconds = 2 * PROBE_SECONDS * entries + searches * search_seconds(searched, depth, rules)
    return INTERPRETED_SLOWDOWN * (2 * seconds + PART_SECONDS * 2.0**size)


def solving_seconds(census: Census, size: int, reach: Reach, one_pass: bool, searched: int) -> float:
    """The time to count or decide one hand of a job, if a search for one target looks at so many cards."""
    if one_pass:
        return float(PASS_SECONDS * typical_cores(size, census.rules) ** PASS_GROWTH)
    return len(census.targets) * search_seconds(searched, reach.depth, census.rules)


def paths_seconds(size: int, targets: int, rules: Rules) -> float:
    return PATH_SECONDS * probes(size, size // 2 + 1, rules) * (20 + targets)


def interpreted_general_seconds(size: int, rules: Rules) -> float:
    """The time for the general solver to find that a hand is unsolvable."""
    house = len(rules.house_operations)
    return float(FOUR_CARDS_SECONDS * 3**house * (2 * GENERAL_GROWTH * (1 + house / 2)) ** (size - 4))


def typical_values(size: int, rules: Rules) -> float:
    """In the table of a typical multiset, which has some equal cards."""
    return float(max(VALUE_GROWTH[rules.fractions] ** (size - 1) / (2, 16)[rules.fractions], size))


def set_values(size: int, depth: int, rules: Rules) -> float:
    """A generous guess at the values in the tables of one hand."""
    growth = VALUE_GROWTH[rules.fractions] * (1 + len(rules.house_operations))
    return float(sum(comb(size, held) * growth ** (held - 1) for held in range(1, min(depth + 1, size))))


def sweep_seconds(size: int, targets: int, rules: Rules) -> float:
    """The time to sweep one hand for all its targets."""
    return SWEEP_SECONDS * (typical_values(size, rules) + targets / 4)


def first_miss_seconds(size: int, rules: Rules) -> float:
    house = 1 + len(rules.house_operations)
    return float(FIRST_MISS_SECONDS * house**3 * VALUE_GROWTH[rules.fractions] ** (size - 4))


def seconds_without_cores(census: Census, size: int) -> float:
    """The time for all the rows of a hand. Without house operations, the general solver often stops early."""
    house, targets = len(census.rules.house_operations), len(census.targets)
    growth = GENERAL_GROWTH * (1 + house) if house or targets > 1 else GENERAL_GROWTH / 2
    row_seconds = GENERAL_ROW_SECONDS + ("difficulty" in census.columns) * RATING_SECONDS * 10
    return float(GENERAL_SECONDS * growth ** (size - 2) + targets * row_seconds)


def seconds_with_cores(census: Census, cards: Array, reach: Reach, one_pass: bool) -> NDArray[np.float64]:
    """The time for all the rows of each of some hands, which are given by their cards."""
    rules, wanted, size, targets = census.rules, census.columns, cards.shape[1], len(census.targets)
    variety, searched = variety_of(cards), size if census.counted else min(size, SMALL_CORE)
    search = solving_seconds(census, size, reach, one_pass, searched)
    if census.counts_given and size <= searched and not one_pass:
        search *= SHARE_SEARCHED
    seconds = (search + PART_SECONDS * 2**size) * variety
    text_seconds = CLAIM_SECONDS if wanted.listed == 1 and one_pass else TEXT_SECONDS
    seconds += targets * (ROW_SECONDS + text_seconds * min(wanted.listed, solutions_per_row(size, rules) / 4))

    alone = WIDE_SLOWDOWN * targets * (search_seconds(searched, size // 2, rules) + ROW_SECONDS) * variety
    seconds += too_high(cards + 1.0, reach.depth, census.targets) * (COMPILED_CALL_SECONDS + alone)
    if "difficulty" in wanted:  # larger hands have more solutions to look at
        seconds += targets * RATING_SECONDS * min(3 ** (size - 3), 20)
    if "count_paths" in wanted:
        seconds += paths_seconds(size, targets, rules)
    return np.asarray(seconds)
