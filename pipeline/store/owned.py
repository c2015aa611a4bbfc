"""The one rule for replacing a file: it is ours and unedited, or the user named it as the output.

A run's files are never an output, and a database with tables other than ours is refused even when named.
`run_writer` applies the rule to a run folder, `report` to a reports folder, and `checked_destination` to a
named file. Each does so before the work begins. `generated` detects edits.
"""

import os
from contextlib import suppress
from pathlib import Path

from pipeline.errors import InputError, setting
from pipeline.store.databases import foreign_content
from pipeline.store.files import check_not_in_use
from pipeline.store.places import MANIFEST, RESULTS, check_writable
from pipeline.store.run_writer import COUNTS, FAILED, LOCK, SCRATCH

RUN_FILES = (MANIFEST, RESULTS, LOCK, SCRATCH, COUNTS, FAILED)


def belongs_to_a_run(path: Path) -> bool:
    """Whether a file written here would replace part of a run, or be read as its rows."""
    return any(
        place.name in RUN_FILES and all(os.path.lexists(place.parent / name) for name in (MANIFEST, RESULTS))
        for place in (path, *path.parents)
    )


def refuse_to_replace(fault: str, field: str, overwrite: bool | None) -> None:
    """Refuse to replace something of the user's, unless they have asked for that.

    Args:
        fault: What would be lost.
        field: The setting that names the place.
        overwrite: Whether they have asked. None if the command has no setting for it, so none is advised.
    """
    if overwrite:
        return
    fix = f"move what is in the way, or choose another {setting(field)}"
    if overwrite is not None:
        fix += f", or replace it with {setting('overwrite', True)}"
    raise InputError(f"{fault}: {fix}", "in_the_way", field)


def checked_destination(
    path: Path, source: Path | None = None, overwrite: bool | None = None, field: str = "to"
) -> Path:
    """The real path of a file to write. It is refused if writing would fail, or would harm the input.

    A database that has the user's own tables is refused too, unless `overwrite` is true.
    """
    real = Path(os.path.realpath(path))
    said = f"{setting(field)} is {str(path)!r}"
    if belongs_to_a_run(real):
        raise InputError(
            f"{said}, which is among a run's own files: choose another place", "in_the_way", field
        )
    check_writable(real.parent, field, f"the folder of {setting(field)}")
    if os.path.lexists(real) and not real.is_file():
        raise InputError(f"{said}, which is not an ordinary file: give a file's name", "in_the_way", field)
    if source and real.exists() and source.exists() and real.samefile(source):
        raise InputError(f"{said}, which is the input: choose another name", "in_the_way", field)
    check_not_in_use(real, field)
    if path.is_symlink() and _holds_earlier_output(real):
        refuse_to_replace(f"{said}, which leads to {real}, where earlier output is kept", field, overwrite)
    if content := foreign_content(real):
        refuse_to_replace(f"{said}, which is a database with {content}", field, overwrite)
    return real


def _holds_earlier_output(file: Path) -> bool:
    """With `>> log`, the name /dev/stdout leads to the log, which the user never meant to replace."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if (stream := os.fstat(descriptor)).st_size and os.path.samestat(stream, file.stat()):
                return True
    return False
