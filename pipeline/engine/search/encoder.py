"""Turns the core that the frames hold, and what spends its leftover, into postfix tokens.

In each node the plain operands come before the inverse ones, as in 9+4-7 and 9*4/6. So no step is
negative, and none is a fraction unless the node is. An operand of s cards always takes 2s - 1 tokens, so
each node can say where its operands go before they are filled in, and no stack is needed.
"""

from typing import NamedTuple

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.search.core_iterator import Frame, next_core
from pipeline.engine.search.leftovers import ABSORBING, EXACT, NO_PIECE, SearchContext, piece_value
from pipeline.engine.tables.nodes import MORE, Workspace
from pipeline.engine.tables.subsets import as_value
from pipeline.engine.tables.values import PRODUCT
from pipeline.engine.text.postfix import MAX_BASIC_TOKENS, PLUS, TIMES, operator_token

NO_OPERATOR = -1


class EncoderScratch(NamedTuple):
    """Scratch space for the solution that is being listed."""

    frames: list[Frame]
    starts: Ints  # for each frame that begins a node, where that node's tokens go
    ending: Ints  # the tokens that spend the present leftover


def make_encoder_scratch(allocator: Allocator, size: int) -> EncoderScratch:
    return EncoderScratch(
        allocator.records(Frame, size), allocator.ints(size), allocator.bytes(MAX_BASIC_TOKENS)
    )


@kernel
def encode_core(
    work: Workspace, draft: EncoderScratch, part: int, joined_by: int, tokens: Ints, start: int
) -> int:
    """Add the core that the frames hold to some tokens, and return where they then end.

    `joined_by` is the operator that joins it to what comes before, or STANDS_ALONE. A sum that is added
    continues the sum before it, as in 24+5-5, and likewise a product that is multiplied.
    """
    own = work.parts.of[part]
    continues = own.size > 1 and joined_by == operator_token(work.nodes[0].kind, False)
    tokens[start] = own.position  # right for a lone card, and overwritten otherwise
    draft.starts[0] = start
    head = 0
    while head < own.size - 1:
        head = put_node(work, draft, head, continues and head == 0, tokens)
    end = start + 2 * own.size - 1
    if joined_by == NO_OPERATOR:
        return end
    if not continues:
        tokens[end] = joined_by
    return end + 1


@inlined
def put_node(work: Workspace, draft: EncoderScratch, head: int, continues: bool, tokens: Ints) -> int:
    """Put in the cards and operators of the node that begins at a frame. Return the next node's frame."""
    tail, place = head, draft.starts[head]
    while draft.frames[tail].role == MORE:
        tail += 1
    for sign in range(2):
        for at in range(head, tail + 2):
            frame = draft.frames[min(at, tail)]
            if at <= tail:
                part, inverse, first_frame = frame.x, frame.x_inverse, at + work.parts.of[frame.y].size
            else:
                part, inverse, first_frame = frame.y, frame.y_inverse, at
            if inverse != sign:
                continue
            operand = work.parts.of[part]
            if operand.size == 1:
                tokens[place] = operand.position
            else:
                draft.starts[first_frame] = place
            place += 2 * operand.size - 1
            if continues:
                tokens[place] = operator_token(work.nodes[head].kind, inverse)
                place += 1
            continues = True
    return tail + 1


@kernel
def encode_suffix(
    search: SearchContext, work: Workspace, draft: EncoderScratch, leftover: int, target_n: float
) -> int:
    """Draft the tokens that spend a leftover that `can_spend` has accepted, and return how many they are."""
    tables, memo, end = search.tables, search.memo, 0
    after_zero = target_n == 0 and tables.signs[PRODUCT] > 0  # any cards can then be multiplied on
    adds_zero = False  # as in 24+(5-5)*9, where the + is the last token
    while leftover:
        if after_zero:
            piece, value, symbol = lowest_card(work, leftover), 0, TIMES
        elif memo[2 * leftover + ABSORBING] > NO_PIECE:
            piece, value, after_zero = memo[2 * leftover + ABSORBING], 0, True
            adds_zero = piece != leftover
            symbol = NO_OPERATOR if adds_zero else PLUS
        else:
            piece, value = memo[2 * leftover + EXACT], piece_value(tables)
            symbol = TIMES if value else PLUS
        leftover -= piece
        n, d = as_value(work.parts, value)
        next_core(tables, work, draft.frames, piece, n, d, True)
        end = encode_core(work, draft, piece, symbol, draft.ending, end)
    if adds_zero:
        draft.ending[end] = PLUS
    return end + adds_zero


@inlined
def lowest_card(work: Workspace, part: int) -> int:
    """The part that holds just the lowest card of another part."""
    bits = work.parts.of[part].bits
    place = 1
    while work.parts.of[work.parts.ordered[place]].bits & bits == 0:
        place += 1
    return work.parts.ordered[place]
