"""A node that is built from the dictionary's operands, and the multisets that those operands can take.

The rules for adding an operand are those of `nodes`, with a size in place of each part. So operands come in
ascending order of size and then of value, and no idle group arises.
"""

from typing import NamedTuple

import numpy as np

from pipeline.engine.by_value.inverted_index import InvertedIndex, segment_of
from pipeline.engine.by_value.postings import postings_of
from pipeline.engine.by_value.unions import (
    DenseVector,
    SparseVector,
    UnionTable,
    add_product,
    add_row,
    add_weight,
    row_of,
)
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, Record, inlined, kernel
from pipeline.engine.tables.nodes import Workspace, begin_node, extend_node, make_workspace, next_weight
from pipeline.engine.tables.values import PRODUCT, SUM, choice_step


class NodeLevel(Record):
    """Level i describes a node when it has i operands."""

    choice: int  # its latest operand, times 2, plus 1 if that is inverse
    cards: int  # in each multiset of its spread
    first: int  # where its spread is
    end: int
    is_spread: bool  # whether that has been worked out since the latest operand was chosen


class NodeScratch(NamedTuple):
    """Scratch space. A node's *spread* lists each way to give multisets to all of its operands."""

    work: Workspace
    levels: list[NodeLevel]
    multisets: Ints  # of the spreads: the union of the operands' multisets
    weights: Ints
    latest: Ints  # the posting that the latest operand has
    twins: Ints  # how many equal operands have that posting


def make_node_scratch(allocator: Allocator, size: int, longest: int) -> NodeScratch:
    """Room for nodes of up to this many cards."""
    buffers = (allocator.ints(size * longest + 2) for _ in range(4))
    return NodeScratch(make_workspace(allocator, size, [0]), allocator.records(NodeLevel, size + 1), *buffers)


def max_expansion_length(dictionary: InvertedIndex, cards: int, largest: int) -> int:
    """A bound on the spread of operands that have at most so many cards in all, and `largest` each."""
    most_postings, longest = {}, [1]
    for size in range(1, min(cards, largest) + 1):
        first, end = (
            segment_of(dictionary, size, SUM).first_operand,
            segment_of(dictionary, size, PRODUCT).end_operand,
        )
        most_postings[size] = int(np.diff(dictionary.operands.starts[first : end + 1]).max(initial=1))
    for held in range(1, cards + 1):
        longest.append(
            max(longest[held - size] * most for size, most in most_postings.items() if size <= held)
        )
    return max(longest)


@inlined
def reset_node(bench: NodeScratch, size: int, kind: int, n: float, d: float) -> None:
    """Start a node of some cards that must be worth n/d. Its spread is just the empty multiset."""
    bench.work.parts.hand[0].size = size
    begin_node(bench.work, 0, size, kind, n, d, 1)
    level = bench.levels[0]
    level.choice, level.cards, level.first, level.end, level.is_spread = 0, 0, 0, 1, True
    bench.multisets[0], bench.weights[0] = 0, 1


@inlined
def add_operand(dictionary: InvertedIndex, bench: NodeScratch, level: int, size: int, choice: int) -> bool:
    """Make the node at the next level, with one more operand. Return False if no core can come of it."""
    n, d = dictionary.operands.n[choice >> 1], dictionary.operands.d[choice >> 1]
    bench.levels[level + 1].choice, bench.levels[level + 1].is_spread = choice, False
    return extend_node(
        bench.work, bench.work.nodes[level], bench.work.nodes[level + 1], size, (n, d, choice & 1 == 1, 1)
    )


@kernel
def next_operand_list(dictionary: InvertedIndex, bench: NodeScratch, level: int) -> int:
    """Step through every list of operands that takes all the node's cards. Return the next one's level.

    Start at level 0, and pass in the level that was returned last. It returns 0 when there are no more.
    """
    check_cancelled(bench.work.parts.cancel_flag)
    kind = bench.work.nodes[0].kind
    step = choice_step(dictionary.signs[kind])
    size, choice = max(bench.work.nodes[level].last_part, 1), bench.levels[level].choice & ~1
    while True:
        if size <= min(bench.work.nodes[level].part, dictionary.depth):
            shelf = segment_of(dictionary, size, kind)
            choice = max(choice, 2 * shelf.first_operand)
            if choice >= 2 * shelf.end_operand:
                size += 1
            elif add_operand(dictionary, bench, level, size, choice):
                level, choice = level + 1, choice & ~1
                if bench.work.nodes[level].part == 0:
                    return level
            else:
                choice += step
        elif level == 0:
            return 0
        else:
            size, choice = bench.work.nodes[level].last_part, bench.levels[level].choice + step
            level -= 1


@inlined
def expansion_of(
    dictionary: InvertedIndex, unions: UnionTable, bench: NodeScratch, level: int
) -> SparseVector:
    """The spread of the node at a level. Most nodes lead nowhere, so it is worked out only when asked for."""
    own = bench.levels[level]
    if not own.is_spread:
        spread(dictionary, unions, bench, level)
    return SparseVector(own.cards, bench.multisets, bench.weights, own.first, own.end)


@inlined
def spread(dictionary: InvertedIndex, unions: UnionTable, bench: NodeScratch, up_to: int) -> None:
    """Equal operands take their postings in ascending order, so that no core arises twice."""
    start = up_to
    while not bench.levels[start - 1].is_spread:
        start -= 1
    for level in range(start, up_to + 1):
        node, before, own = bench.work.nodes[level], bench.levels[level - 1], bench.levels[level]
        postings = postings_of(dictionary.operands, node.last_part, own.choice >> 1)
        cards = own.cards = before.cards + postings.size
        end = own.first = before.end
        for old in range(before.first, before.end):
            row = row_of(unions, before.cards, bench.multisets[old], postings.size)
            for at in range(bench.latest[old] if node.twins > 1 else postings.first, postings.end):
                twins = bench.twins[old] + 1 if node.twins > 1 and at == bench.latest[old] else 1
                bench.multisets[end] = unions.ids[row + postings.multisets[at]]
                bench.weights[end] = next_weight(bench.weights[old], postings.weights[at], twins)
                bench.latest[end], bench.twins[end] = at, twins
                end += bench.multisets[end] < unions.multisets[cards]
        own.end, own.is_spread = end, True


@inlined
def add_completions(
    dictionary: InvertedIndex,
    unions: UnionTable,
    bench: NodeScratch,
    level: int,
    last: SparseVector,
    is_twin: bool,
    total: DenseVector,
) -> None:
    """Add to a vector the spread of the node at a level, times the postings of a last operand."""
    others = expansion_of(dictionary, unions, bench, level)
    if not is_twin:
        add_product(unions, others, last, total)
        return
    for old in range(others.first, others.end):  # a twin starts at the posting that the one before it has
        row, at = row_of(unions, others.size, others.multisets[old], last.size), bench.latest[old]
        weight = next_weight(others.weights[old], last.weights[at], bench.twins[old] + 1)
        add_weight(total, unions.ids[row + last.multisets[at]], weight)
        later = SparseVector(last.size, last.multisets, last.weights, at + 1, last.end)
        add_row(unions, row, others.weights[old], later, total)
