"""The package's exceptions, and helpers for their messages.

An unexpected exception is reported in one line. Its traceback is shown only on request.
"""

import os
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Code = Literal[
    "invalid",
    "missing",
    "not_a_number",
    "past_limit",
    "ambiguous",
    "against_rules",
    "conflict",
    "no_match",
    "unreadable",
    "unfinished",
    "newer_format",
    "unwritable",
    "in_the_way",
]
"""The kinds of bad input. docs/python.md explains each."""

TRACEBACK_VARIABLE = "CENSUS24_TRACEBACK"
"""An environment variable, so that worker processes obey it too."""


class PipelineError(Exception):
    """Base of every error whose message is meant for the user."""


class InputError(PipelineError, ValueError):
    """The request was refused, and nothing was changed. A command then exits with 2.

    Attributes:
        code: The kind of error, such as "not_a_number" or "past_limit". Messages may change; codes do not.
        field: The argument or config key that is wrong, such as "cards", or None if no single one is.
    """

    def __init__(self, message: str, code: Code = "invalid", field: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.field = field


class TooLargeError(InputError):
    """A row has a number that its column cannot hold. This may only be found by solving the row."""

    def __init__(self, column: str) -> None:
        message = f"a row's {column} is past the limit of 64 bits: give smaller cards, or allow +"
        super().__init__(message, "past_limit", column)

    def __reduce__(self) -> tuple[type, tuple[str | None]]:
        return type(self), (self.field,)


class WorkError(PipelineError):
    """The work began and could not be finished. A command then exits with 3."""


class TimeLimitError(WorkError):
    """The work was stopped because it took longer than its `timeout`. The process can be used again."""


class MismatchError(WorkError):
    """Two methods gave different rows."""


class MemoryLimitError(WorkError):
    """The work on a hand was stopped because it needed too much memory."""


class UndecidedError(WorkError):
    """A hand is too large to search exhaustively, and neither a solution nor a proof was found."""


def newer_format_error(path: object, version: int, supported: int, alternative: str) -> InputError:
    problem = f"{path} has format version {version}, which is newer than this program reads ({supported})"
    return InputError(f"{problem}: upgrade census24, or {alternative}", "newer_format", "path")


def quoted(value: object, width: int = 60) -> str:
    """Format a user's value for a message: quoted, on one line, and truncated."""
    huge = isinstance(value, int) and value.bit_length() > 4 * width
    text = "a number too long to print" if huge else repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def counted(count: int, noun: str) -> str:
    """Format a count with a regular noun for a message.

    >>> counted(1, "hand"), counted(1820, "hand")
    ('1 hand', '1,820 hands')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _as_keyword(name: str, value: object) -> str:
    return f"`{name}`" if value is None else f"`{name}={value!r}`"


SETTING_FORMATTER: ContextVar[Callable[[str, object], str]] = ContextVar(
    "setting_formatter", default=_as_keyword
)
"""Formats a setting for a message. The command line replaces it, so that its messages name flags."""


@contextmanager
def settings_as_config_keys() -> Iterator[None]:
    """Within a `with` block, make messages name settings as config keys."""
    token = SETTING_FORMATTER.set(
        lambda name, value: f"`{name}`" if value is None else f"`{name}: {str(value).lower()}`"
    )
    try:
        yield
    finally:
        SETTING_FORMATTER.reset(token)


def setting(name: str, value: object = None) -> str:
    """Format a setting, and optionally its value, as the user would type it.

    >>> setting("output"), setting("use_all", False)
    ('`output`', '`use_all=False`')
    """
    return SETTING_FORMATTER.get()(name, value)


def tracebacks_wanted() -> bool:
    return os.environ.get(TRACEBACK_VARIABLE, "") not in ("", "0")


def show_traceback_if_wanted(error: BaseException) -> None:
    if tracebacks_wanted():
        traceback.print_exception(error)


def in_one_line(error: BaseException) -> str:
    """Describe an exception in one line, without its traceback.

    >>> in_one_line(ValueError("no such thing\\nand a long story")), in_one_line(MemoryError())
    ('ValueError: no such thing', 'it ran out of memory')
    """
    if isinstance(error, MemoryError):
        return "it ran out of memory"
    return ": ".join([type(error).__name__, *str(error).strip().splitlines()[:1]])


def close_match(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that a typo most likely stands for, or None if none is close.

    >>> [close_match(typed, ["cards", "sizes", "workers"]) for typed in ("crads", "work", "shard", "steps")]
    ['cards', 'workers', None, None]
    """
    from difflib import get_close_matches

    names = list(names)
    longer = [name for name in names if name.startswith(typed) and len(typed) >= 3]
    return next(iter(get_close_matches(typed, names, 1, cutoff=0.75) + longer), None)
