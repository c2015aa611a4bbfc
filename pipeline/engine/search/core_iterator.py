"""Goes through the cores of a part that are worth a value, in an order that no table depth changes.

A core of s cards is held in s - 1 *frames*. A frame takes one operand x out of a node, which leaves
the cards y. The frames of y follow it, and then those of x. For (1+3)*(2+4), frame 0 splits the product
into x = {1 3} and y = {2 4}, frame 1 is the sum 2+4, and frame 2 is 1+3. The frames turn like the
wheels of an odometer: the last one advances until it runs out, and then the one before it.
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

ANYTHING = -1
"""Stands in for the counts of cards that have no table. Every bit is set, so it rules nothing out."""


class Frame(Record):
    """Its node is `Workspace.nodes` at the same index."""

    split: int  # the wheel's position: a split of the node's cards, a choice for x and a role for y
    choice: int
    role: int
    x: int
    y: int
    x_inverse: bool
    y_inverse: bool
    x_twin: bool  # whether it equals the operand before it
    y_twin: bool
    whole: bool  # whether the operands that it settles are whole numbers


@kernel
def next_core(
    tables: ValueTables, work: Workspace, frames: list[Frame], part: int, n: float, d: float, first: bool
) -> bool:
    """Put the first or the next core in `frames`. The part must be known to have one at least."""
    last = work.parts.of[part].size - 2
    if last < 0:
        return first
    at = last
    if first:
        at = 0
        begin_node(work, 0, part, SUM, n, d, 1)
        rewind(frames[0])
    while True:
        if advance(tables, work, frames[at], at):
            if at < last:
                at += 1
                rewind(frames[at])
            elif twins_in_order(work, frames, last):
                return True
        elif at > 0:
            at -= 1
        elif work.nodes[0].kind == SUM and n != 0:
            begin_node(work, 0, part, PRODUCT, n, d, 1)
            rewind(frames[0])
        else:
            return False


@inlined
def rewind(frame: Frame) -> None:
    frame.split = frame.choice = 0
    frame.role = LAST - 1


@inlined
def advance(tables: ValueTables, work: Workspace, frame: Frame, at: int) -> bool:
    """Turn a frame to its next position that the tables do not rule out."""
    parts, node = work.parts, work.nodes[at]
    kind, signs = node.kind, tables.signs[node.kind]
    first_split, end_split = splits_of(parts, node.part)
    while signs and first_split + frame.split < end_split:
        frame.x = parts.splits[first_split + frame.split]
        frame.y = node.part - frame.x
        x, y = parts.of[frame.x], parts.of[frame.y]
        first, end = operand_range(tables, x.table, kind)
        while frame.choice < 2 * (end - first) and x.place >= parts.of[node.last_part].place:
            check_time_if_interpreted()
            operand = operand_of(tables, x.table, kind, frame.choice)
            n, d = combine(kind, node.need_n, node.need_d, operand[0], operand[1], not operand[2])
            if y.size <= tables.depth:
                counts = look_up(tables, y.table, n, d)
            else:
                counts = 0 if exceeds_height(y.height, n, d) else ANYTHING
            while counts and frame.role < MORE:
                frame.role += 1
                if settle(tables, work, frame, at, operand, counts):
                    return True
            frame.role = LAST - 1
            frame.choice += choice_step(signs)
        frame.choice = 0
        frame.split += 1
    return False


@inlined
def settle(
    tables: ValueTables,
    work: Workspace,
    frame: Frame,
    at: int,
    operand: tuple[float, float, bool, int],
    counts: int,
) -> bool:
    """If a frame's position is legal, begin the nodes of the frames that it leads to."""
    parts, node = work.parts, work.nodes[at]
    kind, y_size = node.kind, parts.of[frame.y].size
    child = work.nodes[at + 1 if frame.role == MORE else parts.hand[0].size]
    if frame.role == LAST_DIVIDED and kind == SUM:
        return False
    if frame.role == MORE and not fits_two_operands(parts, frame.y, frame.x):
        return False
    if not extend_node(work, node, child, frame.x, operand):
        return False
    frame.x_inverse, frame.x_twin, frame.y_twin = operand[2], child.twins > 1, False
    frame.whole = is_whole(operand[0], operand[1])

    if frame.role == MORE:
        if not may_continue(child, counts):
            return False
    else:
        n, d, twins = last_operand(tables.signs[kind], tables.whole, child, frame.role)
        if twins == 0 or cores_in(counts, kind, n, d) == 0:
            return False
        frame.y_inverse = frame.role == LAST_DIVIDED or child.need_n < 0
        frame.y_twin = twins > 1
        frame.whole &= is_whole(n, d)
        if y_size > 1:
            begin_node(work, at + 1, frame.y, 1 - kind, n, d, 1)
    if parts.of[frame.x].size > 1:
        begin_node(work, at + y_size, frame.x, 1 - kind, operand[0], operand[1], 1)
    return True


@inlined
def twins_in_order(work: Workspace, frames: list[Frame], last: int) -> bool:
    """Whether equal operands have their cores in ascending order, so that a swap is not listed twice."""
    for at in range(last + 1):
        frame = frames[at]
        length = work.parts.of[frame.x].size - 1
        if frame.y_twin and comes_after(frames, at + 1, length):
            return False
        if frame.x_twin and comes_after(frames, at + work.parts.of[frame.y].size, length):
            return False
    return True


@inlined
def comes_after(frames: list[Frame], start: int, length: int) -> bool:
    """Whether a run of frames has turned further than the run that follows it."""
    for at in range(start, start + length):
        ours, theirs = position(frames[at]), position(frames[at + length])
        if ours != theirs:
            return ours > theirs
    return False


@inlined
def position(frame: Frame) -> int:
    return frame.split << 32 | frame.choice << 2 | frame.role


@inlined
def all_whole(frames: list[Frame], size: int) -> bool:
    whole = True
    for at in range(size - 1):
        whole &= frames[at].whole
    return whole
