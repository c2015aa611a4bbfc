"""The main kernel: builds the narrow nodes that meet each need, and adds up their cores by multiset.

Take the need for a sum of four cards worth 3, and tables for up to two cards. The first operand may be the
card 1, which leaves three cards to make 2. They have no table, so they must be several operands. The second
may be -10, which leaves two cards to make 12. The dictionary has the term 12, with the postings {1 12},
{2 6} and {3 4}. So {1 1 10 12}, {1 2 6 10} and {1 3 4 10} each gain a core. The same look-up says that two
lone cards might make 12 as well, so the walk goes on to a third operand.
"""

from typing import NamedTuple

from pipeline.engine.by_value.dictionary import (
    NO_OPERAND,
    ONE_OPERAND,
    SEVERAL,
    SEVERAL_BUT_NO_CARD,
    Dictionary,
    operand_in,
    operands_at,
    shelf_of,
    sides_of,
)
from pipeline.engine.by_value.operands import Bench, add_operand, begin_node, spread_of
from pipeline.engine.by_value.postings import Postings, move_out, postings_of
from pipeline.engine.by_value.trays import LEAST_SIZE, Trays, empty_trays, make_trays, put_off
from pipeline.engine.by_value.unions import Unions, Weighted, add_product, add_row, row_of
from pipeline.engine.runtime.alarm import heed
from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.runtime.memory import Memory
from pipeline.engine.tables.nodes import LAST, last_operand, weigh
from pipeline.engine.tables.values import PRODUCT, choice_step, combine, key_of, spot_of


class Share(NamedTuple):
    """One of some equal shares of a piece of work."""

    number: int
    of: int


class Walk(NamedTuple):
    """Scratch space for the walk."""

    moves: Ints  # a stack of operands that are yet to be tried
    probes: Ints
    cores: Ints  # by multiset, for the present need
    multisets: Ints  # those that have any
    weights: Ints
    last_trays: Trays  # for multiplying by the postings of a last operand
    need_trays: Trays  # and by those of a need


def make_walk(memory: Memory, dictionary: Dictionary, unions: Unions, beside: int, size: int) -> Walk:
    choices = 2 * shelf_of(dictionary, min(size // 2, dictionary.depth), PRODUCT).end_operand + 2
    cores, multisets, weights = (memory.ints(unions.multisets[size] + 1) for _ in range(3))
    last_trays = make_trays(memory, unions, size, range(min(dictionary.depth + 1, size)))
    need_trays = make_trays(memory, unions, beside + size, [beside])
    return Walk(
        memory.ints(size * choices), memory.ints(choices), cores, multisets, weights, last_trays, need_trays
    )


@kernel
def meet_needs(
    dictionary: Dictionary,
    unions: Unions,
    bench: Bench,
    walk: Walk,
    needs: Postings,
    kind: int,
    beside: int,
    size: int,
    of_needs: Share,
    of_nodes: Share,
    total: Ints,
) -> None:
    """Add to `total` the cores whose narrow node has `size` cards, with `beside` more beside its path."""
    for need in range(of_needs.number, len(needs.n), of_needs.of):
        begin_node(bench, size, kind, needs.n[need], needs.d[need])
        if walk_nodes(dictionary, unions, bench, walk, of_nodes):
            empty_trays(unions, walk.last_trays, dictionary.operands, walk.cores)
            end = move_out(walk.cores, 0, unions.multisets[size], walk.multisets, walk.weights, 0)
            found = Weighted(size, walk.multisets, walk.weights, 0, end)
            if beside < LEAST_SIZE:
                add_product(unions, postings_of(needs, beside, need), found, total)
            else:
                put_off(unions, walk.need_trays, found, needs, need, total)
    empty_trays(unions, walk.need_trays, needs, total)


@kernel
def walk_nodes(dictionary: Dictionary, unions: Unions, bench: Bench, walk: Walk, share: Share) -> bool:
    """Complete the node that is begun in every way. Return whether there was any."""
    top, any_found = push_moves(dictionary, bench, walk, 0, 0), False
    while top:
        top -= 1
        level, size, facts, choice = unpack(walk.moves[top])
        if level < 2:
            heed(bench.work.parts.alarm)
        # Work is shared out by the first two operands. Every share goes on from each first operand.
        if (
            level < 2
            and share.of > 1
            and (choice // 2 + bench.levels[level].choice) % share.of != share.number
        ):
            facts &= ~ONE_OPERAND if level == 0 else 0
        if not facts or not add_operand(dictionary, bench, level, size, choice):
            continue
        if facts & ONE_OPERAND:
            any_found |= add_last_operands(dictionary, unions, bench, walk, level + 1)
        if facts & ~ONE_OPERAND:
            top = push_moves(dictionary, bench, walk, level + 1, top)
    return any_found


@inlined
def pack(level: int, size: int, facts: int, choice: int) -> int:
    """A *move* is an operand to try at a level, with what the filter says of the cards that it leaves."""
    return level << 48 | size << 40 | facts << 32 | choice


@inlined
def unpack(move: int) -> tuple[int, int, int, int]:
    return move >> 48, move >> 40 & 0xFF, move >> 32 & 0xFF, move & 0xFFFFFFFF


@inlined
def push_moves(dictionary: Dictionary, bench: Bench, walk: Walk, level: int, top: int) -> int:
    """Stack each operand that may come next in the node at a level, unless a filter rules it out."""
    node = bench.work.nodes[level]
    kind, need_n, need_d, step = node.kind, node.need_n, node.need_d, choice_step(dictionary.signs[node.kind])
    for size in range(max(node.last_part, 1), min(node.part // 2, dictionary.depth) + 1):
        shelf, rest = shelf_of(dictionary, size, kind), node.part - size
        first = max(shelf.first_operand, bench.levels[level].choice >> 1)
        count = shelf.end_operand - first
        several = 0 if rest < 2 * size else SEVERAL if size == 1 else SEVERAL_BUT_NO_CARD
        if rest > dictionary.depth:
            for i in range(0, 2 * count if several else 0, step):
                walk.moves[top] = pack(level, size, several, 2 * first + i)
                top += 1
            continue
        # This loop has no branch, so the compiler turns it into vector instructions.
        spots, wanted = shelf_of(dictionary, rest, kind).spots, ONE_OPERAND | several
        for i in range(count):
            m, e = dictionary.operands.n[first + i], dictionary.operands.d[first + i]
            walk.probes[2 * i] = probe_for(kind, spots, wanted, *combine(kind, need_n, need_d, m, e, True))
            walk.probes[2 * i + 1] = probe_for(
                kind, spots, wanted, *combine(kind, need_n, need_d, m, e, False)
            )
        first_spot, move = shelf_of(dictionary, rest, kind).first_spot, pack(level, size, 0, 2 * first)
        for i in range(0, 2 * count, step):
            facts = dictionary.filter[first_spot + (walk.probes[i] >> 8)] & walk.probes[i]
            walk.moves[top] = move + pack(0, 0, facts, i)
            top += facts != 0
    return top


@inlined
def probe_for(kind: int, spots: int, wanted: int, n: float, d: float) -> int:
    """If the other cards must supply n/d: the filter's spot to read, times 256, plus the bits to test."""
    return spot_of(key_of(n, d), spots) << 8 | wanted & sides_of(kind, n, d)


@inlined
def add_last_operands(dictionary: Dictionary, unions: Unions, bench: Bench, walk: Walk, level: int) -> bool:
    """Count the cores in which the node's remaining cards are one operand. Return whether there are any."""
    node, any_found = bench.work.nodes[level], False
    found = operands_at(dictionary, node.part, node.kind, node.need_n, node.need_d)
    for role in range(LAST, LAST + node.kind + 1 if found else LAST):
        n, d, twins = last_operand(dictionary.signs[node.kind], dictionary.whole, node, role)
        operand = operand_in(found, n, d)
        if twins and operand != NO_OPERAND:
            others, last = (
                spread_of(dictionary, unions, bench, level),
                postings_of(dictionary.operands, node.part, operand),
            )
            if twins > 1:
                add_twin(unions, bench, others, last, walk.cores)
            elif last.size < LEAST_SIZE:
                add_product(unions, others, last, walk.cores)
            else:
                put_off(unions, walk.last_trays, others, dictionary.operands, operand, walk.cores)
            any_found = True
    return any_found


@kernel
def add_twin(unions: Unions, bench: Bench, others: Weighted, last: Weighted, cores: Ints) -> None:
    """As `add_product`, for a last operand that equals the one before it. It starts at that one's posting."""
    for old in range(others.first, others.end):
        row, at = row_of(unions, others.size, others.multisets[old], last.size), bench.latest[old]
        weight = weigh(others.weights[old], last.weights[at], bench.twins[old] + 1)
        cores[unions.numbers[row + last.multisets[at]]] += weight
        add_row(
            unions,
            row,
            others.weights[old],
            Weighted(last.size, last.multisets, last.weights, at + 1, last.end),
            cores,
        )
