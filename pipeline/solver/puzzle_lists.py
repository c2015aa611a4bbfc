"""Computes the rows of any list of puzzles, which need not come from one deck.

`batches.py` groups the puzzles so that they share tables. Fast puzzles are solved in chunks of many. A puzzle
that may be slow is solved by itself, so that it has a time limit of its own.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from time import monotonic

import numpy as np
import pyarrow as pa

from pipeline.clock import SLOW_SECONDS, reminder, time_limit
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.value_tables import TableDepth
from pipeline.errors import MemoryLimitError, PipelineError, TimeLimitError, TooLargeError, UndecidedError
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.solver.batches import PuzzleBatch, plan_batches
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.general.solver import GeneralSolver
from pipeline.solver.large_hands import large_hand_row
from pipeline.solver.methods.per_hand import PerHandSolver
from pipeline.solver.methods.staged import StagedSolver, solver_for_puzzle
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request
from pipeline.solver.solutions import Solver

LIMIT_ERRORS = (TimeLimitError, MemoryLimitError, TooLargeError, UndecidedError)
"""The errors that fail one puzzle without affecting the others."""


def _raise(index: int, error: PipelineError) -> None:
    raise error


@dataclass(frozen=True)
class BatchOptions:
    """The time limit for each puzzle, and some callbacks. A puzzle is identified by its index in the list."""

    timeout: float | None = None
    on_progress: Callable[[int], object] = lambda newly_done: None
    on_slow: Callable[[int], object] = lambda index: None
    on_failure: Callable[[int, PipelineError], object] = _raise


def compute_rows(
    puzzles: Sequence[Puzzle],
    columns: ColumnSelection,
    batch_options: BatchOptions = BatchOptions(),
    options: SolverOptions = SolverOptions(),
) -> pa.Table:
    """Return a row for each puzzle, in order. The row of a puzzle that exceeds a limit is all nulls."""
    collector = _RowCollector(columns, batch_options, options)
    groups: dict[tuple[int, Rules], list[int]] = defaultdict(list)
    for index, puzzle in enumerate(puzzles):
        if puzzle.is_large:
            collector.add_puzzle(puzzle, index)
        else:
            groups[len(puzzle.hand), puzzle.rules].append(index)
    for indexes in groups.values():
        request = _paired_request(puzzles, indexes)
        if request.hands.dtype != object and set(map(type, request.targets)) == {int}:
            collector.add_request(request, np.array(indexes))
            continue
        if whole := [index for index in indexes if puzzles[index].is_whole]:
            collector.add_request(_paired_request(puzzles, whole), np.array(whole))
        for index in sorted(set(indexes) - set(whole)):  # shared tables cannot hold a fractional card
            collector.add_puzzle(puzzles[index], index)
    return collector.to_table(len(puzzles))


def compute_paired_rows(
    hands: Array,
    targets: Array,
    rules: Rules,
    columns: ColumnSelection,
    options: SolverOptions = SolverOptions(),
) -> pa.Table:
    """Like `compute_rows`, for an array of sorted hands of whole numbers, and one target for each."""
    collector = _RowCollector(columns, BatchOptions(), options)
    collector.add_request(Request(hands, targets.tolist(), rules, paired=True), np.arange(len(hands)))
    return collector.to_table(len(hands))


def _paired_request(puzzles: Sequence[Puzzle], indexes: Sequence[int]) -> Request:
    hands, targets = [puzzles[i].hand for i in indexes], [puzzles[i].target for i in indexes]
    return Request(np.array(hands), targets, puzzles[indexes[0]].rules, paired=True)


class _RowCollector:
    """Computes rows in any order, and remembers the index of each in the list."""

    def __init__(self, columns: ColumnSelection, batch_options: BatchOptions, options: SolverOptions) -> None:
        self._columns, self._batch_options, self._options = columns, batch_options, options
        self._schema = pa.schema(columns.types.items())
        self._tables: list[pa.Table] = []
        self._indexes: list[int] = []

    def add_request(self, request: Request, indexes: Array) -> None:
        """Solve a paired request of whole numbers."""
        for batch in plan_batches(request, self._columns, self._options):
            self._add_batch(batch, request.for_hands(batch.rows), indexes[batch.rows])

    def add_puzzle(self, puzzle: Puzzle, index: int, solver: Solver | None = None) -> None:
        solver, batch_options = solver or solver_for_puzzle(puzzle, self._options), self._batch_options
        on_slow = partial(batch_options.on_slow, index)
        try:
            with time_limit(batch_options.timeout), reminder(SLOW_SECONDS, on_slow):
                if puzzle.is_large:
                    row = large_hand_row(puzzle, self._columns)
                    self._add_rows(pa.Table.from_pylist([row], self._schema), [index])
                else:
                    self._solve(solver, Request.from_puzzle(puzzle), [index])
        except LIMIT_ERRORS as error:
            batch_options.on_failure(index, error)
            batch_options.on_progress(1)

    def to_table(self, length: int) -> pa.Table:
        row_of_index = np.full(length, -1)
        row_of_index[self._indexes] = np.arange(len(self._indexes))
        tables = [self._schema.empty_table(), *self._tables]
        return pa.concat_tables(tables).take(pa.array(row_of_index, mask=row_of_index < 0))

    def _add_batch(self, batch: PuzzleBatch, request: Request, indexes: Array) -> None:
        solver = self._build_solver(batch, request)
        singles: Iterable[int] = range(request.rows)
        if solver and batch.is_fast:
            singles = self._add_chunks(solver, request, indexes)
        for row in singles:
            self.add_puzzle(request.puzzle(row), int(indexes[row]), solver)

    def _build_solver(self, batch: PuzzleBatch, request: Request) -> Solver | None:
        """Return None if each puzzle needs its own solver, or if building the tables takes too long."""
        if batch.deck is None:
            return solver_for_puzzle(request.puzzle(0), self._options) if batch.is_fast else None
        timeout, copies = self._batch_options.timeout, batch.deck.copies_up_to(batch.depth)
        is_staged, depth = bool(request.rules.house_operations), TableDepth(batch.depth, batch.depth)
        rules = request.rules.basic if is_staged else request.rules
        try:
            with time_limit(timeout and timeout * request.rows):
                tables = DeckTables.build(batch.backend, batch.deck.cards, copies, rules, depth)
        except TimeLimitError:
            return None
        solver = PerHandSolver(tables, self._options)
        return StagedSolver(solver, GeneralSolver(self._options)) if is_staged else solver

    def _add_chunks(self, solver: Solver, request: Request, indexes: Array) -> Iterator[int]:
        """Solve the rows in chunks, and yield each row that has to be retried by itself.

        A whole chunk has the time limit of one puzzle, so none of its puzzles can exceed that. The chunk size
        doubles while chunks finish well within the limit. After an error it is halved, until the puzzle that
        caused the error is alone.
        """
        timeout, max_rows = self._batch_options.timeout, self._options.max_chunk_rows
        done, chunk_rows = 0, 1 if timeout else max_rows
        while done < request.rows:
            rows, start = np.arange(done, min(done + chunk_rows, request.rows)), monotonic()
            try:
                with time_limit(timeout):
                    self._solve(solver, request.for_hands(rows), indexes[rows].tolist())
            except LIMIT_ERRORS:
                chunk_rows = max(len(rows) // 2, 1)
                if len(rows) > 1:
                    continue
                yield done
            done += len(rows)
            if monotonic() - start < (timeout or inf) / 8:
                chunk_rows = min(2 * chunk_rows, max_rows)

    def _solve(self, solver: Solver, request: Request, indexes: list[int]) -> None:
        self._add_rows(RowBuilder(solver, request, self._columns).to_arrow(), indexes)

    def _add_rows(self, rows: pa.Table, indexes: list[int]) -> None:
        self._tables.append(rows)
        self._indexes += indexes
        self._batch_options.on_progress(len(indexes))
