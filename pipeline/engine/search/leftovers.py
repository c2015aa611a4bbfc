"""Spends the cards that a core leaves over, by adding 0 or by multiplying by 1.

The leftover is cut into *pieces* that are cores themselves. In 4*6+(5-5)*9 the piece {5 5} is worth 0
and absorbs the 9. In 4*6*1*(9-8) the pieces {1} and {8 9} are each worth 1. With + but no *, every
piece must be worth 0.
"""

from typing import NamedTuple

from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.search.backward_search import count_cores
from pipeline.engine.tables.nodes import Workspace
from pipeline.engine.tables.subsets import UNKNOWN, as_value, contains
from pipeline.engine.tables.value_tables import ValueTables
from pipeline.engine.tables.values import PRODUCT, SUM

NO_PIECE = 0

# A `memo` has, for each part of the hand, the first piece for each way to spend it, or UNKNOWN.
ABSORBING = 0
EXACT = 1


class SearchContext(NamedTuple):
    """Some tables, and what has been learnt from them about the present hand's leftovers."""

    tables: ValueTables
    memo: Ints


@inlined
def leftover_of(work: Workspace, part: int, use_all: bool) -> int:
    """The cards that a core on this part leaves to be spent."""
    return work.parts.hand[0].whole - part if use_all else 0


@inlined
def count_usable_cores(
    search: SearchContext, work: Workspace, part: int, leftover: int, n: float, d: float, enough: int
) -> int:
    """The cores of a part, or 0 if its leftover cannot be spent. The cheaper question is asked first."""
    tables = search.tables
    leftover_first = work.parts.of[part].size > max(tables.depth, work.parts.of[leftover].size)
    if leftover_first and not can_spend(tables, work, search.memo, leftover, n):
        return 0
    cores = count_cores(tables, work, part, n, d, enough)
    return cores if cores and can_spend(tables, work, search.memo, leftover, n) else 0


@inlined
def clear_memo(work: Workspace, memo: Ints) -> None:
    for at in range(2 * (work.parts.hand[0].whole + 1)):
        memo[at] = UNKNOWN


@inlined
def piece_value(tables: ValueTables) -> int:
    """What each piece is worth when the leftover is cut up exactly."""
    return 1 if tables.signs[PRODUCT] else 0


@inlined
def makes(tables: ValueTables, work: Workspace, piece: int, value: int) -> bool:
    n, d = as_value(work.parts, value)
    return count_cores(tables, work, piece, n, d, 1) > 0


@inlined
def can_spend(tables: ValueTables, work: Workspace, memo: Ints, leftover: int, target_n: float) -> bool:
    """Whether the rules let a leftover be spent. Beside a core worth 0, any cards can be multiplied."""
    return leftover == 0 or (target_n == 0 and tables.signs[PRODUCT] > 0) or cut(tables, work, memo, leftover)


@kernel
def cut(tables: ValueTables, work: Workspace, memo: Ints, leftover: int) -> bool:
    """Whether a leftover makes 0 or 1 as the rules need. If so, `memo` has its pieces."""
    parts = work.parts
    if memo[2 * leftover + ABSORBING] == UNKNOWN:
        memo[2 * leftover + ABSORBING] = NO_PIECE
        if tables.signs[SUM] and tables.signs[PRODUCT]:
            for place in range(1, parts.of[leftover].place + 1):
                piece = parts.ordered[place]
                if contains(parts, leftover, piece) and makes(tables, work, piece, 0):
                    memo[2 * leftover + ABSORBING] = piece
                    break
    if memo[2 * leftover + ABSORBING] != NO_PIECE:
        return True

    for part in range(1, leftover + 1):  # parts of a part have lower numbers
        if memo[2 * part + EXACT] != UNKNOWN or not contains(parts, leftover, part):
            continue
        memo[2 * part + EXACT] = NO_PIECE
        for place in range(1, parts.of[part].place + 1):
            piece = parts.ordered[place]
            if (
                contains(parts, part, piece)
                and (piece == part or memo[2 * (part - piece) + EXACT] != NO_PIECE)
                and makes(tables, work, piece, piece_value(tables))
            ):
                memo[2 * part + EXACT] = piece
                break
    return memo[2 * leftover + EXACT] != NO_PIECE
