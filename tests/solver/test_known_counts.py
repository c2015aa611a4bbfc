"""Every method gives the same rows, whether it is given all of the counts, some of them or none."""

from dataclasses import replace

import numpy as np
import pytest

from pipeline.engine.output import TO_COUNT
from pipeline.game.columns import ColumnSelection
from pipeline.game.rules import Rules
from pipeline.solver import KnownResults, SolverOptions, make_plan
from tests.solver.test_by_value import hands_of, spec_of

COLUMNS = [ColumnSelection.of(0), ColumnSelection.of(0, nearest=True), ColumnSelection.of(2)]


@pytest.mark.parametrize("rules", [Rules(), Rules(fractions=False), Rules("+-*", use_all=False)], ids=str)
@pytest.mark.parametrize("columns", COLUMNS, ids=["counts", "nearest", "solutions"])
def test_known_counts_change_no_row(rules, columns):
    targets = (0, 1, 3, 24, 25, 59, 250, 991)
    spec = replace(spec_of({1: 2, 3: 3, 8: 2}, [1, 4, 7], targets, rules), columns=columns)
    from_scratch = make_plan(spec, SolverOptions("per_hand")).build_solver()
    hands = [hands_of(spec.deck, size) for size in spec.sizes]
    expected = [from_scratch.compute_rows(each, targets, KnownResults()) for each in hands]
    assert any(expected[1]["needs_fractions"].to_pylist()) == (rules == Rules())
    for method in ("per_hand", "all_targets", "value_sets"):
        with_all = make_plan(spec, SolverOptions(method), uncounted=()).build_solver()
        with_some = make_plan(spec, SolverOptions(method)).build_solver()
        for each, rows in zip(hands, expected, strict=True):
            counts = rows["n_distinct"].to_numpy()
            some = np.where(np.arange(len(counts)) % 3, counts, TO_COUNT)
            assert with_all.compute_rows(each, targets, KnownResults(counts)) == rows, method
            assert with_some.compute_rows(each, targets, KnownResults(some)) == rows, method
