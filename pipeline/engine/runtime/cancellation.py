"""Stops a running kernel after a time limit or Ctrl-C.

Compiled code cannot read the clock or receive a signal. It therefore runs in a separate thread, and its loops
poll a *cancel flag*: a buffer of one integer. The calling thread watches the clock, and sets the flag when
the kernel must stop. An interpreted kernel reads the clock itself.
"""

from typing import Any

import numpy as np

from pipeline.clock import check_time
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.kernel import Ints, compiled_as, inlined


class CancelFlag(np.ndarray[Any, Any]):
    """A subclass, so that the caller can find the flag among a kernel's arguments."""


class KernelCancelledError(Exception):
    """Ends a compiled kernel. The thread that set the flag discards it, and raises the real cause."""


def make_cancel_flag(allocator: Allocator) -> Any:
    flag = allocator.ints(1)
    return flag.view(CancelFlag) if isinstance(flag, np.ndarray) else flag


def is_cancelled(flag: Ints) -> bool:
    """Return whether the kernel must stop. In compiled code, `spans` replaces this with an atomic read."""
    check_time()
    return False


@inlined
def check_cancelled(flag: Ints) -> None:
    """Raise if the flag is set. An `allocating` kernel must return instead, or it would leak memory."""
    if is_cancelled(flag):
        raise KernelCancelledError


@compiled_as(lambda: None)
def check_time_if_interpreted() -> None:
    """For loops that are too short to need a check when compiled, but can be slow when interpreted."""
    check_time()
