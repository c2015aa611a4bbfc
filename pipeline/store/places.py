"""Where a run and its reports go, and whether they can."""

import os
from pathlib import Path

from pipeline.errors import InputError, quoted, setting

MANIFEST = "manifest.json"
RESULTS = "results"

DEFAULT_PARENTS = {"output": "data", "reports": "reports"}


def can_name_a_folder(name: str) -> bool:
    return name not in ("", ".", "..") and not set(name) & set("/\\")


def default_folder(key: str, name: str) -> Path:
    if not can_name_a_folder(name):
        raise InputError(
            f"name is {quoted(name)}: it cannot name a folder, so give {setting(key)} too", field="name"
        )
    return Path(DEFAULT_PARENTS[key], name)


def check_writable(folder: Path, field: str, called: str = "") -> None:
    """Refuse a folder that could not be made or written. Nothing is left behind."""
    try:
        os.fsencode(folder)
        nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
        folder.exists()  # raises if the name is too long
        # On Windows, `tempfile` takes a refusal for a clash of names, and tries two billion others.
        (probe := nearest / f".{os.urandom(6).hex()}.tmp").touch(exist_ok=False)
        probe.unlink()
        return
    except UnicodeEncodeError as error:
        cause = f"file names are in {error.encoding} here, unless PYTHONUTF8=1 is set"
    except OSError as error:
        cause = str(error.strerror)
    raise InputError(
        f"{called or field} is {str(folder)!r}: it cannot be written ({cause}), so choose another folder",
        "unwritable",
        field,
    )
