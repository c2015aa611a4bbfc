"""Counts the cores on a whole hand for all targets in one pass, and keeps the root of each target's first.

A core's *root* is its outermost node. As in `forward`, roots grow an operand at a time, and each is completed
with every operand of its remaining cards. Most results are no target, so that is asked first, in a loop with
no branch, and only the *hits* are tested for idle groups. A root too far from every target is dropped.

The roots do not come in the order in which `frames` lists them, so each is spelt as a *route*: a step for
each operand, which compares as the position of its frame does. Take 2 3 4 and 10. The pass meets 2-3*4, which
stands for 3*4-2, so its route is "subtract {2}, add {3 4}". It also meets 4+2*3, whose route is "add {4}, add
{2 3}". The part {2} comes before {4}, so the first route is lower, and 3*4-2 is the first core of the hand.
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
"""A first step that is higher than any real one."""


class TargetScratch(NamedTuple):
    """What is known of the present hand, by target. One more column, the *bin*, takes all other values."""

    targets: Ints
    columns: Ints  # by whole number. The last one stands for all that are higher, and for fractions
    sought: Ints  # by whole number too: 1 for every target while counting, and else for those not yet made
    counts: Ints
    verdicts: Ints  # 0 until a solution is found
    routes: Ints  # room for a step for each card
    moves: Ints  # the moves that made the present node
    route: Ints  # the route of the present hit
    results: Ints  # by choice of a last operand (see `nodes`): what the node is then worth, `clamp_result`
    hits: Ints  # the choices whose results are sought


@inlined
def clamp_result(board: TargetScratch, n: float, d: float) -> int:
    """The value |n/d| if it is whole and no higher than the targets, or else the number just above them."""
    beyond = as_number(len(board.columns) - 1)
    return small_int(min(quotient(abs(n), d), beyond) if is_whole(abs(n), d) else beyond)


@compiled_as(lambda whole: np.int32(whole))
def small_int(whole: float) -> int:
    """Compiled, it has 32 bits, because many processors can convert only to those in a vector."""
    return int(whole)


@inlined
def pack_step(kind: int, place: int, index: int, inverse: int, role: int) -> int:
    """An operand of a root, by its part's place and its index in the tables, and the role of the rest."""
    return kind << 60 | place << 44 | index << 3 | inverse << 2 | role


@inlined
def unpack_key_item(step: int) -> tuple[int, int, int, int, int]:
    return step >> 60, step >> 44 & 0xFFFF, step >> 3 & (1 << 41) - 1, step >> 2 & 1, step & 3


@kernel
def visit_roots(tables: ValueTables, work: Workspace, board: TargetScratch) -> None:
    """Add the whole hand's cores to the counts, and find the lowest route to each target not yet made."""
    parts = work.parts
    for kind in range(2):
        begin_node(work, 0, parts.hand[0].whole, kind, as_number(0), as_number(1), 1)  # as in `forward`
        top = push_all_moves(tables, work, 0, 0) if tables.signs[kind] else 0
        while top:
            top -= 1
            level, x, _, choice = unpack_move(work.moves[top])
            node, operand = work.nodes[level], operand_of(tables, parts.of[x].table, kind, choice)
            rest, everything = node.part - x, node.groups + node.next_bit - 1
            m, e, inverse, _ = operand
            n, d = combine(kind, work.group_n[everything], work.group_d[everything], m, e, inverse)
            if (level == 0 and n < 0) or misses_every_target(board, kind, n, d, parts.of[rest].height):
                continue
            hits = find_hits(tables, board, parts.of[rest].table, kind, n, d)
            goes_on = fits_two_operands(parts, rest, x)
            if (hits or goes_on) and extend_node(work, node, work.nodes[level + 1], x, operand):
                board.moves[level] = work.moves[top]
                take_hits(tables, work, board, level + 1, hits, n, d)
                if goes_on:
                    top = push_all_moves(tables, work, level + 1, top)


@inlined
def misses_every_target(board: TargetScratch, kind: int, n: float, d: float, height: float) -> bool:
    """Whether a node worth n/d so far must miss every target, given the height of its remaining cards.

    All that those cards can add or take away is less than their height, and so is any factor or divisor.
    """
    lowest, highest = board.targets[0], len(board.columns) - 2
    if kind == SUM:
        return abs(n) + height * d < lowest * d or abs(n) - height * d > highest * d
    return n * height < lowest * d or n > highest * height * d


@inlined
def find_hits(tables: ValueTables, board: TargetScratch, table: int, kind: int, n: float, d: float) -> int:
    """Note each operand of a table that takes a node from n/d to a sought target. Return how many do."""
    first, end = operand_range(tables, table, kind)
    for i in range(end - first):  # The compiler turns this loop into vector instructions.
        m, e = tables.n[first + i], tables.d[first + i]
        board.results[2 * i] = clamp_result(board, *combine(kind, n, d, m, e, False))
        board.results[2 * i + 1] = clamp_result(board, *combine(kind, n, d, m, e, True))
    hits = 0
    for choice in range(0, 2 * (end - first), choice_step(tables.signs[kind])):
        board.hits[hits] = choice
        hits += board.sought[board.results[choice]]
    return hits


@inlined
def take_hits(
    tables: ValueTables, work: Workspace, board: TargetScratch, level: int, hits: int, n: float, d: float
) -> None:
    """Count the hits that complete the node at a level, which is worth n/d so far, as a core."""
    node = work.nodes[level]
    first, _ = operand_range(tables, work.parts.of[node.part].table, node.kind)
    for hit in range(hits):
        choice = board.hits[hit]
        index, inverse = first + (choice >> 1), choice & 1 == 1
        m, e = tables.n[index], tables.d[index]
        twins = count_equal_to_last(node, m, e, inverse)
        if twins and not ends_idle_group(work, node, m, e, inverse):
            column = board.columns[board.results[choice]]
            board.counts[column] += next_weight(node.weight, tables.cores[index], twins)
            if len(board.routes) and not board.verdicts[column]:
                is_negative = combine(node.kind, n, d, m, e, inverse)[0] < 0
                spell_route(tables, work, board, level, index, inverse, is_negative)
                keep_lower_route(board, column, level + 1)


@inlined
def spell_route(
    tables: ValueTables,
    work: Workspace,
    board: TargetScratch,
    level: int,
    last: int,
    inverse: bool,
    is_negative: bool,
) -> None:
    """Spell the route of a hit. A negative sum stands for its negation, in which every sign is turned."""
    parts, kind = work.parts, work.nodes[0].kind
    last_role = LAST_DIVIDED if kind == PRODUCT and inverse else LAST
    for at in range(level):
        _, x, _, choice = unpack_move(board.moves[at])
        index = operand_range(tables, parts.of[x].table, kind)[0] + (choice >> 1)
        role = last_role if at == level - 1 else MORE
        board.route[at] = pack_step(kind, parts.of[x].place, index, choice & 1 != is_negative, role)
    place = parts.of[work.nodes[level].part].place
    board.route[level] = pack_step(kind, place, last, inverse != is_negative, LAST)


@inlined
def keep_lower_route(board: TargetScratch, column: int, steps: int) -> None:
    """Two routes always differ before the shorter one ends, because a step says whether more are to come."""
    start, at = column * len(board.route), 0
    while at < steps - 1 and board.route[at] == board.routes[start + at]:
        at += 1
    if board.route[at] < board.routes[start + at]:
        for step in range(at, steps):
            board.routes[start + step] = board.route[step]
