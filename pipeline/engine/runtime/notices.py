"""Tells the user that compiling has begun, in one message for all the kernels that some work needs."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from pipeline.engine.runtime.cache import is_cached
from pipeline.engine.runtime.kernel import COMPILE_SECONDS

log = logging.getLogger(__name__)

Kernel = Callable[..., Any]

OVERHEAD_SECONDS = 3
"""For importing Numba, and for compiling the small kernels that go with the large ones."""

ROUNDING_SECONDS = 5

_groups: dict[Kernel, Sequence[Kernel]] = {}
_announced: set[tuple[Kernel, bool]] = set()


def compile_seconds(kernel: Kernel, is_wide: bool) -> int:
    """Return the estimated time to compile a kernel."""
    return COMPILE_SECONDS.get(kernel, 1) * (2 if is_wide else 1)


def group_kernels(kernels: Sequence[Kernel]) -> None:
    """Record that some work needs all these kernels, so that one message will cover them."""
    _groups.update(dict.fromkeys(kernels, kernels))


def mark_announced(kernels: Sequence[Kernel], is_wide: bool = False) -> None:
    """Keep this process from announcing some kernels, for example because its parent has done so."""
    _announced.update((kernel, is_wide) for kernel in kernels)


def announce_group_of(kernel: Kernel, is_wide: bool) -> None:
    """Announce a kernel that is about to be loaded or compiled, together with the rest of its group."""
    if _needs_announcing(kernel, is_wide):
        announce(_groups.get(kernel, [kernel]), is_wide)


def announce(kernels: Sequence[Kernel], is_wide: bool = False, workers: int = 1) -> None:
    """Log how long some workers will take to compile the kernels that are not in the cache, if any."""
    missing = [kernel for kernel in kernels if _needs_announcing(kernel, is_wide)]
    if not missing:
        return
    mark_announced(missing, is_wide)
    times = [compile_seconds(kernel, is_wide) for kernel in missing]
    seconds = OVERHEAD_SECONDS + max(*times, sum(times) / max(workers, 1))
    log.info(
        "Compiling the solver for this kind of work, which takes about %d s. Later runs reuse the result.",
        ROUNDING_SECONDS * round(seconds / ROUNDING_SECONDS),
    )


def _needs_announcing(kernel: Kernel, is_wide: bool) -> bool:
    is_large = kernel in COMPILE_SECONDS
    return is_large and (kernel, is_wide) not in _announced and not is_cached(kernel, is_wide)
