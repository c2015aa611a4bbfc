"""Reports a run's progress: as a bar on a terminal, and otherwise as periodic log lines."""

import logging
import time
from typing import Self

from tqdm import tqdm

from pipeline.errors import counted
from pipeline.game.spec import Spec
from pipeline.store.manifest import Manifest

log = logging.getLogger(__name__)

LOG_INTERVAL_SECONDS = (10, 300)
"""The bounds on the time between two lines. Within them, it is a twentieth of the elapsed time."""


def log_dated(message: str) -> None:
    log.info("%s %s", time.strftime("%Y-%m-%d %H:%M:%S"), message)


def describe_job(spec: Spec) -> str:
    """Describe what a job solves, as in "6,188 hands of 5 cards, for the target 24"."""
    hands = counted(spec.rows // len(spec.targets), "hand")
    cards = counted(spec.sizes[0], "card") if len(spec.sizes) == 1 else f"{spec.to_config()['sizes']} cards"
    targets = f"the target {spec.targets[0]}" if len(spec.targets) == 1 else f"{len(spec.targets):,} targets"
    return f"{hands} of {cards}, for {targets}"


def rows_text(rows: int, spec: Spec) -> str:
    return f"{rows:,} of {counted(spec.rows, 'row')}"


class Progress:
    """Weights each task by its estimated cost, so that the time left allows for slower tasks to come."""

    def __init__(self, costs: dict[str, float], finished_cost: float = 0) -> None:
        """`costs` has each task that is left. `finished_cost` is the total of those that are already done."""
        self._costs, self._finished_cost = dict(costs), finished_cost
        self._total = self._left = sum(costs.values())
        self._start: float | None = None
        self._next_line = 0.0
        layout = "{percentage:3.0f}%|{bar}| {elapsed}{postfix}"
        is_hidden = None if log.isEnabledFor(logging.INFO) else True  # None hides it except on a terminal
        self._bar = tqdm(total=100, initial=self._percent, bar_format=layout, disable=is_hidden, leave=False)

    @property
    def _percent(self) -> int:
        if not self._costs:
            return 100
        return min(round(100 * (1 - self._left / (self._total + self._finished_cost))), 99)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def add(self, name: str, seconds: float, activity: str) -> None:
        """Report a finished task, with its time and an `activity` such as "Counting solutions"."""
        now = time.monotonic()
        self._start = self._start or now - seconds  # leaves out compiling and building tables
        self._left = max(self._left - self._costs.pop(name), 0)
        left = (now - self._start) * self._left / (self._total - self._left)
        time_left = f"about {duration(max(left, 1))} left"
        if not self._bar.disable:
            self._bar.n = self._percent
            self._bar.set_postfix_str(f"{time_left}. {activity}")
        elif self._costs and now >= self._next_line:
            log_dated(f"{activity}. The job is {self._percent}% done, with {time_left}.")
            shortest, longest = LOG_INTERVAL_SECONDS
            self._next_line = now + min(max((now - self._start) / 20, shortest), longest)


def log_time_per_hand(manifest: Manifest, seconds_by_value: float) -> None:
    """A count by value serves all sizes at once. Its time is charged to the largest, which takes most."""
    for size in manifest.spec.sizes:
        seconds = sum(manifest.records[shard.name].seconds for shard in manifest.shards if shard.size == size)
        if size == manifest.spec.sizes[-1]:
            seconds += seconds_by_value
        hands = manifest.spec.deck.count_hands(size)
        work = f"{counted(hands, 'hand')} of {counted(size, 'card')}"
        log.info("Solved %s, at %s per hand.", work, duration(seconds / hands))


def duration(seconds: float) -> str:
    """Format a time in a suitable unit.

    >>> [duration(seconds) for seconds in (0, 0.0000123, 0.25, 61, 600, 40_000)]
    ['0 s', '12 microseconds', '250 ms', '61 s', '10 min', '11 h']
    """
    for unit, length, minimum in (
        ("days", 86_400, 3),
        ("h", 3600, 2),
        ("min", 60, 2),
        ("s", 1, 1),
        ("ms", 1e-3, 1),
        ("microseconds", 1e-6, 0.05),
    ):
        if (amount := seconds / length) >= minimum:
            return f"{amount:,.{int(amount < 10)}f} {unit}"
    return "0 s"


def bytes_text(count: float) -> str:
    return str(tqdm.format_sizeof(count, "B"))
