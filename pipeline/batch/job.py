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
from pipeline.errors import Code, InputError, TooLargeError, close_match, quoted, setting, spelled_as_keys
from pipeline.game.cards import numbers_in, ranges_text
from pipeline.game.columns import OPTIONS, ColumnSelection
from pipeline.game.deck import Deck
from pipeline.game.puzzle import check_hand_size
from pipeline.game.rules import RULES, SWITCHES, Rules, parse_operators
from pipeline.game.spec import Spec
from pipeline.library.order import Export
from pipeline.locales import LANGUAGES
from pipeline.store.manifest import fingerprint_of
from pipeline.store.places import DEFAULT_PARENTS, default_folder

JOINERS = "\u200c\u200d"
"""Invisible characters that emoji and Persian are written with."""


def _sizes(written: object) -> tuple[int, ...]:
    sizes = numbers_in(written)
    if sizes[0] < 1 or sizes[-1] > limits.MAX_SIZE:
        raise InputError(
            f"a hand has 1 to {limits.MAX_SIZE} cards, so choose sizes within that limit", "past_limit"
        )
    return sizes


def _targets(written: object, others: pydantic.ValidationInfo) -> tuple[int, ...]:
    targets = numbers_in(written, others.data.get("rules", Rules()).faces)
    if len(targets) > limits.MAX_TARGETS:
        raise InputError(f"the limit is {limits.MAX_TARGETS:,} targets, so split the job", "past_limit")
    return targets


def _keyword(written: object) -> str:
    """In lower case, and without the full-width letters that a Chinese keyboard types."""
    return unicodedata.normalize("NFKC", str(written)).strip().lower()


def _number_or(word: str, least: int, most: int) -> PlainValidator:
    def parse(written: object) -> int | str:
        text = _keyword(written)
        if text == word:
            return word
        if text.isdecimal() and len(text) < 20 and least <= int(text) <= most:
            return int(text)
        code: Code = "past_limit" if text.isdecimal() and text.strip("0") else "invalid"
        raise InputError(f"give {word}, or a number from {least} to {most:,}", code)

    return PlainValidator(parse)


def _language(written: object) -> str:
    language = _keyword(written).replace("_", "-").partition("-")[0]
    if language not in LANGUAGES:
        raise InputError(f"give {' or '.join(LANGUAGES)}")
    return language


def _text(written: object) -> str:
    text = "" if isinstance(written, Mapping | list) or written is None else str(written)
    if not text.strip():
        raise InputError("give a line of text, or leave the key out")
    for character in text:
        if not (character.isprintable() or character in JOINERS or unicodedata.category(character) == "Zs"):
            raise InputError(f"give a line of text, without the character {character!r}")
    return text


def _folder(written: object) -> Path:
    return Path(os.path.expanduser(_text(written)))  # noqa: PTH111, as pathlib fails on an unknown user


def _one_of(choices: tuple[int, ...]) -> PlainValidator:
    def parse(written: object) -> int | None:
        if written is None or str(written) in map(str, choices):
            return None if written is None else int(str(written))
        raise InputError(f"give {' or '.join(map(str, choices))}, or leave the key out")

    return PlainValidator(parse)


def _deck(written: object, others: pydantic.ValidationInfo) -> Deck:
    return Deck.parse(written, others.data.get("rules", Rules()).faces)


class _Settings(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True)


def _type_of(rule: str) -> object:
    if rule in SWITCHES:
        return bool
    return Annotated[
        Any, _one_of(RULES[rule].choices) if RULES[rule].choices else PlainValidator(parse_operators)
    ]


_RULE_KEYS: dict[str, Any] = {rule: (_type_of(rule), getattr(Rules, rule)) for rule in RULES}
_OPTION_KEYS: dict[str, Any] = {option: (bool, column.default) for option, column in OPTIONS.items()}

_RuleSettings = pydantic.create_model("RuleSettings", __base__=_Settings, **_RULE_KEYS)
if TYPE_CHECKING:  # a type checker cannot follow a class that is made at run time
    _OptionSettings = _Settings
else:
    _OptionSettings = pydantic.create_model("OptionSettings", __base__=_Settings, **_OPTION_KEYS)


def _rules(written: object) -> Rules:
    settings = asdict(written) if isinstance(written, Rules) else written or {}
    return Rules(**vars(_RuleSettings.model_validate(settings)))


class _ExportSettings(_Settings):
    """The flags of `export`."""

    to: Annotated[Path, PlainValidator(_folder)]
    format: Any = None
    data_only: bool = False
    difficulty: bool = False
    sizes: Any = pydantic.Field(None, validation_alias=pydantic.AliasChoices("sizes", "size"))
    targets: Any = pydantic.Field(None, validation_alias=pydantic.AliasChoices("targets", "target"))
    level: Any = None
    solvable: bool | None = None
    unsolvable: bool = False
    needs_fractions: bool | None = None
    unique: bool = False
    overwrite: bool = False
    check: bool = False


def _exports(written: object) -> tuple[Export, ...]:
    """An export may be just the name of its file, and a lone one needs no list."""
    items = written if isinstance(written, list | tuple) else [] if written is None else [written]
    return tuple(
        each if isinstance(each, Export) else _export(each, number) for number, each in enumerate(items, 1)
    )


def _export(written: object, number: int) -> Export:
    try:
        settings = _ExportSettings.model_validate(
            written if isinstance(written, Mapping) else {"to": written}
        )
        if settings.overwrite or settings.check:
            key = "overwrite" if settings.overwrite else "check"
            raise InputError(
                f"{key} cannot be set in a config: leave it out, and give it to the command `export`"
            )
        if settings.unsolvable and settings.solvable:
            raise InputError("solvable and unsolvable are both true: leave one out", "conflict")
        with spelled_as_keys():
            return Export.read(vars(settings) | ({"solvable": False} if settings.unsolvable else {}))
    except pydantic.ValidationError as error:
        fault = _first_fault(error)
        message = _explained(fault, list(_ExportSettings.model_fields))
        raise _ExportError(f"export {number}: {message}", _code_of(fault)) from None
    except InputError as error:
        raise _ExportError(f"export {number}: {error}", error.code) from None


class _ExportError(InputError):
    """Its message says which export is at fault, so the whole list need not be shown."""


class Job(_OptionSettings):
    """A validated config. Its attributes are the keys of docs/config.md."""

    rules: Annotated[Rules, PlainValidator(_rules)] = Rules()  # first, as they say what letters are worth
    cards: Annotated[Deck, PlainValidator(_deck)]
    sizes: Annotated[tuple[int, ...], PlainValidator(_sizes)]
    targets: Annotated[tuple[int, ...], PlainValidator(_targets)] = (24,)
    solutions: Annotated[int | Literal["all"], _number_or("all", 0, limits.MAX_ROWS)] = 1
    lang: Annotated[str, PlainValidator(_language)] = "en"
    workers: Annotated[int | Literal["auto"], _number_or("auto", 1, limits.MAX_WORKERS)] = "auto"
    name: Annotated[str, PlainValidator(_text)] = ""
    output: Annotated[Path, PlainValidator(_folder)] = Path()
    reports: Annotated[Path, PlainValidator(_folder)] = Path()
    exports: Annotated[tuple[Export, ...], PlainValidator(_exports)] = ()

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> Self:
        """Each setting read by itself. Whether they make a job that can be run is for `parse` to say."""
        try:
            return cls.model_validate(settings)
        except pydantic.ValidationError as error:
            fault, keys = _first_fault(error), [*cls.model_fields, *(f"rules.{rule}" for rule in RULES)]
            raise InputError(_explained(fault, keys), _code_of(fault), _key_of(fault)) from None

    @classmethod
    def parse(cls, settings: Mapping[str, Any]) -> Self:
        """A job with its defaults filled in, or one message about what is wrong."""
        job = cls.read(settings)
        signed = job.spec.signed
        undefined = [name for name, column in OPTIONS.items() if column.why_undefined(job.rules, signed)]
        job = job.model_copy(update={name: False for name in undefined if name not in settings})
        check_spec(job.spec)
        _check_limits(job.spec)
        name = job.name or f"census-{fingerprint_of(job.spec.written())[:8]}"
        defaults = {key: default_folder(key, name) for key in DEFAULT_PARENTS if key not in settings}
        return job.model_copy(update={"name": name, **defaults})

    @property
    def spec(self) -> Spec:
        wanted = ColumnSelection(
            self.solutions, frozenset(option for option in OPTIONS if getattr(self, option))
        )
        return Spec(self.cards, self.sizes, self.targets, self.rules, wanted)


def _first_fault(error: pydantic.ValidationError) -> Mapping[str, Any]:
    """An unknown key comes first, as it may be a slip for one that is missing."""
    return min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")


def _key_of(fault: Mapping[str, Any]) -> str:
    return ".".join(map(str, fault["loc"]))


def _code_of(fault: Mapping[str, Any]) -> Code:
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        return cause.code
    return "missing" if fault["type"] == "missing" else "invalid"


def _explained(fault: Mapping[str, Any], keys: list[str]) -> str:
    key = _key_of(fault)
    if isinstance(cause := fault.get("ctx", {}).get("error"), _ExportError):
        return str(cause)
    if fault["type"] == "missing" and key == "to":
        return "to is missing: name the file, as in `to: app/answers.lua`"
    if fault["type"] == "missing":
        example = "1-13" if key == "cards" else "4"
        return f"{key} is missing: add `{key}: {example}` to the config, or give {setting(key, example)}"
    said = f"{key} is {'empty' if fault['input'] is None else quoted(fault['input'])}"
    if fault["type"] == "extra_forbidden":
        moved = [each for each in keys if each in (f"rules.{key}", key.removeprefix("rules."))]
        close = moved[0] if moved else close_match(key, keys)
        fix = f"did you mean {close}?" if close else f"choose from {', '.join(keys)}"
        return f"{said}, but that key is unknown: {fix}"
    if fault["type"].startswith("bool"):
        return f"{said}: give true or false"
    if fault["type"] == "model_type":
        return f"{said}: give keys and values, such as {{fractions: false}}"
    return f"{said}: {fault['msg'].removeprefix('Value error, ')}"


def check_spec(spec: Spec) -> None:
    """Refuse a game that cannot be played, or a column that it does not have."""
    check_hand_size(spec.sizes[-1], spec.rules, spec.signed, "sizes")
    if spec.deck.cards[0] < 0 and not spec.rules.negatives:
        message = f"the card {spec.deck.cards[0]} breaks the rule against negatives: allow negatives"
        raise InputError(message, "against_rules", "cards")
    for option, column in OPTIONS.items():
        if option in spec.columns and (fault := column.why_undefined(spec.rules, spec.signed)):
            raise InputError(f"{option} is true, but {fault}: leave it out", "conflict", option)
    if spec.columns.shown > 1 and not spec.has_cores:
        cause = next(iter(spec.rules.house_operations), "a negative number")
        message = f"with {cause}, a row has just one solution: leave out {setting('solutions')}"
        raise InputError(message, "conflict", "solutions")
    if (copies := spec.deck.copies) and spec.sizes[-1] > sum(copies):
        raise InputError(
            f"sizes is {ranges_text(spec.sizes)}, but the deck has only {sum(copies)} cards: "
            "lower it, or add copies",
            "conflict",
            "sizes",
        )


def _check_limits(spec: Spec) -> None:
    largest, deck = spec.sizes[-1], spec.deck
    sizes = f"sizes is {ranges_text(spec.sizes)}"
    if spec.rows > limits.MAX_ROWS:
        raise InputError(
            f"{sizes} and cards is {quoted(str(deck))}, which makes {spec.rows:,} rows: "
            f"the limit is {limits.MAX_ROWS:,}, so choose fewer cards, sizes or targets",
            "past_limit",
            "sizes",
        )
    if max(deck.count_deals(size) for size in range(1, largest + 1)) * largest >= 2**63:
        raise InputError(
            f"cards is {quoted(str(deck))}: its deals do not fit in 64 bits, so give fewer copies",
            "past_limit",
            "cards",
        )
    rules = spec.rules
    if "nearest" in spec.columns and rules.operators == "*" and rules.use_all and not rules.house_operations:
        held = zip(deck.cards, deck.copies_up_to(largest), strict=True)  # a hand makes only its product
        highest = nlargest(largest, (abs(card) for card, copies in held if card for _ in range(copies)))
        if any(prod(highest[:size]) >= 2**63 for size in spec.sizes if size <= len(highest)):
            raise TooLargeError("nearest")
    fixes = {
        f"{name}: false": column.max_job_cards for name, column in OPTIONS.items() if name in spec.columns
    }
    if spec.columns.solutions == "all":
        fixes["solutions: 1"] = limits.MAX_COUNTED_SIZE
    for fix, most in fixes.items():
        if largest > most:
            raise InputError(
                f"{sizes}, which is past the limit of {most} cards: lower it, or set {fix}",
                "past_limit",
                "sizes",
            )
