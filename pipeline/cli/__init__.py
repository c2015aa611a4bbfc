"""The command line: argument parsing and printing, nothing else.

Each command is a module with a docstring (its help), `add_arguments(parser)` and `main(args)`.
`main` returns an exit status or raises, and `statuses` turns an exception into a message and a status.
Only the chosen command is imported, which keeps start-up short.
"""

import argparse
import importlib
import logging
import signal
import sys
from collections.abc import Sequence
from functools import partial
from types import ModuleType

from pipeline.cli.arguments import CommandParser, as_flag
from pipeline.cli.statuses import Status, status_of
from pipeline.errors import SETTING_FORMATTER
from pipeline.version import __version__

PROGRAM = "python -m pipeline"
COMMANDS = {
    "init": "list the example configs, or copy one to this folder",
    "run": "solve every hand of a game, and write Parquet and reports",
    "solve": "solve one hand",
    "check": "say whether a player's answer is correct",
    "hint": "suggest the next step for a hand",
    "status": "show the progress of a run",
    "verify": "check a run's files and solutions",
    "report": "rebuild a run's reports, or compare several runs",
    "export": "write a run as one file for an app or a spreadsheet",
    "deal": "draw random puzzles for a worksheet or a dataset",
    "annotate": "solve a table of your own puzzles, or mark its answers",
    "serve": "start an HTTP API and a multiplayer game",
}

DESCRIPTION = """\
An exact census of the 24 game: which hands of cards can be combined with
+ - * / to make a target, and in how many different ways.

A job describes a game, and is usually a YAML config. A run is the folder
that holds a job's results.

to get started:
  census24 solve 3 3 8 8
  census24 init n4
  census24 run n4.yaml
"""


def _module_of(command: str) -> ModuleType:
    return importlib.import_module(f"pipeline.cli.{command}")


def command_parser(command: str, program: str = PROGRAM) -> CommandParser:
    parser = CommandParser(f"{program} {command}", _module_of(command).__doc__)
    _module_of(command).add_arguments(parser)
    return parser


def _chosen_command(words: Sequence[str], program: str) -> str:
    epilog = f"For a command's options: {program} COMMAND --help"
    parser = argparse.ArgumentParser(
        program, description=DESCRIPTION, epilog=epilog, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--version", action="version", version=f"census24 {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if not words:
        parser.exit(Status.BAD_INPUT, parser.format_help())
    return str(parser.parse_args(words[:1]).command)


def _run_command(words: Sequence[str], program: str) -> int:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pipeline").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        command = _chosen_command(words, program)
        args = command_parser(command, program).parse(words[1:])
    except SystemExit as exit_:  # argparse has printed the help, or a usage error
        return Status.BAD_INPUT if exit_.code else Status.SUCCESS
    return int(_module_of(command).main(args))


def main(words: Sequence[str] | None = None, program: str = PROGRAM) -> int:
    """Run a command, and return its exit status."""
    token = SETTING_FORMATTER.set(as_flag)
    try:
        return int(status_of(partial(_run_command, sys.argv[1:] if words is None else words, program)))
    finally:
        SETTING_FORMATTER.reset(token)
