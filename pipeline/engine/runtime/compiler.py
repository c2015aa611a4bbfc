"""Compiles kernels with Numba and caches the machine code. It alone imports `spans` and `wide_type`."""

import hashlib
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import filelock
import numba
import platformdirs
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.extending import overload, register_jitable

from pipeline.clock import check_time, off_the_clock, seconds_until_due
from pipeline.engine.runtime.alarm import Alarm
from pipeline.engine.runtime.kernel import KERNELS, REPLACEMENTS, WIDE_REPLACEMENTS
from pipeline.engine.runtime.spans import with_spans
from pipeline.engine.runtime.wide_type import wide
from pipeline.errors import in_one_line
from pipeline.layers import source_digest

log = logging.getLogger(__name__)

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

LONGEST_WAIT = 1.0
"""A thread that waits for a kernel wakes this often, in seconds. On Windows, Ctrl-C does not wake it."""

_registered: set[Callable[..., Any]] = set()
_setting_up = threading.Lock()


def compiled(function: Callable[..., Any], is_wide: bool = False) -> Any:
    """The compiled form of a kernel. It is built, or loaded from the cache, when first called."""
    with _setting_up:
        return partial(_interruptibly, _dispatcher_for(function, is_wide), is_wide)


@cache
def _dispatcher_for(function: Callable[..., Any], is_wide: bool) -> Any:
    _register_new_functions()
    dispatcher = numba.njit(nogil=True, **KERNELS[function], **OPTIONS)(function)
    if folder := _folder_for(is_wide):
        default, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher._cache = _ForgivingCache(function)  # `enable_caching` sets a FunctionCache here
        finally:
            numba.config.CACHE_DIR = default
    return dispatcher


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """The cache only saves time, so a fault in it must cost nothing else. Numba's own would raise."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except MemoryError:
            raise
        except Exception:  # unpickling a damaged file can raise almost anything
            log.warning("A file in %s is damaged, so its kernel is compiled again.", self.cache_path)
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, code: Any) -> None:
        try:
            super().save_overload(signature, code)
        except Exception as error:
            log.warning("Cannot save a compiled kernel in %s (%s).", self.cache_path, in_one_line(error))


def is_loaded(function: Callable[..., Any], is_wide: bool) -> bool:
    with _setting_up:
        return bool(_dispatcher_for(function, is_wide).overloads)


def is_cached(function: Callable[..., Any], is_wide: bool) -> bool:
    folder = _folder_for(is_wide)
    return folder is not None and any(folder.glob(f"*/*.{function.__name__}-*.nbi"))


def add_rent(function: Callable[..., Any], is_wide: bool, seconds: float) -> float:
    """Note the time that is lost by interpreting a kernel. Return all that has been, by any process."""
    if folder := _folder_for(is_wide):
        with suppress(OSError, ValueError):
            folder.mkdir(exist_ok=True)
            account = folder / f"{function.__name__}.rent"
            seconds += float(account.read_text()) if account.exists() else 0
            account.write_text(str(seconds))
    return seconds


def _folder_for(is_wide: bool) -> Path | None:
    """The two forms of a kernel are cached apart. Numba can mix up forms that two processes save at once."""
    folder = cache_folder()
    return folder / "wide" if folder and is_wide else folder


def _register_new_functions() -> None:
    """Tell Numba of the kernels and replacements in the modules that were imported since the last call."""
    for function in KERNELS.keys() - _registered:
        register_jitable(**KERNELS[function], **OPTIONS)(function)
        _registered.add(function)
    for function in REPLACEMENTS.keys() - _registered:
        _replace(function, REPLACEMENTS[function])
        _registered.add(function)


def _replace(function: Callable[..., Any], replacement: Callable[..., Any]) -> None:
    options = {**OPTIONS, "_nrt": False, "forceinline": True}

    def choose(*argument_types: Any) -> Callable[..., Any]:
        return WIDE_REPLACEMENTS[function] if wide in argument_types else replacement

    overload(function, jit_options=options, strict=False)(choose)


def _interruptibly(dispatcher: Any, is_wide: bool, *arguments: Any) -> Any:
    """Run a kernel in another thread. Machine code misses Ctrl-C and time limits, but its caller does not."""
    spans = list(map(with_spans, arguments))
    if not dispatcher.overloads:
        # Compiling cannot be stopped, and it would never be finished if it were given up.
        with off_the_clock(), _turn_to_compile(dispatcher.py_func, is_wide):
            _in_a_thread(partial(dispatcher.compile, tuple(map(dispatcher.typeof_pyval, spans))), [])
    check_time()
    return _in_a_thread(partial(dispatcher, *spans), list(_alarms_among(arguments)))


def _turn_to_compile(function: Callable[..., Any], is_wide: bool) -> AbstractContextManager[object]:
    """A lock, so that one process compiles a kernel, and the others wait and load it."""
    folder = _folder_for(is_wide)
    if folder is None or is_cached(function, is_wide):
        return nullcontext()
    return filelock.FileLock(folder / f"{function.__name__}.lock")


def _alarms_among(arguments: Iterable[Any]) -> Iterator[Alarm]:
    for argument in arguments:
        if isinstance(argument, Alarm):
            yield argument
        elif isinstance(argument, tuple):
            yield from _alarms_among(argument)


def _in_a_thread(work: Callable[[], Any], alarms: list[Alarm]) -> Any:
    """The result of some work. If it has alarms, then time limits hold, and it never outlives this call."""
    future: Future[Any] = Future()

    def call() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=call, daemon=True)
    try:
        thread.start()
        while alarms and wait([future], min(seconds_until_due(), LONGEST_WAIT)).not_done:
            check_time()
        return future.result()
    finally:
        if not future.done():
            for alarm in alarms:
                alarm[0] = 1
        if thread.is_alive() and (alarms or future.done()):
            thread.join()


@cache
def cache_folder() -> Path | None:
    """A folder whose name changes with every source that can be compiled in, and with the machine.

    Numba watches only a kernel's own file, and would reuse stale code after a change to anything it calls.
    It also mixes up the code of two kinds of processor that save in one folder at the same time.
    """
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("census24"))
    checked = "-checked" if numba.config.BOUNDSCHECK else ""
    folder = root / f"{source_digest('engine')}-numba-{numba.__version__}-{_machine()}{checked}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    except OSError:
        pass
    log.warning("Cannot write to %s, so every run compiles. Set NUMBA_CACHE_DIR to a writable folder.", root)
    return None


def _machine() -> str:
    """The kind of Python and of processor that code is compiled for."""
    processor = repr(cpu_target.target_context.codegen().magic_tuple())
    return f"{sys.implementation.cache_tag}-{hashlib.sha256(processor.encode()).hexdigest()[:8]}"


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
