"""Encodes the core in the iterator's frames, and the *suffix* that spends its leftover, as postfix tokens.

In each node the plain operands come before the inverse ones, as in 9+4-7 and 9*4/6. So no step is negative,
and none is a fraction unless the node is. An operand of s cards always takes 2s - 1 tokens, so each node can
compute its operands' offsets before they are filled in, and no stack is needed.
"""

from typing import NamedTuple

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.search.core_iterator import Frame, next_core
from pipeline.engine.search.leftovers import ABSORBING, EXACT, NO_PIECE, SearchContext, piece_value
from pipeline.engine.tables.nodes import MORE, Workspace
from pipeline.engine.tables.subsets import as_value
from pipeline.engine.tables.values import PRODUCT
from pipeline.engine.text import MAX_BASIC_TOKENS, PLUS, TIMES, operator_token

NO_OPERATOR = -1


class EncoderScratch(NamedTuple):
    """Scratch space for the solution that is being listed."""

    frames: list[Frame]
    starts: Ints  # for each frame that begins a node, the offset of that node's tokens
    suffix: Ints  # the tokens that spend the current leftover


def make_encoder_scratch(allocator: Allocator, size: int) -> EncoderScratch:
    frames = allocator.records(Frame, size)
    return EncoderScratch(frames, allocator.ints(size), allocator.bytes(MAX_BASIC_TOKENS))


@kernel
def encode_core(
    work: Workspace, encoder: EncoderScratch, subset: int, joined_by: int, tokens: Ints, start: int
) -> int:
    """Write the core in the frames to `tokens` at the offset `start`. Return where it ends.

    `joined_by` is the operator that joins it to the preceding tokens, or NO_OPERATOR. A sum that is added
    continues the sum before it, as in 24+5-5, and so does a product that is multiplied.
    """
    info = work.subsets.of[subset]
    continues = info.size > 1 and joined_by == operator_token(work.nodes[0].kind, False)
    tokens[start] = info.position  # right for a lone card, and overwritten otherwise
    encoder.starts[0] = start
    head = 0
    while head < info.size - 1:
        head = encode_node(work, encoder, head, continues and head == 0, tokens)
    end = start + 2 * info.size - 1
    if joined_by == NO_OPERATOR:
        return end
    if not continues:
        tokens[end] = joined_by
    return end + 1


@inlined
def encode_node(work: Workspace, encoder: EncoderScratch, head: int, continues: bool, tokens: Ints) -> int:
    """Write the cards and operators of the node that begins at frame `head`. Return the next node's frame."""
    tail, offset = head, encoder.starts[head]
    while encoder.frames[tail].role == MORE:
        tail += 1
    for sign in range(2):
        for level in range(head, tail + 2):
            frame = encoder.frames[min(level, tail)]
            if level <= tail:
                subset, inverse, first_frame = frame.x, frame.x_inverse, level + work.subsets.of[frame.y].size
            else:
                subset, inverse, first_frame = frame.y, frame.y_inverse, level
            if inverse != sign:
                continue
            operand = work.subsets.of[subset]
            if operand.size == 1:
                tokens[offset] = operand.position
            else:
                encoder.starts[first_frame] = offset
            offset += 2 * operand.size - 1
            if continues:
                tokens[offset] = operator_token(work.nodes[head].kind, inverse)
                offset += 1
            continues = True
    return tail + 1


@kernel
def encode_suffix(
    search: SearchContext, work: Workspace, encoder: EncoderScratch, leftover: int, target_n: float
) -> int:
    """Encode the tokens that spend a leftover that `can_spend` has accepted. Return their number."""
    tables, memo, end = search.tables, search.memo, 0
    after_zero = target_n == 0 and tables.n_ops[PRODUCT] > 0  # any cards can then be multiplied in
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
        n, d = as_value(work.subsets, value)
        next_core(tables, work, encoder.frames, piece, n, d, True)
        end = encode_core(work, encoder, piece, symbol, encoder.suffix, end)
    if adds_zero:
        encoder.suffix[end] = PLUS
    return end + adds_zero


@inlined
def lowest_card(work: Workspace, subset: int) -> int:
    """Return the subset that holds just the lowest card of another subset."""
    mask = work.subsets.of[subset].mask
    order = 1
    while (work.subsets.of[work.subsets.ordered[order]].mask & mask) == 0:
        order += 1
    return work.subsets.ordered[order]
