"""The game variants that hands are dealt from: the server's own, and the presets that rooms may choose."""

from typing import NamedTuple

from pipeline.game.cards import parse_numbers
from pipeline.game.deck import Deck
from pipeline.game.puzzle import CLASSIC_TARGET
from pipeline.game.rules import Rules
from pipeline.library.lookup import Library


class GameVariant(NamedTuple):
    deck: Deck
    sizes: tuple[int, ...] = (4,)
    targets: tuple[int, ...] = (CLASSIC_TARGET,)
    rules: Rules = Rules()

    @property
    def default_target(self) -> int:
        """The target for a request that omits it."""
        return self.targets[0] if len(self.targets) == 1 else CLASSIC_TARGET


CLASSIC = GameVariant(Deck.parse("1-13"))

PRESETS = {
    "classic": CLASSIC,
    "small": GameVariant(Deck.parse("1-10")),
    "five": CLASSIC._replace(sizes=(5,)),
    "make10": GameVariant(Deck.parse("0-9"), targets=(10,)),
    "red": GameVariant(Deck.parse("-13..-1: 2, 1-13: 2")),
    "countdown": GameVariant(
        Deck.parse("1-10: 2, 25: 1, 50: 1, 75: 1, 100: 1"),
        (6,),
        parse_numbers("100-999"),
        Rules(fractions=False, negatives=False, use_all=False),
    ),
}

OWN_GAME = "own"
"""The name of the server's own game, if it matches no preset."""


def server_game(library: Library | None, rules: Rules) -> GameVariant:
    """Return the library's game. Without a library, return the classic cards and target with `rules`."""
    if library is None:
        return GameVariant(Deck.parse("A-K", rules.faces), rules=rules)
    cards, sizes, targets = (library.coverage[name] for name in ("cards", "sizes", "targets"))
    return GameVariant(Deck.parse(cards), parse_numbers(sizes), parse_numbers(targets), library.rules)


def available_games(own: GameVariant) -> dict[str, GameVariant]:
    """Return the games that rooms may choose, by name. The server's own is first, and is the default."""
    name = next((name for name, game in PRESETS.items() if game == own), OWN_GAME)
    return {name: own} | PRESETS
