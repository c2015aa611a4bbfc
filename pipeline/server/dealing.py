"""Draws one puzzle for a room or /api/deal, by dealing at random until a hand fits. It runs in a worker."""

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
from pipeline.library.filters import Filter, read_levels, read_numbers
from pipeline.library.lookup import Library
from pipeline.limits import MAX_SIZE
from pipeline.rating import LEVELS, Rating
from pipeline.server.forms import DealQuery
from pipeline.server.games import PRESETS, OfferedGame
from pipeline.solver import Result, difficulty, solve

RATED_GAMES = (PRESETS["classic"], PRESETS["small"])
"""The games for which the levels of the model were calibrated."""

COMPARED_HANDS = 7
COMPARING_SECONDS = 1.0
"""In any other game, a room's level is a place among this many hands, or those rated in this time."""


class Dealt(NamedTuple):
    puzzle: Puzzle
    solution: str


class Candidate:
    """A puzzle that may be drawn. Each fact comes from the library if it can, or else from the solver."""

    def __init__(self, puzzle: Puzzle, library: Library | None) -> None:
        self.puzzle = puzzle
        self.entry = library.lookup(puzzle.hand, puzzle.target) if library else None
        self.is_covered = library is None or self.entry is not None

    @property
    def solvable(self) -> bool:
        return (self.entry or self._solved).solvable

    @property
    def needs_fractions(self) -> bool:
        return (self.entry or self._solved).needs_fractions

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


_candidate = lru_cache(maxsize=4096)(Candidate)  # the whole classic game fits, so its draws soon cost little


@cache
def opened(library: Path | None) -> Library | None:
    return Library.open(library) if library else None


def candidates(game: OfferedGame, library: Library | None, chance: Random) -> Iterator[Candidate]:
    """Every puzzle of a game once, in the order in which shuffled decks first give them."""
    deck = game.deck
    sizes = [size for size in game.sizes if deck.count_hands(size)]
    n_puzzles = sum(map(deck.count_hands, sizes)) * len(game.targets)
    seen: set[Puzzle] = set()
    while len(seen) < n_puzzles:
        check_time()
        size = chance.choice(sizes)
        if deck.copies:
            hand = chance.sample(deck.cards, size, counts=deck.copies)
        else:
            hand = chance.choices(deck.cards, k=size)
        puzzle = Puzzle(tuple(sorted(hand)), chance.choice(game.targets), game.rules)
        if puzzle not in seen:
            seen.add(puzzle)
            if (candidate := _candidate(puzzle, library)).is_covered:
                yield candidate


def for_a_round(game: OfferedGame, library: Library | None, level: str, played: Collection[Puzzle]) -> Dealt:
    """A solvable puzzle at a level, which may be "any". A played one comes only if no other is left."""
    for avoided in (played, ()):
        playable = (
            each
            for each in candidates(game, library, Random())
            if each.puzzle not in avoided and not _is_given_away(each.puzzle) and each.solvable
        )
        if level == "any":
            chosen = next(playable, None)
        elif game in RATED_GAMES:
            chosen = next((each for each in playable if each.rating.level == level), None)
        else:
            chosen = _by_comparison(playable, level)
        if chosen:
            return Dealt(chosen.puzzle, chosen.solution)
    raise InputError("this game has no solvable hand at that level: choose another", "no_match", "game")


def for_a_room(
    game: OfferedGame, stored: Path | None, level: str, played: Collection[Puzzle], seconds: float
) -> Dealt:
    with time_limit(seconds):
        return for_a_round(game, opened(stored), level, played)


def prepare_to_deal(stored: Path | None) -> None:
    """Few games need a kernel, so a dealer loads one only when it must."""
    opened(stored)


def _is_given_away(puzzle: Puzzle) -> bool:
    return not puzzle.rules.use_all and puzzle.target in puzzle.hand


def _by_comparison(playable: Iterator[Candidate], level: str) -> Candidate | None:
    """The easiest of a few puzzles for "easy", the hardest for "expert", and so on between them."""
    if not (first := next(playable, None)):
        return None
    scored = []
    with suppress(TimeLimitError), time_limit(COMPARING_SECONDS):
        for each in chain([first], islice(playable, COMPARED_HANDS - 1)):
            scored.append((each.rating.score or 0, each))
    ranked = [each for _, each in sorted(scored, key=lambda pair: pair[0])] or [first]
    return ranked[round(LEVELS.index(level) / (len(LEVELS) - 1) * (len(ranked) - 1))]


def filtered_puzzle(query: DealQuery, game: OfferedGame, stored: Path | None, seconds: float) -> Puzzle:
    only, library = _filter_of(query), opened(stored)
    only.check(None, has_cores=True)  # a hand that cannot be counted merely fails the filter
    game, allowed = _game_for(query.cards, only, game, library), only.allowed
    with suppress(TimeLimitError), time_limit(seconds):
        for candidate in candidates(game, library, Random(query.seed)):
            if all(getattr(candidate, column) in values for column, values in allowed.items()):
                return candidate.puzzle
        raise InputError("no puzzle passes the filters: loosen them", "no_match", _strictest(query))
    message = "no puzzle that passes the filters was found within the time limit: loosen them"
    raise InputError(message, "no_match", _strictest(query))


def _strictest(query: DealQuery) -> str | None:
    """The filter that is most likely to be the one that nothing passes."""
    names = ("needs_fractions", "unique", "level", "unsolvable", "solvable", "targets", "sizes", "cards")
    return next((name for name in names if name in query.model_dump(exclude_defaults=True)), None)


def _filter_of(query: DealQuery) -> Filter:
    if query.solvable is not None and query.solvable == query.unsolvable:
        raise InputError("give solvable or unsolvable, but not both", "conflict", "unsolvable")
    return Filter(
        sizes=read_numbers(query.sizes + query.size or None, "sizes"),
        targets=read_numbers(query.targets + query.target or None, "targets"),
        solvable=not query.unsolvable if query.solvable is None else query.solvable,
        needs_fractions=query.needs_fractions,
        unique=query.unique,
        levels=read_levels([level for level in query.level if level] or None),
    )


def _game_for(cards: str | None, only: Filter, game: OfferedGame, library: Library | None) -> OfferedGame:
    """Part of a library's game. Without one, a request may ask for any game that can be solved."""
    if library and cards is not None:
        raise InputError("this server deals the cards of its library: leave cards out", "conflict", "cards")
    if library:
        sizes, targets = only.among(game.sizes, game.targets, "the library")
        return game._replace(sizes=sizes, targets=targets)
    try:
        deck = game.deck if cards is None else Deck.parse(cards, game.rules.faces)
        deck.check_faces(game.rules.faces)
    except InputError as error:
        raise InputError(str(error), error.code, "cards") from None
    game = OfferedGame(deck, only.sizes or game.sizes, only.targets or game.targets, game.rules)
    if game.sizes[0] < 1 or game.sizes[-1] > MAX_SIZE:
        raise InputError(f"a hand must have 1 to {MAX_SIZE} cards", "past_limit", "sizes")
    check_hand_size(game.sizes[-1], game.rules, min(deck.cards[0], game.targets[0]) < 0, "sizes")
    return game
