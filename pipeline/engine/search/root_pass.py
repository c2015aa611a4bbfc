"""Counts the cores on a full hand for all targets in one forward pass, and finds each target's first root.

A core's *root* is its outermost node. As in `enumeration`, roots grow an operand at a time, and each is
completed with every operand of its remaining cards. Most results are not targets, so a branch-free loop tests
that first, and only the *hits* are tested for idle groups. A root too far from every target is pruned.

The roots do not come in the order of `core_iterator`, so each gets a *sort key*, with an item for each
operand that compares as the position of its frame does. Take 2 3 4 and 10. The pass finds 2-3*4, which stands
for 3*4-2, so its key is "subtract {2}, add {3 4}". It also finds 4+2*3, whose key is "add {4}, add {2 3}".
The subset {2} comes before {4}, so the first key is lower, and 3*4-2 is the first core of the hand.
"""

from typing import NamedTuple

import numpy as np

from pipeline.engine.runtime.kernel import Ints, compiled_as, inlined, kernel
from pipeline.engine.tables.enumeration import ends_idle_group, push_all_moves
from pipeline.engine.tables.nodes import (
    LAST,
    LAST_DIVIDED,
    MORE,
    Workspace,
    begin_node,
    count_equal_to_last,
    extend_node,
    fits_two_operands,
    next_weight,
    operand_of,
    unpack_move,
)
from pipeline.engine.tables.value_tables import ValueTables, operand_range
from pipeline.engine.tables.values import PRODUCT, SUM, as_number, choice_step, combine, is_whole, quotient

NO_KEY = 2**62
"""A first item that is higher than that of any real sort key."""


class TargetScratch(NamedTuple):
    """The results for the current hand, with a column per target. An extra column discards other values."""

    targets: Ints
    columns: Ints  # by whole number. The last item stands for all higher numbers, and for fractions
    wanted: Ints  # by whole number: 1 for every target while counting, and otherwise for unsolved ones
    counts: Ints
    verdicts: Ints  # 0 until a solution is found
    best_keys: Ints  # by column, the lowest sort key so far, with capacity for one item per card
    moves: Ints  # the moves that built the current node
    key: Ints  # the sort key of the current hit
    results: Ints  # by choice of a last operand (see `nodes`): the node's value, from `clamp_result`
    hits: Ints  # the choices whose results are wanted


@inlined
def clamp_result(scratch: TargetScratch, n: float, d: float) -> int:
    """Return |n/d| if it is whole and at most the highest target, and otherwise that target plus 1."""
    beyond = as_number(len(scratch.columns) - 1)
    return small_int(min(quotient(abs(n), d), beyond) if is_whole(abs(n), d) else beyond)


@compiled_as(lambda whole: np.int32(whole))
def small_int(whole: float) -> int:
    """Convert to an integer: 32 bits when compiled, as many processors can vectorise only that conversion."""
    return int(whole)


@inlined
def pack_key_item(kind: int, order: int, index: int, inverse: int, role: int) -> int:
    """Pack an operand of a root: its subset's order, its index in the tables, and the role of the rest."""
    return kind << 60 | order << 44 | index << 3 | inverse << 2 | role


@inlined
def unpack_key_item(item: int) -> tuple[int, int, int, int, int]:
    return item >> 60, (item >> 44) & 0xFFFF, (item >> 3) & ((1 << 41) - 1), (item >> 2) & 1, item & 3


@kernel
def visit_roots(tables: ValueTables, work: Workspace, scratch: TargetScratch) -> None:
    """Add the full hand's cores to the counts, and find the lowest sort key of each unsolved target."""
    subsets = work.subsets
    for kind in range(2):
        begin_node(work, 0, subsets.hand[0].full, kind, as_number(0), as_number(1), 1)  # as in `tally_nodes`
        top = push_all_moves(tables, work, 0, 0) if tables.n_ops[kind] else 0
        while top:
            top -= 1
            level, x, _, choice = unpack_move(work.moves[top])
            node, operand = work.nodes[level], operand_of(tables, subsets.of[x].table, kind, choice)
            remaining, all_operands = node.remaining - x, node.groups + node.next_bit - 1
            m, e, inverse, _ = operand
            n, d = combine(kind, work.group_n[all_operands], work.group_d[all_operands], m, e, inverse)
            height = subsets.of[remaining].height
            if (level == 0 and n < 0) or misses_every_target(scratch, kind, n, d, height):
                continue
            hits = find_hits(tables, scratch, subsets.of[remaining].table, kind, n, d)
            may_grow = fits_two_operands(subsets, remaining, x)
            if (hits or may_grow) and extend_node(work, node, work.nodes[level + 1], x, operand):
                scratch.moves[level] = work.moves[top]
                count_hits(tables, work, scratch, level + 1, hits, n, d)
                if may_grow:
                    top = push_all_moves(tables, work, level + 1, top)


@inlined
def misses_every_target(scratch: TargetScratch, kind: int, n: float, d: float, height: float) -> bool:
    """Return whether a node with the value n/d so far must miss every target.

    `height` is that of its remaining cards. It exceeds anything that they can add, subtract, multiply or
    divide by.
    """
    lowest, highest = scratch.targets[0], len(scratch.columns) - 2
    if kind == SUM:
        return abs(n) + height * d < lowest * d or abs(n) - height * d > highest * d
    return n * height < lowest * d or n > highest * height * d


@inlined
def find_hits(tables: ValueTables, scratch: TargetScratch, table: int, kind: int, n: float, d: float) -> int:
    """Store each operand of a table that takes a node from n/d to a wanted target. Return how many do."""
    first, end = operand_range(tables, table, kind)
    for i in range(end - first):  # The compiler turns this loop into vector instructions.
        m, e = tables.n[first + i], tables.d[first + i]
        scratch.results[2 * i] = clamp_result(scratch, *combine(kind, n, d, m, e, False))
        scratch.results[2 * i + 1] = clamp_result(scratch, *combine(kind, n, d, m, e, True))
    hits = 0
    for choice in range(0, 2 * (end - first), choice_step(tables.n_ops[kind])):
        scratch.hits[hits] = choice
        hits += scratch.wanted[scratch.results[choice]]
    return hits


@inlined
def count_hits(
    tables: ValueTables, work: Workspace, scratch: TargetScratch, level: int, hits: int, n: float, d: float
) -> None:
    """Count the hits that complete a core from the node at `level`, whose value so far is n/d."""
    node = work.nodes[level]
    first, _ = operand_range(tables, work.subsets.of[node.remaining].table, node.kind)
    for hit in range(hits):
        choice = scratch.hits[hit]
        index, inverse = first + (choice >> 1), (choice & 1) == 1
        m, e = tables.n[index], tables.d[index]
        n_equal = count_equal_to_last(node, m, e, inverse)
        if n_equal and not ends_idle_group(work, node, m, e, inverse):
            column = scratch.columns[scratch.results[choice]]
            scratch.counts[column] += next_weight(node.weight, tables.cores[index], n_equal)
            if len(scratch.best_keys) and not scratch.verdicts[column]:
                is_negative = combine(node.kind, n, d, m, e, inverse)[0] < 0
                build_key(tables, work, scratch, level, index, inverse, is_negative)
                keep_lower_key(scratch, column, level + 1)


@inlined
def build_key(
    tables: ValueTables,
    work: Workspace,
    scratch: TargetScratch,
    level: int,
    last: int,
    inverse: bool,
    is_negative: bool,
) -> None:
    """Build the sort key of a hit. A negative sum stands for its negation, in which every sign is flipped."""
    subsets, kind = work.subsets, work.nodes[0].kind
    last_role = LAST_DIVIDED if kind == PRODUCT and inverse else LAST
    for i in range(level):
        _, x, _, choice = unpack_move(scratch.moves[i])
        index = operand_range(tables, subsets.of[x].table, kind)[0] + (choice >> 1)
        role = last_role if i == level - 1 else MORE
        scratch.key[i] = pack_key_item(kind, subsets.of[x].order, index, (choice & 1) != is_negative, role)
    order = subsets.of[work.nodes[level].remaining].order
    scratch.key[level] = pack_key_item(kind, order, last, inverse != is_negative, LAST)


@inlined
def keep_lower_key(scratch: TargetScratch, column: int, n_items: int) -> None:
    """Replace a target's best key if the current key is lower.

    Two keys always differ before the shorter one ends, because each item says whether more follow.
    """
    start, i = column * len(scratch.key), 0
    while i < n_items - 1 and scratch.key[i] == scratch.best_keys[start + i]:
        i += 1
    if scratch.key[i] < scratch.best_keys[start + i]:
        for item in range(i, n_items):
            scratch.best_keys[start + item] = scratch.key[item]
