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
    "run": "compute or resume a job, then write its reports",
    "solve": "solve one hand",
    "check": "judge one answer",
    "hint": "give one next step",
    "status": "say how far a run has got",
    "verify": "audit a run folder",
    "report": "rebuild a run's reports, or compare several runs",
    "export": "write a run as an answer library",
    "deal": "draw puzzles, for a dataset or a worksheet",
    "annotate": "add the census's columns to your own table",
    "serve": "serve an API for apps, and a versus game",
}


def _module_of(command: str) -> ModuleType:
    return importlib.import_module(f"pipeline.cli.{command}")


def command_parser(command: str, program: str = PROGRAM) -> CommandParser:
    parser = CommandParser(f"{program} {command}", _module_of(command).__doc__)
    _module_of(command).add_arguments(parser)
    return parser


def _chosen_command(words: Sequence[str], program: str) -> str:
    epilog = f"For a command's options: {program} COMMAND --help"
    parser = argparse.ArgumentParser(program, description="An exact census of the 24 game.", epilog=epilog)
    parser.add_argument("--version", action="version", version=f"census24 {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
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
