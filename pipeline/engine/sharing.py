"""Keeps a solver's tables in files, so that the processes of one machine map a single copy."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.engine.kernel import Memory
from pipeline.engine.parts import Cards
from pipeline.engine.question import Value
from pipeline.engine.solver import Solver
from pipeline.engine.tables import Tables
from pipeline.game.rules import Rules

INDEX = "index.json"


def _pieces(solver: Solver) -> dict[str, Cards | Tables]:
    pieces: dict[str, Cards | Tables] = {"cards": solver.cards, "own": solver.own}
    if solver.whole is not solver.own:
        pieces["whole"] = solver.whole
    return pieces


def bytes_of(solver: Solver) -> int:
    return sum(getattr(field, "nbytes", 0) for piece in _pieces(solver).values() for field in piece)


def save_solver(folder: Path, solver: Solver) -> None:
    """The index is written last, so tables whose builder died are never loaded."""
    index: dict[str, dict[str, Any]] = {}
    for name, piece in _pieces(solver).items():
        index[name] = piece._asdict()
        for field, value in piece._asdict().items():
            if isinstance(value, np.ndarray):
                with (folder / f"{name}.{field}").open("wb") as file:
                    file.write(value.data)
                index[name][field] = {"dtype": value.dtype.str, "length": len(value)}
    (draft := folder / f"{INDEX}.tmp").write_text(json.dumps(index))
    draft.replace(folder / INDEX)


def is_saved(folder: Path) -> bool:
    return (folder / INDEX).exists()


def load_solver(folder: Path, values: Sequence[Value], rules: Rules) -> Solver:
    index = json.loads((folder / INDEX).read_text())

    def fields(name: str) -> dict[str, Any]:
        return {field: _loaded(folder / f"{name}.{field}", entry) for field, entry in index[name].items()}

    own = Tables(**fields("own"))
    whole = Tables(**fields("whole")) if "whole" in index else own
    return Solver(Memory(True), values, rules, Cards(**fields("cards")), own, whole)


def _loaded(path: Path, entry: Any) -> Any:
    if not isinstance(entry, dict):
        return tuple(entry) if isinstance(entry, list) else entry
    # Copy-on-write, though nothing writes: to Numba a read-only array is another type, to be compiled for.
    return (
        np.asarray(np.memmap(path, entry["dtype"], "c")) if entry["length"] else np.zeros(0, entry["dtype"])
    )
