"""Chooses the rows that the page embeds, which may be a random sample of hands, and gives each a level."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.game.operations import HOUSE_SYMBOL_OPERATIONS
from pipeline.rating import LEVELS
from pipeline.report.stats.distribution import CountDistribution
from pipeline.report.stats.row_chunk import IntArray, RowChunk, sampling_keys, text_lengths

MAX_SAMPLE_BYTES = 4_000_000
"""The limit on the embedded rows of all sizes together."""

MAX_COMPARED_BYTES = 1_200_000
"""The limit for a size whose solutions are put easiest first, because rating each of them is slow."""

MIN_ROW_BYTES = 2
"""Every row takes one digit for its verdict and one for its level."""

OVERSAMPLING = 1.2
"""Sampling keys are random, so the initial key limit admits this many times the hands that could fit."""

# These three limits make sure that at least one hand always fits.
MAX_SAMPLED_TARGETS = 1000
MAX_SOLUTIONS_PER_HAND = 1000
MAX_SOLUTIONS_PER_ROW = 100

_EMBEDDED_COLUMNS = ("hand", "solvable", "needs_fractions", "n_distinct", "nearest", "first_miss", "level")


class PageSample:
    """As many hands of one size as fit, lowest sampling key first. Each has a row for each of `targets`."""

    def __init__(self, job_targets: tuple[int, ...], n_hands: int, n_compared: int) -> None:
        """`n_compared` is the number of each row's stored solutions that are candidates for the easiest."""
        self.targets, self.is_compared = _sample_targets(job_targets), n_compared > 1
        self._is_sampled = np.isin(job_targets, self.targets)
        per_row = min(MAX_SOLUTIONS_PER_HAND // len(self.targets), MAX_SOLUTIONS_PER_ROW)
        self._max_solutions = max(per_row, n_compared)
        # A hand is kept only if its sampling key is below a limit. The initial limit already excludes the
        # hands that would not fit even if every row had the minimum size.
        max_hands = MAX_SAMPLE_BYTES / (MIN_ROW_BYTES * len(self.targets))
        self._key_limit = int(2**32 * min(OVERSAMPLING * max_hands / n_hands, 1))
        self._tables: list[pa.Table] = []
        # These three arrays have an item per segment: the rows of one hand that came from one chunk.
        self._keys = np.zeros(0, np.uint32)
        self._bytes = np.zeros(0, np.int64)
        self._n_rows = np.zeros(0, np.int64)

    @property
    def n_bytes(self) -> int:
        """An upper bound on the bytes that the rows take in the page."""
        return int(self._bytes.sum())

    @property
    def n_hands(self) -> int:
        return int(self._n_rows.sum()) // len(self.targets)

    def add(self, chunk: RowChunk) -> None:
        keys = sampling_keys(chunk.hand_ranks)
        selected = np.flatnonzero((keys < self._key_limit).repeat(chunk.hand_lengths))
        selected = selected[self._is_sampled[chunk.target_indices[selected]]]
        if not len(selected):
            return
        rows = self._embedded_rows(chunk, selected)
        self._tables.append(rows)
        segment_starts = np.searchsorted(selected, chunk.hand_starts)
        n_rows = np.diff(segment_starts, append=len(selected))
        has_segment = n_rows > 0
        row_bytes = _row_bytes(rows, starts_hand=chunk.target_indices[selected] == 0)
        self._keys = np.append(self._keys, keys[has_segment])
        self._bytes = np.append(self._bytes, np.add.reduceat(row_bytes, segment_starts[has_segment]))
        self._n_rows = np.append(self._n_rows, n_rows[has_segment])
        if self.n_bytes > 2 * MAX_SAMPLE_BYTES:
            self.shrink(MAX_SAMPLE_BYTES)

    def _embedded_rows(self, chunk: RowChunk, selected: IntArray) -> pa.Table:
        rows = chunk.select(_EMBEDDED_COLUMNS).take(selected)
        if chunk.has_column("solutions"):
            first = pc.list_slice(chunk.table["solutions"].take(selected), 0, self._max_solutions)
            return rows.append_column("texts", pc.binary_join(first, " "))
        if chunk.has_column("solution"):
            return rows.append_column("texts", chunk.table["solution"].take(selected))
        return rows

    def shrink(self, max_bytes: int) -> None:
        """Drop whole hands, highest sampling key first, until the rest fit in `max_bytes`."""
        if self.n_bytes <= max_bytes:
            return
        order = np.argsort(self._keys)
        n_fitting = np.searchsorted(self._bytes[order].cumsum(), max_bytes, "right")
        self._key_limit = int(self._keys[order[n_fitting]])
        kept = self._keys < self._key_limit
        self._tables = [self.rows().filter(kept.repeat(self._n_rows))]
        self._keys, self._bytes, self._n_rows = self._keys[kept], self._bytes[kept], self._n_rows[kept]

    def rows(self) -> pa.Table:
        """Return the rows in the run's order. `texts` has the stored solutions, if any, joined by spaces."""
        return pa.concat_tables(self._tables)


def shrink_samples(samples: Sequence[PageSample], max_bytes: int) -> None:
    """Shrink the samples to `max_bytes` in total. Each gets an equal share, and passes on any surplus."""
    for n_done, sample in enumerate(sorted(samples, key=lambda sample: sample.n_bytes)):
        share = max_bytes // (len(samples) - n_done)
        sample.shrink(min(share, MAX_COMPARED_BYTES) if sample.is_compared else share)
        max_bytes -= sample.n_bytes


def _sample_targets(targets: tuple[int, ...]) -> list[int]:
    """Return all the targets, or if there are too many, a sample that keeps the first, and 24 if present."""
    if len(targets) <= MAX_SAMPLED_TARGETS:
        return list(targets)
    indices = np.argsort(sampling_keys(np.arange(len(targets))))[: MAX_SAMPLED_TARGETS - 2]
    return sorted({targets[index] for index in (0, *indices)} | {24}.intersection(targets))


def _row_bytes(rows: pa.Table, starts_hand: np.ndarray) -> IntArray:
    """Return an upper bound on each row's size as JSON. A hand's text is counted with its first row."""
    quotes_and_comma = 3
    sizes = MIN_ROW_BYTES + (text_lengths(rows["hand"]) + quotes_and_comma) * starts_hand
    if "n_distinct" in rows.column_names:
        digits = np.log10(rows["n_distinct"].to_numpy() + 1).astype(np.int64) + 1
        sizes += digits + 1
    if "nearest" in rows.column_names:
        lengths = text_lengths(rows["nearest"].cast(pa.string()).fill_null("null"))
        sizes += np.where(rows["solvable"].to_numpy(), 1, lengths + quotes_and_comma) + 1
    if "first_miss" in rows.column_names:
        sizes += (text_lengths(rows["first_miss"].cast(pa.string())) + 1) * starts_hand
    if "texts" in rows.column_names:
        sizes += text_lengths(rows["texts"]) + quotes_and_comma
    return np.asarray(sizes, np.int64)


_EASY, _MEDIUM, _HARD, _EXPERT = range(len(LEVELS))

LEVEL_SYMBOLS = ("+-", "*", "/" + "".join(each.symbol for each in HOUSE_SYMBOL_OPERATIONS))
"""The symbols that make a stored solution easy, medium or hard, in a run without scores or counts."""


class LevelAssignment(NamedTuple):
    """The levels of some rows.

    Attributes:
        indices: Each row's index in LEVELS. It is meaningless for an unsolvable row.
        basis: What the levels were derived from.
        spans: If the basis is "count", each level's name with its lowest and highest solution count.
    """

    indices: IntArray
    basis: Literal["model", "count", "operators", "fractions"]
    spans: tuple[tuple[str, int, int], ...] = ()


def assign_levels(rows: pa.Table, distribution: CountDistribution) -> LevelAssignment:
    """Assign levels to the rows of a sample. `distribution` covers all the rows of their size."""
    if "level" in rows.column_names:
        indices = pc.index_in(rows["level"], pa.array(LEVELS)).fill_null(_EASY).to_numpy()
        return LevelAssignment(indices, "model")
    if distribution.solvable_counts:
        return _levels_by_count(rows["n_distinct"].to_numpy(), distribution)
    fractions = rows["needs_fractions"].to_numpy()
    if "texts" in rows.column_names:
        texts = rows["texts"].fill_null("")
        patterns = (f"[{re.escape(LEVEL_SYMBOLS[level])}]" for level in (_HARD, _MEDIUM))
        hard, medium = (pc.match_substring_regex(texts, pattern).to_numpy() for pattern in patterns)
        indices = np.select([fractions, hard, medium], [_EXPERT, _HARD, _MEDIUM], _EASY)
        return LevelAssignment(indices, "operators")
    return LevelAssignment(np.where(fractions, _EXPERT, _MEDIUM), "fractions")


def _levels_by_count(row_counts: IntArray, distribution: CountDistribution) -> LevelAssignment:
    """Split the levels at the quartiles. If two are equal, move the later one to the next count up."""
    counts, ends = distribution.solvable_counts, [0]
    for quartile in distribution.percentiles([25, 50, 75]):
        if ends[-1] < counts[-1]:
            ends.append(max(quartile, counts[bisect_right(counts, ends[-1])]))
    ends = sorted({*ends, counts[-1]})
    spans = zip(reversed(LEVELS), (end + 1 for end in ends), ends[1:], strict=False)
    return LevelAssignment(_EXPERT - np.searchsorted(ends[1:], row_counts), "count", tuple(spans))
