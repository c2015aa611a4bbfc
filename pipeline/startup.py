"""Start-up settings for the processes that census24 owns: commands and workers."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def use_one_blas_thread() -> None:
    """Call this before NumPy is imported, as each worker would otherwise start a thread for every core.

    threadpoolctl can limit OpenBLAS later, but not Apple's Accelerate, which NumPy uses on macOS.
    """
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")


class _NoPandas:
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("pandas is hidden, to save the time of importing it", name=name)


@contextmanager
def pandas_hidden() -> Iterator[None]:
    """Stop Arrow from importing pandas, which it does only to test whether a list is a Series.

    That import would add a fifth to the time of the main job. Without pandas, Arrow cannot convert times in
    nanoseconds, so do not use this while reading a user's Parquet file.
    """
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
