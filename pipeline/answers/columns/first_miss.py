"""The column `first_miss`. No target comes into it, and the general solver finds it under any rules."""

from functools import lru_cache

import numpy as np

from pipeline.answers.columns.rows import Rows
from pipeline.answers.policy import Policy
from pipeline.answers.solvers.general import GeneralSolver
from pipeline.engine.tables.multisets import Array
from pipeline.game.cards import Hand
from pipeline.game.rules import Rules


def column(rows: Rows) -> Array:
    request, policy = rows.request, rows.solver.policy
    if len(request.hands) == 1:
        return np.repeat(_of_one_hand(request.puzzle(0).hand, request.rules, policy), request.width)
    return np.repeat(GeneralSolver(policy).first_misses(request.hands, request.rules), request.width)


@lru_cache(maxsize=1)
def _of_one_hand(hand: Hand, rules: Rules, policy: Policy) -> list[int]:
    """It is kept for the next shard, as a job may cut a hand into many."""
    return GeneralSolver(policy).first_misses(np.array([hand]), rules)
