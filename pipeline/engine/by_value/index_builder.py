"""Makes the dictionary of a deck out of its value tables.

The table of {2 6} has the term 12, and so has that of {3 4}. On the shelf of two cards they become one
operand with two postings. Then every list of operands that has two cards is entered under its value. The
list of just that operand gives 12 its operand. The list -1, +13 gives it the opening -1. So does the list
+1, -13 once its signs are turned, as a sum below 0 is entered as the one above.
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
    segment_of,
    shape_of,
)
from pipeline.engine.by_value.postings import Postings, concatenate_postings, merge_postings
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Ints, kernel
from pipeline.engine.tables.builder import build_tables, make_deck_cards
from pipeline.engine.tables.subsets import DeckCards
from pipeline.engine.tables.value_tables import TableDepth, ValueTables, find_slot, operand_range
from pipeline.engine.tables.values import PRODUCT, SUM, as_number, key_of
from pipeline.game.rules import Rules

SPOTS_PER_VALUE = (0, 64, 64, 32, 16, 8)
"""By size, the bytes of filter for each value. More give fewer false alarms, but crowd the cache."""


class Index(NamedTuple):
    """One shelf's hash table and filter, and a note on each list of several operands that it covers."""

    slots: Ints
    filter: Ints
    places: Ints
    openings: Ints
    lasts: Ints


def index_depth_for(largest: int) -> int:
    """The least depth at which no node of a hand can have two operands that are too large for a table."""
    return max(largest // 2, 1)


def build_inverted_index(
    backend: Backend, deck: Sequence[int], copies: Sequence[int], rules: Rules, largest: int, threads: int
) -> InvertedIndex:
    """The dictionary for hands of up to `largest` cards."""
    allocator = backend.allocator
    depth = index_depth_for(largest)
    cards = make_deck_cards(allocator, deck, copies, depth)
    tables = build_tables(
        backend, cards, rules.operators, not rules.fractions, TableDepth(depth, depth), threads
    )
    shelves = [(size, kind) for size in range(1, depth + 1) for kind in (SUM, PRODUCT)]
    lists = [_operands(backend, cards, tables, size, kind) for size, kind in shelves]
    lengths = np.array([(0, 0, 0), *((len(each.n), 0, 0) for each in lists)])
    starts, operands, none = (
        allocator.copy(lengths.cumsum(axis=0)),
        concatenate_postings(allocator, lists),
        allocator.ints(0),
    )
    bare = InvertedIndex(
        depth, tables.whole, tables.signs, starts, operands, none, allocator.bytes(0), none, none
    )
    del tables, lists  # they take more memory than all that follows

    indexes = [_index(backend, bare, size, kind) for size, kind in shelves]
    lengths[1:, 1:] = [(len(each.slots) // 2, len(each.filter)) for each in indexes]
    counts, openings = zip(*map(_by_place, indexes), strict=True)
    return bare._replace(
        starts=allocator.copy(lengths.cumsum(axis=0)),
        slots=allocator.concatenate([each.slots for each in indexes]),
        filter=allocator.concatenate([each.filter for each in indexes]),
        opening_starts=allocator.copy(np.concatenate([[0], *counts]).cumsum()),
        openings=allocator.copy(np.concatenate(openings)),
    )


def _operands(backend: Backend, cards: DeckCards, tables: ValueTables, size: int, kind: int) -> Postings:
    """The terms or the factors in all the tables of one size."""
    allocator = backend.allocator
    numbers = range(cards.first_table[size], cards.first_table[size + 1])
    ranges = [operand_range(tables, table, kind) for table in numbers]
    n, d, cores = (
        allocator.concatenate([column[first:end] for first, end in ranges])
        for column in (tables.n, tables.d, tables.cores)
    )
    multisets = np.arange(len(numbers), dtype=np.int32).repeat(np.diff(ranges).ravel())
    starts = allocator.copy(np.arange(len(n) + 1))
    loose = Postings(n, d, starts, allocator.copy(multisets, np.int32), allocator.copy(cores, np.int32))
    return merge_postings(backend, loose, len(numbers), low=True)


def _index(backend: Backend, dictionary: InvertedIndex, size: int, kind: int) -> Index:
    """It is filled twice. The first time has room for the most keys possible, and counts them."""

    allocator = backend.allocator

    def filled(keys: int, lists: int) -> tuple[Index, int]:
        filter_ = allocator.bytes(SPOTS_PER_VALUE[size] * max(keys, 64))
        index = Index(allocator.ints(4 * keys + 2), filter_, *(allocator.ints(lists) for _ in range(3)))
        return index, backend.run(enter_lists, dictionary, bench, size, kind, index)

    bench, shelf = make_node_scratch(allocator, size, 0), segment_of(dictionary, size, kind)
    _, lists = filled(0, 0)
    roomy, _ = filled(lists + shelf.end_operand - shelf.first_operand, lists)
    return filled(int(np.count_nonzero(roomy.slots[::2])), lists)[0]


def _by_place(index: Index) -> tuple[Any, Any]:
    """How many different openings each place has, and those openings, each with its lowest last operand."""
    places, openings, lasts = (np.asarray(each, np.int64) for each in index[2:])
    order = np.lexsort([lasts, openings, places])
    is_new = (np.diff(places[order], prepend=-1) != 0) | (np.diff(openings[order], prepend=-1) != 0)
    kept = order[is_new]
    return np.bincount(places[kept], minlength=len(index.slots)), np.column_stack([openings, lasts])[kept]


@kernel
def enter_lists(dictionary: InvertedIndex, bench: NodeScratch, size: int, kind: int, index: Index) -> int:
    """Enter every list of operands that has `size` cards, if there is room. Count those of several."""
    work, lists, slots = bench.work, 0, len(index.slots) // 2
    # Any value will do here. Asking for 0 makes a sum start with a plus, and rules out nothing else.
    reset_node(bench, size, kind, as_number(0), as_number(1))
    level = next_operand_list(dictionary, bench, 0) if dictionary.signs[kind] else 0
    while level:
        node, first = work.nodes[level], bench.levels[1].choice
        if slots > 1:
            n, d = work.group_n[node.next_bit - 1], work.group_d[node.next_bit - 1]
            shape = shape_of(work.nodes[1].last_part, node.last_part)
            index.filter[filter_bucket(kind, len(index.filter), n, d)] |= shape
            slot = find_slot(index.slots, 0, slots, key_of(n, d))
            index.slots[2 * slot] = key_of(n, d)
            if level > 1:  # with every sign turned, a sum below 0 is one above 0
                index.openings[lists] = pack_index_move(0, work.nodes[1].last_part, first ^ (n < 0))
                index.places[lists], index.lasts[lists] = (
                    entry_of(slot, n, d),
                    bench.levels[level].choice >> 1,
                )
            elif first & 1 == 0:  # a lone operand, which goes in its half of the slot
                index.slots[2 * slot + 1] += (first >> 1) + 1 << (32 if n > d else 0)
        lists += level > 1
        level = next_operand_list(dictionary, bench, level)
    return lists
