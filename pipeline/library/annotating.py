"""Adds the census's columns to a user's own table of puzzles."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

import pyarrow as pa
from tqdm import tqdm

from pipeline.checker import check
from pipeline.engine.solving import solve
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Value, card_text, hand_text
from pipeline.game.rules import Rules
from pipeline.library.answering import Wanted, answer_puzzles
from pipeline.library.destination import checked_destination, format_of
from pipeline.library.puzzles import CLASSIC_TARGET, Puzzle, read_hand, read_number
from pipeline.library.reading import plain_name, read_table
from pipeline.library.spreadsheets import with_solution_cells
from pipeline.library.tables import ENDINGS, SEPARATORS, Table, check_fits, write_table

log = logging.getLogger(__name__)

CARD_NAMES = ("nums", "numbers", "cards", "puzzles")
TARGET_NAMES = ("target", "targets")
PREFIX = "census_"
"""For a column of ours whose name the table already uses."""

_GROUPED = re.compile(r"[-+]?(\d+[,\s]\d[\d,.\s]*|[1-9]\d{0,2}\.\d{3})")
"""1,200 and 1.200 are each a thousand times as much in one country as in another."""


@dataclass(frozen=True)
class Layout:
    """What the user says about the table. Without a name, the cards and the target are looked for."""

    cards_column: str | None = None
    target_column: str | None = None
    answer_column: str | None = None
    target: Value | None = None  # for rows that have none
    encoding: str = "utf-8"


def annotate(source: Path, to: Path, layout: Layout, wanted: Wanted, lang: str) -> pa.Table:
    """Write the table with our columns added, and return those."""
    if wanted.count_paths and not wanted.rules.use_all:
        raise InputError("paths use every card: leave out --count-paths or --no-use-all")
    path, format = checked_destination(to, source), format_of(to, ENDINGS)
    card_names = [plain_name(layout.cards_column)] if layout.cards_column else CARD_NAMES
    table = read_table(source, format_of(source, ENDINGS | {".json": "jsonl"}), layout.encoding, card_names)
    check_fits(table, format)
    answers = _column(table, "--answer-column", layout.answer_column)
    puzzles, errors = _read_puzzles(table, layout, wanted.rules)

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


def _column(table: Table, flag: str, given: str | None, usual: Collection[str] = ()) -> int | None:
    """The place of the column that a flag names, or else of the one with a usual name, if there is one."""
    names = usual if given is None else [plain_name(given)]
    places = [place for place, name in enumerate(table.names) if name == given]
    places = places or [place for place, name in enumerate(table.names) if plain_name(name) in names]
    if len(places) > 1:
        both = " and ".join(quoted(table.names[place]) for place in places)
        raise InputError(f"the columns {both} could each be meant: name one with {flag}, or rename one")
    if given is not None and not places:
        raise InputError(f"{flag} is {quoted(given)}, but the columns are {quoted(table.names, 300)}")
    return places[0] if places else None


def _read_puzzles(table: Table, layout: Layout, rules: Rules) -> tuple[list[Puzzle | None], list[str | None]]:
    """For each row, its puzzle or else its error."""
    cards = _column(table, "--cards-column", layout.cards_column, CARD_NAMES)
    target = _column(table, "--target-column", layout.target_column, TARGET_NAMES)
    if cards is None:
        raise InputError(
            f"no column is named {', '.join(CARD_NAMES)}; the columns are {quoted(table.names, 300)}: "
            "name the one that holds the cards with --cards-column, or add a header"
        )
    default = CLASSIC_TARGET if target is None and layout.target is None else layout.target
    targets: Iterable[Any] = repeat(None) if target is None else table.values(target)
    source = f"is {default} in every row" if target is None else f"is in {quoted(table.names[target])}"
    log.info("The cards are in %s, and the target %s.", quoted(table.names[cards]), source)

    puzzles: list[Puzzle | None] = [None] * len(table)
    errors = list(map(table.faults.get, range(len(table))))
    for row, (hand, goal) in enumerate(zip(table.values(cards), targets, strict=False)):
        try:
            if not errors[row]:
                puzzles[row] = _read_puzzle(hand, default if _is_empty(goal) else goal, rules)
        except InputError as error:
            errors[row] = str(error)
    return puzzles, errors


def _read_puzzle(hand: object, target: object, rules: Rules) -> Puzzle:
    if target is None:
        raise InputError("the target is empty: fill it in, or give --target")
    if isinstance(target, str) and _GROUPED.fullmatch(target.strip()):
        raise InputError(
            f"the target {quoted(target)} may have a thousands mark: write it in the form 1200, 1.2 or 6/5"
        )
    part = "cards"
    try:
        cards = read_hand("" if _is_empty(hand) else hand)
        part = "target"
        puzzle = Puzzle(cards, read_number(target))
    except InputError as error:
        raise InputError(f"{part}: {error}") from None
    if not puzzle.fits_a_job:
        solve(*puzzle, rules)  # which refuses what the rules or the limits forbid, and does no work yet
    return puzzle


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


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
    return columns.append_column("duplicate", duplicate_of.is_valid()).append_column(
        "duplicate_of", duplicate_of
    )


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
