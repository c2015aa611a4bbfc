"""Finds the puzzles in a user's table."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

from pipeline.datasets.annotate.cells import TableField, dotted_names, named_field, usual_field
from pipeline.datasets.annotate.marking import ANSWER_LISTS
from pipeline.datasets.annotate.prompts import compiled_pattern, puzzle_in
from pipeline.datasets.annotate.row_rules import RowRules
from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import Value, parse_hand, parse_number
from pipeline.game.puzzle import CLASSIC_TARGET, Puzzle, checked_puzzle
from pipeline.game.rules import Rules
from pipeline.limits import MAX_VALUE
from pipeline.tabular.grids import count_cards
from pipeline.tabular.table import StreamingTable, TableBatch, normalize_name

log = logging.getLogger(__name__)

CARD_NAMES = ("nums", "numbers", "cards", "puzzles")
HAND_NAMES = ("hand",)
"""The second choice, since a run's rows have both `cards` and `hand`."""

PROMPT_NAMES = ("prompt", "question")
"""The first choice if there is a pattern."""

TARGET_NAMES = ("target", "targets")

_GROUPED = re.compile(r"[-+]?(\d+[,\s]\d[\d,.\s]*|[1-9]\d{0,2}\.\d{3})")
"""1,200 and 1.200 are each a thousand times as much in one country as in another."""

_MIXED_SEPARATORS = re.compile(r"\d,\d+[\s;]+\d|\d[\s;]+\d+,\d")
"""Every function reads "1,5 2" as three cards. In a table it may mean 1.5 and 2, so that earns a warning."""

_PROSE = re.compile(r"[a-z]{3}|[\u4e00-\u9fff]{2}")

_WORD = re.compile(r"""[^\s,;、'"\[\](){}]+""")


@dataclass(frozen=True)
class Layout:
    """What the user says about the table. Without a name, the cards and the target are looked for."""

    cards_columns: tuple[str, ...] = ()  # each is a name, or names with commas between them
    target_column: str | None = None
    answer_column: str | None = None
    target: object = None  # for rows that have none. It stays as written, as the rules say what K is worth
    target_last: bool = False  # whether the target is the last number among the cards
    pattern: re.Pattern[str] | None = None  # that finds the cards, and perhaps the target, in a prompt
    answer_lists: str | None = None

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> "Layout":
        """From flags or keywords, by name."""
        cards, target, target_last = settings["cards_column"], settings["target"], settings["target_last"]
        target_column, answer_column, lists = (
            settings["target_column"],
            settings["answer_column"],
            settings["answer_lists"],
        )
        pattern = None if settings["cards_pattern"] is None else compiled_pattern(settings["cards_pattern"])
        if lists not in (None, *ANSWER_LISTS):
            raise InputError(
                f"{setting('answer_lists')} is {quoted(lists)}: give steps or each", field="answer_lists"
            )
        for name in ("answer_lists", "group_by", "summary"):
            if settings.get(name) and answer_column is None:
                message = (
                    f"{setting(name)} is about answers: name their column with {setting('answer_column')}"
                )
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
            raise InputError(
                f"{setting('target')} is {quoted(target)}: {error}", error.code, "target"
            ) from None
        targets, answers = (None if name is None else str(name) for name in (target_column, answer_column))
        return cls(names_in(cards), targets, answers, target, target_last, pattern, lists)

    @property
    def card_names(self) -> list[str]:
        """The plain names by which the header is known."""
        given = [name for each in self.cards_columns for name in (each, *each.split(","))]
        given += [name[: dot.start()] for name in given for dot in re.finditer(r"\.", name)]
        return list(
            map(normalize_name, given or (*CARD_NAMES, *HAND_NAMES, *PROMPT_NAMES * bool(self.pattern)))
        )

    @property
    def last_position(self) -> int:
        """The highest number that is given as a column's name."""
        names = (*self.card_names, self.target_column, self.answer_column)
        return max((int(name) for name in names if name and name.isdecimal()), default=1)


class PuzzleReader:
    """Reads the puzzles of one table, batch after batch. It first says where it takes them to be."""

    def __init__(self, table: StreamingTable, layout: Layout, given_rules: Mapping[str, Any]) -> None:
        self._layout, self._rules = layout, RowRules(table, given_rules)
        self._cards = _card_fields(table, layout)
        self._target = _target_field(table, layout)
        in_pattern = layout.pattern is not None and "target" in layout.pattern.groupindex
        is_classic = layout.target is None and self._target is None and not in_pattern
        self._default = CLASSIC_TARGET if is_classic else layout.target
        self._warned_of_commas = False
        log.info("The cards are in %s.", ", ".join(quoted(field.name) for field in self._cards))
        if layout.target_last:
            log.info("The last number of each hand is its target.")
        elif self._target is not None and not in_pattern:
            log.info("The target is in %s.", quoted(self._target.name))
        elif is_classic:
            options = setting("target_column"), setting("target"), setting("target_last", True)
            log.warning(
                "No column is named target, so %d is used. See %s, %s and %s.", self._default, *options
            )

    def read(self, batch: TableBatch, rows_before: int) -> tuple[list[Puzzle | None], dict[int, str]]:
        """The puzzle of each row, and by its place the error of each row that has none."""
        hands, errors = self._hands(batch), batch.errors.copy()
        targets: Sequence[Any] = self._target.cells(batch) if self._target else [self._default] * len(batch)
        for name, fields in (("cards", self._cards), ("target", filter(None, [self._target]))):
            for field in fields:
                errors = {place: f"{name}: {doubt}" for place, doubt in field.doubts(batch).items()} | errors
        rules = self._rules.of(batch, errors)
        if not (errors or self._layout.target_last or self._layout.pattern) and _need_no_parsing(
            hands, targets
        ):
            with suppress(InputError):
                plain = map(Puzzle._make, zip(map(tuple, map(sorted, hands)), targets, rules, strict=True))
                return list(map(checked_puzzle, plain)), {}
        puzzles: list[Puzzle | None] = [None] * len(batch)
        for place, (hand, target) in enumerate(zip(hands, targets, strict=True)):
            try:
                if place not in errors:
                    puzzles[place] = self._puzzle("" if _is_empty(hand) else hand, target, rules[place])
            except InputError as error:
                errors[place] = f"{error.field}: {error}" if error.field else str(error)
                if error.field == "cards" and not self._layout.pattern and _is_prose(hand):
                    errors[place] += f". To pick the cards out of a prompt, give {setting('cards_pattern')}"
        if not self._layout.pattern:
            self._warn_of_commas(hands, rows_before)
        return puzzles, errors

    def _hands(self, batch: TableBatch) -> Sequence[Any]:
        """One column holds whole hands. Several hold a card each, or nothing where a hand is shorter."""
        if len(self._cards) == 1:
            return self._cards[0].cells(batch)
        rows = zip(*(field.cells(batch) for field in self._cards), strict=True)
        return [[cell for cell in row if not _is_empty(cell)] for row in rows]

    def _puzzle(self, hand: object, target: object, rules: Rules) -> Puzzle:
        if self._layout.pattern:
            hand, found = puzzle_in(hand, self._layout.pattern)
            target = found or target
        if self._layout.target_last:
            hand, target = _split_off_target(hand, rules.faces)
        elif _is_empty(target):
            target = self._default
        if target is None:
            raise InputError(f"the target is empty: fill it in, or give {setting('target')}", "missing")
        if isinstance(target, str) and not target.isdigit() and _GROUPED.fullmatch(target.strip()):
            fix = "write it in the form 1200, 1.2 or 6/5"
            raise InputError(f"the target {quoted(target)} may have a thousands mark: {fix}")
        return checked_puzzle(Puzzle.read(hand, target, rules))

    def _warn_of_commas(self, hands: Sequence[Any], rows_before: int) -> None:
        if self._warned_of_commas:
            return
        for row, hand in enumerate(hands, rows_before + 1):
            if isinstance(hand, str) and "," in hand and _MIXED_SEPARATORS.search(hand):
                log.warning("In row %d, %s, each comma is taken to separate two cards.", row, quoted(hand))
                self._warned_of_commas = True
                return


def names_in(given: object) -> tuple[str, ...]:
    """One name or a list of them, or None."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(str, given))
    return () if given is None else (str(given),)


def split_at_commas(given: Iterable[str], columns: Iterable[str]) -> list[str]:
    """Each name by itself, unless a column's own name has the commas."""
    known = set(map(normalize_name, columns))
    return [name for each in given for name in ([each] if normalize_name(each) in known else each.split(","))]


def _card_fields(table: StreamingTable, layout: Layout) -> list[TableField]:
    known = set(map(normalize_name, table.names))
    if names := split_at_commas(layout.cards_columns, table.names):
        if layout.pattern and len(names) > 1:
            message = (
                f"{setting('cards_pattern')} reads one column: give just one to {setting('cards_column')}"
            )
            raise InputError(message, "conflict", "cards_column")
        return list(dict.fromkeys(named_field(table, "cards_column", name) for name in names))
    if table.names == ["1"] and not table.has_header:
        return [TableField("1", 0)]
    choices = [PROMPT_NAMES, CARD_NAMES] if layout.pattern else [CARD_NAMES]
    usual = next((names for names in choices if known.intersection(names)), HAND_NAMES)
    if field := usual_field(table, "cards_column", usual):
        return [field]
    fix = f"name those that hold the cards with {setting('cards_column')}"
    if not layout.pattern:
        fix += f", and add {setting('cards_pattern')} if they are inside a prompt"
    if table.has_header and any(map(count_cards, table.names)):
        fix += f". If the file has no header, give {setting('header', False)}"
    raise InputError(
        f"no column is named {', '.join(CARD_NAMES + HAND_NAMES)}; "
        f"the columns are {quoted(table.names + dotted_names(table), 300)}: {fix}",
        "missing",
        "cards_column",
    )


def _target_field(table: StreamingTable, layout: Layout) -> TableField | None:
    if layout.target_column is not None:
        return named_field(table, "target_column", layout.target_column)
    if layout.target_last:
        return None
    if column := usual_field(table, "target_column", TARGET_NAMES):
        return column
    # With the cards in metadata.numbers, the target may be in metadata.target.
    parents = [name.rpartition(".")[0] for name in layout.cards_columns if "." in name]
    beside = {normalize_name(f"{parent}.{name}") for parent in parents for name in TARGET_NAMES}
    names = [*table.names, *dotted_names(table)] if beside and layout.target is None else []
    return next(
        (named_field(table, "target_column", name) for name in names if normalize_name(name) in beside), None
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


def _is_prose(hand: object) -> bool:
    """A prompt is text, or chat messages."""
    is_chat = isinstance(hand, list) and all(isinstance(message, dict) for message in hand)
    text = str(hand) if is_chat or isinstance(hand, str) else ""
    return bool(_PROSE.search(text)) and any(map(str.isdigit, text))


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
