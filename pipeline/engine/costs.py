"""What work costs, roughly. These figures choose between exact methods, and never affect a result."""

from collections.abc import Sequence
from math import comb, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.filling import slots_for
from pipeline.engine.multisets import Array, copy_numbers
from pipeline.engine.question import Question
from pipeline.engine.tables import MAX_CORES
from pipeline.engine.values import MAX_TABLE_HEIGHT, too_high
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules

TABLE_BUDGET = 10**9
"""The bytes that a job's tables may take, by an estimate that can be low by half."""

MAX_DEPTH = 5
"""The counts of a deeper table could overflow their fields."""

SLOT_BYTES = 20
LIST_BYTES = 20

ROW_SECONDS = 0.5e-6
PART_SECONDS = 15e-9  # to ask about a part, or to number it
PROBE_SECONDS = 24e-9  # with its share of the moves that follow
CORE_SECONDS = 15e-9  # to tally one
TEXT_SECONDS = 1.5e-6
PATH_SECONDS = 30e-9
BYTE_SECONDS = 10e-9  # to build a byte of table, and a price for holding it
INTERPRETED = 500  # times as slow


class Reach(NamedTuple):
    """How far a deck's tables go, as in `Tables`."""

    depth: int
    listed: int


def cores(size: int, rules: Rules) -> float:
    """The cores of a typical multiset, which has some equal cards."""
    most = MAX_CORES[size] if size < len(MAX_CORES) else MAX_CORES[-1] * 40 ** (size - len(MAX_CORES) + 1)
    thinning = (len(rules.operators) / 4) ** 1.5 * (0.85 if rules.fractions else 0.75)
    return float(max(most * thinning ** (size - 1), 1))


def solutions_per_row(size: int, rules: Rules) -> float:
    """A high estimate."""
    return 4 + cores(size, Rules(rules.operators)) / 1000


def probes(size: int, depth: int, rules: Rules) -> float:
    """To work back from one value."""
    if size <= depth:
        return 1
    splits = {small: comb(size, small) / (1 + (2 * small == size)) for small in range(1, size // 2 + 1)}
    return sum(2 * n * cores(k, rules) * (2 + probes(size - k, depth, rules)) for k, n in splits.items()) / 2


def _counting_seconds(size: int, targets: int, rules: Rules, reach: Reach) -> tuple[float, float]:
    """For one hand: backward, and forward."""
    backward = targets * (PROBE_SECONDS * probes(size, reach.depth, rules) + PART_SECONDS * 2**size)
    possible = targets > 1 and reach.listed >= size - 1
    return backward, CORE_SECONDS * cores(size, rules) if possible else np.inf


def goes_forward(size: int, targets: int, rules: Rules, reach: Reach) -> bool:
    backward, forward = _counting_seconds(size, targets, rules, reach)
    return forward < backward


def choose_reach(deck: Deck, sizes: Sequence[int], rules: Rules, question: Question) -> Reach:
    """The tables that make a job quickest, among those that fit the budget."""
    largest = sizes[-1]
    multisets = {size: deck.count_hands(size) for size in range(1, largest + 1)}
    highest = [
        card + 1 for card, n in zip(deck.cards[-5:], deck.copies_up_to(5)[-5:], strict=True) for _ in range(n)
    ]

    def table_bytes(reach: Reach) -> float:
        total = 0
        for size in range(1, reach.depth + 1):  # multisets with equal cards have about a third of the values
            values = int(cores(size, rules) * (multisets[size] + 2 * comb(len(deck.cards), size)) / 3)
            total += SLOT_BYTES * slots_for(size, values) + LIST_BYTES * values * (size <= reach.listed)
        return total

    def seconds(reach: Reach) -> float:
        # Without counts, a search of many cards ends at a core of about six.
        searched = {size: size if question.counted else min(size, 6) for size in sizes}
        work = (
            multisets[s] * min(_counting_seconds(searched[s], len(question.targets), rules, reach))
            for s in sizes
        )
        return BYTE_SECONDS * table_bytes(reach) + sum(work) / (1 if question.counted else 10)

    depths = range(1, min(largest, MAX_DEPTH) + 1)
    fitting = [
        reach
        for reach in (Reach(depth, listed) for depth in depths for listed in {max(depth - 1, 1), depth})
        if reach.depth == 1 or table_bytes(reach) <= TABLE_BUDGET
    ]
    needed = min(largest // 2, MAX_DEPTH if question.counted else 3)
    return min(
        fitting,
        key=lambda reach: (
            max(needed - reach.listed, 0),
            reach.depth * (prod(highest[-reach.depth :]) > MAX_TABLE_HEIGHT),
            seconds(reach),
            reach,
        ),
    )


def hand_seconds(
    cards: Array, rules: Rules, question: Question, reach: Reach, paths: bool
) -> NDArray[np.float64]:
    """For each of some hands, given by their cards."""
    size, targets = cards.shape[1], len(question.targets)
    copies = copy_numbers(cards)
    variety = ((copies + 1) / copies / 2).prod(axis=1)  # its parts, over those of all-different cards
    searched = size if question.counted else min(size, 5)
    seconds = (
        min(_counting_seconds(searched, targets, rules, reach)) * variety + PART_SECONDS * 2**size * variety
    )
    seconds += targets * (
        ROW_SECONDS + TEXT_SECONDS * min(question.wanted, solutions_per_row(size, rules) / 4)
    )
    wide = too_high(cards + 1.0, reach.depth, question.targets)
    alone = min(_counting_seconds(searched, targets, rules, Reach(size // 2, size // 2)))
    seconds += wide * (2e-3 + INTERPRETED * (alone + targets * ROW_SECONDS) * variety)
    if paths:
        seconds += PATH_SECONDS * probes(size, size // 2 + 1, rules) * (20 + targets)
    return np.asarray(seconds)
