"""The column `first_miss`. No target comes into it, and the general solver finds it under any rules."""

import numpy as np

from pipeline.answers.columns.rows import Rows
from pipeline.answers.solvers.general import GeneralSolver
from pipeline.engine.tables.multisets import Array


def column(rows: Rows) -> Array:
    request = rows.request
    return np.repeat(
        GeneralSolver(rows.solver.policy).first_misses(request.hands, request.rules), request.width
    )
