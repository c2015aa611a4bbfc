"""Cuts a list of puzzles into batches that share tables. No choice here affects a row."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array, copy_numbers
from pipeline.engine.tables.value_tables import Reach
from pipeline.engine.tables.values import too_high
from pipeline.game.deck import Deck
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.solver import costs
from pipeline.solver.backend_choice import COMPILED_CALL_SECONDS, choose_backend
from pipeline.solver.choice import BY_HAND_KERNELS, PAIRS
from pipeline.solver.columns import ColumnSelection
from pipeline.solver.options import Method, SolverOptions
from pipeline.solver.request import Request

SMALL = 5
"""A hand of this many cards is always quick. Each house operation counts as one more card."""

LARGEST_QUICK = 8
LARGEST_QUICK_WITH_PATHS = 6
"""Shared tables answer a hand of this many cards in a fraction of a second, if it fits in doubles."""

FREE_ENTRIES = 40_000
SPARE_ENTRIES = 2_000
"""Sharing saves the fixed cost of making tables for each hand. So shared tables may hold more values than
the hands' own would together: this many more in all, and this many more for each hand."""


class Batch(NamedTuple):
    """Some rows of a request, in the order of their targets, and the tables that they share, if any."""

    rows: Array
    is_quick: bool  # whether each is sure to take a fraction of a second at most
    deck: Deck | None = None
    reach: Reach = Reach(0, 0)
    backend: Backend = Backend.INTERPRETED


def batches_of(options: SolverOptions, request: Request, wanted: ColumnSelection) -> Iterator[Batch]:
    """Cut a paired request of whole numbers into batches."""
    hands, targets, size, rules = request.hands, np.array(request.targets), request.size, request.rules
    signed, is_small = request.signed_rows, size + len(rules.house_operations) <= SMALL
    quick = ~signed & (size <= (LARGEST_QUICK_WITH_PATHS if "count_paths" in wanted else LARGEST_QUICK))
    if size > SMALL:
        quick &= ~too_high(hands + 1.0, size // 2, [int(targets.max())])
    quick &= "first_miss" not in wanted or size <= SMALL
    quick &= is_small or not rules.house_operations
    needs_one = size > MAX_COUNTED_SIZE or (not wanted.counted and wanted.listed <= 1)

    batches = [Batch(np.flatnonzero(signed), is_small)]
    batches += _sharing(options, request, np.flatnonzero(quick), is_quick=True)
    slow = np.flatnonzero(~signed & ~quick)
    batches += _sharing(options, request, slow, is_quick=False) if needs_one else [Batch(slow, False)]
    for batch in batches:
        if len(batch.rows):
            yield batch._replace(rows=batch.rows[np.argsort(targets[batch.rows], kind="stable")])


def _sharing(options: SolverOptions, request: Request, rows: Array, is_quick: bool) -> list[Batch]:
    """Quick rows share tables that serve them whole. Others need one solution, and try pairs first."""
    hands, size, rules = request.hands, request.size, request.rules
    least = max(size // 2, 1) if is_quick else PAIRS
    seconds = len(rows) * (costs.interpreted_hand_seconds(size, least, 1, rules) + COMPILED_CALL_SECONDS)
    backend = choose_backend(options, BY_HAND_KERNELS, seconds)
    if not len(rows) or options.method is Method.ALONE or not (backend.compiled or options.method):
        return [Batch(rows, is_quick=False)]
    own_entries = costs.table_entries(Deck(tuple(range(size)), (1,) * size), least, rules)

    def halved(some: Array) -> list[Batch]:
        """Rows are halved while their tables would be too large, or take longer to build than they save."""
        deck = _deck_of(hands[some])
        entries = {
            depth: costs.table_entries(deck, depth, rules)
            for depth in range(least, max(min(size, 5), least + 1))
        }
        worthwhile = min(options.max_shared_entries, FREE_ENTRIES + len(some) * (own_entries + SPARE_ENTRIES))
        if len(some) > 1 and entries[least] > worthwhile:
            return [batch for half in np.array_split(some, 2) for batch in halved(half)]
        deeper = [
            depth
            for depth in entries
            if is_quick
            and entries[depth] <= options.max_shared_entries
            and not too_high(hands[some] + 1.0, depth, [0]).any()
        ]
        depth = min(
            [least, *deeper],
            key=lambda d: entries[d] * costs.ENTRY_PROBES + len(some) * costs.probes(size, d, rules),
        )
        return [Batch(some, is_quick, deck, Reach(depth, depth), backend)]

    return halved(rows[np.argsort(hands[rows, -1], kind="stable")])


def _deck_of(hands: Array) -> Deck:
    """The smallest deck that each of the hands can be dealt from."""
    cards, places = np.unique(hands.ravel(), return_inverse=True)
    copies = np.zeros(len(cards), np.int64)
    np.maximum.at(copies, places, copy_numbers(hands).ravel())
    return Deck(tuple(cards.tolist()), tuple(copies.tolist()))
