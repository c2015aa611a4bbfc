"""Reconstructs solutions from the derivations that the general solver has kept.

The operands of each sum and product are sorted by their text, with the inverse ones last. So all orders and
groupings of a node give the same result: 8-(3-4) and (4-3)+8 both become 4+8-3. If the game has
no +, 8-(3-4) keeps its brackets, and likewise for a quotient if it has no *.
"""

from typing import NamedTuple

from pipeline.engine.general.forward_search import CARD, SAME
from pipeline.engine.general.puzzles import Puzzles
from pipeline.engine.general.store import NONE, ValueStore
from pipeline.engine.output import SolutionBuffers
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.cancellation import check_cancelled, make_cancel_flag
from pipeline.engine.runtime.kernel import Ints, Record, inlined, kernel
from pipeline.engine.text import ARITY, MAX_TOKENS, PLUS, SymbolTable, write_infix
from pipeline.game.operations import DIVIDE, JOINED
from pipeline.game.rules import OPERATORS


class OperandSpan(Record):
    first: int  # its tokens
    end: int
    inverse: int
    text_start: int  # its text
    text_end: int


class ReconstructionScratch(NamedTuple):
    """Scratch space for one solution."""

    symbols: SymbolTable
    allowed: Ints  # by operator, whether the game has it
    chosen: Ints  # the derivation of each value in the solution, in preorder
    stack: Ints
    operands: list[OperandSpan]
    order: Ints
    tokens: Ints
    text: Ints
    cancel_flag: Ints


def make_reconstruction_scratch(
    allocator: Allocator, symbols: SymbolTable, operators: str
) -> ReconstructionScratch:
    allowed = allocator.copy([int(symbol in operators) for symbol in OPERATORS])
    lists = allocator.ints(MAX_TOKENS), allocator.ints(2 * MAX_TOKENS)
    texts = allocator.bytes(MAX_TOKENS), allocator.bytes(MAX_TOKENS * symbols.max_token_bytes)
    operands, order = allocator.records(OperandSpan, symbols.size), allocator.ints(symbols.size)
    return ReconstructionScratch(
        symbols, allowed, *lists, operands, order, *texts, make_cancel_flag(allocator)
    )


@kernel
def reconstruct_solutions(
    puzzles: Puzzles, store: ValueStore, scratch: ReconstructionScratch, values: Ints, out: SolutionBuffers
) -> bool:
    """List a solution for every derivation of each row's value, including duplicates.

    Return False if `out` is too small.
    """
    derivations, solutions = store.derivations, 0
    for row in range(len(values)):
        hand, kept = row // len(puzzles.target_n), 0
        while values[row] > NONE:
            check_cancelled(scratch.cancel_flag)
            start = out.token_ends[solutions]
            if solutions + 1 == len(out.token_ends) or start + MAX_TOKENS > len(out.tokens):
                return False
            chosen, end = encode_solution(puzzles, store, scratch, hand, values[row], kept, out.tokens, start)
            solutions += 1
            out.token_ends[solutions], kept = end, chosen
            while kept and derivations.other[scratch.chosen[kept - 1]] == NONE:  # count like an odometer
                kept -= 1
            if kept == 0:
                break
            scratch.chosen[kept - 1] = derivations.other[scratch.chosen[kept - 1]]
        out.solution_ends[row + 1] = solutions
    return True


@inlined
def encode_solution(
    puzzles: Puzzles,
    store: ValueStore,
    scratch: ReconstructionScratch,
    hand: int,
    value: int,
    kept: int,
    tokens: Ints,
    end: int,
) -> tuple[int, int]:
    """Encode a value, reusing the first `kept` chosen derivations and taking the best for the rest.

    Return the number of derivations that the solution uses, and where its tokens end.
    """
    derivations, stack, top, chosen = store.derivations, scratch.stack, 1, 0
    stack[0] = value
    while top:
        top, value = top - 1, stack[top - 1]
        if value < 0:  # the complement of an operation whose operands are done
            tokens[end], end = PLUS + ~value, end + 1
            if ~value <= DIVIDE:
                sort_operands(scratch, hand, tokens, end)
            continue
        step = scratch.chosen[chosen] = scratch.chosen[chosen] if chosen < kept else derivations.best[value]
        operation, chosen = derivations.operation[step], chosen + 1
        if operation == CARD:
            tokens[end], end = position_of(puzzles, hand, store.n[value], store.d[value]), end + 1
        elif operation == JOINED:
            end = encode_join(puzzles, hand, store.n[value], tokens, end)
        elif operation != SAME:
            stack[top], top = ~operation, top + 1
        for operand_value in (derivations.right[step], derivations.left[step]):
            stack[top] = operand_value
            top += operand_value != NONE
    return chosen, end


@kernel
def position_of(puzzles: Puzzles, hand: int, n: int, d: int) -> int:
    offset = hand * puzzles.size
    while puzzles.n[offset] != n or puzzles.d[offset] != d:
        offset += 1
    return offset - hand * puzzles.size


@kernel
def encode_join(puzzles: Puzzles, hand: int, number: int, tokens: Ints, end: int) -> int:
    unit = 1
    while 10 * unit <= number:
        unit *= 10
    tokens[end], end = position_of(puzzles, hand, number // unit, 1), end + 1
    while unit > 1:
        unit //= 10
        tokens[end], tokens[end + 1] = position_of(puzzles, hand, number // unit % 10, 1), PLUS + JOINED
        end += 2
    return end


@kernel
def sort_operands(scratch: ReconstructionScratch, hand: int, tokens: Ints, end: int) -> None:
    """Sort the operands of the sum or product whose tokens end at `end`. Each side is sorted already."""
    plain, middle = PLUS + ((tokens[end - 1] - PLUS) & ~1), start_of(tokens, end - 1)
    count = collect_operands(scratch, tokens, middle, plain, 0, 0)
    if scratch.allowed[plain - PLUS]:
        count = collect_operands(scratch, tokens, end - 1, plain, tokens[end - 1] - plain, count)
    else:  # the right side cannot be flattened, so it is one operand
        right, count = scratch.operands[count], count + 1
        right.first, right.end, right.inverse = middle, end - 1, 1
    text_length = length = 0
    for i in range(count):
        operand, rank = scratch.operands[i], i
        operand.text_start = text_length
        operand.text_end = text_length = write_infix(
            scratch.symbols, hand, tokens, operand.first, operand.end, scratch.text, text_length
        )
        while rank and comes_before(scratch, operand, scratch.operands[scratch.order[rank - 1]]):
            scratch.order[rank], rank = scratch.order[rank - 1], rank - 1
        scratch.order[rank] = i
    for rank in range(count):
        operand = scratch.operands[scratch.order[rank]]
        for offset in range(operand.first, operand.end):
            scratch.tokens[length], length = tokens[offset], length + 1
        scratch.tokens[length] = plain + operand.inverse
        length += rank > 0
    for offset in range(length):
        tokens[end - length + offset] = scratch.tokens[offset]


@kernel
def collect_operands(
    scratch: ReconstructionScratch, tokens: Ints, end: int, plain: int, inverse: int, count: int
) -> int:
    """Append the operands of the side that ends at `end` to `scratch.operands`. Return their new count."""
    while True:
        has_more, operand = plain <= tokens[end - 1] <= plain + 1, scratch.operands[count]
        operand.inverse = inverse ^ ((tokens[end - 1] - plain) * has_more)
        operand.end, count = end - has_more, count + 1
        operand.first = end = start_of(tokens, operand.end)
        if not has_more:
            return count


@kernel
def start_of(tokens: Ints, end: int) -> int:
    """Return the offset of the first token of the expression that ends at `end`."""
    missing = 1
    while missing:
        end, missing = end - 1, missing - 1 + ARITY[tokens[end - 1]]
    return end


@inlined
def comes_before(scratch: ReconstructionScratch, one: OperandSpan, other: OperandSpan) -> bool:
    if one.inverse != other.inverse:
        return one.inverse < other.inverse
    length, other_length = one.text_end - one.text_start, other.text_end - other.text_start
    for i in range(min(length, other_length)):
        if scratch.text[one.text_start + i] != scratch.text[other.text_start + i]:
            return scratch.text[one.text_start + i] < scratch.text[other.text_start + i]
    return length < other_length
