"""Builds the value tables of a deck, smaller multisets first."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from pipeline.engine.forward import Tally, make_tally, record, tally_nodes
from pipeline.engine.kernel import Ints, Memory, inlined, kernel
from pipeline.engine.multisets import count_below, numbered
from pipeline.engine.nodes import Work, make_work
from pipeline.engine.parts import Cards, load_hand
from pipeline.engine.tables import (
    COLUMNS,
    EMPTY,
    FIRST_FACTOR,
    FIRST_SLOT,
    FIRST_TERM,
    MAX_CORES,
    SPOTS_PER_SLOT,
    Tables,
    either_way_up,
    find_slot,
    operands_in,
)
from pipeline.engine.values import MAX_TABLE_HEIGHT, PRODUCT, SUM, is_whole, number, signs_of, spot_of

BATCH = 1 << 16
"""The most multisets that are listed at a time."""


def make_cards(memory: Memory, values: Sequence[int | Fraction], copies: Sequence[int], depth: int) -> Cards:
    """The cards of a deck. A fraction has no digits of its own, so then cards are labelled by index."""
    below = count_below(copies, depth)
    whole = all(value.denominator == 1 for value in values)
    return Cards(
        n=memory.copy([value.numerator for value in values], np.float64),
        d=memory.copy([value.denominator for value in values], np.float64),
        labels=memory.copy([value.numerator for value in values] if whole else range(len(values))),
        depth=depth,
        below=memory.copy(below),
        first_table=memory.copy([0, 0, *np.cumsum(below[1:, -1])]),
    )


def build_tables(
    memory: Memory, cards: Cards, operators: str, whole: bool, depth: int, listed: int
) -> Tables:
    """Tables for multisets of up to `depth` cards. Only those of up to `listed` get lists of operands."""
    below = np.reshape(cards.below, (cards.depth + 1, -1))
    tables = Tables(
        depth=depth,
        listed=listed,
        whole=whole,
        signs=signs_of(operators),
        row=memory.ints(COLUMNS * (cards.first_table[depth + 1] + 1)),
        slots=memory.ints(0),
        filter=memory.ints(0, np.uint8),
        n=memory.numbers(0),
        d=memory.numbers(0),
        cores=memory.ints(0, np.int16),
    )
    build = memory.runner(build_some)
    max_height = MAX_TABLE_HEIGHT if memory.compiled else 0
    for size in range(1, depth + 1):
        work, tally = make_work(memory, size, MAX_CORES[size // 2]), make_tally(memory, size, [])
        done, count = 0, int(below[size, -1])
        while done < count:
            tables = _with_room(memory, tables, cards.first_table[size], size, size <= listed, done, count)
            batch = memory.copy(numbered(below, size, np.arange(done, min(done + BATCH, count))))
            done += build(tables, work, tally, cards, batch, size, size <= listed, max_height)
    operands, slots = _used(tables, cards.first_table[depth + 1])
    return tables._replace(
        slots=tables.slots[: 2 * slots],
        filter=tables.filter[: SPOTS_PER_SLOT * slots],
        n=tables.n[:operands],
        d=tables.d[:operands],
        cores=tables.cores[:operands],
    )


def _used(tables: Tables, table: int) -> tuple[int, int]:
    """The operands and the slots that come before a table."""
    return int(tables.row[COLUMNS * table + FIRST_TERM]), int(tables.row[COLUMNS * table + FIRST_SLOT])


def _with_room(
    memory: Memory, tables: Tables, first: int, size: int, listed: bool, done: int, count: int
) -> Tables:
    """The tables with room for the rest of a size, or as much of it as is prudent to reserve at once.

    Memory that is reserved and never written costs nothing.
    """
    operands, slots = _used(tables, first + done)
    most = MAX_CORES[size] + 1
    spare = min((count - done) * most, max(slots, 1 << 26 if memory.compiled else 1 << 16, most))
    slots += slots_for(size, spare) + count - done
    operands += spare if listed else 0
    return tables._replace(
        slots=memory.grown(tables.slots, 2 * slots),
        filter=memory.grown(tables.filter, SPOTS_PER_SLOT * slots),
        n=memory.grown(tables.n, operands),
        d=memory.grown(tables.d, operands),
        cores=memory.grown(tables.cores, operands),
    )


@inlined
def slots_for(size: int, entries: int) -> int:
    """Small tables are probed most, and are kept sparse. Large ones take the memory, and are kept dense."""
    return 1 + (4 * entries if size <= 3 else 2 * entries if size == 4 else 3 * entries // 2)


@kernel
def build_some(
    tables: Tables, work: Work, tally: Tally, cards: Cards, batch: Ints, size: int, listed: bool, limit: int
) -> int:
    """Build the next tables while there is room, and return how many. One higher than `limit` stays empty."""
    most = len(tally.filled)
    for done in range(len(batch) // size):
        load_hand(work.parts, cards, batch, done, size)
        part = work.parts.hand[0].whole
        row = COLUMNS * work.parts.of[part].table
        if 2 * (tables.row[row + FIRST_SLOT] + slots_for(size, most)) > len(tables.slots):
            return done
        if listed and tables.row[row + FIRST_TERM] + most > len(tables.n):
            return done
        height = number(1)
        for at in range(done * size, (done + 1) * size):
            height *= cards.n[batch[at]] + cards.d[batch[at]]
        if size == 1:
            n, d = cards.n[batch[done]], cards.d[batch[done]]
            for kind in range(PRODUCT if n == 0 else SUM, PRODUCT + 1):
                record(tally, kind, n, d, 1)
        elif limit == 0 or height <= limit:
            tally_nodes(tables, work, tally, part)
        list_operands(tables, tally, row, listed)
        move_to_slots(tables, tally, row, size)
    return len(batch) // size


@inlined
def list_operands(tables: Tables, tally: Tally, row: int, listed: bool) -> None:
    """Write the tally's terms and then its factors. Nothing worth 0 is an operand."""
    end = tables.row[row + FIRST_TERM]
    for kind in range(2):
        for entry in range(1, 1 + tally.filled[0] if listed else 0):
            counts, n, d = tally.slots[2 * tally.filled[entry] + 1], tally.n[entry], tally.d[entry]
            for _ in range(0 if n == 0 else 1 if n == d else 2):
                cores = operands_in(counts, kind, n, d)
                if cores and (not tables.whole or is_whole(n, d)):
                    tables.n[end], tables.d[end], tables.cores[end] = n, d, cores
                    end += 1
                n, d = d, n
        tables.row[row + FIRST_FACTOR if kind == SUM else row + COLUMNS + FIRST_TERM] = end


@inlined
def move_to_slots(tables: Tables, tally: Tally, row: int, size: int) -> None:
    """Empty the tally into a hash table that is just large enough."""
    first = tables.row[row + FIRST_SLOT]
    end = tables.row[row + COLUMNS + FIRST_SLOT] = first + slots_for(size, tally.filled[0])
    for entry in range(1, 1 + tally.filled[0]):
        old = tally.filled[entry]
        key, counts = tally.slots[2 * old], tally.slots[2 * old + 1]
        tally.slots[2 * old] = tally.slots[2 * old + 1] = EMPTY
        new = find_slot(tables.slots, first, end, key)
        tables.slots[2 * new], tables.slots[2 * new + 1] = key, counts
        spot = SPOTS_PER_SLOT * first + spot_of(key, SPOTS_PER_SLOT * (end - first))
        tables.filter[spot] |= either_way_up(counts, SUM) << SUM | either_way_up(counts, PRODUCT) << PRODUCT
    tally.filled[0] = 0
