import numpy as np
import pytest

from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables import builder
from pipeline.engine.tables.value_tables import TableDepth
from pipeline.game.rules import Rules
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.methods.base import BuildContext
from pipeline.solver.methods.by_value import ByValue
from pipeline.solver.shared_tables import build_once
from tests.solver.test_by_value import counts_by_value, spec_of


@pytest.mark.parametrize("rules", [Rules(), Rules("+-*")], ids=["two sets", "one set"])
def test_tables_are_the_same_in_files_on_threads_and_when_they_outgrow_their_capacity(
    tmp_path, monkeypatch, rules
):
    deck = range(7), [4] * 7, rules, TableDepth(4, 3)
    plain = DeckTables.build(Backend.NATIVE, *deck)
    monkeypatch.setattr(builder, "BATCH_VALUES", 5000)
    monkeypatch.setattr(builder, "RESERVED_VALUES", 10)
    [mapped] = build_once(
        tmp_path, tables=lambda files: DeckTables.build(Backend.NATIVE, *deck, threads=3, storage=files)
    )
    for other in (mapped, DeckTables.build(Backend.NATIVE, *deck)):
        assert other.n_bytes == plain.n_bytes
        for piece in ("cards", "main", "whole"):
            assert all(map(np.array_equal, getattr(other, piece), getattr(plain, piece)))


def test_only_a_finished_build_is_shared(tmp_path):
    with pytest.raises(ZeroDivisionError):
        build_once(tmp_path, some=lambda files: [files.ints(5), 1 / 0])
    assert build_once(tmp_path, some=lambda _: np.arange(3))[0].tolist() == [0, 1, 2]
    assert build_once(tmp_path, some=lambda _: np.arange(9))[0].tolist() == [0, 1, 2]


def test_a_second_counter_maps_the_index_and_the_unions_of_the_first(tmp_path, monkeypatch):
    spec = spec_of("1-5", [6, 7], [24])
    expected = counts_by_value(spec).tolist()
    method, context = ByValue(spec), BuildContext(Backend.NATIVE, folder=tmp_path)
    method.build_counter(context)
    monkeypatch.delattr("pipeline.solver.methods.by_value.build_inverted_index")
    monkeypatch.delattr("pipeline.solver.methods.by_value.make_union_table")
    assert sum(map(method.build_counter(context).count, method.split_work())).ravel().tolist() == expected
