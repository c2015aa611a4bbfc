"""The exports that a config lists. They are written unattended, so they never replace a user's file."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pipeline.errors import InputError, settings_as_config_keys
from pipeline.game.spec import Spec
from pipeline.library.exporting import check_row_count, export, resolve_paths
from pipeline.library.options import ExportOptions
from pipeline.library.selection import narrow_spec
from pipeline.report import REPORT_FILES
from pipeline.report.data_card import DATA_CARD
from pipeline.store.generated import FileState, WriteResult, inspect_file
from pipeline.store.paths import RUN_FILES, refuse_to_replace
from pipeline.store.run_folder import RunFolder

log = logging.getLogger(__name__)


def check_exports(exports: Sequence[ExportOptions], spec: Spec, output: Path, reports: Path) -> None:
    """Raise any error that can be detected before the rows are computed."""
    taken = [output.resolve() / name for name in (*RUN_FILES, DATA_CARD)]
    taken += [reports.resolve() / name for name in REPORT_FILES]
    for options in exports:
        with _errors_prefixed(options):
            selected = narrow_spec(spec, options.row_filter)
            check_row_count(1 if options.row_filter.allowed else selected.rows, options.format)
            for path in filter(None, resolve_paths(options, overwrite=None)):
                if any(path.is_relative_to(other) or other.is_relative_to(path) for other in taken):
                    problem = "the job writes something else in that place"
                    raise InputError(f"{problem}: choose another", "conflict", "exports")
                taken.append(path)
            if inspect_file(options.to).state is FileState.FOREIGN:
                refuse_to_replace("a file is there that no export wrote", "to", None)


def update_export(run: RunFolder, options: ExportOptions) -> None:
    """Write an export, unless its file is up to date or has been edited."""
    with _errors_prefixed(options):
        result, rows = export(run, options, overwrite=None, always_replace=False)
    if result is WriteResult.WRITTEN:
        log.info("Wrote %s. Rows: %s.", options.to, f"{rows:,}")
    elif result is WriteResult.UP_TO_DATE:
        log.info("%s is up to date.", options.to)


@contextmanager
def _errors_prefixed(options: ExportOptions) -> Iterator[None]:
    try:
        with settings_as_config_keys():
            yield
    except InputError as error:
        raise InputError(f"the export to {options.to}: {error}", error.code, "exports") from None
