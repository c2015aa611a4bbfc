"""Picks a puzzle for a room or /api/deal by dealing random hands until one matches. Runs in a worker."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from pipeline.clock import check_time, time_limit
from pipeline.errors import InputError, TimeLimitError
from pipeline.game.deck import Deck
from pipeline.game.puzzle import Puzzle, check_hand_size
from pipeline.library.filters import RowFilter, read_levels, read_numbers
from pipeline.library.lookup import Library
from pipeline.limits import MAX_SIZE
from pipeline.rating import LEVELS, Rating
from pipeline.server.games import PRESETS, GameVariant
from pipeline.server.schemas import DealQuery
from pipeline.solver import Result, difficulty, solve

CALIBRATED_GAMES = (PRESETS["classic"], PRESETS["small"])
"""The games for which the difficulty model's levels were calibrated."""

RANKED_HANDS = 7
RANKING_SECONDS = 1.0
"""In other games, a level is a rank among RANKED_HANDS hands, or as many as can be rated in this time."""


class DealtPuzzle(NamedTuple):
    puzzle: Puzzle
    solution: str


class DealCandidate:
    """A puzzle that may be dealt. Each property comes from the library if stored, or else from the solver."""

    def __init__(self, puzzle: Puzzle, library: Library | None) -> None:
        self.puzzle = puzzle
        self.entry = library.lookup(puzzle.hand, puzzle.target) if library else None
        self.is_covered = library is None or self.entry is not None

    @property
    def solvable(self) -> bool:
        return (self.entry or self._solved).solvable

    @property
    def needs_fractions(self) -> bool:
        return bool((self.entry or self._solved).needs_fractions)

    @property
    def solution(self) -> str:
        return self.entry.solution if self.entry and self.entry.solution else str(self._solved.solution)

    @property
    def n_distinct(self) -> int | None:
        return self.entry.n_distinct if self.entry and self.entry.n_distinct else self._solved.n_distinct

    @property
    def level(self) -> str | None:
        return self.rating.level

    @cached_property
    def rating(self) -> Rating:
        if self.entry and self.entry.level:
            return Rating(self.entry.difficulty, self.entry.level)
        return difficulty(*self.puzzle)

    @cached_property
    def _solved(self) -> Result:
        return solve(*self.puzzle)


# The whole classic game fits in this cache, so dealing from it soon becomes cheap.
_cached_candidate = lru_cache(maxsize=4096)(DealCandidate)


@cache
def _open_library(path: Path | None) -> Library | None:
    return Library.open(path) if path else None


def _random_candidates(game: GameVariant, library: Library | None, rng: Random) -> Iterator[DealCandidate]:
    """Yield each puzzle of a game once, in order of first appearance in a sequence of random deals."""
    deck = game.deck
    sizes = [size for size in game.sizes if deck.count_hands(size)]
    n_puzzles = sum(map(deck.count_hands, sizes)) * len(game.targets)
    seen: set[Puzzle] = set()
    while len(seen) < n_puzzles:
        check_time()
        size = rng.choice(sizes)
        if deck.copies:
            hand = rng.sample(deck.cards, size, counts=deck.copies)
        else:
            hand = rng.choices(deck.cards, k=size)
        puzzle = Puzzle(tuple(sorted(hand)), rng.choice(game.targets), game.rules)
        if puzzle not in seen:
            seen.add(puzzle)
            if (candidate := _cached_candidate(puzzle, library)).is_covered:
                yield candidate


def pick_round_puzzle(
    game: GameVariant, library: Library | None, level: str, played: Collection[Puzzle]
) -> DealtPuzzle:
    """Pick a solvable puzzle at a level, or at "any". Repeat one from `played` only if no other is left."""
    for excluded in (played, ()):
        fresh = (each for each in _random_candidates(game, library, Random()) if each.puzzle not in excluded)
        playable = (each for each in fresh if not _is_trivial(each.puzzle) and each.solvable)
        if level == "any":
            chosen = next(playable, None)
        elif game in CALIBRATED_GAMES:
            chosen = next((each for each in playable if each.rating.level == level), None)
        else:
            chosen = _pick_by_rank(playable, level)
        if chosen:
            return DealtPuzzle(chosen.puzzle, chosen.solution)
    raise InputError("this game has no solvable hand at that level: choose another", "no_match", "game")


def deal_for_room(
    game: GameVariant, library_path: Path | None, level: str, played: Collection[Puzzle], seconds: float
) -> DealtPuzzle:
    with time_limit(seconds):
        return pick_round_puzzle(game, _open_library(library_path), level, played)


def init_dealer(library_path: Path | None) -> None:
    """Open the library. Unlike a solver, a dealer loads kernels on demand, since few games need them."""
    _open_library(library_path)


def _is_trivial(puzzle: Puzzle) -> bool:
    return not puzzle.rules.use_all and puzzle.target in puzzle.hand


def _pick_by_rank(playable: Iterator[DealCandidate], level: str) -> DealCandidate | None:
    """Rank a few puzzles and pick one, from the easiest for "easy" to the hardest for "expert"."""
    if not (first := next(playable, None)):
        return None
    scored = []
    with suppress(TimeLimitError), time_limit(RANKING_SECONDS):
        for each in chain([first], islice(playable, RANKED_HANDS - 1)):
            scored.append((each.rating.score or 0, each))
    ranked = [each for _, each in sorted(scored, key=lambda pair: pair[0])] or [first]
    return ranked[round(LEVELS.index(level) / (len(LEVELS) - 1) * (len(ranked) - 1))]


def deal_for_api(query: DealQuery, game: GameVariant, library_path: Path | None, seconds: float) -> Puzzle:
    filters, library = _parse_filters(query), _open_library(library_path)
    filters.check(None, cause_of_no_cores="")  # a hand that cannot be counted just fails the filter
    game, allowed = _requested_game(query.cards, filters, game, library), filters.allowed
    with suppress(TimeLimitError), time_limit(seconds):
        for candidate in _random_candidates(game, library, Random(query.seed)):
            if all(getattr(candidate, column) in values for column, values in allowed.items()):
                return candidate.puzzle
        raise InputError("no puzzle passes the filters: loosen them", "no_match", _strictest_filter(query))
    message = "no puzzle that passes the filters was found within the time limit: loosen them"
    raise InputError(message, "no_match", _strictest_filter(query))


def _strictest_filter(query: DealQuery) -> str | None:
    """Return the name of the filter that is the likeliest reason why no puzzle matched."""
    names = ("needs_fractions", "unique", "level", "unsolvable", "solvable", "targets", "sizes", "cards")
    return next((name for name in names if name in query.model_dump(exclude_defaults=True)), None)


def _parse_filters(query: DealQuery) -> RowFilter:
    if query.solvable is not None and query.solvable == query.unsolvable:
        raise InputError("give solvable or unsolvable, but not both", "conflict", "unsolvable")
    return RowFilter(
        sizes=read_numbers(query.sizes + query.size or None, "sizes"),
        targets=read_numbers(query.targets + query.target or None, "targets"),
        solvable=not query.unsolvable if query.solvable is None else query.solvable,
        needs_fractions=query.needs_fractions,
        unique=query.unique,
        levels=read_levels([level for level in query.level if level] or None),
    )


def _requested_game(
    cards: str | None, filters: RowFilter, game: GameVariant, library: Library | None
) -> GameVariant:
    """Return the game to deal from: a subset of the library's, or without one any game the solver accepts."""
    if library and cards is not None:
        raise InputError("this server deals the cards of its library: leave cards out", "conflict", "cards")
    if library:
        sizes, targets = filters.restrict(game.sizes, game.targets, "the library")
        return game._replace(sizes=sizes, targets=targets)
    try:
        deck = game.deck if cards is None else Deck.parse(cards, game.rules.faces)
        deck.check_faces(game.rules.faces)
    except InputError as error:
        raise InputError(str(error), error.code, "cards") from None
    game = GameVariant(deck, filters.sizes or game.sizes, filters.targets or game.targets, game.rules)
    if game.sizes[0] < 1 or game.sizes[-1] > MAX_SIZE:
        raise InputError(f"a hand must have 1 to {MAX_SIZE} cards", "past_limit", "sizes")
    check_hand_size(game.sizes[-1], game.rules, min(deck.cards[0], game.targets[0]) < 0, "sizes")
    return game
