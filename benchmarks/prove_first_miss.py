"""Proves a first miss of the cards 1 to n, in whole numbers and with any part, without the engine.

It finds an answer for every smaller number and checks each by working it out. Then it searches in vain for
the miss. Zero and negative steps are left out, as any part will do and any answer can be rearranged.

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
"""Of a part with up to so many cards, every value is known. The smaller side of any split is such a part."""

MOST_ADDED = 3
LARGEST_MULTIPLIED = 11
HIGH = 8
"""A larger part has only hints: sums and products with a few cards, and products with high values."""

TIMES, PLUS, MINUS, OVER, SUBTRACTED_FROM, DIVIDING = range(6)
"""What is done to the larger side with the smaller. In an answer, each is a negative token after both."""

BATCH = 100_000
CACHE_SLOTS = 4_000_037
LARGEST_CACHED = 9


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(_nrt=False, error_model="numpy")(function))


class Parts(NamedTuple):
    """A part is a set of cards, in which the card c is the bit c - 1. `_ends` cut up an array by part."""

    sizes: Any
    largest: Any  # no value of the part is larger
    sides: Any  # the subsets with at most half of its cards, the smallest first
    side_ends: Any
    values: Any  # that it makes, and no smaller part does
    value_ends: Any
    bits: Any  # set for numbers that it is known to make
    bit_ends: Any
    keys: Any  # a cache of the parts and numbers that were searched for
    answers: Any  # for each of those, the length of its answer and then its tokens


def make_parts(cards: int, miss: int) -> Parts:
    every = np.arange(1 << cards)
    sizes, largest = np.bitwise_count(every).astype(np.int64), np.zeros_like(every)
    none = np.zeros(0, np.int64)
    made, own, sides = [none], [none], [none]
    for part in every[1:]:
        inside = every[(every & part == every) & (every > 0) & (2 * sizes <= sizes[part])]
        sides.append(inside[np.argsort(sizes[inside], kind="stable")])
        one, other = largest[inside], largest[part - inside]
        largest[part] = np.maximum(one * other, one + other).max(initial=int(part).bit_length())
        inherited, results = [none], [np.array([int(part).bit_length()])]
        for side in inside if sizes[part] <= EXACT else ():
            a, b = np.meshgrid(made[side], made[part - side])
            high, low = np.maximum(a, b).ravel(), np.minimum(a, b).ravel()
            results += [high + low, high * low, (high - low)[high > low], (high // low)[high % low == 0]]
            inherited += [made[side], made[part - side]]
        made.append(np.unique(np.concatenate(results + inherited)))
        own.append(np.setdiff1d(made[part], np.concatenate(inherited)))
    words = np.where(sizes <= EXACT, largest, np.minimum(largest, miss)) // 64 + 1

    def ends(lengths: Any) -> Any:
        return np.append(0, np.cumsum(lengths))

    lists = (each for items in (sides, own) for each in (np.concatenate(items), ends(list(map(len, items)))))
    bits = np.zeros(words.sum(), np.uint64)
    cache = np.zeros(CACHE_SLOTS, np.int64), np.zeros((CACHE_SLOTS, 2 * cards), np.int8)
    parts = Parts._make([sizes, largest, *lists, bits, ends(words), *cache])
    for part in trange(1, 1 << cards, desc="hints", disable=None):
        if sizes[part] <= EXACT:
            ones = np.uint64(1) << (made[part] % 64).astype(np.uint64)
            np.bitwise_or.at(bits, parts.bit_ends[part] + made[part] // 64, ones)
        else:
            add_hints(parts, part)
    return parts


@compiled
def add_hints(parts: Parts, part: int) -> None:
    to = parts.bits[parts.bit_ends[part] : parts.bit_ends[part + 1]]
    for side in parts.sides[parts.side_ends[part] : parts.side_ends[part + 1]]:
        rest = parts.bits[parts.bit_ends[part - side] : parts.bit_ends[part - side + 1]]
        if parts.sizes[side] == 1:
            shift(rest, 0, to)
        for value in parts.values[parts.value_ends[side] : parts.value_ends[side + 1]]:
            if parts.sizes[side] <= MOST_ADDED - (parts.sizes[part] > LARGEST_MULTIPLIED):
                shift(rest, value, to)
                shift(rest, -value, to)
            is_high = parts.sizes[part] <= LARGEST_MULTIPLIED and HIGH * value >= parts.largest[side]
            if value > 1 and (parts.sizes[side] <= 2 or is_high):
                stretch(rest, value, to)


@compiled
def shift(source: Any, by: int, to: Any) -> None:
    words, bits = by >> 6, np.uint64(by & 63)
    into, moved = to[max(words, 0) :], source[max(-words, 0) :]
    for i in range(min(len(into), len(moved))):
        into[i] |= moved[i] << bits
    into, moved = to[max(words + 1, 0) :], source[max(-words - 1, 0) :]
    for i in range(min(len(into), len(moved)) if bits else 0):
        into[i] |= moved[i] >> np.uint64(64) - bits


@compiled
def stretch(source: Any, factor: int, to: Any) -> None:
    for word in range(min(len(source), len(to) // factor + 1)):
        bits = np.int64(source[word])
        while bits:
            lowest = (np.float64(bits & -bits).view(np.int64) >> 52 & 2047) - 1023
            product, bits = (64 * word + lowest) * factor, bits & bits - 1
            if product >> 6 < len(to):
                to[product >> 6] |= np.uint64(1) << np.uint64(product & 63)


@compiled
def other_side(operation: int, number: int, value: int) -> int:
    """What the larger side must be worth. It is not above 0 if nothing would do."""
    if operation in (PLUS, MINUS):
        return number - value if operation == PLUS else number + value
    if operation in (OVER, SUBTRACTED_FROM):
        return number * value if operation == OVER else value - number
    dividend, divisor = (number, value) if operation == TIMES else (value, number)
    quotient = int(dividend / divisor)
    return quotient if quotient * divisor == dividend else 0


@compiled
def search(parts: Parts, part: int, number: int, answer: Any, end: int) -> int:
    """Write an answer from a place on, and return its end. If there is none, return 0.

    It first follows only what is known. If that fails, it follows everything, which takes far longer.
    """
    if number < 64 and part >> number - 1 & 1:
        answer[end] = number
        return end + 1
    key = number << 16 | part
    slot = key % CACHE_SLOTS
    if parts.keys[slot] == key:
        for i in range(parts.answers[slot, 0]):
            answer[end + i] = parts.answers[slot, i + 1]
        return end + int(parts.answers[slot, 0]) if parts.answers[slot, 0] else 0
    for is_thorough in (False, True):
        for i in range(parts.side_ends[part], parts.side_ends[part + 1]):
            side, rest = parts.sides[i], part - parts.sides[i]
            largest, first, words = parts.largest[rest], parts.bit_ends[rest], parts.bit_ends[rest + 1]
            is_too_small = number > (largest + 1) * (parts.largest[side] + 1)
            if is_too_small or (is_thorough and parts.sizes[rest] <= EXACT):
                continue
            for k in range(parts.value_ends[side], parts.value_ends[side + 1]):
                for operation in range(6):
                    need = other_side(operation, number, parts.values[k])
                    if not 0 < need <= largest:
                        continue
                    word = first + (need >> 6)
                    is_known = word < words and np.int64(parts.bits[word]) >> (need & 63) & 1 == 1
                    middle = search(parts, rest, need, answer, end) if is_thorough or is_known else 0
                    if middle:
                        last = search(parts, side, parts.values[k], answer, middle)
                        answer[last] = ~operation
                        if parts.sizes[part] <= LARGEST_CACHED:
                            parts.keys[slot], parts.answers[slot, 0] = key, last + 1 - end
                            for at in range(end, last + 1):
                                parts.answers[slot, at - end + 1] = answer[at]
                        return last + 1
    parts.keys[slot], parts.answers[slot, 0] = key, 0
    return 0


@compiled
def is_right(answer: Any, cards: int, number: int, stack: Any) -> bool:
    """Whether an answer uses each card once at most, has only whole steps, and makes the number."""
    used = top = 0
    for token in answer:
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
def first_without_answer(parts: Parts, cards: int, start: int, stop: int, answer: Any, stack: Any) -> int:
    """The first number of a range that gets no answer, or 0 if all do."""
    for number in range(start, stop):
        end = search(parts, (1 << cards) - 1, number, answer, 0)
        if not end:
            return number
        if not is_right(answer[:end], cards, number, stack):
            raise AssertionError("an answer is wrong")
    return 0


def first_miss_up_to(cards: int, most: int) -> int | None:
    parts, scratch = make_parts(cards, most), np.zeros((2, 2 * cards), np.int64)
    for start in trange(1, most + 1, BATCH, desc="answers", disable=None):
        if miss := first_without_answer(parts, cards, start, min(start + BATCH, most + 1), *scratch):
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
    print(f"Every number below {found:,} has a checked answer, and it has none.")


if __name__ == "__main__":
    main()
