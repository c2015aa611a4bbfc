"""The exports that a config lists. Nobody names their files at the time, so only ours are ever replaced."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pipeline.errors import InputError, spelled_as_keys
from pipeline.library.comparing import is_an_export
from pipeline.library.exporting import check_count, checked_places, export
from pipeline.library.order import Export
from pipeline.library.selection import narrowed
from pipeline.report import FILES
from pipeline.report.card import CARD
from pipeline.store.owned import RUN_FILES, refuse_to_replace
from pipeline.store.run_folder import RunFolder
from pipeline.store.spec import Spec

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
            _refuse_a_users_file(order)


def keep_exported(run: RunFolder, order: Export) -> None:
    """Write an export, unless its file is up to date."""
    with _naming(order):
        _refuse_a_users_file(order)  # one may have come while the job ran
        rows = export(run, order, overwrite=None, if_stale=True)
    log.info(f"Wrote %s. Rows: {rows:,}." if rows else "%s is up to date.", order.to)


def _refuse_a_users_file(order: Export) -> None:
    if os.path.lexists(order.to) and not is_an_export(order.to):
        refuse_to_replace("a file is there that no export wrote", "to", None)


@contextmanager
def _naming(order: Export) -> Iterator[None]:
    try:
        with spelled_as_keys():
            yield
    except InputError as error:
        raise InputError(f"the export to {order.to}: {error}", error.code, "exports") from None
