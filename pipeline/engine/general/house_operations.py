"""The steps of `backward_search` through house operations: powers, factorials, roots and joins.

It also handles lone signs. The functions that search return whether the target is final (see `matches`).
"""

from pipeline.engine.general.bitsets import Bitsets
from pipeline.engine.general.inverses import base_for, exponent_for, has_many_operands, is_power, operand_for
from pipeline.engine.general.matches import SplitSide, record_match, require_if_legal
from pipeline.engine.general.puzzles import Puzzles, SearchConfig, is_legal, is_whole, table_of
from pipeline.engine.general.store import (
    HAS_FRACTION,
    NONE,
    OVERFLOW,
    TOO_SHALLOW,
    CandidateStep,
    StoreTable,
    ValueStore,
    lowest_terms,
)
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, kernel
from pipeline.game.arithmetic import MAX_POWER, UNDEFINED, Pair
from pipeline.game.operations import DIVIDE, JOINED, NEGATE, POWER, binary_value


@kernel
def undo_powers(
    config: SearchConfig,
    puzzles: Puzzles,
    store: ValueStore,
    requirements: StoreTable,
    other: StoreTable,
    bitsets: Bitsets,
    side: SplitSide,
) -> bool:
    """Undo a power for each required value, with each value of `other` as the exponent and as the base."""
    for required in range(requirements.first, requirements.end):
        check_cancelled(config.cancel_flag)
        n, d = store.n[required], store.d[required]
        for value in range(other.first, other.end if max(abs(n), d) <= MAX_POWER else 0):
            m, e = store.n[value], store.d[value]
            for swapped in range(2):
                left, right = (value, required) if swapped else (required, value)
                candidate = CandidateStep(POWER, left, right, 1)
                if has_many_operands(swapped, n, d, m, e):
                    if try_samples(config, puzzles, store, bitsets, side, candidate):
                        return True
                    continue
                a, b = exponent_for(n, d, m, e) if swapped else base_for(n, d, m, e, side.bitset.height)
                if not b or not is_within_height(config, store, side, a, b):
                    continue
                for signed in (a, -a):
                    is_valid = is_power(swapped, n, d, m, e, signed, b)
                    if is_valid and require_if_legal(config, store, bitsets, side, signed, b, candidate):
                        return True
    return False


@kernel
def try_samples(
    config: SearchConfig,
    puzzles: Puzzles,
    store: ValueStore,
    bitsets: Bitsets,
    side: SplitSide,
    candidate: CandidateStep,
) -> bool:
    """Look for an operand among the side's own values, for a power that infinitely many numbers satisfy.

    A side without a table is *sampled*: each value of some of its cards is combined with the other cards. A
    sample with no house operation and no fraction is as good as any. If there is none, deeper tables are
    needed.
    """
    inner, swapped = side.subset, int(candidate.right > candidate.left)
    required, other = max(candidate.left, candidate.right), min(candidate.left, candidate.right)
    while puzzles.sizes[inner] > bitsets.depth:
        inner &= inner - 1
    if inner != side.subset and side.bitset.height == config.max_height:
        store.state[0].deferred_status = OVERFLOW
        return False
    for value in range(table_of(puzzles, store, inner).first, table_of(puzzles, store, inner).end):
        a, b = sample_value(config, puzzles, store, value, side.subset - inner)
        if b and is_power(
            swapped, store.n[required], store.d[required], store.n[other], store.d[other], a, b
        ):
            is_final = require_if_legal(config, store, bitsets, side, a, b, candidate)
            if is_final or not len(store.derivations.best) or store.derivations.cost[value] < HAS_FRACTION:
                return is_final
    if inner != side.subset:
        store.state[0].deferred_status = store.state[0].deferred_status or TOO_SHALLOW
    return False


@kernel
def sample_value(config: SearchConfig, puzzles: Puzzles, store: ValueStore, value: int, rest: int) -> Pair:
    """Combine a value with each card of `rest` by the first operator. It is undefined if a step is illegal.

    A division must also be exact, so that it adds no fraction.
    """
    operation, a, b = config.binary[0], store.n[value], store.d[value]
    while rest:
        card, rest = table_of(puzzles, store, rest & -rest).first, rest & (rest - 1)
        a, b = binary_value(operation, a, b, store.n[card], store.d[card])
        if not is_legal(config, a, b) or (operation == DIVIDE and not is_whole(a, b)):
            return UNDEFINED
        a, b = lowest_terms(a, b)
    return a, b


@kernel
def undo_house_operations(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, bitsets: Bitsets, side: SplitSide
) -> bool:
    """Undo `!`, `√` and a sign on each required value of a large side, and try the value as a join."""
    state = store.state[0]
    state.improved = len(config.unary) > 0 or config.joins
    while state.improved and not state.status:
        state.improved, required = False, side.table.first
        while required < state.values:
            check_cancelled(config.cancel_flag)
            n, d = store.n[required], store.d[required]
            for i in range(len(config.unary)):
                a, b = operand_for(config.unary[i], n, d, side.bitset.height)
                candidate = CandidateStep(config.unary[i], required, NONE, int(config.unary[i] != NEGATE))
                is_possible = is_within_height(config, store, side, a, b)
                if is_possible and require_if_legal(config, store, bitsets, side, a, b, candidate):
                    return True
            join = CandidateStep(JOINED, required, NONE, puzzles.sizes[side.subset] - 1)
            is_join = config.joins and d == 1 and is_join_of(puzzles.digits, side.subset, n)
            if is_join and record_match(store, NONE, join):
                return True
            required += 1
    return False


@kernel
def is_join_of(digits: Ints, subset: int, number: int) -> bool:
    """Return whether the digits of a number are exactly the cards of a subset."""
    while number > 0:
        position = 0
        while position < len(digits) and not ((subset >> position) & 1 and digits[position] == number % 10):
            position += 1
        if position == len(digits):
            return False
        subset, number = subset - (1 << position), number // 10
    return subset == 0


@kernel
def is_within_height(config: SearchConfig, store: ValueStore, side: SplitSide, n: int, d: int) -> bool:
    """Return whether n/d is within a side's height. If it exceeds a capped height, defer an OVERFLOW."""
    is_within = abs(n) <= side.bitset.height - d
    if not is_within and side.bitset.height == config.max_height:
        store.state[0].deferred_status = OVERFLOW
    return is_within
