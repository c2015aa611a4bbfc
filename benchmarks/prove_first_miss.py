"""Proves a first miss of the cards 1 to n, in whole numbers and with any subset, without the engine.

It finds a solution for every smaller number, and checks each by evaluating it. An exhaustive search then
shows that the miss has none. Steps that are zero or negative are never needed, because a solution may leave
cards out and can be rearranged.

example:
  python -m benchmarks.prove_first_miss 11 1765186
"""

import argparse
import sys
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from tqdm import trange

Function = TypeVar("Function")

EXACT = 6
"""Every value is listed for a subset of up to this many cards, and so for the smaller side of any split."""

MAX_ADDED = 3
LARGEST_MULTIPLIED = 11
HIGH = 8
"""A larger subset lists only its sums and products with a few cards, and its products with high values."""

TIMES, PLUS, MINUS, OVER, SUBTRACTED_FROM, DIVIDING = range(6)
"""The operations on the larger side of a split. In a postfix solution, each is a negative token."""

BATCH = 100_000
CACHE_SLOTS = 4_000_037
LARGEST_CACHED = 9


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(_nrt=False, error_model="numpy")(function))


class Subsets(NamedTuple):
    """A subset is a bit mask, with bit c - 1 for the card c. `_ends` are offsets into an array, by subset."""

    sizes: Any
    largest: Any  # no value of the subset is larger
    sides: Any  # the subsets with at most half of its cards, the smallest first
    side_ends: Any
    values: Any  # that it makes, and no smaller subset does
    value_ends: Any
    bits: Any  # set for numbers that it is known to make
    bit_ends: Any
    keys: Any  # a cache of the subsets and numbers that were searched for
    solutions: Any  # for each of those, the length of its solution and then its tokens


def make_subsets(cards: int, miss: int) -> Subsets:
    every = np.arange(1 << cards)
    sizes, largest = np.bitwise_count(every).astype(np.int64), np.zeros_like(every)
    none = np.zeros(0, np.int64)
    made, own, sides = [none], [none], [none]
    for subset in every[1:]:
        inside = every[(every & subset == every) & (every > 0) & (2 * sizes <= sizes[subset])]
        sides.append(inside[np.argsort(sizes[inside], kind="stable")])
        one, other = largest[inside], largest[subset - inside]
        largest[subset] = np.maximum(one * other, one + other).max(initial=int(subset).bit_length())
        inherited, results = [none], [np.array([int(subset).bit_length()])]
        for side in inside if sizes[subset] <= EXACT else ():
            a, b = np.meshgrid(made[side], made[subset - side])
            high, low = np.maximum(a, b).ravel(), np.minimum(a, b).ravel()
            results += [high + low, high * low, (high - low)[high > low], (high // low)[high % low == 0]]
            inherited += [made[side], made[subset - side]]
        made.append(np.unique(np.concatenate(results + inherited)))
        own.append(np.setdiff1d(made[subset], np.concatenate(inherited)))
    words = np.where(sizes <= EXACT, largest, np.minimum(largest, miss)) // 64 + 1

    def ends(lengths: Any) -> Any:
        return np.append(0, np.cumsum(lengths))

    lists = (each for items in (sides, own) for each in (np.concatenate(items), ends(list(map(len, items)))))
    bits = np.zeros(words.sum(), np.uint64)
    cache = np.zeros(CACHE_SLOTS, np.int64), np.zeros((CACHE_SLOTS, 2 * cards), np.int8)
    subsets = Subsets._make([sizes, largest, *lists, bits, ends(words), *cache])
    for subset in trange(1, 1 << cards, desc="bitsets", disable=None):
        if sizes[subset] <= EXACT:
            ones = np.uint64(1) << (made[subset] % 64).astype(np.uint64)
            np.bitwise_or.at(bits, subsets.bit_ends[subset] + made[subset] // 64, ones)
        else:
            add_known_values(subsets, subset)
    return subsets


@compiled
def add_known_values(subsets: Subsets, subset: int) -> None:
    dest = subsets.bits[subsets.bit_ends[subset] : subsets.bit_ends[subset + 1]]
    for side in subsets.sides[subsets.side_ends[subset] : subsets.side_ends[subset + 1]]:
        rest = subsets.bits[subsets.bit_ends[subset - side] : subsets.bit_ends[subset - side + 1]]
        if subsets.sizes[side] == 1:
            or_shifted(rest, 0, dest)
        for value in subsets.values[subsets.value_ends[side] : subsets.value_ends[side + 1]]:
            if subsets.sizes[side] <= MAX_ADDED - (subsets.sizes[subset] > LARGEST_MULTIPLIED):
                or_shifted(rest, value, dest)
                or_shifted(rest, -value, dest)
            is_high = subsets.sizes[subset] <= LARGEST_MULTIPLIED and HIGH * value >= subsets.largest[side]
            if value > 1 and (subsets.sizes[side] <= 2 or is_high):
                or_scaled(rest, value, dest)


@compiled
def or_shifted(source: Any, by: int, dest: Any) -> None:
    words, bits = by >> 6, np.uint64(by & 63)
    into, moved = dest[max(words, 0) :], source[max(-words, 0) :]
    for i in range(min(len(into), len(moved))):
        into[i] |= moved[i] << bits
    into, moved = dest[max(words + 1, 0) :], source[max(-words - 1, 0) :]
    for i in range(min(len(into), len(moved)) if bits else 0):
        into[i] |= moved[i] >> np.uint64(64) - bits


@compiled
def or_scaled(source: Any, factor: int, dest: Any) -> None:
    for word in range(min(len(source), len(dest) // factor + 1)):
        bits = np.int64(source[word])
        while bits:
            lowest = (np.float64(bits & -bits).view(np.int64) >> 52 & 2047) - 1023
            product, bits = (64 * word + lowest) * factor, bits & bits - 1
            if product >> 6 < len(dest):
                dest[product >> 6] |= np.uint64(1) << np.uint64(product & 63)


@compiled
def required_value(operation: int, number: int, value: int) -> int:
    """Return the value required of the larger side, or at most 0 if there is none."""
    if operation in (PLUS, MINUS):
        return number - value if operation == PLUS else number + value
    if operation in (OVER, SUBTRACTED_FROM):
        return number * value if operation == OVER else value - number
    dividend, divisor = (number, value) if operation == TIMES else (value, number)
    quotient = int(dividend / divisor)
    return quotient if quotient * divisor == dividend else 0


@compiled
def search(subsets: Subsets, subset: int, number: int, solution: Any, end: int) -> int:
    """Write a solution from an offset on, and return its end. If there is none, return 0.

    It first tries only the values in the bitsets. If that fails, it tries every value, which is far slower.
    """
    if number < 64 and subset >> number - 1 & 1:
        solution[end] = number
        return end + 1
    key = number << 16 | subset
    slot = key % CACHE_SLOTS
    if subsets.keys[slot] == key:
        for i in range(subsets.solutions[slot, 0]):
            solution[end + i] = subsets.solutions[slot, i + 1]
        return end + int(subsets.solutions[slot, 0]) if subsets.solutions[slot, 0] else 0
    for is_exhaustive in (False, True):
        for i in range(subsets.side_ends[subset], subsets.side_ends[subset + 1]):
            side, rest = subsets.sides[i], subset - subsets.sides[i]
            largest, first, words = subsets.largest[rest], subsets.bit_ends[rest], subsets.bit_ends[rest + 1]
            is_too_small = number > (largest + 1) * (subsets.largest[side] + 1)
            if is_too_small or (is_exhaustive and subsets.sizes[rest] <= EXACT):
                continue
            for k in range(subsets.value_ends[side], subsets.value_ends[side + 1]):
                for operation in range(6):
                    required = required_value(operation, number, subsets.values[k])
                    if not 0 < required <= largest:
                        continue
                    word = first + (required >> 6)
                    is_known = word < words and np.int64(subsets.bits[word]) >> (required & 63) & 1 == 1
                    middle = (
                        search(subsets, rest, required, solution, end) if is_exhaustive or is_known else 0
                    )
                    if middle:
                        last = search(subsets, side, subsets.values[k], solution, middle)
                        solution[last] = ~operation
                        if subsets.sizes[subset] <= LARGEST_CACHED:
                            subsets.keys[slot], subsets.solutions[slot, 0] = key, last + 1 - end
                            for at in range(end, last + 1):
                                subsets.solutions[slot, at - end + 1] = solution[at]
                        return last + 1
    subsets.keys[slot], subsets.solutions[slot, 0] = key, 0
    return 0


@compiled
def is_right(solution: Any, cards: int, number: int, stack: Any) -> bool:
    """Whether a solution uses each card once at most, has only whole steps, and makes the number."""
    used = top = 0
    for token in solution:
        if token > 0:
            if token > cards or used >> token & 1:
                return False
            used, stack[top], top = used | 1 << token, token, top + 1
            continue
        if top < 2:
            return False
        a, b = (
            (stack[top - 1], stack[top - 2])
            if ~token >= SUBTRACTED_FROM
            else (stack[top - 2], stack[top - 1])
        )
        if ~token in (OVER, DIVIDING) and (b == 0 or a % b):
            return False
        result = a + b if ~token == PLUS else a * b if ~token == TIMES else a - b
        stack[top - 2], top = a // b if ~token in (OVER, DIVIDING) else result, top - 1
    return top == 1 and stack[0] == number


@compiled
def first_unsolved(subsets: Subsets, cards: int, start: int, stop: int, solution: Any, stack: Any) -> int:
    """The first number of a range that gets no solution, or 0 if all do."""
    for number in range(start, stop):
        end = search(subsets, (1 << cards) - 1, number, solution, 0)
        if not end:
            return number
        if not is_right(solution[:end], cards, number, stack):
            raise AssertionError("a solution is wrong")
    return 0


def first_miss_up_to(cards: int, limit: int) -> int | None:
    subsets, scratch = make_subsets(cards, limit), np.zeros((2, 2 * cards), np.int64)
    for start in trange(1, limit + 1, BATCH, desc="solutions", disable=None):
        if miss := first_unsolved(subsets, cards, start, min(start + BATCH, limit + 1), *scratch):
            return int(miss)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cards", type=int, choices=range(1, 2 * EXACT + 2))
    parser.add_argument("miss", type=int)
    args = parser.parse_args()
    found = first_miss_up_to(args.cards, args.miss)
    if found != args.miss:
        sys.exit(f"No: the first miss is {found or 'higher'}.")
    print(f"Every number below {found:,} has a checked solution, and it has none.")


if __name__ == "__main__":
    main()
