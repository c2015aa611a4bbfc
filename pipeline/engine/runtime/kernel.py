"""Decorators for kernels: functions that can run either compiled or interpreted.

A kernel is a plain function. Compiled by Numba, it works on NumPy arrays and keeps its numbers in doubles,
which is fast, and exact within the bounds in `values`. For hands beyond those bounds it is compiled again,
with the slower 256-bit *wide numbers* of `wide_values`. Interpreted by Python, the same function works on
lists and keeps its numbers in unbounded integers, which is exact for any cards.

Kernels never recurse. They work in buffers that their callers get from an `Allocator`, apart from the few
that are marked `allocating`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

Ints = list[int]
"""A buffer of integers: a list when interpreted, an array when compiled."""

Numbers = list[float]
"""A buffer of numerators or denominators. `float` marks a whole number that is a double when compiled."""

KERNELS: dict[Callable[..., Any], bool] = {}
"""Every kernel, and whether it allocates. If not, reference counting is off, because it slows every call."""

NOT_INLINED: set[Callable[..., Any]] = set()

COMPILE_SECONDS: dict[Callable[..., Any], int] = {}
"""The compile time of each kernel that is marked `slow_to_compile`. The others take under a second each."""

REPLACEMENTS: dict[Callable[..., Any], Callable[..., Any]] = {}
"""Maps each function that works differently on doubles to the one that compiled code calls instead."""

WIDE_REPLACEMENTS: dict[Callable[..., Any], Callable[..., Any]] = {}
"""For some of those functions, the one to call instead if an argument is a wide number."""


def kernel(function: Function) -> Function:
    """Let compiled code call this function."""
    KERNELS[function] = False
    NOT_INLINED.add(function)
    return function


def inlined(function: Function) -> Function:
    """Mark a kernel that is copied into each caller, because passing its arguments would take too long."""
    KERNELS[function] = False
    return function


def allocating(function: Function) -> Function:
    """Mark a kernel that, unlike the others, may create its own lists and dictionaries."""
    KERNELS[function] = True
    NOT_INLINED.add(function)
    return function


def slow_to_compile(seconds: int) -> Callable[[Function], Function]:
    """Record roughly how long a large kernel takes to compile, which decides whether that is worthwhile."""

    def register(function: Function) -> Function:
        COMPILE_SECONDS[function] = seconds
        return function

    return register


def compiled_as(replacement: Callable[..., Any]) -> Callable[[Function], Function]:
    """Have compiled code call the replacement wherever interpreted code calls the decorated function."""

    def register(function: Function) -> Function:
        REPLACEMENTS[function] = replacement
        return function

    return register


def wide_version_of(function: Callable[..., Any]) -> Callable[[Function], Function]:
    """Have compiled code call the decorated function in place of another, when it passes wide numbers."""

    def register(replacement: Function) -> Function:
        WIDE_REPLACEMENTS[function] = replacement
        return replacement

    return register


def prefetch(buffer: Ints, index: int) -> None:
    """Hint that an item will be read soon. Compiled, this is a prefetch instruction."""


class Record:
    """The base class for structs in a kernel's buffers. Subclasses declare int, float or bool fields."""

    def __init__(self) -> None:
        self.__dict__.update(dict.fromkeys(type(self).__annotations__, 0))
