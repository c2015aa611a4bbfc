"""Compiles kernels with Numba, or loads them from the cache, and runs them."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from math import inf
from pathlib import Path
from typing import Any

import filelock
import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import overload, register_jitable

from pipeline.clock import check_time, seconds_until_due, timers_paused
from pipeline.engine.runtime.cache import folder_for, is_cached
from pipeline.engine.runtime.cancellation import CancelFlag
from pipeline.engine.runtime.kernel import KERNELS, REPLACEMENTS, WIDE_REPLACEMENTS
from pipeline.engine.runtime.linking import CalleeCompiler
from pipeline.engine.runtime.notices import announce_group_of
from pipeline.engine.runtime.spans import with_spans
from pipeline.engine.runtime.wide_type import wide
from pipeline.errors import in_one_line
from pipeline.locks import supports_system_locks

log = logging.getLogger(__name__)

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
CALLEE_OPTIONS = {**OPTIONS, "pipeline_class": CalleeCompiler}

POLL_SECONDS = 1.0
"""How often a thread that waits for a kernel wakes up. On Windows, Ctrl-C does not interrupt the wait."""

_registered: set[Callable[..., Any]] = set()
_setup_lock = threading.Lock()


def compiled(function: Callable[..., Any], is_wide: bool = False) -> Any:
    """Return the compiled form of a kernel. Its first call compiles it, or loads it from the cache."""
    with _setup_lock:
        return partial(_run_interruptibly, _dispatcher_for(function, is_wide), is_wide)


@cache
def _dispatcher_for(function: Callable[..., Any], is_wide: bool) -> Any:
    _register_new_functions()
    dispatcher = numba.njit(nogil=True, _nrt=KERNELS[function], **OPTIONS)(function)
    if folder := folder_for(is_wide):
        dispatcher._cache = _BestEffortCache(function, folder)  # `enable_caching` sets a FunctionCache here
    return dispatcher


class _BestEffortCache(FunctionCache):  # type: ignore[misc]
    """A cache that logs its errors and carries on, since it only saves time. Numba's own would raise."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        """Ignore the source file's path and timestamp: the folder's name has a digest of the source."""
        default, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = default
        self._folder = folder
        self._cache_file = IndexDataCacheFile(str(folder), self._impl.filename_base, source_stamp=None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except MemoryError:
            raise
        except Exception:  # unpickling a damaged file can raise almost anything
            log.warning("A file in the compile cache %s is damaged, so it is compiled again.", self._folder)
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, code: Any) -> None:
        try:
            super().save_overload(signature, code)
        except Exception as error:
            log.warning("Cannot save compiled code in %s (%s).", self._folder, in_one_line(error))


def is_loaded(function: Callable[..., Any], is_wide: bool) -> bool:
    with _setup_lock:
        return bool(_dispatcher_for(function, is_wide).overloads)


def _register_new_functions() -> None:
    """Register with Numba the kernels and replacements of modules imported since the last call."""
    for function in KERNELS.keys() - _registered:
        register_jitable(_nrt=KERNELS[function], **CALLEE_OPTIONS)(function)
        _registered.add(function)
    for function in REPLACEMENTS.keys() - _registered:
        _register_replacement(function, REPLACEMENTS[function])
        _registered.add(function)


def _register_replacement(function: Callable[..., Any], replacement: Callable[..., Any]) -> None:
    def choose(*argument_types: Any) -> Callable[..., Any]:
        return WIDE_REPLACEMENTS[function] if wide in argument_types else replacement

    overload(function, jit_options={**CALLEE_OPTIONS, "_nrt": False}, strict=False)(choose)


def _run_interruptibly(dispatcher: Any, is_wide: bool, *arguments: Any) -> Any:
    """Run a kernel, in another thread if it has a cancel flag, so that this thread can stop it."""
    spans = list(map(with_spans, arguments))
    if not dispatcher.overloads:
        # Compiling cannot be interrupted. If a time limit abandoned it, it would never reach the cache.
        with timers_paused(), _compile_lock(dispatcher.py_func, is_wide):
            _run_in_thread(partial(dispatcher.compile, tuple(map(dispatcher.typeof_pyval, spans))), [])
    check_time()
    flags = list(_cancel_flags_in(arguments))
    return _run_in_thread(partial(dispatcher, *spans), flags) if flags else dispatcher(*spans)


@contextmanager
def _compile_lock(function: Callable[..., Any], is_wide: bool) -> Iterator[None]:
    """Let one process compile a kernel and log the delay. The others wait, and then load the result."""
    folder, name = folder_for(is_wide), function.__name__
    with ExitStack() as stack:
        # Without the lock, several processes may compile the same kernel, which only costs time.
        if folder and not is_cached(function, is_wide):
            with suppress(OSError):
                folder.mkdir(exist_ok=True)
                if supports_system_locks(folder):  # a dead process's marker file would block for ever
                    stack.enter_context(filelock.FileLock(folder / f"{name}.lock"))
        announce_group_of(function, is_wide)
        yield


def _cancel_flags_in(arguments: Iterable[Any]) -> Iterator[CancelFlag]:
    for argument in arguments:
        if isinstance(argument, CancelFlag):
            yield argument
        elif isinstance(argument, tuple):
            yield from _cancel_flags_in(argument)


def _run_in_thread(work: Callable[[], Any], flags: list[CancelFlag]) -> Any:
    """Call `work` in a new thread, and return its result.

    If there are cancel flags, time limits are enforced, and the thread never outlives this call.
    """
    future: Future[Any] = Future()

    def call() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=call, daemon=True)
    try:
        thread.start()
        while wait([future], min(seconds_until_due() if flags else inf, POLL_SECONDS)).not_done:
            if flags:
                check_time()
        return future.result()
    finally:
        if not future.done():
            for cancel_flag in flags:
                cancel_flag[0] = 1
        if thread.is_alive() and (flags or future.done()):
            thread.join()
