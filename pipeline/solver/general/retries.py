"""Runs a kernel of the general solver until every hand of a request is done.

These kernels cannot allocate memory. One that runs out of buffer space, overflows 64 bits or needs deeper
tables stops at that hand, and returns a status. `run_in_chunks` removes the cause and calls it again.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from pipeline.engine.general.store import (
    BITSETS_FULL,
    OVERFLOW,
    TOO_SHALLOW,
    StoreState,
    ValueStore,
    bytes_per_value,
    make_store,
)
from pipeline.engine.runtime.allocators import check_memory_limit
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Ints
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.values import height_of
from pipeline.game.cards import Value
from pipeline.solver.general import costs
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request

MAX_INTEGER = 2**62

INTERPRETED_CAPACITY = 2**12
"""Lists are slow to allocate, so an interpreted store starts with at most this many values."""

MAX_SHARED_CAPACITY = 32
"""A store for many hands has up to this many times the initial capacity, so that its tables last longer."""

MAX_EXTRA_MULTISETS = 2**13
"""A store has tables for the subsets of one hand, and for at most this many multisets of other hands."""


class Derivations(Enum):
    """Which derivations of each value a store keeps."""

    NONE = auto()
    BEST = auto()
    ALL = auto()


@dataclass(frozen=True)
class Attempt:
    """A request that is not paired, and the settings for one attempt at it.

    Attributes:
        intermediate_results: Numbers in each hand that a player's steps have made. They cannot be joined.
        precomputed: A store that already has the table of every proper subset of the hands. It is read-only.
        min_depth: The least depth of the tables.
        emulate_compiled: Whether the interpreter must use the bounds and table depth of compiled code.
    """

    request: Request
    backend: Backend
    options: SolverOptions
    intermediate_results: Sequence[Value] = ()
    precomputed: ValueStore | None = None
    min_depth: int = 0
    emulate_compiled: bool = False

    @property
    def is_bounded(self) -> bool:
        """Whether the kernel checks its numbers for overflow."""
        return self.backend.compiled or self.emulate_compiled

    @property
    def depth(self) -> int:
        return max(costs.table_depth(self.request.size, self.request.rules, self.is_bounded), self.min_depth)

    def retry(self, status: int, request: Request) -> "Attempt":
        """Return the next attempt: with deeper tables, or in the interpreter after an overflow."""
        if status == TOO_SHALLOW:
            return replace(self, request=request, min_depth=self.depth + 1)
        unbounded = replace(self, backend=Backend.INTERPRETED, precomputed=None, emulate_compiled=False)
        return replace(unbounded, request=request)


class KernelCall(NamedTuple):
    """A kernel that is ready to run for one attempt.

    Attributes:
        run: Takes a store, the index of the first hand to do, the output buffer, and the words available for
            bitsets. Returns the index of the hand where it stopped, and a status.
        depth: The depth of the tables that it builds.
    """

    run: Callable[[ValueStore, int, Ints, int], tuple[int, int]]
    derivations: Derivations
    depth: int


class ChunkResult(NamedTuple):
    """The output of a kernel for some consecutive hands."""

    attempt: Attempt  # its request has only those hands
    store: ValueStore
    output: Ints  # one integer for each row, whose meaning depends on the query


def run_in_chunks(
    attempt: Attempt, prepare: Callable[[Attempt], KernelCall], initial_output: Ints | Array | None = None
) -> Iterator[ChunkResult]:
    """Yield the results for all hands, in order.

    When the store is full, the remaining hands get an empty one. It grows only if one hand fills it.
    """
    request, allocator, width = attempt.request, attempt.backend.allocator, attempt.request.rows_per_hand
    if attempt.is_bounded and not _fits_64_bits(request):
        yield from run_in_chunks(attempt.retry(OVERFLOW, request), prepare, initial_output)
        return
    call = prepare(attempt)
    output = allocator.ints(request.rows) if initial_output is None else allocator.copy(initial_output)
    capacity, bitset_words = _initial_capacity(attempt, call), _min_capacity(attempt)
    first = status = 0
    while first < len(request.hands):
        if status != BITSETS_FULL:
            store = _empty_store(attempt, call.derivations, capacity)
        stopped, status = call.run(store, first, output, bitset_words)
        if stopped > first:
            finished = replace(attempt, request=request.for_hands(range(first, stopped)))
            yield ChunkResult(finished, store, output[first * width : stopped * width])
        if status in (OVERFLOW, TOO_SHALLOW):
            retry = attempt.retry(status, request.for_hands([stopped]))
            yield from run_in_chunks(retry, prepare, output[stopped * width : (stopped + 1) * width])
            stopped += 1
        elif status == BITSETS_FULL:
            bitset_words = _grown(bitset_words, allocator.item_bytes / 2, attempt.options)
        elif stopped == first:
            value_bytes = bytes_per_value(allocator, call.derivations is not Derivations.NONE)
            capacity = _grown(capacity, value_bytes, attempt.options)
        first = stopped


def _fits_64_bits(request: Request) -> bool:
    """The cards of a hint's request can be any numbers that a player's steps have made."""
    fractions = [*request.targets, *request.hands.flat] if request.hands.dtype == object else []
    extremes = [request.targets[0], request.targets[-1], int(request.hands.min()), int(request.hands.max())]
    return max(map(height_of, fractions + extremes)) < MAX_INTEGER // 4


def _min_capacity(attempt: Attempt) -> int:
    capacity = attempt.options.initial_store_capacity
    return capacity if attempt.backend.compiled else min(capacity, INTERPRETED_CAPACITY)


def _initial_capacity(attempt: Attempt, call: KernelCall) -> int:
    request, capacity = attempt.request, _min_capacity(attempt)
    if not attempt.backend.compiled:
        return capacity
    # Hands that share a store reuse one another's tables.
    if call.derivations is not Derivations.NONE:
        return capacity * min(1 + len(request.hands) // 100, 8)
    # Pages that are never written cost nothing, so a generous estimate is cheaper than growing.
    capacity *= min(len(request.hands), MAX_SHARED_CAPACITY)
    capacity += int(costs.table_values(request.size, call.depth, request.rules))
    return _grown(0, costs.value_bytes(1), attempt.options, at_least=capacity)


def _grown(capacity: int, item_bytes: float, options: SolverOptions, at_least: int = 0) -> int:
    """Return four times the capacity, or as much as the memory limit allows. Raise if that is no more."""
    check_memory_limit((capacity + 1) * item_bytes, options.max_hand_bytes)
    return int(min(max(4 * capacity, at_least), options.max_hand_bytes / item_bytes))


def _empty_store(attempt: Attempt, derivations: Derivations, capacity: int) -> ValueStore:
    allocator, size = attempt.backend.allocator, attempt.request.size
    if attempt.precomputed:
        return attempt.precomputed._replace(state=allocator.records(StoreState, 1))
    multisets = 2**size + min((len(attempt.request.hands) - 1) << size, MAX_EXTRA_MULTISETS)
    keeps_any, keeps_all = derivations is not Derivations.NONE, derivations is Derivations.ALL
    return make_store(allocator, capacity, multisets, size, keeps_any, keeps_all)
