"""A complete, minimal method. It shows what a new one needs, and that listing it in `METHODS` is enough."""

from dataclasses import dataclass

import numpy as np
import pytest

from pipeline.engine.output import UNSOLVABLE, WHOLE
from pipeline.engine.runtime.backend import Backend
from pipeline.solver import SolverOptions, make_plan, plan
from pipeline.solver.costs import ROW_SECONDS
from pipeline.solver.methods.base import Method
from pipeline.solver.solutions import Solutions
from tests.commands import command, rows_of


class LoneCard(Method):
    """A hand of one card makes a target only by being equal to it."""

    name = "lone_card"

    def can_solve(self):
        return self.spec.has_cores and self.spec.sizes == (1,)

    def is_worthwhile(self):
        return True

    def hand_seconds(self, hands):
        return np.full(len(hands), ROW_SECONDS * len(self.spec.targets))

    def kernels(self):
        return []

    def build(self, context):
        return LoneCardSolver(context.options)


@dataclass(frozen=True)
class LoneCardSolver:
    options: SolverOptions

    def solve(self, request, max_solutions, with_counts=False):
        verdicts, listed, counts = [], [], []
        for row in range(request.rows):
            hand, target, _ = request.puzzle(row)
            solutions = [[0]] if hand[0] == target else []  # the token 0 stands for the hand's first card
            verdicts.append(WHOLE if solutions else UNSOLVABLE)
            listed.append(solutions[:max_solutions])
            counts.append(len(solutions))
        return Solutions.from_tokens(verdicts, listed, counts)

    def format_solutions(self, solutions, hands):
        return solutions.to_texts(Backend.INTERPRETED, hands)


@pytest.fixture
def with_lone_card(monkeypatch):
    by_value, *others = plan.METHODS
    monkeypatch.setattr(plan, "METHODS", (by_value, LoneCard, *others))


def test_a_listed_method_is_chosen_and_gives_the_same_rows(with_lone_card, make_job, make_run):
    settings = {"sizes": 1, "targets": "0-20", "solutions": 2, "nearest": True, "difficulty": True}
    assert isinstance(make_plan(make_job(**settings).spec).method, LoneCard)
    per_hand = make_run("per-hand", SolverOptions("per_hand"), **settings)
    assert rows_of(make_run("default", **settings).output) == rows_of(per_hand.output)


def test_the_dry_run_names_the_method(with_lone_card, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "method:  lone card" in command("run", "--cards", "1-13", "--sizes", "1", "--dry-run").out


def test_an_unknown_method_is_refused(make_job):
    with pytest.raises(ValueError, match="no method 'PerHand': choose from by_value, "):
        make_plan(make_job().spec, SolverOptions("PerHand"))
