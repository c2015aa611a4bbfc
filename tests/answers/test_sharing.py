import numpy as np
import pytest

from pipeline.answers.solvers.table_files import FileMemory, is_saved, load_tables, save_tables
from pipeline.answers.solvers.tables import DeckTables
from pipeline.engine.runtime.memory import Memory
from pipeline.engine.tables import building
from pipeline.engine.tables.value_tables import Reach
from pipeline.game.rules import Rules


@pytest.mark.parametrize("rules", [Rules(), Rules("+-*")], ids=["two sets", "one set"])
def test_tables_are_the_same_in_files_on_threads_and_when_they_outgrow_their_room(
    tmp_path, monkeypatch, rules
):
    deck = range(7), [4] * 7, rules, Reach(4, 3)
    plain = DeckTables.build(Memory(True), *deck)
    monkeypatch.setattr(building, "BATCH_VALUES", 5000)
    monkeypatch.setattr(building, "RESERVED_VALUES", 10)
    files = FileMemory(True, tmp_path)
    built = DeckTables.build(files, *deck, threads=3)
    assert not is_saved(tmp_path)
    save_tables(files, built)
    for other in (load_tables(tmp_path, range(7), rules), DeckTables.build(Memory(True), *deck)):
        for piece in ("cards", "own", "whole"):
            assert all(map(np.array_equal, getattr(other, piece), getattr(plain, piece)))
