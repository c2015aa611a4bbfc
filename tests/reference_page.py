"""Writes docs/commands.md from the commands' own help: python -m tests.reference_page"""

import inspect
import re
from dataclasses import fields
from pathlib import Path

from pipeline import Rules
from pipeline.cli import COMMANDS, command_parser
from pipeline.game.columns import OPTIONS

PAGE = Path(__file__).parents[1] / "docs/commands.md"

HEAD = """\
# Commands

This page lists every command and flag. It has the same text as `census24 COMMAND --help`.

```sh
census24 solve 3 3 8 8 --steps
```
```text
8/(3-8/3) = 24
  8 / 3 = 8/3
  3 - 8/3 = 1/3
  8 / (1/3) = 24
3 3 8 8 makes 24, but only with fractions: 1 distinct solution.
```

Results go to standard output, and progress and messages go to standard error. Redirected output is UTF-8,
unless `PYTHONIOENCODING` names another encoding.

| exit status | meaning |
|--:|---|
| 0 | Success |
| 1 | A negative verdict, such as an unsolvable hand, a wrong answer or a failed check |
| 2 | Bad input or usage |
| 3 | The work failed, or its output could not be written |
| 130 | Interrupted |

A pipe that closes early, as with `head`, does not change the status. An unexpected error gives a one-line
message. To see its traceback, set the environment variable `CENSUS24_TRACEBACK=1`.

A file that you name with `--to` or `--summary` is replaced if it exists, and so are the two files that
`--split` derives from that name. Any other file is replaced only if census24 wrote it and you have not edited
it. The old file stays until the new one is complete, and the new one inherits its permissions. `--to` can
never name one of a run's own files.
"""

SHARED_FLAGS = {
    "Column flags": ("run", set(OPTIONS), "Each adds [a column](columns.md)."),
    "Filter flags": (
        "export",
        {"sizes", "targets", "level", "solvable", "needs_fractions", "unique"},
        "A row must pass every filter that you give.",
    ),
    "Rule flags": (
        "solve",
        {rule.name for rule in fields(Rules)},
        "[The game](game.md) explains each rule. The house rules, from `--signs` on, are off by default.",
    ),
}
"""Flags that are listed once: a command that has them, their names, and an introduction."""


def row(action):
    """Built from the arguments, as the layout of `--help` depends on the version of Python."""
    value = "|".join(map(str, action.choices)) if action.choices else action.metavar or action.dest.upper()
    written = " ".join([", ".join(action.option_strings), value if action.nargs != 0 else ""]).strip()
    meaning = (action.help or "").replace("%%", "%").replace("*", "\\*")
    meaning = re.sub(r"<answer>|\\boxed\{\}", r"`\g<0>`", meaning)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in (f"`{written}`", meaning)) + " |"


def shared_rows(title):
    command, names, _ = SHARED_FLAGS[title]
    return [row(action) for action in command_parser(command).declared if action.dest in names]


def section(name):
    parser = command_parser(name)
    text, _, examples = inspect.cleandoc(parser.argparser.description).partition("\n\nexample")
    examples = "\n".join(line.strip() for line in examples.splitlines()[1:])
    rows, links = list(map(row, parser.declared)), []
    for title in SHARED_FLAGS:
        if set(shared := shared_rows(title)) <= set(rows):
            rows = [each for each in rows if each not in shared]
            links.append(f"the [{title.lower()}](#{title.lower().replace(' ', '-')})")
    also = f"\nIt also takes {' and '.join(links)}.\n" if links else ""
    return f"## {name}\n\n{text}\n\n```text\n{examples}\n```\n\n{table(rows)}{also}"


def table(rows):
    return "\n".join(["| argument | meaning |", "|---|---|", *rows, ""])


def page():
    shared = (
        f"## {title}\n\n{about}\n\n{table(shared_rows(title))}" for title, (*_, about) in SHARED_FLAGS.items()
    )
    return "\n".join([HEAD, *map(section, COMMANDS), *shared])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
