"""Builds a *node*, which is a sum or a product, one operand at a time, so that each core arises once.

An operand is *inverse* if it is subtracted or divided, and otherwise *plain*. Operands are added in ascending
order of subset, then of value, and plain before inverse. An operand is only a subset and a value. It stands
for all the cores of that subset with that value, so counts multiply and no expression is built: if {1 3}
makes 4 in one way and {2 2 6} makes 6 in three ways, the node 4*6 has *weight* 3.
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
    target_n: float  # the value that the complete node must have
    target_d: float
    remaining: int  # the subset of cards that are not in an operand yet. In `by_value`, their number
    required_n: float  # the *required value*: what the remaining cards must contribute
    required_d: float
    weight: int
    # To detect idle groups, the node keeps the value of every group of its operands, indexed by bit mask.
    groups: int  # the offset of those values in `Workspace.group_n` and `group_d`
    next_bit: int  # the bit that the next operand will get, which is 1 for the first
    # A group is idle only if it leaves a term, or a multiplied factor, behind. This mask has a bit for each
    # multiplied factor. In a sum, all its bits are set.
    plain_mask: int
    # After 2*3/6, a further multiplied factor would make those three idle, so only division may follow.
    divide_only: bool
    last_cards: int  # the subset of the latest operand. In `by_value`, its number of cards
    last_n: float
    last_d: float
    last_inverse: bool
    n_equal: int  # how many operands are equal to the latest, itself included


class OperandList(NamedTuple):
    """The operands of all splits of a subset, flattened for the prefilter. It holds several such lists."""

    starts: Ints  # by split
    n: Numbers
    d: Numbers
    moves: Ints
    filters: Ints


class Workspace(NamedTuple):
    """Scratch space for depth-first searches over one hand."""

    subsets: Subsets
    nodes: list[Node]
    group_n: Numbers
    group_d: Numbers
    moves: Ints  # a stack of operands yet to be tried
    operand_list: OperandList
    probes: Ints


MOVES_PER_OPERAND = 6
"""An operand may be plain or inverse, and the cards after it may play any of the three roles below."""


def make_workspace(
    allocator: Allocator, size: int, operands: Sequence[int], table_bytes: int = 0, max_bytes: float = inf
) -> Workspace:
    """Allocate scratch space for hands of a size. Together with the tables, it may take `max_bytes`.

    `operands[s]` is the largest number of operands in all the splits of s cards. Each level of a search has
    fewer cards than the one before, so the stack holds the moves of each size at most once.
    """
    capacity, moves = 2 * max(operands), MOVES_PER_OPERAND * sum(operands) + 1
    check_memory_limit(table_bytes + allocator.item_bytes * (moves + 5 * capacity), max_bytes)
    subsets = make_subsets(allocator, size)
    return Workspace(
        subsets=subsets,
        nodes=allocator.records(Node, size + 1),
        group_n=allocator.numbers((size + 1) << size),
        group_d=allocator.numbers((size + 1) << size),
        moves=allocator.ints(moves),
        operand_list=OperandList(
            allocator.ints(LISTS_PER_SUBSET * len(subsets.splits)),
            allocator.numbers(capacity),
            allocator.numbers(capacity),
            allocator.ints(capacity),
            allocator.ints(capacity),
        ),
        probes=allocator.ints(capacity),
    )


# A *move* is one operand to try, packed in an integer. It holds the level of its node, its subset, the *role*
# of the cards that remain after it, and its *choice*: twice its index in the subset's operand list, plus 1 if
# it is inverse. These are the roles:
LAST = 0  # the remaining cards are the last operand
LAST_DIVIDED = 1  # they are the last operand, as a divisor
MORE = 2  # they are several more operands
ANY_ROLE = 3  # they have a table, so one lookup covers all three roles


@inlined
def count_last_roles(kind: int) -> int:
    """Return how many roles a last operand can have: LAST in a sum, and also LAST_DIVIDED in a product."""
    return 1 if kind == SUM else 2


@inlined
def pack_move(level: int, subset: int, role: int) -> int:
    """Return a move whose choice is 0. The choice is in the lowest bits, so callers add theirs to it."""
    return level << 48 | subset << 32 | role << 30


@inlined
def unpack_move(move: int) -> tuple[int, int, int, int]:
    return move >> 48, (move >> 32) & 0xFFFF, (move >> 30) & 3, move & 0x3FFFFFFF


@inlined
def operand_of(tables: ValueTables, table: int, kind: int, choice: int) -> tuple[float, float, bool, int]:
    """Return the operand that a choice selects: n, d, whether it is inverse, and its number of cores."""
    index = operand_range(tables, table, kind)[0] + (choice >> 1)
    return tables.n[index], tables.d[index], (choice & 1) == 1, tables.cores[index]


@inlined
def begin_node(work: Workspace, level: int, subset: int, kind: int, n: float, d: float, weight: int) -> None:
    """Start a node at a level of `work.nodes`, with the cards `subset` and the target n/d."""
    node = work.nodes[level]
    node.kind = kind
    node.target_n = node.required_n = n
    node.target_d = node.required_d = d
    node.remaining = subset
    node.weight = weight
    node.groups = level << work.subsets.hand[0].size
    node.next_bit = 1
    node.plain_mask = -1 if kind == SUM else 0
    node.divide_only = False
    node.last_cards = 0
    work.group_n[node.groups] = kind
    work.group_d[node.groups] = 1


@inlined
def count_equal(node: Node, subset: int, n: float, d: float, inverse: bool) -> int:
    """Return how many equal operands the node would have with this one, or 0 if it may not come next."""
    if node.divide_only and not inverse:
        return 0
    if inverse and node.kind == SUM and node.next_bit == 1 and node.target_n == 0:
        return 0  # a sum that comes to 0 is the same core as its negation
    if subset != node.last_cards:
        return 1
    value, last = n * node.last_d, node.last_n * d  # exact, since the two are made of different cards
    if value != last:
        return int(value > last)
    if inverse == node.last_inverse or (inverse and node.kind == SUM):  # a-a is a-a either way round
        return node.n_equal + 1
    return int(inverse)


@inlined
def next_weight(weight: int, cores: int, n_equal: int) -> int:
    """Return a node's weight after one more operand, which is the last of `n_equal` equal ones.

    The order of equal operands does not matter, so r of them with c cores each give C(c + r - 1, r)
    combinations, where r different operands would give c^r. Each call multiplies in one factor of that.
    """
    return weight * cores * n_equal if n_equal < 2 else weight * (cores + n_equal - 1) // n_equal


@inlined
def extend_node(
    work: Workspace, node: Node, child: Node, subset: int, operand: tuple[float, float, bool, int]
) -> bool:
    """Make `child` the node with one more operand, not its last. Return False if that leads to no core."""
    check_time_if_interpreted()
    n, d, inverse, cores = operand
    n_equal = count_equal(node, subset, n, d, inverse)
    if n_equal == 0:
        return False
    kind, divide_only = node.kind, node.divide_only
    plain_mask = node.plain_mask if inverse else node.plain_mask | node.next_bit
    for earlier in range(node.next_bit):
        group = earlier | node.next_bit
        offset = node.groups + earlier
        m, e = combine(kind, work.group_n[offset], work.group_d[offset], n, d, inverse)
        work.group_n[node.groups + group] = m
        work.group_d[node.groups + group] = e
        if is_idle(kind, m, e):
            if plain_mask & ~group:
                return False
            divide_only = True
        if m * node.target_d == node.target_n * e and plain_mask & group:
            return False  # all the other operands, those to come included, would be an idle group

    child.kind = kind
    child.target_n, child.target_d = node.target_n, node.target_d
    child.remaining = node.remaining - subset
    child.required_n, child.required_d = combine(kind, node.required_n, node.required_d, n, d, not inverse)
    child.weight = next_weight(node.weight, cores, n_equal)
    child.groups = node.groups
    child.next_bit = 2 * node.next_bit
    child.plain_mask = plain_mask
    child.divide_only = divide_only
    child.last_cards, child.last_n, child.last_d, child.last_inverse = subset, n, d, inverse
    child.n_equal = n_equal
    return True


@inlined
def count_equal_to_last(node: Node, n: float, d: float, inverse: bool) -> int:
    """Like `count_equal`, with the remaining cards as the last operand. Not all factors may be divisors."""
    return 0 if inverse and node.plain_mask == 0 else count_equal(node, node.remaining, n, d, inverse)


@inlined
def last_operand(n_ops: int, whole_only: bool, node: Node, role: int) -> tuple[float, float, int]:
    """Return the value that the remaining cards need in a role, and `count_equal`: 0 if that is illegal."""
    if role == LAST:
        n, d, inverse = abs(node.required_n), node.required_d, node.required_n < 0
    else:
        n, d, inverse = node.required_d, node.required_n, True
    if (inverse and n_ops < 2) or (whole_only and not is_whole(n, d)):
        return n, d, 0
    return n, d, count_equal_to_last(node, n, d, inverse)


@inlined
def fits_two_operands(subsets: Subsets, subset: int, last_cards: int) -> bool:
    """Return whether a subset is large enough for two more operands, neither smaller than the latest."""
    return subsets.of[subset].size >= 2 * subsets.of[last_cards].size


@inlined
def may_continue(node: Node, counts: int) -> bool:
    """Return whether the remaining cards make the required value as a node of the same kind.

    `counts` is the result of looking that value up in their table.
    """
    if node.kind == SUM:
        return cores_in(counts, 1 - SUM, node.required_n, node.required_d) > 0
    return has_value_or_reciprocal(counts, SUM)
