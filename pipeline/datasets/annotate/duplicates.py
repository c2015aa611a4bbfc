"""Detects duplicates by recording the first row of each distinct puzzle, in 24 bytes per puzzle.

A puzzle is identified by a 128-bit digest. The digests are stored in sorted arrays, each less than half as
long as the previous one, so there are few arrays to search and each digest is merged only a few times.
"""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

DIGEST_BYTES = 16

RowNumbers = NDArray[np.int64]


class DuplicateIndex:
    """Maps each key to the row in which it first appeared.

    >>> index = DuplicateIndex()
    >>> index.record(["a", "b"], np.array([1, 2])), index.record(["c", "a"], np.array([3, 4]))
    (array([1, 2]), array([3, 1]))
    """

    def __init__(self) -> None:
        self._sorted: list[tuple[NDArray[np.bytes_], RowNumbers]] = []

    def record(self, keys: Iterable[str], rows: RowNumbers) -> RowNumbers:
        """Record that distinct `keys` appear in `rows`, and return the first row of each key."""
        joined = b"".join([blake2b(key.encode(), digest_size=DIGEST_BYTES).digest() for key in keys])
        digests = np.frombuffer(joined, f"S{DIGEST_BYTES}")
        order = np.argsort(digests)
        digests, firsts = digests[order], rows[order]
        is_new = np.ones(len(rows), bool)
        for known, known_rows in self._sorted:
            positions = np.minimum(np.searchsorted(known, digests), len(known) - 1)
            found = known[positions] == digests
            firsts[found], is_new[found] = known_rows[positions[found]], False
        if is_new.any():
            self._insert(digests[is_new], firsts[is_new])
        return firsts[np.argsort(order)]

    def _insert(self, digests: NDArray[np.bytes_], rows: RowNumbers) -> None:
        while self._sorted and len(self._sorted[-1][0]) <= 2 * len(digests):
            known, known_rows = self._sorted.pop()
            positions = np.searchsorted(known, digests)
            digests, rows = np.insert(known, positions, digests), np.insert(known_rows, positions, rows)
        self._sorted.append((digests, rows))
