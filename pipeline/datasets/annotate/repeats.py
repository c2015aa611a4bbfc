"""Remembers the row in which each puzzle of a table first came, in 24 bytes for each different puzzle.

A puzzle is known by a 128-bit digest. The digests are kept in sorted arrays, each less than half as long as
the one before it, so that there are few to search and each digest is merged only a few times.
"""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

DIGEST_BYTES = 16

RowNumbers = NDArray[np.int64]


class FirstRows:
    """
    >>> first_rows = FirstRows()
    >>> first_rows.note(["a", "b"], np.array([1, 2])), first_rows.note(["c", "a"], np.array([3, 4]))
    (array([1, 2]), array([3, 1]))
    """

    def __init__(self) -> None:
        self._sorted: list[tuple[NDArray[np.bytes_], RowNumbers]] = []

    def note(self, keys: Iterable[str], rows: RowNumbers) -> RowNumbers:
        """Note that some keys, which all differ, are in these rows. Return the first row of each."""
        joined = b"".join([blake2b(key.encode(), digest_size=DIGEST_BYTES).digest() for key in keys])
        digests = np.frombuffer(joined, f"S{DIGEST_BYTES}")
        order = np.argsort(digests)
        digests, firsts = digests[order], rows[order]
        is_new = np.ones(len(rows), bool)
        for known, known_rows in self._sorted:
            places = np.minimum(np.searchsorted(known, digests), len(known) - 1)
            found = known[places] == digests
            firsts[found], is_new[found] = known_rows[places[found]], False
        if is_new.any():
            self._add(digests[is_new], firsts[is_new])
        return firsts[np.argsort(order)]

    def _add(self, digests: NDArray[np.bytes_], rows: RowNumbers) -> None:
        while self._sorted and len(self._sorted[-1][0]) <= 2 * len(digests):
            known, known_rows = self._sorted.pop()
            places = np.searchsorted(known, digests)
            digests, rows = np.insert(known, places, digests), np.insert(known_rows, places, rows)
        self._sorted.append((digests, rows))
