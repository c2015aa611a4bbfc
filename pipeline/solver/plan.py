"""Plans a job: chooses its method and its backend. `batch/` reads the plan, and sends it to the workers."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pipeline.engine.runtime import notices
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array
from pipeline.game.spec import Spec
from pipeline.solver import costs
from pipeline.solver.backend_choice import KernelLoader, choose_backend, default_backend
from pipeline.solver.columns.base import Calculator
from pipeline.solver.columns.rows import calculators_for
from pipeline.solver.costs import SecondsArray
from pipeline.solver.methods.all_targets import AllTargets
from pipeline.solver.methods.base import BuildContext, MemoryEstimate, Method, choose_method, sample_hands
from pipeline.solver.methods.by_value import ByValue, CountingTaskRunner
from pipeline.solver.methods.per_hand import PerHand
from pipeline.solver.methods.staged import Staged
from pipeline.solver.methods.value_sets import ValueSets
from pipeline.solver.options import SolverOptions
from pipeline.solver.shards import FractionsCheck, ShardSolver

METHODS: tuple[type[Method], ...] = (ByValue, Staged, ValueSets, AllTargets, PerHand)
"""In order of preference. A job uses the first that can solve it and is worthwhile.

A method may delegate to later ones. `ByValue` must stay first, so that none delegates to it: `batch/` runs
the counting phase only if it is the plan's own method.
"""


def make_plan(
    spec: Spec,
    options: SolverOptions = SolverOptions(),
    share_left: float = 1,
    uncounted: tuple[Spec, ...] | None = None,
) -> "Plan":
    """Plan a job, or what is left of it. `Method` describes the last two arguments.

    The plan assumes that compiling is worthwhile. `Plan.for_workers` checks that, once the workers are known.
    """
    names = [method.name for method in METHODS]
    if options.method and options.method not in names:
        raise ValueError(f"there is no method {options.method!r}: choose from {', '.join(names)}")
    return Plan(choose_method(METHODS, spec, options, share_left, uncounted), default_backend(options))


@dataclass(frozen=True)
class Plan:
    """How a job is computed. It combines the method's estimates and kernels with those of the columns."""

    method: Method
    backend: Backend

    @property
    def spec(self) -> Spec:
        return self.method.spec

    @property
    def options(self) -> SolverOptions:
        """The options for the workers. If the job is interpreted, no part of it may compile."""
        options = self.method.options
        return options if self.backend.compiled else replace(options, backend=Backend.INTERPRETED)

    @property
    def by_value(self) -> ByValue | None:
        """The method, if it has a counting phase that must finish before any shard is computed."""
        return self.method if isinstance(self.method, ByValue) else None

    @property
    def _calculators(self) -> list[Calculator]:
        return calculators_for(self.spec.columns)

    # Compiling

    def for_workers(self, workers: int) -> "Plan":
        """Return the plan for some local workers. It is interpreted if they would finish sooner that way."""
        spec, method = self.spec, self.method
        seconds = method.interpreted_seconds()
        for calculator in self._calculators:
            seconds += spec.sum_over_hands(partial(calculator.interpreted_seconds, spec))
        seconds = max(seconds * method.share_left / max(workers, 1), method.interpreted_build_seconds())
        kernels = [loader.kernel for loader in self.kernels]
        return replace(self, backend=choose_backend(self.options, kernels, seconds))

    @property
    def kernels(self) -> list[KernelLoader]:
        """The large kernels that the job runs compiled, with the slowest to compile first."""
        if not self.backend.compiled:
            return []
        kernels = self.method.kernels() + [each.kernel for each in self._calculators if each.kernel]
        return sorted(dict.fromkeys(kernels), key=lambda loader: -loader.compile_seconds)

    def announce_compiling(self, workers: int) -> None:
        """Tell the user how long some workers will take to compile the kernels, unless all are cached."""
        notices.announce([loader.kernel for loader in self.kernels], workers=workers)

    def mark_announced(self) -> None:
        """In a worker, record that the command has announced the compiling, so that it is said only once."""
        notices.mark_announced([loader.kernel for loader in self.kernels])

    # Estimates

    def hand_seconds(self, size: int) -> tuple[Array, SecondsArray]:
        """Return the `ranks` of a `HandSample`, and the estimated time of each of its hands."""
        ranks, hands = sample_hands(self.spec.deck, size)
        column_seconds = sum(calculator.seconds(self.spec, size) for calculator in self._calculators)
        return ranks, self.method.hand_seconds(hands) + column_seconds

    def target_seconds(self, size: int) -> SecondsArray:
        """Return `Method.target_seconds`, for an average hand of the deck."""
        share = costs.distinct_subset_share(sample_hands(self.spec.deck, size).hands).mean()
        return self.method.target_seconds(size) * float(share)

    def solutions_per_row(self, size: int) -> float:
        return costs.solutions_per_row(size, self.spec.rules)

    def memory(self) -> MemoryEstimate:
        shared, per_worker = self.method.memory()
        for_columns = (calculator.worker_bytes(self.spec, self.options) for calculator in self._calculators)
        return MemoryEstimate(shared, max(per_worker, *for_columns))

    # In a worker

    def build_solver(self, folder: Path | None = None, threads: int = 1) -> ShardSolver:
        """Build the tables. Processes that pass the same folder share one copy of them."""
        for loader in self.kernels:  # now, so that no shard's time includes it
            loader.load()
        solver = self.method.build(self._context(folder, threads))
        return ShardSolver(self.spec, FractionsCheck(solver) if self.method.counts_give_verdicts else solver)

    def build_counter(self, folder: Path | None = None, threads: int = 1) -> CountingTaskRunner:
        """Like `build_solver`, for the counting phase."""
        assert self.by_value
        return self.by_value.build_counter(self._context(folder, threads))

    def _context(self, folder: Path | None, threads: int) -> BuildContext:
        return BuildContext(self.backend, self.options, folder, threads)
