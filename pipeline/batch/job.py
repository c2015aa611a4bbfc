"""A job's settings, and the limits on them."""

import os
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict
from heapq import nlargest
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import pydantic
from pydantic import PlainValidator

from pipeline import limits
from pipeline.errors import (
    Code,
    InputError,
    TooLargeError,
    close_match,
    quoted,
    setting,
    settings_as_config_keys,
)
from pipeline.game.cards import parse_numbers, ranges_text
from pipeline.game.columns import OPTIONS, ColumnSelection
from pipeline.game.deck import Deck
from pipeline.game.puzzle import check_hand_size
from pipeline.game.rules import RULES, SWITCHES, Rules, parse_operators
from pipeline.game.spec import Spec
from pipeline.library.options import ExportOptions
from pipeline.locales import LANGUAGES
from pipeline.store.manifest import fingerprint_of
from pipeline.store.paths import DEFAULT_PARENTS, default_folder

JOINERS = "\u200c\u200d"
"""Invisible characters that emoji and Persian are written with."""


def _sizes(value: object) -> tuple[int, ...]:
    sizes = parse_numbers(value)
    if sizes[0] < 1 or sizes[-1] > limits.MAX_SIZE:
        message = f"a hand has 1 to {limits.MAX_SIZE} cards, so choose sizes within that limit"
        raise InputError(message, "past_limit")
    return sizes


def _targets(value: object, info: pydantic.ValidationInfo) -> tuple[int, ...]:
    targets = parse_numbers(value, info.data.get("rules", Rules()).faces)
    if len(targets) > limits.MAX_TARGETS:
        raise InputError(f"the limit is {limits.MAX_TARGETS:,} targets, so split the job", "past_limit")
    return targets


def _keyword(value: object) -> str:
    """Convert to lower case, and replace the full-width letters that a Chinese keyboard types."""
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


def _number_or(word: str, low: int, high: int) -> PlainValidator:
    def parse(value: object) -> int | str:
        text = _keyword(value)
        if text == word:
            return word
        if text.isdecimal() and len(text) < 20 and low <= int(text) <= high:
            return int(text)
        code: Code = "past_limit" if text.isdecimal() and text.strip("0") else "invalid"
        raise InputError(f"give {word}, or a number from {low} to {high:,}", code)

    return PlainValidator(parse)


def _language(value: object) -> str:
    language = _keyword(value).replace("_", "-").partition("-")[0]
    if language not in LANGUAGES:
        raise InputError(f"give {' or '.join(LANGUAGES)}")
    return language


def _text(value: object) -> str:
    text = "" if isinstance(value, Mapping | list) or value is None else str(value)
    if not text.strip():
        raise InputError("give a line of text, or leave the key out")
    for character in text:
        if not (character.isprintable() or character in JOINERS or unicodedata.category(character) == "Zs"):
            raise InputError(f"give a line of text, without the character {character!r}")
    return text


def _folder(value: object) -> Path:
    return Path(os.path.expanduser(_text(value)))  # noqa: PTH111, as pathlib fails on an unknown user


def _one_of(choices: tuple[int, ...]) -> PlainValidator:
    def parse(value: object) -> int | None:
        if value is None or str(value) in map(str, choices):
            return None if value is None else int(str(value))
        raise InputError(f"give {' or '.join(map(str, choices))}, or leave the key out")

    return PlainValidator(parse)


def _deck(value: object, info: pydantic.ValidationInfo) -> Deck:
    return Deck.parse(value, info.data.get("rules", Rules()).faces)


class _Settings(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True)


def _type_of(rule: str) -> object:
    if rule in SWITCHES:
        return bool
    choices = RULES[rule].choices
    return Annotated[Any, _one_of(choices) if choices else PlainValidator(parse_operators)]


_RULE_KEYS: dict[str, Any] = {rule: (_type_of(rule), getattr(Rules, rule)) for rule in RULES}
_OPTION_KEYS: dict[str, Any] = {option: (bool, column.default) for option, column in OPTIONS.items()}

_RuleSettings = pydantic.create_model("RuleSettings", __base__=_Settings, **_RULE_KEYS)
if TYPE_CHECKING:  # a type checker cannot follow a class that is made at run time
    _OptionSettings = _Settings
else:
    _OptionSettings = pydantic.create_model("OptionSettings", __base__=_Settings, **_OPTION_KEYS)


def _rules(value: object) -> Rules:
    settings = asdict(value) if isinstance(value, Rules) else value or {}
    return Rules(**vars(_RuleSettings.model_validate(settings)))


class _ExportSettings(_Settings):
    """The flags of `export`."""

    to: Annotated[Path, PlainValidator(_folder)]
    format: Any = None
    data_only: bool = False
    difficulty: bool = False
    easiest_first: bool = False
    sizes: Any = pydantic.Field(None, validation_alias=pydantic.AliasChoices("sizes", "size"))
    targets: Any = pydantic.Field(None, validation_alias=pydantic.AliasChoices("targets", "target"))
    level: Any = None
    solvable: bool | None = None
    unsolvable: bool = False
    needs_fractions: bool | None = None
    unique: bool = False
    overwrite: bool = False
    check: bool = False


_COMMAND_ONLY_KEYS = ("overwrite", "check")
"""Flags of `export` that a config refuses, and so never suggests."""


def _exports(value: object) -> tuple[ExportOptions, ...]:
    """An export may be given as just a file name, and a single export need not be in a list."""
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return tuple(_export(each, number) for number, each in enumerate(items, 1))


def _export(value: object, number: int) -> ExportOptions:
    if isinstance(value, ExportOptions):
        return value
    try:
        settings = _ExportSettings.model_validate(value if isinstance(value, Mapping) else {"to": value})
        if key := next((key for key in _COMMAND_ONLY_KEYS if getattr(settings, key)), None):
            fix = "leave it out, and give it to the command `export`"
            raise InputError(f"{key} cannot be set in a config: {fix}")
        if settings.unsolvable and settings.solvable:
            raise InputError("solvable and unsolvable are both true: leave one out", "conflict")
        with settings_as_config_keys():
            return ExportOptions.read(vars(settings) | ({"solvable": False} if settings.unsolvable else {}))
    except pydantic.ValidationError as error:
        details = _first_error(error)
        keys = [key for key in _ExportSettings.model_fields if key not in _COMMAND_ONLY_KEYS]
        message = _describe(details, keys)
        raise _ExportError(f"export {number}: {message}", _code_of(details)) from None
    except InputError as error:
        raise _ExportError(f"export {number}: {error}", error.code) from None


class _ExportError(InputError):
    """An error whose message names one export, so that the whole list need not be quoted."""


class Job(_OptionSettings):
    """A validated config. Its attributes are the keys of docs/config.md."""

    rules: Annotated[Rules, PlainValidator(_rules)] = Rules()  # first, as J, Q and K depend on it
    cards: Annotated[Deck, PlainValidator(_deck)]
    sizes: Annotated[tuple[int, ...], PlainValidator(_sizes)]
    targets: Annotated[tuple[int, ...], PlainValidator(_targets)] = (24,)
    solutions: Annotated[int | Literal["all"], _number_or("all", 0, limits.MAX_ROWS)] = 1
    lang: Annotated[str, PlainValidator(_language)] = "en"
    workers: Annotated[int | Literal["auto"], _number_or("auto", 1, limits.MAX_WORKERS)] = "auto"
    name: Annotated[str, PlainValidator(_text)] = ""
    output: Annotated[Path, PlainValidator(_folder)] = Path()
    reports: Annotated[Path, PlainValidator(_folder)] = Path()
    exports: Annotated[tuple[ExportOptions, ...], PlainValidator(_exports)] = ()

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> Self:
        """Validate each setting separately. `parse` also checks that they form a job that can be run."""
        try:
            return cls.model_validate(settings)
        except pydantic.ValidationError as error:
            details, keys = _first_error(error), [*cls.model_fields, *(f"rules.{rule}" for rule in RULES)]
            raise InputError(_describe(details, keys), _code_of(details), _key_of(details)) from None

    @classmethod
    def parse(cls, settings: Mapping[str, Any]) -> Self:
        """Return a valid job with its defaults filled in, or raise an error about the first problem."""
        job = cls.read(settings)
        signed = job.spec.signed
        undefined = [name for name, column in OPTIONS.items() if column.why_undefined(job.rules, signed)]
        job = job.model_copy(update={name: False for name in undefined if name not in settings})
        check_spec(job.spec)
        _check_limits(job.spec)
        name = job.name or f"census-{fingerprint_of(job.spec.to_config())[:8]}"
        defaults = {key: default_folder(key, name) for key in DEFAULT_PARENTS if key not in settings}
        return job.model_copy(update={"name": name, **defaults})

    @property
    def spec(self) -> Spec:
        options = frozenset(option for option in OPTIONS if getattr(self, option))
        columns = ColumnSelection(self.solutions, options)
        return Spec(self.cards, self.sizes, self.targets, self.rules, columns)


def _first_error(error: pydantic.ValidationError) -> Mapping[str, Any]:
    """Report an unknown key first, because it may be a typo for a key that is missing."""
    return min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")


def _key_of(details: Mapping[str, Any]) -> str:
    return ".".join(map(str, details["loc"]))


def _code_of(details: Mapping[str, Any]) -> Code:
    cause = details.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        return cause.code
    return "missing" if details["type"] == "missing" else "invalid"


def _describe(details: Mapping[str, Any], keys: list[str]) -> str:
    key = _key_of(details)
    if isinstance(cause := details.get("ctx", {}).get("error"), _ExportError):
        return str(cause)
    if details["type"] == "missing" and key == "to":
        return "to is missing: name the file, as in `to: app/answers.lua`"
    if details["type"] == "missing":
        example = "1-13" if key == "cards" else "4"
        return f"{key} is missing: add `{key}: {example}` to the config, or give {setting(key, example)}"
    problem = f"{key} is {'empty' if details['input'] is None else quoted(details['input'])}"
    if details["type"] == "extra_forbidden":
        moved = [each for each in keys if each in (f"rules.{key}", key.removeprefix("rules."))]
        close = moved[0] if moved else close_match(key, keys)
        fix = f"did you mean {close}?" if close else f"choose from {', '.join(keys)}"
        return f"{problem}, but that key is unknown: {fix}"
    if details["type"].startswith("bool"):
        return f"{problem}: give true or false"
    if details["type"] == "model_type":
        return f"{problem}: give keys and values, such as {{fractions: false}}"
    return f"{problem}: {details['msg'].removeprefix('Value error, ')}"


def check_spec(spec: Spec) -> None:
    """Refuse a game that cannot be played, or a column that it does not have."""
    check_hand_size(spec.sizes[-1], spec.rules, spec.signed, "sizes")
    if spec.deck.cards[0] < 0 and not spec.rules.negatives:
        message = f"the card {spec.deck.cards[0]} breaks the rule against negatives: allow negatives"
        raise InputError(message, "against_rules", "cards")
    for option, column in OPTIONS.items():
        if option in spec.columns and (reason := column.why_undefined(spec.rules, spec.signed)):
            raise InputError(f"{option} is true, but {reason}: leave it out", "conflict", option)
    if spec.columns.shown > 1 and not spec.has_cores:
        problem = f"with {spec.cause_of_no_cores}, a row has just one solution"
        raise InputError(f"{problem}: leave out {setting('solutions')}", "conflict", "solutions")
    if (copies := spec.deck.copies) and spec.sizes[-1] > sum(copies):
        problem = f"sizes is {ranges_text(spec.sizes)}, but the deck has only {sum(copies)} cards"
        raise InputError(f"{problem}: lower it, or add copies", "conflict", "sizes")


def _check_limits(spec: Spec) -> None:
    largest, deck = spec.sizes[-1], spec.deck
    sizes = f"sizes is {ranges_text(spec.sizes)}"
    if spec.rows > limits.MAX_ROWS:
        problem = f"{sizes} and cards is {quoted(str(deck))}, which makes {spec.rows:,} rows"
        fix = f"the limit is {limits.MAX_ROWS:,}, so choose fewer cards, sizes or targets"
        raise InputError(f"{problem}: {fix}", "past_limit", "sizes")
    if max(deck.count_deals(size) for size in range(1, largest + 1)) * largest >= 2**63:
        message = f"cards is {quoted(str(deck))}: its deals do not fit in 64 bits, so give fewer copies"
        raise InputError(message, "past_limit", "cards")
    rules = spec.rules
    if "nearest" in spec.columns and rules.operators == "*" and rules.use_all and not rules.house_operations:
        held = zip(deck.cards, deck.copies_up_to(largest), strict=True)  # a hand makes only its product
        highest = nlargest(largest, (abs(card) for card, copies in held if card for _ in range(copies)))
        if any(prod(highest[:size]) >= 2**63 for size in spec.sizes if size <= len(highest)):
            raise TooLargeError("nearest")
    selected = {name: column for name, column in OPTIONS.items() if name in spec.columns}
    fixes = {f"{name}: false": column.max_job_cards for name, column in selected.items()}
    if spec.columns.solutions == "all":
        fixes["solutions: 1"] = limits.MAX_COUNTED_SIZE
    for fix, max_cards in fixes.items():
        if largest > max_cards:
            message = f"{sizes}, which is past the limit of {max_cards} cards: lower it, or set {fix}"
            raise InputError(message, "past_limit", "sizes")
