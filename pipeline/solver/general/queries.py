"""The questions that the general solver's kernels answer, one function each.

Each function prepares a kernel call, passes it to `run_in_chunks`, and decodes the output.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil, floor
from typing import Any

import numpy as np

from pipeline.engine.general.backward_search import solve_general_backward
from pipeline.engine.general.bitsets import make_bitsets
from pipeline.engine.general.forward_search import solve_general_forward
from pipeline.engine.general.puzzles import Puzzles, SearchConfig
from pipeline.engine.general.reconstruction import make_reconstruction_scratch, reconstruct_solutions
from pipeline.engine.general.store import NONE, OVERFLOW, TOO_SHALLOW, ValueStore, bytes_per_value, make_store
from pipeline.engine.general.verdicts import (
    decide_solvability,
    fill_precomputed_tables,
    find_first_misses,
    make_verdict_scratch,
)
from pipeline.engine.output import NEEDS_FRACTIONS, NOT_COUNTED, UNSOLVABLE, WHOLE, SolutionBuffers
from pipeline.engine.runtime.allocators import Allocator, check_memory_limit
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.cancellation import make_cancel_flag
from pipeline.engine.runtime.kernel import Ints
from pipeline.engine.tables.multisets import Array, Hands, copy_numbers
from pipeline.engine.tables.values import MAX_HEIGHT
from pipeline.engine.text import MAX_TOKENS, make_symbol_table
from pipeline.game.arithmetic import MAX_POWER
from pipeline.game.cards import Value
from pipeline.game.deck import Deck
from pipeline.game.operations import JOIN, NAMES, OPERATIONS
from pipeline.game.rules import RULES, Rules
from pipeline.limits import MAX_VALUE
from pipeline.solver.costs import MAX_TABLE_BYTES
from pipeline.solver.general import costs, retries
from pipeline.solver.general.retries import Attempt, ChunkResult, Derivations, KernelCall
from pipeline.solver.request import HandArray
from pipeline.solver.solutions import Solutions


def best_solutions(attempt: Attempt, with_tokens: bool) -> Solutions:
    """Return each row's verdict and, if `with_tokens`, its best solution."""
    if costs.uses_backward_search(attempt.request.size, attempt.request.rules):
        # The overflow checks and the table depth affect which solution that search finds first.
        return _search_backward(replace(attempt, emulate_compiled=True), with_tokens)
    chunks = retries.run_in_chunks(attempt, lambda each: _prepare_forward_search(each, Derivations.BEST))
    return Solutions.concatenate([_extract_solutions(chunk, with_tokens) for chunk in chunks])


def all_solutions(attempt: Attempt) -> Solutions:
    """Return each row's verdict, and a solution for every derivation of its target."""
    chunks = retries.run_in_chunks(attempt, lambda each: _prepare_forward_search(each, Derivations.ALL))
    return Solutions.concatenate([_extract_solutions(chunk, with_tokens=True) for chunk in chunks])


def nearest_numbers(attempt: Attempt) -> list[int | None]:
    """Return, for each row, the whole number nearest to the target that the hand makes."""
    prepare = partial(_prepare_forward_search, derivations=Derivations.BEST, nearest=True)
    chunks = retries.run_in_chunks(attempt, prepare)
    return [None if index == NONE else int(store.n[index]) for _, store, output in chunks for index in output]


def first_misses(attempt: Attempt) -> list[int]:
    """Return the first miss of each hand. The request's target is ignored."""

    def prepare(attempt: Attempt) -> KernelCall:
        backend, size, depth = attempt.backend, attempt.request.size, attempt.depth
        config, puzzles = _kernel_inputs(attempt, targets=[])

        def run(store: ValueStore, first: int, misses: Ints, bitset_words: int) -> tuple[int, int]:
            bitsets = make_bitsets(backend.allocator, size, depth, bitset_words)
            return backend.run(find_first_misses, config, puzzles, store, first, misses, bitsets)

        return KernelCall(run, Derivations.NONE, depth)

    return [int(miss) for chunk in retries.run_in_chunks(attempt, prepare) for miss in chunk.output]


def verdicts(attempt: Attempt, known: Array) -> Array:
    """Return the `known` verdicts, updated for each row that the request's rules newly solve."""

    def prepare(attempt: Attempt) -> KernelCall:
        backend, request = attempt.backend, attempt.request
        is_forward = attempt.precomputed or costs.uses_forward_pass(request.size, request.rows_per_hand)
        depth = request.size - 1 if is_forward else attempt.depth
        # At that depth, the kernel enumerates the hand's values, and computes them in doubles.
        max_height = MAX_HEIGHT if depth == request.size - 1 else retries.MAX_INTEGER
        config, puzzles = _kernel_inputs(attempt, request.targets, max_height)

        def run(store: ValueStore, first: int, output: Ints, bitset_words: int) -> tuple[int, int]:
            bitsets = make_bitsets(backend.allocator, request.size, depth, bitset_words)
            verdict = NEEDS_FRACTIONS if config.fractions else WHOLE
            scratch = make_verdict_scratch(backend.allocator, config, verdict)
            return backend.run(decide_solvability, config, puzzles, store, first, output, bitsets, scratch)

        return KernelCall(run, Derivations.NONE, depth)

    return np.concatenate([chunk.output for chunk in retries.run_in_chunks(attempt, prepare, known)])


def precompute_tables(backend: Backend, deck: Deck, depth: int, rules: Rules) -> ValueStore | None:
    """Return a store with every multiset of up to `depth` cards, or None if they overflow or do not fit."""
    allocator, hands = backend.allocator, Hands(deck.copies_up_to(depth), depth)
    config = _make_config(allocator, rules, [], retries.MAX_INTEGER if backend.compiled else 0)
    puzzles = _make_puzzles(allocator, np.asarray(deck.cards)[hands.at(np.arange(len(hands)))], [])
    multisets = sum(deck.count_hands(size) for size in range(1, depth + 1))
    capacity = int(MAX_TABLE_BYTES / bytes_per_value(allocator, with_derivations=False))
    if not backend.compiled:
        expected = int(multisets * costs.table_values(depth + 1, depth, rules))
        capacity = min(capacity, expected + retries.INTERPRETED_CAPACITY)
    store = make_store(allocator, capacity, multisets, 0, with_derivations=False, keeps_all=False)
    if backend.run(fill_precomputed_tables, config, puzzles, store):
        return None
    values = np.count_nonzero(store.d)
    # A forward pass looks nothing up, so the hash slots are dropped too.
    return store._replace(n=store.n[:values], d=store.d[:values], slots=allocator.ints(0, np.int32))


def _prepare_forward_search(attempt: Attempt, derivations: Derivations, nearest: bool = False) -> KernelCall:
    """The kernel builds each hand's own table, and outputs the index of each row's value in the store."""
    config, puzzles = _kernel_inputs(attempt, attempt.request.targets, nearest=nearest)

    def run(store: ValueStore, first: int, output: Ints, bitset_words: int) -> tuple[int, int]:
        return attempt.backend.run(solve_general_forward, config, puzzles, store, first, output)

    return KernelCall(run, derivations, attempt.request.size)


def _prepare_backward_search(attempt: Attempt) -> KernelCall:
    """The output is as for the forward search, or `NONE - status` if a row's search is inconclusive."""
    config, puzzles = _kernel_inputs(attempt, attempt.request.targets)

    def run(store: ValueStore, first: int, output: Ints, bitset_words: int) -> tuple[int, int]:
        bitsets = make_bitsets(attempt.backend.allocator, attempt.request.size, attempt.depth, 0)
        return attempt.backend.run(solve_general_backward, config, puzzles, store, first, output, bitsets)

    return KernelCall(run, Derivations.BEST, attempt.depth)


def _search_backward(attempt: Attempt, with_tokens: bool) -> Solutions:
    """Retry only the rows that were inconclusive, because a retry can find a different solution."""
    results = []
    for chunk in retries.run_in_chunks(attempt, _prepare_backward_search):
        solutions, request = _extract_solutions(chunk, with_tokens), chunk.attempt.request
        hand_of_row = np.arange(request.rows) // request.rows_per_hand
        for status in (OVERFLOW, TOO_SHALLOW):
            inconclusive = np.equal(chunk.output, NONE - status)
            for hand in np.unique(hand_of_row[inconclusive]):
                subset, rows = request.covering(inconclusive & (hand_of_row == hand))
                retried = _search_backward(chunk.attempt.retry(status, subset), with_tokens)
                solutions = solutions.with_rows(rows, retried)
        results.append(solutions)
    return Solutions.concatenate(results)


def _extract_solutions(chunk: ChunkResult, with_tokens: bool) -> Solutions:
    """Decode an output of value indexes into verdicts, and a solution for each derivation that was kept."""
    attempt, store, output = chunk
    request, allocator = attempt.request, attempt.backend.allocator
    indexes = np.maximum(output, NONE)
    is_whole = np.array([store.derivations.whole[index] for index in indexes.tolist()])
    verdicts = np.where(indexes == NONE, UNSOLVABLE, np.where(is_whole, WHOLE, NEEDS_FRACTIONS))
    if not with_tokens:
        return Solutions.from_verdicts(verdicts)
    puzzles = _make_puzzles(allocator, request.hands, request.targets)
    symbols = make_symbol_table(allocator, request.hands)
    scratch = make_reconstruction_scratch(allocator, symbols, request.rules.operators)
    capacity = request.rows
    while True:
        tokens = 2 * request.size * capacity + MAX_TOKENS
        check_memory_limit(tokens * allocator.item_bytes, attempt.options.max_hand_bytes)
        solution_ends, token_ends = allocator.ints(request.rows + 1), allocator.ints(capacity + 1)
        ends = solution_ends, token_ends
        buffers = SolutionBuffers(0, allocator.copy(verdicts), *ends, allocator.bytes(tokens))
        if attempt.backend.run(reconstruct_solutions, puzzles, store, scratch, output, buffers):
            return Solutions.from_buffers(buffers, np.full(request.rows, NOT_COUNTED), request.rows)
        capacity *= 8


def _kernel_inputs(
    attempt: Attempt, targets: Sequence[Value], max_height: int = retries.MAX_INTEGER, nearest: bool = False
) -> tuple[SearchConfig, Puzzles]:
    allocator, request = attempt.backend.allocator, attempt.request
    config = _make_config(allocator, request.rules, targets, max_height if attempt.is_bounded else 0, nearest)
    return config, _make_puzzles(allocator, request.hands, targets, attempt.intermediate_results)


def _make_puzzles(
    allocator: Allocator, hands: HandArray, targets: Sequence[Value], unjoinable: Sequence[Value] = ()
) -> Puzzles:
    (n, d), size = _numerators_and_denominators(hands), hands.shape[1]
    joinable = (d == 1) & (n >= 0) & (n <= 9)
    for number, copies in Counter(unjoinable).items():
        joinable &= (hands != number) | (copy_numbers(hands) > copies)
    subset_sizes = [subset.bit_count() for subset in range(1 << size)]
    inputs = n, d, joinable.astype(int), *_numerators_and_denominators(np.array(targets)), subset_sizes
    scratch = allocator.ints(1 << size), allocator.ints(1 << size), allocator.ints(size)
    return Puzzles._make([size, *map(allocator.copy, inputs), *scratch])


def _numerators_and_denominators(numbers: HandArray) -> tuple[Any, Any]:
    if numbers.dtype == object:
        return tuple(np.frompyfunc(lambda each: each.as_integer_ratio(), 1, 2)(numbers))
    return numbers, np.ones_like(numbers)


def _make_config(
    allocator: Allocator, rules: Rules, targets: Sequence[Value], max_height: int, nearest: bool = False
) -> SearchConfig:
    """A `max_height` of 0 turns the overflow checks off."""
    low, high = (floor(targets[0]), ceil(targets[-1])) if targets else (0, 0)
    allowed = [each for each in OPERATIONS.values() if each.is_allowed(rules) and each.name != JOIN]
    binary, unary = ([NAMES.index(each.name) for each in allowed if each.operands == k] for k in (2, 1))
    house_height = 0
    if rules.joins:
        house_height = 10 ** RULES["joins"].max_cards
    if rules.powers or rules.factorials:
        house_height = max(house_height, 2 * MAX_POWER)
    return SearchConfig(
        binary=allocator.copy(binary),
        unary=allocator.copy(unary),
        joins=rules.joins,
        fractions=rules.fractions,
        negatives=rules.negatives,
        use_all=rules.use_all,
        nearest=nearest,
        only_whole=nearest or all(target.denominator == 1 for target in targets),
        # A unary operation could turn a value that is far from the targets into one of them.
        only_in_range=bool(targets) and not (unary or nearest) and max(abs(low), abs(high)) <= MAX_VALUE,
        low=low,
        high=high,
        house_height=house_height,
        max_height=max_height,
        cancel_flag=make_cancel_flag(allocator),
    )
