"""The column `n_paths`. It has a kernel of its own, and does not use a solver."""

from math import prod

import numpy as np

from pipeline.engine.runtime.backend import Backend
from pipeline.engine.search.paths import MAX_PAIR_HEIGHT, count_paths, count_solver_paths
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.values import height_of
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.solver.backend_choice import KernelLoader, choose_backend
from pipeline.solver.columns.base import Calculator, SolvedRequest
from pipeline.solver.costs import probes
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request

PROBE_SECONDS = 30e-9

INTERPRETED_SLOWDOWN = 30
"""It is low because the kernel works with dictionaries on either backend."""


def _compute(solved: SolvedRequest) -> Array:
    return np.concatenate([_count(request, solved.solver.options) for request in solved.request.unpaired()])


def _count(request: Request, options: SolverOptions) -> Array:
    """Hands that could overflow 64 bits are interpreted."""
    hands, targets, rules = request.hands, request.targets, request.rules
    max_height = MAX_PAIR_HEIGHT // max(map(height_of, targets))
    fits = np.array([prod(map(height_of, hand)) < max_height for hand in hands.tolist()])
    paths = np.zeros((len(hands), len(targets)), np.int64)
    if fits.any():
        seconds = len(hands) * INTERPRETED_SLOWDOWN * _hand_seconds(request.size, len(targets), rules)
        backend = choose_backend(options, [count_solver_paths], seconds)
        paths[fits] = count_paths(backend, hands[fits].tolist(), targets, rules)
    if not fits.all():
        paths[~fits] = count_paths(Backend.INTERPRETED, hands[~fits].tolist(), targets, rules)
    return paths.ravel()


def _hand_seconds(size: int, targets: int, rules: Rules) -> float:
    return PROBE_SECONDS * probes(size, size // 2 + 1, rules) * (20 + targets)


def _job_hand_seconds(spec: Spec, size: int) -> float:
    return _hand_seconds(size, len(spec.targets), spec.rules)


def _load_kernel() -> None:
    count_paths(Backend.NATIVE, [[1]], [1], Rules())


CALCULATOR = Calculator(
    _compute,
    KernelLoader(count_solver_paths, _load_kernel),
    seconds=_job_hand_seconds,
    interpreted_seconds=lambda spec, size: INTERPRETED_SLOWDOWN * _job_hand_seconds(spec, size),
    max_fast_size=6,
)
