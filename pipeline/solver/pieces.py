"""Cuts a count by value into pieces of similar cost."""

from math import ceil
from typing import NamedTuple

from pipeline.engine.by_value.leaders import Stint
from pipeline.engine.by_value.needs import Share
from pipeline.solver.by_value import value_costs
from pipeline.solver.request import Census

AIMED_PIECES = 24
"""More would keep more workers busy, but each piece has a fixed cost."""


class Piece(NamedTuple):
    """The unit of work that goes to a worker, and that a run's saved counts either have or lack."""

    target: int
    stints: tuple[Stint, ...]
    seconds: float  # an estimate


def plan_pieces(census: Census) -> list[Piece]:
    """The pieces, in an order that mixes the kinds of work evenly, so that early ones foretell the rest."""
    by_value = value_costs(census)
    least_seconds, most_seconds = census.options.piece_seconds
    aim = min(max(by_value.seconds / AIMED_PIECES, least_seconds), most_seconds)
    small: list[tuple[list[Stint], float]] = [([], 0)]
    shares: list[tuple[list[Stint], float]] = []
    for size in by_value.walk_seconds:
        for stint, seconds in by_value.stint_seconds(size).items():
            if (count := ceil(seconds / aim)) > 1:
                shares += [([stint._replace(share=Share(i, count))], seconds / count) for i in range(count)]
            elif small[-1][1] + seconds <= aim:
                small[-1] = [*small[-1][0], stint], small[-1][1] + seconds
            else:
                small.append(([stint], seconds))
    shares.sort(key=lambda piece: (piece[0][0].share.number + 0.5) / piece[0][0].share.of)
    # So that workers end together, the shortest come last. Other whole stints come first, as they vary most.
    small.sort(key=lambda piece: -piece[1])
    longer = sum(seconds > aim / 2 for _, seconds in small)
    ordered = small[:longer] + shares + small[longer:]
    return [Piece(target, tuple(own), seconds) for target in census.targets for own, seconds in ordered]
