"""Looks up hands in a run folder or an SQLite export. Neither is loaded whole, and Numba is not imported."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pipeline import solver
from pipeline.errors import InputError
from pipeline.game.cards import Number
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import CLASSIC_TARGET, Puzzle
from pipeline.game.rules import Rules
from pipeline.library.entries import RESULT_COLUMNS, Entry, LibraryRow, describe_coverage
from pipeline.library.sqlite import SqliteFinder


@dataclass(frozen=True, eq=False)
class Library:
    """A set of stored answers. Create it with `Library.open`. It may be shared between threads.

    Attributes:
        rules: The rules that the answers follow.
        coverage: The cards, sizes and targets that it was made for, and any filters of the export.
    """

    rules: Rules
    coverage: dict[str, Any]
    _find: Callable[[Sequence[int], int], LibraryRow | None] = field(repr=False)
    _close: Callable[[], None] = field(repr=False, default=lambda: None)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Open a finished run, or an SQLite export."""
        location = Path(path)
        if not os.path.lexists(location):
            message = f"{path} does not exist: give a run folder or an SQLite export"
            raise InputError(message, "missing", "path")
        if location.is_file():
            export = SqliteFinder(location)
            return cls(Rules(**export.about["rules"]), export.about["coverage"], export.find, export.close)

        from pipeline.store.row_finder import RowFinder  # imported lazily: SQLite lookups need no Arrow
        from pipeline.store.run_folder import RunFolder

        run = RunFolder.open(location.absolute())
        spec = run.manifest.spec
        solution_column = "solution" if spec.columns.solutions == 1 else "solutions"
        finder = RowFinder(run, [*RESULT_COLUMNS, solution_column])
        return cls(spec.rules, describe_coverage(spec), finder.find)

    def lookup(
        self, cards: str | Iterable[Number], target: Number | None = None, *, fallback: bool = False
    ) -> Entry | None:
        """Return the entry for the cards, in any order. None means "not covered", never "unsolvable".

        The target defaults to the library's own if it has only one, and otherwise to 24.
        With `fallback`, a hand that is not covered is solved, under the library's rules.
        """
        if target is None:
            targets = self.coverage["targets"]
            target = int(targets) if targets.lstrip("-").isdigit() else CLASSIC_TARGET
        puzzle = Puzzle.read(cards, target, self.rules)
        row = self._find(puzzle.hand, puzzle.target) if puzzle.is_whole else None  # type: ignore[arg-type]
        if row is None and fallback:
            row = solver.compute_row(puzzle, ColumnSelection.of(self.coverage["solutions"] or 1))
        if row is None:
            return None
        first = row.pop("solution", None)
        return Entry(puzzle.hand, puzzle.target, **{"solutions": [first] if first else [], **row})

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
