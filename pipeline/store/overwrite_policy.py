"""The rule for replacing a file: census24 wrote it and it is unedited, or the user named it as output.

A run's own files can never be an output, and a database with the user's tables is refused even if named.
`run_writer` applies the rule to a run folder, `report` to a reports folder, and `resolve_destination` to a
named file, each before any work begins. `generated` detects edits.
"""

import os
from contextlib import suppress
from pathlib import Path

from pipeline.errors import InputError, setting
from pipeline.store.databases import describe_foreign_content
from pipeline.store.files import check_not_in_use
from pipeline.store.paths import MANIFEST, RESULTS, check_writable
from pipeline.store.run_writer import COUNTS_FILE, FAILED_FOLDER, LOCK_FILE, SCRATCH_FOLDER

RUN_FILES = (MANIFEST, RESULTS, LOCK_FILE, SCRATCH_FOLDER, COUNTS_FILE, FAILED_FOLDER)


def is_run_file(path: Path) -> bool:
    """Return whether a file written at `path` would replace part of a run, or be read as its rows."""
    return any(
        candidate.name in RUN_FILES
        and all(os.path.lexists(candidate.parent / name) for name in (MANIFEST, RESULTS))
        for candidate in (path, *path.parents)
    )


def refuse_to_replace(problem: str, field: str, overwrite: bool | None) -> None:
    """Raise an error about replacing the user's data, unless `overwrite` is true.

    Args:
        problem: The start of the message, which says what would be lost.
        field: The setting that holds the path.
        overwrite: None if the command has no such option, so that the message does not suggest it.
    """
    if overwrite:
        return
    advice = f"move what is in the way, or choose another {setting(field)}"
    if overwrite is not None:
        advice += f", or replace it with {setting('overwrite', True)}"
    raise InputError(f"{problem}: {advice}", "in_the_way", field)


def resolve_destination(
    path: Path, source: Path | None = None, overwrite: bool | None = None, field: str = "to"
) -> Path:
    """Return the real path of an output file. Raise if writing it would fail, or would harm the input.

    Also raise for a database that has the user's own tables, unless `overwrite` is true.
    """
    real = Path(os.path.realpath(path))
    subject = f"{setting(field)} is {str(path)!r}"
    if is_run_file(real):
        raise InputError(
            f"{subject}, which is among a run's own files: choose another place", "in_the_way", field
        )
    check_writable(real.parent, field, f"the folder of {setting(field)}")
    if os.path.lexists(real) and not real.is_file():
        raise InputError(f"{subject}, which is not an ordinary file: give a file's name", "in_the_way", field)
    if source and real.exists() and source.exists() and real.samefile(source):
        raise InputError(f"{subject}, which is the input: choose another name", "in_the_way", field)
    check_not_in_use(real, field)
    if path.is_symlink() and _is_redirected_output(real):
        refuse_to_replace(f"{subject}, which leads to {real}, where earlier output is kept", field, overwrite)
    if content := describe_foreign_content(real):
        refuse_to_replace(f"{subject}, which is a database with {content}", field, overwrite)
    return real


def _is_redirected_output(file: Path) -> bool:
    """Return whether stdout or stderr is redirected to `file`, and the file is not empty.

    With `>> log`, /dev/stdout resolves to the log, which the user never meant to replace.
    """
    for descriptor in (1, 2):
        with suppress(OSError):
            if (stream := os.fstat(descriptor)).st_size and os.path.samestat(stream, file.stat()):
                return True
    return False
