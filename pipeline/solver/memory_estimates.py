"""Estimates the memory that the solver's tables will take, so that `workers: auto` starts only what fits.

The estimates are high on purpose: one worker too few costs a little time, and one too many ends the job.
"""

from typing import NamedTuple

from pipeline.engine.general.store import bytes_per_value
from pipeline.engine.runtime.backend import Backend
from pipeline.solver import choice, costs
from pipeline.solver.batches import LARGEST_QUICK
from pipeline.solver.by_value import value_costs
from pipeline.solver.request import Census

TABLE_MARGIN = 2
"""`costs.table_bytes` can be low by half."""

SHARED_ENTRY_BYTES = 125
"""For one value in the tables that a list of puzzles shares."""


class TableBytes(NamedTuple):
    shared: float  # once on each machine
    per_worker: float


def job_bytes(census: Census, by_value: bool) -> TableBytes:
    """For a job's workers, which share the tables of their deck."""
    shared, per_worker = _deck_table_bytes(census.given_counts(by_value)), _one_hand_bytes(census)
    if by_value:
        with_counts = value_costs(census)
        return TableBytes(shared + with_counts.shared_bytes, max(per_worker, with_counts.worker_bytes))
    return TableBytes(shared, per_worker)


def estimate_list_bytes(census: Census) -> float:
    """For one process that solves a list of the census's puzzles, with tables of its own."""
    depth = min(census.sizes[-1] // 2 + 1, LARGEST_QUICK // 2)
    entries = min(costs.table_entries(census.deck, depth, census.rules), census.options.max_shared_entries)
    return SHARED_ENTRY_BYTES * entries + _one_hand_bytes(census)


def _deck_table_bytes(census: Census) -> float:
    census = census.first_stage or census
    if not census.has_cores:
        return 0
    if choice.uses_sets(census):
        return choice.deck_set_bytes(census) if census.sizes[-1] <= choice.LARGEST_SWEPT else 0
    return TABLE_MARGIN * costs.table_bytes(census.deck, choice.choose_reach(census), census.rules)


def _one_hand_bytes(census: Census) -> float:
    """What the general solver needs for one hand, if the census uses it."""
    size, rules, limit, needed = census.sizes[-1], census.rules, census.options.max_hand_bytes, 0.0
    if not census.has_cores:
        per_value = bytes_per_value(Backend.NATIVE.allocator, with_ways=True)
        needed = min(per_value * costs.set_values(size, size - 1, rules), limit)
    if "first_miss" in census.columns or (census.has_cores and choice.uses_sets(census)):
        per_value = bytes_per_value(Backend.NATIVE.allocator, with_ways=False)
        values = costs.set_values(size, choice.set_depth(size, rules, compiled=True), rules)
        needed = max(needed, min(per_value * values, 2 * limit))  # the bitsets have a limit of their own
    return needed
