"""Time limits, and reminders that some work is taking long.

Nothing is interrupted from outside. Instead, work that can take long calls `check_time` often, and so does
whoever waits for a compiled kernel. Each thread has its own limits and reminders.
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
"""Work that takes this long is slow, and the user is told what it is."""


@dataclass
class _Appointment:
    """Something that `check_time` is to do once a moment has passed."""

    moment: float
    action: Callable[[], object]
    is_limit: bool = False


_APPOINTMENTS: ContextVar[tuple[_Appointment, ...]] = ContextVar("appointments", default=())


def checked_timeout(timeout: object) -> float | None:
    """A user's time limit in seconds, or None for no limit."""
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
    """The work in a `with` block raises `TimeLimitError` after this long. Any outer limit still holds."""

    def give_up() -> None:
        raise TimeLimitError(f"the time limit of {seconds:g} s has passed: raise {setting('timeout')}")

    return _keeping(None if seconds is None else _Appointment(monotonic() + seconds, give_up, is_limit=True))


def reminder(
    seconds: float, action: Callable[[], object], repeats: bool = False
) -> AbstractContextManager[None]:
    """Call a function if the work in a `with` block is still going on after this long, and perhaps again."""

    def remind() -> None:
        appointment.moment = monotonic() + seconds if repeats else inf
        action()

    appointment = _Appointment(monotonic() + seconds, remind)
    return _keeping(appointment)


@contextmanager
def _keeping(appointment: _Appointment | None) -> Iterator[None]:
    earlier = _APPOINTMENTS.set(_APPOINTMENTS.get() + ((appointment,) if appointment else ()))
    try:
        yield
    finally:
        _APPOINTMENTS.reset(earlier)


def check_time() -> None:
    """Give the reminders that are due, and raise `TimeLimitError` if a time limit has passed."""
    for appointment in _APPOINTMENTS.get():
        if monotonic() >= appointment.moment:
            appointment.action()


def seconds_until_due() -> float:
    """How long it is until `check_time` has something to do. Infinite if it never will."""
    return max(min((each.moment for each in _APPOINTMENTS.get()), default=inf) - monotonic(), 0)


def seconds_left() -> float:
    """How long it is until a time limit passes. Infinite if there is none."""
    return min((each.moment for each in _APPOINTMENTS.get() if each.is_limit), default=inf) - monotonic()


@contextmanager
def off_the_clock() -> Iterator[None]:
    """The time that a `with` block takes counts towards no limit and no reminder."""
    start = monotonic()
    try:
        yield
    finally:
        for appointment in _APPOINTMENTS.get():
            appointment.moment += monotonic() - start
