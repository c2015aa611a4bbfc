"""Asks a part for a need. There is a *meeting* when the part's table has that very value.

In a store that keeps ways, a need has a way too, but it points backward: it is the operation that the need
would be an operand of, with the need that this serves standing in its place. So its cost is that of all the
steps from it to the target. The cheapest meeting is kept, and `turned_forward` makes a solution of it.
"""

from typing import NamedTuple

from pipeline.engine.general.hands import Game, is_legal
from pipeline.engine.general.store import (
    HAS_FRACTION,
    NONE,
    Offer,
    Store,
    Table,
    add_value,
    keep,
    lowest_terms,
    note_way,
    open_table,
    value_in,
)
from pipeline.engine.general.windows import WORD, Window, Windows, shows
from pipeline.engine.runtime.kernel import inlined, kernel


class Side(NamedTuple):
    """The larger side of some splits."""

    part: int
    table: Table  # of its values, or else the open one of its needs
    window: Window


@inlined
def supplies(store: Store, windows: Windows, side: Side, n: int, d: int, offer: Offer) -> bool:
    """Whether a need settles the target. A side that has no table of values gets it as a need of its own."""
    _, table, window = side
    if n and max(abs(n), d) // min(abs(n), d) >= window.height:  # this saves most of the reducing
        return False
    n, d = lowest_terms(n, d)
    if abs(n) > window.height - d:
        return False
    if d == 1 and shows(windows, window, n):
        return True
    if not table.height:
        keep(store, table, n, d, offer)
        return False
    if d == 1 and 0 <= n < WORD * window.words:  # a window has all that its part's table has there
        return False
    value = value_in(store, table, n, d)
    return value != NONE and meet(store, value, offer)


@kernel
def ask(game: Game, store: Store, windows: Windows, side: Side, n: int, d: int, offer: Offer) -> bool:
    """As `supplies`, for a need that may not be legal, and where speed matters less."""
    return is_legal(game, n, d) and supplies(store, windows, side, n, d, offer)


@inlined
def await_meeting(store: Store, n: int, d: int) -> None:
    """The ways of the meetings are noted as ways to the one value of the top table, which is the target."""
    store.progress[0].doubt = 0
    open_table(store, store.spares[0])
    add_value(store, store.spares[0], n, d)


@kernel
def meet(store: Store, value: int, offer: Offer) -> bool:
    """Whether a meeting *settles* the target, so that no other could be better.

    Where only verdicts are wanted, any does. Otherwise it must have no house operation and no fraction.
    The value is NONE if the need is met by joining cards.
    """
    ways, top = store.ways, store.spares[0].first
    if not len(ways.best) or store.progress[0].trouble:
        return not store.progress[0].trouble
    cost, whole = (0, True) if value == NONE else (ways.cost[value], ways.whole[value] == 1)
    if note_way(store, top, offer, cost, whole):
        store.progress[0].met = value
    return ways.best[top] != NONE and ways.cost[top] < HAS_FRACTION


@kernel
def turned_forward(store: Store) -> int:
    """Turn each way round, from the cheapest meeting to the target. Return the target's place, or NONE."""
    ways, top = store.ways, store.spares[0].first
    value, way = store.progress[0].met, ways.best[top]
    if way == NONE:
        return NONE
    while ways.operation[way] != NONE:
        need = max(ways.left[way], ways.right[way])  # needs lie after all tables
        (ways.left if ways.left[way] == need else ways.right)[way] = value
        value, ways.best[need], way = need, way, ways.best[need]
    ways.whole[value] = ways.whole[top]
    return value
