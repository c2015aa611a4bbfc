"""Fills the table of a multiset by enumerating every node on its cards, using the smaller tables.

Take {2 3 5}. The split {2} + {3 5} gives the sums 2+15, 2-15, 2+3/5 and so on, with one term of {3 5} each.
Then {3 5} is split again, for sums of three terms. A sum's first term is always added: 2-15 stands for 15-2.

The values are counted in a temporary hash table, the *tally*, and are then copied to the multiset's operand
lists and to a hash table of the right size.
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
    """A temporary hash table that counts the cores of one multiset by value."""

    slots: Ints  # laid out as in `ValueTables`
    filled: Ints  # the number of slots in use, and then their indexes in insertion order
    n: Numbers  # in the order of `filled`
    d: Numbers


def make_tally(allocator: Allocator, size: int) -> ValueTally:
    """Allocate a tally for multisets of up to `size` cards."""
    capacity = MAX_CORES[size] + 1
    slots, filled = allocator.keys(4 * capacity), allocator.ints(capacity)
    return ValueTally(slots, filled, n=allocator.numbers(capacity), d=allocator.numbers(capacity))


@inlined
def add_to_tally(tally: ValueTally, kind: int, n: float, d: float, cores: int) -> None:
    """Add cores with the non-negative value n/d that can be operands of this kind of node."""
    key = key_of(n, d)
    slot = find_slot(tally.slots, 0, len(tally.slots) // 2, key)
    if tally.slots[2 * slot] == EMPTY:
        tally.slots[2 * slot] = key
        tally.filled[0] += 1
        entry = tally.filled[0]
        tally.filled[entry], tally.n[entry], tally.d[entry] = slot, n, d
    counts, shift = int(tally.slots[2 * slot + 1]), field_shift(kind, n, d)
    headroom = FIELD_MAX - ((counts >> shift) & FIELD_MAX)
    tally.slots[2 * slot + 1] = counts + (min(cores, headroom) << shift)


@kernel
def tally_nodes(tables: ValueTables, work: Workspace, tally: ValueTally, subset: int) -> None:
    """Tally every sum and product on a subset. All its smaller subsets must have tables."""
    subsets = work.subsets
    for kind in range(2):
        # Every value is wanted here, but `begin_node` needs a target. The target 0 only makes a sum start
        # with an added term, which is right, because a sum and its negation are one core.
        begin_node(work, 0, subset, kind, as_number(0), as_number(1), 1)
        top = level = 0
        is_new = tables.n_ops[kind] > 0
        while True:
            if is_new:
                top = push_all_moves(tables, work, level, top)
            if top == 0:
                break
            top -= 1
            level, x, _, choice = unpack_move(work.moves[top])
            node, child = work.nodes[level], work.nodes[level + 1]
            is_new = extend_node(work, node, child, x, operand_of(tables, subsets.of[x].table, kind, choice))
            if is_new:
                tally_completions(tables, work, tally, child)
                is_new = fits_two_operands(subsets, child.remaining, x)
            level += 1


@inlined
def push_all_moves(tables: ValueTables, work: Workspace, level: int, top: int) -> int:
    """Push every operand that may come next in the node at `level`. Return the new top of the stack."""
    subsets, node = work.subsets, work.nodes[level]
    first_split, end_split = splits_of(subsets, node.remaining)
    for split in range(first_split, end_split):
        x = subsets.splits[split]
        if subsets.of[x].order >= subsets.of[node.last_cards].order:
            first, end = operand_range(tables, subsets.of[x].table, node.kind)
            for choice in range(0, 2 * (end - first), choice_step(tables.n_ops[node.kind])):
                work.moves[top] = pack_move(level, x, ANY_ROLE) + choice
                top += 1
    return top


@inlined
def tally_completions(tables: ValueTables, work: Workspace, tally: ValueTally, node: Node) -> None:
    """Tally the node completed with each operand that its remaining cards can form."""
    kind, all_operands = node.kind, node.groups + node.next_bit - 1
    so_far_n, so_far_d = work.group_n[all_operands], work.group_d[all_operands]
    first, end = operand_range(tables, work.subsets.of[node.remaining].table, kind)
    for sign in range(tables.n_ops[kind]):
        inverse = sign == 1
        for index in range(first, end):
            n, d = tables.n[index], tables.d[index]
            n_equal = count_equal_to_last(node, n, d, inverse)
            if n_equal and not ends_idle_group(work, node, n, d, inverse):
                m, e = combine(kind, so_far_n, so_far_d, n, d, inverse)
                cores = next_weight(node.weight, tables.cores[index], n_equal)
                add_to_tally(tally, 1 - kind, abs(m), e, cores)


@inlined
def ends_idle_group(work: Workspace, node: Node, n: float, d: float, inverse: bool) -> bool:
    """Return whether a last operand forms an idle group with some, but not all, of the others."""
    for group in range(node.next_bit - 1):
        offset = node.groups + group
        m, e = combine(node.kind, work.group_n[offset], work.group_d[offset], n, d, inverse)
        if is_idle(node.kind, m, e) and node.plain_mask & ~group:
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
    """Fill the tables of some multisets of `new.depth` cards.

    The table of a multiset that is higher than `max_height` stays empty. A `max_height` of 0 means no limit.
    """
    size = new.depth
    for table in range(len(multisets) // size):
        height = as_number(1)
        for i in range(table * size, (table + 1) * size):
            height *= cards.n[multisets[i]] + cards.d[multisets[i]]
        if size == 1:
            n, d = cards.n[multisets[table]], cards.d[multisets[table]]
            for kind in range(PRODUCT if n == 0 else SUM, PRODUCT + 1):
                add_to_tally(tally, kind, n, d, 1)
        elif max_height == 0 or height <= max_height:
            load_hand(work.subsets, cards, multisets, table, size)
            tally_nodes(smaller, work, tally, work.subsets.hand[0].full)
        write_operand_lists(new, tally, COLUMNS * table)
        write_hash_table(new, tally, COLUMNS * table)


@inlined
def slots_for(size: int, entries: int) -> int:
    """Return a hash table's capacity. Small tables are probed most, so are sparse. Large ones are dense."""
    return 1 + (3 * entries if size <= 3 else 2 * entries if size == 4 else 3 * entries // 2)


@inlined
def write_operand_lists(tables: ValueTables, tally: ValueTally, row: int) -> None:
    """Write the tally's terms and then its factors. The value 0 is never an operand."""
    end = tables.offsets[row + FIRST_TERM]
    for kind in range(2):
        for entry in range(1, 1 + tally.filled[0] if tables.depth <= tables.list_depth else 0):
            check_time_if_interpreted()
            counts, n, d = int(tally.slots[2 * tally.filled[entry] + 1]), tally.n[entry], tally.d[entry]
            for _ in range(0 if n == 0 else 1 if n == d else 2):
                cores = cores_in(counts, kind, n, d)
                if cores and (not tables.whole_only or is_whole(n, d)):
                    tables.n[end], tables.d[end], tables.cores[end] = n, d, cores
                    end += 1
                n, d = d, n
        tables.offsets[row + FIRST_FACTOR if kind == SUM else row + COLUMNS + FIRST_TERM] = end


@inlined
def write_hash_table(tables: ValueTables, tally: ValueTally, row: int) -> None:
    """Move the tally's entries into a hash table that is just large enough, and set its filter bits."""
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
            fields |= (((counts >> (FIELD_BITS * field)) & FIELD_MAX) != 0) << field
        byte, bits = filter_bits(first, end - first, key, fields)
        tables.filter[byte] |= bits
    tally.filled[0] = 0
