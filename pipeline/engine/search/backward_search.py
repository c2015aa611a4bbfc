"""Counts cores by searching backward from the target.

Take 3 3 8 8 and 24, as a product. Split off the operand {8}. If it is multiplied, the required value of {3 3
8} is 3, and if it is divided, 192. One probe of that table for 3 finds the factor 1/3, by which 8 can be
divided: one core, 8/(3-8/3). The same probe says whether {3 3 8} can be several more factors, and if so the
search continues inside it. Most probes miss, and a miss ends the branch. A subset that is too large for a
table is searched in the same way, unless its required value is too high for its cards.

A job spends most of its time in the *prefilter*, which discards the operands that a table's filter rules out.
A subset has many splits, most with only a few operands, and it is searched for many values. So its operands
are first gathered into one flat *operand list*. Each query is then a single branch-free pass over that list,
which the compiler turns into vector instructions.
"""

from pipeline.engine.runtime.cancellation import check_time_if_interpreted
from pipeline.engine.runtime.kernel import inlined, kernel, prefetch
from pipeline.engine.tables.nodes import (
    ANY_ROLE,
    LAST,
    MORE,
    Node,
    Workspace,
    begin_node,
    count_last_roles,
    extend_node,
    fits_two_operands,
    last_operand,
    may_continue,
    next_weight,
    operand_of,
    pack_move,
    unpack_move,
)
from pipeline.engine.tables.subsets import (
    LISTS_PER_SUBSET,
    TOO_DEEP,
    TOO_HIGH,
    UNKNOWN,
    clear_operand_lists,
    splits_of,
)
from pipeline.engine.tables.value_tables import (
    FILTER_BYTES,
    ValueTables,
    cores_in,
    filter_bits,
    look_up,
    operand_range,
    slot_range,
)
from pipeline.engine.tables.values import (
    PRODUCT,
    SUM,
    choice_step,
    combine,
    exceeds_height,
    is_exact,
    is_whole,
    key_of,
)

NO_LIMIT = 2**62
"""More cores than any hand has, so a search with this limit never stops early."""


@inlined
def count_cores(tables: ValueTables, work: Workspace, subset: int, n: float, d: float, limit: int) -> int:
    """Count the cores that use exactly this subset and have the value n/d. It may stop at `limit`."""
    info = work.subsets.of[subset]
    if tables.whole_only and not is_whole(n, d):
        return 0
    if info.size <= tables.depth:
        counts = look_up(tables, info.table, n, d)
        factors = cores_in(counts, PRODUCT, n, d)
        return factors if info.size == 1 else factors + cores_in(counts, SUM, n, d)
    exact = is_exact(info.height * (n + d))
    if exact and exceeds_height(info.height, n, d):
        return 0
    if info.size // 2 > tables.list_depth:
        work.subsets.hand[0].status = TOO_DEEP
        return 0
    if not exact:
        work.subsets.hand[0].status = TOO_HIGH
        return 0
    return search_nodes(tables, work, subset, n, d, limit)


@kernel
def search_nodes(tables: ValueTables, work: Workspace, subset: int, n: float, d: float, limit: int) -> int:
    """Count the cores of a subset that has no table, by a depth-first search with an explicit stack."""
    found = 0
    for kind in range(1 if n == 0 else 2):
        begin_node(work, 0, subset, kind, n, d, 1)
        top = level = 0
        is_new = tables.n_ops[kind] > 0  # whether the node at `level` has yet to push its moves
        while found < limit:
            if is_new:
                top = push_moves(tables, work, level, top)
            if top == 0:
                break
            top -= 1
            level, x, role, choice = unpack_move(work.moves[top])
            cores, is_new = try_move(tables, work, level, x, role, choice)
            found += cores
            level += 1
    return found


@inlined
def try_move(
    tables: ValueTables, work: Workspace, level: int, x: int, role: int, choice: int
) -> tuple[int, bool]:
    """Return how many cores a move completes, and whether it leaves a node to search at the next level."""
    node, child = work.nodes[level], work.nodes[level + 1]
    kind = node.kind
    if not extend_node(work, node, child, x, operand_of(tables, work.subsets.of[x].table, kind, choice)):
        return 0, False
    height = work.subsets.of[child.remaining].height
    if role != ANY_ROLE and exceeds_height(height, child.required_n, child.required_d):
        return 0, False
    if role == MORE:
        return 0, tables.n_ops[kind] == 2 or is_possible_without_inverse(tables, child)
    if role != ANY_ROLE:
        n, d, n_equal = last_operand(tables.n_ops[kind], tables.whole_only, child, role)
        begin_node(work, level + 1, child.remaining, 1 - kind, n, d, child.weight)
        return 0, n_equal > 0 and tables.n_ops[1 - kind] > 0

    counts = look_up(tables, work.subsets.of[child.remaining].table, child.required_n, child.required_d)
    found = 0
    for last in range(count_last_roles(kind)):
        n, d, n_equal = last_operand(tables.n_ops[kind], tables.whole_only, child, last)
        cores = cores_in(counts, kind, n, d)
        found += next_weight(child.weight, cores, n_equal) if cores else 0
    return found, fits_two_operands(work.subsets, child.remaining, x) and may_continue(child, counts)


@inlined
def is_possible_without_inverse(tables: ValueTables, node: Node) -> bool:
    """Return whether adding alone, or multiplying alone, might give a node its required value."""
    if node.kind == SUM:
        return node.required_n > 0
    return not tables.whole_only or is_whole(node.required_n, node.required_d)


@inlined
def push_moves(tables: ValueTables, work: Workspace, level: int, top: int) -> int:
    """Push each operand that may come next in a node, unless the other cards' filter rules it out."""
    subsets, node = work.subsets, work.nodes[level]
    kind, n_ops = node.kind, tables.n_ops[node.kind]
    first_split, end_split = splits_of(subsets, node.remaining)
    for split in range(first_split, end_split):
        x = subsets.splits[split]
        y = node.remaining - x
        if subsets.of[x].order < subsets.of[node.last_cards].order:
            continue
        if subsets.of[y].size <= tables.depth:
            return push_filtered_moves(tables, work, level, split, top)
        check_time_if_interpreted()
        first, end = operand_range(tables, subsets.of[x].table, kind)
        for role in range(LAST, MORE + fits_two_operands(subsets, y, x)):
            if role == MORE or role < count_last_roles(kind):
                for choice in range(0, 2 * (end - first), choice_step(n_ops)):
                    work.moves[top] = pack_move(level, x, role) + choice
                    top += 1
    return top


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
        top += (tables.filter[work.probes[i] >> 8] & work.probes[i]) != 0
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
    byte, bits = filter_bits(packed_filter >> 32, (packed_filter >> 2) & 0xFFFFFFF, key_of(n, d), fields)
    return byte << 8 | bits
