"""The kernel that makes tables: it tallies a multiset's values, then lists and hashes them."""

from pipeline.engine.runtime.cancellation import check_time_if_interpreted
from pipeline.engine.runtime.kernel import Ints, inlined, kernel, slow_to_compile
from pipeline.engine.tables.forward import ValueTally, add_to_tally, tally_nodes
from pipeline.engine.tables.nodes import Workspace
from pipeline.engine.tables.subsets import DeckCards, load_hand
from pipeline.engine.tables.value_tables import (
    COLUMNS,
    EMPTY,
    FIELD_BITS,
    FIELD_MAX,
    FIELDS,
    FIRST_FACTOR,
    FIRST_SLOT,
    FIRST_TERM,
    ValueTables,
    cores_in,
    filter_bits,
    find_slot,
)
from pipeline.engine.tables.values import PRODUCT, SUM, as_number, is_whole


@slow_to_compile(seconds=2)
@kernel
def fill_value_tables(
    smaller: ValueTables,
    new: ValueTables,
    work: Workspace,
    tally: ValueTally,
    cards: DeckCards,
    multisets: Ints,
    max_height: int,
) -> None:
    """Write the tables of some multisets of `new.depth` cards. One that is too high stays empty."""
    size = new.depth
    for table in range(len(multisets) // size):
        height = as_number(1)
        for at in range(table * size, (table + 1) * size):
            height *= cards.n[multisets[at]] + cards.d[multisets[at]]
        if size == 1:
            n, d = cards.n[multisets[table]], cards.d[multisets[table]]
            for kind in range(PRODUCT if n == 0 else SUM, PRODUCT + 1):
                add_to_tally(tally, kind, n, d, 1)
        elif max_height == 0 or height <= max_height:
            load_hand(work.parts, cards, multisets, table, size)
            tally_nodes(smaller, work, tally, work.parts.hand[0].whole)
        list_operands(new, tally, COLUMNS * table)
        move_to_slots(new, tally, COLUMNS * table)


@inlined
def slots_for(size: int, entries: int) -> int:
    """Small tables are probed most, and are kept sparse. Large ones take the memory, and are kept dense."""
    return 1 + (3 * entries if size <= 3 else 2 * entries if size == 4 else 3 * entries // 2)


@inlined
def list_operands(tables: ValueTables, tally: ValueTally, row: int) -> None:
    """Write the tally's terms and then its factors. Nothing worth 0 is an operand."""
    end = tables.offsets[row + FIRST_TERM]
    for kind in range(2):
        for entry in range(1, 1 + tally.filled[0] if tables.depth <= tables.list_depth else 0):
            check_time_if_interpreted()
            counts, n, d = int(tally.slots[2 * tally.filled[entry] + 1]), tally.n[entry], tally.d[entry]
            for _ in range(0 if n == 0 else 1 if n == d else 2):
                cores = cores_in(counts, kind, n, d)
                if cores and (not tables.whole or is_whole(n, d)):
                    tables.n[end], tables.d[end], tables.cores[end] = n, d, cores
                    end += 1
                n, d = d, n
        tables.offsets[row + FIRST_FACTOR if kind == SUM else row + COLUMNS + FIRST_TERM] = end


@inlined
def move_to_slots(tables: ValueTables, tally: ValueTally, row: int) -> None:
    """Empty the tally into a hash table that is just large enough, and mark its filter."""
    first = tables.offsets[row + FIRST_SLOT]
    end = tables.offsets[row + COLUMNS + FIRST_SLOT] = first + slots_for(tables.depth, tally.filled[0])
    for entry in range(1, 1 + tally.filled[0]):
        check_time_if_interpreted()
        old = tally.filled[entry]
        key, counts = tally.slots[2 * old], int(tally.slots[2 * old + 1])
        tally.slots[2 * old] = tally.slots[2 * old + 1] = EMPTY
        new = find_slot(tables.slots, first, end, key)
        tables.slots[2 * new], tables.slots[2 * new + 1] = key, counts
        fields = 0
        for field in range(FIELDS):
            fields |= (counts >> FIELD_BITS * field & FIELD_MAX != 0) << field
        byte, bits = filter_bits(first, end - first, key, fields)
        tables.filter[byte] |= bits
    tally.filled[0] = 0
