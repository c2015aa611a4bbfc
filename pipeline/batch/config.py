"""Reads a job from a YAML file."""

import logging
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import (
    YAML,
    AliasEvent,
    CollectionEndEvent,
    CollectionStartEvent,
    Event,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from pipeline.batch.examples import example_files, example_name
from pipeline.batch.job import Job
from pipeline.errors import Code, InputError, quoted, setting
from pipeline.game.cards import refuse_ambiguous_range
from pipeline.limits import MAX_CONFIG_BYTES
from pipeline.shell import command_line

log = logging.getLogger(__name__)

MAX_NESTING = 5

QUOTE_OPERATORS = 'put operators in quotes, as in operators: "+-*/"'
KEY_AND_VALUE = "write a key, a plain colon, a space and a value on each line, as in `cards: 1-13`"

TEXT_KEYS = ("name", "output", "reports")
"""These values are kept as typed. YAML would read 2024.10 as 2024.1, and 007 as 7."""


def load_config(path: str | os.PathLike[str] | None = None, **overrides: Any) -> Job:
    """Return a job that is read from a YAML file, from keywords, or from both.

    Args:
        path: The file, if there is one.
        overrides: Any keys of docs/config.md. They replace the file's, and `rules` may give just some rules.

    >>> load_config(cards="1-13", sizes=4).targets
    (24,)
    """
    settings: dict[str, Any] = {}
    try:
        if path is not None:
            settings = {"name": Path(path).stem} | _read_settings(Path(path))
    except InputError as error:
        raise InputError(f"{path}: {error}", error.code, "path") from None
    if isinstance(settings.get("rules"), Mapping) and isinstance(overrides.get("rules"), Mapping):
        overrides["rules"] = {**settings["rules"], **overrides["rules"]}
    return Job.parse(settings | overrides)


def how_to_get_a_config(missing: Path | None = None) -> str:
    """Return advice for a user who has named no config, or one that cannot be read."""
    name = example_name(str(missing or ""))
    if name not in example_files():
        flags = f"{setting('cards')} and {setting('sizes')}"
        return f"give a YAML file, or {flags}. `{command_line('init')}` lists the example configs"
    if (copy := Path(f"{name}.yaml")).is_file():
        return "check its permissions" if copy == missing else f"did you mean {copy}?"
    return f"`{command_line('init', name)}` writes the example of that name to {name}.yaml"


def _read_settings(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        code: Code = "missing" if isinstance(error, FileNotFoundError) else "unreadable"
        raise InputError(f"cannot read it ({error.strerror}): {how_to_get_a_config(path)}", code) from None
    if len(data) > MAX_CONFIG_BYTES:
        message = f"it is past the limit of {MAX_CONFIG_BYTES:,} bytes: write ranges, such as 1-100"
        raise InputError(message, "past_limit")
    settings = _parse_yaml(data)
    if not isinstance(settings, Mapping):
        raise InputError(f"it {'is empty' if settings is None else 'has no keys'}: {KEY_AND_VALUE}")
    settings = _normalize_keys(settings)
    typed = _normalize_keys(YAML(typ="base", pure=True).load(data))  # this loader leaves every value as text
    settings |= {key: typed[key] for key in TEXT_KEYS if key in typed and settings.get(key) is not None}
    if isinstance(settings.get("rules"), Mapping):
        settings["rules"] = _normalize_keys(settings["rules"])
    if exports := settings.get("exports"):
        listed = exports if isinstance(exports, list) else [exports]
        settings["exports"] = [
            _normalize_keys(each) if isinstance(each, Mapping) else each for each in listed
        ]
    return settings


def _parse_yaml(data: bytes) -> object:
    try:
        events = list(_checked_events(data))
        _check_commas(events)
        return YAML(typ="safe", pure=True).load(data)
    except ReaderError:
        raise InputError("it is not UTF-8 text: save it as UTF-8") from None
    except DuplicateKeyError as error:
        raise InputError(f"line {error.problem_mark.line + 1}: {error.problem}: keep one of them") from None
    except MarkedYAMLError as error:
        line = (error.context_mark or error.problem_mark).line
        fix = _syntax_advice(data, line)
        raise InputError(f"line {line + 1} is not valid YAML ({error.problem}): {fix}") from None
    except InputError:
        raise
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"it is not valid YAML ({quoted(str(error))}): {KEY_AND_VALUE}") from None


def _syntax_advice(data: bytes, line: int) -> str:
    """Return the likely fix for a syntax error at a line, which counts from 0."""
    lines = data.splitlines()[: line + 1]
    if lines[-1].startswith(b"```"):
        return "remove the lines that start with ```, which belong to Markdown"
    if any(space.encode() in b"".join(lines) for space in "\t\u00a0\u3000"):
        return "use plain spaces in place of tabs, non-breaking spaces and full-width spaces"
    return QUOTE_OPERATORS if b"operators" in lines[-1].lower() or b"*" in lines[-1] else KEY_AND_VALUE


def _checked_events(data: bytes) -> Iterator[Event]:
    """Yield the parser's events. Refuse deep nesting and aliases, which can expand to gigabytes."""
    depth = 0
    for event in YAML(typ="safe", pure=True).parse(data):
        depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
        if depth > MAX_NESTING:
            raise InputError(f"line {event.start_mark.line + 1} is nested too deeply: {KEY_AND_VALUE}")
        if isinstance(event, AliasEvent):
            raise InputError(f"line {event.start_mark.line + 1}: * starts a YAML alias: {QUOTE_OPERATORS}")
        yield event


def _check_commas(events: Sequence[Event]) -> None:
    """Refuse [1,000] and [1-2,500], which YAML splits in two. Only warn about [5, 1,200]."""
    for start, left, right, end in zip(events, events[1:], events[2:], events[3:], strict=False):
        is_pair = isinstance(start, SequenceStartEvent) and isinstance(end, SequenceEndEvent)
        if (
            is_pair
            and isinstance(left, ScalarEvent)
            and isinstance(right, ScalarEvent)
            and _gap(left, right) == 1
        ):
            refuse_ambiguous_range(f"{left.value},{right.value}")
    neighbours = [
        (left, right)
        for left, right in pairwise(events)
        if isinstance(left, ScalarEvent) and isinstance(right, ScalarEvent) and left.value[-1:].isdigit()
    ]
    gaps = [_gap(left, right) for left, right in neighbours]
    for (left, right), gap in zip(neighbours, gaps, strict=True):
        if gap == len(",") and re.match(r"\d{3}(?!\d)", right.value):
            problem = f"line {right.start_mark.line + 1}: '{left.value},{right.value}' has a comma in it"
            if right.value.startswith("0"):
                raise InputError(f"{problem}: write {left.value}{right.value}", "ambiguous")
            if len(", ") in gaps:
                log.warning("On %s, so it is read as two items.", problem)


def _gap(left: Event, right: Event) -> int:
    """Return the number of characters between two items."""
    return int(right.start_mark.index - left.end_mark.index)


def _normalize_keys(settings: Mapping[Any, Any]) -> dict[str, Any]:
    """Convert keys such as `Count-Paths` to the form `count_paths`."""
    normalized: dict[str, Any] = {}
    for written, value in settings.items():
        key = str(written).strip().lower().replace("-", "_").replace(" ", "_")
        if key in normalized:
            values = f"{quoted(normalized[key])} and {quoted(value)}"
            raise InputError(f"duplicate key {key}, as {values}: keep one of them")
        normalized[key] = value
    return normalized
