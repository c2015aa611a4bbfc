"""Runs the examples of a Markdown page in order, by the conventions in CONTRIBUTING.md."""

import re
import shlex
from pathlib import Path

import lupa

BLOCK = re.compile(
    r"(?:Save this as `(?P<file>[^`]+)`:\n\n)?```(?P<language>\w+)\n(?P<code>.*?)```\n"
    r"(?:```text\n(?P<output>.*?)```\n)?",
    re.S,
)


def commands_in(text):
    """The arguments of each line that is a `census24` command."""
    return [shlex.split(line, comments=True) for line in re.findall(r"^\s*census24 (.*)", text, re.M)]


def run_lua(code):
    printed, lua = [], lupa.LuaRuntime()
    lua.globals().print = printed.append
    lua.execute(code)
    return "\n".join(printed)


def failures_of(page, command):
    """Run the page's commands and Lua in the working directory, and describe whatever goes wrong."""
    failures = []
    for block in BLOCK.finditer(page.read_text("utf-8")):
        printed = ""
        if block["file"]:
            Path(block["file"]).write_text(block["code"], "utf-8")
        elif block["language"] == "lua":
            printed = run_lua(block["code"])
        elif block["language"] == "sh":
            for words in commands_in(block["code"]):
                completed = command(*words)
                printed += completed.out + completed.err
                if completed.status:
                    failures.append(f"{words} exits with {completed.status}: {completed.err}")
        else:
            continue
        shown = (block["output"] or "").splitlines()
        failures += [f"{line!r} is not in {printed!r}" for line in shown if line not in printed.splitlines()]
    return failures
