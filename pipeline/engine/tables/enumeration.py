"""Goes through every node on a part, whatever it is worth, and tallies the values.

This builds the tables, each from those of smaller multisets.

Take {2 3 5}. The split {2} + {3 5} gives the sums 2+15, 2-15, 2+3/5 and so on, with one term of {3 5}
each. Then {3 5} is split again, for sums of three terms. A sum's first term is always added: 2-15
stands for 15-2.
"""

from typing import NamedTuple

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.cancellation import check_time_if_interpreted
from pipeline.engine.runtime.kernel import Ints, Numbers, inlined, kernel, slow_to_compile
from pipeline.engine.tables.nodes import (
    ANY_ROLE,
    Node,
    Workspace,
    begin_node,
    count_equal_to_last,
    extend_node,
    fits_two_operands,
    next_weight,
    operand_of,
    pack_move,
    unpack_move,
)
from pipeline.engine.tables.subsets import DeckCards, load_hand, splits_of
from pipeline.engine.tables.value_tables import (
    COLUMNS,
    EMPTY,
    FIELD_BITS,
    FIELD_MAX,
    FIELDS,
    FIRST_FACTOR,
    FIRST_SLOT,
    FIRST_TERM,
    MAX_CORES,
    ValueTables,
    cores_in,
    field_shift,
    filter_bits,
    find_slot,
    operand_range,
)
from pipeline.engine.tables.values import (
    PRODUCT,
    SUM,
    as_number,
    choice_step,
    combine,
    is_idle,
    is_whole,
    key_of,
)


class ValueTally(NamedTuple):
    """The values of one multiset, in a hash table."""

    slots: Ints  # as in `ValueTables`
    filled: Ints  # how many slots are in use, then each of them, oldest first
    n: Numbers  # in the order of `filled`
    d: Numbers


def make_tally(allocator: Allocator, size: int) -> ValueTally:
    """A tally for multisets of up to a size."""
    room = MAX_CORES[size] + 1
    return ValueTally(
        slots=allocator.keys(4 * room),
        filled=allocator.ints(room),
        n=allocator.numbers(room),
        d=allocator.numbers(room),
    )


@inlined
def add_to_tally(tally: ValueTally, kind: int, n: float, d: float, cores: int) -> None:
    """Add cores worth n/d, which is not negative, that can be operands of this kind of node."""
    key = key_of(n, d)
    slot = find_slot(tally.slots, 0, len(tally.slots) // 2, key)
    if tally.slots[2 * slot] == EMPTY:
        tally.slots[2 * slot] = key
        tally.filled[0] += 1
        entry = tally.filled[0]
        tally.filled[entry], tally.n[entry], tally.d[entry] = slot, n, d
    counts, shift = int(tally.slots[2 * slot + 1]), field_shift(kind, n, d)
    tally.slots[2 * slot + 1] = counts + (min(cores, FIELD_MAX - (counts >> shift & FIELD_MAX)) << shift)


@kernel
def tally_nodes(tables: ValueTables, work: Workspace, tally: ValueTally, part: int) -> None:
    """Record every sum and product on a part. All its smaller parts must have tables."""
    parts = work.parts
    for kind in range(2):
        # A node must be begun with a value to aim for, but here every value is wanted. Aiming for 0 only
        # makes a sum start with an added term, which is right, as a sum and its negation are one core.
        begin_node(work, 0, part, kind, as_number(0), as_number(1), 1)
        top = level = 0
        fresh = tables.signs[kind] > 0
        while True:
            if fresh:
                top = push_all_moves(tables, work, level, top)
            if top == 0:
                break
            top -= 1
            level, x, _, choice = unpack_move(work.moves[top])
            node, child = work.nodes[level], work.nodes[level + 1]
            fresh = extend_node(work, node, child, x, operand_of(tables, parts.of[x].table, kind, choice))
            if fresh:
                tally_completions(tables, work, tally, child)
                fresh = fits_two_operands(parts, child.part, x)
            level += 1


@inlined
def push_all_moves(tables: ValueTables, work: Workspace, level: int, top: int) -> int:
    parts, node = work.parts, work.nodes[level]
    first_split, end_split = splits_of(parts, node.part)
    for split in range(first_split, end_split):
        x = parts.splits[split]
        if parts.of[x].place >= parts.of[node.last_part].place:
            first, end = operand_range(tables, parts.of[x].table, node.kind)
            for choice in range(0, 2 * (end - first), choice_step(tables.signs[node.kind])):
                work.moves[top] = pack_move(level, x, ANY_ROLE) + choice
                top += 1
    return top


@inlined
def tally_completions(tables: ValueTables, work: Workspace, tally: ValueTally, node: Node) -> None:
    """Complete a node with each operand that its remaining cards can be."""
    kind, everything = node.kind, node.groups + node.next_bit - 1
    so_far_n, so_far_d = work.group_n[everything], work.group_d[everything]
    first, end = operand_range(tables, work.parts.of[node.part].table, kind)
    for sign in range(tables.signs[kind]):
        inverse = sign == 1
        for index in range(first, end):
            n, d = tables.n[index], tables.d[index]
            twins = count_equal_to_last(node, n, d, inverse)
            if twins and not ends_idle_group(work, node, n, d, inverse):
                m, e = combine(kind, so_far_n, so_far_d, n, d, inverse)
                add_to_tally(tally, 1 - kind, abs(m), e, next_weight(node.weight, tables.cores[index], twins))


@inlined
def ends_idle_group(work: Workspace, node: Node, n: float, d: float, inverse: bool) -> bool:
    """Whether a last operand makes an idle group with some, not all, of the others."""
    for group in range(node.next_bit - 1):
        at = node.groups + group
        m, e = combine(node.kind, work.group_n[at], work.group_d[at], n, d, inverse)
        if is_idle(node.kind, m, e) and node.keepers & ~group:
            return True
    return False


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
