"""Every method, backend and entry point, with every column, against the reference solver.

Nothing here lists the methods, the columns or the rules: they come from their declarations. The last tests
make sure that no method, kernel or column has been missed, and that a wrong row would be noticed.
"""

import ast
import os
import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product, starmap

import pytest

from pipeline import Rules, check, load_config
from pipeline.batch.running import run_with_totals
from pipeline.engine.runtime.backend import Backend, jit_enabled
from pipeline.game import reference
from pipeline.game.columns import COLUMNS, OPTIONS, RATED_SOLUTIONS, ColumnSelection
from pipeline.game.expression import parse_expression
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import HOUSE_RULES, RULES, SWITCHES
from pipeline.layers import PACKAGE
from pipeline.rating import rate
from pipeline.report import ReportData
from pipeline.solver import SolverOptions, compute_row, compute_rows, make_plan
from pipeline.solver.columns.rows import CALCULATORS
from pipeline.solver.general import costs
from pipeline.solver.methods.by_value import ByValue
from pipeline.solver.methods.staged import Staged
from pipeline.solver.plan import METHODS
from pipeline.solver.request import Request
from tests.commands import rows_of
from tests.oracle import assert_agrees, backward_search_forced

RATED = {"difficulty", "level"}
"""No solver defines these columns. They must be the rating of solutions that are themselves checked."""

OPERATOR_SUBSETS = ["".join(chosen) for size in (1, 2, 3) for chosen in combinations(Rules.operators, size)]

FAMILIES = {
    "classic": Rules(),
    **{operators: Rules(operators) for operators in OPERATOR_SUBSETS},
    **{name: Rules(**{name: not getattr(Rules, name)}) for name in SWITCHES},
    **{name: Rules(**{name: rule.choices[0]}) for name, rule in RULES.items() if rule.choices},
    "countdown": Rules(fractions=False, negatives=False, use_all=False),
    "every house rule": Rules(**{name: True for name in HOUSE_RULES if name in SWITCHES}),
}

# Each kind of number has cards to draw from, and targets: 0, some that are often made, and some seldom.
KINDS = {
    "small": ([0, 1, 2, 3, 4, 6, 8], [0, 1, 6, 24, 59, 250]),
    "few cards": ([0, 1, 2, 3, 5, 6], [0, 1, 2, 3, 6, 10]),
    "five cards": ([1, 3], [0, 24, 44, 50, 70]),  # they have splits with two large sides
    "past doubles": ([1, 2, 11_003, 999_983, 10**6], [0, 17, 10**6]),
    "negative": ([-4, -1, 0, 2, 3], [-6, 0, 5, 31]),
    "fractions": ([Fraction(1, 2), Fraction(5, 3), 1, 3], [0, Fraction(10, 3), 6]),
}

FIXED_SIZES = {"few cards": (1, 2), "five cards": (5,)}
"""These kinds have these sizes, and use all their cards. The others have hands of three or four."""

CASES = [each for each in product(KINDS, FAMILIES) if each[0] != "five cards" or each[1] == "classic"]

ALWAYS = {
    *product(KINDS.keys() - {"five cards"}, ["classic", "countdown"]),
    ("small", "negatives"),
    ("small", "-*/"),
    ("small", "+-/"),
    ("negative", "every house rule"),
}
"""The other cases are among the slow tests."""

BACKENDS = list(Backend) if jit_enabled() else [Backend.INTERPRETED]
if os.environ.get("NUMBA_BOUNDSCHECK"):  # that changes only compiled code, and the rest runs without it too
    BACKENDS = [backend for backend in BACKENDS if backend.compiled]

JOB_BACKENDS = [backend for backend in BACKENDS if backend is not Backend.WIDE]
"""Only the tables of a single hand are ever wide."""


def games(kind, family):
    """A seeded deck and its targets, or nothing if the rules forbid such cards."""
    (cards, targets), rules, rng = KINDS[kind], FAMILIES[family], random.Random(kind + family)
    if (min(cards) < 0 and not rules.negatives) or (kind == "fractions" and not rules.fractions):
        return
    size = 3 if rules.house_operations or (kind != "small" and family != "classic") else 4
    if kind in FIXED_SIZES:
        yield from ((cards, fixed_size, targets, rules) for fixed_size in FIXED_SIZES[kind])
    else:
        yield sorted(rng.sample(cards, 2 + (family == "classic"))), size, targets, rules


def selections(rules, signed):
    """Every column that is defined, with every solution and with one. Then each option with nothing else."""
    switches = frozenset(name for name, column in OPTIONS.items() if not column.why_undefined(rules, signed))
    every = "all" if "count_distinct" in switches else 1
    return [
        ColumnSelection(every, switches),
        ColumnSelection(1, switches - {"difficulty"}),
        ColumnSelection(0, switches & {"nearest"}),
    ]


@cache
def by_reference(puzzle):
    defined = [column.name for column in COLUMNS if not column.why_undefined(puzzle.rules, puzzle.signed)]
    return {name: reference.COLUMNS[name](*puzzle) for name in defined if name not in RATED}


@cache
def expected_row(puzzle, uses_backward_search):
    """The whole row, for every column that is defined. The caller has set `uses_backward_search` already."""
    (hand, target, rules), row = puzzle, by_reference(puzzle)

    # Which solution comes first is the engine's choice. So it is taken from the plainest method, and checked.
    plain = SolverOptions(backend=Backend.INTERPRETED)
    listed = compute_row(puzzle, ColumnSelection("all", frozenset(OPTIONS.keys() - {"nearest"})), plain)
    texts = listed["solutions"]
    assert bool(texts) == row["solvable"] and all(check(text, *puzzle).ok for text in texts), puzzle
    if puzzle.has_cores and puzzle.is_whole:
        assert_agrees([listed], 0, list(hand), target, rules)
        rating = rate(map(parse_expression, texts[:RATED_SOLUTIONS]), row["n_distinct"], hand, target)
        assert (listed["difficulty"], listed["level"]) == (rating.score, rating.level), puzzle
    return row | {name: listed[name] for name in RATED} | {"solution": listed["solution"], "solutions": texts}


def assert_rows_as_expected(rows, puzzles, wanted, how):
    for row, puzzle in zip(rows, puzzles, strict=True):
        whole_row = expected_row(puzzle, costs.uses_backward_search(len(puzzle.hand), puzzle.rules))
        expected = {name: whole_row.get(name) for name in wanted.types}
        assert {name: row[name] for name in expected} == expected, (puzzle, wanted, how)


def puzzles_of(deck, size, targets, rules):
    hands = combinations_with_replacement(deck, size)
    return [Puzzle(hand, target, rules) for hand in hands for target in targets]


def fits_a_row(puzzle):
    return abs(by_reference(puzzle)["nearest"] or 0) < 2**63


def check_puzzles_and_lists(kind, family, backends=BACKENDS):
    rng = random.Random(kind + family)
    for deck, size, targets, rules in games(kind, family):
        puzzles = list(filter(fits_a_row, puzzles_of(deck, size, targets, rules)))
        for backend, columns in product(backends, selections(rules, min(*deck, *targets) < 0)):
            some = rng.sample(puzzles, min(len(puzzles), 8))
            unshared = SolverOptions(backend=backend, max_shared_entries=0)
            rows = [compute_row(puzzle, columns, unshared) for puzzle in some[:3]]
            assert_rows_as_expected(rows, some[:3], columns, ("one", backend))
            for options in (unshared, SolverOptions("per_hand", backend)):
                if options is unshared or backend in JOB_BACKENDS:
                    rows = compute_rows(some, columns, options=options).to_pylist()
                    assert_rows_as_expected(rows, some, columns, ("list", options))


def jobs(kind, family):
    """Yield each job of a case, with its puzzles and its columns."""
    for deck, size, targets, rules in games(kind, family):
        puzzles = puzzles_of(deck, size, targets, rules)
        if kind == "fractions" or not all(map(fits_a_row, puzzles)):
            continue
        for columns in selections(rules, min(*deck, *targets) < 0):
            keys = {name: name in columns for name in OPTIONS} | {"solutions": columns.solutions}
            job = load_config(cards=deck, sizes=size, targets=targets, rules=rules, workers=1, **keys)
            yield job, puzzles, columns


def check_jobs(kind, family, folder, methods=METHODS, backends=JOB_BACKENDS):
    for job, puzzles, columns in jobs(kind, family):
        job = job.model_copy(update={"output": folder / "run", "reports": folder / "reports"})
        # A method that cannot solve the job is replaced by another, which need not be run twice.
        chosen = {each.name: make_plan(job.spec, SolverOptions(each.name)).method for each in methods}
        distinct = {(method.name, *method.kernels()): name for name, method in chosen.items()}
        for options in starmap(SolverOptions, product(distinct.values(), backends)):
            run_with_totals(job, overwrite=True, options=options)
            rows = rows_of(job.output).to_pylist()
            assert_rows_as_expected(rows, puzzles, columns, ("job", options))


def check_backward_search(kind, family, folder):
    with backward_search_forced():
        check_puzzles_and_lists(kind, family, JOB_BACKENDS)
        check_jobs(kind, family, folder, [Staged])


@pytest.fixture(autouse=True)
def without_reports(monkeypatch):
    """Reports and syncing would take most of the time. A job's own check must not be what finds a bug."""
    monkeypatch.setattr("pipeline.batch.running.write_reports", lambda *_: ReportData([], {}))
    monkeypatch.setattr("pipeline.batch.running.write_data_card", lambda *_: None)
    monkeypatch.setattr("pipeline.batch.computing.check_sample", lambda *_: None)
    monkeypatch.setattr("os.fsync", lambda descriptor: None)


@pytest.mark.parametrize(
    ("kind", "family"),
    [
        pytest.param(kind, family, marks=[] if (kind, family) in ALWAYS else pytest.mark.slow)
        for kind, family in CASES
    ],
)
def test_whole_rows_are_those_of_the_reference_solver(kind, family, tmp_path):
    check_puzzles_and_lists(kind, family)
    check_jobs(kind, family, tmp_path)
    if kind == "negative" or FAMILIES[family].cause_of_no_cores(signed=False):
        check_backward_search(kind, family, tmp_path)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_solve_one_of_those_jobs(method):
    specs = (job.spec for case in sorted(ALWAYS) for job, _, _ in jobs(*case))
    assert any(method(spec).can_solve() for spec in specs), "add a game that suits it to KINDS and ALWAYS"


def test_every_column_has_a_reference_to_compare_with():
    assert {column.name for column in COLUMNS} == CALCULATORS.keys() == reference.COLUMNS.keys() | RATED


@pytest.mark.slow
def test_every_kernel_is_run_both_compiled_and_interpreted(tmp_path, monkeypatch):
    """Kernels are found by the calls of `Backend.run` in the source, so a new one cannot be missed."""
    calls = (node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes())))
    kernels = {
        call.args[0].id
        for call in calls
        if isinstance(call, ast.Call)
        and getattr(call.func, "attr", "") == "run"
        and "backend" in ast.unparse(call.func)
    }
    run, runner = set(), Backend.run

    def recording(backend, kernel, *arguments):
        run.add((kernel.__name__, backend.compiled))
        return runner(backend, kernel, *arguments)

    monkeypatch.setattr(Backend, "run", recording)
    for kind in ("small", "five cards", "negative"):
        check_jobs(kind, "classic", tmp_path)
    check_backward_search("negative", "classic", tmp_path)
    assert {name for name, _ in run} == kernels
    assert run >= set(product(kernels, {backend.compiled for backend in BACKENDS}))


def test_stale_counts_in_a_request_for_other_targets_are_caught(tmp_path, monkeypatch):
    """Reintroduces a bug that once stored a wrong `nearest`: the counts are reused for other rows."""

    def for_targets_with_stale_counts(request, targets):
        if request.counts is None:
            return Request(request.hands, targets, request.rules)
        counts = request.counts.take(range(len(request.hands) * len(targets)), mode="wrap")
        return replace(request, targets=targets, counts=counts)

    monkeypatch.setattr(Request, "for_targets", for_targets_with_stale_counts)
    with pytest.raises(AssertionError, match="nearest"):
        check_jobs("small", "classic", tmp_path, [ByValue], [Backend.NATIVE])
