"""Allocates the buffers that kernels work in: NumPy arrays for compiled kernels, and lists otherwise."""

import sys
import typing
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from pipeline.engine.runtime.kernel import Record
from pipeline.errors import MemoryLimitError

WIDE_DTYPE = np.dtype("V32")
"""A 256-bit integer as raw bytes, which NumPy can copy but not compute with."""


class Allocator(ABC):
    """Every new buffer is filled with zeros."""

    item_bytes: int
    """The most memory that one item of a buffer takes."""

    @abstractmethod
    def ints(self, length: int, dtype: Any = np.int64) -> Any: ...

    @abstractmethod
    def records(self, record: Callable[[], Record], length: int) -> Any: ...

    @abstractmethod
    def copy(self, values: Iterable[Any], dtype: type = np.int64) -> Any:
        """Return a flat buffer of the values. For numerators and denominators, pass `np.float64`."""

    @abstractmethod
    def concatenate(self, buffers: Sequence[Any]) -> Any: ...

    def numbers(self, length: int) -> Any:
        """Return a buffer for numerators or denominators."""
        return self.ints(length, np.float64)

    def keys(self, length: int) -> Any:
        """Return a buffer for the hash keys of values, which are integers as wide as the numbers."""
        return self.ints(length)

    def bytes(self, length: int) -> Any:
        return self.ints(length, np.uint8)

    def write(self, buffer: Any, start: int, items: Any) -> None:
        buffer[start : start + len(items)] = items

    def append(self, buffer: Any, used: int, items: Any) -> Any:
        """Write items after the first `used` ones. Return the buffer, or a longer copy if it was full."""
        self.write(buffer, used, items)
        return buffer


class ListAllocator(Allocator):
    item_bytes = 48  # a pointer and an integer object

    def ints(self, length: int, dtype: Any = np.int64) -> Any:
        return [0] * length

    def records(self, record: Callable[[], Record], length: int) -> Any:
        return [record() for _ in range(length)]

    def copy(self, values: Iterable[Any], dtype: type = np.int64) -> Any:
        return np.ravel(np.asarray(values)).tolist()

    def concatenate(self, buffers: Sequence[Any]) -> Any:
        return [item for buffer in buffers for item in buffer]


class ArrayAllocator(Allocator):
    item_bytes = 8
    number_dtype: np.dtype[Any] = np.dtype(np.float64)

    def ints(self, length: int, dtype: Any = np.int64) -> Any:
        return np.zeros(length, dtype)

    def records(self, record: Callable[[], Record], length: int) -> Any:
        return np.zeros(length, _record_dtype(record, self.number_dtype))

    def copy(self, values: Iterable[Any], dtype: type = np.int64) -> Any:
        return np.asarray(values).astype(dtype).ravel()

    def concatenate(self, buffers: Sequence[Any]) -> Any:
        return np.concatenate(buffers)

    def append(self, buffer: Any, used: int, items: Any) -> Any:
        if (end := used + len(items)) > len(buffer):
            buffer = super().append(self.ints(2 * end, buffer.dtype), 0, buffer[:used])
        return super().append(buffer, used, items)


class WideAllocator(ArrayAllocator):
    item_bytes = WIDE_DTYPE.itemsize
    number_dtype = WIDE_DTYPE

    def numbers(self, length: int) -> Any:
        return np.zeros(length, WIDE_DTYPE)

    def keys(self, length: int) -> Any:
        return self.numbers(length)

    def copy(self, values: Iterable[Any], dtype: type = np.int64) -> Any:
        if dtype is not np.float64:
            return super().copy(values, dtype)
        return np.array([int(value).to_bytes(self.item_bytes, sys.byteorder) for value in values], WIDE_DTYPE)


@cache
def _record_dtype(record: Callable[[], Record], number_dtype: np.dtype[Any]) -> np.dtype[Any]:
    dtypes = {int: np.int64, float: number_dtype, bool: np.bool_}
    fields = typing.get_type_hints(record)
    return np.dtype([(name, dtypes[kind]) for name, kind in fields.items()], align=True)


def total_bytes(buffers: Iterable[Any]) -> int:
    """Return the memory that some buffers take. Items that are not buffers are ignored."""
    return sum(
        ListAllocator.item_bytes * len(each) if isinstance(each, list) else getattr(each, "nbytes", 0)
        for each in buffers
    )


def check_memory_limit(needed_bytes: float, max_bytes: float) -> None:
    if needed_bytes > max_bytes:
        limit = f"{max_bytes / 1e9:g} GB"
        raise MemoryLimitError(f"the search needs more than the limit of {limit} of memory: give fewer cards")
