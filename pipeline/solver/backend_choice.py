"""Decides whether kernels run compiled or interpreted.

The rule: use compiled code when interpreting would take longer than getting the compiled code, which means
loading it if it is in the cache, and compiling it if not. A process adds up the time that it has spent
interpreting each kernel, so a loop of small calls switches to compiled code too.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import inf
from typing import Any, NamedTuple

from pipeline.clock import seconds_left
from pipeline.engine.runtime import cache, notices
from pipeline.engine.runtime.backend import Backend, jit_enabled, numba_is_loaded
from pipeline.engine.runtime.kernel import COMPILE_SECONDS
from pipeline.solver.options import SolverOptions

Kernel = Callable[..., Any]

ALWAYS_COMPILED = SolverOptions(backend=Backend.NATIVE)

NUMBA_IMPORT_SECONDS = 0.4

CACHE_LOAD_SECONDS = 0.03
"""To load one kernel from the cache."""

COMPILED_CALL_SECONDS = 0.004
"""The overhead of calling compiled code for one hand. Work that is quicker than this is interpreted."""

MIN_TIME_LIMIT_FOR_WIDE = 60
"""Compiling cannot be interrupted. Under a shorter time limit, wide kernels are used only if cached."""

_seconds_interpreted: dict[frozenset[Kernel], float] = defaultdict(float)


class KernelLoader(NamedTuple):
    """A large kernel, and a function that triggers its compilation by calling it on a minimal input.

    Numba needs the types of the arguments to compile a kernel, or to find it in the cache. `load` also covers
    the small kernels that go with it. It must be a module-level function, as it is sent to workers.
    """

    kernel: Kernel
    load: Callable[[], object]

    @property
    def name(self) -> str:
        return self.kernel.__name__

    @property
    def compile_seconds(self) -> int:
        return COMPILE_SECONDS[self.kernel]

    def is_cached(self) -> bool:
        return cache.is_cached(self.kernel, False)


def default_backend(options: SolverOptions) -> Backend:
    """Return the backend for work that is known to be worth compiling."""
    may_compile = jit_enabled() and options.backend is not Backend.INTERPRETED
    return Backend.NATIVE if may_compile else Backend.INTERPRETED


def choose_backend(
    options: SolverOptions, kernels: Sequence[Kernel], interpreted_seconds: float, needs_wide: bool = False
) -> Backend:
    """Return the backend for some work.

    Args:
        kernels: The kernels that the work calls.
        interpreted_seconds: The estimated time of the work in the interpreter.
        needs_wide: Whether the numbers are too large for the native backend.
    """
    compiled = Backend.WIDE if needs_wide else Backend.NATIVE
    if not default_backend(options).compiled:
        return Backend.INTERPRETED
    notices.group_kernels(kernels)
    if options.backend in (compiled, Backend.WIDE):
        return compiled
    seconds = interpreted_seconds - COMPILED_CALL_SECONDS
    if seconds > 0 and _is_worth_compiling(compiled, kernels, seconds, options.max_compile_seconds):
        return compiled
    return Backend.INTERPRETED


def _is_worth_compiling(backend: Backend, kernels: Sequence[Kernel], seconds: float, max_wait: float) -> bool:
    """`seconds` is the time that compiled code would save."""
    if backend is Backend.NATIVE and max_wait == inf and seconds > seconds_left() / 4:
        return True  # compiling does not count towards a time limit, but interpreting does
    _seconds_interpreted[frozenset(kernels)] += seconds
    acceptable_wait = min(_seconds_interpreted[frozenset(kernels)], max_wait)
    wait = 0 if numba_is_loaded() else NUMBA_IMPORT_SECONDS
    if wait > acceptable_wait:  # this saves looking into the cache, which imports LLVM
        return False
    is_wide = backend is Backend.WIDE
    for kernel in kernels:
        if backend.has_loaded(kernel):
            continue
        if cache.is_cached(kernel, is_wide):
            wait += CACHE_LOAD_SECONDS
        elif is_wide and seconds_left() < MIN_TIME_LIMIT_FOR_WIDE:
            return False
        else:
            wait += notices.compile_seconds(kernel, is_wide)
    return wait <= acceptable_wait
