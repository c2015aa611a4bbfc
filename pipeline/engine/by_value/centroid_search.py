"""A depth-first search that completes a centroid in every way, and sums its cores by multiset.

Take a sum whose last four cards must make 3, and an index of up to two cards. The next operand
may be the card 1, which leaves three cards to make 2. They are too many for the index, so they must be
several operands. The next may be -10, which leaves two cards to make 12. The index has the term 12, with the
postings {2 6} and {3 4}. So {1 2 6 10} and {1 3 4 10} each gain a core. The same lookup gives the first
operands with which two lone cards make 12, and the search continues with each that keeps the operands in
order.
"""

from typing import NamedTuple

from pipeline.engine.by_value.expansions import NodeScratch, add_completions, add_operand
from pipeline.engine.by_value.inverted_index import (
    NO_OPERAND,
    InvertedIndex,
    entry_of,
    filter_bucket,
    operand_in,
    pack_index_move,
    segment_of,
    shapes_between,
    slot_of,
    unpack_index_move,
)
from pipeline.engine.by_value.postings import Postings, postings_of
from pipeline.engine.by_value.unions import DenseVector, UnionTable
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.tables.nodes import LAST, count_last_roles, last_operand
from pipeline.engine.tables.values import choice_step, combine


class CentroidScratch(NamedTuple):
    """Scratch space for the search, and the vector that it accumulates."""

    moves: Ints  # a stack of operands that are yet to be tried
    probes: Ints
    remainder: DenseVector


class OperandLimit(NamedTuple):
    """Every operand that the search adds has at most `size` cards, and a choice below `choice`."""

    size: int
    choice: int


@kernel
def complete_node(
    index: InvertedIndex,
    unions: UnionTable,
    scratch: NodeScratch,
    search: CentroidScratch,
    level: int,
    limit: OperandLimit,
    bottom: int,
) -> None:
    """Add each completion of the node at `level` to the remainder. The stack is free from `bottom` up."""
    top, is_new = bottom, True
    while True:
        node = scratch.work.nodes[level]
        if is_new and (level == 0 or node.remaining > index.depth):
            check_cancelled(scratch.work.subsets.cancel_flag)
            top = push_operands(index, scratch, search, level, limit, top)
        elif is_new:
            slot = slot_of(index, node.remaining, node.kind, node.required_n, node.required_d)
            add_last_operands(index, unions, scratch, search, level, limit, slot)
            top = push_first_operands(index, scratch, search, level, limit, slot, top)
        if top == bottom:
            return
        top -= 1
        level, size, choice = unpack_index_move(search.moves[top])
        is_new = choice < limit.choice and add_operand(index, scratch, level, size, choice)
        level += 1


@inlined
def push_operands(
    index: InvertedIndex,
    scratch: NodeScratch,
    search: CentroidScratch,
    level: int,
    limit: OperandLimit,
    top: int,
) -> int:
    """Push each operand that may come next in the node at `level`, unless a filter rules it out."""
    node = scratch.work.nodes[level]
    for size in range(max(node.last_cards, 1), min(node.remaining // 2, limit.size) + 1):
        segment, cards_left = segment_of(index, size, node.kind), node.remaining - size
        first = max(segment.first_value, scratch.levels[level].choice >> 1)
        end = min(segment.end_value, (limit.choice + 1) >> 1)  # each value has two choices
        values = ValueRange(index.operands, first, end)
        query = FilterQuery(node.kind, node.required_n, node.required_d, cards_left, size, limit.size)
        top = prefilter(index, search, values, query, pack_index_move(level, size, 0), top)
    return top


class ValueRange(NamedTuple):
    postings: Postings
    first: int
    end: int


class FilterQuery(NamedTuple):
    """One value and `cards` more cards must together make n/d. The sizes bound those cards' operands."""

    kind: int
    n: float
    d: float
    cards: int
    min_size: int
    max_size: int


@kernel
def prefilter(
    index: InvertedIndex, search: CentroidScratch, values: ValueRange, query: FilterQuery, move: int, top: int
) -> int:
    """Push a move for each value, plain and inverse, unless the filter rules it out for the query."""
    kind, count, step = query.kind, values.end - values.first, choice_step(index.n_ops[query.kind])
    move += 2 * values.first
    # No operands of those sizes take up all the cards.
    if query.cards // query.min_size * query.max_size < query.cards:
        return top
    if not 0 < query.cards <= index.depth:  # they have no filter
        for i in range(0, 2 * count, step):
            search.moves[top] = move + i
            top += 1
        return top
    segment = segment_of(index, query.cards, kind)
    shapes = shapes_between(query.min_size, query.max_size, query.cards)
    for i in range(count):  # this loop has no branch, so the compiler turns it into vector instructions
        m, e = values.postings.n[values.first + i], values.postings.d[values.first + i]
        n, d = combine(kind, query.n, query.d, m, e, True)
        search.probes[2 * i] = filter_bucket(kind, segment.buckets, n, d)
        n, d = combine(kind, query.n, query.d, m, e, False)
        search.probes[2 * i + 1] = filter_bucket(kind, segment.buckets, n, d)
    for i in range(0, 2 * count, step):  # to avoid a branch, every move is written, but only some are kept
        search.moves[top] = move + i
        passes = (index.filter[segment.first_bucket + search.probes[i]] & shapes) != 0
        top += passes
    return top


@inlined
def push_first_operands(
    index: InvertedIndex,
    scratch: NodeScratch,
    search: CentroidScratch,
    level: int,
    limit: OperandLimit,
    slot: int,
    top: int,
) -> int:
    """Push the first operand of each list of several operands that the node's remaining cards can form."""
    node, min_choice = scratch.work.nodes[level], scratch.levels[level].choice & ~1
    is_negative, entry = node.required_n < 0, entry_of(slot, node.required_n, node.required_d)
    if node.remaining < 2 * node.last_cards or (is_negative and index.n_ops[node.kind] < 2):
        return top
    for i in range(index.entry_starts[entry + 1] - 1, index.entry_starts[entry] - 1, -1):  # highest first
        _, size, choice = unpack_index_move(index.first_operands[2 * i])
        if choice < min_choice:
            break
        search.moves[top] = pack_index_move(level, size, choice ^ is_negative)
        top += 2 * index.first_operands[2 * i + 1] < limit.choice
    return top


@inlined
def add_last_operands(
    index: InvertedIndex,
    unions: UnionTable,
    scratch: NodeScratch,
    search: CentroidScratch,
    level: int,
    limit: OperandLimit,
    slot: int,
) -> None:
    """Count the cores in which the node's remaining cards are one operand."""
    node = scratch.work.nodes[level]
    for role in range(count_last_roles(node.kind)):
        n, d, n_equal = last_operand(index.n_ops[node.kind], index.whole_only, node, role)
        operand, is_inverse = operand_in(index, slot, n, d), role != LAST or node.required_n < 0
        if n_equal and operand != NO_OPERAND and 2 * operand + is_inverse < limit.choice:
            last = postings_of(index.operands, node.remaining, operand)
            add_completions(index, unions, scratch, level, last, n_equal > 1, search.remainder)
