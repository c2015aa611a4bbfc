"""Ranks and unranks the multisets of a deck, so that they never have to be listed or hashed.

Cards are indexes into the deck. A multiset's *id* is its position among those of its size in colexicographic
order: by highest card, then by the next highest, and so on. A hand's *rank* is its position in lexicographic
order, which is the order of a job's rows.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int64]


def count_below(copies: Sequence[int], size: int) -> Array:
    """Return `below`, where `below[s, card]` is the number of multisets of s cards all lower than `card`.

    A multiset's id is the sum of `below[s, card]` over its cards, where `card` is its s-th lowest.
    """
    available = np.asarray(copies)
    below = np.zeros((size + 1, len(available) + 1), np.int64)
    below[0] = 1
    for s in range(1, size + 1):
        by_copies = [below[s - taken, :-1] * (available >= taken) for taken in range(1, s + 1)]
        with_highest = np.sum(by_copies, axis=0)
        below[s, 1:] = np.cumsum(with_highest)
    return below


def multisets_from_ids(below: Array, size: int, ids: Array) -> Array:
    """Return the multisets of a size that have these ids, one per row, each in ascending order."""
    cards = np.empty((len(ids), size), np.int64)
    for s in range(size, 0, -1):
        cards[:, s - 1] = np.searchsorted(below[s], ids, "right") - 1
        ids = ids - below[s, cards[:, s - 1]]
    return cards


class Hands:
    """The hands of one size, indexed by rank.

    >>> Hands([2, 1, 2], 2).at(np.arange(5)).tolist()
    [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2]]
    """

    def __init__(self, copies: Sequence[int], size: int) -> None:
        self._size = size
        self._last_card = len(copies) - 1
        self._below = count_below(copies[::-1], size)

    def __len__(self) -> int:
        return int(self._below[self._size, -1])

    def at(self, ranks: Array) -> Array:
        # Lexicographic order is the reverse of the colexicographic order of the reversed deck.
        return self._last_card - multisets_from_ids(self._below, self._size, len(self) - 1 - ranks)[:, ::-1]

    def ranks_of(self, hands: Array) -> Array:
        """Return the ranks of ascending hands that the deck can deal. This is the inverse of `at`."""
        mirrored = self._below[np.arange(self._size, 0, -1), self._last_card - hands].sum(axis=-1)
        return np.asarray(len(self) - 1 - mirrored)


def copy_numbers(hands: Array) -> Array:
    """Return, for each card of each ascending hand, which copy of that card it is, counting from 1."""
    copies = np.ones_like(hands)
    for position in range(1, hands.shape[1]):
        copies[:, position] += copies[:, position - 1] * (hands[:, position] == hands[:, position - 1])
    return copies


def ids_by_rank(copies: Sequence[int], size: int) -> Array:
    """Return the id of each hand of a size, in order of rank.

    >>> ids_by_rank([2, 2, 2], 2).tolist()
    [0, 1, 3, 2, 4, 5]
    """
    hands, below = Hands(copies, size), count_below(copies, size)
    return np.asarray(below[np.arange(1, size + 1), hands.at(np.arange(len(hands)))].sum(axis=1))
