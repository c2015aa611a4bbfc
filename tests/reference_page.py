"""Writes docs/commands.md from the commands' own help: python -m tests.reference_page"""

import inspect
from dataclasses import fields
from pathlib import Path

from pipeline import Rules
from pipeline.cli import COMMANDS, command_parser

PAGE = Path(__file__).parents[1] / "docs/commands.md"

RULE_NAMES = {rule.name for rule in fields(Rules)}

HEAD = """\
# Commands

Each is run as `python -m pipeline COMMAND` or as `census24 COMMAND`. This page is generated from `--help`.
Results go to standard output. Progress and messages go to standard error.

| exit status | meaning |
|--:|---|
| 0 | Success |
| 1 | A negative verdict: unsolvable, a wrong answer, an attempt that cannot succeed, or a failed audit |
| 2 | Bad input or usage |
| 3 | The work failed |
| 130 | Interrupted |

Nothing but a negative verdict gives 1, and an output error never hides it. If the reader of a pipe
stops early, as `head` does, the status is what it would have been. If the output cannot be written, a
message says so, and 0 becomes 3. Output to a file or a pipe is UTF-8, unless `PYTHONIOENCODING` names another
encoding. A character that the encoding lacks is written as an escape, such as `\\u6b63`.

Running out of memory, or any unforeseen error, gives a message of one line and status 3. To get tracebacks
as well, from the command and from its workers, set the environment variable `CENSUS24_TRACEBACK=1`.
Under a very low `ulimit -v`, a native library may end the process by itself, with a status of its own.

A command replaces a file only if census24 wrote it and you have not edited it, or if you named that very
file with `--to`. The names
that `--split` derives from it count as named. A run's own files are always refused, and so is a database
that has other tables, unless `export` has `--overwrite`. The old file stays until the new one is whole,
which then gets its mode.
"""


def row(action):
    """Built from the arguments, as the layout of `--help` depends on the version of Python."""
    value = "|".join(map(str, action.choices)) if action.choices else action.metavar or action.dest.upper()
    written = " ".join([", ".join(action.option_strings), value if action.nargs != 0 else ""]).strip()
    meaning = (action.help or "").replace("%%", "%").replace("*", "\\*")
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in (f"`{written}`", meaning)) + " |"


def section(name):
    parser = command_parser(name)
    text, _, examples = inspect.cleandoc(parser.argparser.description).partition("\n\nexample")
    examples = "\n".join(line.strip() for line in examples.splitlines()[1:])
    own = [action for action in parser.declared if action.dest not in RULE_NAMES]
    rules = "\nIt takes the [rule flags](#rule-flags) too.\n" * (len(own) < len(parser.declared))
    return f"## {name}\n\n{text}\n\n```text\n{examples}\n```\n\n{table(own)}{rules}"


def table(actions):
    return "\n".join(["| argument | meaning |", "|---|---|", *map(row, actions), ""])


def page():
    rules = table(action for action in command_parser("solve").declared if action.dest in RULE_NAMES)
    about = "[The game](game.md) explains each. The house rules, from `--signs` on, are off by default."
    return "\n".join([HEAD, *map(section, COMMANDS), f"## Rule flags\n\n{about}\n\n{rules}"])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
