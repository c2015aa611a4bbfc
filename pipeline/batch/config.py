"""Reads a job from a YAML file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, AliasEvent, CollectionEndEvent, CollectionStartEvent
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from pipeline.batch.job import Job
from pipeline.errors import InputError, quoted
from pipeline.limits import MAX_CONFIG_BYTES

DEEPEST = 5

QUOTE_OPERATORS = 'put operators in quotes, as in operators: "+-*/"'
KEY_AND_VALUE = "write a key, a plain colon, a space and a value on each line, as in `cards: 1-13`"


def load_config(path: str | os.PathLike[str], **overrides: Any) -> Job:
    """The job in a YAML file. Keyword arguments replace its keys; `rules` may give just some rules."""
    try:
        settings: dict[str, Any] = {"name": Path(path).stem} | _settings_in(Path(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if isinstance(settings.get("rules"), Mapping) and isinstance(overrides.get("rules"), Mapping):
        overrides["rules"] = {**settings["rules"], **overrides["rules"]}
    return Job.parse(settings | overrides)


def _settings_in(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"cannot read it ({error.strerror}): give a config, or --cards and --sizes"
        ) from None
    if len(data) > MAX_CONFIG_BYTES:
        raise InputError(f"it is past the limit of {MAX_CONFIG_BYTES:,} bytes: write ranges, such as 1-100")
    settings = _loaded(data)
    if not isinstance(settings, Mapping):
        raise InputError(f"it {'is empty' if settings is None else 'has no keys'}: {KEY_AND_VALUE}")
    settings = _with_plain_keys(settings)
    if isinstance(settings.get("rules"), Mapping):
        settings["rules"] = _with_plain_keys(settings["rules"])
    return settings


def _loaded(data: bytes) -> object:
    try:
        _check_shape(data)
        return YAML(typ="safe", pure=True).load(data)
    except ReaderError:
        raise InputError("it is not UTF-8 text: save it as UTF-8") from None
    except DuplicateKeyError as error:
        raise InputError(f"line {error.problem_mark.line + 1}: {error.problem}: keep one of them") from None
    except MarkedYAMLError as error:
        line = (error.context_mark or error.problem_mark).line
        raise InputError(f"line {line + 1} is not valid YAML ({error.problem}): {_fix(data, line)}") from None
    except InputError:
        raise
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"it is not valid YAML ({quoted(str(error))}): {KEY_AND_VALUE}") from None


def _fix(data: bytes, line: int) -> str:
    """The likely cure for a syntax error that was noticed at a line, counted from 0."""
    lines = data.splitlines()[: line + 1]
    if any(space.encode() in b"".join(lines) for space in "\t\u00a0\u3000"):
        return "use plain spaces in place of tabs, non-breaking spaces and full-width spaces"
    return QUOTE_OPERATORS if b"operators" in lines[-1].lower() or b"*" in lines[-1] else KEY_AND_VALUE


def _check_shape(data: bytes) -> None:
    """Refuse what would be slow to load. Nested aliases can stand for gigabytes."""
    depth = 0
    for event in YAML(typ="safe", pure=True).parse(data):
        depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
        if depth > DEEPEST:
            raise InputError(f"line {event.start_mark.line + 1} is nested too deeply: {KEY_AND_VALUE}")
        if isinstance(event, AliasEvent):
            raise InputError(f"line {event.start_mark.line + 1}: * starts a YAML alias: {QUOTE_OPERATORS}")


def _with_plain_keys(settings: Mapping[Any, Any]) -> dict[str, Any]:
    """`Count-Paths` is `count_paths`."""
    plain: dict[str, Any] = {}
    for written, value in settings.items():
        key = str(written).strip().lower().replace("-", "_").replace(" ", "_")
        if key in plain:
            raise InputError(
                f"duplicate key {key}, as {quoted(plain[key])} and {quoted(value)}: keep one of them"
            )
        plain[key] = value
    return plain
