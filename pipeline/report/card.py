"""README.md in a run folder: a data card, by which Hugging Face's `datasets` can load the folder."""

import json
import logging
import os
from collections.abc import Mapping
from contextlib import suppress

from pipeline.answers import COLUMNS
from pipeline.report.rendering import render
from pipeline.report.words import Words
from pipeline.store.columns import MEANINGS, schema_of
from pipeline.store.files import write_file
from pipeline.store.manifest import checksum
from pipeline.store.run_folder import RunFolder

log = logging.getLogger(__name__)

CARD = "README.md"

_SEAL = "<!-- census24 wrote this card, and keeps it up to date unless it is edited: {} -->\n"


def write_card(run: RunFolder, totals: Mapping[str, int]) -> None:
    """A README that the user has written, or has added to, is left alone."""
    manifest, path, own = run.manifest, run.path / CARD, _own_card(run)
    if own is None and os.path.lexists(path):
        log.info("%s is not as census24 wrote it, so it is left alone.", path)
        return
    meanings = MEANINGS | {column.name: column.meaning for column in COLUMNS}
    text = render(
        "card.md.jinja",
        manifest=manifest,
        spec=manifest.spec,
        say=Words("en", len(manifest.spec.targets) > 1),
        config={key: json.dumps(value) for key, value in manifest.spec.written().items()},
        columns=[(field.name, field.type, meanings[field.name]) for field in schema_of(manifest.spec.wanted)],
        totals=totals,
    )
    if text != own:
        write_file(path, (text + _SEAL.format(checksum(text.encode())[:16])).encode())


def remove_card(run: RunFolder) -> None:
    """While the rows are computed, a card would describe others."""
    if _own_card(run) is not None:
        (run.path / CARD).unlink()


def _own_card(run: RunFolder) -> str | None:
    """The card's text, if its seal shows that nobody has changed it."""
    with suppress(OSError, ValueError):
        if (path := run.path / CARD).is_file() and not path.is_symlink():
            *lines, seal = path.read_text("utf-8").splitlines(keepends=True)
            return text if seal == _SEAL.format(checksum((text := "".join(lines)).encode())[:16]) else None
    return None
