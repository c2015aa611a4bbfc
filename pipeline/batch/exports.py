"""The exports that a config lists. Nobody names their files at the time, so only ours are ever replaced."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pipeline.errors import InputError, spelled_as_keys
from pipeline.game.spec import Spec
from pipeline.library.exporting import check_count, checked_places, export
from pipeline.library.order import Export
from pipeline.library.selection import narrowed
from pipeline.report import FILES
from pipeline.report.card import CARD
from pipeline.store.generated import FileState, WriteResult, inspect_file
from pipeline.store.owned import RUN_FILES, refuse_to_replace
from pipeline.store.run_folder import RunFolder

log = logging.getLogger(__name__)


def check_exports(orders: Sequence[Export], spec: Spec, output: Path, reports: Path) -> None:
    """Refuse any mistake that shows before the rows are known."""
    taken = [output.resolve() / name for name in (*RUN_FILES, CARD)] + [
        reports.resolve() / name for name in FILES
    ]
    for order in orders:
        with _naming(order):
            chosen = narrowed(spec, order.only)
            check_count(1 if order.only.allowed else chosen.rows, order.format)
            for place in filter(None, checked_places(order, overwrite=None)):
                if any(place.is_relative_to(other) or other.is_relative_to(place) for other in taken):
                    fault = "the job writes something else in that place"
                    raise InputError(f"{fault}: choose another", "conflict", "exports")
                taken.append(place)
            if inspect_file(order.to).state is FileState.FOREIGN:
                refuse_to_replace("a file is there that no export wrote", "to", None)


def keep_exported(run: RunFolder, order: Export) -> None:
    """Write an export, unless its file is up to date or has been edited."""
    with _naming(order):
        result, rows = export(run, order, overwrite=None, is_named=False)
    if result is WriteResult.WRITTEN:
        log.info("Wrote %s. Rows: %s.", order.to, f"{rows:,}")
    elif result is WriteResult.UP_TO_DATE:
        log.info("%s is up to date.", order.to)


@contextmanager
def _naming(order: Export) -> Iterator[None]:
    try:
        with spelled_as_keys():
            yield
    except InputError as error:
        raise InputError(f"the export to {order.to}: {error}", error.code, "exports") from None
