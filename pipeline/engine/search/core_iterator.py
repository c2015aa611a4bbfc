"""Iterates over the cores of a subset that have a given value, in an order independent of the table depth.

A core of s cards is held in s - 1 *frames*. A frame takes one operand x out of a node, which leaves the cards
y. The frames of y follow it, and then those of x. For (1+3)*(2+4), frame 0 splits the product into x = {1 3}
and y = {2 4}, frame 1 is the sum 2+4, and frame 2 is 1+3. The frames advance like the digits of an odometer:
the last one advances until it runs out, and then the one before it.
"""

from pipeline.engine.runtime.cancellation import check_time_if_interpreted
from pipeline.engine.runtime.kernel import Record, inlined, kernel
from pipeline.engine.tables.nodes import (
    LAST,
    LAST_DIVIDED,
    MORE,
    Workspace,
    begin_node,
    extend_node,
    fits_two_operands,
    last_operand,
    may_continue,
    operand_of,
)
from pipeline.engine.tables.subsets import splits_of
from pipeline.engine.tables.value_tables import ValueTables, cores_in, look_up, operand_range
from pipeline.engine.tables.values import PRODUCT, SUM, choice_step, combine, exceeds_height, is_whole

ALL_COUNTS = -1
"""Used as the counts of cards that have no table. Every bit is set, so it rules nothing out."""


class Frame(Record):
    """One split of a node. The node is the item of `Workspace.nodes` at the same index."""

    split: int  # the frame's *position*: a split of the node's cards, a choice for x and a role for y
    choice: int
    role: int
    x: int
    y: int
    x_inverse: bool
    y_inverse: bool
    x_repeats: bool  # whether it equals the operand before it
    y_repeats: bool
    whole: bool  # whether the operands that it determines are whole numbers


@kernel
def next_core(
    tables: ValueTables, work: Workspace, frames: list[Frame], subset: int, n: float, d: float, first: bool
) -> bool:
    """Put the first or the next core in `frames`, or return False. The subset must have at least one."""
    last = work.subsets.of[subset].size - 2
    if last < 0:
        return first
    level = last
    if first:
        level = 0
        begin_node(work, 0, subset, SUM, n, d, 1)
        rewind(frames[0])
    while True:
        if advance(tables, work, frames[level], level):
            if level < last:
                level += 1
                rewind(frames[level])
            elif equal_operands_in_order(work, frames, last):
                return True
        elif level > 0:
            level -= 1
        elif work.nodes[0].kind == SUM and n != 0:
            begin_node(work, 0, subset, PRODUCT, n, d, 1)
            rewind(frames[0])
        else:
            return False


@inlined
def rewind(frame: Frame) -> None:
    frame.split = frame.choice = 0
    frame.role = LAST - 1


@inlined
def advance(tables: ValueTables, work: Workspace, frame: Frame, level: int) -> bool:
    """Move a frame to its next position that the tables do not rule out. Return False if there is none."""
    subsets, node = work.subsets, work.nodes[level]
    kind, n_ops = node.kind, tables.n_ops[node.kind]
    first_split, end_split = splits_of(subsets, node.remaining)
    while n_ops and first_split + frame.split < end_split:
        frame.x = subsets.splits[first_split + frame.split]
        frame.y = node.remaining - frame.x
        x, y = subsets.of[frame.x], subsets.of[frame.y]
        first, end = operand_range(tables, x.table, kind)
        while frame.choice < 2 * (end - first) and x.order >= subsets.of[node.last_cards].order:
            check_time_if_interpreted()
            operand = operand_of(tables, x.table, kind, frame.choice)
            n, d = combine(kind, node.required_n, node.required_d, operand[0], operand[1], not operand[2])
            if y.size <= tables.depth:
                counts = look_up(tables, y.table, n, d)
            else:
                counts = 0 if exceeds_height(y.height, n, d) else ALL_COUNTS
            while counts and frame.role < MORE:
                frame.role += 1
                if try_position(tables, work, frame, level, operand, counts):
                    return True
            frame.role = LAST - 1
            frame.choice += choice_step(n_ops)
        frame.choice = 0
        frame.split += 1
    return False


@inlined
def try_position(
    tables: ValueTables,
    work: Workspace,
    frame: Frame,
    level: int,
    operand: tuple[float, float, bool, int],
    counts: int,
) -> bool:
    """Return whether a frame's position is legal. If so, begin the nodes of the frames that it leads to."""
    subsets, node = work.subsets, work.nodes[level]
    kind, y_size = node.kind, subsets.of[frame.y].size
    child = work.nodes[level + 1 if frame.role == MORE else subsets.hand[0].size]
    if frame.role == LAST_DIVIDED and kind == SUM:
        return False
    if frame.role == MORE and not fits_two_operands(subsets, frame.y, frame.x):
        return False
    if not extend_node(work, node, child, frame.x, operand):
        return False
    frame.x_inverse, frame.x_repeats, frame.y_repeats = operand[2], child.n_equal > 1, False
    frame.whole = is_whole(operand[0], operand[1])

    if frame.role == MORE:
        if not may_continue(child, counts):
            return False
    else:
        n, d, n_equal = last_operand(tables.n_ops[kind], tables.whole_only, child, frame.role)
        if n_equal == 0 or cores_in(counts, kind, n, d) == 0:
            return False
        frame.y_inverse = frame.role == LAST_DIVIDED or child.required_n < 0
        frame.y_repeats = n_equal > 1
        frame.whole &= is_whole(n, d)
        if y_size > 1:
            begin_node(work, level + 1, frame.y, 1 - kind, n, d, 1)
    if subsets.of[frame.x].size > 1:
        begin_node(work, level + y_size, frame.x, 1 - kind, operand[0], operand[1], 1)
    return True


@inlined
def equal_operands_in_order(work: Workspace, frames: list[Frame], last: int) -> bool:
    """Return whether equal operands have their cores in ascending order, so that a swap is not listed too."""
    for level in range(last + 1):
        frame = frames[level]
        length = work.subsets.of[frame.x].size - 1
        if frame.y_repeats and comes_after(frames, level + 1, length):
            return False
        if frame.x_repeats and comes_after(frames, level + work.subsets.of[frame.y].size, length):
            return False
    return True


@inlined
def comes_after(frames: list[Frame], start: int, length: int) -> bool:
    """Return whether the positions of a run of frames are greater than those of the run after it."""
    for level in range(start, start + length):
        ours, theirs = packed_position(frames[level]), packed_position(frames[level + length])
        if ours != theirs:
            return ours > theirs
    return False


@inlined
def packed_position(frame: Frame) -> int:
    return frame.split << 32 | frame.choice << 2 | frame.role


@inlined
def all_whole(frames: list[Frame], size: int) -> bool:
    whole = True
    for level in range(size - 1):
        whole &= frames[level].whole
    return whole
