"""The column `n_paths`. It has a kernel of its own, and asks nothing of a solver."""

from math import prod

import numpy as np

from pipeline.engine.runtime.backend import Backend
from pipeline.engine.search.paths import MAX_PAIR_HEIGHT, count_paths
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.values import height_of
from pipeline.solver.choice import paths_backend
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request


def column(rows: RowBuilder) -> Array:
    return np.concatenate([_paths_of(request, rows.solver.options) for request in rows.request.unpaired()])


def _paths_of(request: Request, options: SolverOptions) -> Array:
    """A hand that could overflow 64 bits is interpreted."""
    hands, room = request.hands, MAX_PAIR_HEIGHT // max(map(height_of, request.targets))
    fits = np.array([prod(map(height_of, hand)) < room for hand in hands.tolist()])
    paths = np.zeros((len(hands), request.rows_per_hand), np.int64)
    if fits.any():
        backend = paths_backend(options, request)
        paths[fits] = count_paths(backend, hands[fits].tolist(), request.targets, request.rules)
    if not fits.all():
        paths[~fits] = count_paths(Backend.INTERPRETED, hands[~fits].tolist(), request.targets, request.rules)
    return paths.ravel()
