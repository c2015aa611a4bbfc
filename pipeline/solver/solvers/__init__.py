"""The solvers. Each is a `Solver`, which `solutions` describes.

deck      many hands of whole numbers, which share one set of `tables`
hand      any hand that has cores, with tables of its own. It takes over what a deck's tables cannot serve
general   any rules and any numbers, without counts
staged    games with a house operation or a negative number. It divides the puzzles among the solvers above
"""

from pipeline.game.cards import Value
from pipeline.game.puzzle import Puzzle
from pipeline.solver.options import SolverOptions
from pipeline.solver.solutions import Solver
from pipeline.solver.solvers.general import GeneralSolver
from pipeline.solver.solvers.staged import StagedSolver
from pipeline.solver.standalone import StandaloneSolver


def solver_for_puzzle(puzzle: Puzzle, options: SolverOptions, results: tuple[Value, ...] = ()) -> Solver:
    """The solver for a single puzzle. `results` are numbers in the hand that earlier steps have made."""
    if puzzle.has_cores:
        return StandaloneSolver(options)
    return StagedSolver(StandaloneSolver(options), GeneralSolver(options, results))
