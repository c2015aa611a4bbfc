"""Decides whether a hand makes one target, by working back from it. It serves games without house operations.

The hand 1 2 5 8 makes 52 if the 2 can be taken off, and {1 5 8} makes 50, 54, 26, 104, -50 or 1/26. Those are
*needs* of {1 5 8}. Each part that is too large for a table gets the set of all its needs, from those of the
larger parts around it, so a need that arises in many ways is followed only once. A part with a table is
simply asked. The smaller side of every split has a table, so nothing is left out, and a "no" is a proof.
"""

from pipeline.engine.general.hands import (
    Game,
    Puzzles,
    is_legal,
    may_overflow,
    next_inside,
    table_of,
)
from pipeline.engine.general.store import (
    NONE,
    OVERFLOW,
    Offer,
    Store,
    Table,
    close_table,
    keep,
    lowest_terms,
    open_table,
    value_in,
)
from pipeline.engine.general.windows import WORD, Window, Windows, fill_windows, shows
from pipeline.engine.runtime.alarm import heed
from pipeline.engine.runtime.kernel import inlined, kernel
from pipeline.game import arithmetic
from pipeline.game.operations import ADD, MULTIPLY, SUBTRACT

NO_WAY = Offer(NONE, NONE, NONE, 0)

WORDS_PER_PAIR = 8
"""Trying a pair of values takes about as long as this much work on windows."""


@inlined
def is_made(game: Game, puzzles: Puzzles, store: Store, windows: Windows, target: int) -> bool:
    """Whether the hand makes a whole number. After trouble, it says no."""
    if store.progress[0].trouble:
        return False
    if shows(windows, windows.of[(1 << puzzles.size) - 1], target):
        return True
    state = windows.state[0]
    if state.work_left < 0 and state.few < puzzles.size // 2:
        state.few += 1
        fill_windows(game, puzzles, store, windows)
    found, pairs = work_back(game, puzzles, store, windows, target)
    state.work_left -= WORDS_PER_PAIR * pairs
    return found


@kernel
def work_back(game: Game, puzzles: Puzzles, store: Store, windows: Windows, target: int) -> tuple[bool, int]:
    """Whether the hand makes a whole number, and how many pairs of values were tried."""
    progress, whole = store.progress[0], (1 << puzzles.size) - 1
    values, slots, found, work = progress.values, progress.slots, False, 0
    for part in range(1, 1 if game.use_all else whole):
        if puzzles.sizes[part] <= windows.depth:
            found |= value_in(store, table_of(puzzles, store, part), target, 1) != NONE
    for size in range(puzzles.size, windows.depth // 2, -1):
        for part in range(1, whole + 1):
            if puzzles.sizes[part] != size or part != puzzles.lowest[part] or found or progress.trouble:
                continue
            if size > windows.depth:
                open_table(store, store.spares[part])
                if part == whole or not game.use_all:
                    keep(store, store.spares[part], target, 1, NO_WAY)
            found, pairs = gather_needs(game, puzzles, store, windows, part)
            work += pairs
            if size > windows.depth:
                close_table(store, store.spares[part])
    progress.values, progress.slots = values, slots
    return found, work


@kernel
def gather_needs(game: Game, puzzles: Puzzles, store: Store, windows: Windows, part: int) -> tuple[bool, int]:
    """Go through each larger part that has needs, and of which this one is the larger side."""
    size, outside, work = puzzles.sizes[part], (1 << puzzles.size) - 1 - part, 0
    has_table = size <= windows.depth
    own = table_of(puzzles, store, part) if has_table else store.spares[part]
    x = next_inside(0, outside)
    while x:
        if windows.depth - size < puzzles.sizes[x] <= size and puzzles.lowest[part + x] == part + x:
            needs, taken = store.spares[part + x], table_of(puzzles, store, x)
            work += (needs.end - needs.first) * (taken.end - taken.first)
            if take_off(game, store, needs, taken, windows, windows.of[part], own):
                return True, work
        x = next_inside(x, outside)
    return False, work


@kernel
def take_off(
    game: Game, store: Store, needs: Table, taken: Table, windows: Windows, window: Window, own: Table
) -> bool:
    """Whether a part is seen to supply what some needs leave. If its `own` table is open, that gets them."""
    if may_overflow(game, needs.height, taken.height):
        store.progress[0].trouble = OVERFLOW
    for need in range(needs.first, 0 if store.progress[0].trouble else needs.end):
        heed(game.alarm)
        for value in range(taken.first, taken.end):
            for i in range(len(game.binary)):
                operation = game.binary[i]
                if operation == MULTIPLY and store.n[need] == store.n[value] == 0:
                    return True
                for turned in range(1 if operation in (ADD, MULTIPLY) else 2):
                    n, d = undone(
                        operation, turned, store.n[need], store.d[need], store.n[value], store.d[value]
                    )
                    if is_legal(game, n, d) and supplies(store, windows, window, own, n, d):
                        return True
    return False


@inlined
def undone(operation: int, turned: int, n: int, d: int, m: int, e: int) -> arithmetic.Pair:
    """The other operand of an operation that makes n/d with m/e, which is on the left if it is `turned`."""
    if operation == ADD:
        return arithmetic.subtract(n, d, m, e)
    if operation == SUBTRACT:
        return arithmetic.subtract(m, e, n, d) if turned else arithmetic.add(n, d, m, e)
    if m == 0:
        return arithmetic.UNDEFINED
    if operation == MULTIPLY:
        return arithmetic.divide(n, d, m, e)
    return arithmetic.divide(m, e, n, d) if turned else arithmetic.multiply(n, d, m, e)


@inlined
def supplies(store: Store, windows: Windows, window: Window, own: Table, n: int, d: int) -> bool:
    if n and max(abs(n), d) // min(abs(n), d) >= window.height:  # this saves most of the reducing
        return False
    n, d = lowest_terms(n, d)
    if abs(n) + d > window.height:
        return False
    if d == 1 and shows(windows, window, n):
        return True
    if not own.height:
        keep(store, own, n, d, NO_WAY)
        return False
    is_in_window = d == 1 and 0 <= n < WORD * window.words  # a window has all that its part's table has there
    return not is_in_window and value_in(store, own, n, d) != NONE
