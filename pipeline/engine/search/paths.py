"""Counts the paths of the textbook recursive solver by dynamic programming, without following them.

A subset is a bit mask of positions in the hand. The last step on a subset joins two smaller subsets, whose
own steps can interleave in any order. Each small subset gets a table that maps a value to the number of paths
that end on it. Large ones are searched backward from the target. For 3 3 8 8 and 24, the card 8 requires the
other three to make 16, -16, 32, 3, 1/3 or 192, and their table has paths only for 1/3.

Values are signed fractions in lowest terms. Compiled, they are pairs of 64-bit integers.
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
from pipeline.game.cards import Value
from pipeline.game.rules import Rules

Pair = tuple[int, int]
Paths = dict[Pair, int]

MAX_PAIR_HEIGHT = 2**62
ILLEGAL = (0, 0)

# The six steps on a and b.
ADD, A_MINUS_B, B_MINUS_A, MULTIPLY, A_OVER_B, B_OVER_A = range(6)
STEP_OPERATORS = "+--*//"
INVERSE_STEP = (B_MINUS_A, A_MINUS_B, ADD, B_OVER_A, A_OVER_B, MULTIPLY)
"""For each step, the step that recovers b from a and the result."""


class PathConfig(NamedTuple):
    size: int
    depth: int  # the size of the largest subsets that always get a table
    steps: Ints  # the ones allowed
    fractions: bool
    negatives: bool
    sizes: Ints  # by subset
    interleavings: Ints  # by the sizes of two subsets: the number of ways to interleave their steps
    cancel_flag: Ints  # once it is set, the kernels return early, and their counts are discarded


def count_paths(
    backend: Backend, hands: Sequence[Sequence[Value]], targets: Sequence[Value], rules: Rules
) -> Array:
    """Return the number of paths for each hand and target.

    On a compiled backend, the height of each hand and target together must be under MAX_PAIR_HEIGHT.
    """
    allocator = backend.allocator
    cards = allocator.copy([card.as_integer_ratio() for hand in hands for card in hand])
    packed_targets = allocator.copy([target.as_integer_ratio() for target in targets])
    found = allocator.ints(len(hands) * len(targets))
    config = _make_config(allocator, len(hands[0]), len(targets), rules)
    backend.run(count_solver_paths, config, cards, packed_targets, found)
    return np.reshape(found, (len(hands), -1))


def _make_config(allocator: Allocator, size: int, targets: int, rules: Rules) -> PathConfig:
    steps = [step for step, symbol in enumerate(STEP_OPERATORS) if symbol in rules.operators]
    return PathConfig(
        size=size,
        depth=min(size // 2 + 1 + (targets > 10) + (targets > 100), 5),
        steps=allocator.copy(steps),
        fractions=rules.fractions,
        negatives=rules.negatives,
        sizes=allocator.copy([subset.bit_count() for subset in range(2**size)]),
        interleavings=allocator.copy([[comb(a + b, a) for b in range(size)] for a in range(size)]),
        cancel_flag=make_cancel_flag(allocator),
    )


@kernel
def apply_step(config: PathConfig, step: int, a: Pair, b: Pair) -> Pair:
    """Return the result of a step, or ILLEGAL."""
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
    return result if is_legal(config, result) else ILLEGAL


@kernel
def is_legal(config: PathConfig, value: Pair) -> bool:
    return (config.fractions or value[1] == 1) and (config.negatives or value[0] >= 0)


@kernel
def count_interleavings(config: PathConfig, subset: int, x: int) -> int:
    """Count the interleavings of the steps of x and of the rest, or 0 unless x is a split's smaller side."""
    y = subset - x
    if x & ~subset or (config.sizes[x], x) > (config.sizes[y], y):
        return 0
    return config.interleavings[(config.sizes[x] - 1) * config.size + config.sizes[y] - 1]


@allocating
def empty_tables(size: int) -> list[Paths]:
    tables = [{ILLEGAL: 0} for _ in range(1 << size)]  # the entry gives Numba the types
    for table in tables:
        del table[ILLEGAL]
    return tables


@allocating
def tabulate_paths(config: PathConfig, tables: list[Paths], full: int, depth: int) -> None:
    """Fill the missing tables for the subsets of `full` that have up to `depth` cards."""
    for subset in range(1, full + 1):
        table = tables[subset]
        if subset & ~full or config.sizes[subset] > depth or len(table):
            continue
        for x in range(1, subset):
            interleavings = count_interleavings(config, subset, x)
            if interleavings == 0:
                continue
            for a, a_paths in tables[x].items():
                for b, b_paths in tables[subset - x].items():
                    if is_cancelled(config.cancel_flag):
                        return
                    for i in range(len(config.steps)):
                        value = apply_step(config, config.steps[i], a, b)
                        if value != ILLEGAL:
                            table[value] = table.get(value, 0) + interleavings * a_paths * b_paths


@allocating
def count_paths_backward(config: PathConfig, tables: list[Paths], target: Pair) -> int:
    full = len(tables) - 1
    if config.size <= config.depth:
        return tables[full].get(target, 0)
    required = empty_tables(config.size)  # by subset and value: the paths from there to the target
    if is_legal(config, target):
        required[full][target] = 1
    found = 0
    for subset in range(full, 0, -1):
        for x in range(1, subset if len(required[subset]) else 0):
            y, interleavings = subset - x, count_interleavings(config, subset, x)
            if interleavings == 0:
                continue
            for value, continuations in required[subset].items():
                for a, a_paths in tables[x].items():
                    if is_cancelled(config.cancel_flag):
                        return 0
                    weight = interleavings * continuations * a_paths
                    for i in range(len(config.steps)):
                        step = config.steps[i]
                        if step >= MULTIPLY and a[0] == 0:  # 0*b and 0/b are 0, whatever b is
                            if value[0] == 0 and step != B_OVER_A:
                                tabulate_paths(config, tables, y, config.size)
                                found += weight * total_paths(tables[y], step == MULTIPLY)
                            continue
                        b = apply_step(config, INVERSE_STEP[step], a, value)
                        if b != ILLEGAL and config.sizes[y] <= config.depth:
                            found += weight * tables[y].get(b, 0)
                        elif b != ILLEGAL:
                            required[y][b] = required[y].get(b, 0) + weight
    return found


@allocating
def total_paths(table: Paths, with_zero: bool) -> int:
    paths = 0 if with_zero else -table.get((0, 1), 0)
    for count in table.values():
        paths += count
    return paths


@slow_to_compile(seconds=4)
@allocating
def count_solver_paths(config: PathConfig, cards: Ints, targets: Ints, found: Ints) -> None:
    """Fill `found` with each row's paths. `cards` and `targets` alternate numerators and denominators."""
    row = 0
    for start in range(0, len(cards), 2 * config.size):
        tables = empty_tables(config.size)
        for position in range(config.size):
            tables[1 << position][cards[start + 2 * position], cards[start + 2 * position + 1]] = 1
        tabulate_paths(config, tables, len(tables) - 1, config.depth)
        for i in range(0, len(targets), 2):
            if is_cancelled(config.cancel_flag):
                return
            found[row] = count_paths_backward(config, tables, (targets[i], targets[i + 1]))
            row += 1
