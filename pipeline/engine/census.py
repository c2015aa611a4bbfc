"""The kernel that answers hands: for each target, the count, the verdict and the solutions wanted."""

from typing import NamedTuple

from pipeline.engine.backward import ALL, count_cores
from pipeline.engine.forward import Tally, record, tally_nodes
from pipeline.engine.kernel import Ints, Numbers, inlined, kernel
from pipeline.engine.listing import all_whole, next_core
from pipeline.engine.nodes import Work
from pipeline.engine.parts import NO_TROUBLE, Cards, load_hand
from pipeline.engine.spending import can_spend, forget
from pipeline.engine.tables import Tables, operand_range
from pipeline.engine.values import PRODUCT, SUM, is_whole, number
from pipeline.engine.writing import LONGEST_TEXT, TIMES, Pen, write_core, write_ending

# Verdicts
UNSOLVABLE = 0
WHOLE = 1
NEEDS_FRACTIONS = 2
NO_ROOM = -1


class Ask(NamedTuple):
    size: int
    n: Numbers  # the targets
    d: Numbers
    use_all: bool
    counted: bool
    forward: bool  # whether to count for all targets in one pass
    wanted: int  # solutions for each row


class Sheet(NamedTuple):
    """Where answers go. A row is a hand and a target. Each of the `ends` starts with a 0."""

    counts: Ints  # by row
    verdicts: Ints
    solution_ends: Ints
    text_ends: Ints  # by solution
    text: Ints


class Search(NamedTuple):
    """Tables, and what they have told of the present hand's leftovers."""

    tables: Tables
    memo: Ints


@kernel
def answer_hands(
    own: Search,
    whole: Search,
    cards: Cards,
    work: Work,
    pen: Pen,
    tally: Tally,
    ask: Ask,
    hands: Ints,
    sheet: Sheet,
) -> tuple[int, int]:
    """Answer hands while the sheet has room. Return how many are done, and the trouble with the next.

    `own` follows the rules of the game, and `whole` the same rules without fractions.
    """
    row = 0
    for done in range(len(hands) // ask.size):
        load_hand(work.parts, cards, hands, done, ask.size)
        forget(work, own.memo)
        forget(work, whole.memo)
        if ask.forward:
            tally_hand(own, work, tally, ask.use_all)
        for column in range(len(ask.n)):
            n, d = ask.n[column], ask.d[column]
            count = -1  # not known
            if ask.forward and n != 0:
                count = tally.by_target[column]
            elif ask.counted:
                count = count_solutions(own, work, ask.use_all, n, d)
            sheet.counts[row] = count
            sheet.solution_ends[row + 1] = sheet.solution_ends[row]
            verdict = list_solutions(own, whole, work, pen, ask, n, d, sheet, row) if count else UNSOLVABLE
            if verdict == NO_ROOM or work.parts.hand[0].trouble:
                return done, work.parts.hand[0].trouble
            sheet.verdicts[row] = verdict
            row += 1
    return len(hands) // ask.size, NO_TROUBLE


@inlined
def leftover_of(work: Work, part: int, use_all: bool) -> int:
    """The cards that a core on this part leaves to be spent."""
    return work.parts.hand[0].whole - part if use_all else 0


@inlined
def cores_that_count(
    search: Search, work: Work, part: int, leftover: int, n: float, d: float, enough: int
) -> int:
    """The cores of a part, if its leftover can be spent. The cheaper question is asked first."""
    tables = search.tables
    if work.parts.of[part].size > tables.depth and not can_spend(tables, work, search.memo, leftover, n):
        return 0
    cores = count_cores(tables, work, part, n, d, enough)
    return cores if cores and can_spend(tables, work, search.memo, leftover, n) else 0


@kernel
def count_solutions(search: Search, work: Work, use_all: bool, n: float, d: float) -> int:
    count = 0
    for part in range(1, work.parts.hand[0].whole + 1):
        count += cores_that_count(search, work, part, leftover_of(work, part, use_all), n, d, ALL)
    return count


@kernel
def tally_hand(search: Search, work: Work, tally: Tally, use_all: bool) -> None:
    """Count the solutions for every target but 0."""
    tables = search.tables
    for column in range(len(tally.by_target)):
        tally.by_target[column] = 0
    for part in range(1, work.parts.hand[0].whole + 1):
        own = work.parts.of[part]
        if not can_spend(tables, work, search.memo, leftover_of(work, part, use_all), number(1)):
            continue
        if own.size > tables.listed:
            tally_nodes(tables, work, tally, part)
            continue
        first, _ = operand_range(tables, own.table, SUM if own.size > 1 else PRODUCT)  # a card is in both
        for index in range(first, operand_range(tables, own.table, PRODUCT)[1]):
            record(tally, SUM, tables.n[index], tables.d[index], tables.cores[index])


@kernel
def list_solutions(
    own: Search, whole: Search, work: Work, pen: Pen, ask: Ask, n: float, d: float, sheet: Sheet, row: int
) -> int:
    """Write a row's solutions, and return its verdict. Whole ones come first, then those with small cores."""
    verdict = UNSOLVABLE
    for stage in range(WHOLE, WHOLE + 1 if own.tables.whole else NEEDS_FRACTIONS + 1):
        search = whole if stage == WHOLE else own
        for place in range(1, work.parts.hand[0].whole + 1):
            part = work.parts.ordered[place]
            leftover = leftover_of(work, part, ask.use_all)
            cores = cores_that_count(search, work, part, leftover, n, d, 1)
            if work.parts.hand[0].trouble:
                return verdict
            if cores == 0:
                continue
            verdict = verdict or stage
            wanted = ask.wanted - (sheet.solution_ends[row + 1] - sheet.solution_ends[row])
            if wanted:
                spent_whole = can_spend(whole.tables, work, whole.memo, leftover, n)
                spender = whole if spent_whole else own
                ending = write_ending(spender.tables, work, pen, spender.memo, leftover, n) if leftover else 0
                skip_whole = stage != WHOLE and spent_whole and is_whole(n, d)
                first = True
                while wanted and next_core(search.tables, work, pen.frames, part, n, d, first):
                    first = False
                    if skip_whole and all_whole(pen.frames, work.parts.of[part].size):
                        continue
                    if not write_solution(work, pen, part, ending, sheet, row):
                        return NO_ROOM
                    wanted -= 1
            if wanted == 0:
                return verdict
    return verdict


@inlined
def write_solution(work: Work, pen: Pen, part: int, ending: int, sheet: Sheet, row: int) -> bool:
    """Add the core in the frames, and the ending of this length, to a row. False if there is no room."""
    solution = sheet.solution_ends[row + 1]
    start = sheet.text_ends[solution]
    if solution + 1 == len(sheet.text_ends) or start + LONGEST_TEXT > len(sheet.text):
        return False
    end = write_core(work, pen, part, ending > 0 and pen.ending[0] == TIMES, sheet.text, start)
    for i in range(ending):
        sheet.text[end + i] = pen.ending[i]
    sheet.text_ends[solution + 1] = end + ending
    sheet.solution_ends[row + 1] += 1
    return True
