"""Builds a sum or a product one operand at a time, so that each core arises exactly once.

Operands come in ascending order of part, then of value, with a plain one before an inverse one
(subtracted or divided). An operand is only a part and a value. It stands for all the cores of that part
with that value, so counts multiply and no expression is built: if {1 3} makes 4 in one way and
{2 2 6} makes 6 in three ways, the node 4*6 has *weight* 3.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from pipeline.engine.runtime.allocators import Allocator, check_memory_limit
from pipeline.engine.runtime.cancellation import check_time_if_interpreted
from pipeline.engine.runtime.kernel import Ints, Numbers, Record, inlined
from pipeline.engine.tables.subsets import LISTS_PER_SUBSET, Subsets, make_subsets
from pipeline.engine.tables.value_tables import ValueTables, cores_in, has_value_or_reciprocal, operand_range
from pipeline.engine.tables.values import SUM, combine, is_idle, is_whole


class Node(Record):
    """A node under construction."""

    kind: int
    total_n: float  # what it must be worth
    total_d: float
    part: int  # the cards not yet in an operand
    need_n: float  # what they must supply
    need_d: float
    weight: int
    # To spot idle groups, the value of every subset of its operands is kept. A subset has a bit for each.
    groups: int  # where those values start in `Workspace.group_n` and `group_d`
    next_bit: int  # the bit that the next operand will get, which is 1 for the first
    # A group is idle only if it leaves a term, or a multiplied factor, behind. Those are the *keepers*.
    keepers: int
    # After 2*3/6, a further multiplied factor would make those three idle, so only division may follow.
    closed: bool
    last_part: int  # the latest operand
    last_n: float
    last_d: float
    last_inverse: bool
    twins: int  # how many operands are equal to the latest, itself included


class OperandList(NamedTuple):
    """The operands of parts, laid out for `sifting`."""

    starts: Ints  # by split
    n: Numbers
    d: Numbers
    moves: Ints
    filters: Ints


class Workspace(NamedTuple):
    """Scratch space for walks over one hand."""

    parts: Subsets
    nodes: list[Node]
    group_n: Numbers
    group_d: Numbers
    moves: Ints  # a stack of operands yet to be tried
    menu: OperandList
    probes: Ints


MOVES_PER_OPERAND = 6
"""An operand may be plain or inverse, and the cards after it may play any of the three roles below."""


def make_workspace(
    allocator: Allocator, size: int, operands: Sequence[int], table_bytes: int = 0, max_bytes: float = inf
) -> Workspace:
    """Allocate scratch space for hands of a size. With the tables, it may take `max_bytes` in all.

    `operands[s]` is the most operands that all the splits of s cards can offer to a node. Each level of a
    walk has fewer cards than the one before, so the stack of moves holds those of each size once at most.
    """
    room, moves = 2 * max(operands), MOVES_PER_OPERAND * sum(operands) + 1
    check_memory_limit(table_bytes + allocator.item_bytes * (moves + 5 * room), max_bytes)
    parts = make_subsets(allocator, size)
    return Workspace(
        parts=parts,
        nodes=allocator.records(Node, size + 1),
        group_n=allocator.numbers(size + 1 << size),
        group_d=allocator.numbers(size + 1 << size),
        moves=allocator.ints(moves),
        menu=OperandList(
            allocator.ints(LISTS_PER_SUBSET * len(parts.splits)),
            allocator.numbers(room),
            allocator.numbers(room),
            allocator.ints(room),
            allocator.ints(room),
        ),
        probes=allocator.ints(room),
    )


# A *move* is one operand to try, packed in an integer: the level of its node, its part, the role of the
# cards after it, and its *choice*, which is twice its index in the part's list, plus 1 if it is inverse.
LAST = 0  # the cards after it are the last operand
LAST_DIVIDED = 1
MORE = 2  # they are several more operands
ANY_ROLE = 3


@inlined
def pack_move(level: int, part: int, role: int) -> int:
    """A move whose choice is 0. The choice is in the lowest bits, so callers just add theirs."""
    return level << 48 | part << 32 | role << 30


@inlined
def unpack_move(move: int) -> tuple[int, int, int, int]:
    return move >> 48, move >> 32 & 0xFFFF, move >> 30 & 3, move & 0x3FFFFFFF


@inlined
def operand_of(tables: ValueTables, table: int, kind: int, choice: int) -> tuple[float, float, bool, int]:
    """The operand that a choice stands for: n, d, whether it is inverse, and its cores."""
    index = operand_range(tables, table, kind)[0] + (choice >> 1)
    return tables.n[index], tables.d[index], choice & 1 == 1, tables.cores[index]


@inlined
def begin_node(work: Workspace, level: int, part: int, kind: int, n: float, d: float, weight: int) -> None:
    """Start, at a level of `work.nodes`, a node on a part that must be worth n/d."""
    node = work.nodes[level]
    node.kind = kind
    node.total_n = node.need_n = n
    node.total_d = node.need_d = d
    node.part = part
    node.weight = weight
    node.groups = level << work.parts.hand[0].size
    node.next_bit = 1
    node.keepers = -1 if kind == SUM else 0
    node.closed = False
    node.last_part = 0
    work.group_n[node.groups] = kind
    work.group_d[node.groups] = 1


@inlined
def count_equal(node: Node, part: int, n: float, d: float, inverse: bool) -> int:
    """How many equal operands there would be with this one, or 0 if it may not come next."""
    if node.closed and not inverse:
        return 0
    if inverse and node.kind == SUM and node.next_bit == 1 and node.total_n == 0:
        return 0  # a sum worth 0 is the same core as its negation
    if part != node.last_part:
        return 1
    value, last = n * node.last_d, node.last_n * d  # exact, since the two are made of different cards
    if value != last:
        return int(value > last)
    if inverse == node.last_inverse or (inverse and node.kind == SUM):  # a-a is a-a either way round
        return node.twins + 1
    return int(inverse)


@inlined
def next_weight(weight: int, cores: int, twins: int) -> int:
    """The weight after one more operand.

    Equal operands are *twins*. Their order does not matter, so r twins with c cores each give C(c + r - 1, r)
    combinations, where r different operands would give c^r. This multiplies in one factor of that at a time.
    """
    return weight * cores * twins if twins < 2 else weight * (cores + twins - 1) // twins


@inlined
def extend_node(
    work: Workspace, node: Node, child: Node, part: int, operand: tuple[float, float, bool, int]
) -> bool:
    """Make `child` the node with one more operand, not its last. False if no core can come of that."""
    check_time_if_interpreted()
    n, d, inverse, cores = operand
    twins = count_equal(node, part, n, d, inverse)
    if twins == 0:
        return False
    kind, closed = node.kind, node.closed
    keepers = node.keepers if inverse else node.keepers | node.next_bit
    for earlier in range(node.next_bit):
        group = earlier | node.next_bit
        at = node.groups + earlier
        m, e = combine(kind, work.group_n[at], work.group_d[at], n, d, inverse)
        work.group_n[node.groups + group] = m
        work.group_d[node.groups + group] = e
        if is_idle(kind, m, e):
            if keepers & ~group:
                return False
            closed = True
        if m * node.total_d == node.total_n * e and keepers & group:
            return False  # all the other operands, those to come included, would be an idle group

    child.kind = kind
    child.total_n, child.total_d = node.total_n, node.total_d
    child.part = node.part - part
    child.need_n, child.need_d = combine(kind, node.need_n, node.need_d, n, d, not inverse)
    child.weight = next_weight(node.weight, cores, twins)
    child.groups = node.groups
    child.next_bit = 2 * node.next_bit
    child.keepers = keepers
    child.closed = closed
    child.last_part, child.last_n, child.last_d, child.last_inverse = part, n, d, inverse
    child.twins = twins
    return True


@inlined
def count_equal_to_last(node: Node, n: float, d: float, inverse: bool) -> int:
    """As `count_equal`, for the remaining cards as the last operand. A product needs a multiplied factor."""
    return 0 if inverse and node.keepers == 0 else count_equal(node, node.part, n, d, inverse)


@inlined
def last_operand(signs: int, whole: bool, node: Node, role: int) -> tuple[float, float, int]:
    """What the remaining cards must be worth in a role, and their twins: 0 if the role is illegal."""
    if role == LAST:
        n, d, inverse = abs(node.need_n), node.need_d, node.need_n < 0
    else:
        n, d, inverse = node.need_d, node.need_n, True
    if (inverse and signs < 2) or (whole and not is_whole(n, d)):
        return n, d, 0
    return n, d, count_equal_to_last(node, n, d, inverse)


@inlined
def fits_two_operands(parts: Subsets, part: int, last_part: int) -> bool:
    """Whether a part is large enough for two more operands, none smaller than the latest."""
    return parts.of[part].size >= 2 * parts.of[last_part].size


@inlined
def may_continue(node: Node, counts: int) -> bool:
    """Whether the remaining cards, with these counts, make what is needed as a node of the same kind."""
    if node.kind == SUM:
        return cores_in(counts, 1 - SUM, node.need_n, node.need_d) > 0
    return has_value_or_reciprocal(counts, SUM)
