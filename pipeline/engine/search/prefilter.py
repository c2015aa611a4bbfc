"""Finds the operands that are worth trying in a node, by testing the filter of the cards that each leaves.

This is where a job spends its time. A subset has many splits, most with only a few operands, and it is
searched for many values. So its operands are first gathered into one flat *operand list*. Each query is then
a single branch-free pass over that list, which the compiler turns into vector instructions.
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
def list_index(tables: ValueTables, subset_or_split: int, kind: int) -> int:
    return LISTS_PER_SUBSET * subset_or_split + 2 * tables.whole_only + kind


@kernel
def build_operand_list(tables: ValueTables, work: Workspace, subset: int, kind: int) -> None:
    """List the operands whose other cards have a table, and store where each split's operands start."""
    subsets, operands, hand = work.subsets, work.operand_list, work.subsets.hand[0]
    if 2 * hand.lists_used > len(operands.n):  # the longest list takes half the buffer, and might not fit
        clear_operand_lists(subsets)
    used = hand.lists_used
    first_split, end_split = splits_of(subsets, subset)
    for split in range(first_split, end_split):
        operands.starts[list_index(tables, split, kind)] = used
        x = subsets.splits[split]
        if subsets.of[subset - x].size > tables.depth:
            continue
        check_time_if_interpreted()
        first, end = operand_range(tables, subsets.of[x].table, kind)
        first_slot, end_slot = slot_range(tables, subsets.of[subset - x].table)
        kinds = 1 << SUM | 1 << PRODUCT if fits_two_operands(subsets, subset - x, x) else 1 << kind
        for i in range(end - first):
            operands.n[used + i], operands.d[used + i] = tables.n[first + i], tables.d[first + i]
            operands.moves[used + i] = pack_move(0, x, ANY_ROLE) + 2 * i
            operands.filters[used + i] = pack_filter(first_slot, end_slot, kinds)
        used += end - first
    subsets.list_ends[list_index(tables, subset, kind)] = hand.lists_used = used


@inlined
def push_filtered_moves(tables: ValueTables, work: Workspace, level: int, split: int, top: int) -> int:
    """Push the moves that pass the filters, from this split of a node's cards to the last."""
    node, operands = work.nodes[level], work.operand_list
    kind, required_n, required_d = node.kind, node.required_n, node.required_d
    if work.subsets.list_ends[list_index(tables, node.remaining, kind)] == UNKNOWN:
        build_operand_list(tables, work, node.remaining, kind)
    first = operands.starts[list_index(tables, split, kind)]
    count = work.subsets.list_ends[list_index(tables, node.remaining, kind)] - first
    for i in range(count):
        check_time_if_interpreted()
        m, e, packed = operands.n[first + i], operands.d[first + i], operands.filters[first + i]
        work.probes[2 * i] = probe_for(kind, packed, *combine(kind, required_n, required_d, m, e, True))
        work.probes[2 * i + 1] = probe_for(kind, packed, *combine(kind, required_n, required_d, m, e, False))

    bottom = top
    for i in range(0, 2 * count, choice_step(tables.n_ops[kind])):
        work.moves[top] = i
        top += tables.filter[work.probes[i] >> 8] & work.probes[i] != 0
    for offset in range(top - 1, bottom - 1, -1):
        i = work.moves[offset]
        prefetch(tables.slots, 2 * ((work.probes[i] >> 8) // FILTER_BYTES))
        work.moves[offset] = pack_move(level, 0, 0) + operands.moves[first + (i >> 1)] + (i & 1)
    return top


@inlined
def pack_filter(first_slot: int, end_slot: int, kinds: int) -> int:
    """Pack a table's range of slots, and a bit for each kind of operand that its cards may be."""
    return first_slot << 32 | (end_slot - first_slot) << 2 | kinds


@inlined
def probe_for(kind: int, packed_filter: int, n: float, d: float) -> int:
    """Return the filter test for the required value n/d: the byte's index times 256, plus the bit mask."""
    kinds = packed_filter & 3
    above = kinds << 2  # the fields for values above 1. For a factor, the reciprocal would do too.
    fields = kinds | above if kind == PRODUCT else above if abs(n) > d else kinds
    byte, bits = filter_bits(packed_filter >> 32, packed_filter >> 2 & 0xFFFFFFF, key_of(n, d), fields)
    return byte << 8 | bits
