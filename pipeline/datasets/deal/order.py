"""All the chance in a deal: the order of puzzles and of cards, and the split into two sets.

It is plain arithmetic on the seed, so it is the same with any NumPy.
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
SHORTEST_SIDE = 64
"""A smaller square would mix poorly."""

SETS = ("train", "test")
SPLIT_KEYS = ("hand", "target")


def tickets_of(numbers: Array, seed: int | str) -> NDArray[np.uint64]:
    """A scrambled form of each number, by SplitMix64. Each step can be undone, so no two have one ticket."""
    start = np.uint64(int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:8]))
    mixed = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + start
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed


class RandomOrder:
    """The numbers below `length` in a random order, any stretch of which can be had without the rest.

    The numbers are laid out in a square. Each row slides round by a random distance, then each column, and so
    on in turn, which is a Feistel network. No two numbers can ever meet, and each is as likely to end in one
    place as in another. The square may have more `places` than there are numbers, and the rest are empty.

    >>> order = RandomOrder(5, "seed")
    >>> sorted(order.between(0, order.places).tolist())
    [0, 1, 2, 3, 4]
    """

    def __init__(self, length: int, seed: str) -> None:
        self.length, self._seed = length, seed
        self._side = max(isqrt(length - 1) + 1, SHORTEST_SIDE)
        self.places = self._side**2

    def between(self, start: int, stop: int) -> NDArray[Any]:
        """The numbers in some places. If they may not fit in 64 bits, they are Python's integers."""
        side = self._side
        row, column = np.divmod(np.arange(start, min(stop, self.places)), side)
        for turn in range(MIXING_ROUNDS):
            distance = (tickets_of(row, f"{self._seed} {turn}") % np.uint64(side)).astype(np.int64)
            row, column = (column + distance) % side, row
        numbers = row.astype(np.int64 if self.places < 2**63 else object) * side + column
        return np.asarray(numbers[numbers < self.length])


def shuffled(tables: Iterable[pa.Table], seed: int) -> Iterator[pa.Table]:
    """Each card gets a ticket for its row of the deal and its place in the hand, and is sorted by that."""
    start = 0
    for table in tables:
        hands = table["nums"].combine_chunks()
        ends = hands.offsets.to_numpy() - hands.offsets[0].as_py()
        rows = pc.list_parent_indices(hands).to_numpy()
        places = (start + rows) * MAX_SIZE + np.arange(len(rows)) - ends[rows]
        cards = hands.flatten().take(np.lexsort([tickets_of(places, f"{seed} cards"), rows]))
        yield table.set_column(0, "nums", pa.ListArray.from_arrays(ends, cards))
        start += len(table)


def read_share(written: object) -> Fraction:
    """
    >>> read_share(0.1), read_share("25%")
    (Fraction(1, 10), Fraction(1, 4))
    """
    text = str(written)
    with suppress(InputError):
        share = Fraction(parse_number(text.removesuffix("%"))) / (100 if "%" in text else 1)
        if 0 < share < 1:
            return share
    fix = "give the share of the test set, such as 0.1 or 10%"
    raise InputError(f"{setting('split')} is {quoted(written)}: {fix}", field="split")


def split_sets(puzzles: pa.Table, share: Fraction, by: str) -> tuple[pa.Table, pa.Table]:
    """Two sets that share no hand, or no target. The test set gets as near to its share as that allows."""
    if by == "hand":
        keys = [tuple(sorted(cards)) for cards in puzzles["nums"].to_pylist()]
    else:
        keys = puzzles["target"].to_pylist()
    repeats = Counter(keys)
    if len(repeats) < 2:
        fix = "deal more" if by == "hand" else "deal more, with several targets"
        raise InputError(
            f"{setting('split')} needs puzzles with at least two different {by}s: {fix}", "no_match", "split"
        )
    room = min(max(round(len(keys) * share), 1), len(keys) - 1)
    tested = set()
    for key, count in repeats.items():
        if count <= room:
            tested.add(key)
            room -= count
    tested = tested or {min(repeats, key=repeats.__getitem__)}
    in_test = np.array([key in tested for key in keys])
    return puzzles.filter(~in_test), puzzles.filter(in_test)
