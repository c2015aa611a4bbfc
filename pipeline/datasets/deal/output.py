"""Runs a deal: validates its settings, then shuffles, splits, adds prompts to and saves the puzzles."""

import json
import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from pipeline.checker.judge import checked_language
from pipeline.datasets.deal import randomness
from pipeline.datasets.deal.exclusions import load_exclusions
from pipeline.datasets.deal.presentation import (
    MAX_WORKSHEET_PUZZLES,
    PUZZLES_PER_PAGE,
    Worksheet,
    build_completions,
    build_prompts,
)
from pipeline.datasets.deal.sources import PuzzleSource
from pipeline.errors import InputError, quoted, setting
from pipeline.limits import MAX_ROWS
from pipeline.store.files import make_folder, write_file
from pipeline.store.paths import resolve_destination
from pipeline.tabular.cells import escape_solution_column
from pipeline.tabular.formats import write_table
from pipeline.tabular.table import (
    BATCH_ROWS,
    EXTENSIONS,
    SEPARATORS,
    StreamingTable,
    TableBatch,
    format_from_path,
)

log = logging.getLogger(__name__)

DEAL_EXTENSIONS = EXTENSIONS | {".html": "html", ".htm": "html"}


class PuzzleSet(NamedTuple):
    name: str  # "train" or "test", or empty if the deal is not split
    length: int
    batches: Iterable[pa.Table]  # may be a lazy iterator, so read it only once


@dataclass(frozen=True)
class DealSettings:
    """A deal's settings, not yet validated. The function `deal` documents them."""

    count: int | None
    seed: int | None
    split: object
    split_by: str | None
    shuffle: bool
    chat: bool
    answers: bool
    lang: str | None
    title: str | None
    to: Path | None
    worked: bool
    exclude: Sequence[Path | StreamingTable]


class Deal:
    """One deal. The constructor validates the settings and output paths. Drawing starts in `sets`."""

    def __init__(self, source: PuzzleSource, settings: DealSettings) -> None:
        self._source, self._settings = source, settings
        self._test_share = None if settings.split is None else randomness.parse_test_share(settings.split)
        self._lang = checked_language(settings.lang or source.lang)
        self._format = format_from_path(settings.to, DEAL_EXTENSIONS, "to") if settings.to else ""
        default_count = PUZZLES_PER_PAGE if self._format == "html" else 1
        self._count = default_count if settings.count is None else _require_integer(settings.count, "count")
        seed = settings.seed
        self.seed = random.randrange(10**6) if seed is None else _require_integer(seed, "seed")
        self._validate()
        names = randomness.SPLIT_NAMES if self._test_share else ("",)
        self._given_paths = {name: _split_path(name, settings.to) for name in names if settings.to}
        self._real_paths = {name: resolve_destination(path) for name, path in self._given_paths.items()}
        for path, table in product(self._given_paths.values(), settings.exclude):
            resolve_destination(path, table if isinstance(table, Path) else None)
        self._excluded = load_exclusions(settings.exclude, source.rules)

    def _validate(self) -> None:
        settings, is_worksheet = self._settings, self._format == "html"
        prefix = f"{setting('count')} is {quoted(self._count)}"
        limit = MAX_WORKSHEET_PUZZLES if is_worksheet else MAX_ROWS
        if self._count < 1:
            raise InputError(f"{prefix}: give 1 or more", field="count")
        if self._count > limit:
            message = f"{prefix}, which is past the limit: give at most {limit:,}"
            raise InputError(message, "past_limit", "count")
        if settings.split_by not in (None, *randomness.SPLIT_KEYS):
            problem = f"{setting('split_by')} is {quoted(settings.split_by)}"
            raise InputError(f"{problem}: give {' or '.join(randomness.SPLIT_KEYS)}", field="split_by")
        if settings.split_by and not self._test_share:
            problem = f"{setting('split_by')} needs the share of the test set"
            raise InputError(f"{problem}: add {setting('split', 0.1)}", "missing", "split")
        if settings.chat and is_worksheet:
            message = f"a worksheet has no prompts: leave out {setting('chat', True)}"
            raise InputError(message, "conflict", "chat")
        if settings.worked and not (settings.chat and settings.answers):
            fix = f"add {setting('chat', True)}, and keep the answers"
            message = f"{setting('worked', True)} needs a prompt and a solution: {fix}"
            raise InputError(message, "conflict", "worked")
        if settings.title is not None and not is_worksheet:
            fix = f"leave out {setting('title')}, or give {setting('to', 'sheet.html')}"
            raise InputError(f"only a worksheet has a title: {fix}", "conflict", "title")

    def sets(self) -> list[PuzzleSet]:
        """Return the train and test sets, or one unnamed set. Only the unnamed set can be drawn lazily."""
        tables = self._source.puzzles(self._excluded, self._count, self.seed)
        if self._settings.shuffle:
            tables = randomness.shuffle_cards(tables, self.seed)
        if not self._test_share:
            return [PuzzleSet("", self._count, self._output_batches(tables))]
        split_by = self._settings.split_by or "hand"
        subsets = randomness.split_train_test(pa.concat_tables(tables), self._test_share, split_by)
        named = zip(randomness.SPLIT_NAMES, subsets, strict=True)
        return [PuzzleSet(name, len(subset), self._output_batches([subset])) for name, subset in named]

    def _output_batches(self, tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
        """Yield the puzzles in batches, with the requested columns."""
        rules = self._source.rules
        for table in tables:
            for start in range(0, len(table), BATCH_ROWS):
                batch = table.slice(start, BATCH_ROWS)
                if not self._settings.answers:
                    batch = batch.drop_columns("solution")
                if self._settings.chat:
                    batch = batch.append_column("prompt", build_prompts(batch, rules, self._lang))
                    if self._settings.worked:
                        batch = batch.append_column("completion", build_completions(batch, rules, self._lang))
                    batch = batch.append_column("solvable", pa.repeat(self._source.solvable, len(batch)))
                yield batch.append_column("rules", pa.repeat(json.dumps(rules.to_config()), len(batch)))

    def save(self, puzzles: PuzzleSet) -> None:
        path = self._real_paths[puzzles.name]
        if self._format == "html":
            sheet = Worksheet(self._source.rules, self._lang, self._settings.title, self.seed)
            page = sheet.html(pa.concat_tables(puzzles.batches), not self._source.solvable)
            make_folder(path.parent)
            write_file(path, page.encode(errors="replace"))
        else:
            write_table(self._as_table(puzzles), path, self._format)
        log.info("Wrote %s. Puzzles: %s.", self._given_paths[puzzles.name], f"{puzzles.length:,}")

    def _as_table(self, puzzles: PuzzleSet) -> StreamingTable:
        batches = iter(puzzles.batches)
        if self._format in SEPARATORS:
            batches = (escape_solution_column(batch, batch["target"].to_pylist()) for batch in batches)
        first = next(batches)
        return replace(
            StreamingTable.from_arrow(first),
            length=puzzles.length,
            batches=lambda: (TableBatch(batch.columns) for batch in chain([first], batches)),
            byte_order_mark=self._settings.chat and self._lang != "en",
        )


def _require_integer(number: object, name: str) -> int:
    if isinstance(number, bool) or not isinstance(number, Integral):
        raise InputError(f"{setting(name)} is {quoted(number)}: give a whole number", field=name)
    return int(number)


def _split_path(name: str, to: Path) -> Path:
    return to.with_stem(f"{to.stem}.{name}") if name else to
