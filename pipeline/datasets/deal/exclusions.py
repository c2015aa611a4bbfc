"""Excludes the puzzles in the user's tables, such as a test set, from a deal."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa

from pipeline.checker.judge import judge
from pipeline.datasets.annotate.annotator import PREFIX, input_format
from pipeline.datasets.annotate.fields import find_default_field, resolve_field
from pipeline.datasets.annotate.layout import TARGET_NAMES, PuzzleReader, TableLayout
from pipeline.errors import InputError
from pipeline.game.cards import Hand, Value
from pipeline.game.puzzle import CLASSIC_TARGET, Puzzle
from pipeline.game.rules import Rules
from pipeline.tabular.formats import open_table
from pipeline.tabular.table import StreamingTable, TableBatch, TableFile

log = logging.getLogger(__name__)

ExcludedPuzzles = set[tuple[Hand, Value | None]]
"""Pairs of a hand and a target. A target of None stands for every target."""

_LENIENT_RULES = Rules(use_all=False, signs=True, powers=True, factorials=True, roots=True, joins=True)
"""Rules under which the checker can evaluate any stored solution."""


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
    hand_column, solution_column = _added_column(table, "hand"), _added_column(table, "solution")
    if "duplicate_of" in table.names and hand_column and solution_column and not rules.faces:
        return _read_annotated_puzzles(table, hand_column, solution_column)
    reader = PuzzleReader(table, TableLayout(), {"faces": rules.faces} if rules.faces else {})
    batches = _read_batches(table, reader)
    return {(puzzle.hand, puzzle.target) for _, puzzles in batches for puzzle in puzzles if puzzle}


def _added_column(table: StreamingTable, name: str) -> str | None:
    return next((each for each in (PREFIX + name, name) if each in table.names), None)


def _read_annotated_puzzles(table: StreamingTable, hand_column: str, solution_column: str) -> ExcludedPuzzles:
    """Read the output of `annotate`, which has no column for the targets that its settings supplied.

    So a row's target is the value of its solution. If the targets that the table appears to have are not
    confirmed by those values, a hand without a solution is excluded for every target.
    """
    reader = PuzzleReader(table, TableLayout((hand_column,), target=CLASSIC_TARGET), {})
    solutions = resolve_field(table, "exclude", solution_column)
    solved: ExcludedPuzzles = set()
    unsolved: ExcludedPuzzles = set()
    is_contradicted = False
    for batch, puzzles in _read_batches(table, reader):
        for puzzle, solution in zip(puzzles, solutions.cells(batch), strict=True):
            if puzzle and solution:
                target = judge(str(solution), puzzle._replace(rules=_LENIENT_RULES), "en").value
                is_contradicted |= target != puzzle.target
                solved.add((puzzle.hand, target))
            elif puzzle:
                unsolved.add((puzzle.hand, puzzle.target))
    if is_contradicted or not (solved or find_default_field(table, "exclude", TARGET_NAMES)):
        return solved | {(hand, None) for hand, _ in unsolved}
    return solved | unsolved


def _read_batches(
    table: StreamingTable, reader: PuzzleReader
) -> Iterator[tuple[TableBatch, list[Puzzle | None]]]:
    """Yield each batch with its puzzles. Warn of rows that have none, and raise if all are like that."""
    messages, rows = [], 0
    for batch in table.batches():
        puzzles, errors = reader.read(batch, rows)
        yield batch, puzzles
        messages += [f"row {rows + index + 1}: {errors[index]}" for index in sorted(errors)]
        rows += len(batch)
    if messages and len(messages) == rows:
        raise InputError(messages[0])
    if messages:
        log.warning("Rows with no puzzle to exclude: %s. The first is %s.", f"{len(messages):,}", messages[0])


def drop_excluded(excluded: ExcludedPuzzles, puzzles: pa.Table, cards_column: str) -> pa.Table:
    """Drop the excluded puzzles. `cards_column` names the column of hands, whose cards must be sorted."""
    if not excluded or not puzzles:
        return puzzles
    pairs = zip(map(tuple, puzzles[cards_column].to_pylist()), puzzles["target"].to_pylist(), strict=True)
    return puzzles.filter([pair not in excluded and (pair[0], None) not in excluded for pair in pairs])
