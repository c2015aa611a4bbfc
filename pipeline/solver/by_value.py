"""What it costs to count a census by value, and when that is chosen. Only a job needs this."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np

from pipeline.clock import seconds_left
from pipeline.engine.by_value.indexing import depth_for
from pipeline.engine.by_value.leaders import Stint, lead, stints_of
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.filling import fill_tables
from pipeline.engine.tables.values import too_high
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.solver.backend_choice import choose_backend
from pipeline.solver.choice import backend_for, census_backend
from pipeline.solver.costs import INTERPRETED_SLOWDOWN, solutions_per_row, typical_cores
from pipeline.solver.options import Method
from pipeline.solver.request import Census

START_SECONDS = 0.4  # to load the kernels
WALK_SECONDS = 0.36e-6  # see `value_costs`
STINT_SECONDS = 2e-3  # however little it finds
COUNT_SECONDS = 0.1e-6  # for each multiset
POSTING_SECONDS = 0.4e-6
UNION_SECONDS = 5e-9
WHOLE_VALUE_WEIGHT = 2.2  # without fractions there are far fewer values, but each has more postings
WEIGHT_BY_LEADER = (0.01, 0.02, 1, 2, 1.2, 0.8)  # of a stint, by the cards in its leader
WEIGHT_BY_KIND = (1, 0.5)
WEIGHT_OF_TWINS = 0.05
POSTING_BYTES = 80  # while the dictionary is built
STORED_POSTING_BYTES = 20  # once it is built
UNION_BYTES = 4
CELL_BYTES = 14  # for the pairs that a worker collects, by the cells of their grid
COUNT_BYTES = 40
SAMPLED_CARDS = 30

COUNTER_BUDGET = 8e9
"""The bytes that counting by value may take with one worker. A census that needs more is counted by hand."""

MOST_LISTED = 20_000


@dataclass(frozen=True)
class ValueCosts:
    """What it would take to count a census by value."""

    fits_doubles: bool  # for every hand. If not, it is interpreted
    walk_seconds: dict[int, float]  # by the size of the cores, for one target
    seconds: float  # in all, on one worker
    shared_bytes: float  # on each machine
    worker_bytes: float
    file_bytes: float  # on the disk of each machine, if its workers share the tables
    start_seconds: float = START_SECONDS  # which are part of `seconds`

    def n_bytes(self, workers: int) -> float:
        return self.shared_bytes + workers * self.worker_bytes

    def stint_seconds(self, size: int) -> dict[Stint, float]:
        weights = {
            stint: WEIGHT_BY_LEADER[stint.leader_size]
            * WEIGHT_BY_KIND[stint.kind]
            * (WEIGHT_OF_TWINS if stint.operands > 1 else 1)
            for stint in stints_of(size)
        }
        unit = self.walk_seconds[size] / sum(weights.values())
        return {stint: unit * weight for stint, weight in weights.items()}


@lru_cache(maxsize=16)
def value_costs(census: Census) -> ValueCosts:
    deck, largest, depth = census.deck, census.sizes[-1], depth_for(census.sizes[-1])
    multisets = [deck.count_hands(size) for size in range(largest + 1)]
    postings = sum(multisets[size] * typical_cores(size, census.rules) / 2 for size in range(1, depth + 1))
    grids = [multisets[a] * multisets[b] for b in range(largest + 1) for a in range(largest + 1 - b)]
    unions = sum(grids)

    fits_doubles = not too_high(np.array([deck.highest(largest)]) + 1.0, depth, census.targets[-1:])[0]
    slowdown = 1 if fits_doubles else INTERPRETED_SLOWDOWN
    setup = START_SECONDS + slowdown * POSTING_SECONDS * postings + UNION_SECONDS * unions
    # Every three more cards multiply the work by about the number of values that three cards can make.
    growth = _values_of_three_cards(deck, census.rules) ** (1 / 3)
    walks = {
        size: slowdown * (WALK_SECONDS * growth ** (size - 2) + COUNT_SECONDS * multisets[size])
        + STINT_SECONDS * len(list(stints_of(size)))
        for size in range(1, largest + 1)
    }
    seconds = setup + len(census.targets) * sum(walks.values())
    tables, own = POSTING_BYTES * postings + UNION_BYTES * unions, CELL_BYTES * max(grids)
    files = (
        STORED_POSTING_BYTES * postings + UNION_BYTES * unions + 8 * sum(multisets[k] for k in census.sizes)
    )
    if not fits_doubles:  # lists take far more room than arrays, and cannot be shared
        tables, own, files = 0, 10 * (tables + own), 0
    return ValueCosts(fits_doubles, walks, seconds, tables + COUNT_BYTES * census.rows, own, files)


def _values_of_three_cards(deck: Deck, rules: Rules) -> float:
    """Counted roughly, in floats. A large deck is judged by its highest cards."""
    cards = np.array(deck.cards[-SAMPLED_CARDS:], float)

    def made_with_a_card(values: np.ndarray) -> np.ndarray:
        a, b = np.meshgrid(values[values > 0], cards[cards > 0])
        results = {"+": [a + b], "-": [abs(a - b)], "*": [a * b], "/": [a / b, b / a]}
        made = np.unique(np.round([each for symbol in rules.operators for each in results[symbol]], 9))
        return made if rules.fractions else made[made % 1 == 0]

    sampled = len(made_with_a_card(made_with_a_card(cards))) * (1 if rules.fractions else WHOLE_VALUE_WEIGHT)
    return max(sampled, 10) * comb(len(deck.cards) + 2, 3) / comb(len(cards) + 2, 3)


def is_quicker_by_value(census: Census, seconds_by_hand: float) -> bool:
    """Whether to count by value, given the time that counting would add to the walk by hand."""
    if census.options.method or seconds_by_hand <= START_SECONDS:
        return census.options.method is Method.BY_VALUE
    by_value = value_costs(census)
    return by_value.n_bytes(workers=1) <= COUNTER_BUDGET and by_value.seconds < seconds_by_hand


def counter_backend(census: Census) -> Backend:
    return backend_for(value_costs(census).fits_doubles and census_backend(census).compiled)


def recount_backend(census: Census) -> Backend | None:
    """How to count one hand by value. None if the time that is left would not be enough."""
    by_value = value_costs(census)
    seconds = by_value.seconds - START_SECONDS
    interpreted = seconds * (INTERPRETED_SLOWDOWN if by_value.fits_doubles else 1)
    may_compile = by_value.fits_doubles and seconds_left() > START_SECONDS
    if may_compile and choose_backend(census.options, [fill_tables, lead], interpreted).compiled:
        return Backend.NATIVE
    return Backend.INTERPRETED if interpreted < seconds_left() / 4 else None


def can_list_all(size: int, rules: Rules) -> bool:
    """Whether a hand has so few solutions that listing them is a quick way to count them."""
    return solutions_per_row(size, rules) <= MOST_LISTED
