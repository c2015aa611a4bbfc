"""Solves one row after another: its count, its verdict, and as many of its solutions as are wanted.

The count for 4 5 5 6 and 24 is a sum over the subsets of the hand. The subset {4 6} has one core that makes
24, and its leftover {5 5} can be spent, so it adds 1. No other subset has a core that makes 24.

Every solver of puzzles with cores must list solutions in the order of this one:

1. Solutions in whole numbers come first.
2. Then smaller cores come first, and among subsets of one size, those with the lower highest card.
3. Within a subset, sums come before products, and `core_iterator` orders the rest.

A node's plain operands are written before its inverse ones, and operands with fewer or lower cards first. A
leftover is added as 0 if it can make 0, and is otherwise multiplied in as 1. For 1 2 3 4 and 24, the first
subset that makes 24 is {2 3 4}, so the first solution is 2*3*4*1.
"""

from typing import NamedTuple

from pipeline.engine.output import NEEDS_FRACTIONS, TO_COUNT, UNSOLVABLE, WHOLE, SolutionBuffers
from pipeline.engine.runtime.kernel import Ints, Numbers, inlined, kernel, slow_to_compile
from pipeline.engine.search.backward_search import NO_LIMIT
from pipeline.engine.search.core_iterator import all_whole, next_core
from pipeline.engine.search.encoder import NO_OPERATOR, EncoderScratch, encode_core, encode_suffix
from pipeline.engine.search.leftovers import (
    SearchContext,
    can_spend,
    clear_memo,
    count_usable_cores,
    leftover_of,
)
from pipeline.engine.tables.nodes import Workspace
from pipeline.engine.tables.subsets import DeckCards, load_hand
from pipeline.engine.tables.values import is_whole
from pipeline.engine.text import MAX_BASIC_TOKENS

BUFFERS_FULL = -1
"""Returned instead of a verdict when the solution buffers are full."""


class PuzzleGrid(NamedTuple):
    """Some hands of one size, and some targets. Each hand has a *row* for each target, in that order."""

    size: int
    hands: Ints  # one after another, each as ascending indexes into the deck
    n: Numbers  # the targets
    d: Numbers
    use_all: bool
    statuses: Ints  # one per hand. A kernel skips a hand with a nonzero status, and stores any new status
    paired: bool  # if true, hand i has just one row, with target i


@slow_to_compile(seconds=6)
@kernel
def solve_per_hand(
    main: SearchContext,
    whole: SearchContext,
    cards: DeckCards,
    work: Workspace,
    encoder: EncoderScratch,
    grid: PuzzleGrid,
    counts: Ints,
    out: SolutionBuffers,
) -> int:
    """Solve the rows of one hand after another until `out` is full. Return how many hands are done.

    `main` follows the rules of the game, and `whole` the same rules without fractions. A row whose count is 0
    is not searched, and one whose count is TO_COUNT gets its real count.
    """
    width = 1 if grid.paired else len(grid.n)
    for hand in range(len(grid.statuses)):
        loaded = False
        for row in range(hand * width, (hand + 1) * width):
            column = hand if grid.paired else row - hand * width
            out.solution_ends[row + 1] = out.solution_ends[row]
            if counts[row] == 0 or grid.statuses[hand]:
                continue
            if not loaded:
                load_hand(work.subsets, cards, grid.hands, hand, grid.size)
                clear_memo(work, main.memo)
                clear_memo(work, whole.memo)
                loaded = True
            if counts[row] == TO_COUNT:
                counts[row] = count_solutions(main, work, grid.use_all, grid.n[column], grid.d[column])
            if counts[row] and not work.subsets.hand[0].status:
                out.verdicts[row] = list_row(main, whole, work, encoder, grid, column, out, row)
            if out.verdicts[row] == BUFFERS_FULL:
                return hand
            grid.statuses[hand] = work.subsets.hand[0].status
    return len(grid.statuses)


@kernel
def count_solutions(search: SearchContext, work: Workspace, use_all: bool, n: float, d: float) -> int:
    count = 0
    for subset in range(1, work.subsets.hand[0].full + 1):
        count += count_usable_cores(search, work, subset, leftover_of(work, subset, use_all), n, d, NO_LIMIT)
    return count


@kernel
def list_row(
    main: SearchContext,
    whole: SearchContext,
    work: Workspace,
    encoder: EncoderScratch,
    grid: PuzzleGrid,
    column: int,
    out: SolutionBuffers,
    row: int,
) -> int:
    """List a row's solutions, and return its verdict."""
    n, d, verdict = grid.n[column], grid.d[column], UNSOLVABLE
    for stage in range(WHOLE, WHOLE + 1 if main.tables.whole_only else NEEDS_FRACTIONS + 1):
        search = whole if stage == WHOLE else main
        for order in range(1, work.subsets.hand[0].full + 1):
            subset = work.subsets.ordered[order]
            leftover = leftover_of(work, subset, grid.use_all)
            cores = count_usable_cores(search, work, subset, leftover, n, d, 1)
            if work.subsets.hand[0].status:
                return verdict
            if cores == 0:
                continue
            verdict = verdict or stage
            wanted = out.max_solutions - (out.solution_ends[row + 1] - out.solution_ends[row])
            if wanted:
                spent_whole = can_spend(whole.tables, work, whole.memo, leftover, n)
                leftover_search = whole if spent_whole else main
                suffix_length = encode_suffix(leftover_search, work, encoder, leftover, n) if leftover else 0
                whole_are_listed = stage != WHOLE and spent_whole and is_whole(n, d)
                first = True
                while wanted and next_core(search.tables, work, encoder.frames, subset, n, d, first):
                    first = False
                    if whole_are_listed and all_whole(encoder.frames, work.subsets.of[subset].size):
                        continue
                    if not append_solution(work, encoder, subset, suffix_length, out, row):
                        return BUFFERS_FULL
                    wanted -= 1
            if wanted == 0:
                return verdict
    return verdict


@inlined
def append_solution(
    work: Workspace, encoder: EncoderScratch, subset: int, suffix_length: int, out: SolutionBuffers, row: int
) -> bool:
    """Append the encoder's current core and suffix to a row. Return False if `out` is full."""
    solution = out.solution_ends[row + 1]
    start = out.token_ends[solution]
    if solution + 1 == len(out.token_ends) or start + MAX_BASIC_TOKENS > len(out.tokens):
        return False
    end = encode_core(work, encoder, subset, NO_OPERATOR, out.tokens, start)
    for i in range(suffix_length):
        out.tokens[end + i] = encoder.suffix[i]
    out.token_ends[solution + 1] = end + suffix_length
    out.solution_ends[row + 1] += 1
    return True
