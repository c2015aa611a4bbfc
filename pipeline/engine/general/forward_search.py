"""The forward kernel of the general solver: it fills the tables of some hands, and looks up each target.

The *top table* holds the values of the full hand. Nothing is built on it, so it keeps only values that can
matter, and filling stops as soon as every target has a derivation that cannot be improved. That often happens
before the largest tables are needed, so it is tried in *stages*, each with tables of one more card.

Of two derivations with the same cost, the first one wins. The order in which they are tried therefore decides
which solution is shown, and docs/game.md specifies it. Every stage tries a prefix of that one order, so
stopping early, which depends on the other targets, never changes a solution.

Compiled, numbers are 64-bit integers. A hand that could overflow them gets the status OVERFLOW, and the
caller then interprets it.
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
from pipeline.game import arithmetic, operations
from pipeline.game.operations import ADD, DIVIDE, JOINED, MULTIPLY, NAMES, NEGATE, SUBTRACT
from pipeline.limits import MAX_VALUE

for _, _function in inspect.getmembers(arithmetic, inspect.isfunction):
    kernel(_function)
inlined(operations.binary_value)
inlined(operations.unary_value)

CARD, SAME = len(NAMES), len(NAMES) + 1
"""A derivation's operation is an index into NAMES, or CARD, or SAME for the value of a smaller subset."""


SAFE_DENOMINATOR = 2**62 // MAX_VALUE
"""A denominator below this can be multiplied by any target without overflow."""


@slow_to_compile(seconds=6)
@kernel
def solve_general_forward(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, first: int, found: Ints
) -> tuple[int, int]:
    """Set `found` to each row's index in the store, or NONE, starting at the hand `first`.

    Return the index of the first hand that is not done, and the status.
    """
    width, hands = len(puzzles.target_n), len(puzzles.n) // puzzles.size
    top = store.scratch_tables[0]
    for hand in range(first, hands):
        last_stage = max(puzzles.size - 1, 1)
        load_puzzle(puzzles, store, hand, last_stage)
        for stage in range(1, last_stage + 1):
            fill_tables_of_size(config, puzzles, store, hand, stage)
            if store.state[0].status or fill_top(config, puzzles, store, hand, stage, stage == last_stage):
                break
        if store.state[0].status:
            return hand, store.state[0].status
        for column in range(width):
            n, d = puzzles.target_n[column], puzzles.target_d[column]
            value = find_value(store, top, n, d)
            if value == NONE and config.nearest:
                value = nearest_value(config, store, top, n, d)
            found[hand * width + column] = value
    return hands, 0


@kernel
def fill_tables_of_size(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, hand: int, size: int
) -> None:
    """Fill the missing tables for the subsets with `size` cards."""
    for subset in range(1, 1 << puzzles.size):
        if puzzles.sizes[subset] != size or store.state[0].status or table_of(puzzles, store, subset).height:
            continue
        table = table_of(puzzles, store, subset)
        open_table(store, table)
        add_cards(config, puzzles, store, table, hand, subset, False)
        for larger in range((size + 1) // 2, size):
            x = next_split_by_size(puzzles, 0, subset, larger)
            while x:
                sides = table_of(puzzles, store, x), table_of(puzzles, store, subset - x)
                add_split(config, store, table, *sides, False)
                x = next_split_by_size(puzzles, x, subset, larger)
        add_unary(config, store, table)
        close_table(store, table)


@kernel
def fill_tables_of_hand(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, hand: int, depth: int
) -> bool:
    """Load a hand, and fill its tables of up to `depth` cards. Return whether the status is still 0."""
    load_puzzle(puzzles, store, hand, depth)
    for size in range(1, depth + 1):
        fill_tables_of_size(config, puzzles, store, hand, size)
    return store.state[0].status == 0


@kernel
def fill_top(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, hand: int, stage: int, is_last: bool
) -> bool:
    """Fill the top table from the tables of up to `stage` cards. Return whether every target is final."""
    full, top = (1 << puzzles.size) - 1, store.scratch_tables[0]
    if not is_last and (store.derivations.keeps_all or (config.use_all and 2 * stage < puzzles.size)):
        return False
    open_table(store, top)
    top.is_signed = puzzles.n[hand * puzzles.size] < 0
    for size in range(1, 1 if config.use_all else stage + 1):
        for subset in range(1, full):
            if puzzles.sizes[subset] != size:
                continue
            for value in range(table_of(puzzles, store, subset).first, table_of(puzzles, store, subset).end):
                candidate = CandidateStep(SAME, value, NONE, 0)
                try_candidate(config, store, top, store.n[value], store.d[value], candidate, True)
    if not (is_last or config.use_all):  # every smaller subset comes before the full hand
        return all_targets_final(puzzles, store)
    add_cards(config, puzzles, store, top, hand, full, True)
    for larger in range((puzzles.size + 1) // 2, stage + 1):
        x = next_split_by_size(puzzles, 0, full, larger)
        while x:
            if all_targets_final(puzzles, store):
                return True
            sides = table_of(puzzles, store, x), table_of(puzzles, store, full - x)
            add_split(config, store, top, *sides, True)
            x = next_split_by_size(puzzles, x, full, larger)
    if is_last:
        add_unary(config, store, top)
    return all_targets_final(puzzles, store)


@kernel
def all_targets_final(puzzles: Puzzles, store: ValueStore) -> bool:
    """Return whether there are targets, and each has a derivation with the lowest possible cost."""
    top = store.scratch_tables[0]
    for column in range(len(puzzles.target_n)):
        value = find_value(store, top, puzzles.target_n[column], puzzles.target_d[column])
        lowest_cost = HAS_NEGATIVE * (top.is_signed or puzzles.target_n[column] < 0)
        if value == NONE or store.derivations.cost[value] > lowest_cost:
            return False
    return len(puzzles.target_n) > 0 and not store.derivations.keeps_all


@kernel
def add_cards(
    config: SearchConfig,
    puzzles: Puzzles,
    store: ValueStore,
    table: StoreTable,
    hand: int,
    subset: int,
    is_top: bool,
) -> None:
    """Add a lone card, or each number that the subset's cards make when joined, in ascending order."""
    size, start, permutations = puzzles.sizes[subset], hand * puzzles.size, int(config.joins)
    for position in range(puzzles.size):
        if subset == (1 << position):
            card = CandidateStep(CARD, NONE, NONE, 0)
            n, d = puzzles.n[start + position], puzzles.d[start + position]
            try_candidate(config, store, table, n, d, card, is_top)
        elif (subset >> position) & 1:
            permutations *= puzzles.joinable[start + position] * puzzles.sizes[subset >> position]
    for permutation in range(permutations if size > 1 else 0):
        number, unused, weight = 0, subset, permutations
        for n_unused in range(size, 0, -1):  # each digit of the Lehmer code picks an unused card
            weight //= n_unused
            position, skipped = 0, permutation // weight % n_unused
            while not ((unused >> position) & 1 and puzzles.sizes[unused >> position] == n_unused - skipped):
                position += 1
            number, unused = 10 * number + puzzles.n[start + position], unused - (1 << position)
        if number >= 10 ** (size - 1):  # it has no leading 0
            join = CandidateStep(JOINED, NONE, NONE, size - 1)
            try_candidate(config, store, table, number, 1, join, is_top)


@kernel
def add_split(
    config: SearchConfig, store: ValueStore, table: StoreTable, x: StoreTable, y: StoreTable, is_top: bool
) -> None:
    """Add the result of each binary operation on each value of one table and each value of another."""
    if may_overflow(config, x.height, y.height):
        store.state[0].status = OVERFLOW
    for a in range(x.first, x.end):
        if store.state[0].status:
            return
        for b in range(y.first, y.end):
            check_cancelled(config.cancel_flag)
            for i in range(len(config.binary)):
                operation = config.binary[i]
                for swapped in range(1 if operation in (ADD, MULTIPLY) else 2):
                    left, right = (b, a) if swapped else (a, b)
                    n, d = operations.binary_value(
                        operation, store.n[left], store.d[left], store.n[right], store.d[right]
                    )
                    candidate = CandidateStep(operation, left, right, int(operation > DIVIDE))
                    try_candidate(config, store, table, n, d, candidate, is_top)


@kernel
def add_unary(config: SearchConfig, store: ValueStore, table: StoreTable) -> None:
    """Apply each unary operation to each value of the open table, until nothing changes."""
    state = store.state[0]
    state.improved = len(config.unary) > 0
    while state.improved and not state.status:
        state.improved, value = False, table.first
        while value < state.values:
            check_cancelled(config.cancel_flag)
            for i in range(len(config.unary)):
                n, d = operations.unary_value(config.unary[i], store.n[value], store.d[value])
                candidate = CandidateStep(config.unary[i], value, NONE, int(config.unary[i] != NEGATE))
                try_candidate(config, store, table, n, d, candidate, False)
            value += 1


@inlined
def try_candidate(
    config: SearchConfig,
    store: ValueStore,
    table: StoreTable,
    n: int,
    d: int,
    candidate: CandidateStep,
    is_top: bool,
) -> None:
    """Insert a result into a table if it is defined, is legal, and can matter."""
    checks_range = is_top and config.only_in_range and d < SAFE_DENOMINATOR
    if checks_range and not config.low * d <= n <= config.high * d:
        return
    if is_legal(config, n, d) and not (is_top and config.only_whole and d > 1 and not is_whole(n, d)):
        # A sum or a difference with a whole number is in its lowest terms already.
        is_sum = candidate.operation in (ADD, SUBTRACT)
        if not is_sum or min(store.d[candidate.left], store.d[candidate.right]) > 1:
            n, d = lowest_terms(n, d)
        insert_value(store, table, n, d, candidate)


@kernel
def nearest_value(config: SearchConfig, store: ValueStore, table: StoreTable, n: int, d: int) -> int:
    """Return the index of the table's whole number nearest to n/d, the lower one in a tie, or NONE."""
    below = above = NONE
    for value in range(table.first, table.end):
        check_cancelled(config.cancel_flag)
        if store.d[value] != 1:
            continue
        if store.n[value] <= n // d:
            below = value if below == NONE or store.n[value] > store.n[below] else below
        elif above == NONE or store.n[value] < store.n[above]:
            above = value
    if NONE in (below, above):
        return max(below, above)
    return above if store.n[below] + store.n[above] < -(-2 * n // d) else below
