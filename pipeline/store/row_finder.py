"""Finds one row of a run by computing its position, so that only its row group is read."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.engine.tables.multisets import Hands
from pipeline.store.columns import schema_of
from pipeline.store.manifest import Shard
from pipeline.store.run_folder import RunFolder

MAX_CACHED_GROUPS = 64


class RowFinder:
    def __init__(self, run: RunFolder, columns: Sequence[str]) -> None:
        """Prepare to look up `columns`. Any that the run does not store are ignored."""
        self._run, self._spec = run, run.manifest.spec
        self._columns = [name for name in columns if name in schema_of(self._spec.columns).names]
        shards = run.manifest.shards
        self._shard_starts = [(shard.size, shard.hands.start, shard.targets.start) for shard in shards]
        self._hands = cache(lambda size: Hands(self._spec.deck.copies_up_to(size), size))
        self._footer = cache(self._read_verified_footer)
        self._row_group = lru_cache(MAX_CACHED_GROUPS)(self._read_row_group)

    def find(self, hand: Sequence[int], target: int) -> dict[str, Any] | None:
        """Return the row for a sorted hand and a target, or None if the job has no such row."""
        rank, target_index = self._rank(hand), _index_of(target, self._spec.targets)
        if rank is None or target_index is None:
            return None
        index = bisect_right(self._shard_starts, (len(hand), rank, target_index)) - 1
        shard = self._run.manifest.shards[index]
        row = (rank - shard.hands.start) * len(shard.targets) + target_index - shard.targets.start
        footer = self._footer(shard, self._file_stamp(shard))
        group, row = divmod(row, footer.row_group(0).num_rows)
        return {name: column[row].as_py() for name, column in self._row_group(shard, group).items()}

    def _rank(self, hand: Sequence[int]) -> int | None:
        """Return the hand's rank among those of its size, or None if the job has no such hand."""
        deck, size = self._spec.deck, len(hand)
        indexes = [index for card in hand if (index := _index_of(card, deck.cards)) is not None]
        if size not in self._spec.sizes or len(indexes) < size:
            return None
        if deck.copies and any(count > deck.copies[index] for index, count in Counter(indexes).items()):
            return None
        return int(self._hands(size).ranks_of(np.array(indexes)))

    def _file_stamp(self, shard: Shard) -> tuple[int, ...]:
        """Return a cache key that changes when the shard's file does."""
        try:
            status = (self._run.results / shard.name).stat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _read_verified_footer(self, shard: Shard, _cache_key: tuple[int, ...]) -> pq.FileMetaData:
        return pq.read_metadata(pa.BufferReader(self._run.shard_bytes(shard)))

    def _read_row_group(self, shard: Shard, group: int) -> dict[str, pa.ChunkedArray]:
        footer = self._footer(shard, self._file_stamp(shard))
        with pq.ParquetFile(self._run.results / shard.name, metadata=footer) as file:
            table = file.read_row_group(group, self._columns, use_threads=False)
        return dict(zip(table.column_names, table.columns, strict=True))


def _index_of(number: int, ascending: Sequence[int]) -> int | None:
    index = bisect_left(ascending, number)
    return index if index < len(ascending) and ascending[index] == number else None
