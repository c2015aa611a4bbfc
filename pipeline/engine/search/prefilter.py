"""Finds the operands that are worth trying in a node, from the filters of the cards that each would leave.

This is where a job spends its time. A part has many splits, most with only a few operands, and it is
asked for many values. So its operands are first gathered into one flat *menu*. Each question is then a
single pass over the menu, with no branch, which the compiler turns into vector instructions.
"""

from pipeline.engine.runtime.cancellation import check_time_if_interpreted
from pipeline.engine.runtime.kernel import inlined, kernel, prefetch
from pipeline.engine.tables.nodes import ANY_ROLE, Workspace, fits_two_operands, pack_move
from pipeline.engine.tables.subsets import LISTS_PER_SUBSET, UNKNOWN, clear_operand_lists, splits_of
from pipeline.engine.tables.value_tables import (
    FILTER_BYTES,
    ValueTables,
    filter_bits,
    operand_range,
    slot_range,
)
from pipeline.engine.tables.values import PRODUCT, SUM, choice_step, combine, key_of


@inlined
def menu_index(tables: ValueTables, part_or_split: int, kind: int) -> int:
    return LISTS_PER_SUBSET * part_or_split + 2 * tables.whole + kind


@kernel
def gather_menu(tables: ValueTables, work: Workspace, part: int, kind: int) -> None:
    """List the operands that leave cards with a table, and note where each split's operands start."""
    parts, menu, hand = work.parts, work.menu, work.parts.hand[0]
    if 2 * hand.menus_used > len(menu.n):  # the longest menu takes half the buffer, and might not fit
        clear_operand_lists(parts)
    used = hand.menus_used
    first_split, end_split = splits_of(parts, part)
    for split in range(first_split, end_split):
        menu.starts[menu_index(tables, split, kind)] = used
        x = parts.splits[split]
        if parts.of[part - x].size > tables.depth:
            continue
        check_time_if_interpreted()
        first, end = operand_range(tables, parts.of[x].table, kind)
        first_slot, end_slot = slot_range(tables, parts.of[part - x].table)
        kinds = 1 << SUM | 1 << PRODUCT if fits_two_operands(parts, part - x, x) else 1 << kind
        for i in range(end - first):
            menu.n[used + i], menu.d[used + i] = tables.n[first + i], tables.d[first + i]
            menu.moves[used + i] = pack_move(0, x, ANY_ROLE) + 2 * i
            menu.filters[used + i] = pack_filter(first_slot, end_slot, kinds)
        used += end - first
    parts.menu_ends[menu_index(tables, part, kind)] = hand.menus_used = used


@inlined
def push_filtered_moves(tables: ValueTables, work: Workspace, level: int, split: int, top: int) -> int:
    """Stack the moves that the filters let through, from this split of a node's cards to the last."""
    node, menu = work.nodes[level], work.menu
    kind, need_n, need_d = node.kind, node.need_n, node.need_d
    if work.parts.menu_ends[menu_index(tables, node.part, kind)] == UNKNOWN:
        gather_menu(tables, work, node.part, kind)
    first = menu.starts[menu_index(tables, split, kind)]
    count = work.parts.menu_ends[menu_index(tables, node.part, kind)] - first
    for i in range(count):
        check_time_if_interpreted()
        m, e, where = menu.n[first + i], menu.d[first + i], menu.filters[first + i]
        work.probes[2 * i] = probe_for(kind, where, *combine(kind, need_n, need_d, m, e, True))
        work.probes[2 * i + 1] = probe_for(kind, where, *combine(kind, need_n, need_d, m, e, False))

    bottom = top
    for i in range(0, 2 * count, choice_step(tables.signs[kind])):
        work.moves[top] = i
        top += tables.filter[work.probes[i] >> 8] & work.probes[i] != 0
    for at in range(top - 1, bottom - 1, -1):
        i = work.moves[at]
        prefetch(tables.slots, 2 * ((work.probes[i] >> 8) // FILTER_BYTES))
        work.moves[at] = pack_move(level, 0, 0) + menu.moves[first + (i >> 1)] + (i & 1)
    return top


@inlined
def pack_filter(first_slot: int, end_slot: int, kinds: int) -> int:
    """A table's slots, and a bit for each kind of operand that its cards may be."""
    return first_slot << 32 | (end_slot - first_slot) << 2 | kinds


@inlined
def probe_for(kind: int, packed_filter: int, n: float, d: float) -> int:
    """If the other cards must supply n/d: the filter's byte to read, times 256, plus the bits to test."""
    kinds = packed_filter & 3
    above = kinds << 2  # their fields for values above 1. A factor may be either way up.
    fields = kinds | above if kind == PRODUCT else above if abs(n) > d else kinds
    byte, bits = filter_bits(packed_filter >> 32, packed_filter >> 2 & 0xFFFFFFF, key_of(n, d), fields)
    return byte << 8 | bits
