"""Locates the cards and target in a user's table, and parses each row's puzzle."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from pipeline.datasets.annotate.answers import ANSWER_LIST_MODES
from pipeline.datasets.annotate.digits import UnsplitHands, hand_words, split_digits
from pipeline.datasets.annotate.fields import (
    TableField,
    compile_pattern,
    dotted_names,
    extract_puzzle,
    find_default_field,
    resolve_field,
)
from pipeline.datasets.annotate.row_rules import RowRules
from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import parse_hand, parse_number
from pipeline.game.puzzle import CLASSIC_TARGET, Puzzle
from pipeline.game.rules import Rules
from pipeline.limits import MAX_READ_SIZE, MAX_VALUE
from pipeline.tabular.grids import count_cards
from pipeline.tabular.table import StreamingTable, TableBatch, normalize_name

log = logging.getLogger(__name__)

CARD_NAMES = ("nums", "numbers", "cards", "puzzles")
HAND_NAMES = ("hand",)
"""Used only if no column is in CARD_NAMES, because a run's rows have both `cards` and `hand`."""

PROMPT_NAMES = ("prompt", "question")
"""Preferred to CARD_NAMES if the user gives a pattern."""

TARGET_NAMES = ("target", "targets")

_AMBIGUOUS_NUMBER = re.compile(r"[-+]?(\d+[,\s]\d[\d,.\s]*|[1-9]\d{0,2}\.\d{3})")
"""A number such as 1,200 or 1.200, whose separator marks thousands in some locales and decimals in others."""

_MIXED_SEPARATORS = re.compile(r"\d,\d+[\s;]+\d|\d[\s;]+\d+,\d")
"""Text such as "1,5 2". It is always parsed as three cards, but may mean 1.5 and 2, so it gets a warning."""

_PROSE = re.compile(r"[a-z]{3}|[\u4e00-\u9fff]{2}")


@dataclass(frozen=True)
class TableLayout:
    """The user's description of the table. Card and target columns that are not named are detected."""

    cards_columns: tuple[str, ...] = ()  # each is a name or a comma-separated list of names
    target_column: str | None = None
    answer_column: str | None = None
    target: object = None  # for rows that have none. Unparsed, because the value of K depends on the rules
    target_last: bool = False  # whether the target is the last number among the cards
    pattern: re.Pattern[str] | None = None  # extracts the cards, and optionally the target, from a prompt
    answer_lists: str | None = None
    digits: bool = False  # whether each digit of a hand is a card

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "TableLayout":
        """Validate command-line flags or keyword arguments, keyed by name, and build the layout."""
        cards, target, target_last = settings["cards_column"], settings["target"], settings["target_last"]
        target_column, answer_column = settings["target_column"], settings["answer_column"]
        list_mode = settings["answer_lists"]
        pattern = None if settings["cards_pattern"] is None else compile_pattern(settings["cards_pattern"])
        if list_mode not in (None, *ANSWER_LIST_MODES):
            message = f"{setting('answer_lists')} is {quoted(list_mode)}: give steps or each"
            raise InputError(message, field="answer_lists")
        for name in ("answer_lists", "group_by", "summary"):
            if settings.get(name) and answer_column is None:
                fix = f"name their column with {setting('answer_column')}"
                message = f"{setting(name)} applies to answers: {fix}"
                raise InputError(message, "missing", "answer_column")
        if pattern and "target" in pattern.groupindex and (target_last or target_column is not None):
            other = setting("target_last", True) if target_last else setting("target_column")
            message = f"{setting('cards_pattern')} and {other} both give the target: leave out one"
            raise InputError(message, "conflict", "cards_pattern")
        if target_last and (target is not None or target_column is not None):
            other = setting("target" if target_column is None else "target_column")
            message = f"{setting('target_last', True)} and {other} both give the target: leave out one"
            raise InputError(message, "conflict", "target_last")
        try:
            parse_number(CLASSIC_TARGET if target is None else target)
        except InputError as error:
            message = f"{setting('target')} is {quoted(target)}: {error}"
            raise InputError(message, error.code, "target") from None
        target_name = None if target_column is None else str(target_column)
        answer_name = None if answer_column is None else str(answer_column)
        digits = settings["digits"]
        return cls(as_names(cards), target_name, answer_name, target, target_last, pattern, list_mode, digits)

    @property
    def card_names(self) -> list[str]:
        """The normalized names of possible card columns, used to find the header."""
        given = [name for entry in self.cards_columns for name in (entry, *entry.split(","))]
        given += [name[: dot.start()] for name in given for dot in re.finditer(r"\.", name)]
        defaults = CARD_NAMES + HAND_NAMES + (PROMPT_NAMES if self.pattern else ())
        return list(map(normalize_name, given or defaults))

    @property
    def last_position(self) -> int:
        """The highest column position that the user gave as a column name, or 1."""
        names = (*self.card_names, self.target_column, self.answer_column)
        return max((int(name) for name in names if name and name.isdecimal()), default=1)


class PuzzleReader:
    """Parses a table's puzzles batch by batch. The constructor logs which columns it will use."""

    def __init__(self, table: StreamingTable, layout: TableLayout, rule_overrides: Mapping[str, Any]) -> None:
        self._layout, self._rules = layout, RowRules(table, rule_overrides)
        self._cards = _card_fields(table, layout)
        self._target = _target_field(table, layout)
        in_pattern = layout.pattern is not None and "target" in layout.pattern.groupindex
        is_classic = layout.target is None and self._target is None and not in_pattern
        self._default_target = CLASSIC_TARGET if is_classic else layout.target
        self._warned_about_commas = False
        self._unsplit, self._length = UnsplitHands(), table.length
        log.info("The cards are in %s.", ", ".join(quoted(field.name) for field in self._cards))
        if layout.target_last:
            log.info("The last number of each hand is its target.")
        elif self._target is not None and not in_pattern:
            log.info("The target is in %s.", quoted(self._target.name))
        elif is_classic:
            options = setting("target_column"), setting("target"), setting("target_last", True)
            log.warning(
                "No column is named target, so %d is used. See %s, %s and %s.", CLASSIC_TARGET, *options
            )

    def read(self, batch: TableBatch, rows_before: int) -> tuple[list[Puzzle | None], dict[int, str]]:
        """Return each row's puzzle or None, and an error message, by row index, for each None.

        The solver may still refuse a puzzle, for example because it has too many cards.
        """
        hands, errors = self._read_hands(batch), batch.errors.copy()
        targets = self._target.cells(batch) if self._target else [self._default_target] * len(batch)
        for name, fields in (("cards", self._cards), ("target", filter(None, [self._target]))):
            for field in fields:
                problems = field.spreadsheet_errors(batch)
                errors = {index: f"{name}: {problem}" for index, problem in problems.items()} | errors
        rules = self._rules.for_batch(batch, errors)
        needs_slow_path = errors or self._layout.target_last or self._layout.pattern or self._layout.digits
        if not needs_slow_path and _are_plain_integers(hands, targets):
            self._unsplit.add(hands[0])  # every hand here is a list, so one stands for all
            plain = zip(map(tuple, map(sorted, hands)), targets, rules, strict=True)
            return list(map(Puzzle._make, plain)), {}
        puzzles: list[Puzzle | None] = [None] * len(batch)
        for index, (hand, target) in enumerate(zip(hands, targets, strict=True)):
            try:
                if index not in errors:
                    puzzles[index] = self._parse_puzzle("" if _is_empty(hand) else hand, target, rules[index])
            except InputError as error:
                errors[index] = error_text(error)
                if error.field == "cards" and not self._layout.pattern and _is_prose(hand):
                    errors[index] += f". To pick the cards out of a prompt, give {setting('cards_pattern')}"
        if not self._layout.pattern:
            self._warn_about_commas(hands, rows_before)
        self._unsplit.report(is_last_batch=rows_before + len(batch) == self._length)
        return puzzles, errors

    def _read_hands(self, batch: TableBatch) -> Sequence[Any]:
        """Return each row's hand, from one column of hands or several columns of cards, skipping blanks."""
        if len(self._cards) == 1:
            return self._cards[0].cells(batch)
        rows = zip(*(field.cells(batch) for field in self._cards), strict=True)
        return [[cell for cell in row if not _is_empty(cell)] for row in rows]

    def _parse_puzzle(self, hand: object, target: object, rules: Rules) -> Puzzle:
        if self._layout.pattern:
            hand, found = extract_puzzle(hand, self._layout.pattern)
            target = found or target
        if self._layout.target_last:
            if not self._layout.digits:
                parse_hand(hand)  # for errors that involve the last number too, such as 1,000
            hand, target = _split_off_target(hand)
        elif _is_empty(target):
            target = self._default_target
        if self._layout.digits:
            hand = split_digits(hand)
        else:
            self._unsplit.add(hand)
        if target is None:
            raise InputError(f"the target is empty: fill it in, or give {setting('target')}", "missing")
        if isinstance(target, str) and not target.isdigit() and _AMBIGUOUS_NUMBER.fullmatch(target.strip()):
            fix = "write it in the form 1200, 1.2 or 6/5"
            raise InputError(f"the target {quoted(target)} may have a thousands mark: {fix}")
        return Puzzle.read(hand, target, rules)

    def _warn_about_commas(self, hands: Sequence[Any], rows_before: int) -> None:
        if self._warned_about_commas:
            return
        for row, hand in enumerate(hands, rows_before + 1):
            if isinstance(hand, str) and "," in hand and _MIXED_SEPARATORS.search(hand):
                log.warning("In row %d, %s, each comma is taken to separate two cards.", row, quoted(hand))
                self._warned_about_commas = True
                return


def error_text(error: InputError) -> str:
    """Format an error in a row's puzzle for the column `error`."""
    return f"{error.field}: {error}" if error.field else str(error)


def as_names(given: object) -> tuple[str, ...]:
    """Convert a name, a list of names, or None to a tuple of names."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(str, given))
    return () if given is None else (str(given),)


def split_names(given: Iterable[str], columns: Iterable[str]) -> list[str]:
    """Split comma-separated names, except those that match a column's whole name."""
    known = set(map(normalize_name, columns))
    lists = ([entry] if normalize_name(entry) in known else entry.split(",") for entry in given)
    return list(chain.from_iterable(lists))


def _card_fields(table: StreamingTable, layout: TableLayout) -> list[TableField]:
    known = set(map(normalize_name, table.names))
    if names := split_names(layout.cards_columns, table.names):
        if layout.pattern and len(names) > 1:
            fix = f"give just one to {setting('cards_column')}"
            message = f"{setting('cards_pattern')} reads one column: {fix}"
            raise InputError(message, "conflict", "cards_column")
        return list(dict.fromkeys(resolve_field(table, "cards_column", name) for name in names))
    if table.names == ["1"] and not table.has_header:
        return [TableField("1", 0)]
    if table.cards_name is not None and not layout.pattern:
        return [resolve_field(table, "cards_column", table.cards_name)]
    choices = [PROMPT_NAMES, CARD_NAMES] if layout.pattern else [CARD_NAMES]
    defaults = next((names for names in choices if known.intersection(names)), HAND_NAMES)
    if field := find_default_field(table, "cards_column", defaults):
        return [field]
    fix = f"name the columns that hold the cards with {setting('cards_column')}"
    if not layout.pattern:
        fix += f", and add {setting('cards_pattern')} if they are inside a prompt"
    if table.has_header and any(map(count_cards, table.names)):
        fix += f". If the file has no header, give {setting('header', False)}"
    expected, found = ", ".join(CARD_NAMES + HAND_NAMES), quoted(table.names + dotted_names(table), 300)
    message = f"no column is named {expected}; the columns are {found}: {fix}"
    raise InputError(message, "missing", "cards_column")


def _target_field(table: StreamingTable, layout: TableLayout) -> TableField | None:
    if layout.target_column is not None:
        return resolve_field(table, "target_column", layout.target_column)
    if layout.target_last:
        return None
    if column := find_default_field(table, "target_column", TARGET_NAMES):
        return column
    # With the cards in metadata.numbers, the target may be in metadata.target.
    parents = [name.rpartition(".")[0] for name in layout.cards_columns if "." in name]
    sibling_names = {normalize_name(f"{parent}.{name}") for parent in parents for name in TARGET_NAMES}
    names = [*table.names, *dotted_names(table)] if sibling_names and layout.target is None else []
    siblings = [name for name in names if normalize_name(name) in sibling_names]
    return resolve_field(table, "target_column", siblings[0]) if siblings else None


def _are_plain_integers(hands: Sequence[Any], targets: Sequence[Any]) -> bool:
    """Return whether all hands are lists and all numbers are in-range integers, as in most large datasets."""
    if set(map(type, hands)) != {list} or not all(hands) or max(map(len, hands)) > MAX_READ_SIZE:
        return False
    numbers = [*chain.from_iterable(hands), *targets]
    return set(map(type, numbers)) == {int} and max(max(numbers), -min(numbers)) <= MAX_VALUE


def _split_off_target(hand: object) -> tuple[object, object]:
    """Split a hand into its cards and its last number, which is the target. Neither is parsed.

    >>> _split_off_target("[4, 3, 2, 20]")
    ('4 3 2', '20')
    """
    words = hand_words(hand)
    if len(words) < 2:
        raise InputError("there is only one number: give the cards and then the target", "missing", "cards")
    return " ".join(words[:-1]) if isinstance(hand, str) else words[:-1], words[-1]


def _is_prose(hand: object) -> bool:
    """Return whether a cell looks like a prompt: text or chat messages with both words and digits."""
    is_chat = isinstance(hand, list) and all(isinstance(message, dict) for message in hand)
    text = str(hand) if is_chat or isinstance(hand, str) else ""
    return bool(_PROSE.search(text)) and any(map(str.isdigit, text))


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
