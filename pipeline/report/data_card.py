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

TOTAL_LABELS = {
    "rows": "Rows",
    "solvable": "Solvable",
    "needs_fractions": "Solvable only with fractions",
    "n_distinct": "Distinct solutions",
    "n_paths": "Brute-force paths (`n_paths`)",
}

SIZE_BOUNDS = ("1K", "10K", "100K", "1M", "10M", "100M", "1B", "10B")
"""The powers of ten from 1,000, as Hugging Face writes them. The last is above the limit on a job's rows."""


def size_category(rows: int) -> str:
    """Return the value of `size_categories`, by which the Hugging Face Hub filters datasets.

    >>> [size_category(rows) for rows in (1, 999, 1000, 6188, 1_352_078, 10**9)]
    ['n<1K', 'n<1K', '1K<n<10K', '1K<n<10K', '1M<n<10M', '1B<n<10B']
    """
    index = len(str(rows)) - len("1000")
    return "n<1K" if index < 0 else f"{SIZE_BOUNDS[index]}<n<{SIZE_BOUNDS[index + 1]}"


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
        totals={TOTAL_LABELS[key]: value for key, value in totals.items()},
        size_category=size_category(manifest.spec.rows),
        has_old_solutions=any(map(manifest.has_old_solution_order, manifest.records.values())),
    )
    write_generated(run.path / DATA_CARD, text, REMEDY)


def remove_data_card(run: RunFolder) -> None:
    """Delete an unedited data card, which would describe the old rows while new ones are computed."""
    if inspect_file(run.path / DATA_CARD).state is FileState.INTACT:
        (run.path / DATA_CARD).unlink()
