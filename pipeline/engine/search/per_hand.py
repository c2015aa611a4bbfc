"""Answers one row after another: its count, its verdict, and as many of its solutions as are wanted.

The count for 4 5 5 6 and 24 is a sum over the parts of the hand. The part {4 6} has one core worth 24, and
its leftover {5 5} can be spent, so it adds 1. No other part has a core worth 24.

Solutions in whole numbers come first, and among them those with the smallest core. For 1 2 3 4 and 24, the
first part that makes 24 is {2 3 4}. Its core 2*3*4 is listed, followed by *1 to spend the leftover.
"""

from typing import NamedTuple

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
from pipeline.engine.text.postfix import MAX_BASIC_TOKENS

# The verdicts on a row
UNSOLVABLE = 0
WHOLE = 1
NEEDS_FRACTIONS = 2

BUFFERS_FULL = -1
"""Given in place of a verdict when the sheet is full."""

# What may stand in place of a row's count
NOT_COUNTED = -1
TO_COUNT = -2


class PuzzleGrid(NamedTuple):
    """Some hands of one size, and some targets. There is a *row* for each hand and target, hand by hand."""

    size: int
    hands: Ints  # one after another, each as ascending indexes into the deck
    n: Numbers  # the targets
    d: Numbers
    use_all: bool
    statuses: Ints  # by hand. A kernel skips a hand that has trouble, and notes any that it meets
    paired: bool  # if true, a hand has just one row, with the target in the same place


class SolutionBuffers(NamedTuple):
    """Where the solutions go. Both lists of ends start with a 0."""

    max_solutions: int  # the solutions wanted for each row
    verdicts: Ints  # by row
    solution_ends: Ints  # by row
    token_ends: Ints  # by solution
    tokens: Ints


@slow_to_compile(seconds=6)
@kernel
def solve_per_hand(
    own: SearchContext,
    whole: SearchContext,
    cards: DeckCards,
    work: Workspace,
    draft: EncoderScratch,
    grid: PuzzleGrid,
    counts: Ints,
    sheet: SolutionBuffers,
) -> int:
    """Answer the rows of one hand after another while the sheet has room. Return how many hands are done.

    `own` follows the rules of the game, and `whole` the same rules without fractions. A row whose count is
    0 is not searched, and one whose count is TO_COUNT gets its real count.
    """
    width = 1 if grid.paired else len(grid.n)
    for hand in range(len(grid.statuses)):
        loaded = False
        for row in range(hand * width, (hand + 1) * width):
            column = hand if grid.paired else row - hand * width
            sheet.solution_ends[row + 1] = sheet.solution_ends[row]
            if counts[row] == 0 or grid.statuses[hand]:
                continue
            if not loaded:
                load_hand(work.parts, cards, grid.hands, hand, grid.size)
                clear_memo(work, own.memo)
                clear_memo(work, whole.memo)
                loaded = True
            if counts[row] == TO_COUNT:
                counts[row] = count_solutions(own, work, grid.use_all, grid.n[column], grid.d[column])
            if counts[row] and not work.parts.hand[0].trouble:
                sheet.verdicts[row] = list_row(own, whole, work, draft, grid, column, sheet, row)
            if sheet.verdicts[row] == BUFFERS_FULL:
                return hand
            grid.statuses[hand] = work.parts.hand[0].trouble
    return len(grid.statuses)


@kernel
def count_solutions(search: SearchContext, work: Workspace, use_all: bool, n: float, d: float) -> int:
    count = 0
    for part in range(1, work.parts.hand[0].whole + 1):
        count += count_usable_cores(search, work, part, leftover_of(work, part, use_all), n, d, NO_LIMIT)
    return count


@kernel
def list_row(
    own: SearchContext,
    whole: SearchContext,
    work: Workspace,
    draft: EncoderScratch,
    grid: PuzzleGrid,
    column: int,
    sheet: SolutionBuffers,
    row: int,
) -> int:
    """List a row's solutions, and return its verdict."""
    n, d, verdict = grid.n[column], grid.d[column], UNSOLVABLE
    for stage in range(WHOLE, WHOLE + 1 if own.tables.whole else NEEDS_FRACTIONS + 1):
        search = whole if stage == WHOLE else own
        for place in range(1, work.parts.hand[0].whole + 1):
            part = work.parts.ordered[place]
            leftover = leftover_of(work, part, grid.use_all)
            cores = count_usable_cores(search, work, part, leftover, n, d, 1)
            if work.parts.hand[0].trouble:
                return verdict
            if cores == 0:
                continue
            verdict = verdict or stage
            wanted = sheet.max_solutions - (sheet.solution_ends[row + 1] - sheet.solution_ends[row])
            if wanted:
                spent_whole = can_spend(whole.tables, work, whole.memo, leftover, n)
                spender = whole if spent_whole else own
                ending = encode_suffix(spender, work, draft, leftover, n) if leftover else 0
                whole_are_listed = stage != WHOLE and spent_whole and is_whole(n, d)
                first = True
                while wanted and next_core(search.tables, work, draft.frames, part, n, d, first):
                    first = False
                    if whole_are_listed and all_whole(draft.frames, work.parts.of[part].size):
                        continue
                    if not put_solution(work, draft, part, ending, sheet, row):
                        return BUFFERS_FULL
                    wanted -= 1
            if wanted == 0:
                return verdict
    return verdict


@inlined
def put_solution(
    work: Workspace, draft: EncoderScratch, part: int, ending: int, sheet: SolutionBuffers, row: int
) -> bool:
    """Add the drafted core, and the ending of this length, to a row. Return False if there is no room."""
    solution = sheet.solution_ends[row + 1]
    start = sheet.token_ends[solution]
    if solution + 1 == len(sheet.token_ends) or start + MAX_BASIC_TOKENS > len(sheet.tokens):
        return False
    end = encode_core(work, draft, part, NO_OPERATOR, sheet.tokens, start)
    for i in range(ending):
        sheet.tokens[end + i] = draft.ending[i]
    sheet.token_ends[solution + 1] = end + ending
    sheet.solution_ends[row + 1] += 1
    return True
