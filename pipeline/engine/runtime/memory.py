"""Makes the buffers that kernels work in, and runs kernels on them."""

import importlib
import os
import sys
import typing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import inf
from typing import Any

import numpy as np

from pipeline.clock import off_the_clock
from pipeline.engine.runtime.alarm import Alarm
from pipeline.engine.runtime.kernel import Function, Record
from pipeline.errors import MemoryLimitError

_COMPILER = "pipeline.engine.runtime.compiler"

WIDE = np.dtype("V32")
"""The bytes of a wide number, which NumPy can move but not read."""

LIST_ITEM_BYTES = 48
"""What an item of a list is taken to need: a pointer and an integer."""


def numba_is_loaded() -> bool:
    return _COMPILER in sys.modules


def load_numba() -> Any:
    """The module `compiler`. It is imported only when it is needed, because Numba is slow to import."""
    with off_the_clock():
        return importlib.import_module(_COMPILER)


def is_loaded(kernel: Callable[..., Any], is_wide: bool = False) -> bool:
    return numba_is_loaded() and bool(load_numba().is_loaded(kernel, is_wide))


def bytes_in(buffers: Iterable[Any]) -> int:
    """The memory that some buffers take. Anything else among them counts as nothing."""
    return sum(
        LIST_ITEM_BYTES * len(each) if isinstance(each, list) else getattr(each, "nbytes", 0)
        for each in buffers
    )


def jit_enabled() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") in ("", "0")


@cache
def _dtype_of(record: Callable[[], Record], wide: bool) -> np.dtype[Any]:
    widths = {int: np.int64, float: WIDE if wide else np.float64, bool: np.bool_}
    fields = typing.get_type_hints(record)
    return np.dtype([(name, widths[kind]) for name, kind in fields.items()], align=True)


@dataclass(frozen=True)
class Memory:
    """Buffers start as zeros. They are NumPy arrays for compiled kernels, and lists for interpreted ones."""

    compiled: bool
    wide: bool = field(default=False, kw_only=True)  # whether compiled kernels have wide numbers, not doubles
    most_bytes: float = field(default=inf, kw_only=True)  # the limit that `check_room` holds work to

    @property
    def item_bytes(self) -> int:
        """The most that an item of a buffer takes."""
        return WIDE.itemsize if self.wide else 8 if self.compiled else LIST_ITEM_BYTES

    def check_room(self, n_bytes: float) -> None:
        if n_bytes > self.most_bytes:
            limit = f"{self.most_bytes / 1e9:g} GB"
            raise MemoryLimitError(
                f"the search needs more than the limit of {limit} of memory: give fewer cards"
            )

    def alarm(self) -> Any:
        return self.ints(1).view(Alarm) if self.compiled else self.ints(1)

    def ints(self, length: int, dtype: type = np.int64) -> Any:
        return np.zeros(length, dtype) if self.compiled else [0] * length

    def numbers(self, length: int) -> Any:
        return np.zeros(length, WIDE) if self.wide else self.ints(length, np.float64)

    def keys(self, length: int) -> Any:
        """A buffer for the keys of values, which are integers as wide as the numbers are."""
        return self.numbers(length) if self.wide else self.ints(length)

    def bytes(self, length: int) -> Any:
        return self.ints(length, np.uint8)

    def records(self, record: Callable[[], Record], length: int) -> Any:
        return (
            np.zeros(length, _dtype_of(record, self.wide))
            if self.compiled
            else [record() for _ in range(length)]
        )

    def copy(self, values: Iterable[Any], dtype: type = np.int64) -> Any:
        """A flat buffer of some values. For numerators and denominators, give the type `np.float64`."""
        if self.wide and dtype is np.float64:
            return np.array([int(value).to_bytes(WIDE.itemsize, sys.byteorder) for value in values], WIDE)
        array = np.asarray(values)
        return array.astype(dtype).ravel() if self.compiled else array.ravel().tolist()

    def joined(self, buffers: Sequence[Any]) -> Any:
        return np.concatenate(buffers) if self.compiled else [item for buffer in buffers for item in buffer]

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
        return (
            typing.cast(Function, load_numba().compiled(function, self.wide)) if self.compiled else function
        )
