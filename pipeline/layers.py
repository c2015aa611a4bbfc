"""The order of the package's layers, and a digest of the source that each one can depend on."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent

LAYERS = (
    "cli",
    "server",
    "rewards",
    "datasets",
    "batch",
    "library",
    "tabular",
    "report",
    "store",
    "solver",
    "rating",
    "checker",
    "locales",
    "engine",
    "game",
)
"""A layer imports only from later ones, and from the top-level modules. A test enforces this."""


@cache
def source_digest(layer: str) -> str:
    """Return a hash of every Python file that a layer may import."""
    above = LAYERS[: LAYERS.index(layer)]
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py")):
        if name.partition("/")[0] not in above:
            # Reading it as text normalizes line endings, so that Windows and Linux machines agree.
            digest.update(f"{name}\0{(PACKAGE / name).read_text('utf-8')}\0".encode())
    return digest.hexdigest()[:12]
