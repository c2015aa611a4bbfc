"""Finds one row of a run by working out its place, so that only its row group is read."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.engine.tables.multisets import Hands
from pipeline.store.columns import schema_of
from pipeline.store.manifest import Shard
from pipeline.store.run_folder import RunFolder

KEPT_GROUPS = 64


class RowFinder:
    def __init__(self, run: RunFolder, columns: Sequence[str]) -> None:
        """Rows will have those of the columns that the run has."""
        self._run, self._spec = run, run.manifest.spec
        self._columns = [name for name in columns if name in schema_of(self._spec.columns).names]
        self._starts = [(shard.size, shard.hands.start, shard.targets.start) for shard in run.manifest.shards]
        self._hands = cache(lambda size: Hands(self._spec.deck.copies_up_to(size), size))
        self._footer = cache(self._check_shard)
        self._group = lru_cache(KEPT_GROUPS)(self._read_group)

    def find(self, hand: Sequence[int], target: int) -> dict[str, Any] | None:
        """The row of an ascending hand and a target, or None if the job has no such row."""
        rank, place = self._rank(hand), _place_of(target, self._spec.targets)
        if rank is None or place is None:
            return None
        shard = self._run.manifest.shards[bisect_right(self._starts, (len(hand), rank, place)) - 1]
        row = (rank - shard.hands.start) * len(shard.targets) + place - shard.targets.start
        footer = self._footer(shard, self._stamp(shard))
        group, row = divmod(row, footer.row_group(0).num_rows)
        return {name: column[row].as_py() for name, column in self._group(shard, group).items()}

    def _rank(self, hand: Sequence[int]) -> int | None:
        """None if the job has no such hand."""
        deck, size = self._spec.deck, len(hand)
        places = [place for card in hand if (place := _place_of(card, deck.cards)) is not None]
        if size not in self._spec.sizes or len(places) < size:
            return None
        if deck.copies and any(held > deck.copies[place] for place, held in Counter(places).items()):
            return None
        return self._hands(size).rank_of(places)

    def _stamp(self, shard: Shard) -> tuple[int, ...]:
        """Something that changes when the file does."""
        try:
            status = (self._run.results / shard.name).stat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _check_shard(self, shard: Shard, _stamp: tuple[int, ...]) -> pq.FileMetaData:
        return pq.read_metadata(pa.BufferReader(self._run.shard_bytes(shard)))

    def _read_group(self, shard: Shard, group: int) -> dict[str, pa.ChunkedArray]:
        footer = self._footer(shard, self._stamp(shard))
        with pq.ParquetFile(self._run.results / shard.name, metadata=footer) as file:
            table = file.read_row_group(group, self._columns, use_threads=False)
        return dict(zip(table.column_names, table.columns, strict=True))


def _place_of(number: int, ascending: Sequence[int]) -> int | None:
    place = bisect_left(ascending, number)
    return place if place < len(ascending) and ascending[place] == number else None
