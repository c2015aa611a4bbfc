"""Counts the paths of the classic recursive solver, without following them.

A part is a set of positions in the hand, as bits. The last step on a part joins two smaller parts, whose
own steps can interleave in any order. Small parts get a table: for each value, the paths that end on it.
Large ones are worked back from the target. For 3 3 8 8 and 24, the card 8 asks the other three for 16,
-16, 32, 3, 1/3 and 192, and their table has paths for 1/3 alone.

Values are signed pairs in lowest terms. Compiled, they are 64-bit integers.
"""

from collections.abc import Sequence
from math import comb, gcd
from typing import NamedTuple

import numpy as np

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.cancellation import is_cancelled, make_cancel_flag
from pipeline.engine.runtime.kernel import Ints, allocating, kernel, slow_to_compile
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.values import PRODUCT, SUM, count_operators
from pipeline.game.cards import Value
from pipeline.game.rules import Rules

Pair = tuple[int, int]
Paths = dict[Pair, int]

MAX_PAIR_HEIGHT = 2**62
ILLEGAL = (0, 0)

# The six steps on a and b.
ADD, A_MINUS_B, B_MINUS_A, MULTIPLY, A_OVER_B, B_OVER_A = range(6)
UNDOING = (B_MINUS_A, A_MINUS_B, ADD, B_OVER_A, A_OVER_B, MULTIPLY)
"""For each step, the one that takes a and its result, and gives b."""


class PathConfig(NamedTuple):
    size: int
    depth: int  # the largest parts that always get a table
    steps: Ints  # the ones allowed
    fractions: bool
    negatives: bool
    sizes: Ints  # by part
    orders: Ints  # by the sizes of two parts: the ways that their steps interleave
    cancel_flag: Ints  # once it rings, the kernels return counts that nobody reads


def count_paths(
    backend: Backend, hands: Sequence[Sequence[Value]], targets: Sequence[Value], rules: Rules
) -> Array:
    """The paths by hand and target. Compiled, each hand and target must be under MAX_PAIR_HEIGHT together."""
    allocator = backend.allocator
    cards = allocator.copy([card.as_integer_ratio() for hand in hands for card in hand])
    goals = allocator.copy([target.as_integer_ratio() for target in targets])
    found = allocator.ints(len(hands) * len(targets))
    backend.run(count_solver_paths, _game(allocator, len(hands[0]), len(targets), rules), cards, goals, found)
    return np.reshape(found, (len(hands), -1))


def _game(allocator: Allocator, size: int, targets: int, rules: Rules) -> PathConfig:
    signs = count_operators(rules.operators)
    return PathConfig(
        size=size,
        depth=min(size // 2 + 1 + (targets > 10) + (targets > 100), 5),
        steps=allocator.copy([3 * kind + i for kind in (SUM, PRODUCT) for i in range(2 * signs[kind] - 1)]),
        fractions=rules.fractions,
        negatives=rules.negatives,
        sizes=allocator.copy([part.bit_count() for part in range(2**size)]),
        orders=allocator.copy([[comb(a + b, a) for b in range(size)] for a in range(size)]),
        cancel_flag=make_cancel_flag(allocator),
    )


@kernel
def apply(game: PathConfig, step: int, a: Pair, b: Pair) -> Pair:
    """The result of a step, or ILLEGAL."""
    if step in (B_MINUS_A, B_OVER_A):
        a, b = b, a
    if step < MULTIPLY:
        n, d = a[0] * b[1] + (b[0] if step == ADD else -b[0]) * a[1], a[1] * b[1]
    else:
        n, d = (a[0] * b[0], a[1] * b[1]) if step == MULTIPLY else (a[0] * b[1], a[1] * b[0])
    if d == 0:
        return ILLEGAL
    common = gcd(n, d) if d > 0 else -gcd(n, d)
    result = n // common, d // common
    return result if is_legal(game, result) else ILLEGAL


@kernel
def is_legal(game: PathConfig, value: Pair) -> bool:
    return (game.fractions or value[1] == 1) and (game.negatives or value[0] >= 0)


@kernel
def orders_of(game: PathConfig, part: int, x: int) -> int:
    """The ways to interleave the steps of x and of the other cards, or 0 if x is the greater side."""
    y = part - x
    if x & ~part or (game.sizes[x], x) > (game.sizes[y], y):
        return 0
    return game.orders[(game.sizes[x] - 1) * game.size + game.sizes[y] - 1]


@allocating
def empty_tables(size: int) -> list[Paths]:
    tables = [{ILLEGAL: 0} for _ in range(1 << size)]  # the entry gives Numba the types
    for table in tables:
        del table[ILLEGAL]
    return tables


@allocating
def tabulate_paths(game: PathConfig, tables: list[Paths], whole: int, depth: int) -> None:
    """Make the missing tables for the parts of some cards, up to a size."""
    for part in range(1, whole + 1):
        table = tables[part]
        if part & ~whole or game.sizes[part] > depth or len(table):
            continue
        for x in range(1, part):
            orders = orders_of(game, part, x)
            if orders == 0:
                continue
            for a, a_paths in tables[x].items():
                for b, b_paths in tables[part - x].items():
                    if is_cancelled(game.cancel_flag):
                        return
                    for i in range(len(game.steps)):
                        value = apply(game, game.steps[i], a, b)
                        if value != ILLEGAL:
                            table[value] = table.get(value, 0) + orders * a_paths * b_paths


@allocating
def work_back(game: PathConfig, tables: list[Paths], target: Pair) -> int:
    whole = len(tables) - 1
    if game.size <= game.depth:
        return tables[whole].get(target, 0)
    wanted = empty_tables(game.size)  # by part and value: the ways to go on from there to the target
    if is_legal(game, target):
        wanted[whole][target] = 1
    found = 0
    for part in range(whole, 0, -1):
        for x in range(1, part if len(wanted[part]) else 0):
            y, orders = part - x, orders_of(game, part, x)
            if orders == 0:
                continue
            for value, ways in wanted[part].items():
                for a, a_paths in tables[x].items():
                    if is_cancelled(game.cancel_flag):
                        return 0
                    weight = orders * ways * a_paths
                    for i in range(len(game.steps)):
                        step = game.steps[i]
                        if step >= MULTIPLY and a[0] == 0:  # 0*b and 0/b are 0, whatever b is
                            if value[0] == 0 and step != B_OVER_A:
                                tabulate_paths(game, tables, y, game.size)
                                found += weight * all_paths(tables[y], step == MULTIPLY)
                            continue
                        b = apply(game, UNDOING[step], a, value)
                        if b != ILLEGAL and game.sizes[y] <= game.depth:
                            found += weight * tables[y].get(b, 0)
                        elif b != ILLEGAL:
                            wanted[y][b] = wanted[y].get(b, 0) + weight
    return found


@allocating
def all_paths(table: Paths, with_zero: bool) -> int:
    paths = 0 if with_zero else -table.get((0, 1), 0)
    for count in table.values():
        paths += count
    return paths


@slow_to_compile(seconds=4)
@allocating
def count_solver_paths(game: PathConfig, cards: Ints, targets: Ints, found: Ints) -> None:
    """`cards` and `targets` hold a numerator, then its denominator, and so on."""
    row = 0
    for start in range(0, len(cards), 2 * game.size):
        tables = empty_tables(game.size)
        for position in range(game.size):
            tables[1 << position][cards[start + 2 * position], cards[start + 2 * position + 1]] = 1
        tabulate_paths(game, tables, len(tables) - 1, game.depth)
        for at in range(0, len(targets), 2):
            if is_cancelled(game.cancel_flag):
                return
            found[row] = work_back(game, tables, (targets[at], targets[at + 1]))
            row += 1
