"""All the randomness in a deal: the order of puzzles, the order of cards, and the train/test split.

It uses only integer arithmetic on the seed, so results do not depend on the version of NumPy.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import isqrt
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pipeline.engine.tables.multisets import Array
from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import parse_number
from pipeline.limits import MAX_SIZE

MIXING_ROUNDS = 8
MIN_SIDE = 64
"""The minimum side of a permutation's square. A smaller square would mix poorly."""

SPLIT_NAMES = ("train", "test")
SPLIT_KEYS = ("hand", "target")


def random_keys(numbers: Array, seed: int | str) -> NDArray[np.uint64]:
    """Hash each number with seeded SplitMix64. Each step is invertible, so no two numbers share a key."""
    start = np.uint64(int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:8]))
    mixed = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + start
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed


class RandomPermutation:
    """A random permutation of `range(length)`, any slice of which can be computed on its own.

    It is a Feistel network. The numbers are laid out in a square. Each row is rotated by a random distance,
    then each column, and so on alternately. Numbers never collide, and each is equally likely to end in any
    slot. The square may have more `slots` than there are numbers, in which case the rest are empty.

    >>> order = RandomPermutation(5, "seed")
    >>> sorted(order.between(0, order.slots).tolist())
    [0, 1, 2, 3, 4]
    """

    def __init__(self, length: int, seed: str) -> None:
        self.length, self._seed = length, seed
        self._side = max(isqrt(length - 1) + 1, MIN_SIDE)
        self.slots = self._side**2

    def between(self, start: int, stop: int) -> NDArray[Any]:
        """Return the numbers in slots `start` to `stop`, as Python integers if they may exceed 64 bits."""
        side = self._side
        row, column = np.divmod(np.arange(start, min(stop, self.slots)), side)
        for round_number in range(MIXING_ROUNDS):
            distance = (random_keys(row, f"{self._seed} {round_number}") % np.uint64(side)).astype(np.int64)
            row, column = (column + distance) % side, row
        numbers = row.astype(np.int64 if self.slots < 2**63 else object) * side + column
        return np.asarray(numbers[numbers < self.length])


def shuffle_cards(tables: Iterable[pa.Table], seed: int) -> Iterator[pa.Table]:
    """Shuffle each hand, by sorting its cards on a random key of their row in the deal and their position."""
    start = 0
    for table in tables:
        hands = table["nums"].combine_chunks()
        offsets = hands.offsets.to_numpy() - hands.offsets[0].as_py()
        rows = pc.list_parent_indices(hands).to_numpy()
        card_ids = (start + rows) * MAX_SIZE + np.arange(len(rows)) - offsets[rows]
        cards = hands.flatten().take(np.lexsort([random_keys(card_ids, f"{seed} cards"), rows]))
        yield table.set_column(0, "nums", pa.ListArray.from_arrays(offsets, cards))
        start += len(table)


def parse_test_share(value: object) -> Fraction:
    """Parse the test set's share, given as a number between 0 and 1 or as a percentage.

    >>> parse_test_share(0.1), parse_test_share("25%")
    (Fraction(1, 10), Fraction(1, 4))
    """
    text = str(value)
    with suppress(InputError):
        share = Fraction(parse_number(text.removesuffix("%"))) / (100 if "%" in text else 1)
        if 0 < share < 1:
            return share
    fix = "give the share of the test set, such as 0.1 or 10%"
    raise InputError(f"{setting('split')} is {quoted(value)}: {fix}", field="split")


def split_train_test(puzzles: pa.Table, share: Fraction, by: str) -> tuple[pa.Table, pa.Table]:
    """Split into train and test sets with no hand, or no target, in common, keeping close to `share`."""
    if by == "hand":
        keys = [tuple(sorted(cards)) for cards in puzzles["nums"].to_pylist()]
    else:
        keys = puzzles["target"].to_pylist()
    counts = Counter(keys)
    if len(counts) < 2:
        fix = "deal more" if by == "hand" else "deal more, with several targets"
        message = f"{setting('split')} needs puzzles with at least two different {by}s: {fix}"
        raise InputError(message, "no_match", "split")
    remaining = min(max(round(len(keys) * share), 1), len(keys) - 1)
    test_keys = set()
    for key, count in counts.items():
        if count <= remaining:
            test_keys.add(key)
            remaining -= count
    test_keys = test_keys or {min(counts, key=counts.__getitem__)}
    in_test = np.array([key in test_keys for key in keys])
    return puzzles.filter(~in_test), puzzles.filter(in_test)
