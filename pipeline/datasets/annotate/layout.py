"""Finds the puzzles in a user's table."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from pipeline.answers import fit_to_solve
from pipeline.datasets.annotate.cells import TableField, dotted_names, named_field, usual_field
from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import Value, parse_hand, parse_number
from pipeline.game.puzzle import CLASSIC_TARGET, Puzzle
from pipeline.game.rules import Rules
from pipeline.limits import MAX_VALUE
from pipeline.tabular.grids import count_cards
from pipeline.tabular.table import Batch, Table, plain_name

log = logging.getLogger(__name__)

CARD_NAMES = ("nums", "numbers", "cards", "puzzles")
HAND_NAMES = ("hand",)
"""The second choice, since a run's rows have both `cards` and `hand`."""

TARGET_NAMES = ("target", "targets")

_GROUPED = re.compile(r"[-+]?(\d+[,\s]\d[\d,.\s]*|[1-9]\d{0,2}\.\d{3})")
"""1,200 and 1.200 are each a thousand times as much in one country as in another."""

_MIXED_SEPARATORS = re.compile(r"\d,\d+[\s;]+\d|\d[\s;]+\d+,\d")
"""Every function reads "1,5 2" as three cards. In a table it may mean 1.5 and 2, so that earns a warning."""

_WORD = re.compile(r"""[^\s,;、'"\[\](){}]+""")


@dataclass(frozen=True)
class Layout:
    """What the user says about the table. Without a name, the cards and the target are looked for."""

    cards_columns: tuple[str, ...] = ()  # each is a name, or names with commas between them
    target_column: str | None = None
    answer_column: str | None = None
    target: object = None  # for rows that have none. It stays as written, as the rules say what K is worth
    target_last: bool = False  # whether the target is the last number among the cards

    @classmethod
    def read(
        cls, cards: object, target_column: object, answer_column: object, target: object, target_last: bool
    ) -> "Layout":
        if target_last and (target is not None or target_column is not None):
            other = setting("target" if target_column is None else "target_column")
            message = f"{setting('target_last', True)} and {other} both give the target: leave out one"
            raise InputError(message, "conflict", "target_last")
        try:
            parse_number(CLASSIC_TARGET if target is None else target)
        except InputError as error:
            raise InputError(
                f"{setting('target')} is {quoted(target)}: {error}", error.code, "target"
            ) from None
        is_list = isinstance(cards, Iterable) and not isinstance(cards, str)
        names = tuple(map(str, cards if is_list else [] if cards is None else [cards]))  # type: ignore[call-overload]
        targets, answers = (None if name is None else str(name) for name in (target_column, answer_column))
        return cls(names, targets, answers, target, target_last)

    @property
    def card_names(self) -> list[str]:
        """The plain names by which the header is known."""
        given = [name for each in self.cards_columns for name in (each, *each.split(","))]
        given += [name[: dot.start()] for name in given for dot in re.finditer(r"\.", name)]
        return list(map(plain_name, given or (*CARD_NAMES, *HAND_NAMES)))

    @property
    def last_position(self) -> int:
        """The highest number that is given as a column's name."""
        names = (*self.card_names, self.target_column, self.answer_column)
        return max((int(name) for name in names if name and name.isdecimal()), default=1)


class PuzzleReader:
    """Reads the puzzles of one table, batch after batch. It first says where it takes them to be."""

    def __init__(self, table: Table, layout: Layout, rules: Rules) -> None:
        self._layout, self._rules = layout, rules
        self._cards = _card_fields(table, layout.cards_columns)
        self._target = _target_field(table, layout)
        given = None if layout.target is None else parse_number(layout.target, faces=rules.faces)
        self._default = CLASSIC_TARGET if self._target is None and given is None else given
        self._warned_of_commas = False
        log.info("The cards are in %s.", ", ".join(quoted(field.name) for field in self._cards))
        if layout.target_last:
            log.info("The last number of each hand is its target.")
        elif self._target is not None:
            log.info("The target is in %s.", quoted(self._target.name))
        elif layout.target is None:
            options = setting("target_column"), setting("target"), setting("target_last", True)
            log.warning(
                "No column is named target, so %d is used. See %s, %s and %s.", self._default, *options
            )

    def read(self, batch: Batch, rows_before: int) -> tuple[list[Puzzle | None], dict[int, str]]:
        """The puzzle of each row, and by its place the error of each row that has none."""
        hands = self._hands(batch)
        targets: Sequence[Any] = self._target.cells(batch) if self._target else [self._default] * len(batch)
        if not batch.faults and not self._layout.target_last and _need_no_parsing(hands, targets):
            with suppress(InputError):
                sorted_hands = map(tuple, map(sorted, hands))
                plain = map(Puzzle._make, zip(sorted_hands, targets, repeat(self._rules)))
                return list(map(fit_to_solve, plain)), {}
        puzzles: list[Puzzle | None] = [None] * len(batch)
        errors = batch.faults.copy()
        for place, (hand, target) in enumerate(zip(hands, targets, strict=True)):
            try:
                if place not in errors:
                    puzzles[place] = self._puzzle("" if _is_empty(hand) else hand, target)
            except InputError as error:
                errors[place] = f"{error.field}: {error}" if error.field else str(error)
        self._warn_of_commas(hands, rows_before)
        return puzzles, errors

    def _hands(self, batch: Batch) -> Sequence[Any]:
        """One column holds whole hands. Several hold a card each, or nothing where a hand is shorter."""
        if len(self._cards) == 1:
            return self._cards[0].cells(batch)
        rows = zip(*(field.cells(batch) for field in self._cards), strict=True)
        return [[cell for cell in row if not _is_empty(cell)] for row in rows]

    def _puzzle(self, hand: object, target: object) -> Puzzle:
        if self._layout.target_last:
            hand, target = _split_off_target(hand, self._rules.faces)
        elif _is_empty(target):
            target = self._default
        if target is None:
            raise InputError(f"the target is empty: fill it in, or give {setting('target')}", "missing")
        if isinstance(target, str) and not target.isdigit() and _GROUPED.fullmatch(target.strip()):
            fix = "write it in the form 1200, 1.2 or 6/5"
            raise InputError(f"the target {quoted(target)} may have a thousands mark: {fix}")
        return fit_to_solve(Puzzle.read(hand, target, self._rules))

    def _warn_of_commas(self, hands: Sequence[Any], rows_before: int) -> None:
        if self._warned_of_commas:
            return
        for row, hand in enumerate(hands, rows_before + 1):
            if isinstance(hand, str) and "," in hand and _MIXED_SEPARATORS.search(hand):
                log.warning("In row %d, %s, each comma is taken to separate two cards.", row, quoted(hand))
                self._warned_of_commas = True
                return


def _card_fields(table: Table, given: Iterable[str]) -> list[TableField]:
    known = set(map(plain_name, table.names))
    names = [name for each in given for name in ([each] if plain_name(each) in known else each.split(","))]
    if names:
        return list(dict.fromkeys(named_field(table, "cards_column", name) for name in names))
    if table.names == ["1"] and not table.has_header:
        return [TableField("1", 0)]
    usual = CARD_NAMES if known.intersection(CARD_NAMES) else HAND_NAMES
    if field := usual_field(table, "cards_column", usual):
        return [field]
    fix = f"name those that hold the cards with {setting('cards_column')}"
    if table.has_header and any(map(count_cards, table.names)):
        fix += f". If the file has no header, give {setting('header', False)}"
    raise InputError(
        f"no column is named {', '.join(CARD_NAMES + HAND_NAMES)}; "
        f"the columns are {quoted(table.names + dotted_names(table), 300)}: {fix}",
        "missing",
        "cards_column",
    )


def _target_field(table: Table, layout: Layout) -> TableField | None:
    if layout.target_column is not None:
        return named_field(table, "target_column", layout.target_column)
    if layout.target_last:
        return None
    if column := usual_field(table, "target_column", TARGET_NAMES):
        return column
    # With the cards in metadata.numbers, the target may be in metadata.target.
    parents = [name.rpartition(".")[0] for name in layout.cards_columns if "." in name]
    beside = {plain_name(f"{parent}.{name}") for parent in parents for name in TARGET_NAMES}
    names = [*table.names, *dotted_names(table)] if beside and layout.target is None else []
    return next(
        (named_field(table, "target_column", name) for name in names if plain_name(name) in beside), None
    )


def _need_no_parsing(hands: Sequence[Any], targets: Sequence[Any]) -> bool:
    """Whether the hands are lists and all the numbers are ordinary integers, as in most large datasets."""
    if set(map(type, hands)) != {list} or not all(hands):
        return False
    numbers = [*chain.from_iterable(hands), *targets]
    return set(map(type, numbers)) == {int} and max(max(numbers), -min(numbers)) <= MAX_VALUE


def _split_off_target(written: Any, faces: int | None = None) -> tuple[list[Value], object]:
    """The cards, and the last number as it is written.

    >>> _split_off_target("[4, 3, 2, 20]")
    ([2, 3, 4], '20')
    """
    numbers = list(parse_hand(written, faces))
    words = _WORD.findall(unicodedata.normalize("NFKC", written)) if isinstance(written, str) else written
    *_, last = words
    if len(numbers) == 1:
        raise InputError("there is only one number: give the cards and then the target", "missing", "cards")
    numbers.remove(parse_number(last, "target", faces))
    return numbers, last


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
