"""The walk that completes a narrow node in every way, and adds up its cores by multiset.

Take a sum whose last four cards must supply 3, and tables for up to two cards. The next operand may be the
card 1, which leaves three cards to make 2. They have no table, so they must be several operands. The next
may be -10, which leaves two cards to make 12. The dictionary has the term 12, with the postings {2 6}
and {3 4}. So {1 2 6 10} and {1 3 4 10} each gain a core. The same look-up gives the openings with which two
lone cards make 12, and the walk goes on with each that keeps the operands in order.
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
from pipeline.engine.tables.nodes import LAST, last_operand
from pipeline.engine.tables.values import choice_step, combine


class CentroidScratch(NamedTuple):
    """Scratch space for the walk, and what it adds up."""

    moves: Ints  # a stack of operands that are yet to be tried
    probes: Ints
    rest: DenseVector


class OperandLimit(NamedTuple):
    """No operand that the walk adds has more cards than `size`, and all are below `choice`."""

    size: int
    choice: int


@kernel
def complete_node(
    dictionary: InvertedIndex,
    unions: UnionTable,
    bench: NodeScratch,
    walk: CentroidScratch,
    level: int,
    cap: OperandLimit,
    bottom: int,
) -> None:
    """Add each way to complete the node at a level to `walk.rest`. The stack is free from `bottom` up."""
    top, is_fresh = bottom, True
    while True:
        node = bench.work.nodes[level]
        if is_fresh and (level == 0 or node.part > dictionary.depth):
            check_cancelled(bench.work.parts.cancel_flag)
            top = push_operands(dictionary, bench, walk, level, cap, top)
        elif is_fresh:
            slot = slot_of(dictionary, node.part, node.kind, node.need_n, node.need_d)
            add_last_operands(dictionary, unions, bench, walk, level, cap, slot)
            top = push_openings(dictionary, bench, walk, level, cap, slot, top)
        if top == bottom:
            return
        top -= 1
        level, size, choice = unpack_index_move(walk.moves[top])
        is_fresh = choice < cap.choice and add_operand(dictionary, bench, level, size, choice)
        level += 1


@inlined
def push_operands(
    dictionary: InvertedIndex,
    bench: NodeScratch,
    walk: CentroidScratch,
    level: int,
    cap: OperandLimit,
    top: int,
) -> int:
    """Stack each operand that may come next in the node at a level, unless a filter rules it out."""
    node = bench.work.nodes[level]
    for size in range(max(node.last_part, 1), min(node.part // 2, cap.size) + 1):
        shelf, left = segment_of(dictionary, size, node.kind), node.part - size
        first = max(shelf.first_operand, bench.levels[level].choice >> 1)
        values = ValueRange(dictionary.operands, first, min(shelf.end_operand, cap.choice + 1 >> 1))
        gap = FilterQuery(node.kind, node.need_n, node.need_d, left, size, cap.size)
        top = prefilter(dictionary, walk, values, gap, pack_index_move(level, size, 0), top)
    return top


class ValueRange(NamedTuple):
    of: Postings
    first: int
    end: int


class FilterQuery(NamedTuple):
    """One more value and some cards must together supply n/d. The cards are operands of certain sizes."""

    kind: int
    n: float
    d: float
    cards: int
    least: int
    most: int


@kernel
def prefilter(
    dictionary: InvertedIndex,
    walk: CentroidScratch,
    values: ValueRange,
    gap: FilterQuery,
    move: int,
    top: int,
) -> int:
    """Stack a move for each of some values, plain and inverse, after which the cards might fill a gap."""
    kind, count, step = gap.kind, values.end - values.first, choice_step(dictionary.signs[gap.kind])
    move += 2 * values.first
    if gap.cards // gap.least * gap.most < gap.cards:  # no operands of those sizes take up all the cards
        return top
    if not 0 < gap.cards <= dictionary.depth:  # they have no filter
        for i in range(0, 2 * count, step):
            walk.moves[top] = move + i
            top += 1
        return top
    shelf, shapes = segment_of(dictionary, gap.cards, kind), shapes_between(gap.least, gap.most, gap.cards)
    for i in range(count):  # this loop has no branch, so the compiler turns it into vector instructions
        m, e = values.of.n[values.first + i], values.of.d[values.first + i]
        walk.probes[2 * i] = filter_bucket(kind, shelf.spots, *combine(kind, gap.n, gap.d, m, e, True))
        walk.probes[2 * i + 1] = filter_bucket(kind, shelf.spots, *combine(kind, gap.n, gap.d, m, e, False))
    for i in range(0, 2 * count, step):
        walk.moves[top] = move + i
        top += dictionary.filter[shelf.first_spot + walk.probes[i]] & shapes != 0
    return top


@inlined
def push_openings(
    dictionary: InvertedIndex,
    bench: NodeScratch,
    walk: CentroidScratch,
    level: int,
    cap: OperandLimit,
    slot: int,
    top: int,
) -> int:
    """Stack the first of each list of several operands that the node's remaining cards can be."""
    node, least = bench.work.nodes[level], bench.levels[level].choice & ~1
    is_negative, place = node.need_n < 0, entry_of(slot, node.need_n, node.need_d)
    if node.part < 2 * node.last_part or (is_negative and dictionary.signs[node.kind] < 2):
        return top
    for at in range(dictionary.opening_starts[place], dictionary.opening_starts[place + 1]):
        _, size, choice = unpack_index_move(dictionary.openings[2 * at])
        walk.moves[top] = pack_index_move(level, size, choice ^ is_negative)
        top += (choice >= least) & (2 * dictionary.openings[2 * at + 1] < cap.choice)
    return top


@inlined
def add_last_operands(
    dictionary: InvertedIndex,
    unions: UnionTable,
    bench: NodeScratch,
    walk: CentroidScratch,
    level: int,
    cap: OperandLimit,
    slot: int,
) -> None:
    """Count the cores in which the node's remaining cards are one operand."""
    node = bench.work.nodes[level]
    for role in range(LAST, LAST + node.kind + 1):
        n, d, twins = last_operand(dictionary.signs[node.kind], dictionary.whole, node, role)
        operand, is_inverse = operand_in(dictionary, slot, n, d), role != LAST or node.need_n < 0
        if twins and operand != NO_OPERAND and 2 * operand + is_inverse < cap.choice:
            last = postings_of(dictionary.operands, node.part, operand)
            add_completions(dictionary, unions, bench, level, last, twins > 1, walk.rest)
