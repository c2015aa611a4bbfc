"""Chooses the rows that the page embeds: all if they fit, and otherwise an even sample of hands."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.report.page.batch import Batch, text_lengths, tickets
from pipeline.store.columns import as_numpy, numbers, strings

ROOM = 4_000_000
"""Bytes for the embedded rows."""

MOST_TARGETS = 1000
MOST_PER_HAND = 1000
MOST_PER_ROW = 100
"""Embedded solutions. With the limit on targets, these make sure that a hand always fits."""

_KEPT = ("hand", "solvable", "needs_fractions", "n_distinct", "level")
_SPACE = strings(np.array([0, 1]), np.frombuffer(b" ", np.uint8))[0]


def targets_shown(targets: tuple[int, ...]) -> list[int]:
    """All of a job's targets, or an even sample that has 24 if the job does."""
    if len(targets) <= MOST_TARGETS:
        return list(targets)
    spread = {targets[i * len(targets) // (MOST_TARGETS - 1)] for i in range(MOST_TARGETS - 1)}
    return sorted(spread | {24}.intersection(targets))


class Sample:
    """The hands of one size with the lowest tickets, as many as fit, each with a row for every target."""

    def __init__(self, targets: tuple[int, ...]) -> None:
        shown = targets_shown(targets)
        self._targets = len(shown)
        self._is_shown = np.isin(targets, shown)
        self._per_row = min(MOST_PER_HAND // len(shown), MOST_PER_ROW)
        self._bar = 2**32  # the ticket to be under
        self._tables: list[pa.Table] = []
        self._tickets = np.zeros(0, np.uint32)
        self._bytes = np.zeros(0, np.int64)

    @property
    def n_bytes(self) -> int:
        """No less than the rows take as JSON."""
        return int(self._bytes.sum())

    @property
    def n_hands(self) -> int:
        return len(self._tickets) // self._targets

    def add(self, batch: Batch) -> None:
        drawn = tickets(batch.hands)
        offered = np.flatnonzero(drawn < self._bar)
        offered = offered[self._is_shown[batch.rows[offered] % len(self._is_shown)]]
        if not len(offered):
            return
        rows = self._embedded(batch.table, numbers(offered))
        sizes = 2 + (text_lengths(rows["hand"]) + 3) * (batch.rows[offered] % len(self._is_shown) == 0)
        if batch.counts is not None:
            sizes += np.log10(batch.counts[offered] + 1).astype(np.int64) + 2
        if "texts" in rows.column_names:
            sizes += text_lengths(rows["texts"]) + 3
        self._tables.append(rows)
        self._tickets = np.append(self._tickets, drawn[offered])
        self._bytes = np.append(self._bytes, sizes)
        if self.n_bytes > 2 * ROOM:
            self.shrink(ROOM)

    def _embedded(self, table: pa.Table, offered: pa.Array) -> pa.Table:
        rows = table.select([name for name in _KEPT if name in table.column_names]).take(offered)
        if "solutions" in table.column_names:
            first = pc.list_slice(table["solutions"].take(offered), 0, self._per_row)
            return rows.append_column("texts", pc.binary_join(first, _SPACE))
        if "solution" in table.column_names:
            return rows.append_column("texts", table["solution"].take(offered))
        return rows

    def shrink(self, room: int) -> None:
        """Drop whole hands until the rest fit."""
        if self.n_bytes <= room:
            return
        order = np.argsort(self._tickets)
        self._bar = int(self._tickets[order[np.searchsorted(self._bytes[order].cumsum(), room, "right")]])
        kept = self._tickets < self._bar
        self._tables = [pa.concat_tables(self._tables).filter(numbers(kept))]
        self._tickets, self._bytes = self._tickets[kept], self._bytes[kept]

    def rows(self) -> pa.Table:
        """`texts`, if the run has solutions, holds those of each row with spaces between."""
        return pa.concat_tables(self._tables)

    def columns(self) -> dict[str, Any]:
        """The rows as puzzles.js reads them."""
        rows = self.rows()
        found = {
            "hands": rows["hand"].take(numbers(np.arange(self.n_hands) * self._targets)).to_pylist(),
            "verdicts": digits(as_numpy(rows["solvable"]).astype(int) + as_numpy(rows["needs_fractions"])),
        }
        if "n_distinct" in rows.column_names:
            found["counts"] = as_numpy(rows["n_distinct"]).tolist()
        if "texts" in rows.column_names:
            found["texts"] = [text or "" for text in rows["texts"].to_pylist()]
        return found


def digits(values: np.ndarray[Any, Any]) -> str:
    """Numbers from 0 to 9, a character each."""
    return bytes((values + ord("0")).astype(np.uint8)).decode()
