"""Numbers the hands of a deck, so that nobody has to list them. Cards are indexes into the deck."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int64]


def count_below(copies: Sequence[int], size: int) -> Array:
    """`below[s, card]` is the number of multisets of s cards, all of them lower than `card`.

    Ordered by their highest card, then by the next and so on, multisets of one size have as their
    *number* the sum of `below[s, card]` over their cards, the s-th lowest card giving s.
    """
    held = np.asarray(copies)
    below = np.zeros((size + 1, len(held) + 1), np.int64)
    below[0] = 1
    for s in range(1, size + 1):
        topped_by = np.sum([below[s - taken, :-1] * (held >= taken) for taken in range(1, s + 1)], axis=0)
        below[s, 1:] = np.cumsum(topped_by)
    return below


def multisets_from_ids(below: Array, size: int, numbers: Array) -> Array:
    """The multisets of a size that have these numbers, one to a row, each ascending."""
    cards = np.empty((len(numbers), size), np.int64)
    for s in range(size, 0, -1):
        cards[:, s - 1] = np.searchsorted(below[s], numbers, "right") - 1
        numbers = numbers - below[s, cards[:, s - 1]]
    return cards


class Hands:
    """The hands of one size, by *rank*: their place in dictionary order, which is the order of rows.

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
        # Dictionary order is the order by number, mirrored.
        return self._last_card - multisets_from_ids(self._below, self._size, len(self) - 1 - ranks)[:, ::-1]

    def rank_of(self, hand: Sequence[int]) -> int:
        """The reverse of `at`, for an ascending hand that the deck can deal."""
        mirrored = sum(self._below[s, self._last_card - card] for s, card in enumerate(reversed(hand), 1))
        return len(self) - 1 - int(mirrored)


def copy_numbers(hands: Array) -> Array:
    """For each card of each hand, which copy of that card it is, from 1."""
    copies = np.ones_like(hands)
    for place in range(1, hands.shape[1]):
        copies[:, place] += copies[:, place - 1] * (hands[:, place] == hands[:, place - 1])
    return copies


def ids_by_rank(copies: Sequence[int], size: int) -> Array:
    """The number of each hand of a size, in the order of their ranks.

    >>> numbers_by_rank([2, 2, 2], 2).tolist()
    [0, 1, 3, 2, 4, 5]
    """
    hands, below = Hands(copies, size), count_below(copies, size)
    return np.asarray(below[np.arange(1, size + 1), hands.at(np.arange(len(hands)))].sum(axis=1))
