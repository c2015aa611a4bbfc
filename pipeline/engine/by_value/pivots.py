"""The main kernel of counting by value: it takes one pivot after another, and computes its remainder.

A pivot has many postings. So everything that can go with it is summed first, and the pivot's own postings are
multiplied in only once, by `products`. The side that has the centroid value has a vector for each target.
"""

from typing import NamedTuple

from pipeline.engine.by_value.centroid_search import (
    CentroidScratch,
    FilterQuery,
    OperandLimit,
    ValueRange,
    complete_node,
    prefilter,
)
from pipeline.engine.by_value.expansions import NodeScratch, add_completions, add_operand, reset_node
from pipeline.engine.by_value.inverted_index import InvertedIndex, segment_of
from pipeline.engine.by_value.postings import Postings, postings_of
from pipeline.engine.by_value.products import PairBatch, add_pair, is_full
from pipeline.engine.by_value.unions import (
    DenseVector,
    SparseVector,
    UnionTable,
    add_weight,
    is_empty,
    split_id,
)
from pipeline.engine.by_value.work_units import WorkUnit, pivot_is_operand
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, inlined, kernel, slow_to_compile
from pipeline.engine.tables.nodes import LAST, last_operand
from pipeline.engine.tables.values import as_number, combine


class PivotContext(NamedTuple):
    """A work unit, the centroid values that it uses, and a buffer for the postings of one pivot."""

    unit: WorkUnit
    centroid_values: Postings
    centroid_starts: Ints  # by number of path cards, if the pivot is an operand
    postings: DenseVector


@slow_to_compile(seconds=6)
@kernel
def compute_remainders(
    index: InvertedIndex,
    unions: UnionTable,
    scratch: NodeScratch,
    search: CentroidScratch,
    context: PivotContext,
    candidates: Ints,
    pairs: PairBatch,
) -> int:
    """Append one (pivot, remainder) pair of vectors per candidate pivot, until `pairs` is full.

    Return how many candidates are done. `products.flush_pairs` then turns the pairs into counts.
    """
    unit = context.unit
    for done in range(len(candidates)):
        check_cancelled(scratch.work.subsets.cancel_flag)
        if is_full(pairs):
            return done
        pivot = candidates[done]
        if pivot_is_operand(unit):
            for path_cards in range(len(context.centroid_starts) - 1):
                pivot_on_operand(index, unions, scratch, search, context, pivot, path_cards)
        else:
            pivot_on_centroid_value(index, unions, scratch, search, context, pivot)
        if not is_empty(search.remainder):
            gather_postings(index, unions, scratch, context, pivot)
            add_pair(pairs, context.postings, search.remainder)
    return len(candidates)


@inlined
def pivot_on_centroid_value(
    index: InvertedIndex,
    unions: UnionTable,
    scratch: NodeScratch,
    search: CentroidScratch,
    context: PivotContext,
    value: int,
) -> None:
    """Add every centroid that has this value to the remainder."""
    size, kind, path_cards, _, max_size, _, _ = context.unit
    n, d = context.centroid_values.n[value], context.centroid_values.d[value]
    reset_node(scratch, size - path_cards, kind, n, d)
    limit = OperandLimit(max_size, 2 * segment_of(index, max_size, kind).end_value)
    complete_node(index, unions, scratch, search, 0, limit, 0)


@inlined
def pivot_on_operand(
    index: InvertedIndex,
    unions: UnionTable,
    scratch: NodeScratch,
    search: CentroidScratch,
    context: PivotContext,
    operand: int,
    path_cards: int,
) -> None:
    """Add to the remainder the cores with this operand as pivot, plain or inverse, and these path cards.

    The pivot goes into the node first, although it is the highest operand.
    """
    size, kind, pivot_size, n_equal, _, _, _ = context.unit
    cards_left, centroid_values = size - path_cards - n_equal * pivot_size, context.centroid_values
    n, d = m, e = index.operands.n[operand], index.operands.d[operand]
    for _ in range(n_equal - 1):
        n, d = combine(kind, n, d, m, e, False)
    # The filters ignore signs, so removing the centroid values from the pivot is as good as the reverse.
    starts = context.centroid_starts
    values = ValueRange(centroid_values, starts[path_cards], starts[path_cards + 1])
    top = prefilter(index, search, values, FilterQuery(kind, n, d, cards_left, 1, pivot_size), 0, 0)
    for i in range(top):
        value, choice = search.moves[i] >> 1, 2 * operand + (search.moves[i] & 1)
        reset_node(scratch, size - path_cards, kind, centroid_values.n[value], centroid_values.d[value])
        n_added = n_equal if cards_left else n_equal - 1  # a node's last operand is checked, but never added
        if not add_equal_operands(index, scratch, pivot_size, choice, n_added):
            continue
        paths = postings_of(centroid_values, path_cards, value)
        if cards_left:
            restart_after_pivot(unions, scratch, n_equal, paths)
            complete_node(index, unions, scratch, search, n_equal, OperandLimit(pivot_size, choice), top)
        elif ends_with_equal_operand(index, scratch, n_equal - 1):
            add_postings(paths, search.remainder)


@kernel
def add_equal_operands(
    index: InvertedIndex, scratch: NodeScratch, size: int, choice: int, n_equal: int
) -> bool:
    level = 0
    while level < n_equal and add_operand(index, scratch, level, size, choice):
        level += 1
    return level == n_equal


@inlined
def restart_after_pivot(unions: UnionTable, scratch: NodeScratch, level: int, paths: SparseVector) -> None:
    """Let operands start again from the lowest, and start the expansion from the postings of the path."""
    state = scratch.levels[level]
    scratch.work.nodes[level].last_cards = 0
    state.choice, state.cards, state.is_expanded = 0, paths.size, True
    state.first, state.end = 0, paths.end - paths.first
    for i in range(state.end):
        posting = paths.first + i
        scratch.targets[i], scratch.multisets[i] = split_id(unions, paths.size, paths.multisets[posting])
        scratch.weights[i] = paths.weights[posting]


@inlined
def ends_with_equal_operand(index: InvertedIndex, scratch: NodeScratch, level: int) -> bool:
    """Return whether repeating the latest operand completes a node. Equal factors cannot all be divisors."""
    node = scratch.work.nodes[level]
    _, _, n_equal = last_operand(index.n_ops[node.kind], index.whole_only, node, LAST)
    return n_equal > 1


@inlined
def add_postings(postings: SparseVector, vector: DenseVector) -> None:
    for i in range(postings.first, postings.end):
        add_weight(vector, postings.multisets[i], postings.weights[i])


@inlined
def gather_postings(
    index: InvertedIndex, unions: UnionTable, scratch: NodeScratch, context: PivotContext, pivot: int
) -> None:
    """Put the postings of a pivot into `context.postings`. Those of equal operands are multiplied out."""
    size, kind, pivot_size, n_equal, _, _, _ = context.unit
    values = index.operands if pivot_is_operand(context.unit) else context.centroid_values
    postings = postings_of(values, pivot_size, pivot)
    if n_equal <= 1:
        add_postings(postings, context.postings)
        return
    reset_node(scratch, size, kind, as_number(0), as_number(1))  # as in `index_builder`, any target will do
    add_equal_operands(index, scratch, pivot_size, 2 * pivot, n_equal - 1)
    add_completions(index, unions, scratch, n_equal - 1, postings, True, context.postings)
