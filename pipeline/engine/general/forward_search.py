"""The kernel of the general solver: it fills the tables of some hands, and finds each target in them.

The *top table* has what the whole hand makes. Nothing is built on it, so it keeps only values that can
matter, and it is given up as soon as every target has a way that cannot be bettered. That is often so before
the largest tables are needed, so it is tried in *stages*, each with tables of one more card.

Of two derivations with the same cost, the first one wins. The order in which they are tried therefore decides
which solution is shown, and docs/game.md specifies it. Every stage tries a prefix of that one order, so
stopping early, which depends on the other targets, never changes a solution.

Compiled, numbers are 64-bit integers. A hand that could overflow them stops, and is then interpreted.
"""

import inspect

from pipeline.engine.general.puzzles import (
    Puzzles,
    SearchConfig,
    is_legal,
    is_whole,
    load_puzzle,
    may_overflow,
    next_split_by_size,
    table_of,
)
from pipeline.engine.general.store import (
    HAS_NEGATIVE,
    NONE,
    OVERFLOW,
    CandidateStep,
    StoreTable,
    ValueStore,
    close_table,
    find_value,
    insert_value,
    lowest_terms,
    open_table,
)
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, inlined, kernel, slow_to_compile
from pipeline.game import arithmetic
from pipeline.game.operations import (
    ADD,
    DIVIDE,
    JOINED,
    MULTIPLY,
    NAMES,
    NEGATE,
    SUBTRACT,
    binary_value,
    unary_value,
)
from pipeline.limits import MAX_VALUE

for _, _function in inspect.getmembers(arithmetic, inspect.isfunction):
    kernel(_function)
inlined(binary_value)
inlined(unary_value)

CARD, SAME = len(NAMES), len(NAMES) + 1
"""A way's operation is its place among the names, or else it is a card, or a value of a smaller part."""


SAFE_DENOMINATOR = 2**62 // MAX_VALUE
"""A lower one can be multiplied by any target without overflow."""


@slow_to_compile(seconds=6)
@kernel
def solve_general_forward(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, first: int, found: Ints
) -> tuple[int, int]:
    """Note the value of each row, or NONE, from one hand on. Return where that stopped, and the trouble."""
    width, hands = len(puzzles.target_n), len(puzzles.n) // puzzles.size
    top = store.spares[0]
    for hand in range(first, hands):
        last_stage = max(puzzles.size - 1, 1)
        load_puzzle(puzzles, store, hand, last_stage)
        for stage in range(1, last_stage + 1):
            fill_tables_of_size(game, puzzles, store, hand, stage)
            if store.state[0].trouble or fill_top(game, puzzles, store, hand, stage, stage == last_stage):
                break
        if store.state[0].trouble:
            return hand, store.state[0].trouble
        for column in range(width):
            n, d = puzzles.target_n[column], puzzles.target_d[column]
            value = find_value(store, top, n, d)
            if value == NONE and game.nearest:
                value = nearest_value(game, store, top, n, d)
            found[hand * width + column] = value
    return hands, 0


@kernel
def fill_tables_of_size(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, hand: int, size: int
) -> None:
    """Fill those that are lacking."""
    for part in range(1, 1 << puzzles.size):
        if puzzles.sizes[part] != size or store.state[0].trouble or table_of(puzzles, store, part).height:
            continue
        table = table_of(puzzles, store, part)
        open_table(store, table)
        add_cards(game, puzzles, store, table, hand, part, False)
        for larger in range((size + 1) // 2, size):
            x = next_split_by_size(puzzles, 0, part, larger)
            while x:
                sides = table_of(puzzles, store, x), table_of(puzzles, store, part - x)
                add_split(game, store, table, *sides, False)
                x = next_split_by_size(puzzles, x, part, larger)
        add_unary(game, store, table)
        close_table(store, table)


@kernel
def fill_tables_of_hand(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, hand: int, depth: int
) -> bool:
    """Take up a hand, and fill its tables of up to `depth` cards. Return False if there is trouble."""
    load_puzzle(puzzles, store, hand, depth)
    for size in range(1, depth + 1):
        fill_tables_of_size(game, puzzles, store, hand, size)
    return store.state[0].trouble == 0


@kernel
def fill_top(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, hand: int, stage: int, is_last: bool
) -> bool:
    """Fill a top table from the tables of up to `stage` cards. Return whether it has settled every target."""
    whole, top = (1 << puzzles.size) - 1, store.spares[0]
    if not is_last and (store.derivations.keeps_all or (game.use_all and 2 * stage < puzzles.size)):
        return False
    open_table(store, top)
    top.is_signed = puzzles.n[hand * puzzles.size] < 0
    for size in range(1, 1 if game.use_all else stage + 1):
        for part in range(1, whole):
            if puzzles.sizes[part] != size:
                continue
            for value in range(table_of(puzzles, store, part).first, table_of(puzzles, store, part).end):
                offer_value(
                    game,
                    store,
                    top,
                    store.n[value],
                    store.d[value],
                    CandidateStep(SAME, value, NONE, 0),
                    True,
                )
    if not (is_last or game.use_all):  # every smaller part comes before the whole hand
        return is_settled(puzzles, store)
    add_cards(game, puzzles, store, top, hand, whole, True)
    for larger in range((puzzles.size + 1) // 2, stage + 1):
        x = next_split_by_size(puzzles, 0, whole, larger)
        while x:
            if is_settled(puzzles, store):
                return True
            sides = table_of(puzzles, store, x), table_of(puzzles, store, whole - x)
            add_split(game, store, top, *sides, True)
            x = next_split_by_size(puzzles, x, whole, larger)
    if is_last:
        add_unary(game, store, top)
    return is_settled(puzzles, store)


@kernel
def is_settled(puzzles: Puzzles, store: ValueStore) -> bool:
    """Whether there are targets, and each has a derivation with the lowest cost that it could have."""
    top = store.spares[0]
    for column in range(len(puzzles.target_n)):
        value = find_value(store, top, puzzles.target_n[column], puzzles.target_d[column])
        lowest_cost = HAS_NEGATIVE * (top.is_signed or puzzles.target_n[column] < 0)
        if value == NONE or store.derivations.cost[value] > lowest_cost:
            return False
    return len(puzzles.target_n) > 0 and not store.derivations.keeps_all


@kernel
def add_cards(
    game: SearchConfig,
    puzzles: Puzzles,
    store: ValueStore,
    table: StoreTable,
    hand: int,
    part: int,
    is_top: bool,
) -> None:
    """Add a lone card, or each number that the part's cards make when they are joined, in ascending order."""
    size, start, orders = puzzles.sizes[part], hand * puzzles.size, int(game.joins)
    for position in range(puzzles.size):
        if part == 1 << position:
            card = CandidateStep(CARD, NONE, NONE, 0)
            offer_value(
                game, store, table, puzzles.n[start + position], puzzles.d[start + position], card, is_top
            )
        elif part >> position & 1:
            orders *= puzzles.joinable[start + position] * puzzles.sizes[part >> position]
    for order in range(orders if size > 1 else 0):
        number, unused, weight = 0, part, orders
        for left in range(size, 0, -1):  # in the factorial base, each digit of `order` picks an unused card
            weight //= left
            position, skipped = 0, order // weight % left
            while not (unused >> position & 1 and puzzles.sizes[unused >> position] == left - skipped):
                position += 1
            number, unused = 10 * number + puzzles.n[start + position], unused - (1 << position)
        if number >= 10 ** (size - 1):  # it has no leading 0
            offer_value(game, store, table, number, 1, CandidateStep(JOINED, NONE, NONE, size - 1), is_top)


@kernel
def add_split(
    game: SearchConfig, store: ValueStore, table: StoreTable, x: StoreTable, y: StoreTable, is_top: bool
) -> None:
    """Add what each value of one table makes with each value of another."""
    if may_overflow(game, x.height, y.height):
        store.state[0].trouble = OVERFLOW
    for a in range(x.first, x.end):
        if store.state[0].trouble:
            return
        for b in range(y.first, y.end):
            check_cancelled(game.cancel_flag)
            for i in range(len(game.binary)):
                operation = game.binary[i]
                for turned in range(1 if operation in (ADD, MULTIPLY) else 2):
                    left, right = (b, a) if turned else (a, b)
                    n, d = binary_value(
                        operation, store.n[left], store.d[left], store.n[right], store.d[right]
                    )
                    offer_value(
                        game,
                        store,
                        table,
                        n,
                        d,
                        CandidateStep(operation, left, right, int(operation > DIVIDE)),
                        is_top,
                    )


@kernel
def add_unary(game: SearchConfig, store: ValueStore, table: StoreTable) -> None:
    """Apply each operation of one operand to each value of the open table, until nothing changes."""
    state = store.state[0]
    state.improved = len(game.unary) > 0
    while state.improved and not state.trouble:
        state.improved, value = False, table.first
        while value < state.values:
            check_cancelled(game.cancel_flag)
            for i in range(len(game.unary)):
                n, d = unary_value(game.unary[i], store.n[value], store.d[value])
                offer = CandidateStep(game.unary[i], value, NONE, int(game.unary[i] != NEGATE))
                offer_value(game, store, table, n, d, offer, False)
            value += 1


@inlined
def offer_value(
    game: SearchConfig,
    store: ValueStore,
    table: StoreTable,
    n: int,
    d: int,
    offer: CandidateStep,
    is_top: bool,
) -> None:
    """Keep a result if it is defined, is legal, and can matter."""
    if is_top and game.only_in_range and d < SAFE_DENOMINATOR and not game.low * d <= n <= game.high * d:
        return
    if is_legal(game, n, d) and not (is_top and game.only_whole and d > 1 and not is_whole(n, d)):
        # A sum or a difference with a whole number is in its lowest terms already.
        if offer.operation not in (ADD, SUBTRACT) or min(store.d[offer.left], store.d[offer.right]) > 1:
            n, d = lowest_terms(n, d)
        insert_value(store, table, n, d, offer)


@kernel
def nearest_value(game: SearchConfig, store: ValueStore, table: StoreTable, n: int, d: int) -> int:
    """The whole number of a table that is nearest to n/d, or the lower of two, or NONE."""
    below = above = NONE
    for value in range(table.first, table.end):
        check_cancelled(game.cancel_flag)
        if store.d[value] != 1:
            continue
        if store.n[value] <= n // d:
            below = value if below == NONE or store.n[value] > store.n[below] else below
        elif above == NONE or store.n[value] < store.n[above]:
            above = value
    if NONE in (below, above):
        return max(below, above)
    return above if store.n[below] + store.n[above] < -(-2 * n // d) else below
