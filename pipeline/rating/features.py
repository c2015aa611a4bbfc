"""The features that make a solution easy or hard to spot. Each function is named after its key in WEIGHTS."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log, prod

from pipeline.game.cards import Value
from pipeline.game.expression import Expression
from pipeline.rating.cores import CARD, PRODUCT, SUM, FlatNode, extract_core, magnitude

MAX_CARD = 13
MAX_STEP = 200
"""Larger numbers are clamped to these, because the calibration data has nothing much larger."""


def _nodes(core: FlatNode, kind: str) -> list[FlatNode]:
    return [node for node in core.walk() if node.kind == kind]


def _inner_steps(core: FlatNode) -> list[FlatNode]:
    return [node for node in core.walk()[1:] if node.kind != CARD]


def _clamped_log(value: Value) -> float:
    return log(min(max(value, 1), MAX_STEP))


def _divides(value: Value, target: Value) -> bool:
    return value != 0 and target % value == 0


def cards(core: FlatNode) -> float:
    """Count the cards in the core."""
    return len(_nodes(core, CARD))


def ones(core: FlatNode) -> float:
    """Count the 1s in the core."""
    return sum(card.value == 1 for card in _nodes(core, CARD))


def repeats(core: FlatNode) -> float:
    """Count the cards in the core that repeat an earlier one."""
    used = _nodes(core, CARD)
    return len(used) - len(set(used))


def stray_steps(core: FlatNode) -> float:
    """Count the inner sums and products that do not divide the target."""
    return sum(not _divides(step.value, core.value) for step in _inner_steps(core))


def inner_sums(core: FlatNode) -> float:
    """Add up the logarithms of the inner sums."""
    return sum(_clamped_log(step.value) for step in _inner_steps(core) if step.kind == SUM)


def strides(core: FlatNode) -> float:
    """Add up the logarithm of each sum's smallest term, or smallest gap between terms of opposite sign."""
    total = 0.0
    for node in _nodes(core, SUM):
        gaps = [magnitude(plus.value - minus.value) for plus in node.plain for minus in node.inverse]
        total += _clamped_log(min(gaps + [term.value for term in node.operands]))
    return total


def overshoots(core: FlatNode) -> float:
    """Count the terms that the outermost sum subtracts."""
    return len(core.inverse) if core.kind == SUM else 0


def common_factor(core: FlatNode) -> float:
    """Return whether the terms of the outermost sum share a factor, as in `8*(11-7)-8`."""
    if core.kind != SUM or all(term.kind == CARD for term in core.operands):
        return 0
    factors = [{factor for factor in term.plain or [term] if factor.kind == CARD} for term in core.operands]
    return bool(set.intersection(*factors))


def nested_products(core: FlatNode) -> float:
    """Return whether the outermost product contains a product other than 1, as in `3*(3*5-7)`."""
    return core.kind == PRODUCT and any(s.kind == PRODUCT and s.value != 1 for s in _inner_steps(core))


def divisions(core: FlatNode) -> float:
    """Count the divisions, except those in a product that equals 1."""
    return sum(len(node.inverse) for node in _nodes(core, PRODUCT) if node.value != 1)


def split_divisor(core: FlatNode) -> float:
    """Return whether a product's divisor divides none of its factors alone, as in `9*(7+9)/6`."""
    return any(
        len(node.plain) > 1
        and not any(_divides(prod(each.value for each in node.inverse), top.value) for top in node.plain)
        for node in _nodes(core, PRODUCT)
        if node.inverse
    )


def fractions(core: FlatNode) -> float:
    """Return whether any inner sum or product is not an integer."""
    return any(step.value.denominator != 1 for step in _inner_steps(core))


def mixed_leftover(leftover: Sequence[Value]) -> float:
    """Return whether the leftover cards differ, as in `3*8*(11-10)`, so that they do not simply cancel."""
    return len(set(leftover)) > 1


def base(hand: Sequence[Value], target: Value) -> float:
    """Return 1, for the model's intercept."""
    return 1


def leads(hand: Sequence[Value], target: Value) -> float:
    """Count the distinct cards above 1 that divide the target, since a player is tempted to try each."""
    return sum(card > 1 and _divides(card, target) for card in set(hand))


def mean_card(hand: Sequence[Value], target: Value) -> float:
    """Return the mean of the hand's cards."""
    return float(sum(min(card, MAX_CARD) for card in hand) / len(hand))


_CORE_FEATURES = (
    cards,
    ones,
    repeats,
    stray_steps,
    inner_sums,
    strides,
    overshoots,
    common_factor,
    nested_products,
    divisions,
    split_divisor,
    fractions,
)
_HAND_FEATURES = (base, leads, mean_card)
SOLUTION_FEATURE_NAMES = [feature.__name__ for feature in (mixed_leftover, *_CORE_FEATURES)]
FEATURE_NAMES = [*(feature.__name__ for feature in _HAND_FEATURES), *SOLUTION_FEATURE_NAMES]


def extract_features(
    solutions: Iterable[Expression], hand: Sequence[Value], target: Value
) -> list[tuple[float, ...]]:
    """Return one feature vector, ordered as `FEATURE_NAMES`, per distinct core among the solutions."""
    hand_features = [feature(hand, target) for feature in _HAND_FEATURES]
    return [(*hand_features, *row) for row in dict(map(solution_features, solutions)).values()]


def solution_features(solution: Expression) -> tuple[FlatNode, tuple[float, ...]]:
    """Return a solution's core, and the features that depend on the solution and not on its hand alone."""
    core = extract_core(solution)
    used, core_features = _analyse_core(core)
    leftover = [magnitude(node.value) for node in solution.walk() if not node.operator]
    for card in used:
        leftover.remove(card)
    return core, (mixed_leftover(leftover), *core_features)


@lru_cache(maxsize=1 << 14)  # neighbouring hands share most of their cores
def _analyse_core(core: FlatNode) -> tuple[list[Value], list[float]]:
    return [card.value for card in _nodes(core, CARD)], [feature(core) for feature in _CORE_FEATURES]
