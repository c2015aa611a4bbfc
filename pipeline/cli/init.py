"""List the example configs, or copy one to NAME.yaml in the working directory.

It never replaces a file.

examples:
  census24 init
  census24 init n5
"""

import argparse
import logging

from pipeline.batch.examples import copy_example, describe_example, example_files
from pipeline.cli.arguments import CommandParser
from pipeline.cli.statuses import Status
from pipeline.shell import command_line

log = logging.getLogger(__name__)


def add_arguments(parser: CommandParser) -> None:
    parser.add("name", nargs="?", help="the example to copy (default: list them all)")


def main(args: argparse.Namespace) -> int:
    if args.name is not None:
        copy = copy_example(args.name)
        print(f"Wrote {copy}. Run it with: {command_line('run', copy)}")
        return Status.SUCCESS
    examples = example_files()
    width = max(map(len, examples))
    for name, file in examples.items():
        print(f"{name:{width}}  {describe_example(file)}", flush=True)
    log.info("To copy one into this folder: %s", command_line("init", "NAME"))
    return Status.SUCCESS
