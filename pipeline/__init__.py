"""An exact, fast census of the 24 game.

The names in `__all__` are the public interface. Each is imported when first used, so that looking up
an answer does not load the compiler.
"""

import importlib
from typing import TYPE_CHECKING, Any

from pipeline.errors import PipelineError
from pipeline.game.rules import Rules

if TYPE_CHECKING:
    from pipeline.batch.config import load_config
    from pipeline.batch.running import run
    from pipeline.checker import check
    from pipeline.engine.solving import solve
    from pipeline.library.lookup import Library
    from pipeline.rating import difficulty

__all__ = ["Library", "PipelineError", "Rules", "check", "difficulty", "load_config", "run", "solve"]

_HOMES = {
    "Library": "library.lookup",
    "check": "checker",
    "difficulty": "rating",
    "load_config": "batch.config",
    "run": "batch.running",
    "solve": "engine.solving",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
