"""Where files go, and whether they may be written or replaced.

A file may be replaced if census24 wrote it and it is unedited, or if the user named it as output. A run's own
files can never be an output, and a database with the user's tables is refused even if named. `run_writer`
applies this rule to a run folder, `report` to a reports folder, and `resolve_destination` to a named file,
each before any work begins. `generated` detects edits.
"""

import os
from contextlib import suppress
from pathlib import Path

from pipeline.errors import InputError, quoted, setting
from pipeline.store.databases import describe_foreign_content
from pipeline.store.files import check_not_in_use

MANIFEST = "manifest.json"
RESULTS = "results"
LOCK_FILE = ".census24.lock"
SCRATCH_FOLDER = ".census24.scratch"
COUNTS_FOLDER = ".census24.counts"
FAILED_FOLDER = ".census24.failed"
RUN_FILES = (MANIFEST, RESULTS, LOCK_FILE, SCRATCH_FOLDER, COUNTS_FOLDER, FAILED_FOLDER)

DEFAULT_PARENTS = {"output": "data", "reports": "reports"}


def is_valid_folder_name(name: str) -> bool:
    return name not in ("", ".", "..") and not set(name) & set("/\\")


def default_folder(key: str, name: str) -> Path:
    if not is_valid_folder_name(name):
        message = f"name is {quoted(name)}: it cannot name a folder, so give {setting(key)} too"
        raise InputError(message, field="name")
    return Path(DEFAULT_PARENTS[key], name)


def check_writable(folder: Path, field: str, label: str = "") -> None:
    """Raise if a folder could not be created or written to. The check leaves no file behind."""
    try:
        os.fsencode(folder)
        existing = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
        folder.exists()  # raises if the name is too long
        # Not `tempfile`: on Windows it treats a permission error as a name clash, and retries 2**31 times.
        (probe := existing / f".{os.urandom(6).hex()}.tmp").touch(exist_ok=False)
        probe.unlink()
        return
    except UnicodeEncodeError as error:
        cause = f"file names are in {error.encoding} here, unless PYTHONUTF8=1 is set"
    except OSError as error:
        cause = str(error.strerror)
    message = f"{label or field} is {str(folder)!r}: it cannot be written ({cause}), so choose another folder"
    raise InputError(message, "unwritable", field)


def is_run_file(path: Path) -> bool:
    """Return whether a file written at `path` would replace part of a run, or be read as its rows."""
    folders = (each.parent for each in (path, *path.parents) if each.name in RUN_FILES)
    return any(os.path.lexists(each / MANIFEST) and os.path.lexists(each / RESULTS) for each in folders)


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
        message = f"{subject}, which is among a run's own files: choose another place"
        raise InputError(message, "in_the_way", field)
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
