"""The default paths of a run and its reports, and a check that a folder is writable."""

import os
from pathlib import Path

from pipeline.errors import InputError, quoted, setting

MANIFEST = "manifest.json"
RESULTS = "results"

DEFAULT_PARENTS = {"output": "data", "reports": "reports"}


def is_valid_folder_name(name: str) -> bool:
    return name not in ("", ".", "..") and not set(name) & set("/\\")


def default_folder(key: str, name: str) -> Path:
    if not is_valid_folder_name(name):
        raise InputError(
            f"name is {quoted(name)}: it cannot name a folder, so give {setting(key)} too", field="name"
        )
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
    raise InputError(
        f"{label or field} is {str(folder)!r}: it cannot be written ({cause}), so choose another folder",
        "unwritable",
        field,
    )
