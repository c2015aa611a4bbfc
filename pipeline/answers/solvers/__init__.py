"""The three solvers. Each is a `Solver`, which `solutions` describes.

deck      many hands of whole numbers, which share one set of `tables`
hand      any hand that has cores, with tables of its own. It takes over what a deck's tables cannot serve
general   games without cores: those with a house operation or a negative number
"""

from pipeline.answers.policy import Policy
from pipeline.answers.solvers.general import GeneralSolver
from pipeline.answers.solvers.hand import HandSolver
from pipeline.game.puzzle import Puzzle


def solver_of(puzzle: Puzzle, policy: Policy) -> HandSolver | GeneralSolver:
    """The solver for a puzzle that is on its own."""
    return HandSolver(policy) if puzzle.has_cores else GeneralSolver(policy)
