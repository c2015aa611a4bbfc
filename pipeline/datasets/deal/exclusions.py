"""Excludes the puzzles in the user's tables, such as a test set, from a deal."""

import logging
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from pipeline.datasets.annotate.annotator import input_format
from pipeline.datasets.annotate.layout import PuzzleReader, TableLayout
from pipeline.errors import InputError
from pipeline.game.cards import Hand, Value
from pipeline.game.rules import Rules
from pipeline.tabular.formats import open_table
from pipeline.tabular.table import StreamingTable, TableFile

log = logging.getLogger(__name__)

ExcludedPuzzles = set[tuple[Hand, Value]]


def load_exclusions(tables: Iterable[Path | StreamingTable], rules: Rules) -> ExcludedPuzzles:
    """Return the (hand, target) of every row, whatever its rules. The deal's `faces` rule applies if set."""
    excluded: ExcludedPuzzles = set()
    for table in tables:
        try:
            if isinstance(table, StreamingTable):
                excluded |= _read_puzzles(table, rules)
                continue
            with open_table(TableFile(table, TableLayout().card_names), input_format(table)) as opened:
                excluded |= _read_puzzles(opened, rules)
        except InputError as error:
            advice = "Those settings belong to `annotate`: run it on the table, and exclude its output"
            message = f"the table to exclude cannot be read: {error}. {advice}"
            raise InputError(message, error.code, "exclude") from None
    return excluded


def _read_puzzles(table: StreamingTable, rules: Rules) -> ExcludedPuzzles:
    # `annotate` has parsed the cards already, perhaps with settings. But it may have other values for faces.
    parsed = [name for name in ("census_hand", "hand") if name in table.names]
    is_annotated = "duplicate_of" in table.names and not rules.faces
    layout = TableLayout(tuple(parsed[:1]) if is_annotated else ())
    reader = PuzzleReader(table, layout, {"faces": rules.faces} if rules.faces else {})
    found: ExcludedPuzzles = set()
    messages, rows = [], 0
    for batch in table.batches():
        puzzles, errors = reader.read(batch, rows)
        found.update((puzzle.hand, puzzle.target) for puzzle in puzzles if puzzle)
        messages += [f"row {rows + index + 1}: {errors[index]}" for index in sorted(errors)]
        rows += len(batch)
    if messages and not found:
        raise InputError(messages[0])
    if messages:
        log.warning("Rows with no puzzle to exclude: %s. The first is %s.", f"{len(messages):,}", messages[0])
    return found


def drop_excluded(excluded: ExcludedPuzzles, puzzles: pa.Table, cards_column: str) -> pa.Table:
    """Drop the excluded puzzles. `cards_column` names the column of hands, whose cards must be sorted."""
    if not excluded or not puzzles:
        return puzzles
    pairs = zip(map(tuple, puzzles[cards_column].to_pylist()), puzzles["target"].to_pylist(), strict=True)
    return puzzles.filter([pair not in excluded for pair in pairs])
