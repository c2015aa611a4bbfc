"""Reads solutions back from the ways that the general solver has kept.

The operands of each sum and product are put in the order of their texts, with the inverse ones last. So all
its orders and groupings come out alike: 8-(3-4) and (4-3)+8 are both 4+8-3.
"""

from typing import NamedTuple

from pipeline.engine.general.forward_search import CARD, SAME
from pipeline.engine.general.puzzles import Puzzles
from pipeline.engine.general.store import NONE, ValueStore
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.cancellation import check_cancelled, make_cancel_flag
from pipeline.engine.runtime.kernel import Ints, Record, inlined, kernel
from pipeline.engine.search.per_hand import SolutionBuffers
from pipeline.engine.text.postfix import ARITY, MAX_TOKENS, PLUS
from pipeline.engine.text.writer import SymbolTable, write_infix
from pipeline.game.operations import DIVIDE, JOINED


class Operand(Record):
    first: int  # its tokens
    end: int
    inverse: int
    first_letter: int  # its text
    end_letter: int


class ReconstructionScratch(NamedTuple):
    """Scratch space for one solution."""

    script: SymbolTable
    chosen: Ints  # the way to each value in it. A value comes before its operands, and the left one first
    stack: Ints
    operands: list[Operand]
    order: Ints
    tokens: Ints
    letters: Ints
    cancel_flag: Ints


def make_reconstruction_scratch(allocator: Allocator, script: SymbolTable) -> ReconstructionScratch:
    lists = allocator.ints(MAX_TOKENS), allocator.ints(2 * MAX_TOKENS)
    texts = allocator.bytes(MAX_TOKENS), allocator.bytes(MAX_TOKENS * script.max_token_bytes)
    return ReconstructionScratch(
        script,
        *lists,
        allocator.records(Operand, script.size),
        allocator.ints(script.size),
        *texts,
        make_cancel_flag(allocator),
    )


@kernel
def reconstruct_solutions(
    puzzles: Puzzles, store: ValueStore, desk: ReconstructionScratch, values: Ints, sheet: SolutionBuffers
) -> bool:
    """List a solution for each way to each row's value, even if two are alike. False means no room."""
    derivations, solutions = store.derivations, 0
    for row in range(len(values)):
        hand, kept = row // len(puzzles.target_n), 0
        while values[row] > NONE:
            check_cancelled(desk.cancel_flag)
            start = sheet.token_ends[solutions]
            if solutions + 1 == len(sheet.token_ends) or start + MAX_TOKENS > len(sheet.tokens):
                return False
            chosen, end = put_solution(puzzles, store, desk, hand, values[row], kept, sheet.tokens, start)
            solutions += 1
            sheet.token_ends[solutions], kept = end, chosen
            while (
                kept and derivations.other[desk.chosen[kept - 1]] == NONE
            ):  # the ways go round like an odometer
                kept -= 1
            if kept == 0:
                break
            desk.chosen[kept - 1] = derivations.other[desk.chosen[kept - 1]]
        sheet.solution_ends[row + 1] = solutions
    return True


@inlined
def put_solution(
    puzzles: Puzzles,
    store: ValueStore,
    desk: ReconstructionScratch,
    hand: int,
    value: int,
    kept: int,
    tokens: Ints,
    end: int,
) -> tuple[int, int]:
    """The first few ways are `kept` as they were chosen. Return how many it has, and where its tokens end."""
    derivations, stack, top, chosen = store.derivations, desk.stack, 1, 0
    stack[0] = value
    while top:
        top, value = top - 1, stack[top - 1]
        if value < 0:  # it stands for an operation whose operands are done
            tokens[end], end = PLUS + ~value, end + 1
            if ~value <= DIVIDE:
                put_in_order(desk, hand, tokens, end)
            continue
        way = desk.chosen[chosen] = desk.chosen[chosen] if chosen < kept else derivations.best[value]
        operation, chosen = derivations.operation[way], chosen + 1
        if operation == CARD:
            tokens[end], end = position_of(puzzles, hand, store.n[value], store.d[value]), end + 1
        elif operation == JOINED:
            end = put_digits(puzzles, hand, store.n[value], tokens, end)
        elif operation != SAME:
            stack[top], top = ~operation, top + 1
        for taken in (derivations.right[way], derivations.left[way]):
            stack[top] = taken
            top += taken != NONE
    return chosen, end


@kernel
def position_of(puzzles: Puzzles, hand: int, n: int, d: int) -> int:
    at = hand * puzzles.size
    while puzzles.n[at] != n or puzzles.d[at] != d:
        at += 1
    return at - hand * puzzles.size


@kernel
def put_digits(puzzles: Puzzles, hand: int, number: int, tokens: Ints, end: int) -> int:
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
def put_in_order(desk: ReconstructionScratch, hand: int, tokens: Ints, end: int) -> None:
    """Sort the operands of the sum or product that ends at a place. Its two sides are in order already."""
    plain, middle = PLUS + (tokens[end - 1] - PLUS & ~1), start_of(tokens, end - 1)
    count = list_operands(desk, tokens, middle, plain, 0, 0)
    count = list_operands(desk, tokens, end - 1, plain, tokens[end - 1] - plain, count)
    letters = length = 0
    for i in range(count):
        operand, place = desk.operands[i], i
        operand.first_letter = letters
        operand.end_letter = letters = write_infix(
            desk.script, hand, tokens, operand.first, operand.end, desk.letters, letters
        )
        while place and comes_before(desk, operand, desk.operands[desk.order[place - 1]]):
            desk.order[place], place = desk.order[place - 1], place - 1
        desk.order[place] = i
    for place in range(count):
        operand = desk.operands[desk.order[place]]
        for at in range(operand.first, operand.end):
            desk.tokens[length], length = tokens[at], length + 1
        desk.tokens[length] = plain + operand.inverse
        length += place > 0
    for at in range(length):
        tokens[end - length + at] = desk.tokens[at]


@kernel
def list_operands(
    desk: ReconstructionScratch, tokens: Ints, end: int, plain: int, inverse: int, count: int
) -> int:
    """Add the operands of the side that ends at a place to `desk.operands`, and return how many that has."""
    while True:
        has_more, operand = plain <= tokens[end - 1] <= plain + 1, desk.operands[count]
        operand.inverse = inverse ^ (tokens[end - 1] - plain) * has_more
        operand.end, count = end - has_more, count + 1
        operand.first = end = start_of(tokens, operand.end)
        if not has_more:
            return count


@kernel
def start_of(tokens: Ints, end: int) -> int:
    """Where the expression starts that ends at a place."""
    lacking = 1
    while lacking:
        end, lacking = end - 1, lacking - 1 + ARITY[tokens[end - 1]]
    return end


@inlined
def comes_before(desk: ReconstructionScratch, one: Operand, other: Operand) -> bool:
    if one.inverse != other.inverse:
        return one.inverse < other.inverse
    length, other_length = one.end_letter - one.first_letter, other.end_letter - other.first_letter
    for i in range(min(length, other_length)):
        if desk.letters[one.first_letter + i] != desk.letters[other.first_letter + i]:
            return desk.letters[one.first_letter + i] < desk.letters[other.first_letter + i]
    return length < other_length
