"""Draws puzzles without a run.

All the puzzles of a size, solvable or not, are numbered and put in a random order. They are solved in that
order, and those that pass the filters are kept. So each of those is as likely as any other, none comes twice,
and a longer deal starts with a shorter one. How many are solved at a time, and by whom, changes nothing.

The sizes take *turns*. A turn has one puzzle of each size, in a random order.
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
from pipeline.datasets.deal.excluding import Excluded, without
from pipeline.datasets.deal.from_run import SHOWN, too_few
from pipeline.datasets.deal.order import RandomOrder, tickets_of
from pipeline.engine.tables.multisets import Array, Hands
from pipeline.errors import InputError
from pipeline.game.spec import Spec
from pipeline.library.filters import Filter
from pipeline.library.selection import passing
from pipeline.solver import compute_paired_rows

log = logging.getLogger(__name__)

TURNS_AT_ONCE = 30_000
"""The turns that are held in memory. Each such window builds its tables anew, so it should not be short."""

FIRST_TRIES = 64
ENOUGH_TO_JUDGE = 30
"""Until this many puzzles have passed, little is known of how many will, and rounds grow by steps."""

MOST_TRIES = {1: 1_000_000, 2: 1_000_000, 3: 1_000_000, 4: 1_000_000, 5: 200_000, 6: 50_000}
MOST_SLOW_TRIES = 2_000
SLOWNESS_WITHOUT_CORES = 20
"""The puzzles that one round solves, by size. Larger hands, and games without cores, are slower."""

EMPTY_ROUNDS = 5
"""The search is given up when nothing has passed in the tries of this many full rounds."""

SECONDS_WORTH_WORKERS = 5
"""A round that should take less than this is over before workers would be ready."""

SECONDS_BETWEEN_LINES = 5


def draw(
    census: Spec, only: Filter, excluded: Excluded, count: int, seed: int, workers: int
) -> Iterator[pa.Table]:
    """Some puzzles of a census that has not been run, in tables with the columns of a deal from a run."""
    sizes = len(census.sizes)
    with _DealProgress(count) as progress:
        piles = [_Pile(census, size, only, excluded, count, seed, workers) for size in census.sizes]
        for start in range(0, count, TURNS_AT_ONCE * sizes):
            length = min(count - start, TURNS_AT_ONCE * sizes)
            turns = tickets_of(start + np.arange(ceil(length / sizes) * sizes), f"{seed} sizes")
            pile_of_row = np.argsort(turns.reshape(-1, sizes), axis=1).ravel()[:length]
            shares = np.bincount(pile_of_row, minlength=sizes).tolist()
            taken = [
                pile.take(share, progress.add) for pile, share in zip(piles, shares, strict=True) if share
            ]
            yield pa.concat_tables(taken).take(np.argsort(np.argsort(pile_of_row, kind="stable")))


class _Pile:
    """The puzzles of one size that pass the filters, in their random order."""

    def __init__(
        self, census: Spec, size: int, only: Filter, excluded: Excluded, count: int, seed: int, workers: int
    ) -> None:
        self._census, self._size, self._count, self._workers = census, size, count, workers
        self._solve, self._excluded = _Sieve(census, only), excluded
        self._hands = Hands(census.deck.copies_up_to(size), size)
        self._order = RandomOrder(len(self._hands) * len(census.targets), f"{seed} size {size}")
        slowness = 1 if census.has_cores else SLOWNESS_WITHOUT_CORES
        self._most_tries = max(MOST_TRIES.get(size, 0) // slowness, MOST_SLOW_TRIES)
        self._waiting: list[pa.Table] = []  # puzzles that have passed, and have not been taken
        self._place = self._tried = self._found = self._misses = 0
        self._seconds_per_try = 0.0

    def take(self, length: int, advance: Callable[[int], None]) -> pa.Table:
        """The next puzzles. `advance` is told how many more are ready."""
        ready = 0
        while True:
            earlier, ready = ready, min(sum(map(len, self._waiting)), length)
            advance(ready - earlier)
            if ready == length:
                break
            if self._tried == self._order.length:
                raise too_few(self._count, self._found, self._advice, self._of_size)
            self._try_more(self._tries_for(length - ready))
            self._refuse_if_hopeless()
        puzzles = pa.concat_tables(self._waiting)
        self._waiting = [puzzles.slice(length)]
        return puzzles.slice(0, length)

    def _tries_for(self, lacking: int) -> int:
        """Enough tries to find some more puzzles, with two standard errors to spare."""
        if not self._tried:
            return min(lacking, FIRST_TRIES)
        found = max(self._found, 1)
        share = found / self._tried
        tries = ceil(lacking / share * (1 + 2 * sqrt((1 - share) * (1 / found + 1 / lacking))))
        return min(tries, self._most_tries, tries if found >= ENOUGH_TO_JUDGE else 8 * self._tried)

    def _try_more(self, tries: int) -> None:
        order, start = self._order, self._place
        self._place += ceil(tries * order.places / order.length)
        numbers = order.between(start, self._place)
        if not len(numbers):
            return
        ranks, columns = numbers // len(self._census.targets), numbers % len(self._census.targets)
        hands = np.array(self._census.deck.cards)[self._hands.at(ranks.astype(np.int64))]
        targets = np.array(self._census.targets)[columns.astype(np.int64)]
        passed = without(self._excluded, self._passing(hands, targets), "nums")
        self._waiting.append(passed)
        self._tried += len(hands)
        self._found += len(passed)
        self._misses = 0 if len(passed) else self._misses + len(hands)

    def _passing(self, hands: Array, targets: Array) -> pa.Table:
        """Workers share the puzzles by target, because some solvers are called once for each target."""
        worthwhile = len(hands) * self._seconds_per_try >= SECONDS_WORTH_WORKERS
        workers = min(self._workers, len(hands)) if worthwhile else 1
        shares = np.array_split(np.argsort(targets) if workers > 1 else np.arange(len(hands)), workers)
        start = monotonic()
        tasks = [(places, hands[places], targets[places]) for places in shares]
        passed = pa.concat_tables(map_in_order(self._solve, tasks, workers))
        self._seconds_per_try = (monotonic() - start) * workers / len(hands)
        return passed.sort_by("place").drop_columns("place")

    def _refuse_if_hopeless(self) -> None:
        """A small pile is searched to its end, for an exact count. A large one is judged by a sample."""
        patience = EMPTY_ROUNDS * self._most_tries
        if self._order.length - self._tried <= patience or not self._tried:
            return
        scale = self._order.length / self._tried
        most = (self._found + 6 * sqrt(self._found) + 20) * scale  # about six standard errors high
        if self._found >= ENOUGH_TO_JUDGE and most < self._count // len(self._census.sizes):
            estimate = int(float(f"{self._found * scale:.2g}"))
            raise too_few(self._count, estimate, self._advice, self._of_size, "about ")
        if self._misses >= patience:
            fault = f"none of the last {self._misses:,} puzzles{self._of_size} that were tried matches"
            raise InputError(f"{fault}, so there are too few to draw: {self._advice}", "no_match", "count")

    @property
    def _of_size(self) -> str:
        return f" of size {self._size}" if len(self._census.sizes) > 1 else ""

    @property
    def _advice(self) -> str:
        advice = "ask for fewer, " * (self._found > 0) + "allow more cards or targets, or loosen the filters"
        return f"each size gets an equal share, so leave out that size, {advice}" if self._of_size else advice


@dataclass(frozen=True)
class _Sieve:
    """Solves puzzles, each with its place in the round, and keeps those that pass. A worker gets a copy."""

    census: Spec
    only: Filter

    def __call__(self, task: tuple[Array, Array, Array]) -> pa.Table:
        _, hands, targets = task
        answers = compute_paired_rows(hands, targets, self.census.rules, self.census.columns)
        passes = passing(answers, self.only.allowed)
        places, hands, targets = (each[passes] for each in task)
        nums = pa.ListArray.from_arrays(np.arange(len(hands) + 1) * hands.shape[1], hands.ravel())
        shown = {name: answers[name].filter(passes) for name in SHOWN if name in answers.column_names}
        return pa.table({"nums": nums, "target": targets, **shown, "place": places})


class _DealProgress:
    """A bar on a terminal, and otherwise a line now and then. A quick deal shows neither."""

    def __init__(self, count: int) -> None:
        hidden = None if log.isEnabledFor(logging.INFO) else True
        self._bar = tqdm(total=count, unit="puzzle", disable=hidden, delay=1, leave=False)
        self._count, self._done, self._last_line = count, 0, monotonic()

    def __enter__(self) -> "_DealProgress":
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.close()

    def add(self, puzzles: int) -> None:
        self._done += puzzles
        self._bar.update(puzzles)
        if self._bar.disable and monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            log.info("Drawn: %s of %s.", f"{self._done:,}", f"{self._count:,}")
            self._last_line = monotonic()
