"""Solves hands under any rules, and finds their nearest numbers. It does not count solutions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from pipeline.engine.general.backward_search import solve_general_backward
from pipeline.engine.general.forward_search import solve_general_forward
from pipeline.engine.general.store import ValueStore
from pipeline.engine.general.verdicts import decide_solvability
from pipeline.engine.output import UNSOLVABLE
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array
from pipeline.engine.text import expression_of
from pipeline.game.cards import Value
from pipeline.game.deck import Deck
from pipeline.game.expression import Expression
from pipeline.game.rules import Rules
from pipeline.limits import MAX_SIZE_WITHOUT_CORES, MAX_VALUE
from pipeline.solver.backend_choice import ALWAYS_COMPILED, KernelLoader, choose_backend
from pipeline.solver.general import costs, queries
from pipeline.solver.general.retries import Attempt
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solutions import Solutions, SolutionTexts, text_backend


@dataclass(frozen=True)
class GeneralSolver:
    """A thread-safe `Solver`. Each solution has as few house operations as possible.

    Attributes:
        intermediate_results: Numbers in each hand that a player's steps have made. They cannot be joined.
        precomputed: For some rules, the tables of the deck that all the hands come from.
        backend: The backend that built the precomputed tables.
    """

    options: SolverOptions = SolverOptions()
    intermediate_results: tuple[Value, ...] = ()
    precomputed: Mapping[Rules, ValueStore | None] = field(default_factory=dict)
    backend: Backend | None = None

    @classmethod
    def for_deck(
        cls, options: SolverOptions, backend: Backend, deck: Deck, size: int, rules: Rules
    ) -> "GeneralSolver":
        """Precompute tables for the verdicts of hands of up to `size` cards, with no negative numbers."""
        passes = _verdict_passes(rules, signed=False)
        precomputed = {each: queries.precompute_tables(backend, deck, size - 1, each) for each in passes}
        return cls(options, precomputed=precomputed, backend=backend)

    def solve(self, request: Request, max_solutions: int, with_counts: bool = False) -> Solutions:
        """The solutions of a row differ in more than order and brackets.

        A row has only one under a house rule, or if it is solved by the backward search.
        """
        solutions = self._solve(request, max_solutions)
        return solutions if request.counts is None else replace(solutions, counts=request.counts)

    def _solve(self, request: Request, max_solutions: int) -> Solutions:
        if max_solutions == 0 and can_use_value_sets(request):
            return Solutions.from_verdicts(np.concatenate(list(map(self._verdicts, request.unpaired()))))
        attempts, rules = self._attempts(request), request.rules
        best = Solutions.concatenate([queries.best_solutions(each, max_solutions > 0) for each in attempts])
        if max_solutions <= 1 or rules != rules.basic or costs.uses_backward_search(request.size, rules):
            return best
        every = Solutions.concatenate([queries.all_solutions(each) for each in self._attempts(request)])
        rows = []
        for row in range(request.rows):
            others = _sorted_solutions(list(dict.fromkeys(every.tokens_of(row))), request.puzzle(row).hand)
            rows.append(list(dict.fromkeys([*best.tokens_of(row), *others]))[:max_solutions])
        return Solutions.from_tokens(best.verdicts.tolist(), rows)

    def format_solutions(self, solutions: Solutions, hands: HandArray) -> SolutionTexts:
        return solutions.to_texts(text_backend(self.options, solutions), hands)

    def nearest(self, request: Request) -> list[int | None]:
        """Return, for each row, the whole number nearest to the target that the hand makes."""
        return [number for attempt in self._attempts(request) for number in queries.nearest_numbers(attempt)]

    def _verdicts(self, request: Request) -> Array:
        seconds = costs.interpreted_verdict_seconds(request.size, request.rows_per_hand, request.rules)
        seconds *= len(request.hands)
        backend = self.backend or choose_backend(self.options, [decide_solvability], seconds)
        # A row whose count is 0 needs no search, and the kernel skips any row that has a verdict.
        is_unsolvable = np.zeros(request.rows, bool) if request.counts is None else request.counts == 0
        verdicts = is_unsolvable.astype(np.int64)
        for rules in _verdict_passes(request.rules, request.signed):
            precomputed = self.precomputed.get(rules)
            attempt = Attempt(replace(request, rules=rules), backend, self.options, precomputed=precomputed)
            verdicts = queries.verdicts(attempt, verdicts)
        verdicts[is_unsolvable] = UNSOLVABLE
        if not request.rules.negatives and request.targets[0] < 0:
            # The forward pass does not apply that rule to the last step.
            verdicts[np.tile(np.array(request.targets) < 0, len(request.hands))] = 0
        return verdicts

    def _attempts(self, request: Request) -> Iterator[Attempt]:
        seconds = len(request.hands) * costs.interpreted_solve_seconds(request.size, request.rules)
        backend = choose_backend(self.options, [solving_kernel(request.size, request.rules).kernel], seconds)
        for part in request.unpaired():
            yield Attempt(part, backend, self.options, self.intermediate_results)


def can_use_value_sets(request: Request) -> bool:
    """Return whether the verdicts of a request can come from sets of values, without derivations."""
    rules = request.rules
    signs_matter = rules.signs and rules.can_need_negatives(request.signed)
    if request.size == 1 or rules.house_operations or signs_matter:
        return False
    is_whole = request.hands.dtype != object and set(map(type, request.targets)) == {int}
    return is_whole and max(-min(request.targets), *request.targets) <= 2 * MAX_VALUE


def without_negatives(rules: Rules) -> Rules:
    """Return rules that are quicker to search. They lose no solution, unless `can_need_negatives`."""
    return replace(rules, signs=False, negatives=False)


def _verdict_passes(rules: Rules, signed: bool) -> list[Rules]:
    """Return the rules of each pass. The first, in whole numbers, is quick and decides `needs_fractions`."""
    rules = rules if rules.can_need_negatives(signed) else without_negatives(rules)
    whole = replace(rules, fractions=False)
    return [whole, rules] if rules.fractions and "/" in rules.operators else [whole]


def _sorted_solutions(solutions: list[tuple[int, ...]], hand: Sequence[Value]) -> list[tuple[int, ...]]:
    """Put the solutions in whole numbers first, and within each group those with fewer cards."""
    cards = [Expression(Fraction(card)) for card in hand]
    return sorted(solutions, key=lambda tokens: (not expression_of(tokens, cards).is_whole(), len(tokens)))


def _solve_and_format(request: Request) -> None:
    solver = GeneralSolver(ALWAYS_COMPILED)
    solver.format_solutions(solver.solve(request, 1), request.hands)


def _load_forward_search() -> None:
    _solve_and_format(Request(np.array([[1, 1]]), [1], Rules()))


def _load_backward_search() -> None:
    _solve_and_format(Request(np.full((1, MAX_SIZE_WITHOUT_CORES), -1), [1], Rules("*")))


def _load_verdicts() -> None:
    solver = GeneralSolver.for_deck(ALWAYS_COMPILED, Backend.NATIVE, Deck((1,)), 2, Rules())
    solver.solve(Request(np.array([[1, 1]]), [1], Rules()), 0)


FORWARD_SEARCH_KERNEL = KernelLoader(solve_general_forward, _load_forward_search)
BACKWARD_SEARCH_KERNEL = KernelLoader(solve_general_backward, _load_backward_search)
VERDICTS_KERNEL = KernelLoader(decide_solvability, _load_verdicts)


def solving_kernel(size: int, rules: Rules) -> KernelLoader:
    return BACKWARD_SEARCH_KERNEL if costs.uses_backward_search(size, rules) else FORWARD_SEARCH_KERNEL
