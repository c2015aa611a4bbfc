"""Gives a run's columns for any list of puzzles, which need not come from one deck.

Puzzles of one size share a `Solver` over their different cards. Where its tables would be too large for
memory, or would take longer to build than they save, the puzzles are halved until that is no longer so.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from pipeline.batch.rows import columns_for
from pipeline.engine.costs import Reach, cores, probes
from pipeline.engine.kernel import Memory, jit_enabled
from pipeline.engine.multisets import Array, copy_numbers
from pipeline.engine.question import ALL
from pipeline.engine.solver import Solver
from pipeline.engine.solving import solve
from pipeline.engine.values import too_high
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.library.puzzles import Puzzle
from pipeline.limits import MAX_COUNTED_SIZE, MAX_PATHS_SIZE
from pipeline.rating import difficulty
from pipeline.store.columns import schema_of
from pipeline.store.spec import Spec

MOST_ENTRIES = 8_000_000
"""In shared tables. That is about a gigabyte, and enough for six cards up to 100."""

FREE_ENTRIES = 40_000
SPARE_ENTRIES = 2_000
"""What shared tables may hold beyond their hands' own, in all and for each: a solver takes time to make."""

EMPTY_ENTRIES = 10
"""What a multiset's table costs before it has any."""

ENTRY_PROBES = 30
"""Building an entry takes about as long as this many probes."""

MOST_ROWS = 20_000
"""For one call of the engine."""

FEW = 40
"""This many small puzzles are solved sooner than the compiled kernels are loaded."""
SMALL = 5

_ABOUT_THE_HAND = ("hand", "cards", "n_cards", "target", "deals")


@dataclass(frozen=True)
class Wanted:
    """The rules, and the columns to give, as in a job."""

    rules: Rules
    solutions: int | Literal["all"] = 1
    count_distinct: bool = True
    count_paths: bool = False
    difficulty: bool = False

    def spec(self, cards: Sequence[int] = ()) -> Spec:
        return Spec(Deck(tuple(cards)), sizes=(), targets=(), **vars(self))

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([field for field in schema_of(self.spec()) if field.name not in _ABOUT_THE_HAND])


def answer_puzzles(
    puzzles: Sequence[Puzzle], wanted: Wanted, advance: Callable[[int], object] = lambda done: None
) -> pa.Table:
    """A row for each puzzle, in order. `advance` is told how many more are done."""
    places: list[int] = []
    pieces = [wanted.schema.empty_table()]
    for answered, piece in _pieces(puzzles, wanted):
        places += answered
        pieces.append(piece)
        advance(len(answered))
    return pa.concat_tables(pieces).take(np.argsort(places))


def _pieces(puzzles: Sequence[Puzzle], wanted: Wanted) -> Iterator[tuple[list[int], pa.Table]]:
    """The places of some puzzles, and their rows, until all are answered."""
    by_size: dict[int, list[int]] = defaultdict(list)
    alone: list[int] = []
    for place, puzzle in enumerate(puzzles):
        size = len(puzzle.hand)
        (by_size[size] if puzzle.fits_a_job and size <= MAX_PATHS_SIZE else alone).append(place)
    for size, places in by_size.items():
        if len(places) <= FEW and size <= SMALL:
            alone += places
            continue
        hands = np.array([puzzles[place].hand for place in places])
        targets = np.array([puzzles[place].target for place in places])
        for batch, depth in _batches(hands, np.lexsort(hands.T), wanted.rules):
            for rows, piece in _together(hands[batch], targets[batch], depth, wanted):
                yield [places[row] for row in batch[rows]], piece
    for start in range(0, len(alone), FEW):
        some = alone[start : start + FEW]
        answers = [answer_alone(puzzles[place], wanted) for place in some]
        yield some, pa.Table.from_pylist(answers, wanted.schema)


def _batches(hands: Array, rows: Array, rules: Rules) -> Iterator[tuple[Array, int]]:
    """Rows that will share tables, and the depth of those."""
    size, deck = hands.shape[1], _deck_of(hands[rows])
    least = max(size // 2, 1)
    own = _entries(Deck(tuple(range(size)), (1,) * size), least, rules)
    worthwhile = min(MOST_ENTRIES, FREE_ENTRIES + len(rows) * (own + SPARE_ENTRIES))
    if len(rows) > 1 and _entries(deck, least, rules) > worthwhile:
        for half in np.array_split(rows, 2):
            yield from _batches(hands, half, rules)
        return

    def cost(depth: int) -> float:
        return _entries(deck, depth, rules) * ENTRY_PROBES + len(rows) * probes(size, depth, rules)

    deeper = [
        depth
        for depth in range(least + 1, min(size, 5))
        if _entries(deck, depth, rules) <= MOST_ENTRIES and not too_high(hands[rows] + 1.0, depth, [0]).any()
    ]
    yield rows, min([least, *deeper], key=cost)


def _deck_of(hands: Array) -> Deck:
    """The smallest deck that each of the hands can be dealt from."""
    cards, places = np.unique(hands.ravel(), return_inverse=True)
    copies = np.zeros(len(cards), np.int64)
    np.maximum.at(copies, places, copy_numbers(hands).ravel())
    return Deck(tuple(cards.tolist()), tuple(copies.tolist()))


def _entries(deck: Deck, depth: int, rules: Rules) -> float:
    return sum(deck.count_hands(size) * (cores(size, rules) + EMPTY_ENTRIES) for size in range(1, depth + 1))


def _together(hands: Array, targets: Array, depth: int, wanted: Wanted) -> Iterator[tuple[Array, pa.Table]]:
    deck, schema = _deck_of(hands), wanted.schema
    spec, indexes = wanted.spec(deck.cards), np.searchsorted(deck.cards, hands)
    memory, copies = Memory(jit_enabled()), deck.copies_up_to(depth)
    solver = Solver.build(memory, deck.cards, copies, wanted.rules, Reach(depth, depth))
    by_target = np.argsort(targets, kind="stable")
    changes = np.flatnonzero(np.diff(targets[by_target])) + 1
    for rows in np.split(by_target, np.union1d(changes, np.arange(MOST_ROWS, len(hands), MOST_ROWS))):
        columns = columns_for(spec, solver, indexes[rows], [int(targets[rows[0]])])
        yield rows, pa.Table.from_arrays([columns[name] for name in schema.names], schema=schema)


def answer_alone(puzzle: Puzzle, wanted: Wanted) -> dict[str, Any]:
    """One row, for any puzzle that `solve` takes."""
    result = solve(*puzzle, wanted.rules)
    row: dict[str, Any] = {
        "solvable": result.solvable,
        "needs_fractions": result.needs_fractions,
        "n_distinct": result.n_distinct if wanted.count_distinct else None,
        "n_paths": result.n_paths if wanted.count_paths else None,
        "solution": result.solution and str(result.solution),
    }
    if wanted.solutions not in (0, 1):
        most = ALL if wanted.solutions == "all" else wanted.solutions
        listed = result.first_solutions(most if len(puzzle.hand) <= MAX_COUNTED_SIZE else 1)
        row["solutions"] = list(map(str, listed))
    if wanted.difficulty:
        row["difficulty"], row["level"] = asdict(difficulty(*puzzle, wanted.rules)).values()
    return row
