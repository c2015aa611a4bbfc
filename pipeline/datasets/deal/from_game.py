"""Draws puzzles without a run, by rejection sampling.

All puzzles of a size, solvable or not, are numbered and randomly permuted. They are solved in that order, a
round of candidates at a time, and those that pass the filters are kept. So every matching puzzle is equally
likely, none is drawn twice, and a longer deal starts with the puzzles of a shorter one. The size of the
rounds and the number of workers do not affect the result.

Sizes are interleaved in *cycles*. Each cycle has one puzzle of each size, in a random order.
"""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil, sqrt
from time import monotonic

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from pipeline.batch.workers import map_in_order
from pipeline.datasets.deal.exclusions import ExcludedPuzzles, drop_excluded
from pipeline.datasets.deal.from_run import OUTPUT_COLUMNS, too_few_error
from pipeline.datasets.deal.randomness import RandomPermutation, random_keys
from pipeline.engine.tables.multisets import Array, Hands
from pipeline.errors import InputError
from pipeline.game.spec import Spec
from pipeline.library.filters import RowFilter
from pipeline.library.selection import passing_mask
from pipeline.solver import compute_paired_rows

log = logging.getLogger(__name__)

CYCLES_PER_CHUNK = 30_000
"""The cycles held in memory at once. The solver rebuilds its tables for each chunk, so this is large."""

FIRST_ROUND_TRIES = 64
MIN_MATCHES_TO_ESTIMATE = 30
"""With fewer matches than this, the estimated match rate is unreliable, so rounds grow gradually."""

MAX_ROUND_TRIES = {1: 1_000_000, 2: 1_000_000, 3: 1_000_000, 4: 1_000_000, 5: 200_000, 6: 50_000}
MAX_SLOW_ROUND_TRIES = 2_000
SLOWDOWN_WITHOUT_CORES = 20
"""The maximum candidates per round, for each size. Larger hands and games without cores solve more slowly."""

MAX_EMPTY_ROUNDS = 5
"""The search fails after this many maximum-size rounds' worth of candidates in a row without a match."""

MIN_PARALLEL_SECONDS = 5
"""A round expected to be shorter than this runs in one process, as it would end before workers started."""

LOG_INTERVAL_SECONDS = 5


def deal_from_game(
    spec: Spec, filters: RowFilter, excluded: ExcludedPuzzles, count: int, seed: int, workers: int
) -> Iterator[pa.Table]:
    """Yield `count` puzzles of a job that has not been run, with the same columns as `deal_from_run`."""
    n_sizes = len(spec.sizes)
    with _DealProgress(count) as progress:
        streams = [
            _CandidateStream(spec, size, filters, excluded, count, seed, workers) for size in spec.sizes
        ]
        for start in range(0, count, CYCLES_PER_CHUNK * n_sizes):
            length = min(count - start, CYCLES_PER_CHUNK * n_sizes)
            keys = random_keys(start + np.arange(ceil(length / n_sizes) * n_sizes), f"{seed} sizes")
            stream_of_row = np.argsort(keys.reshape(-1, n_sizes), axis=1).ravel()[:length]
            counts = np.bincount(stream_of_row, minlength=n_sizes).tolist()
            needs = zip(streams, counts, strict=True)
            taken = [stream.take(needed, progress.add) for stream, needed in needs if needed]
            yield pa.concat_tables(taken).take(np.argsort(np.argsort(stream_of_row, kind="stable")))


class _CandidateStream:
    """The puzzles of one size that pass the filters, generated on demand in random order."""

    def __init__(
        self,
        spec: Spec,
        size: int,
        filters: RowFilter,
        excluded: ExcludedPuzzles,
        count: int,
        seed: int,
        workers: int,
    ) -> None:
        self._spec, self._size, self._count, self._workers = spec, size, count, workers
        self._filter, self._excluded = _PuzzleFilter(spec, filters), excluded
        self._hands = Hands(spec.deck.copies_up_to(size), size)
        self._permutation = RandomPermutation(len(self._hands) * len(spec.targets), f"{seed} size {size}")
        slowdown = 1 if spec.has_cores else SLOWDOWN_WITHOUT_CORES
        self._max_tries = max(MAX_ROUND_TRIES.get(size, 0) // slowdown, MAX_SLOW_ROUND_TRIES)
        self._buffered: list[pa.Table] = []  # matches that have not been taken yet
        self._next_slot = self._tried = self._found = self._misses = 0
        self._seconds_per_try = 0.0

    def take(self, length: int, advance: Callable[[int], None]) -> pa.Table:
        """Return the next `length` puzzles. `advance` is called with the number of newly ready ones."""
        ready = 0
        while True:
            earlier, ready = ready, min(sum(map(len, self._buffered)), length)
            advance(ready - earlier)
            if ready == length:
                break
            if self._tried == self._permutation.length:
                raise too_few_error(self._count, self._found, self._advice, self._of_size)
            self._run_round(self._estimate_tries(length - ready))
            self._fail_if_too_few()
        puzzles = pa.concat_tables(self._buffered)
        self._buffered = [puzzles.slice(length)]
        return puzzles.slice(0, length)

    def _estimate_tries(self, needed: int) -> int:
        """Estimate the tries that will find `needed` more matches, with a margin of two standard errors."""
        if not self._tried:
            return min(needed, FIRST_ROUND_TRIES)
        found = max(self._found, 1)
        match_rate = found / self._tried
        tries = ceil(needed / match_rate * (1 + 2 * sqrt((1 - match_rate) * (1 / found + 1 / needed))))
        return min(tries, self._max_tries, tries if found >= MIN_MATCHES_TO_ESTIMATE else 8 * self._tried)

    def _run_round(self, tries: int) -> None:
        permutation, start = self._permutation, self._next_slot
        self._next_slot += ceil(tries * permutation.slots / permutation.length)
        numbers = permutation.between(start, self._next_slot)
        if not len(numbers):
            return
        ranks, target_indexes = numbers // len(self._spec.targets), numbers % len(self._spec.targets)
        hands = np.array(self._spec.deck.cards)[self._hands.at(ranks.astype(np.int64))]
        targets = np.array(self._spec.targets)[target_indexes.astype(np.int64)]
        passed = drop_excluded(self._excluded, self._solve_and_filter(hands, targets), "nums")
        self._buffered.append(passed)
        self._tried += len(hands)
        self._found += len(passed)
        self._misses = 0 if len(passed) else self._misses + len(hands)

    def _solve_and_filter(self, hands: Array, targets: Array) -> pa.Table:
        """Return the candidates that match. Work is split by target, as some solvers run once per target."""
        worthwhile = len(hands) * self._seconds_per_try >= MIN_PARALLEL_SECONDS
        workers = min(self._workers, len(hands)) if worthwhile else 1
        chunks = np.array_split(np.argsort(targets) if workers > 1 else np.arange(len(hands)), workers)
        start = monotonic()
        tasks = [(indexes, hands[indexes], targets[indexes]) for indexes in chunks]
        passed = pa.concat_tables(map_in_order(self._filter, tasks, workers))
        self._seconds_per_try = (monotonic() - start) * workers / len(hands)
        return passed.sort_by("index").drop_columns("index")

    def _fail_if_too_few(self) -> None:
        """Raise InputError if the sample so far shows that too few puzzles match.

        If few candidates remain, the search continues to the end instead, to get an exact count.
        """
        max_misses = MAX_EMPTY_ROUNDS * self._max_tries
        if self._permutation.length - self._tried <= max_misses or not self._tried:
            return
        scale = self._permutation.length / self._tried
        upper_bound = (self._found + 6 * sqrt(self._found) + 20) * scale  # about six standard errors above
        if self._found >= MIN_MATCHES_TO_ESTIMATE and upper_bound < self._count // len(self._spec.sizes):
            estimate = int(float(f"{self._found * scale:.2g}"))
            raise too_few_error(self._count, estimate, self._advice, self._of_size, "about ")
        if self._misses >= max_misses:
            problem = f"none of the last {self._misses:,} puzzles{self._of_size} that were tried matches"
            raise InputError(f"{problem}, so there are too few to draw: {self._advice}", "no_match", "count")

    @property
    def _of_size(self) -> str:
        return f" of size {self._size}" if len(self._spec.sizes) > 1 else ""

    @property
    def _advice(self) -> str:
        advice = "allow more cards or targets, or loosen the filters"
        if self._found:
            advice = f"ask for fewer, {advice}"
        return f"each size gets an equal share, so leave out that size, {advice}" if self._of_size else advice


@dataclass(frozen=True)
class _PuzzleFilter:
    """Solves a task of (indexes, hands, targets) and keeps the matches. Each worker gets a copy."""

    spec: Spec
    filters: RowFilter

    def __call__(self, task: tuple[Array, Array, Array]) -> pa.Table:
        _, hands, targets = task
        answers = compute_paired_rows(hands, targets, self.spec.rules, self.spec.columns)
        passes = passing_mask(answers, self.filters.allowed)
        indexes, hands, targets = (array[passes] for array in task)
        nums = pa.ListArray.from_arrays(np.arange(len(hands) + 1) * hands.shape[1], hands.ravel())
        names = [name for name in OUTPUT_COLUMNS if name in answers.column_names]
        columns = {name: answers[name].filter(passes) for name in names}
        return pa.table({"nums": nums, "target": targets, **columns, "index": indexes})


class _DealProgress:
    """Shows a progress bar on a terminal, and periodic log lines otherwise. A quick deal shows neither."""

    def __init__(self, count: int) -> None:
        hidden = None if log.isEnabledFor(logging.INFO) else True
        self._bar = tqdm(total=count, unit="puzzle", disable=hidden, delay=1, leave=False)
        self._count, self._done, self._last_log_time = count, 0, monotonic()

    def __enter__(self) -> "_DealProgress":
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.close()

    def add(self, puzzles: int) -> None:
        self._done += puzzles
        self._bar.update(puzzles)
        if self._bar.disable and monotonic() - self._last_log_time >= LOG_INTERVAL_SECONDS:
            log.info("Drawn: %s of %s.", f"{self._done:,}", f"{self._count:,}")
            self._last_log_time = monotonic()
