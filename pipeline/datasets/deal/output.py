"""Turns the puzzles of a source into what was asked for: shuffled, split, with prompts, and in files."""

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
from pipeline.datasets.deal.excluding import excluded_by
from pipeline.datasets.deal.order import SETS, SPLIT_KEYS, read_share, shuffled, split_sets
from pipeline.datasets.deal.sources import PuzzleSource
from pipeline.datasets.deal.wording import MOST_PUZZLES, PAGEFUL, Worksheet, completions_for, prompts_for
from pipeline.errors import InputError, quoted, setting
from pipeline.limits import MAX_ROWS
from pipeline.store.files import make_folder, write_file
from pipeline.store.owned import checked_destination
from pipeline.tabular.cells import escape_solution_column
from pipeline.tabular.formats import write_table
from pipeline.tabular.table import BATCH_ROWS, EXTENSIONS, SEPARATORS, StreamingTable, TableBatch, format_of

log = logging.getLogger(__name__)

DEAL_ENDINGS = EXTENSIONS | {".html": "html", ".htm": "html"}


class PuzzleSet(NamedTuple):
    name: str  # "train" or "test", or empty if the deal is not split
    length: int
    batches: Iterable[pa.Table]  # they may be drawn as they are read, so they can be read only once


@dataclass(frozen=True)
class DealSettings:
    """As they were given. The function `deal` says what each means."""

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
    """Making one checks the settings and the place to write. Nothing is drawn until `sets` is read."""

    def __init__(self, source: PuzzleSource, settings: DealSettings) -> None:
        self._source, self._settings = source, settings
        self._share = None if settings.split is None else read_share(settings.split)
        self._lang = checked_language(settings.lang or source.lang)
        self._format = format_of(settings.to, DEAL_ENDINGS, "to") if settings.to else ""
        usual_count = PAGEFUL if self._format == "html" else 1
        self._count = usual_count if settings.count is None else _whole(settings.count, "count")
        self.seed = random.randrange(10**6) if settings.seed is None else _whole(settings.seed, "seed")
        self._check()
        names = SETS if self._share else ("",)
        self._named = {name: _file_for(name, settings.to) for name in names if settings.to}
        self._files = {name: checked_destination(path) for name, path in self._named.items()}
        for path, table in product(self._named.values(), settings.exclude):
            checked_destination(path, table if isinstance(table, Path) else None)
        self._excluded = excluded_by(settings.exclude, source.rules)

    def _check(self) -> None:
        settings, is_sheet = self._settings, self._format == "html"
        said, most = f"{setting('count')} is {quoted(self._count)}", MOST_PUZZLES if is_sheet else MAX_ROWS
        if self._count < 1:
            raise InputError(f"{said}: give 1 or more", field="count")
        if self._count > most:
            raise InputError(f"{said}, which is past the limit: give at most {most:,}", "past_limit", "count")
        if settings.split_by not in (None, *SPLIT_KEYS):
            fault = f"{setting('split_by')} is {quoted(settings.split_by)}"
            raise InputError(f"{fault}: give {' or '.join(SPLIT_KEYS)}", field="split_by")
        if settings.split_by and not self._share:
            fault = f"{setting('split_by')} needs the share of the test set"
            raise InputError(f"{fault}: add {setting('split', 0.1)}", "missing", "split")
        if settings.chat and is_sheet:
            raise InputError(
                f"a worksheet has no prompts: leave out {setting('chat', True)}", "conflict", "chat"
            )
        if settings.worked and not (settings.chat and settings.answers):
            fix = f"add {setting('chat', True)}, and keep the answers"
            raise InputError(f"{setting('worked', True)} answers a prompt: {fix}", "conflict", "worked")
        if settings.title is not None and not is_sheet:
            fix = f"leave out {setting('title')}, or give {setting('to', 'sheet.html')}"
            raise InputError(f"only a worksheet has a title: {fix}", "conflict", "title")

    def sets(self) -> list[PuzzleSet]:
        """A split needs all the puzzles at once. Otherwise they are drawn as they are needed."""
        tables = self._source.puzzles(self._excluded, self._count, self.seed)
        if self._settings.shuffle:
            tables = shuffled(tables, self.seed)
        if not self._share:
            return [PuzzleSet("", self._count, self._finished(tables))]
        halves = split_sets(pa.concat_tables(tables), self._share, self._settings.split_by or "hand")
        return [
            PuzzleSet(name, len(half), self._finished([half]))
            for name, half in zip(SETS, halves, strict=True)
        ]

    def _finished(self, tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
        """The puzzles in batches, with the columns that were asked for."""
        rules = self._source.rules
        for table in tables:
            for start in range(0, len(table), BATCH_ROWS):
                batch = table.slice(start, BATCH_ROWS)
                if not self._settings.answers:
                    batch = batch.drop_columns("solution")
                if self._settings.chat:
                    batch = batch.append_column("prompt", prompts_for(batch, rules, self._lang))
                    if self._settings.worked:
                        batch = batch.append_column("completion", completions_for(batch, rules, self._lang))
                    batch = batch.append_column("solvable", pa.repeat(self._source.solvable, len(batch)))
                yield batch.append_column("rules", pa.repeat(json.dumps(rules.written()), len(batch)))

    def save(self, puzzles: PuzzleSet) -> None:
        path = self._files[puzzles.name]
        if self._format == "html":
            sheet = Worksheet(self._source.rules, self._lang, self._settings.title, self.seed)
            page = sheet.html(pa.concat_tables(puzzles.batches), not self._source.solvable)
            make_folder(path.parent)
            write_file(path, page.encode(errors="replace"))
        else:
            write_table(self._as_table(puzzles), path, self._format)
        log.info("Wrote %s. Puzzles: %s.", self._named[puzzles.name], f"{puzzles.length:,}")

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


def _whole(number: object, name: str) -> int:
    if isinstance(number, bool) or not isinstance(number, Integral):
        raise InputError(f"{setting(name)} is {quoted(number)}: give a whole number", field=name)
    return int(number)


def _file_for(name: str, to: Path) -> Path:
    return to.with_stem(f"{to.stem}.{name}") if name else to
