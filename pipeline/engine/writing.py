"""Writes solutions as ASCII: a core from its frames, and then what spends its leftover.

In each node the plain operands come before the inverse ones, as in 9+4-7 and 9*4/6. So no step is
negative, and none is a fraction unless the node is.
"""

from typing import NamedTuple

from pipeline.engine.kernel import Ints, Memory, inlined, kernel
from pipeline.engine.listing import Frame, next_core
from pipeline.engine.nodes import MORE, Work
from pipeline.engine.spending import ABSORBING, EXACT, NO_PIECE, piece_value
from pipeline.engine.tables import Tables
from pipeline.engine.values import PRODUCT, SUM, number
from pipeline.limits import MAX_SIZE, MAX_VALUE

LONGEST_TEXT = MAX_SIZE * len(f"+({MAX_VALUE})")

PLUS, MINUS, TIMES, DIVIDE, OPEN, CLOSE, ZERO = b"+-*/()0"

# What is yet to be written is a stack of items: a tag, plus TAGS times a character, a label or a frame.
CHARACTER = 0
CARD = 1
NODE = 2
TAGS = 4


class Pen(NamedTuple):
    """Scratch space for listing and writing."""

    labels: Ints
    frames: list[Frame]
    stack: Ints
    ending: Ints  # the text that spends the present leftover


def make_pen(memory: Memory, labels: Ints, size: int) -> Pen:
    return Pen(labels, memory.records(Frame, size), memory.ints(4 * size), memory.bytes(LONGEST_TEXT))


@kernel
def write_core(work: Work, pen: Pen, part: int, as_factor: bool, text: Ints, start: int) -> int:
    """Write the core that the frames hold, and return where its text ends."""
    bracketed = as_factor and work.nodes[0].kind == SUM
    top, end = push_operand(work, pen, 0, part, 0, bracketed), start
    while top:  # the stack gives the text backwards
        top -= 1
        content, tag = pen.stack[top] // TAGS, pen.stack[top] % TAGS
        if tag == NODE:
            top = push_node(work, pen, top, content)
            continue
        while tag == CARD and content > 9:
            text[end] = ZERO + content % 10
            content //= 10
            end += 1
        text[end] = ZERO + content if tag == CARD else content
        end += 1
    for i in range((end - start) // 2):
        text[start + i], text[end - 1 - i] = text[end - 1 - i], text[start + i]
    return end


@inlined
def push_operand(work: Work, pen: Pen, top: int, part: int, frame: int, bracketed: bool) -> int:
    own = work.parts.of[part]
    if own.size > 1 and bracketed:
        pen.stack[top] = TAGS * OPEN + CHARACTER
        pen.stack[top + 1] = TAGS * frame + NODE
        pen.stack[top + 2] = TAGS * CLOSE + CHARACTER
        return top + 3
    pen.stack[top] = TAGS * frame + NODE if own.size > 1 else TAGS * pen.labels[own.card] + CARD
    return top + 1


@inlined
def push_node(work: Work, pen: Pen, bottom: int, head: int) -> int:
    """Stack the operands of the node that starts at a frame, with operators between them."""
    product, top = work.nodes[head].kind == PRODUCT, bottom
    tail = head
    while pen.frames[tail].role == MORE:
        tail += 1
    for sign in range(2):
        symbol = (DIVIDE if sign else TIMES) if product else (MINUS if sign else PLUS)
        for at in range(head, tail + 2):
            frame = pen.frames[min(at, tail)]
            if at <= tail:
                part, inverse, start = frame.x, frame.x_inverse, at + work.parts.of[frame.y].size
            else:
                part, inverse, start = frame.y, frame.y_inverse, at
            if inverse == sign:
                pen.stack[top] = TAGS * symbol + CHARACTER
                top = push_operand(work, pen, top + (top > bottom), part, start, product)
    return top


@kernel
def write_ending(tables: Tables, work: Work, pen: Pen, memo: Ints, leftover: int, target_n: float) -> int:
    """Write what spends a leftover that `can_spend` has accepted, and return its length."""
    end = 0
    absorbed = target_n == 0 and tables.signs[PRODUCT] > 0
    while leftover:
        if absorbed:
            piece, value, symbol = lowest_card(work, leftover), 0, TIMES
        elif memo[2 * leftover + ABSORBING] > NO_PIECE:
            piece, value, symbol, absorbed = memo[2 * leftover + ABSORBING], 0, PLUS, True
        else:
            piece, value = memo[2 * leftover + EXACT], piece_value(tables)
            symbol = TIMES if value else PLUS
        leftover -= piece
        next_core(tables, work, pen.frames, piece, number(value), number(1), True)
        pen.ending[end] = symbol
        end = write_core(
            work, pen, piece, symbol == TIMES or (absorbed and leftover > 0), pen.ending, end + 1
        )
    return end


@inlined
def lowest_card(work: Work, part: int) -> int:
    """The part that is the lowest card of another."""
    bits = work.parts.of[part].bits
    place = 1
    while work.parts.of[work.parts.ordered[place]].bits & bits == 0:
        place += 1
    return work.parts.ordered[place]
