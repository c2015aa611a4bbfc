"""The one chooser: whether to compile, which method to use, and how deep its tables go.

Every choice is between exact methods, so none affects a result. `costs` has the estimates that they rest on.
"""

from dataclasses import replace
from functools import lru_cache
from math import inf, prod

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.general.combining import solve_hands
from pipeline.engine.general.first_miss import find_first_misses
from pipeline.engine.general.large_hands import solve_by_needs
from pipeline.engine.general.store import bytes_per_value
from pipeline.engine.general.verdicts import decide_hands
from pipeline.engine.runtime.backend import Backend, jit_enabled, numba_is_loaded
from pipeline.engine.search.listing import answer_hands
from pipeline.engine.search.paths import count_for_hands
from pipeline.engine.tables.filling import fill_tables
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.value_tables import Reach
from pipeline.engine.tables.values import DOUBLE_BOUNDS, MAX_TABLE_HEIGHT
from pipeline.engine.tables.wide_values import WIDE_BOUNDS
from pipeline.engine.text.writing import write_solutions
from pipeline.game.cards import Hand
from pipeline.game.rules import RULES, Rules
from pipeline.limits import MAX_COUNTED_SIZE, MAX_SIGNED_SIZE, MAX_VALUE
from pipeline.solver import costs
from pipeline.solver.backend_choice import COMPILED_CALL_SECONDS, Kernel, choose_backend
from pipeline.solver.options import Method, SolverOptions
from pipeline.solver.request import Census, Request

# Compiling

ALWAYS_COMPILED = SolverOptions(backend=Backend.NATIVE)

BY_HAND_KERNELS = (fill_tables, answer_hands)


def backend_for(compiled: bool) -> Backend:
    return Backend.NATIVE if compiled else Backend.INTERPRETED


def paths_backend(options: SolverOptions, request: Request) -> Backend:
    seconds = len(request.hands) * costs.paths_seconds(request.size, request.rows_per_hand, request.rules)
    return choose_backend(options, [count_for_hands], seconds * costs.PATHS_SLOWDOWN)


def general_backend(options: SolverOptions, request: Request) -> Backend:
    seconds = len(request.hands) * costs.interpreted_general_seconds(request.size, request.rules)
    kernel = general_kernel(request.size, request.rules)
    return choose_backend(options, [kernel], seconds)


def text_backend(options: SolverOptions, tokens: int) -> Backend:
    return choose_backend(options, [write_solutions], tokens * costs.INTERPRETED_TOKEN_SECONDS)


# Sets of values

LARGEST_SWEPT = 6

SHARE_NOT_SHOWN = 0.02
"""A guess at the share of a larger hand's targets that its windows do not show, so that each needs a search.

It is high on purpose: compiling in vain wastes seconds, and interpreting those searches can waste minutes.
"""


def first_miss_backend(options: SolverOptions, request: Request) -> Backend:
    seconds = len(request.hands) * costs.first_miss_seconds(request.size, request.rules)
    return choose_backend(options, [find_first_misses], seconds * costs.GENERAL_SLOWDOWN)


def verdicts_backend(options: SolverOptions, request: Request) -> Backend:
    each = interpreted_verdicts_seconds(request.size, request.rows_per_hand, request.rules, options)
    return choose_backend(options, [decide_hands], len(request.hands) * each)


def verdicts_seconds(size: int, targets: int, rules: Rules, options: SolverOptions) -> float:
    """The time for one hand, apart from its searches. Whole numbers come first, and settle most targets."""
    if sweeps(size, targets, options):
        return costs.sweep_seconds(size, targets, rules)
    whole = replace(rules, fractions=False)
    return costs.SET_VALUE_SECONDS * costs.set_values(size, set_depth(size, whole, compiled=True), whole)


def interpreted_verdicts_seconds(size: int, targets: int, rules: Rules, options: SolverOptions) -> float:
    searches = 0 if sweeps(size, targets, options) else SHARE_NOT_SHOWN * targets
    seconds = searches * costs.search_seconds(size, set_depth(size, rules, compiled=False), rules)
    return costs.INTERPRETED_SLOWDOWN * (seconds + verdicts_seconds(size, targets, rules, options))


def needs_no_ways(request: Request) -> bool:
    """Whether the general solver can give the verdicts of a request from bare sets of values."""
    is_whole = request.hands.dtype != object and set(map(type, request.targets)) == {int}
    is_plain = not (request.rules.house_operations or (request.rules.signs and request.signed))
    return (
        is_whole
        and is_plain
        and request.size > 1
        and max(-min(request.targets), *request.targets) <= 2 * MAX_VALUE
    )


def has_many_targets(size: int, targets: int) -> bool:
    """With so many, a hand misses some, so that a search for each could not stop early."""
    return targets >= min(4**size // 8, 2000)


def sweeps(size: int, targets: int, options: SolverOptions) -> bool:
    pays = has_many_targets(size, targets) or options.method is Method.SETS
    return size <= 2 or (size <= LARGEST_SWEPT and pays)


def set_depth(size: int, rules: Rules, compiled: bool) -> int:
    """Half of the cards must have tables. It pays to give more to whole numbers, and to interpreted code."""
    if rules.fractions or rules.house_operations:
        return max(size // 2, min((size + 1 + (size >= 6 and not compiled)) // 2, 5))
    return min((size + 3) // 2, max(size - 2, (size + 1) // 2))


def uses_backward_search(size: int, rules: Rules) -> bool:
    """Whether the general solver finds solutions by needs. The largest hands have no top table.

    The two searches break ties differently, so this must depend on nothing but the puzzle.
    """
    limit = min([MAX_SIGNED_SIZE, *(RULES[name].max_cards for name in rules.house_operations)])
    return size >= limit


def general_kernel(size: int, rules: Rules) -> Kernel:
    return solve_by_needs if uses_backward_search(size, rules) else solve_hands


# One hand

PAIRS = 2
"""The depth that finds cores of up to five cards. A first solution nearly always has such a core."""

LARGE_HAND_BYTES = 200_000_000
"""Listing every value of one of the largest hands is given up at this size, which takes a few seconds."""


def first_depth(hand: Hand, most: int, with_counts: bool) -> int:
    """The depth of the tables that a hand tries first. One that is wanted for a first solution starts low."""
    if with_counts or (most > 1 and len(hand) <= MAX_COUNTED_SIZE):
        return len(hand) // 2
    deeper_is_cheap = numba_is_loaded() and DOUBLE_BOUNDS.admit(hand, PAIRS + 1, ())
    return min(len(hand) // 2, PAIRS + deeper_is_cheap)


def hand_backend(
    options: SolverOptions, request: Request, depth: int, with_counts: bool, past_doubles: bool
) -> Backend:
    """How the kernels run on a hand's own tables. Only a search can show that it is `past_doubles`."""
    hand, targets = request.puzzle(0).hand, request.targets
    fits_doubles = not past_doubles and DOUBLE_BOUNDS.admit(hand, depth, targets if with_counts else ())
    wide = not fits_doubles or options.backend is Backend.WIDE
    seconds = costs.interpreted_hand_seconds(len(hand), depth, len(targets), request.rules)
    fits = not wide or WIDE_BOUNDS.admit(hand, depth, targets)
    return choose_backend(options, BY_HAND_KERNELS, seconds, wide) if fits else Backend.INTERPRETED


def nearest_radii(request: Request) -> tuple[int, ...]:
    """The neighbourhoods of a target that are tried in turn, before every value of the hand is listed."""
    size, last = request.size, request.puzzle(request.rows - 1)
    fits_doubles = DOUBLE_BOUNDS.admit(last.hand, 3, [last.target])
    if request.signed or request.rules.house_operations:  # with higher numbers, working back is far too slow
        return (1, 2, 4, 8) if uses_backward_search(size, request.rules) and fits_doubles else ()
    if request.rows > 1:
        return () if size < 4 else (8,) if size == 4 else (8, 100)
    if size <= (4 if fits_doubles else 6):
        return ()
    return (1, 8, 100) if size <= MAX_COUNTED_SIZE else (8,)


def listing_options(options: SolverOptions, request: Request) -> SolverOptions:
    """The policy for listing every value of a hand."""
    if not uses_backward_search(request.size, request.rules):
        return options
    return replace(options, max_hand_bytes=min(options.max_hand_bytes, LARGE_HAND_BYTES))


# A census

TABLE_BUDGET = 10**9
"""The bytes that a job's tables may take."""

MAX_DEPTH = 5
"""The counts of a deeper table could overflow their fields."""

LARGE_CORE = 6
SHARE_OF_A_COUNT = 0.1
"""Without counts, a search mostly ends at a core of that many cards, after this share of the work."""

FEWEST_COUNTED_TOGETHER = 8
FEWEST_FOUND_TOGETHER = 32
"""The pass for all targets and a search grow alike with the hand, so it pays from as many at any size."""


def census_backend(census: Census) -> Backend:
    """A job weighs compiling once, in `kernels`. Unless that gave it a policy, every worker compiles."""
    return backend_for(jit_enabled() and census.options.backend is not Backend.INTERPRETED)


def answers_together(
    options: SolverOptions, size: int, targets: int, reach: Reach, with_counts: bool
) -> bool:
    """Whether one pass over a hand can answer all its targets, and sooner than a search for each."""
    settles = size <= reach.listed + 1  # otherwise the pass cannot count, and leaves some rows to be searched
    if options.method in (Method.BY_HAND, Method.ALL_TARGETS):
        fewest = 2 if options.method is Method.ALL_TARGETS else inf
    else:
        fewest = FEWEST_COUNTED_TOGETHER if settles else FEWEST_FOUND_TOGETHER
    return targets >= fewest and (settles or not with_counts)


def _takes_one_pass(census: Census, size: int, reach: Reach) -> bool:
    """Whether that pass leaves no row of a job's hand to be searched."""
    return answers_together(census.options, size, len(census.targets), reach, with_counts=True)


def uses_sets(census: Census) -> bool:
    """Whether the general solver takes a census with cores. It gives nothing but verdicts sooner."""
    deck, size, wanted = census.deck, census.sizes[-1], census.columns
    if wanted.counted or wanted.listed or size == 1 or census.options.method:
        return census.options.method is Method.SETS and not (wanted.counted or wanted.listed)
    return (
        (size > LARGEST_SWEPT or deck_set_bytes(census) <= TABLE_BUDGET)
        and has_many_targets(size, len(census.targets))
        and DOUBLE_BOUNDS.admit(deck.highest(size), 1, census.targets[-1:])
    )


def deck_set_bytes(census: Census) -> float:
    """The memory for the set of values of every multiset that is one card short of the largest hands."""
    size = census.sizes[-1] - 1
    values = census.deck.count_hands(size) * costs.typical_values(size, census.rules)
    return bytes_per_value(Backend.NATIVE.allocator, with_ways=False) * values


def methods_of(census: Census) -> set[Method]:
    """The methods that the solver of a census with cores will use."""
    if uses_sets(census):
        return {Method.SETS}
    reach, needs_counts = choose_reach(census), census.counted or census.columns.listed > 1
    together = [
        answers_together(census.options, size, len(census.targets), reach, needs_counts)
        for size in census.sizes
    ]
    methods = {Method.ALL_TARGETS if each else Method.BY_HAND for each in together}
    return methods | {Method.BY_HAND} if census.columns.listed > 1 else methods


@lru_cache(maxsize=2)
def choose_reach(census: Census) -> Reach:
    """The tables that make a job quickest, among those that fit the budget."""
    deck, largest, rules, counted = census.deck, census.sizes[-1], census.rules, census.counted

    def seconds(reach: Reach) -> float:
        work = 0.0
        for size in census.sizes:
            searched = (
                size if counted else min(size, max(LARGE_CORE, costs.cards_to_make(census.targets[-1])))
            )
            one_pass = _takes_one_pass(census, size, reach)
            work += deck.count_hands(size) * costs.solving_seconds(census, size, reach, one_pass, searched)
        return costs.BYTE_SECONDS * costs.table_bytes(deck, reach, rules) + work * (
            1 if counted else SHARE_OF_A_COUNT
        )

    def demerits(reach: Reach) -> tuple[int, int, float, Reach]:
        """What matters most comes first: lists that serve most rows, numbers that fit doubles, and time."""
        needed = min(largest // 2, MAX_DEPTH if counted else 4 if census.counts_given else 3)
        past_doubles = prod(card + 1 for card in deck.highest(reach.depth)) > MAX_TABLE_HEIGHT
        return max(needed - reach.listed, 0), reach.depth * past_doubles, seconds(reach), reach

    depths = range(1, min(largest, MAX_DEPTH) + 1)
    reaches = [Reach(depth, listed) for depth in depths for listed in {max(depth - 1, 1), depth}]
    fitting = [
        each for each in reaches if each.depth == 1 or costs.table_bytes(deck, each, rules) <= TABLE_BUDGET
    ]
    return min(fitting, key=demerits)


def hand_seconds(census: Census, cards: Array) -> NDArray[np.float64]:
    """The time for all the rows of each of some hands, by the method that the census will use."""
    size = cards.shape[1]
    first_miss = ("first_miss" in census.columns) * costs.first_miss_seconds(size, census.rules)
    if not census.has_cores:
        return first_miss + _staged_seconds(census, cards)
    if uses_sets(census):
        each = verdicts_seconds(size, len(census.targets), census.rules, census.options)
        return np.full(len(cards), first_miss + each + len(census.targets) * costs.ROW_SECONDS)
    reach = choose_reach(census)
    return first_miss + costs.seconds_with_cores(census, cards, reach, _takes_one_pass(census, size, reach))


def _staged_seconds(census: Census, cards: Array) -> NDArray[np.float64]:
    """As `hand_seconds`, for `StagedSolver`. It assumes that every hand reaches the general solver."""
    size, unsigned = cards.shape[1], cards[:, 0] >= 0
    if uses_backward_search(size, census.rules):
        seconds = np.full(len(cards), COMPILED_CALL_SECONDS + target_seconds(census, cards).sum())
    else:
        seconds = np.full(len(cards), costs.seconds_without_cores(census, size))
    if (first_stage := census.first_stage) and unsigned.any():
        seconds[unsigned] += hand_seconds(first_stage, cards[unsigned])
    return seconds


def target_seconds(census: Census, cards: Array) -> NDArray[np.float64]:
    """The time that each target adds for one of some hands. It is 0 if all of them are answered together."""
    size, targets, rules = cards.shape[1], census.targets, census.rules
    is_bare = not (census.columns.listed or rules.house_operations or rules.signs)
    if uses_sets(census) if census.has_cores else is_bare:
        searches = costs.share_missed(size, targets) * (not sweeps(size, len(targets), census.options))
        each = searches * costs.search_seconds(size, set_depth(size, rules, compiled=True), rules)
    elif not census.has_cores:
        each = np.full(
            len(targets), uses_backward_search(size, rules) * costs.search_seconds(size, size // 2, rules)
        )
    elif _takes_one_pass(census, size, reach := choose_reach(census)):
        each = np.zeros(len(targets))
    else:
        searched = (size if census.counted else min(size, costs.cards_to_make(target)) for target in targets)
        each = np.array([costs.search_seconds(k, reach.depth, rules) for k in searched])
    return np.asarray(each * costs.variety_of(cards).mean())
