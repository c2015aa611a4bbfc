"""Counts cores by working back from the value wanted.

Take 3 3 8 8 and 24, as a product. Split off the operand {8}. Multiplied, it leaves {3 3 8} to supply 3;
divided, 192. One probe of that table for 3 finds the factor 1/3, by which 8 can be divided: one core,
8/(3-8/3). The same probe says whether {3 3 8} can be several more factors, and if so the walk goes on
inside it. Most probes miss, and a miss ends the branch. Cards too many for a table are walked in turn,
unless the value that is needed is too high for them to reach.
"""

from pipeline.engine.runtime.cancellation import check_time_if_interpreted
from pipeline.engine.runtime.kernel import inlined, kernel
from pipeline.engine.search.prefilter import push_filtered_moves
from pipeline.engine.tables.nodes import (
    ANY_ROLE,
    LAST,
    MORE,
    Node,
    Workspace,
    begin_node,
    extend_node,
    fits_two_operands,
    last_operand,
    may_continue,
    next_weight,
    operand_of,
    pack_move,
    unpack_move,
)
from pipeline.engine.tables.subsets import TOO_DEEP, TOO_HIGH, splits_of
from pipeline.engine.tables.value_tables import ValueTables, cores_in, look_up, operand_range
from pipeline.engine.tables.values import PRODUCT, SUM, choice_step, exceeds_height, is_exact, is_whole

NO_LIMIT = 2**62
"""More cores than any hand has, so a search for this many never stops early."""


@inlined
def count_cores(tables: ValueTables, work: Workspace, part: int, n: float, d: float, enough: int) -> int:
    """The cores on exactly this part that are worth n/d. It may stop once it has found `enough`."""
    own = work.parts.of[part]
    if tables.whole and not is_whole(n, d):
        return 0
    if own.size <= tables.depth:
        counts = look_up(tables, own.table, n, d)
        factors = cores_in(counts, PRODUCT, n, d)
        return factors if own.size == 1 else factors + cores_in(counts, SUM, n, d)
    exact = is_exact(own.height * (n + d))
    if exact and exceeds_height(own.height, n, d):
        return 0
    if own.size // 2 > tables.list_depth:
        work.parts.hand[0].trouble = TOO_DEEP
        return 0
    if not exact:
        work.parts.hand[0].trouble = TOO_HIGH
        return 0
    return walk(tables, work, part, n, d, enough)


@kernel
def walk(tables: ValueTables, work: Workspace, part: int, n: float, d: float, enough: int) -> int:
    found = 0
    for kind in range(1 if n == 0 else 2):
        begin_node(work, 0, part, kind, n, d, 1)
        top = level = 0
        fresh = tables.signs[kind] > 0  # whether the node at `level` has yet to push its moves
        while found < enough:
            if fresh:
                top = push_moves(tables, work, level, top)
            if top == 0:
                break
            top -= 1
            level, x, role, choice = unpack_move(work.moves[top])
            cores, fresh = try_move(tables, work, level, x, role, choice)
            found += cores
            level += 1
    return found


@inlined
def try_move(
    tables: ValueTables, work: Workspace, level: int, x: int, role: int, choice: int
) -> tuple[int, bool]:
    """The cores that a move completes, and whether it leaves a node to be walked at the next level."""
    node, child = work.nodes[level], work.nodes[level + 1]
    kind = node.kind
    if not extend_node(work, node, child, x, operand_of(tables, work.parts.of[x].table, kind, choice)):
        return 0, False
    if role != ANY_ROLE and exceeds_height(work.parts.of[child.part].height, child.need_n, child.need_d):
        return 0, False
    if role == MORE:
        return 0, tables.signs[kind] == 2 or without_inverse(tables, child)
    if role != ANY_ROLE:
        n, d, twins = last_operand(tables.signs[kind], tables.whole, child, role)
        begin_node(work, level + 1, child.part, 1 - kind, n, d, child.weight)
        return 0, twins > 0 and tables.signs[1 - kind] > 0

    counts = look_up(tables, work.parts.of[child.part].table, child.need_n, child.need_d)
    found = 0
    for last in range(LAST, LAST + kind + 1):
        n, d, twins = last_operand(tables.signs[kind], tables.whole, child, last)
        cores = cores_in(counts, kind, n, d)
        found += next_weight(child.weight, cores, twins) if cores else 0
    return found, fits_two_operands(work.parts, child.part, x) and may_continue(child, counts)


@inlined
def without_inverse(tables: ValueTables, node: Node) -> bool:
    """Whether adding alone, or multiplying alone, might supply what a node needs."""
    return node.need_n > 0 if node.kind == SUM else not tables.whole or is_whole(node.need_n, node.need_d)


@inlined
def push_moves(tables: ValueTables, work: Workspace, level: int, top: int) -> int:
    """Stack each operand that may come next in a node, unless the filter of the other cards rules it out."""
    parts, node = work.parts, work.nodes[level]
    kind, signs = node.kind, tables.signs[node.kind]
    first_split, end_split = splits_of(parts, node.part)
    for split in range(first_split, end_split):
        x = parts.splits[split]
        y = node.part - x
        if parts.of[x].place < parts.of[node.last_part].place:
            continue
        if parts.of[y].size <= tables.depth:
            return push_filtered_moves(tables, work, level, split, top)
        check_time_if_interpreted()
        first, end = operand_range(tables, parts.of[x].table, kind)
        for role in range(LAST, MORE + fits_two_operands(parts, y, x)):
            if role == MORE or role <= LAST + kind:
                for choice in range(0, 2 * (end - first), choice_step(signs)):
                    work.moves[top] = pack_move(level, x, role) + choice
                    top += 1
    return top
