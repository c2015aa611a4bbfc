"""One source, two ways to run it.

A kernel is a plain function. Compiled by Numba, it works on NumPy arrays and keeps its numbers in
doubles, which is fast, and exact within the bounds in `values`. Interpreted by Python, the same
function works on lists and keeps its numbers in unbounded integers, which is exact for any cards.

So kernels never allocate and never recurse. Their callers get buffers from a `Memory`.
"""

import os
import typing
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

Ints = list[int]
"""A buffer of integers: a list when interpreted, an array when compiled."""

Numbers = list[float]
"""A buffer of numerators or denominators. `float` marks a whole number that is a double when compiled."""

KERNELS: dict[Callable[..., Any], dict[str, bool]] = {}
"""Every kernel, and its options for Numba."""


def kernel(function: Function) -> Function:
    """Let compiled code call this function. It does without reference counts, which are costly in calls."""
    KERNELS[function] = {"_nrt": False, "forceinline": False}  # unless told, it inherits its caller's
    return function


def inlined(function: Function) -> Function:
    """A kernel that is called too often to pay for passing its arguments."""
    KERNELS[function] = {"_nrt": False, "forceinline": True}
    return function


def allocating(function: Function) -> Function:
    """The exception: a kernel that makes lists and dictionaries of its own."""
    KERNELS[function] = {"_nrt": True, "forceinline": False}
    return function


def prefetch(buffer: Ints, index: int) -> None:
    """A hint that an item will soon be read. Compiled, it starts the item on its way from memory."""


def jit_enabled() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") in ("", "0")


class Record:
    """A row of a kernel's buffer. Subclasses declare fields of type int, float or bool."""

    def __init__(self) -> None:
        self.__dict__.update(dict.fromkeys(type(self).__annotations__, 0))


def dtype_of(record: type[Record]) -> np.dtype[Any]:
    widths = {int: np.int64, float: np.float64, bool: np.bool_}
    fields = typing.get_type_hints(record)
    return np.dtype([(name, widths[kind]) for name, kind in fields.items()], align=True)


@dataclass(frozen=True)
class Memory:
    """Makes zeroed buffers for one of the two ways to run, and runs kernels on them."""

    compiled: bool

    def ints(self, length: int, dtype: type = np.int64) -> Any:
        return np.zeros(length, dtype) if self.compiled else [0] * length

    def numbers(self, length: int) -> Any:
        return self.ints(length, np.float64)

    def bytes(self, length: int) -> Any:
        return self.ints(length, np.uint8)

    def records(self, record: type[Record], length: int) -> Any:
        return np.zeros(length, dtype_of(record)) if self.compiled else [record() for _ in range(length)]

    def copy(self, values: Iterable[Any], dtype: type = np.int64) -> Any:
        array = np.asarray(values)
        return array.astype(dtype).ravel() if self.compiled else array.ravel().tolist()

    def put(self, buffer: Any, start: int, items: Any) -> Any:
        """Write items at the end of what a buffer holds. It is replaced by a longer one if need be."""
        end = start + len(items)
        if self.compiled and end > len(buffer):
            buffer = self.put(self.ints(2 * end, buffer.dtype), 0, buffer[:start])
        self.write(buffer, start, items)
        return buffer

    def write(self, buffer: Any, start: int, items: Any) -> None:
        buffer[start : start + len(items)] = items

    def runner(self, function: Function) -> Function:
        if not self.compiled:
            return function
        from pipeline.engine.native import compiled

        return typing.cast(Function, compiled(function))
