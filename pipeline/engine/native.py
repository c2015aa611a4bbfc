"""Compiles kernels with Numba and caches the machine code. Nothing else imports Numba."""

import hashlib
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import overload, register_jitable

from pipeline.engine import kernel, values
from pipeline.engine.spans import with_spans

log = logging.getLogger(__name__)

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
GOLDEN = np.uint64(values.GOLDEN)


def _number(whole: Any) -> Any:
    return np.float64(whole)


def _is_exact(height: Any) -> Any:
    return height < values.MAX_HEIGHT


def _quotient(n: Any, d: Any) -> Any:
    return n / d


def _is_whole(n: Any, d: Any) -> Any:
    return n / d == np.floor(n / d)


def _key_of(n: Any, d: Any) -> Any:
    top = abs(n)
    return np.float64(min(top, d) / max(top, d)).view(np.int64) + 1


def _spot_of(key: Any, spots: Any) -> Any:
    mixed = (np.uint64(key) * GOLDEN) >> np.uint64(32)
    return np.int64((mixed * np.uint64(np.uint32(spots))) >> np.uint64(32))


def _replace(exact: Callable[..., Any], fast: Callable[..., Any]) -> None:
    overload(exact, jit_options={**OPTIONS, "_nrt": False, "forceinline": True}, strict=False)(
        lambda *_: fast
    )


_replace(values.number, _number)
_replace(values.is_exact, _is_exact)
_replace(values.quotient, _quotient)
_replace(values.is_whole, _is_whole)
_replace(values.key_of, _key_of)
_replace(values.spot_of, _spot_of)

_registered: set[Callable[..., Any]] = set()


@cache
def compiled(function: Callable[..., Any]) -> Any:
    """The compiled form of a kernel. It is built, or loaded from the cache, when first called."""
    for callee in kernel.KERNELS.keys() - _registered:
        register_jitable(**kernel.KERNELS[callee], **OPTIONS)(callee)
        _registered.add(callee)
    dispatcher = numba.njit(nogil=True, **kernel.KERNELS[function], **OPTIONS)(function)
    if folder := _cache_folder():
        default, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = default
    return partial(_interruptibly, dispatcher)


def _interruptibly(dispatcher: Any, *arguments: Any) -> Any:
    """Machine code does not notice Ctrl-C, so it runs in a thread while the caller waits, and can."""
    future: Future[Any] = Future()

    def call() -> None:
        try:
            future.set_result(dispatcher(*map(with_spans, arguments)))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future.result()


@cache
def _cache_folder() -> Path | None:
    """A folder named after all kernel sources, as Numba does not notice when a callee's file changes."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("census24"))
    folder = root / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    except OSError:
        pass
    log.warning("Cannot write to %s, so every run compiles. Set NUMBA_CACHE_DIR to a writable folder.", root)
    return None


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel is not in the cache."""

    announced = False

    def on_start(self, compiling: Any) -> None:
        if not self.announced and compiling.data["dispatcher"].py_func.__module__.startswith("pipeline."):
            self.announced = True
            log.info("Compiling the kernels. This takes some seconds, and later runs skip it.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
