"""Writes a run folder's README.md: a data card that lets Hugging Face's `datasets` load the folder."""

import json
from collections.abc import Mapping

from pipeline.game.columns import COLUMNS
from pipeline.report.rendering import render
from pipeline.report.words import Words
from pipeline.store.columns import MEANINGS, schema_of
from pipeline.store.generated import FileState, inspect_file, write_generated
from pipeline.store.run_folder import RunFolder

DATA_CARD = "README.md"

REMEDY = (
    "move or delete it and run the job again. "
    "While the card is out of date, Hugging Face's load_dataset may return earlier rows from its cache."
)


def write_data_card(run: RunFolder, totals: Mapping[str, int]) -> None:
    """Write the data card, unless the user has written or edited the README."""
    manifest = run.manifest
    meanings = MEANINGS | {column.name: column.meaning for column in COLUMNS}
    text = render(
        "card.md.jinja",
        manifest=manifest,
        spec=manifest.spec,
        say=Words("en", len(manifest.spec.targets) > 1),
        config={key: json.dumps(value) for key, value in manifest.spec.to_config().items()},
        columns=[
            (field.name, field.type, meanings[field.name]) for field in schema_of(manifest.spec.columns)
        ],
        totals=totals,
        has_old_solutions=any(map(manifest.has_old_solution_order, manifest.records.values())),
    )
    write_generated(run.path / DATA_CARD, text, REMEDY)


def remove_data_card(run: RunFolder) -> None:
    """Delete an unedited data card, which would describe the old rows while new ones are computed."""
    if inspect_file(run.path / DATA_CARD).state is FileState.INTACT:
        (run.path / DATA_CARD).unlink()
