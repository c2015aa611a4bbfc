"""Where compiled kernels and templates are kept between runs."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path | None:
    """Return None without a home directory, as in a container that runs under an arbitrary user id."""
    try:
        return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("census24"))
    except RuntimeError:
        return None
