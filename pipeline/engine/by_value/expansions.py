"""Builds a node from the index's operands, and multiplies out their postings.

The rules for adding an operand are those of `nodes`, with a number of cards in place of each subset. So
operands come in ascending order of size and then of value, and no idle group arises.

A node's *expansion* is the product of its operands' postings. It has an item for each way to pick one posting
per operand, with the union of their multisets and the product of their weights.
"""

from typing import NamedTuple

import numpy as np

from pipeline.engine.by_value.inverted_index import InvertedIndex, segment_of
from pipeline.engine.by_value.postings import postings_of
from pipeline.engine.by_value.unions import (
    DenseVector,
    SparseVector,
    UnionTable,
    add_row,
    add_weight,
    join_id,
    row_of,
)
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, Record, inlined, kernel
from pipeline.engine.tables.nodes import Workspace, begin_node, extend_node, make_workspace, next_weight
from pipeline.engine.tables.values import PRODUCT, SUM, choice_step


class NodeLevel(Record):
    """Level i describes the node when it has i operands."""

    choice: int  # its latest operand, times 2, plus 1 if that is inverse
    cards: int  # in each multiset of its expansion
    first: int  # the range of its expansion in `NodeScratch`
    end: int
    is_expanded: bool  # whether the expansion is up to date with the latest operand


class NodeScratch(NamedTuple):
    """Scratch space for one node. The last five buffers hold the items of its expansions."""

    work: Workspace
    levels: list[NodeLevel]
    multisets: Ints  # the union of the operands' multisets
    weights: Ints
    targets: Ints  # the index of the target, if the expansion began with the postings of a path
    latest: Ints  # the posting that the latest operand has
    n_equal: Ints  # how many equal operands have that posting


def make_node_scratch(allocator: Allocator, size: int, max_length: int) -> NodeScratch:
    """Allocate scratch space for nodes of up to `size` cards, and expansions of up to `max_length` items."""
    buffers = (allocator.ints(size * max_length + 2) for _ in range(5))
    return NodeScratch(make_workspace(allocator, size, [0]), allocator.records(NodeLevel, size + 1), *buffers)


def max_expansion_length(index: InvertedIndex, cards: int, max_size: int) -> int:
    """Bound an expansion's length, for operands with up to `cards` cards in all, and `max_size` each."""
    max_postings, lengths = {}, [1]
    for size in range(1, min(cards, max_size) + 1):
        first, end = (segment_of(index, size, SUM).first_value, segment_of(index, size, PRODUCT).end_value)
        max_postings[size] = int(np.diff(index.operands.starts[first : end + 1]).max(initial=1))
    for n_cards in range(1, cards + 1):
        sizes = [size for size in max_postings if size <= n_cards]
        lengths.append(max(lengths[n_cards - size] * max_postings[size] for size in sizes))
    return max(lengths)


@inlined
def reset_node(scratch: NodeScratch, size: int, kind: int, n: float, d: float) -> None:
    """Start a node of `size` cards with the target n/d. Its expansion is just the empty multiset."""
    scratch.work.subsets.hand[0].size = size
    begin_node(scratch.work, 0, size, kind, n, d, 1)
    state = scratch.levels[0]
    state.choice, state.cards, state.first, state.end, state.is_expanded = 0, 0, 0, 1, True
    scratch.multisets[0], scratch.weights[0], scratch.targets[0] = 0, 1, 0


@inlined
def add_operand(index: InvertedIndex, scratch: NodeScratch, level: int, size: int, choice: int) -> bool:
    """Build the node at the next level, with one more operand. Return False if that leads to no core."""
    n, d = index.operands.n[choice >> 1], index.operands.d[choice >> 1]
    scratch.levels[level + 1].choice, scratch.levels[level + 1].is_expanded = choice, False
    node, child = scratch.work.nodes[level], scratch.work.nodes[level + 1]
    return extend_node(scratch.work, node, child, size, (n, d, (choice & 1) == 1, 1))


@kernel
def next_operand_list(index: InvertedIndex, scratch: NodeScratch, level: int) -> int:
    """Advance to the next list of operands that uses all the node's cards, and return its level.

    Start at level 0, and then pass in the level that was returned last. It returns 0 when there are no more.
    """
    check_cancelled(scratch.work.subsets.cancel_flag)
    kind = scratch.work.nodes[0].kind
    step = choice_step(index.n_ops[kind])
    size, choice = max(scratch.work.nodes[level].last_cards, 1), scratch.levels[level].choice & ~1
    while True:
        if size <= min(scratch.work.nodes[level].remaining, index.depth):
            segment = segment_of(index, size, kind)
            choice = max(choice, 2 * segment.first_value)
            if choice >= 2 * segment.end_value:
                size += 1
            elif add_operand(index, scratch, level, size, choice):
                level, choice = level + 1, choice & ~1
                if scratch.work.nodes[level].remaining == 0:
                    return level
            else:
                choice += step
        elif level == 0:
            return 0
        else:
            size, choice = scratch.work.nodes[level].last_cards, scratch.levels[level].choice + step
            level -= 1


@inlined
def expansion_of(index: InvertedIndex, unions: UnionTable, scratch: NodeScratch, level: int) -> SparseVector:
    """Return the expansion of the node at `level`. It is computed lazily, as most nodes lead nowhere."""
    current = scratch.levels[level]
    if not current.is_expanded:
        expand(index, unions, scratch, level)
    return SparseVector(current.cards, scratch.multisets, scratch.weights, current.first, current.end)


@inlined
def expand(index: InvertedIndex, unions: UnionTable, scratch: NodeScratch, up_to: int) -> None:
    """Update the expansions up to a level. Equal operands take postings in order, so no core arises twice."""
    start = up_to
    while not scratch.levels[start - 1].is_expanded:
        start -= 1
    for level in range(start, up_to + 1):
        node, previous, current = scratch.work.nodes[level], scratch.levels[level - 1], scratch.levels[level]
        postings = postings_of(index.operands, node.last_cards, current.choice >> 1)
        cards = current.cards = previous.cards + postings.size
        end = current.first = previous.end
        for old in range(previous.first, previous.end):
            row = row_of(unions, previous.cards, scratch.multisets[old], postings.size)
            for posting in range(scratch.latest[old] if node.n_equal > 1 else postings.first, postings.end):
                is_repeat = node.n_equal > 1 and posting == scratch.latest[old]
                n_equal = scratch.n_equal[old] + 1 if is_repeat else 1
                scratch.multisets[end] = unions.ids[row + postings.multisets[posting]]
                scratch.weights[end] = next_weight(scratch.weights[old], postings.weights[posting], n_equal)
                scratch.targets[end] = scratch.targets[old]
                scratch.latest[end], scratch.n_equal[end] = posting, n_equal
                end += scratch.multisets[end] < unions.n_multisets[cards]
        current.end, current.is_expanded = end, True


@inlined
def add_completions(
    index: InvertedIndex,
    unions: UnionTable,
    scratch: NodeScratch,
    level: int,
    last: SparseVector,
    is_repeat: bool,
    total: DenseVector,
) -> None:
    """Add to `total` the expansion of the node at `level`, times the postings of a last operand."""
    others = expansion_of(index, unions, scratch, level)
    for old in range(others.first, others.end):
        row, first = row_of(unions, others.size, others.multisets[old], last.size), last.first
        start = join_id(unions, others.size + last.size, scratch.targets[old], 0)
        if is_repeat:  # an equal operand starts at the previous one's posting
            posting = scratch.latest[old]
            weight = next_weight(others.weights[old], last.weights[posting], scratch.n_equal[old] + 1)
            add_weight(total, start + unions.ids[row + last.multisets[posting]], weight)
            first = posting + 1
        postings = SparseVector(last.size, last.multisets, last.weights, first, last.end)
        add_row(unions, row, others.weights[old], postings, total, start)
