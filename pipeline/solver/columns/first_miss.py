"""The column `first_miss`. No target comes into it, and the general solver finds it under any rules."""

from functools import lru_cache

import numpy as np

from pipeline.engine.tables.multisets import Array
from pipeline.game.cards import Hand
from pipeline.game.rules import Rules
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.options import SolverOptions
from pipeline.solver.solvers.general import GeneralSolver


def column(rows: RowBuilder) -> Array:
    request, options = rows.request, rows.solver.options
    if len(request.hands) == 1:
        return np.repeat(_of_one_hand(request.puzzle(0).hand, request.rules, options), request.rows_per_hand)
    return np.repeat(GeneralSolver(options).first_misses(request.hands, request.rules), request.rows_per_hand)


@lru_cache(maxsize=1)
def _of_one_hand(hand: Hand, rules: Rules, options: SolverOptions) -> list[int]:
    """It is kept for the next shard, as a job may cut a hand into many."""
    return GeneralSolver(options).first_misses(np.array([hand]), rules)
