"""The kernels that a job needs: whether they are worth compiling, and a way to compile each by itself."""

from dataclasses import replace
from math import inf

import numpy as np

from pipeline.engine.by_value.leaders import lead
from pipeline.engine.general.combining import solve_hands
from pipeline.engine.general.first_miss import find_first_misses
from pipeline.engine.general.verdicts import decide_hands
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.cache import is_cached
from pipeline.engine.runtime.kernel import COMPILE_SECONDS
from pipeline.engine.search.all_targets import answer_all_targets
from pipeline.engine.search.listing import answer_hands
from pipeline.engine.search.paths import count_for_hands, count_paths
from pipeline.engine.tables.filling import fill_tables
from pipeline.engine.tables.multisets import Hands
from pipeline.engine.tables.value_tables import Reach
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.limits import MAX_SIGNED_SIZE
from pipeline.solver import choice, costs
from pipeline.solver.backend_choice import Kernel, choose_backend
from pipeline.solver.by_value import value_costs
from pipeline.solver.census import count_census
from pipeline.solver.choice import ALWAYS_COMPILED
from pipeline.solver.columns import ColumnSelection
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.options import Method
from pipeline.solver.request import Census, Request
from pipeline.solver.solutions import Solutions
from pipeline.solver.solvers.deck import DeckSolver
from pipeline.solver.solvers.general import GeneralSolver

SAMPLED_HANDS = 50

KERNEL_OF: dict[Method, Kernel] = {Method.BY_HAND: answer_hands, Method.ALL_TARGETS: answer_all_targets}

ONE_CARD = Request(np.array([[1]]), [1, 2], Rules())
TWO_CARDS = Request(np.array([[1, 1]]), [1], Rules())
LARGEST_HAND = Request(np.full((1, MAX_SIGNED_SIZE), -1), [1], Rules("*"))


def kernels_of(census: Census, by_value: bool) -> list[Kernel]:
    """The large kernels that a job runs, the slowest to compile first."""
    kernels: list[Kernel]
    if not census.has_cores:
        request = Request(np.array([census.deck.cards[:1] * census.sizes[-1]]), census.targets, census.rules)
        if not census.columns.listed and choice.needs_no_ways(request):
            kernels = [decide_hands]
        else:
            kernels = list({choice.general_kernel(size, census.rules) for size in census.sizes})
        if first_stage := census.first_stage:
            kernels += kernels_of(first_stage, by_value=False)
    elif choice.uses_sets(census):
        kernels = [decide_hands]
    else:
        kernels = [fill_tables, *map(KERNEL_OF.__getitem__, choice.methods_of(census.given_counts(by_value)))]
    kernels += [count_for_hands] * ("count_paths" in census.columns)
    kernels += [find_first_misses] * ("first_miss" in census.columns)
    kernels += [lead] * (by_value and value_costs(census).fits_doubles)
    return sorted(kernels, key=lambda kernel: -COMPILE_SECONDS[kernel])


def with_compiling_weighed(census: Census, by_value: bool, share: float) -> Census:
    """The census, with a policy to interpret if compiling would not pay for a worker's share of it."""
    seconds = inf if by_value else max(share * _interpreted_seconds(census), _table_seconds(census))
    if (
        census.options.backend
        or choose_backend(census.options, kernels_of(census, by_value), seconds).compiled
    ):
        return census
    return replace(census, options=replace(census.options, backend=Backend.INTERPRETED))


def _interpreted_seconds(census: Census) -> float:
    """The time that the kernels would take. The columns that are worked out in Python take theirs anyway."""
    deck, rules, seconds = census.deck, census.rules, 0.0
    bare = replace(
        census, columns=ColumnSelection(census.columns.listed, census.columns.options & {"count_distinct"})
    )
    for size in census.sizes:
        hands = Hands(deck.copies_up_to(size), size)
        if census.has_cores and choice.uses_sets(bare):
            each = choice.interpreted_verdicts_seconds(size, len(census.targets), rules, census.options)
        elif census.has_cores:
            sample = np.asarray(deck.cards)[hands.at(np.arange(SAMPLED_HANDS) * len(hands) // SAMPLED_HANDS)]
            by_hand = Method.BY_HAND in choice.methods_of(bare)
            slowdown = costs.INTERPRETED_SLOWDOWN if by_hand else costs.PASS_SLOWDOWN
            each = slowdown * choice.hand_seconds(bare, sample).mean()
        else:
            each = costs.interpreted_general_seconds(size, rules)
            each += costs.INTERPRETED_ROW_SECONDS * len(census.targets) * min(census.columns.listed, size**2)
        if "count_paths" in census.columns:
            each += costs.PATHS_SLOWDOWN * costs.paths_seconds(size, len(census.targets), rules)
        if "first_miss" in census.columns:
            each += costs.GENERAL_SLOWDOWN * costs.first_miss_seconds(size, rules)
        seconds += len(hands) * each
    if first_stage := census.first_stage:
        seconds += _interpreted_seconds(first_stage)
    return seconds


def _table_seconds(census: Census) -> float:
    """Interpreted, each worker builds tables of its own, so more workers do not shorten this."""
    census = census.first_stage or census
    if not census.has_cores or choice.uses_sets(census):
        return 0
    entries = costs.table_entries(census.deck, choice.choose_reach(census).depth, census.rules)
    return costs.INTERPRETED_ENTRY_SECONDS * entries


def uncompiled(census: Census, by_value: bool) -> dict[Kernel, float]:
    """The kernels that a job must wait for, each with the seconds that it takes to compile."""
    kernels = kernels_of(census, by_value) if choice.census_backend(census).compiled else []
    return {each: COMPILE_SECONDS[each] for each in kernels if not is_cached(each)}


def load_kernels(census: Census) -> None:
    """Get the kernels of a census's solver ready, so that no shard has to wait for one."""
    if choice.census_backend(census).compiled:
        for kernel in kernels_of(census, by_value=False):
            load_kernel(kernel)


def load_kernel(kernel: Kernel) -> None:
    """Load or compile a kernel and the small ones that go with it, by giving them a trifle to do."""
    if kernel is fill_tables:
        DeckSolver(_tables(depth=1)).format_solutions(Solutions.from_tokens([0], [[]]), ONE_CARD.hands)
    elif kernel is answer_hands:  # a row whose count is 0 needs no tables, so this does not wait for them
        _tables(depth=0).by_hand(replace(ONE_CARD, counts=np.zeros(2, np.int64)), 1, with_counts=False)
    elif kernel is answer_all_targets:
        _tables(depth=1).all_targets(ONE_CARD, 1, with_counts=False)
    elif kernel is count_for_hands:
        count_paths(Backend.NATIVE, [[1]], [1], Rules())
    elif kernel is find_first_misses:
        GeneralSolver(ALWAYS_COMPILED).first_misses(ONE_CARD.hands, Rules())
    elif kernel is decide_hands:
        GeneralSolver.for_deck(ALWAYS_COMPILED, Backend.NATIVE, Deck((1,)), 2, Rules()).solve(TWO_CARDS, 0)
    elif kernel is lead:
        count_census(Census(Deck((1, 2)), (3,), (1,), Rules(), ColumnSelection(), ALWAYS_COMPILED))
    else:
        solver, request = GeneralSolver(ALWAYS_COMPILED), TWO_CARDS if kernel is solve_hands else LARGEST_HAND
        solver.format_solutions(solver.solve(request, 1), request.hands)


def _tables(depth: int) -> DeckTables:
    return DeckTables.build(Backend.NATIVE, [1], [1], Rules(), Reach(depth, depth))
