"""Locates the cache of compiled kernels. Checking the cache does not import Numba, which is slow."""

import hashlib
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pipeline.caches import cache_root
from pipeline.layers import source_digest

log = logging.getLogger(__name__)

CACHE_ADVICE = "Set NUMBA_CACHE_DIR to a writable folder."


def is_cached(kernel: Callable[..., Any], is_wide: bool = False) -> bool:
    folder = folder_for(is_wide)
    return folder is not None and any(folder.glob(f"*.{kernel.__name__}-*.nbi"))


def folder_for(is_wide: bool) -> Path | None:
    """Return the cache folder for native or for wide kernels, or None if there is no cache.

    They are kept apart because Numba can mix up two signatures of a kernel that are saved at the same time.
    """
    folder = cache_folder()
    return folder / "wide" if folder and is_wide else folder


@cache
def cache_folder() -> Path | None:
    """Return a folder whose name depends on the machine and on every source file that kernels can use.

    Numba checks only a kernel's own file, so it would reuse stale code after a change to a function that the
    kernel calls. It also mixes up the code for two kinds of processor if both save to one folder at once.
    """
    if (root := cache_root()) is None:
        log.warning("There is no home directory, so every run compiles. %s", CACHE_ADVICE)
        return None
    folder = root / f"{source_digest('engine')}-{sys.implementation.cache_tag}-{_compiler_digest()}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    log.warning("Cannot write to %s, so every run compiles. %s", root, CACHE_ADVICE)
    return None


def _compiler_digest() -> str:
    """Hash Numba's version, the processor, and the settings that affect the machine code."""
    from importlib.metadata import version

    from llvmlite import binding

    facts: list[object] = [version("numba"), binding.get_process_triple(), binding.get_host_cpu_name()]
    with suppress(RuntimeError):  # LLVM cannot list the features of every processor
        facts.append(binding.get_host_cpu_features().flatten())
    for setting in ("BOUNDSCHECK", "CPU_FEATURES", "CPU_NAME", "ENABLE_AVX", "OPT"):
        facts.append(os.environ.get(f"NUMBA_{setting}"))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]
