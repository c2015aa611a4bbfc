"""For a job without cores: use the simplest rules that solve each puzzle.

As a result, a puzzle's solution and rating do not depend on the other puzzles in its request, and turning on
a house rule does not change them. There are three stages:

1. Puzzles that have cores under the *basic* rules, which lack house operations and signs, are solved under
   those, by one of the methods that list cores.
2. The other puzzles are solved under the basic rules too, by the general solver.
3. The general solver then tries the full rules on the puzzles that have no solution in whole numbers yet.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from pipeline.engine.output import UNSOLVABLE, WHOLE
from pipeline.engine.tables.multisets import Array
from pipeline.game.cards import Value
from pipeline.game.columns import ColumnSelection
from pipeline.game.expression import Expression
from pipeline.game.puzzle import Puzzle
from pipeline.game.spec import Spec
from pipeline.solver.backend_choice import COMPILED_CALL_SECONDS, KernelLoader
from pipeline.solver.costs import SecondsArray, distinct_subset_share, search_seconds
from pipeline.solver.general import costs
from pipeline.solver.general.solver import VERDICTS_KERNEL, GeneralSolver, can_use_value_sets, solving_kernel
from pipeline.solver.methods.base import BuildContext, MemoryEstimate, Method, choose_method
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request, RowMask
from pipeline.solver.solutions import Solutions, SolutionTexts, Solver
from pipeline.solver.standalone import StandaloneSolver

# For the general solver
TWO_CARD_SECONDS = 1e-6
ROW_SECONDS = 5e-6
INTERPRETED_SOLUTION_SECONDS = 200e-6


class Staged(Method):
    """Its estimates assume that every hand reaches the general solver."""

    name = "staged"

    def can_solve(self) -> bool:
        return not self.spec.has_cores

    def is_worthwhile(self) -> bool:
        return True

    @cached_property
    def first_stage(self) -> Method | None:
        """The method for the first stage. A job that lists no solutions skips it."""
        spec = self.spec
        deck, targets = spec.deck.without_negatives(), spec.targets[bisect_left(spec.targets, 0) :]
        sizes = tuple(size for size in spec.sizes if deck.cards and deck.count_hands(size))
        if not (sizes and targets and spec.columns.listed) or spec.rules.unpaired_operators:
            return None
        columns = ColumnSelection(spec.columns.solutions, spec.columns.options & {"difficulty"})
        unsigned = Spec(deck, sizes, targets, spec.rules.basic, columns)
        return choose_method(self.fallbacks, unsigned, self.options)

    def kernels(self) -> list[KernelLoader]:
        spec = self.spec
        lowest_hand = Request(np.full((1, spec.sizes[-1]), spec.deck.cards[0]), spec.targets, spec.rules)
        if not spec.columns.listed and can_use_value_sets(lowest_hand):
            return [VERDICTS_KERNEL]
        kernels = [solving_kernel(size, spec.rules) for size in spec.sizes]
        return kernels + self.first_stage.kernels() if self.first_stage else kernels

    def build(self, context: BuildContext) -> Solver:
        first = self.first_stage.build(context) if self.first_stage else StandaloneSolver(context.options)
        return StagedSolver(first, GeneralSolver(context.options))

    def hand_seconds(self, hands: Array) -> SecondsArray:
        size, rules, targets = hands.shape[1], self.spec.rules, len(self.spec.targets)
        if costs.uses_backward_search(size, rules):
            searches = self.target_seconds(size).sum() * distinct_subset_share(hands).mean()
            seconds = np.full(len(hands), COMPILED_CALL_SECONDS + searches)
        else:
            growth: float = costs.SOLVE_TIME_GROWTH * (1 + len(rules.house_operations))
            if targets == 1 and not rules.house_operations:  # the kernel can then stop early
                growth /= 2
            seconds = np.full(len(hands), TWO_CARD_SECONDS * growth ** (size - 2) + targets * ROW_SECONDS)
        unsigned = hands[:, 0] >= 0
        if self.first_stage and unsigned.any():
            seconds[unsigned] += self.first_stage.hand_seconds(hands[unsigned])
        return seconds

    def target_seconds(self, size: int) -> SecondsArray:
        spec, rules = self.spec, self.spec.rules
        if not (spec.columns.listed or rules.house_operations or rules.signs):
            return costs.target_search_seconds(size, spec.targets, rules)
        if costs.uses_backward_search(size, rules):
            return np.full(len(spec.targets), search_seconds(size, size // 2, rules))
        return super().target_seconds(size)

    def interpreted_seconds(self) -> float:
        spec, total = self.spec, self.first_stage.interpreted_seconds() if self.first_stage else 0
        for size in spec.sizes:
            listing = INTERPRETED_SOLUTION_SECONDS * len(spec.targets) * min(spec.columns.listed, size**2)
            solving = costs.interpreted_solve_seconds(size, spec.rules)
            total += spec.deck.count_hands(size) * (solving + listing)
        return total

    def interpreted_build_seconds(self) -> float:
        return self.first_stage.interpreted_build_seconds() if self.first_stage else 0

    def memory(self) -> MemoryEstimate:
        size = self.spec.sizes[-1]
        values = costs.table_values(size, size - 1, self.spec.rules)
        per_worker = min(costs.value_bytes(values, with_derivations=True), self.options.max_hand_bytes)
        return MemoryEstimate(self.first_stage.memory().shared if self.first_stage else 0, per_worker)


@dataclass(frozen=True)
class StagedSolver:
    """A `Solver` for requests without cores. Only the rows that `first_stage` solves get counts."""

    first_stage: Solver
    general_solver: GeneralSolver

    @property
    def options(self) -> SolverOptions:
        return self.general_solver.options

    def solve(self, request: Request, max_solutions: int, with_counts: bool = False) -> Solutions:
        if max_solutions == 0:  # every solver gives the same verdicts
            return self.general_solver.solve(request, max_solutions)
        basic = replace(request, rules=request.rules.basic)
        has_cores = basic.rows_with_cores
        solutions = Solutions.from_verdicts(np.full(request.rows, UNSOLVABLE))
        solve_first = partial(self.first_stage.solve, max_solutions=max_solutions, with_counts=with_counts)
        solutions = _fill_rows(solutions, basic, has_cores, solve_first)
        # For the largest hands under a house operation, the second stage would cost more than the third.
        is_backward = partial(costs.uses_backward_search, request.size)
        if is_backward(request.rules) == is_backward(basic.rules):
            solve_second = partial(self.general_solver.solve, max_solutions=max_solutions)
            solutions = _fill_rows(solutions, basic, ~has_cores, solve_second)
        return self._apply_house_rules(request, solutions)

    def _apply_house_rules(self, request: Request, solutions: Solutions) -> Solutions:
        """A row that has a solution keeps it, but a house rule may remove its need for fractions."""
        pending, rules = solutions.verdicts != WHOLE, request.rules
        if not rules.house_operations:
            can_need_signs = request.signed_rows | rules.can_need_negatives(signed=False)
            pending &= can_need_signs & rules.signs
        if not pending.any():
            return solutions
        covering, rows = request.covering(pending)
        with_house_rules = self.general_solver.solve(covering, 1)
        unsolved = np.flatnonzero(~solutions.solvable[rows])
        solutions = solutions.with_rows(rows[unsolved], with_house_rules.take(unsolved))
        solutions.verdicts[rows] = with_house_rules.verdicts
        return solutions

    def format_solutions(self, solutions: Solutions, hands: HandArray) -> SolutionTexts:
        return self.general_solver.format_solutions(solutions, hands)


def _fill_rows(
    solutions: Solutions, request: Request, selected: RowMask, solve: Callable[[Request], Solutions]
) -> Solutions:
    """Return `solutions`, with the selected rows of the request replaced by the result of `solve`."""
    if selected.all():
        return solve(request)
    if not selected.any():
        return solutions
    covering, rows = request.covering(selected)
    kept = np.flatnonzero(selected[rows])
    return solutions.with_rows(rows[kept], solve(covering).take(kept))


def solver_for_puzzle(
    puzzle: Puzzle, options: SolverOptions, intermediate_results: tuple[Value, ...] = ()
) -> Solver:
    """Return the solver for a single puzzle. It needs no plan, as the rules leave no choice of method."""
    if puzzle.has_cores:
        return StandaloneSolver(options)
    return StagedSolver(StandaloneSolver(options), GeneralSolver(options, intermediate_results))


def first_solutions(
    puzzle: Puzzle,
    count: int,
    options: SolverOptions = SolverOptions(),
    intermediate_results: tuple[Value, ...] = (),
) -> list[Expression]:
    """Return up to `count` solutions of a single puzzle, in their stored order."""
    solver = solver_for_puzzle(puzzle, options, intermediate_results)
    return solver.solve(Request.from_puzzle(puzzle), count).expressions(0, puzzle.hand, count)
