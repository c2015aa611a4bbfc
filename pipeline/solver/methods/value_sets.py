"""For a job that needs only verdicts, for many targets: compute the set of values that each hand makes.

The general solver does this. It keeps no counts and no derivations, so it is faster than the other methods.
If the counts are known, they give the verdicts, and the sets only decide which rows need fractions.
"""

from dataclasses import replace

import numpy as np

from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.values import DOUBLE_BOUNDS
from pipeline.game.rules import Rules
from pipeline.solver.backend_choice import KernelLoader
from pipeline.solver.costs import MAX_TABLE_BYTES, ROW_SECONDS, SecondsArray
from pipeline.solver.general import costs
from pipeline.solver.general.solver import VERDICTS_KERNEL, GeneralSolver
from pipeline.solver.methods.base import BuildContext, MemoryEstimate, Method
from pipeline.solver.solutions import Solver


class ValueSets(Method):
    name = "value_sets"

    def can_solve(self) -> bool:
        return self.spec.has_cores and not self.must_count and not self.spec.columns.listed

    def is_worthwhile(self) -> bool:
        deck, size, targets = self.spec.deck, self.spec.sizes[-1], self.spec.targets
        return (
            size > 1
            and costs.has_many_targets(size, len(targets))
            and self._precomputed_bytes() <= MAX_TABLE_BYTES
            and DOUBLE_BOUNDS.allows(deck.highest(size), 1, targets[-1:])
        )

    def kernels(self) -> list[KernelLoader]:
        return [VERDICTS_KERNEL]

    def build(self, context: BuildContext) -> Solver:
        if not self._precomputes:
            return GeneralSolver(context.options)
        spec = self.spec
        arguments = context.options, context.backend, spec.deck, spec.sizes[-1], self._rules
        solver: Solver = context.build_shared(sets=lambda _: GeneralSolver.for_deck(*arguments))[0]
        return solver

    def hand_seconds(self, hands: Array) -> SecondsArray:
        targets = len(self.spec.targets)
        seconds = costs.verdict_seconds(hands.shape[1], targets, self._rules) + targets * ROW_SECONDS
        return np.full(len(hands), seconds)

    def target_seconds(self, size: int) -> SecondsArray:
        return costs.target_search_seconds(size, self.spec.targets, self._rules)

    def interpreted_seconds(self) -> float:
        spec = self.spec
        targets = len(spec.targets)
        return spec.sum_over_hands(lambda size: costs.interpreted_verdict_seconds(size, targets, self._rules))

    def memory(self) -> MemoryEstimate:
        per_worker = costs.verdict_bytes(self.spec.sizes[-1], self._rules, self.options.max_hand_bytes)
        return MemoryEstimate(self._precomputed_bytes(), per_worker)

    @property
    def _rules(self) -> Rules:
        """The most that the sets must allow. `nearest` asks about other targets, which have no counts."""
        only_whole = self.counts_known and "nearest" not in self.spec.columns
        return replace(self.spec.rules, fractions=False) if only_whole else self.spec.rules

    @property
    def _precomputes(self) -> bool:
        """Whether the values of the whole deck's smaller multisets are computed first, for a forward pass."""
        return 1 < self.spec.sizes[-1] <= costs.MAX_FORWARD_PASS_SIZE

    def _precomputed_bytes(self) -> float:
        if not self._precomputes:
            return 0
        size = self.spec.sizes[-1] - 1
        values = self.spec.deck.count_hands(size) * costs.typical_values(size, self._rules)
        return costs.value_bytes(values)
