"""An exact, fast census of the 24 game.

The names in `__all__` are the public interface. Each is imported when first used, so that looking up
an answer does not load the compiler.
"""

import importlib
from typing import TYPE_CHECKING, Any

from pipeline.errors import InputError, PipelineError, TimeLimitError
from pipeline.game.rules import Rules
from pipeline.version import __version__ as __version__

if TYPE_CHECKING:
    from pipeline.batch.config import load_config
    from pipeline.batch.running import run
    from pipeline.checker import check
    from pipeline.datasets.annotate.frame import annotate
    from pipeline.datasets.deal.frame import deal
    from pipeline.library.lookup import Library
    from pipeline.solver import difficulty, hint, solve
    from pipeline.store.frames import read_run

__all__ = [
    "InputError",
    "Library",
    "PipelineError",
    "Rules",
    "TimeLimitError",
    "annotate",
    "check",
    "deal",
    "difficulty",
    "hint",
    "load_config",
    "read_run",
    "run",
    "solve",
]

_HOMES = {
    "Library": "library.lookup",
    "annotate": "datasets.annotate.frame",
    "check": "checker",
    "deal": "datasets.deal.frame",
    "difficulty": "solver",
    "hint": "solver",
    "load_config": "batch.config",
    "read_run": "store.frames",
    "run": "batch.running",
    "solve": "solver",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
