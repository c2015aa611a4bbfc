"""Time limits, and reminders that some work is taking long.

Nothing is interrupted from outside. Instead, any long loop calls `check_time`, and so does a thread
that waits for a compiled kernel. Each thread has its own limits and reminders.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from math import inf
from numbers import Real
from time import monotonic

from pipeline.errors import InputError, TimeLimitError, quoted, setting

SLOW_SECONDS = 2.0
"""After this long, the user is told what is being computed."""


@dataclass
class _Timer:
    """An action that `check_time` calls once the deadline has passed."""

    deadline: float
    action: Callable[[], object]
    is_limit: bool = False


_TIMERS: ContextVar[tuple[_Timer, ...]] = ContextVar("timers", default=())


def checked_timeout(timeout: object) -> float | None:
    """Validate a user's time limit. Return it in seconds, or None for no limit."""
    if timeout is None:
        return None
    try:
        if isinstance(timeout, Real | Decimal) and not isinstance(timeout, bool) and float(timeout) > 0:
            return float(timeout)
    except (OverflowError, ValueError):
        pass
    message = f"{setting('timeout')} is {quoted(timeout)}: give a number of seconds above 0, or leave it out"
    raise InputError(message, field="timeout")


def time_limit(seconds: float | None) -> AbstractContextManager[None]:
    """Make the work in a `with` block raise `TimeLimitError` after this long. Outer limits still apply."""

    def expire() -> None:
        raise TimeLimitError(f"the time limit of {seconds:g} s has passed: raise {setting('timeout')}")

    return _active(None if seconds is None else _Timer(monotonic() + seconds, expire, is_limit=True))


def reminder(
    seconds: float, action: Callable[[], object], repeats: bool = False
) -> AbstractContextManager[None]:
    """Call `action` if a `with` block is still running after this long, and periodically if `repeats`."""

    def remind() -> None:
        timer.deadline = monotonic() + seconds if repeats else inf
        action()

    timer = _Timer(monotonic() + seconds, remind)
    return _active(timer)


@contextmanager
def _active(timer: _Timer | None) -> Iterator[None]:
    token = _TIMERS.set(_TIMERS.get() + ((timer,) if timer else ()))
    try:
        yield
    finally:
        _TIMERS.reset(token)


def check_time() -> None:
    """Run the reminders that are due, and raise `TimeLimitError` if a time limit has passed."""
    for timer in _TIMERS.get():
        if monotonic() >= timer.deadline:
            timer.action()


def seconds_until_due() -> float:
    """Return the time until the next deadline of any timer, or infinity if there is none."""
    return max(min((each.deadline for each in _TIMERS.get()), default=inf) - monotonic(), 0)


def seconds_left() -> float:
    """Return the time until the nearest time limit, or infinity if there is none."""
    return min((each.deadline for each in _TIMERS.get() if each.is_limit), default=inf) - monotonic()


@contextmanager
def timers_paused() -> Iterator[None]:
    """Postpone every deadline by the time that a `with` block takes."""
    start = monotonic()
    try:
        yield
    finally:
        for timer in _TIMERS.get():
            timer.deadline += monotonic() - start
