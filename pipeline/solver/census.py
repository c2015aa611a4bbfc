"""The rows of a job: a solver for all the hands of a census, and its count by value."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pipeline.engine.by_value.indexing import make_dictionary
from pipeline.engine.by_value.totals import ValueCounter
from pipeline.engine.by_value.unions import make_unions
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array, numbers_by_rank
from pipeline.game.cards import Hand
from pipeline.game.deck import Deck
from pipeline.solver import choice
from pipeline.solver.by_value import can_list_all, counter_backend, recount_backend
from pipeline.solver.columns import ALL_SOLUTIONS
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.options import Method
from pipeline.solver.pieces import Piece, plan_pieces
from pipeline.solver.request import Census, Request
from pipeline.solver.shared_tables import shared
from pipeline.solver.solutions import Solver
from pipeline.solver.solvers import solver_for_puzzle
from pipeline.solver.solvers.deck import DeckSolver
from pipeline.solver.solvers.general import GeneralSolver
from pipeline.solver.solvers.staged import StagedSolver
from pipeline.solver.standalone import StandaloneSolver


def solver_for(census: Census, folder: Path | None = None, threads: int = 1) -> Solver:
    """Build the tables of a census, on some threads.

    Processes that give the same folder share one copy: the first builds it, and all map its files.
    """
    if not census.has_cores:
        first_stage = census.first_stage
        core_solver = (
            solver_for(first_stage, folder, threads) if first_stage else StandaloneSolver(census.options)
        )
        return StagedSolver(core_solver, GeneralSolver(census.options))
    if census.options.method is Method.ALONE:
        return StandaloneSolver(census.options)
    backend = choice.census_backend(census)
    if choice.uses_sets(census):
        return _set_solver(census, backend, folder)
    [tables] = _built(backend, folder, tables=lambda storage: _build(census, backend, storage, threads))
    return DeckSolver(tables, census.options, all_targets=Method.ALL_TARGETS in choice.methods_of(census))


def _set_solver(census: Census, backend: Backend, folder: Path | None) -> GeneralSolver:
    """Only hands that are swept have a use for the tables of the whole deck."""
    size = census.sizes[-1]
    if size == 1 or not choice.sweeps(size, len(census.targets), census.options):
        return GeneralSolver(census.options)

    def build(_: Allocator) -> GeneralSolver:
        return GeneralSolver.for_deck(census.options, backend, census.deck, size, census.rules)

    solver: GeneralSolver = _built(backend, folder, sets=build)[0]
    return solver


def _built(backend: Backend, folder: Path | None, **builders: Callable[[Allocator], object]) -> list[Any]:
    """What each builder returns. It is shared through the folder if there is one, but lists cannot be."""
    if folder and backend.compiled:
        return shared(folder, **builders)
    return [build(backend.allocator) for build in builders.values()]


def _build(census: Census, backend: Backend, storage: Allocator, threads: int) -> DeckTables:
    deck, reach = census.deck, choice.choose_reach(census)
    return DeckTables.build(
        backend, deck.cards, deck.copies_up_to(reach.depth), census.rules, reach, threads, storage
    )


class CensusCounter:
    """Counts the pieces of a census by value. Threads may share it, and processes may share a folder."""

    def __init__(
        self, census: Census, folder: Path | None = None, threads: int = 1, backend: Backend | None = None
    ) -> None:
        deck, rules, largest, self._sizes = census.deck, census.rules, census.sizes[-1], census.sizes
        backend, copies = backend or counter_backend(census), deck.copies_up_to(largest)

        dictionary, unions, self._numbers = _built(
            backend,
            folder,
            dictionary=lambda _: make_dictionary(backend, deck.cards, copies, rules, largest, threads),
            unions=lambda _: make_unions(backend, copies, largest),
            numbers=lambda _: {size: numbers_by_rank(copies, size) for size in census.sizes},
        )
        self._counter = ValueCounter(backend, deck.cards, rules, dictionary, unions)

    def count(self, piece: Piece) -> Array:
        """What a piece adds to the count of each hand, for its target. Hands are in the order of the rows."""
        counts = self._counter.counts(piece.target, piece.stints, self._sizes)
        return np.concatenate([counts[size][self._numbers[size]] for size in self._sizes])


def count_census(census: Census, backend: Backend | None = None) -> Array:
    """The count of every row, in this thread. A job shares the pieces among its workers instead."""
    counter = CensusCounter(census, backend=backend)
    totals = {target: np.zeros(1, np.int64) for target in census.targets}
    for piece in plan_pieces(census):
        totals[piece.target] = totals[piece.target] + counter.count(piece)
    return np.column_stack(list(totals.values())).ravel()


class RecomputedRow(NamedTuple):
    row: dict[str, Any]
    by_other_method: bool  # whether its count comes from a method that the job did not use


def recompute_row(census: Census, hand: Hand, target: int, job_counted_by_value: bool) -> RecomputedRow:
    """Compute one row of a census again, without any of the job's tables, so that the two can be compared.

    If the job counted per hand, the row is counted by value, as the census of a deck with only this hand.
    If there is no time for that, its solutions are listed and so counted, unless they are too many.
    """
    request, wanted = Request(np.array([hand]), [target], census.rules), census.columns
    solver, by_other_method = solver_for_puzzle(request.puzzle(0), census.options), job_counted_by_value
    if census.counted and not job_counted_by_value:
        copies = Counter(map(int, hand))
        deck = Deck(tuple(copies), tuple(copies.values()))
        alone = replace(census, deck=deck, sizes=(len(hand),), targets=(target,))
        if backend := recount_backend(alone):
            request, by_other_method = replace(request, counts=count_census(alone, backend)), True
        elif can_list_all(len(hand), census.rules):
            request = replace(request, counts=np.diff(solver.solve(request, ALL_SOLUTIONS).solution_ends))
    return RecomputedRow(RowBuilder(solver, request, wanted, in_a_job=True).as_dict(), by_other_method)
