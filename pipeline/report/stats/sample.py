"""Chooses the rows that the page embeds: all if they fit, and otherwise a random sample of hands."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.report.stats.stretch import Integers, Stretch, text_lengths, tickets

ROOM = 4_000_000
"""Bytes for the embedded rows."""

LEAST_ROW_BYTES = 2
"""A digit for its verdict, and one for its level."""

MARGIN_FOR_CHANCE = 1.2
"""Tickets are random, so the first limit on them lets in this many times the hands that could fit."""

# These three limits make sure that at least one hand always fits.
MOST_TARGETS = 1000
MOST_SOLUTIONS_PER_HAND = 1000
MOST_SOLUTIONS_PER_ROW = 100

_KEPT = ("hand", "solvable", "needs_fractions", "n_distinct", "nearest", "first_miss", "level")


class Sample:
    """The hands of one size with the lowest tickets, as many as fit. Each has a row for each of `targets`."""

    def __init__(self, job_targets: tuple[int, ...], n_hands: int) -> None:
        self.targets = _sampled_targets(job_targets)
        self._is_sampled = np.isin(job_targets, self.targets)
        self._most_solutions = min(MOST_SOLUTIONS_PER_HAND // len(self.targets), MOST_SOLUTIONS_PER_ROW)
        # A hand is kept only if its ticket is lower than a limit. From the start, that shuts out hands for
        # which even the shortest rows would leave no room.
        most_hands = ROOM / (LEAST_ROW_BYTES * len(self.targets))
        self._ticket_limit = int(2**32 * min(MARGIN_FOR_CHANCE * most_hands / n_hands, 1))
        self._tables: list[pa.Table] = []
        # These three have an item for each lot: the rows of one hand that one stretch gave.
        self._tickets = np.zeros(0, np.uint32)
        self._bytes = np.zeros(0, np.int64)
        self._n_rows = np.zeros(0, np.int64)

    @property
    def n_bytes(self) -> int:
        """An upper bound on the bytes that the rows take in the page."""
        return int(self._bytes.sum())

    @property
    def n_hands(self) -> int:
        return int(self._n_rows.sum()) // len(self.targets)

    def add(self, stretch: Stretch) -> None:
        drawn = tickets(stretch.hands)
        offered = np.flatnonzero((drawn < self._ticket_limit).repeat(stretch.lengths))
        offered = offered[self._is_sampled[stretch.targets[offered]]]
        if not len(offered):
            return
        rows = self._embedded_rows(stretch, offered)
        self._tables.append(rows)
        lots = np.searchsorted(offered, stretch.starts)
        n_rows = np.diff(lots, append=len(offered))
        has_lot = n_rows > 0
        row_bytes = _row_bytes(rows, starts_hand=stretch.targets[offered] == 0)
        self._tickets = np.append(self._tickets, drawn[has_lot])
        self._bytes = np.append(self._bytes, np.add.reduceat(row_bytes, lots[has_lot]))
        self._n_rows = np.append(self._n_rows, n_rows[has_lot])
        if self.n_bytes > 2 * ROOM:
            self.shrink(ROOM)

    def _embedded_rows(self, stretch: Stretch, offered: Integers) -> pa.Table:
        rows = stretch.select(_KEPT).take(offered)
        if stretch.has("solutions"):
            first = pc.list_slice(stretch.table["solutions"].take(offered), 0, self._most_solutions)
            return rows.append_column("texts", pc.binary_join(first, " "))
        if stretch.has("solution"):
            return rows.append_column("texts", stretch.table["solution"].take(offered))
        return rows

    def shrink(self, room: int) -> None:
        """Drop whole hands, highest ticket first, until the rest fit in so many bytes."""
        if self.n_bytes <= room:
            return
        order = np.argsort(self._tickets)
        n_fitting = np.searchsorted(self._bytes[order].cumsum(), room, "right")
        self._ticket_limit = int(self._tickets[order[n_fitting]])
        kept = self._tickets < self._ticket_limit
        self._tables = [self.rows().filter(kept.repeat(self._n_rows))]
        self._tickets, self._bytes, self._n_rows = self._tickets[kept], self._bytes[kept], self._n_rows[kept]

    def rows(self) -> pa.Table:
        """The rows in the run's order. If the run has solutions, `texts` has them with spaces between."""
        return pa.concat_tables(self._tables)


def share_room(samples: Sequence[Sample], room: int) -> None:
    """Shrink the samples to fit together. Each gets an equal share, and passes on what it does not need."""
    for done, sample in enumerate(sorted(samples, key=lambda sample: sample.n_bytes)):
        sample.shrink(room // (len(samples) - done))
        room -= sample.n_bytes


def _sampled_targets(targets: tuple[int, ...]) -> list[int]:
    """All of a job's targets, or a random sample that has the first, and has 24 if the job does."""
    if len(targets) <= MOST_TARGETS:
        return list(targets)
    places = np.argsort(tickets(np.arange(len(targets))))[: MOST_TARGETS - 2]
    return sorted({targets[place] for place in (0, *places)} | {24}.intersection(targets))


def _row_bytes(rows: pa.Table, starts_hand: np.ndarray) -> Integers:
    """The most bytes that each row can take as JSON. A hand's text is counted with its first row."""
    quotes_and_comma = 3
    sizes = LEAST_ROW_BYTES + (text_lengths(rows["hand"]) + quotes_and_comma) * starts_hand
    if "n_distinct" in rows.column_names:
        digits = np.log10(rows["n_distinct"].to_numpy() + 1).astype(np.int64) + 1
        sizes += digits + 1
    if "nearest" in rows.column_names:
        written = text_lengths(rows["nearest"].cast(pa.string()))
        sizes += np.where(rows["solvable"].to_numpy(), 1, written + quotes_and_comma) + 1
    if "first_miss" in rows.column_names:
        sizes += (text_lengths(rows["first_miss"].cast(pa.string())) + 1) * starts_hand
    if "texts" in rows.column_names:
        sizes += text_lengths(rows["texts"]) + quotes_and_comma
    return np.asarray(sizes, np.int64)
