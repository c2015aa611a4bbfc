"""The three ways to run a kernel. All give exactly the same results."""

import importlib
import os
import sys
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, ParamSpec, TypeVar

from pipeline.clock import timers_paused
from pipeline.engine.runtime.allocators import Allocator, ArrayAllocator, ListAllocator, WideAllocator

_COMPILER_MODULE = "pipeline.engine.runtime.compiler"

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class Backend(Enum):
    """Each backend is much slower than the one before it, and is exact for larger numbers."""

    NATIVE = auto()  # compiled, on doubles or 64-bit integers
    WIDE = auto()  # compiled, on 256-bit integers
    INTERPRETED = auto()  # plain Python, on unbounded integers

    @property
    def compiled(self) -> bool:
        return self is not Backend.INTERPRETED

    @property
    def allocator(self) -> Allocator:
        """Makes the buffers that kernels need on this backend."""
        return _ALLOCATORS[self]

    def run(
        self, kernel: Callable[Arguments, Returned], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Returned:
        """Call a kernel. A compiled backend first compiles it or loads it from the cache, if necessary."""
        if self.compiled:
            kernel = load_numba().compiled(kernel, self is Backend.WIDE)
        return kernel(*args, **kwargs)

    def has_loaded(self, kernel: Callable[..., Any]) -> bool:
        """Return whether this process has the kernel's machine code already."""
        return numba_is_loaded() and bool(load_numba().is_loaded(kernel, self is Backend.WIDE))


_ALLOCATORS: dict[Backend, Allocator] = {
    Backend.NATIVE: ArrayAllocator(),
    Backend.WIDE: WideAllocator(),
    Backend.INTERPRETED: ListAllocator(),
}


def jit_enabled() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") in ("", "0")


def numba_is_loaded() -> bool:
    return _COMPILER_MODULE in sys.modules


def load_numba() -> Any:
    """Return the module `compiler`. It is imported on first use, because importing Numba is slow."""
    with timers_paused():
        return importlib.import_module(_COMPILER_MODULE)
