"""Plans a list of puzzles, by grouping them into batches that share tables. This never affects a row."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array, copy_numbers
from pipeline.engine.tables.values import too_high
from pipeline.game.columns import ColumnSelection
from pipeline.game.deck import Deck
from pipeline.game.spec import Spec
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.solver import costs
from pipeline.solver.backend_choice import COMPILED_CALL_SECONDS, choose_backend
from pipeline.solver.columns.rows import calculators_for
from pipeline.solver.deck_tables import SEARCH_KERNELS
from pipeline.solver.methods.per_hand import PerHand
from pipeline.solver.options import SolverOptions
from pipeline.solver.plan import make_plan
from pipeline.solver.request import Request
from pipeline.solver.standalone import FIRST_SOLUTION_DEPTH, interpreted_hand_seconds

ALWAYS_FAST_SIZE = 5
"""A hand of up to this many cards is always solved quickly. Each house operation counts as one more card."""

MAX_FAST_SIZE = 8
"""With shared tables, a hand of up to this many cards takes a fraction of a second, if it fits in doubles."""

# Sharing saves the fixed cost of building tables for each hand. It therefore pays even if the shared tables
# have more values than the hands' own tables together: this many more in all, and this many for each hand.
EXTRA_ENTRIES = 40_000
EXTRA_ENTRIES_PER_HAND = 2_000

PROBES_PER_ENTRY = 30  # building one entry of a table takes as long as this many look-ups
ENTRY_BYTES = 125


class PuzzleBatch(NamedTuple):
    """The plan for some rows of a request."""

    rows: Array  # sorted by target
    is_fast: bool  # whether each is sure to take only a fraction of a second
    deck: Deck | None = None  # of the shared tables, if there are any
    depth: int = 0
    backend: Backend = Backend.INTERPRETED


def plan_batches(request: Request, columns: ColumnSelection, options: SolverOptions) -> Iterator[PuzzleBatch]:
    """Divide a paired request of whole numbers into batches."""
    targets, size = np.array(request.targets), request.size
    has_cores = replace(request, rules=request.rules.basic).rows_with_cores  # only these can share tables
    is_small = size + len(request.rules.house_operations) <= ALWAYS_FAST_SIZE
    max_fast_size = min(MAX_FAST_SIZE, *(each.max_fast_size for each in calculators_for(columns)))
    fast = has_cores.copy()
    if size > max_fast_size or (request.rules.house_operations and not is_small):
        fast[:] = False
    elif size > ALWAYS_FAST_SIZE:
        fast &= ~too_high(request.hands + 1.0, size // 2, [int(targets.max())])
    slow = np.flatnonzero(has_cores & ~fast)

    batches = [PuzzleBatch(np.flatnonzero(~has_cores), is_small)]
    batches += _shared_batches(request, np.flatnonzero(fast), options, is_fast=True)
    if size > MAX_COUNTED_SIZE or (not columns.counted and columns.listed <= 1):  # one solution is enough
        batches += _shared_batches(request, slow, options, is_fast=False)
    else:
        batches.append(PuzzleBatch(slow, is_fast=False))
    for batch in batches:
        if len(batch.rows):
            yield batch._replace(rows=batch.rows[np.argsort(targets[batch.rows], kind="stable")])


def _shared_batches(
    request: Request, rows: Array, options: SolverOptions, is_fast: bool
) -> list[PuzzleBatch]:
    """Fast rows share tables that suffice for any search. Slow rows share shallow ones, to try first."""
    hands, size, rules = request.hands, request.size, request.rules
    min_depth = max(size // 2, 1) if is_fast else FIRST_SOLUTION_DEPTH
    seconds = len(rows) * (interpreted_hand_seconds(size, min_depth, 1, rules) + COMPILED_CALL_SECONDS)
    backend = choose_backend(options, SEARCH_KERNELS, seconds)
    # A list that is too short to compile gains nothing from sharing.
    if not (len(rows) and options.max_shared_entries and (backend.compiled or options.method)):
        return [PuzzleBatch(rows, is_fast=False)]
    own_entries = costs.table_entries(Deck(tuple(range(size)), (1,) * size), min_depth, rules)

    def split(rows: Array) -> list[PuzzleBatch]:
        """Halve the rows while their tables would be too large, or take longer to build than they save."""
        deck, depths = _smallest_deck(hands[rows]), range(min_depth, max(min(size, 5), min_depth + 1))
        entries = {depth: costs.table_entries(deck, depth, rules) for depth in depths}
        worthwhile = EXTRA_ENTRIES + len(rows) * (own_entries + EXTRA_ENTRIES_PER_HAND)
        if len(rows) > 1 and entries[min_depth] > min(worthwhile, options.max_shared_entries):
            return [batch for half in np.array_split(rows, 2) for batch in split(half)]
        fitting = [depth for depth in depths if is_fast and entries[depth] <= options.max_shared_entries]
        deeper = [depth for depth in fitting if not too_high(hands[rows] + 1.0, depth, [0]).any()]
        work = {d: entries[d] * PROBES_PER_ENTRY + len(rows) * costs.probes(size, d, rules) for d in depths}
        depth = min([min_depth, *deeper], key=work.__getitem__)
        return [PuzzleBatch(rows, is_fast, deck, depth, backend)]

    return split(rows[np.argsort(hands[rows, -1], kind="stable")])


def _smallest_deck(hands: Array) -> Deck:
    """Return the smallest deck from which each of the hands can be dealt."""
    cards, indexes = np.unique(hands.ravel(), return_inverse=True)
    copies = np.zeros(len(cards), np.int64)
    np.maximum.at(copies, indexes, copy_numbers(hands).ravel())
    return Deck(tuple(cards.tolist()), tuple(copies.tolist()))


def estimate_list_bytes(spec: Spec) -> float:
    """Estimate the memory of one process that solves a list of a job's puzzles."""
    depth = min(spec.sizes[-1] // 2 + 1, MAX_FAST_SIZE // 2)
    entries = min(costs.table_entries(spec.deck, depth, spec.rules), SolverOptions.max_shared_entries)
    return ENTRY_BYTES * entries + make_plan(spec, SolverOptions(method=PerHand.name)).memory().per_worker
