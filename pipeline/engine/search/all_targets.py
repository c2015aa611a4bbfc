"""Answers all the targets of a hand together: their counts, their verdicts and their first solutions.

`listing` takes a target and asks each part in turn whether it makes it. This takes the parts in the same
order, and lets each *claim* the targets that no earlier part has made. For 2 3 10 and the targets 5 to 7, the
table of {2 3} claims 5 and 6, and that of {3 10} claims 7. A claim takes its core from `first_cores`, so
nothing is searched twice. The whole hand may have no table, and `roots` then works out what it makes.

That settles every row if all the smaller parts have lists of operands. A larger hand cannot be counted here,
but its small parts still claim most targets, and `listing` takes the rest one by one. It also takes the
target 0, which has its own rules for leftovers.
"""

from typing import NamedTuple

import numpy as np

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.kernel import Ints, inlined, kernel, slow_to_compile
from pipeline.engine.search.core_cache import FirstCoreCache, encode_first_core, fill_token_map
from pipeline.engine.search.encoder import EncoderScratch, encode_suffix
from pipeline.engine.search.leftovers import SearchContext, can_spend, clear_memo, leftover_of
from pipeline.engine.search.per_hand import (
    NEEDS_FRACTIONS,
    UNSOLVABLE,
    WHOLE,
    PuzzleGrid,
    SolutionBuffers,
    count_solutions,
    list_row,
)
from pipeline.engine.search.root_pass import NO_KEY, TargetScratch, clamp_result, unpack_key_item, visit_roots
from pipeline.engine.tables.nodes import MORE, Workspace
from pipeline.engine.tables.subsets import DeckCards, load_hand
from pipeline.engine.tables.value_tables import ValueTables, operand_range
from pipeline.engine.tables.values import PRODUCT, SUM, as_number
from pipeline.engine.text.postfix import operator_token

OPERANDS_PER_LOOK_UP = 8
"""Reading so many operands from a list takes about as long as asking a table about one target."""


class CachedSearch(NamedTuple):
    """One set of tables, and what has been learnt from them."""

    search: SearchContext
    known: FirstCoreCache


class FirstSolutions(NamedTuple):
    """The first solution of each target of the present hand. Both are empty if no solution is wanted."""

    lengths: Ints
    tokens: Ints  # each target has room for a solution that uses every card


def make_target_scratch(
    allocator: Allocator, size: int, targets: list[int], longest: int, listing: bool
) -> TargetScratch:
    """A board for some ascending targets, given the most operands that one multiset has."""
    width = len(targets)
    columns = np.full(targets[-1] + 2, width, np.int32)
    columns[targets] = np.arange(width)
    columns[0] = width  # the target 0 is not answered here
    return TargetScratch(
        targets=allocator.copy(targets),
        columns=allocator.copy(columns, np.int32),
        sought=allocator.bytes(len(columns)),
        counts=allocator.ints(width + 1),
        verdicts=allocator.bytes(width + 1),
        routes=allocator.ints(width * size * listing),
        moves=allocator.ints(size),
        route=allocator.ints(size),
        results=allocator.ints(2 * longest, np.int32),
        hits=allocator.ints(2 * longest + 2),
    )


@slow_to_compile(seconds=9)
@kernel
def solve_all_targets(
    own: CachedSearch,
    whole: CachedSearch,
    cards: DeckCards,
    work: Workspace,
    draft: EncoderScratch,
    board: TargetScratch,
    claims: FirstSolutions,
    grid: PuzzleGrid,
    counts: Ints,
    sheet: SolutionBuffers,
) -> None:
    """Fill in the sheet, and `counts` unless it is empty.

    `own` and `whole` are as in `solve_per_hand`. The sheet wants 0 or 1 solutions a row, and has room for them.
    """
    width, last_stage = len(grid.n), WHOLE if own.search.tables.whole else NEEDS_FRACTIONS
    settles = decides_every_row(own.search.tables, grid.size)
    # A fraction may be used only once it is known that whole numbers fail.
    stages = range(WHOLE, (last_stage if settles else WHOLE) + 1)
    board.verdicts[width] = WHOLE  # so that nothing claims the bin
    for hand in range(len(grid.statuses)):
        first_row, state = hand * width, work.parts.hand[0]
        load_hand(work.parts, cards, grid.hands, hand, grid.size)
        state.trouble = grid.statuses[hand]
        for column in range(width):
            board.verdicts[column] = UNSOLVABLE
        if not state.trouble:
            clear_memo(work, own.search.memo)
            clear_memo(work, whole.search.memo)
            if sheet.max_solutions:
                fill_token_map(own.search.tables, work, own.known)
            for stage in stages:
                source = own if stage == last_stage else whole
                counting = stage == last_stage and len(counts) > 0
                visit_parts(source, whole.search, work, draft, board, claims, grid.use_all, stage, counting)
            for column in range(width if len(counts) else 0):
                counts[first_row + column] = board.counts[column]
            if len(counts) and grid.n[0] == 0:
                counts[first_row] = count_solutions(own.search, work, grid.use_all, grid.n[0], grid.d[0])
        for column in range(width):
            row, verdict = first_row + column, int(board.verdicts[column])
            sheet.solution_ends[row + 1] = sheet.solution_ends[row]
            if verdict and sheet.max_solutions:
                hand_in(claims, column, 2 * grid.size - 1, sheet, row)
            elif not (verdict or state.trouble) and (grid.n[column] == 0 or not settles):
                verdict = list_row(own.search, whole.search, work, draft, grid, column, sheet, row)
            sheet.verdicts[row] = verdict
        grid.statuses[hand] = state.trouble


@inlined
def decides_every_row(tables: ValueTables, size: int) -> bool:
    """Whether all the smaller parts of a hand have lists, so that a target with no claim is unsolvable."""
    return size <= tables.list_depth + 1


@inlined
def hand_in(claims: FirstSolutions, column: int, room: int, sheet: SolutionBuffers, row: int) -> None:
    """Move a claim to the sheet. All its room is copied, as a loop of one length is quicker."""
    solution = sheet.solution_ends[row]
    start = sheet.token_ends[solution]
    for i in range(room):
        sheet.tokens[start + i] = claims.tokens[column * room + i]
    sheet.token_ends[solution + 1] = start + claims.lengths[column]
    sheet.solution_ends[row + 1] = solution + 1


@inlined
def visit_parts(
    source: CachedSearch,
    whole: SearchContext,
    work: Workspace,
    draft: EncoderScratch,
    board: TargetScratch,
    claims: FirstSolutions,
    use_all: bool,
    stage: int,
    counting: bool,
) -> None:
    """Let each part claim its targets, whose verdict is then the stage. Stop when nothing is left to do."""
    parts, tables, width = work.parts, source.search.tables, len(board.targets)
    settles = decides_every_row(tables, parts.hand[0].size)
    unmade = -int(board.targets[0] == 0)
    for column in range(width):
        board.counts[column] = 0
        unmade += board.verdicts[column] == UNSOLVABLE
    for place in range(1, parts.hand[0].whole + 1):
        part = parts.ordered[place]
        leftover = leftover_of(work, part, use_all)
        if not (counting or (unmade if settles else is_worth_reading(tables, work, part, unmade))):
            return
        spendable = can_spend(tables, work, source.search.memo, leftover, as_number(1))
        if parts.hand[0].trouble:
            return
        if not spendable:
            continue
        if parts.of[part].size > tables.list_depth:
            claim_by_roots(source, work, draft, board, claims, stage, counting)
            return
        claimed = claim_by_table(tables, work, board, part, stage)
        unmade -= claimed
        if claimed and len(claims.lengths):
            ending = 0
            if leftover:
                spent_whole = can_spend(whole.tables, work, whole.memo, leftover, as_number(1))
                ending = encode_suffix(
                    whole if spent_whole else source.search, work, draft, leftover, as_number(1)
                )
            put_claims(source, work, draft, board, claims, part, claimed, ending)


@inlined
def is_worth_reading(tables: ValueTables, work: Workspace, part: int, unmade: int) -> bool:
    """Whether a part has lists, and reading them is quicker than asking it about each target not yet made."""
    own = work.parts.of[part]
    if own.size > tables.list_depth:
        return False
    operands = operand_range(tables, own.table, PRODUCT)[1] - operand_range(tables, own.table, SUM)[0]
    return operands < OPERANDS_PER_LOOK_UP * unmade


@inlined
def claim_by_table(tables: ValueTables, work: Workspace, board: TargetScratch, part: int, stage: int) -> int:
    """Count a part's cores from its lists. Put the claims that it makes in `board.hits`, and say how many."""
    own, claimed = work.parts.of[part], 0
    for kind in (PRODUCT, SUM):  # the factors come first, because they are the sums
        if kind == SUM and own.size == 1:  # a lone card is in both lists
            break
        (first, end), start = operand_range(tables, own.table, kind), claimed
        for i in range(end - first):
            board.results[i] = clamp_result(board, tables.n[first + i], tables.d[first + i])
        for i in range(end - first):
            column = board.columns[board.results[i]]
            board.counts[column] += tables.cores[first + i]
            board.hits[claimed] = first + i
            claimed += board.verdicts[column] == UNSOLVABLE
        for hit in range(start, claimed):
            board.verdicts[board.columns[board.results[board.hits[hit] - first]]] = stage
    return claimed


@inlined
def put_claims(
    source: CachedSearch,
    work: Workspace,
    draft: EncoderScratch,
    board: TargetScratch,
    claims: FirstSolutions,
    part: int,
    claimed: int,
    ending: int,
) -> None:
    """Write the solution of each claim that a part has just made: its core, and the drafted ending."""
    tables, room = source.search.tables, 2 * work.parts.hand[0].size - 1
    for hit in range(claimed):
        index = board.hits[hit]
        column = board.columns[clamp_result(board, tables.n[index], tables.d[index])]
        end = encode_first_core(tables, work, draft, source.known, part, index, claims.tokens, column * room)
        for i in range(ending):
            claims.tokens[end + i] = draft.ending[i]
        claims.lengths[column] = end + ending - column * room


@inlined
def claim_by_roots(
    source: CachedSearch,
    work: Workspace,
    draft: EncoderScratch,
    board: TargetScratch,
    claims: FirstSolutions,
    stage: int,
    counting: bool,
) -> None:
    """Let the whole hand, which has no table, claim the targets that are left."""
    size, width = work.parts.hand[0].size, len(board.targets)
    for column in range(width):
        target = board.targets[column]
        board.sought[target] = target > 0 and (counting or board.verdicts[column] == UNSOLVABLE)
    for column in range(len(claims.lengths)):
        board.routes[column * size] = NO_KEY
    visit_roots(source.search.tables, work, board)
    for column in range(width):
        if board.verdicts[column] == UNSOLVABLE and board.counts[column]:
            board.verdicts[column] = stage
            if len(claims.lengths):
                put_route(source, work, draft, board, claims, column)


@inlined
def put_route(
    source: CachedSearch,
    work: Workspace,
    draft: EncoderScratch,
    board: TargetScratch,
    claims: FirstSolutions,
    column: int,
) -> None:
    """Write the core that a target's route leads to, with its plain operands before its inverse ones."""
    tables, size = source.search.tables, work.parts.hand[0].size
    start = end = column * (2 * size - 1)
    steps = 2
    while unpack_key_item(board.routes[column * size + steps - 2])[4] == MORE:
        steps += 1
    for sign in range(2):
        for step in range(steps):
            kind, place, index, inverse, _ = unpack_key_item(board.routes[column * size + step])
            if inverse == sign:
                follows, part = end > start, work.parts.ordered[place]
                end = encode_first_core(tables, work, draft, source.known, part, index, claims.tokens, end)
                if follows:
                    claims.tokens[end] = operator_token(kind, inverse == 1)
                    end += 1
    claims.lengths[column] = end - start
