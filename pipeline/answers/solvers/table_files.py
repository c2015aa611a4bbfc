"""Builds a deck's tables in files, so that the processes of one machine map a single copy."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.answers.solvers.tables import DeckTables
from pipeline.engine.runtime.memory import Memory
from pipeline.engine.tables.parts import Cards
from pipeline.engine.tables.value_tables import Tables
from pipeline.game.cards import Value
from pipeline.game.rules import Rules

INDEX = "index.json"


@dataclass(frozen=True)
class FileMemory(Memory):
    """Buffers that are mapped files. What has not been written takes no room on disk."""

    folder: Path

    def ints(self, length: int, dtype: type = np.int64) -> Any:
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            # The first item is read before it is written. On a full tmpfs, reading a hole would crash.
            width = file.write(bytes(np.dtype(dtype).itemsize))
            file.truncate(max(length, 1) * width)
        return np.memmap(file.name, dtype, "r")

    def write(self, buffer: Any, start: int, items: Any) -> None:
        """Write to the file itself. Writing through the map would crash the process if the disk were full."""
        with Path(buffer.filename).open("r+b") as file:
            file.seek(start * buffer.itemsize)
            file.write(items.data)


def save_tables(files: FileMemory, tables: DeckTables) -> None:
    """Write the index last, so that tables whose builder died are never loaded."""

    def entry(field: Any) -> Any:
        if not isinstance(field, np.ndarray):
            return field
        mapped: Any = field
        if not getattr(field, "filename", None):
            mapped = files.put(files.ints(len(field), field.dtype.type), 0, field)
        return {"file": Path(mapped.filename).name, "dtype": field.dtype.str, "length": len(field)}

    index = {name: list(map(entry, piece)) for name, piece in tables.pieces.items()}
    (draft := files.folder / f"{INDEX}.tmp").write_text(json.dumps(index))
    draft.replace(files.folder / INDEX)


def is_saved(folder: Path) -> bool:
    return (folder / INDEX).exists()


def load_tables(folder: Path, deck: Sequence[Value], rules: Rules) -> DeckTables:
    def field(entry: Any) -> Any:
        if isinstance(entry, dict):
            return np.memmap(folder / entry["file"], entry["dtype"], "r")[: entry["length"]]
        return tuple(entry) if isinstance(entry, list) else entry

    index = json.loads((folder / INDEX).read_text())
    own = Tables._make(map(field, index["own"]))
    whole = Tables._make(map(field, index["whole"])) if "whole" in index else own
    return DeckTables(
        Memory(True), np.array(deck), rules, Cards._make(map(field, index["cards"])), own, whole
    )
