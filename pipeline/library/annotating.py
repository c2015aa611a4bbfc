"""Adds the census's columns to a user's own table of puzzles."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from pipeline.checker import check
from pipeline.errors import InputError
from pipeline.game.cards import card_text, hand_text
from pipeline.game.rules import Rules
from pipeline.library.answering import Wanted, answer_puzzles
from pipeline.library.destination import checked_destination, format_of
from pipeline.library.layout import Layout, find_column, read_puzzles
from pipeline.library.puzzles import Puzzle
from pipeline.library.reading import plain_name, read_table
from pipeline.library.spreadsheets import with_solution_cells
from pipeline.library.tables import ENDINGS, SEPARATORS, check_fits, write_table

log = logging.getLogger(__name__)

PREFIX = "census_"
"""For a column of ours whose name the table already uses."""


def annotate(source: Path, to: Path, layout: Layout, wanted: Wanted, lang: str) -> pa.Table:
    """Write the table with our columns added, and return those."""
    if wanted.count_paths and not wanted.rules.use_all:
        raise InputError("paths use every card: leave out --count-paths or --no-use-all")
    path, format = checked_destination(to, source), format_of(to, ENDINGS)
    kind = format_of(source, ENDINGS | {".json": "jsonl"}, ". Save a spreadsheet as CSV")
    table = read_table(source, kind, layout.encoding, layout.card_names)
    check_fits(table, format)
    answers = find_column(table, "--answer-column", layout.answer_column)
    puzzles, errors = read_puzzles(table, layout, wanted.rules)
    log.info("The rules: %s.", _rules_text(wanted.rules))

    ours = _census_columns(puzzles, wanted)
    if format in SEPARATORS:
        ours = with_solution_cells(ours, [puzzle and card_text(puzzle.target) for puzzle in puzzles])
    if answers is not None:
        for name, column in _verdicts(table.values(answers), puzzles, wanted.rules, lang).items():
            ours = ours.append_column(name, column)
    ours = ours.append_column("error", pa.array(errors, pa.string()))
    table.extend(ours.rename_columns(list(_free_names(ours.column_names, table.names))))
    write_table(table, path, format)
    return ours


def _rules_text(rules: Rules) -> str:
    fractions = "fractions allowed" if rules.fractions else "no fractions"
    negatives = "negatives allowed" if rules.negatives else "no negatives"
    cards = "every card must be used" if rules.use_all else "cards may be left out"
    return f"{' '.join(rules.operators)}, {fractions}, {negatives}, {cards}"


def _census_columns(puzzles: list[Puzzle | None], wanted: Wanted) -> pa.Table:
    """A puzzle that several rows have is solved once."""
    places: dict[Puzzle, int] = {}
    place_of_row = [puzzle and places.setdefault(puzzle, len(places)) for puzzle in puzzles]
    first_rows: dict[int, int] = {}
    repeated = [
        None if place is None or first_rows.setdefault(place, row) == row else first_rows[place]
        for row, place in enumerate(place_of_row, 1)
    ]
    with tqdm(total=len(places), unit="puzzle", disable=None, delay=1) as progress:
        answers = answer_puzzles(list(places), wanted, progress.update)
    answers = answers.add_column(0, "hand", pa.array([hand_text(hand) for hand, _ in places], pa.string()))
    duplicate_of = pa.array(repeated, pa.int64())
    columns = answers.take(pa.array(place_of_row, pa.int64()))
    duplicate = pc.if_else(columns["hand"].is_valid(), duplicate_of.is_valid(), None)
    return columns.append_column("duplicate", duplicate).append_column("duplicate_of", duplicate_of)


def _verdicts(
    answers: Iterable[Any], puzzles: list[Puzzle | None], rules: Rules, lang: str
) -> dict[str, pa.Array]:
    verdicts = [
        None if puzzle is None else check("" if answer is None else str(answer), *puzzle, rules, lang)
        for answer, puzzle in zip(answers, puzzles, strict=True)
    ]
    return {
        f"answer_{name}": pa.array([None if each is None else getattr(each, name) for each in verdicts], kind)
        for name, kind in (("ok", pa.bool_()), ("reason", pa.string()), ("message", pa.string()))
    }


def _free_names(ours: Iterable[str], theirs: Iterable[str]) -> Iterator[str]:
    taken = set(map(plain_name, theirs))
    for name in ours:
        free = name
        while plain_name(free) in taken:
            free = PREFIX + free
        if free != name:
            log.info("The table has its own %s, so the new column is %s.", name, free)
        yield free
