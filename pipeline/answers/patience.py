"""Gives each puzzle of a list its own time limit, even where many are answered in one call."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from math import inf
from time import monotonic

from pipeline.answers.rows import Rows
from pipeline.clock import SLOW_SECONDS, reminder, time_limit
from pipeline.engine.tables.multisets import Array
from pipeline.errors import MemoryLimitError, PipelineError, TimeLimitError, TooLargeError


PAST_A_LIMIT = (TimeLimitError, MemoryLimitError, TooLargeError)
"""The errors that end the work on one puzzle, and say nothing about the others."""


def _raise(place: int, error: PipelineError) -> None:
    raise error


@dataclass(frozen=True)
class Patience:
    """How long each puzzle may take, and who is told, by its place in the list, of one that takes long."""

    timeout: float | None = None
    on_slow: Callable[[int], object] = lambda place: None
    on_failure: Callable[[int, PipelineError], object] = _raise

    def attempt(self, place: int, answer: Callable[[], Rows]) -> Rows | None:
        """The row of one puzzle, or None if it goes past a limit."""
        try:
            with time_limit(self.timeout), reminder(SLOW_SECONDS, partial(self.on_slow, place)):
                return answer()
        except PAST_A_LIMIT as error:
            self.on_failure(place, error)
            return None

    def in_strides(
        self, runs: Iterable[Array], answer: Callable[[Array], Rows]
    ) -> Iterator[tuple[Array, Rows | None]]:
        """Answer each run of puzzles a *stride* at a time. Yield the puzzles and rows of each stride.

        A whole stride has the time of one puzzle, so none of its puzzles can take longer than that. Strides
        double while they are well within the time. One that goes past a limit is halved, until the puzzle at
        fault is alone. That puzzle has no rows.
        """
        for run in runs:
            stride = 1 if self.timeout else len(run)
            while len(run):
                some, start = run[:stride], monotonic()
                try:
                    with time_limit(self.timeout):
                        rows = answer(some)
                except PAST_A_LIMIT:
                    rows, stride = None, max(len(some) // 2, 1)
                    if len(some) > 1:
                        continue
                if monotonic() - start < (self.timeout or inf) / 8:
                    stride *= 2
                yield some, rows
                run = run[len(some) :]
