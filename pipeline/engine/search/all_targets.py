"""Solves all the targets of a hand together: their counts, their verdicts and their first solutions.

`per_hand` takes a target and tests each subset in turn. This visits the subsets in the same order, and each
one solves the targets that no earlier subset has made. For 2 3 10 and the targets 5 to 7, the table of {2 3}
solves 5 and 6, and that of {3 10} solves 7. Their cores come from `core_cache`, so nothing is searched twice.
The full hand may have no table, and `root_pass` then computes what it makes.

That decides every row if all the smaller subsets have operand lists. A larger hand cannot be counted here,
but its small subsets still solve most targets, and `per_hand` solves the rest one by one. It also handles the
target 0, which has its own rules for leftovers.
"""

from typing import NamedTuple

import numpy as np

from pipeline.engine.output import NEEDS_FRACTIONS, UNSOLVABLE, WHOLE, SolutionBuffers
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.kernel import Ints, inlined, kernel, slow_to_compile
from pipeline.engine.search.core_cache import FirstCoreCache, encode_first_core, fill_token_map
from pipeline.engine.search.encoder import EncoderScratch, encode_suffix
from pipeline.engine.search.leftovers import SearchContext, can_spend, clear_memo, leftover_of
from pipeline.engine.search.per_hand import PuzzleGrid, count_solutions, list_row
from pipeline.engine.search.root_pass import NO_KEY, TargetScratch, clamp_result, unpack_key_item, visit_roots
from pipeline.engine.tables.nodes import MORE, Workspace
from pipeline.engine.tables.subsets import DeckCards, load_hand
from pipeline.engine.tables.value_tables import ValueTables, operand_range
from pipeline.engine.tables.values import PRODUCT, SUM, as_number
from pipeline.engine.text import operator_token

OPERANDS_PER_LOOKUP = 8
"""Scanning this many operands of a list takes about as long as looking up one target in a table."""


class CachedSearch(NamedTuple):
    """A search context, with the cache of first cores for its tables."""

    search: SearchContext
    cache: FirstCoreCache


class FirstSolutions(NamedTuple):
    """The first solution of each target of the current hand. Both are empty if no solution is wanted."""

    lengths: Ints
    tokens: Ints  # each target has capacity for a solution that uses every card


def make_target_scratch(
    allocator: Allocator, size: int, targets: list[int], max_operands: int, listing: bool
) -> TargetScratch:
    """Allocate scratch space for ascending targets, given the most operands that one multiset has."""
    width = len(targets)
    columns = np.full(targets[-1] + 2, width, np.int32)
    columns[targets] = np.arange(width)
    columns[0] = width  # the target 0 is solved separately
    return TargetScratch(
        targets=allocator.copy(targets),
        columns=allocator.copy(columns, np.int32),
        wanted=allocator.bytes(len(columns)),
        counts=allocator.ints(width + 1),
        verdicts=allocator.bytes(width + 1),
        best_keys=allocator.ints(width * size * listing),
        moves=allocator.ints(size),
        key=allocator.ints(size),
        results=allocator.ints(2 * max_operands, np.int32),
        hits=allocator.ints(2 * max_operands + 2),
    )


@slow_to_compile(seconds=9)
@kernel
def solve_all_targets(
    main: CachedSearch,
    whole: CachedSearch,
    cards: DeckCards,
    work: Workspace,
    encoder: EncoderScratch,
    scratch: TargetScratch,
    firsts: FirstSolutions,
    grid: PuzzleGrid,
    counts: Ints,
    out: SolutionBuffers,
) -> None:
    """Fill in `out`, and `counts` unless it is empty.

    `main` and `whole` are as in `solve_per_hand`. `out` must ask for 0 or 1 solutions per row, and have the
    capacity for them.
    """
    width, last_stage = len(grid.n), WHOLE if main.search.tables.whole_only else NEEDS_FRACTIONS
    decides_all = decides_every_row(main.search.tables, grid.size)
    # A fraction may be used only once it is known that whole numbers fail.
    stages = range(WHOLE, (last_stage if decides_all else WHOLE) + 1)
    scratch.verdicts[width] = WHOLE  # the discard column must never look unsolved
    for hand in range(len(grid.statuses)):
        first_row, state = hand * width, work.subsets.hand[0]
        load_hand(work.subsets, cards, grid.hands, hand, grid.size)
        state.status = grid.statuses[hand]
        for column in range(width):
            scratch.verdicts[column] = UNSOLVABLE
        if not state.status:
            clear_memo(work, main.search.memo)
            clear_memo(work, whole.search.memo)
            if out.max_solutions:
                fill_token_map(main.search.tables, work, main.cache)
            for stage in stages:
                cached = main if stage == last_stage else whole
                counting = stage == last_stage and len(counts) > 0
                visit_subsets(
                    cached, whole.search, work, encoder, scratch, firsts, grid.use_all, stage, counting
                )
            for column in range(width if len(counts) else 0):
                counts[first_row + column] = scratch.counts[column]
            if len(counts) and grid.n[0] == 0:
                counts[first_row] = count_solutions(main.search, work, grid.use_all, grid.n[0], grid.d[0])
        for column in range(width):
            row, verdict = first_row + column, int(scratch.verdicts[column])
            out.solution_ends[row + 1] = out.solution_ends[row]
            if verdict and out.max_solutions:
                copy_to_output(firsts, column, 2 * grid.size - 1, out, row)
            elif not (verdict or state.status) and (grid.n[column] == 0 or not decides_all):
                verdict = list_row(main.search, whole.search, work, encoder, grid, column, out, row)
            out.verdicts[row] = verdict
        grid.statuses[hand] = state.status


@inlined
def decides_every_row(tables: ValueTables, size: int) -> bool:
    """Return whether all proper subsets have operand lists, so that a target not found is unsolvable."""
    return size <= tables.list_depth + 1


@inlined
def copy_to_output(firsts: FirstSolutions, column: int, stride: int, out: SolutionBuffers, row: int) -> None:
    """Copy a target's solution to `out`. The full stride is copied, as a fixed-length loop is quicker."""
    solution = out.solution_ends[row]
    start = out.token_ends[solution]
    for i in range(stride):
        out.tokens[start + i] = firsts.tokens[column * stride + i]
    out.token_ends[solution + 1] = start + firsts.lengths[column]
    out.solution_ends[row + 1] = solution + 1


@inlined
def visit_subsets(
    cached: CachedSearch,
    whole: SearchContext,
    work: Workspace,
    encoder: EncoderScratch,
    scratch: TargetScratch,
    firsts: FirstSolutions,
    use_all: bool,
    stage: int,
    counting: bool,
) -> None:
    """Let each subset solve its targets, whose verdict becomes `stage`. Stop when nothing is left to do."""
    subsets, tables, width = work.subsets, cached.search.tables, len(scratch.targets)
    decides_all = decides_every_row(tables, subsets.hand[0].size)
    unsolved = -int(scratch.targets[0] == 0)
    for column in range(width):
        scratch.counts[column] = 0
        unsolved += scratch.verdicts[column] == UNSOLVABLE
    for order in range(1, subsets.hand[0].full + 1):
        subset = subsets.ordered[order]
        leftover = leftover_of(work, subset, use_all)
        if not (counting or (unsolved if decides_all else is_worth_scanning(tables, work, subset, unsolved))):
            return
        spendable = can_spend(tables, work, cached.search.memo, leftover, as_number(1))
        if subsets.hand[0].status:
            return
        if not spendable:
            continue
        if subsets.of[subset].size > tables.list_depth:
            solve_from_roots(cached, work, encoder, scratch, firsts, stage, counting)
            return
        n_solved = solve_from_table(tables, work, scratch, subset, stage)
        unsolved -= n_solved
        if n_solved and len(firsts.lengths):
            suffix_length = 0
            if leftover:
                spent_whole = can_spend(whole.tables, work, whole.memo, leftover, as_number(1))
                search = whole if spent_whole else cached.search
                suffix_length = encode_suffix(search, work, encoder, leftover, as_number(1))
            encode_table_solutions(cached, work, encoder, scratch, firsts, subset, n_solved, suffix_length)


@inlined
def is_worth_scanning(tables: ValueTables, work: Workspace, subset: int, unsolved: int) -> bool:
    """Return whether a subset has lists, and scanning them is quicker than looking up unsolved targets."""
    info = work.subsets.of[subset]
    if info.size > tables.list_depth:
        return False
    operands = operand_range(tables, info.table, PRODUCT)[1] - operand_range(tables, info.table, SUM)[0]
    return operands < OPERANDS_PER_LOOKUP * unsolved


@inlined
def solve_from_table(
    tables: ValueTables, work: Workspace, scratch: TargetScratch, subset: int, stage: int
) -> int:
    """Count a subset's cores from its operand lists, and return how many targets it is the first to solve.

    The operands that solve those targets are left in `scratch.hits`.
    """
    info, n_solved = work.subsets.of[subset], 0
    for kind in (PRODUCT, SUM):  # the factors come first, because they are the sums
        if kind == SUM and info.size == 1:  # a lone card is in both lists
            break
        (first, end), start = operand_range(tables, info.table, kind), n_solved
        for i in range(end - first):
            scratch.results[i] = clamp_result(scratch, tables.n[first + i], tables.d[first + i])
        for i in range(end - first):
            column = scratch.columns[scratch.results[i]]
            scratch.counts[column] += tables.cores[first + i]
            scratch.hits[n_solved] = first + i
            n_solved += scratch.verdicts[column] == UNSOLVABLE
        for hit in range(start, n_solved):
            scratch.verdicts[scratch.columns[scratch.results[scratch.hits[hit] - first]]] = stage
    return n_solved


@inlined
def encode_table_solutions(
    cached: CachedSearch,
    work: Workspace,
    encoder: EncoderScratch,
    scratch: TargetScratch,
    firsts: FirstSolutions,
    subset: int,
    n_solved: int,
    suffix_length: int,
) -> None:
    """Encode the solution of each target that a subset has just solved: its core, and then the suffix."""
    tables, stride = cached.search.tables, 2 * work.subsets.hand[0].size - 1
    for hit in range(n_solved):
        index = scratch.hits[hit]
        column = scratch.columns[clamp_result(scratch, tables.n[index], tables.d[index])]
        start = column * stride
        end = encode_first_core(tables, work, encoder, cached.cache, subset, index, firsts.tokens, start)
        for i in range(suffix_length):
            firsts.tokens[end + i] = encoder.suffix[i]
        firsts.lengths[column] = end + suffix_length - column * stride


@inlined
def solve_from_roots(
    cached: CachedSearch,
    work: Workspace,
    encoder: EncoderScratch,
    scratch: TargetScratch,
    firsts: FirstSolutions,
    stage: int,
    counting: bool,
) -> None:
    """Solve the remaining targets with the full hand, which has no operand lists."""
    size, width = work.subsets.hand[0].size, len(scratch.targets)
    for column in range(width):
        target = scratch.targets[column]
        scratch.wanted[target] = target > 0 and (counting or scratch.verdicts[column] == UNSOLVABLE)
    for column in range(len(firsts.lengths)):
        scratch.best_keys[column * size] = NO_KEY
    visit_roots(cached.search.tables, work, scratch)
    for column in range(width):
        if scratch.verdicts[column] == UNSOLVABLE and scratch.counts[column]:
            scratch.verdicts[column] = stage
            if len(firsts.lengths):
                encode_root_solution(cached, work, encoder, scratch, firsts, column)


@inlined
def encode_root_solution(
    cached: CachedSearch,
    work: Workspace,
    encoder: EncoderScratch,
    scratch: TargetScratch,
    firsts: FirstSolutions,
    column: int,
) -> None:
    """Encode the core that a target's best key describes, with its plain operands before its inverse ones."""
    tables, size = cached.search.tables, work.subsets.hand[0].size
    start = end = column * (2 * size - 1)
    n_items = 2
    while unpack_key_item(scratch.best_keys[column * size + n_items - 2])[4] == MORE:
        n_items += 1
    for sign in range(2):
        for item in range(n_items):
            kind, order, index, inverse, _ = unpack_key_item(scratch.best_keys[column * size + item])
            if inverse == sign:
                follows, subset = end > start, work.subsets.ordered[order]
                end = encode_first_core(
                    tables, work, encoder, cached.cache, subset, index, firsts.tokens, end
                )
                if follows:
                    firsts.tokens[end] = operator_token(kind, inverse == 1)
                    end += 1
    firsts.lengths[column] = end - start
