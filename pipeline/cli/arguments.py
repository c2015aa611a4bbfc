"""A command's parser: argparse, with clearer errors, and with negative numbers allowed as values."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pipeline.errors import InputError, close_match, quoted
from pipeline.shell import flag_words

_NEGATIVE_VALUE = re.compile(r"-[\d.(]")
_AFTER_ONE_DASH = re.compile(r"-[^-]")


class ArgumentGroup:
    """Declares arguments in an argparse parser or group, and records each one in `declared`."""

    def __init__(self, container: Any, declared: list[argparse.Action]) -> None:
        self._container, self.declared = container, declared

    def add(self, *names: str, **options: Any) -> None:
        self.declared.append(self._container.add_argument(*names, **options))

    def add_flag(self, flag: str, meaning: str) -> None:
        self.add(flag, action="store_true", help=meaning)

    def add_switch(self, name: str, meaning: str) -> None:
        """Add the flags --name and --no-name. The value is None if neither is given."""
        self.add(as_flag(name, None), action=argparse.BooleanOptionalAction, help=meaning)

    def one_of(self) -> "ArgumentGroup":
        """Return a group of mutually exclusive arguments."""
        return ArgumentGroup(self._container.add_mutually_exclusive_group(), self.declared)


class CommandParser(ArgumentGroup):
    def __init__(self, program: str, description: str | None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        self.argparser = parser = argparse.ArgumentParser(
            program, description=description, formatter_class=formatter, allow_abbrev=False
        )
        super().__init__(parser, [])

    def group(self, title: str) -> ArgumentGroup:
        """Return a group that has its own heading in the help."""
        return ArgumentGroup(self.argparser.add_argument_group(title), self.declared)

    @property
    def flags(self) -> list[str]:
        return ["--help", *(flag for argument in self.declared for flag in argument.option_strings)]

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        """Parse the words, protecting values such as -1/2, -3,4 and -*/, which argparse would take for flags.

        After a flag, such a value is joined to it, as in --target=-1/2. Elsewhere it gets a leading space.
        """
        self.argparser.usage = self._usage()
        with_values = {flag for each in self.declared if each.nargs != 0 for flag in each.option_strings}
        marked: list[str] = []
        typed = {}
        for word in words:
            if marked and marked[-1] in with_values and _AFTER_ONE_DASH.match(word):
                marked[-1] += f"={word}"
            elif _NEGATIVE_VALUE.match(word):
                marked.append(f" {word}")
                typed[marked[-1]] = word
            else:
                marked.append(word)
        args, extra = self.argparser.parse_known_intermixed_args(marked)
        self._refuse_extra([word.strip() for word in extra])
        return argparse.Namespace(**{name: _as_typed(value, typed) for name, value in vars(args).items()})

    def _usage(self) -> str:
        """Name only the positional and required arguments. argparse's list of every flag fills a screen."""
        words = ["%(prog)s"]
        for argument in self.declared:
            name = str(argument.metavar or argument.dest)
            if not argument.option_strings:
                words.append({"?": f"[{name}]", "+": f"{name}..."}.get(str(argument.nargs), name))
            elif argument.required:
                words += [argument.option_strings[0], name.upper()]
        return " ".join([*words, "[options]"])

    def _refuse_extra(self, extra: Sequence[str]) -> None:
        see_help = f"see {self.argparser.prog} --help"
        if flags := [word.partition("=")[0] for word in extra if word.startswith("--")]:
            typed = flags[0].lower()
            alike = (flag for flag in self.flags if flag.startswith("--no") == typed.startswith("--no"))
            close = close_match(typed.lstrip("-"), (flag.lstrip("-") for flag in alike))
            fix = f"did you mean --{close}?" if close else see_help
            raise InputError(f"the flag {quoted(flags[0])} is unknown: {fix}")
        if extra:
            fix = f"put quotes around a value that has spaces, or {see_help}"
            raise InputError(f"{quoted(' '.join(extra))} is left over: {fix}")


def _as_typed(value: object, typed: dict[str, str]) -> object:
    """Remove the leading space that `parse` added to a value."""
    if isinstance(value, list):
        return [_as_typed(item, typed) for item in value]
    if isinstance(value, str | Path) and str(value) in typed:
        return type(value)(typed[str(value)])
    return value


def as_flag(name: str, value: object) -> str:
    """Format a setting as it is typed on the command line.

    >>> as_flag("cards_column", None), as_flag("use_all", False), as_flag("format", "sqlite")
    ('--cards-column', '--no-use-all', '--format sqlite')
    """
    return " ".join(flag_words(name, value))
