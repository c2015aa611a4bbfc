"""Decides whether the cards that a core leaves over can be spent, by adding 0 or by multiplying by 1.

The leftover is split into *pieces* that are cores themselves. In 4*6+(5-5)*9 the piece {5 5} makes 0 and
*absorbs* the 9. In 4*6*1*(9-8) the leftover is split *exactly*, into the pieces {1} and {8 9}, which each
make 1. With + but no *, every piece must make 0.
"""

from typing import NamedTuple

from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.search.backward_search import count_cores
from pipeline.engine.tables.nodes import Workspace
from pipeline.engine.tables.subsets import UNKNOWN, as_value, contains
from pipeline.engine.tables.value_tables import ValueTables
from pipeline.engine.tables.values import PRODUCT, SUM

NO_PIECE = 0

# A `memo` has two items for each subset of the hand: the first piece for each way to spend it, or NO_PIECE,
# or UNKNOWN if that has not been computed yet.
ABSORBING = 0
EXACT = 1


class SearchContext(NamedTuple):
    """A set of tables, and a memo of which leftovers of the current hand they can spend."""

    tables: ValueTables
    memo: Ints


@inlined
def leftover_of(work: Workspace, subset: int, use_all: bool) -> int:
    """Return the cards that a core on this subset leaves to be spent."""
    return work.subsets.hand[0].full - subset if use_all else 0


@inlined
def count_usable_cores(
    search: SearchContext, work: Workspace, subset: int, leftover: int, n: float, d: float, limit: int
) -> int:
    """Count the cores of a subset, or return 0 if its leftover cannot be spent. The cheaper test is first."""
    tables = search.tables
    leftover_first = work.subsets.of[subset].size > max(tables.depth, work.subsets.of[leftover].size)
    if leftover_first and not can_spend(tables, work, search.memo, leftover, n):
        return 0
    cores = count_cores(tables, work, subset, n, d, limit)
    return cores if cores and can_spend(tables, work, search.memo, leftover, n) else 0


@inlined
def clear_memo(work: Workspace, memo: Ints) -> None:
    for i in range(2 * (work.subsets.hand[0].full + 1)):
        memo[i] = UNKNOWN


@inlined
def piece_value(tables: ValueTables) -> int:
    """Return the value that each piece must have when the leftover is split exactly."""
    return 1 if tables.n_ops[PRODUCT] else 0


@inlined
def makes(tables: ValueTables, work: Workspace, piece: int, value: int) -> bool:
    n, d = as_value(work.subsets, value)
    return count_cores(tables, work, piece, n, d, 1) > 0


@inlined
def can_spend(tables: ValueTables, work: Workspace, memo: Ints, leftover: int, target_n: float) -> bool:
    """Return whether a leftover can be spent. If the target is 0, any cards can be multiplied in."""
    is_trivial = leftover == 0 or (target_n == 0 and tables.n_ops[PRODUCT] > 0)
    return is_trivial or split_leftover(tables, work, memo, leftover)


@kernel
def split_leftover(tables: ValueTables, work: Workspace, memo: Ints, leftover: int) -> bool:
    """Return whether a leftover makes 0 or 1, as the rules require. If so, `memo` has its pieces."""
    subsets = work.subsets
    if memo[2 * leftover + ABSORBING] == UNKNOWN:
        memo[2 * leftover + ABSORBING] = NO_PIECE
        if tables.n_ops[SUM] and tables.n_ops[PRODUCT]:
            for order in range(1, subsets.of[leftover].order + 1):
                piece = subsets.ordered[order]
                if contains(subsets, leftover, piece) and makes(tables, work, piece, 0):
                    memo[2 * leftover + ABSORBING] = piece
                    break
    if memo[2 * leftover + ABSORBING] != NO_PIECE:
        return True

    for subset in range(1, leftover + 1):  # the subsets of a subset have lower numbers
        if memo[2 * subset + EXACT] != UNKNOWN or not contains(subsets, leftover, subset):
            continue
        memo[2 * subset + EXACT] = NO_PIECE
        for order in range(1, subsets.of[subset].order + 1):
            piece = subsets.ordered[order]
            if (
                contains(subsets, subset, piece)
                and (piece == subset or memo[2 * (subset - piece) + EXACT] != NO_PIECE)
                and makes(tables, work, piece, piece_value(tables))
            ):
                memo[2 * subset + EXACT] = piece
                break
    return memo[2 * leftover + EXACT] != NO_PIECE
