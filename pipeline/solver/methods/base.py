"""The interface of a method, and the rule that chooses one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array, Hands
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.limits import MAX_SIZE
from pipeline.solver.backend_choice import KernelLoader
from pipeline.solver.costs import INTERPRETED_SLOWDOWN, SecondsArray
from pipeline.solver.options import SolverOptions
from pipeline.solver.solutions import Solver

MAX_SAMPLED_HANDS = 20_000


class MemoryEstimate(NamedTuple):
    """In bytes. Estimates err on the high side, because too many workers would exhaust the memory."""

    shared: float = 0  # once on each machine
    per_worker: float = 0


@dataclass(frozen=True)
class BuildContext:
    """How a worker builds its solver.

    Attributes:
        options: The options for the solver. If the job is interpreted, they forbid compiling.
        folder: Where the workers of one machine share their tables. None if there is only one worker.
        threads: The number of threads that may build the tables.
    """

    backend: Backend
    options: SolverOptions = SolverOptions()
    folder: Path | None = None
    threads: int = 1

    def build_shared(self, **builders: Callable[[Allocator], object]) -> list[Any]:
        """Return each builder's result. Only the first worker runs it, and the others map its arrays."""
        if not (self.folder and self.backend.compiled):  # the interpreter's lists cannot be mapped
            return [build(self.backend.allocator) for build in builders.values()]
        from pipeline.solver.shared_tables import build_once  # here, as `solve` need not import file locks

        return build_once(self.folder, **builders)


@dataclass(frozen=True)
class Method(ABC):
    """An algorithm, applied to one job. Creating one is cheap, and it is sent to the workers by pickling.

    A subclass sets `name` and implements the five abstract methods. The others have defaults.

    Attributes:
        fallbacks: The methods after this one in `plan.METHODS`. It may delegate part of the job to them.
        share_left: The share of the rows that are still to be solved, if a run is resumed or reuses others.
        uncounted: The parts of the job that lack counts, or None if all of it does. The requests for any
            other rows will come with their counts.
    """

    name: ClassVar[str]  # in snake case. `SolverOptions.method` takes it

    spec: Spec
    options: SolverOptions = SolverOptions()
    fallbacks: Sequence[type["Method"]] = ()
    share_left: float = 1
    uncounted: tuple[Spec, ...] | None = None

    @abstractmethod
    def can_solve(self) -> bool:
        """Return whether this method gives correct rows for the job."""

    @abstractmethod
    def is_worthwhile(self) -> bool:
        """Return whether it should be faster than the fallbacks. This is asked only if it `can_solve`."""

    @abstractmethod
    def hand_seconds(self, hands: Array) -> SecondsArray:
        """Estimate the compiled time for the rows of each of some hands of one size. This sizes shards."""

    @abstractmethod
    def kernels(self) -> list[KernelLoader]:
        """Return the large kernels that it runs, which the workers compile in parallel beforehand."""

    @abstractmethod
    def build(self, context: BuildContext) -> Solver:
        """Build the solver. Each worker does this once, and uses the solver for all its shards."""

    def target_seconds(self, size: int) -> SecondsArray:
        """Estimate the time that each target adds for a hand. It is 0 if targets are not solved one by one.

        A job with few hands uses this to divide one hand among several shards.
        """
        return np.zeros(len(self.spec.targets))

    def memory(self) -> MemoryEstimate:
        """Estimate the memory of the tables, which limits `workers: auto`."""
        return MemoryEstimate()

    def build_seconds(self) -> float:
        """Estimate the compiled time for `build`."""
        return 0

    def interpreted_seconds(self) -> float:
        """Estimate the time for all rows in the interpreter, which decides whether the job is compiled.

        A method that is plain Python has no slowdown, so it should return `total_seconds` instead.
        """
        return INTERPRETED_SLOWDOWN * self.total_seconds()

    def interpreted_build_seconds(self) -> float:
        """Estimate the time for `build` in the interpreter. Unlike the rows, every worker repeats it."""
        return 0

    def total_seconds(self) -> float:
        """Return the sum of `hand_seconds` over the job, extrapolated from a sample."""
        samples = (sample_hands(self.spec.deck, size) for size in self.spec.sizes)
        return sum(float(self.hand_seconds(hands) @ np.diff(ranks)) for ranks, hands in samples)

    @property
    def label(self) -> str:
        """The name as the log and the dry run show it."""
        return self.name.replace("_", " ")

    @property
    def to_count(self) -> tuple[Spec, ...]:
        return (self.spec,) if self.uncounted is None else self.uncounted

    @property
    def counts_known(self) -> bool:
        """Whether the job has counts, and every request will come with them."""
        return self.spec.counted and not self.to_count

    @property
    def counts_give_verdicts(self) -> bool:
        """Whether known counts leave its solver only to find which rows need fractions.

        They do not if it must list solutions, or compute `nearest`, which asks about other targets.
        """
        columns = self.spec.columns
        return self.counts_known and not columns.listed and "nearest" not in columns

    @property
    def solved_rules(self) -> Rules:
        """The rules that its solver must follow."""
        return replace(self.spec.rules, fractions=False) if self.counts_give_verdicts else self.spec.rules

    @property
    def must_count(self) -> bool:
        """Whether the solver has to count distinct solutions."""
        return self.spec.counted and not self.counts_known


def choose_method(
    methods: Sequence[type[Method]],
    spec: Spec,
    options: SolverOptions,
    share_left: float = 1,
    uncounted: tuple[Spec, ...] | None = None,
) -> Method:
    """Return the first method that can solve the job and is worthwhile, unless the options name another."""
    candidates = [
        method(spec, options, methods[index + 1 :], share_left, uncounted)
        for index, method in enumerate(methods)
    ]
    capable = [method for method in candidates if method.can_solve()]
    forced = [method for method in capable if method.name == options.method]
    return forced[0] if forced else next(method for method in capable if method.is_worthwhile())


class HandSample(NamedTuple):
    """Evenly spaced hands of one size. Hand i stands for the ranks from `ranks[i]` up to `ranks[i + 1]`."""

    ranks: Array
    hands: Array


@lru_cache(2 * MAX_SIZE)
def sample_hands(deck: Deck, size: int) -> HandSample:
    hands = Hands(deck.copies_up_to(size), size)
    count = min(len(hands), MAX_SAMPLED_HANDS)
    ranks = np.arange(count + 1) * len(hands) // count
    return HandSample(ranks, np.asarray(deck.cards)[hands.at(ranks[:-1])])
