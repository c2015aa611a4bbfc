"""The command line: argument parsing and printing, nothing else.

Each command is a module with a docstring (its help), `add_arguments(parser)` and `main(args)`.
Only the chosen command is imported, which keeps start-up short.
"""

import argparse
import difflib
import importlib
import logging
import os
import re
import signal
import sys
from collections.abc import Sequence

from pipeline.errors import InputError, PipelineError, quoted

PROGRAM = "python -m pipeline"
COMMANDS = {
    "run": "compute or resume a job, then write its reports",
    "solve": "solve one hand",
    "check": "judge one answer",
    "verify": "audit a run folder",
    "report": "rebuild a run's reports from its Parquet",
    "export": "write a run as an answer library",
    "deal": "draw puzzles from a run",
    "annotate": "add the census's columns to your own table",
}

BAD_INPUT = 2
FAILED = 3
INTERRUPTED = 130


def command_parser(name: str) -> argparse.ArgumentParser:
    module = importlib.import_module(f"pipeline.cli.{name}")
    parser = argparse.ArgumentParser(
        prog=f"{PROGRAM} {name}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser._negative_number_matcher = re.compile(r"-[\d.(]")  # -1/2 and -3,4 are values, not flags
    module.add_arguments(parser)
    parser.set_defaults(main=module.main)
    return parser


def _chosen_command(words: Sequence[str]) -> str:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description="An exact census of the 24 game.",
        epilog=f"For a command's options: {PROGRAM} COMMAND --help",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return str(parser.parse_args(words[:1]).command)


def _arguments(parser: argparse.ArgumentParser, words: Sequence[str]) -> argparse.Namespace:
    args, extra = parser.parse_known_intermixed_args(words)
    if flags := [word.partition("=")[0] for word in extra if word.startswith("--")]:
        typed = flags[0].lower()
        close = difflib.get_close_matches(typed, parser._option_string_actions)
        close = [flag for flag in close if flag.startswith("--no") == typed.startswith("--no")]
        fix = f"did you mean {close[0]}?" if close else f"see {parser.prog} --help"
        raise InputError(f"the flag {quoted(flags[0])} is unknown: {fix}")
    if extra:
        raise InputError(
            f"{quoted(' '.join(extra))} is left over: put quotes around a value that has spaces, "
            f"or see {parser.prog} --help"
        )
    return args


def main(words: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    words = sys.argv[1:] if words is None else words
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pipeline").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        args = _arguments(command_parser(_chosen_command(words)), words[1:])
        status = int(args.main(args))
        sys.stdout.flush()
    except PipelineError as error:
        print(f"error: {error}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except KeyboardInterrupt as interrupt:
        print("\nInterrupted.", *getattr(interrupt, "__notes__", ()), file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # a thread may be inside a kernel, which cannot be stopped
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
