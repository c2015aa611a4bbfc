"""What work costs, roughly. These figures choose between exact methods, and never affect a result."""

from math import comb
from typing import NamedTuple

from pipeline.engine.tables import MAX_CORES
from pipeline.game.rules import Rules


class Reach(NamedTuple):
    """How far a deck's tables go, as in `Tables`."""

    depth: int
    listed: int


def goes_forward(size: int, targets: int, rules: Rules) -> bool:
    if size > 6 or targets < 2:
        return False
    backward = 2**size + sum(2 * comb(size, k) * MAX_CORES[k] for k in range(1, size // 2 + 1))
    return targets * backward > MAX_CORES[size]
