"""Tells the files of a report from a user's files that have the same names."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

MARKS = {
    "summary.md": [r"\A# .*\n\n(Cards `.+`; sizes .+\n\nRules: |牌：`.+`；张数：.+\n\n规则：)"],
    "summary.json": [r'"lang":\s*"\w+",\s*"fingerprint":\s*"[0-9a-f]{64}",\s*"job":'],
    "index.html": [r"\A<!doctype html>", r"content=\"default-src 'none'; script-src ", r' · <b id="name">'],
}
"""What is near the start of each file, in the reports of every release. Old marks must stay recognized."""

SEARCHED_CHARACTERS = 1_000_000


def foreign_files(folder: Path, names: Iterable[str]) -> list[str]:
    """The names of what a folder holds that a report would replace, and that no report wrote."""
    return [name for name in names if os.path.lexists(folder / name) and not _is_ours(folder / name)]


def _is_ours(path: Path) -> bool:
    """An empty file counts too, as nothing is lost with it."""
    if not path.is_file():
        return False
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            start = file.read(SEARCHED_CHARACTERS)
    except OSError:
        return False
    return not start or all(re.search(mark, start) for mark in MARKS[path.name])
