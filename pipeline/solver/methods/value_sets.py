"""For a job that needs only verdicts, for many targets: compute the set of values that each hand makes.

The general solver does this. It keeps no counts and no derivations, so it is faster than the other methods.
"""

from bisect import bisect_right

import numpy as np

from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.values import DOUBLE_BOUNDS
from pipeline.solver.backend_choice import KernelLoader
from pipeline.solver.costs import MAX_TABLE_BYTES, SMALL_CORE, SecondsArray, typical_span
from pipeline.solver.general import costs
from pipeline.solver.general.solver import VERDICTS_KERNEL, GeneralSolver
from pipeline.solver.methods.base import BuildContext, MemoryEstimate, Method
from pipeline.solver.solutions import Solver

VERDICT_ROW_SECONDS = 0.3e-6  # to build one row, which has no solution

MIN_NEW_TABLE_SHARE = 0.08
"""Consecutive hands share most of their tables. The more hands, the fewer each builds, down to this share."""


class ValueSets(Method):
    name = "value_sets"

    def can_solve(self) -> bool:
        return self.spec.has_cores and not self.must_count and not self.spec.columns.listed

    def is_worthwhile(self) -> bool:
        deck, size, targets = self.spec.deck, self.spec.sizes[-1], self.spec.targets
        return (
            size > 1
            and (costs.has_many_targets(size, len(targets)) or self._has_many_high_targets())
            and self._precomputed_bytes() <= MAX_TABLE_BYTES
            and DOUBLE_BOUNDS.allows(deck.highest(size), 1, targets[-1:])
        )

    def kernels(self) -> list[KernelLoader]:
        return [VERDICTS_KERNEL]

    def build(self, context: BuildContext) -> Solver:
        if not self._precomputes:
            return GeneralSolver(context.options)
        spec = self.spec
        arguments = context.options, context.backend, spec.deck, spec.sizes[-1], self.solved_rules
        solver: Solver = context.build_shared(sets=lambda _: GeneralSolver.for_deck(*arguments))[0]
        return solver

    def hand_seconds(self, hands: Array) -> SecondsArray:
        size, targets = hands.shape[1], len(self.spec.targets)
        seconds = costs.verdict_seconds(size, targets, self.solved_rules)
        if not costs.uses_forward_pass(size, targets):
            seconds *= max(self.spec.deck.count_hands(size) ** -0.5, MIN_NEW_TABLE_SHARE)
        return np.full(len(hands), seconds + targets * VERDICT_ROW_SECONDS)

    def target_seconds(self, size: int) -> SecondsArray:
        return costs.target_search_seconds(size, self.spec.targets, self.solved_rules)

    def interpreted_seconds(self) -> float:
        targets, rules = len(self.spec.targets), self.solved_rules
        return self.spec.sum_over_hands(lambda size: costs.interpreted_verdict_seconds(size, targets, rules))

    def memory(self) -> MemoryEstimate:
        per_worker = costs.verdict_bytes(self.spec.sizes[-1], self.solved_rules, self.options.max_hand_bytes)
        return MemoryEstimate(self._precomputed_bytes(), per_worker)

    def _has_many_high_targets(self) -> bool:
        """Return whether many targets need a large core, for which a search per row takes long."""
        size, targets = self.spec.sizes[-1], self.spec.targets
        n_high = len(targets) - bisect_right(targets, typical_span(SMALL_CORE))
        uses_bitsets = size > costs.MAX_FORWARD_PASS_SIZE and not self.solved_rules.fractions
        return uses_bitsets and n_high >= 4**size // 512

    @property
    def _precomputes(self) -> bool:
        """Whether the values of the whole deck's smaller multisets are computed first, for a forward pass."""
        return 1 < self.spec.sizes[-1] <= costs.MAX_FORWARD_PASS_SIZE

    def _precomputed_bytes(self) -> float:
        if not self._precomputes:
            return 0
        size = self.spec.sizes[-1] - 1
        values = self.spec.deck.count_hands(size) * costs.typical_values(size, self.solved_rules)
        return costs.value_bytes(values)
