"""The rows of any list of puzzles, which need not come from one deck.

Puzzles of one size share the tables of their different cards, in batches that `batches` cuts. Quick puzzles
go to a solver many at a time, in *strides*. A puzzle that may be slow goes alone, so that its time is known.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from time import monotonic

import numpy as np
import pyarrow as pa

from pipeline.clock import SLOW_SECONDS, reminder, time_limit
from pipeline.engine.tables.multisets import Array
from pipeline.errors import MemoryLimitError, PipelineError, TimeLimitError, TooLargeError
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.solver.batches import Batch, batches_of
from pipeline.solver.columns import ColumnSelection
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request
from pipeline.solver.solutions import Solver
from pipeline.solver.solvers import solver_for_puzzle
from pipeline.solver.solvers.deck import DeckSolver
from pipeline.solver.solvers.general import GeneralSolver
from pipeline.solver.solvers.staged import StagedSolver

PAST_A_LIMIT = (TimeLimitError, MemoryLimitError, TooLargeError)
"""The errors that end the work on one puzzle, and say nothing about the others."""


def _raise(place: int, error: PipelineError) -> None:
    raise error


@dataclass(frozen=True)
class BatchOptions:
    """How long each puzzle may take, and who is told how it goes. A puzzle is named by its place."""

    timeout: float | None = None
    on_progress: Callable[[int], object] = lambda more_done: None
    on_slow: Callable[[int], object] = lambda place: None
    on_failure: Callable[[int, PipelineError], object] = _raise


def compute_rows(
    puzzles: Sequence[Puzzle],
    wanted: ColumnSelection,
    patience: BatchOptions = BatchOptions(),
    options: SolverOptions = SolverOptions(),
) -> pa.Table:
    """A row for each puzzle, in order. The row of a puzzle that goes past a limit is all nulls."""
    answers = _Answers(wanted, patience, options)
    alike: dict[tuple[int, Rules], list[int]] = defaultdict(list)
    for place, puzzle in enumerate(puzzles):
        alike[len(puzzle.hand), puzzle.rules].append(place)
    for places in alike.values():
        request = _paired(puzzles, places)
        if request.hands.dtype != object and set(map(type, request.targets)) == {int}:
            answers.add(request, np.array(places))
            continue
        if whole := [place for place in places if puzzles[place].is_whole]:
            answers.add(_paired(puzzles, whole), np.array(whole))
        for place in sorted(set(places) - set(whole)):  # no deck has a fraction
            answers.add_alone(puzzles[place], place)
    return answers.in_order(len(puzzles))


def compute_paired_rows(
    request: Request, wanted: ColumnSelection, options: SolverOptions = SolverOptions()
) -> pa.Table:
    """As `compute_rows`, for whole numbers that are in a paired request already."""
    answers = _Answers(wanted, BatchOptions(), options)
    answers.add(request, np.arange(request.rows))
    return answers.in_order(request.rows)


def _paired(puzzles: Sequence[Puzzle], places: Sequence[int]) -> Request:
    hands, targets = [puzzles[place].hand for place in places], [puzzles[place].target for place in places]
    return Request(np.array(hands), targets, puzzles[places[0]].rules, paired=True)


class _Answers:
    """Collects rows in whatever order they are found."""

    def __init__(self, wanted: ColumnSelection, patience: BatchOptions, options: SolverOptions) -> None:
        self._wanted, self._patience, self._options = wanted, patience, options
        self._tables: list[pa.Table] = []
        self._places: list[int] = []

    def add(self, request: Request, places: Array) -> None:
        """Answer a paired request of whole numbers, whose rows are in these places of the list."""
        for batch in batches_of(self._options, request, self._wanted):
            self._add_batch(batch, request.for_hands(batch.rows), places[batch.rows])

    def _add_batch(self, batch: Batch, request: Request, places: Array) -> None:
        solver = self._solver_for(batch, request)
        left = self._in_strides(solver, request, places) if solver and batch.is_quick else range(request.rows)
        for row in left:
            self.add_alone(request.puzzle(row), int(places[row]), solver)

    def _solver_for(self, batch: Batch, request: Request) -> Solver | None:
        """None if the batch's tables take longer to build than all its puzzles may."""
        if batch.deck is None:
            return solver_for_puzzle(request.puzzle(0), self._options) if batch.is_quick else None
        timeout, copies = self._patience.timeout, batch.deck.copies_up_to(batch.reach.depth)
        rules = request.rules.basic if request.rules.house_operations else request.rules
        try:
            with time_limit(timeout and timeout * request.rows):
                tables = DeckTables.build(batch.backend, batch.deck.cards, copies, rules, batch.reach)
        except TimeLimitError:
            return None
        solver = DeckSolver(tables, self._options)
        return (
            StagedSolver(solver, GeneralSolver(self._options)) if request.rules.house_operations else solver
        )

    def _in_strides(self, solver: Solver, request: Request, places: Array) -> Iterator[int]:
        """Answer the rows a stride at a time, and yield each that has to be tried alone.

        A whole stride has the time of one puzzle, so none of its puzzles can take longer than that. Strides
        double while they are well within the time. One that goes past a limit is halved, until the puzzle
        at fault is the only one in it.
        """
        timeout, longest = self._patience.timeout, self._options.max_chunk_rows
        done, stride = 0, 1 if timeout else longest
        while done < request.rows:
            some, start = np.arange(done, min(done + stride, request.rows)), monotonic()
            try:
                with time_limit(timeout):
                    self._keep(
                        RowBuilder(solver, request.for_hands(some), self._wanted), places[some].tolist()
                    )
            except PAST_A_LIMIT:
                stride = max(len(some) // 2, 1)
                if len(some) > 1:
                    continue
                yield done
            done += len(some)
            if monotonic() - start < (timeout or inf) / 8:
                stride = min(2 * stride, longest)

    def add_alone(self, puzzle: Puzzle, place: int, solver: Solver | None = None) -> None:
        rows = RowBuilder(
            solver or solver_for_puzzle(puzzle, self._options), Request.from_puzzle(puzzle), self._wanted
        )
        try:
            with (
                time_limit(self._patience.timeout),
                reminder(SLOW_SECONDS, partial(self._patience.on_slow, place)),
            ):
                self._keep(rows, [place])
        except PAST_A_LIMIT as error:
            self._patience.on_failure(place, error)
            self._patience.on_progress(1)

    def _keep(self, rows: RowBuilder, places: list[int]) -> None:
        self._tables.append(rows.as_arrow())
        self._places += places
        self._patience.on_progress(len(places))

    def in_order(self, length: int) -> pa.Table:
        row_of_place = np.full(length, -1)
        row_of_place[self._places] = np.arange(len(self._places))
        tables = [pa.schema(self._wanted.types.items()).empty_table(), *self._tables]
        return pa.concat_tables(tables).take(pa.array(row_of_place, mask=row_of_place < 0))
