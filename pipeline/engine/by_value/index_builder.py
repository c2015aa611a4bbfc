"""Builds the inverted index of a deck from its value tables.

The table of {2 6} has the term 12, and so has that of {3 4}. In the segment for two cards they become one
operand with two postings. The segment's hash table then records each way in which two cards can add 12 to a
sum: as that one operand, or as several, such as -1 and +13. For several, it records only the first, here -1.
A negative total is indexed as its negation, so +1 and -13 are recorded in the same way.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pipeline.engine.by_value.expansions import NodeScratch, make_node_scratch, next_operand_list, reset_node
from pipeline.engine.by_value.inverted_index import (
    InvertedIndex,
    entry_of,
    filter_bucket,
    pack_index_move,
    pack_slot_operand,
    segment_of,
    shape_of,
)
from pipeline.engine.by_value.postings import Postings, concatenate_postings, merge_postings
from pipeline.engine.by_value.unions import make_vector
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Ints, kernel
from pipeline.engine.tables.builder import build_tables, make_deck_cards
from pipeline.engine.tables.subsets import DeckCards
from pipeline.engine.tables.value_tables import TableDepth, ValueTables, find_slot, operand_range
from pipeline.engine.tables.values import PRODUCT, SUM, as_number, key_of
from pipeline.game.rules import Rules

BUCKETS_PER_VALUE = (0, 64, 64, 32, 16, 8)
"""By size, the filter's bytes per value. More give fewer false positives, but more CPU cache misses."""


class SegmentIndex(NamedTuple):
    """One segment's hash table and filter, and a row for each list of several operands that it covers."""

    slots: Ints
    filter: Ints
    entries: Ints
    first_operands: Ints
    last_operands: Ints


def min_index_depth(max_size: int) -> int:
    """Return the least depth at which no node can have two operands that are too large for the index."""
    return max(max_size // 2, 1)


def build_inverted_index(
    backend: Backend, deck: Sequence[int], copies: Sequence[int], rules: Rules, depth: int, threads: int
) -> InvertedIndex:
    """Build the index of the multisets of up to `depth` cards."""
    allocator = backend.allocator
    cards = make_deck_cards(allocator, deck, copies, depth)
    table_depth = TableDepth(depth, depth)
    tables = build_tables(backend, cards, rules.operators, not rules.fractions, table_depth, threads)
    segments = [(size, kind) for size in range(1, depth + 1) for kind in (SUM, PRODUCT)]
    lists = [_segment_operands(backend, cards, tables, size, kind) for size, kind in segments]
    lengths = np.array([(0, 0, 0), *((len(each.n), 0, 0) for each in lists)])
    starts, empty = allocator.copy(lengths.cumsum(axis=0)), allocator.ints(0)
    operands = concatenate_postings(allocator, lists)
    unhashed = InvertedIndex(
        depth, tables.whole_only, tables.n_ops, starts, operands, empty, allocator.bytes(0), empty, empty
    )
    del tables, lists  # they take more memory than all that follows

    hashed = [_index_segment(backend, unhashed, size, kind) for size, kind in segments]
    lengths[1:, 1:] = [(len(each.slots) // 2, len(each.filter)) for each in hashed]
    counts, first_operands = zip(*map(_group_by_entry, hashed), strict=True)
    return unhashed._replace(
        starts=allocator.copy(lengths.cumsum(axis=0)),
        slots=allocator.concatenate([each.slots for each in hashed]),
        filter=allocator.concatenate([each.filter for each in hashed]),
        entry_starts=allocator.copy(np.concatenate([[0], *counts]).cumsum()),
        first_operands=allocator.copy(np.concatenate(first_operands)),
    )


def _segment_operands(
    backend: Backend, cards: DeckCards, tables: ValueTables, size: int, kind: int
) -> Postings:
    """Return the terms or the factors of all the tables of one size, with equal values merged."""
    allocator = backend.allocator
    table_range = range(cards.first_table[size], cards.first_table[size + 1])
    ranges = [operand_range(tables, table, kind) for table in table_range]
    n, d, cores = (
        allocator.concatenate([column[first:end] for first, end in ranges])
        for column in (tables.n, tables.d, tables.cores)
    )
    multisets = np.arange(len(table_range), dtype=np.int32).repeat(np.diff(ranges).ravel())
    starts = allocator.copy(np.arange(len(n) + 1))
    unmerged = Postings(n, d, starts, allocator.copy(multisets, np.int32), allocator.copy(cores, np.int32))
    return merge_postings(backend, unmerged, make_vector(allocator, len(table_range)), fits_table=True)


def _index_segment(backend: Backend, index: InvertedIndex, size: int, kind: int) -> SegmentIndex:
    """Index a segment in three passes: to count its lists, to count its distinct keys, and to fill it."""

    allocator = backend.allocator

    def fill(keys: int, lists: int) -> tuple[SegmentIndex, int]:
        filter_ = allocator.bytes(BUCKETS_PER_VALUE[size] * max(keys, 64))
        slots, by_list = allocator.ints(4 * keys + 2), (allocator.ints(lists) for _ in range(3))
        table = SegmentIndex(slots, filter_, *by_list)
        return table, backend.run(index_operand_lists, index, scratch, size, kind, table)

    scratch, segment = make_node_scratch(allocator, size, 0), segment_of(index, size, kind)
    _, lists = fill(0, 0)
    oversized, _ = fill(lists + segment.end_value - segment.first_value, lists)
    return fill(int(np.count_nonzero(oversized.slots[::2])), lists)[0]


def _group_by_entry(table: SegmentIndex) -> tuple[Any, Any]:
    """Return how many distinct first operands each entry has, and each one with its lowest last operand."""
    entries, first_operands, last_operands = (np.asarray(each, np.int64) for each in table[2:])
    order = np.lexsort([last_operands, first_operands, entries])
    is_new = (np.diff(entries[order], prepend=-1) != 0) | (np.diff(first_operands[order], prepend=-1) != 0)
    kept = order[is_new]
    counts = np.bincount(entries[kept], minlength=len(table.slots))
    return counts, np.column_stack([first_operands, last_operands])[kept]


@kernel
def index_operand_lists(
    index: InvertedIndex, scratch: NodeScratch, size: int, kind: int, table: SegmentIndex
) -> int:
    """Index every list of operands with `size` cards. Return how many lists have several operands.

    If the hash table has only one slot, the lists are just counted.
    """
    work, lists, slots = scratch.work, 0, len(table.slots) // 2
    # Any target will do here. The target 0 makes a sum start with a plus, and rules out nothing else.
    reset_node(scratch, size, kind, as_number(0), as_number(1))
    level = next_operand_list(index, scratch, 0) if index.n_ops[kind] else 0
    while level:
        node, first = work.nodes[level], scratch.levels[1].choice
        if slots > 1:
            n, d = work.group_n[node.next_bit - 1], work.group_d[node.next_bit - 1]
            shape = shape_of(work.nodes[1].last_cards, node.last_cards)
            table.filter[filter_bucket(kind, len(table.filter), n, d)] |= shape
            slot = find_slot(table.slots, 0, slots, key_of(n, d))
            table.slots[2 * slot] = key_of(n, d)
            if level > 1:
                choice = first ^ (n < 0)  # a negative sum is negated, which flips the inverse bit
                table.first_operands[lists] = pack_index_move(0, work.nodes[1].last_cards, choice)
                table.entries[lists] = entry_of(slot, n, d)
                table.last_operands[lists] = scratch.levels[level].choice >> 1
            elif (first & 1) == 0:  # a lone plain operand
                table.slots[2 * slot + 1] += pack_slot_operand(first >> 1, n, d)
        lists += level > 1
        level = next_operand_list(index, scratch, level)
    return lists
