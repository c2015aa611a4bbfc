"""Keeps the puzzles of some tables, such as a test set, out of a deal."""

import logging
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from pipeline.datasets.annotate.annotator import kind_of
from pipeline.datasets.annotate.layout import Layout, PuzzleReader
from pipeline.errors import InputError
from pipeline.game.cards import Hand, Value
from pipeline.game.rules import Rules
from pipeline.tabular.formats import open_table
from pipeline.tabular.table import StreamingTable, TableFile

log = logging.getLogger(__name__)

Excluded = set[tuple[Hand, Value]]


def excluded_by(tables: Iterable[Path | StreamingTable], rules: Rules) -> Excluded:
    """The hand and the target of every row, whatever its rules. Letters are worth what the deal says."""
    excluded: Excluded = set()
    for table in tables:
        try:
            if isinstance(table, StreamingTable):
                excluded |= _puzzles_in(table, rules)
                continue
            with open_table(TableFile(table, Layout().card_names), kind_of(table)) as opened:
                excluded |= _puzzles_in(opened, rules)
        except InputError as error:
            advice = "Such settings are those of `annotate`, whose output can be excluded"
            raise InputError(
                f"the table to exclude cannot be read: {error}. {advice}", error.code, "exclude"
            ) from None
    return excluded


def _puzzles_in(table: StreamingTable, rules: Rules) -> Excluded:
    reader = PuzzleReader(table, Layout(), {"faces": rules.faces} if rules.faces else {})
    found: Excluded = set()
    faults, rows = [], 0
    for batch in table.batches():
        puzzles, errors = reader.read(batch, rows)
        found.update((puzzle.hand, puzzle.target) for puzzle in puzzles if puzzle)
        faults += [f"row {rows + place + 1}: {errors[place]}" for place in sorted(errors)]
        rows += len(batch)
    if faults and not found:
        raise InputError(faults[0])
    if faults:
        log.warning("Rows with no puzzle to exclude: %s. The first is %s.", f"{len(faults):,}", faults[0])
    return found


def without(excluded: Excluded, puzzles: pa.Table, cards: str) -> pa.Table:
    """`cards` names the column of hands, which are ascending."""
    if not excluded or not puzzles:
        return puzzles
    pairs = zip(map(tuple, puzzles[cards].to_pylist()), puzzles["target"].to_pylist(), strict=True)
    return puzzles.filter([pair not in excluded for pair in pairs])
