"""The example configs, which `init` lists and copies.

Their only copy in the repository is `configs/`. Building a wheel copies that folder into the package.
"""

import re
from pathlib import Path

from pipeline.errors import InputError, WorkError, close_match, quoted
from pipeline.layers import PACKAGE
from pipeline.shell import command_line


def example_files() -> dict[str, Path]:
    """Return each example's file by its name, in natural order: n9 comes before n10."""
    in_wheel, in_checkout = PACKAGE / "configs", PACKAGE.parent / "configs"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    return {file.stem: file for file in sorted(folder.glob("*.yaml"), key=_natural_order)}


def _natural_order(file: Path) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), file.stem)


def describe_example(file: Path) -> str:
    """Return the comment on an example's first line."""
    return file.read_text("utf-8").splitlines()[0].removeprefix("# ")


def example_name(typed: str) -> str:
    """Return the name of the example that a user means.

    >>> example_name("n5"), example_name("configs/N5.yaml")
    ('n5', 'n5')
    """
    return Path(typed.strip().lower()).name.removesuffix(".yaml").removesuffix(".yml")


def copy_example(typed: str) -> Path:
    """Copy an example into the working directory, and return the new file. No file is ever replaced."""
    examples, name = example_files(), example_name(typed)
    if name not in examples:
        close = close_match(name, examples)
        fix = f"did you mean {close}?" if close else f"choose from {', '.join(examples)}"
        raise InputError(f"there is no example called {quoted(typed)}: {fix}", "missing", "name")
    copy, content = Path(examples[name].name), examples[name].read_bytes()
    try:
        copy.touch(exist_ok=False)
    except FileExistsError:
        fix = f"run it with `{command_line('run', copy)}`, or move it away to get a new copy"
        raise InputError(f"{copy} already exists: {fix}", "in_the_way", "name") from None
    except OSError as error:
        message = f"cannot write {copy} ({error.strerror}): change to a folder that you can write to"
        raise InputError(message, "unwritable", "name") from None
    try:
        copy.write_bytes(content)
    except OSError as error:
        copy.unlink()  # a part of a config could be a valid config for another job
        raise WorkError(f"cannot write {copy}: {error.strerror}") from error
    return copy
