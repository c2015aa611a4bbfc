"""The main kernel: takes one leader after another, and works out its rest.

Multiplying postings is most of the work, and the value with the most cards has by far the most postings. So
all that can go with a leader is added up first, and the leader's own postings are multiplied in only once.

If a core's leader is its need, the rest is the whole narrow node. If it is an operand, the rest is the need
and the lower operands. Equal operands lead together.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.engine.by_value.centroid_search import (
    CentroidScratch,
    FilterQuery,
    OperandLimit,
    ValueRange,
    complete_node,
    prefilter,
)
from pipeline.engine.by_value.expansions import NodeScratch, add_completions, add_operand, reset_node
from pipeline.engine.by_value.inverted_index import InvertedIndex, segment_of
from pipeline.engine.by_value.postings import Postings, postings_of
from pipeline.engine.by_value.products import PairBatch, add_pair, is_full
from pipeline.engine.by_value.required_values import Partition
from pipeline.engine.by_value.unions import DenseVector, SparseVector, UnionTable, add_weight, is_empty
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, inlined, kernel, slow_to_compile
from pipeline.engine.tables.nodes import LAST, last_operand
from pipeline.engine.tables.values import PRODUCT, SUM, as_number, combine

REQUIRED_VALUE = 0
"""Stands for the number of leading operands when there are none, because the need leads."""


class WorkUnit(NamedTuple):
    """A share of the cores that have one size, one kind of narrow node, and one sort of leader."""

    size: int
    kind: int
    pivot_size: int
    pivot_operands: int  # how many equal operands of that size lead, or A_NEED
    partition: Partition = Partition(0, 1)

    @property
    def pivot_cards(self) -> int:
        return self.pivot_size * max(self.pivot_operands, 1)


def work_units_of(size: int) -> Iterator[WorkUnit]:
    """Together they have every core of a size. A lone card, which has no node, gets one stint of sums."""
    if size == 1:
        yield WorkUnit(1, SUM, 1, 1)
        return
    for kind in (SUM, PRODUCT):
        yield from (WorkUnit(size, kind, beside, REQUIRED_VALUE) for beside in range((size + 1) // 2))
        for held in range(2, size // 2 + 1):
            yield from (WorkUnit(size, kind, held, twins) for twins in range(1, size // held + 1))


@inlined
def always_leads(size: int, beside: int) -> bool:
    """Whether a need leads even beside a larger operand. Trying each such pair would take too long."""
    return 2 * beside + size // 2 > size


@inlined
def max_operand_size(stint: WorkUnit) -> int:
    """The most cards that an operand can have in a stint's cores. A lone card never leads."""
    is_any = stint.pivot_operands == REQUIRED_VALUE and always_leads(stint.size, stint.pivot_size)
    return stint.size // 2 if is_any else max(stint.pivot_size, 1)


def non_pivot_required_sizes(stint: WorkUnit) -> list[int]:
    """The sizes of the needs that can go with a stint's leading operands."""
    besides = range(min(stint.pivot_size, stint.size - stint.pivot_cards + 1))
    return [beside for beside in besides if not always_leads(stint.size, beside)]


class PivotContext(NamedTuple):
    """The needs that a stint uses, and room for the postings of one leader."""

    stint: WorkUnit
    needs: Postings
    need_starts: Ints  # by size, if the needs follow
    postings: DenseVector


@slow_to_compile(seconds=6)
@kernel
def count_cores_by_value(
    dictionary: InvertedIndex,
    unions: UnionTable,
    bench: NodeScratch,
    walk: CentroidScratch,
    leaders: PivotContext,
    turns: Ints,
    pairs: PairBatch,
) -> int:
    """Add each of some leaders to the pairs, with its rest, until they are full. Return how many are done."""
    stint = leaders.stint
    for done in range(len(turns)):
        check_cancelled(bench.work.parts.cancel_flag)
        if is_full(pairs):
            return done
        leader = turns[done]
        if stint.pivot_operands == REQUIRED_VALUE:
            lead_with_need(dictionary, unions, bench, walk, leaders, leader)
        else:
            for beside in range(len(leaders.need_starts) - 1):
                lead_with_operand(dictionary, unions, bench, walk, leaders, leader, beside)
        if not is_empty(walk.rest):
            gather_postings(dictionary, unions, bench, leaders, leader)
            add_pair(pairs, leaders.postings, walk.rest)
    return len(turns)


@inlined
def lead_with_need(
    dictionary: InvertedIndex,
    unions: UnionTable,
    bench: NodeScratch,
    walk: CentroidScratch,
    leaders: PivotContext,
    need: int,
) -> None:
    size, kind, beside, _, _ = leaders.stint
    largest = max_operand_size(leaders.stint)
    reset_node(bench, size - beside, kind, leaders.needs.n[need], leaders.needs.d[need])
    cap = OperandLimit(largest, 2 * segment_of(dictionary, largest, kind).end_operand)
    complete_node(dictionary, unions, bench, walk, 0, cap, 0)


@inlined
def lead_with_operand(
    dictionary: InvertedIndex,
    unions: UnionTable,
    bench: NodeScratch,
    walk: CentroidScratch,
    leaders: PivotContext,
    operand: int,
    beside: int,
) -> None:
    """Try each need of a size with an operand, plain and inverse. The leaders go into the node first."""
    size, kind, pivot_size, twins, _ = leaders.stint
    left, needs = size - beside - twins * pivot_size, leaders.needs
    n, d = m, e = dictionary.operands.n[operand], dictionary.operands.d[operand]
    for _ in range(twins - 1):
        n, d = combine(kind, n, d, m, e, False)
    # A filter ignores signs, so to take the needs from the leaders is as good as the other way round.
    stretch = ValueRange(needs, leaders.need_starts[beside], leaders.need_starts[beside + 1])
    top = prefilter(dictionary, walk, stretch, FilterQuery(kind, n, d, left, 1, pivot_size), 0, 0)
    for at in range(top):
        need, choice = walk.moves[at] >> 1, 2 * operand + (walk.moves[at] & 1)
        reset_node(bench, size - beside, kind, needs.n[need], needs.d[need])
        if not add_twins(dictionary, bench, pivot_size, choice, twins - (left == 0)):
            continue
        if left:
            restart_with(bench, twins, postings_of(needs, beside, need))
            complete_node(dictionary, unions, bench, walk, twins, OperandLimit(pivot_size, choice), top)
        elif ends_with_twin(dictionary, bench, twins - 1):
            add_postings(postings_of(needs, beside, need), walk.rest)


@kernel
def add_twins(dictionary: InvertedIndex, bench: NodeScratch, size: int, choice: int, twins: int) -> bool:
    level = 0
    while level < twins and add_operand(dictionary, bench, level, size, choice):
        level += 1
    return level == twins


@inlined
def restart_with(bench: NodeScratch, level: int, need: SparseVector) -> None:
    """After the leaders, operands start again from the lowest, and the spread starts from the need."""
    own = bench.levels[level]
    bench.work.nodes[level].last_part = 0
    own.choice, own.cards, own.first, own.end, own.is_spread = 0, need.size, 0, need.end - need.first, True
    for at in range(own.end):
        bench.multisets[at], bench.weights[at] = (
            need.multisets[need.first + at],
            need.weights[need.first + at],
        )


@inlined
def ends_with_twin(dictionary: InvertedIndex, bench: NodeScratch, level: int) -> bool:
    """Whether one more of the latest operand completes a node. Equal factors cannot all be divided."""
    node = bench.work.nodes[level]
    return last_operand(dictionary.signs[node.kind], dictionary.whole, node, LAST)[2] > 1


@inlined
def add_postings(postings: SparseVector, vector: DenseVector) -> None:
    for at in range(postings.first, postings.end):
        add_weight(vector, postings.multisets[at], postings.weights[at])


@inlined
def gather_postings(
    dictionary: InvertedIndex, unions: UnionTable, bench: NodeScratch, leaders: PivotContext, leader: int
) -> None:
    """Put the postings of a leader, or of all its twins together, into `leaders.postings`."""
    size, kind, pivot_size, twins, _ = leaders.stint
    own = postings_of(leaders.needs if twins == REQUIRED_VALUE else dictionary.operands, pivot_size, leader)
    if twins <= 1:
        add_postings(own, leaders.postings)
        return
    reset_node(bench, size, kind, as_number(0), as_number(1))  # as in `indexing`, any value will do
    add_twins(dictionary, bench, pivot_size, 2 * leader, twins - 1)
    add_completions(dictionary, unions, bench, twins - 1, own, True, leaders.postings)
