"""The column `first_miss`. It does not depend on the target, and is defined under any rules."""

from functools import lru_cache

import numpy as np

from pipeline.engine.general.verdicts import find_first_misses
from pipeline.engine.tables.multisets import Array
from pipeline.game.cards import Hand
from pipeline.game.rules import Rules
from pipeline.solver.backend_choice import ALWAYS_COMPILED, KernelLoader, choose_backend
from pipeline.solver.columns.base import Calculator, SolvedRequest
from pipeline.solver.general import costs, queries
from pipeline.solver.general.retries import Attempt
from pipeline.solver.general.solver import without_negatives
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request

FOUR_CARD_SECONDS = 20e-6
INTERPRETED_SLOWDOWN = 100


def first_misses(hands: HandArray, rules: Rules, options: SolverOptions = SolverOptions()) -> list[int]:
    signed = hands.min() < 0 and not rules.signs  # a lone minus can cancel a card's
    if not (rules.house_operations or rules.can_need_negatives(signed)):
        hands, rules = np.sort(abs(hands)), without_negatives(rules)
    seconds = len(hands) * INTERPRETED_SLOWDOWN * _hand_seconds(hands.shape[1], rules)
    backend = choose_backend(options, [find_first_misses], seconds)
    return queries.first_misses(Attempt(Request(hands, [1], rules), backend, options))


def _compute(solved: SolvedRequest) -> Array:
    request, options = solved.request, solved.solver.options
    if len(request.hands) == 1:
        misses = _cached_first_miss(request.puzzle(0).hand, request.rules, options)
    else:
        misses = first_misses(request.hands, request.rules, options)
    return np.repeat(misses, request.rows_per_hand)


@lru_cache(maxsize=1)
def _cached_first_miss(hand: Hand, rules: Rules, options: SolverOptions) -> list[int]:
    """The next shard may need it too, because a job can divide one hand among many shards."""
    return first_misses(np.array([hand]), rules, options)


def _hand_seconds(size: int, rules: Rules) -> float:
    growth = costs.VALUE_GROWTH[rules.fractions]
    return float(FOUR_CARD_SECONDS * (1 + len(rules.house_operations)) ** 3 * growth ** (size - 4))


def _load_kernel() -> None:
    first_misses(np.array([[1]]), Rules(), ALWAYS_COMPILED)


CALCULATOR = Calculator(
    _compute,
    KernelLoader(find_first_misses, _load_kernel),
    seconds=lambda spec, size: _hand_seconds(size, spec.rules),
    interpreted_seconds=lambda spec, size: INTERPRETED_SLOWDOWN * _hand_seconds(size, spec.rules),
    worker_bytes=lambda spec, options: costs.verdict_bytes(
        spec.sizes[-1], spec.rules, options.max_hand_bytes
    ),
    max_fast_size=5,
)
