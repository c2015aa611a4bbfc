"""The needs that house operations lead to. Each function returns whether the target is settled."""

from pipeline.engine.general.bitsets import Bitsets
from pipeline.engine.general.inverses import base_for, exponent_for, has_many_operands, is_power, operand_for
from pipeline.engine.general.matches import SplitSide, record_match, require_if_legal
from pipeline.engine.general.puzzles import Puzzles, SearchConfig, table_of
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
from pipeline.game.arithmetic import LARGEST_POWER
from pipeline.game.operations import JOINED, NEGATE, POWER, binary_value


@kernel
def undo_powers(
    game: SearchConfig,
    puzzles: Puzzles,
    store: ValueStore,
    needs: StoreTable,
    taken: StoreTable,
    windows: Bitsets,
    side: SplitSide,
) -> bool:
    """Each value of the other side is tried as the exponent, and then as the base."""
    for need in range(needs.first, needs.end):
        check_cancelled(game.cancel_flag)
        n, d = store.n[need], store.d[need]
        for value in range(taken.first, taken.end if max(abs(n), d) <= LARGEST_POWER else 0):
            m, e = store.n[value], store.d[value]
            for turned in range(2):
                offer = CandidateStep(POWER, value if turned else need, need if turned else value, 1)
                if has_many_operands(turned, n, d, m, e):
                    if try_samples(game, puzzles, store, windows, side, offer):
                        return True
                    continue
                a, b = exponent_for(n, d, m, e) if turned else base_for(n, d, m, e, side.window.height)
                if not b or not may_be_made(game, store, side, a, b):
                    continue
                for signed in (a, -a):
                    is_right = is_power(turned, n, d, m, e, signed, b)
                    if is_right and require_if_legal(game, store, windows, side, signed, b, offer):
                        return True
    return False


@kernel
def try_samples(
    game: SearchConfig,
    puzzles: Puzzles,
    store: ValueStore,
    windows: Bitsets,
    side: SplitSide,
    offer: CandidateStep,
) -> bool:
    """Where endless numbers would do for a power, look for one among the side's own values.

    A side without a table has *samples*: each value of some of its cards, plus or times the other cards. One
    with no house operation and no fraction is as good as any. If there is none, deeper tables must tell.
    """
    inner, turned = side.part, int(offer.right > offer.left)
    need, taken = max(offer.left, offer.right), min(offer.left, offer.right)
    while puzzles.sizes[inner] > windows.depth:
        inner &= inner - 1
    if inner != side.part and side.window.height == game.max_height:
        store.state[0].doubt = OVERFLOW
        return False
    for value in range(table_of(puzzles, store, inner).first, table_of(puzzles, store, inner).end):
        a, b, rest = store.n[value], store.d[value], side.part - inner
        while rest:
            card, rest = table_of(puzzles, store, rest & -rest).first, rest & rest - 1
            a, b = lowest_terms(*binary_value(game.binary[0], a, b, store.n[card], store.d[card]))
        if is_power(turned, store.n[need], store.d[need], store.n[taken], store.d[taken], a, b):
            is_settled = require_if_legal(game, store, windows, side, a, b, offer)
            if is_settled or not len(store.derivations.best) or store.derivations.cost[value] < HAS_FRACTION:
                return is_settled
    if inner != side.part:
        store.state[0].doubt = store.state[0].doubt or TOO_SHALLOW
    return False


@kernel
def undo_house_operations(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, windows: Bitsets, side: SplitSide
) -> bool:
    """Follow each need of a large side back through `!`, `√` and a sign, and try it as a join."""
    state = store.state[0]
    state.improved = len(game.unary) > 0 or game.joins
    while state.improved and not state.trouble:
        state.improved, need = False, side.table.first
        while need < state.values:
            check_cancelled(game.cancel_flag)
            n, d = store.n[need], store.d[need]
            for i in range(len(game.unary)):
                a, b = operand_for(game.unary[i], n, d, side.window.height)
                offer = CandidateStep(game.unary[i], need, NONE, int(game.unary[i] != NEGATE))
                if may_be_made(game, store, side, a, b) and require_if_legal(
                    game, store, windows, side, a, b, offer
                ):
                    return True
            as_a_join = CandidateStep(JOINED, need, NONE, puzzles.sizes[side.part] - 1)
            if (
                game.joins
                and d == 1
                and is_joined(puzzles.digits, side.part, n)
                and record_match(store, NONE, as_a_join)
            ):
                return True
            need += 1
    return False


@kernel
def is_joined(digits: Ints, part: int, number: int) -> bool:
    """Whether the digits of a number are just the cards of a part."""
    while number > 0:
        position = 0
        while position < len(digits) and not (part >> position & 1 and digits[position] == number % 10):
            position += 1
        if position == len(digits):
            return False
        part, number = part - (1 << position), number // 10
    return part == 0


@kernel
def may_be_made(game: SearchConfig, store: ValueStore, side: SplitSide, n: int, d: int) -> bool:
    """Whether a number is within a side's height. If that height is only the room, then nobody knows."""
    is_within = abs(n) <= side.window.height - d
    if not is_within and side.window.height == game.max_height:
        store.state[0].doubt = OVERFLOW
    return is_within
