"""The games that hands are drawn from: the server's own, and the ones that any room may choose."""

from typing import NamedTuple

from pipeline.game.cards import numbers_in
from pipeline.game.deck import Deck
from pipeline.game.puzzle import CLASSIC_TARGET
from pipeline.game.rules import Rules
from pipeline.library.lookup import Library


class OfferedGame(NamedTuple):
    deck: Deck
    sizes: tuple[int, ...] = (4,)
    targets: tuple[int, ...] = (CLASSIC_TARGET,)
    rules: Rules = Rules()

    @property
    def usual_target(self) -> int:
        """The target of a request that gives none."""
        return self.targets[0] if len(self.targets) == 1 else CLASSIC_TARGET


CLASSIC = OfferedGame(Deck.parse("1-13"))

PRESETS = {
    "classic": CLASSIC,
    "small": OfferedGame(Deck.parse("1-10")),
    "five": CLASSIC._replace(sizes=(5,)),
    "make10": OfferedGame(Deck.parse("0-9"), targets=(10,)),
    "red": OfferedGame(Deck.parse("-13..-1: 2, 1-13: 2")),
    "countdown": OfferedGame(
        Deck.parse("1-10: 2, 25: 1, 50: 1, 75: 1, 100: 1"),
        (6,),
        numbers_in("100-999"),
        Rules(fractions=False, negatives=False, use_all=False),
    ),
}

OWN = "own"
"""The name under which a room chooses the server's own game."""


def own_game(library: Library | None, rules: Rules) -> OfferedGame:
    """The game of the library. Without one, it has the classic cards and target, and the given rules."""
    if library is None:
        return OfferedGame(Deck.parse("A-K", rules.faces), rules=rules)
    cards, sizes, targets = (library.coverage[name] for name in ("cards", "sizes", "targets"))
    return OfferedGame(Deck.parse(cards), numbers_in(sizes), numbers_in(targets), library.rules)


def games_on_offer(own: OfferedGame) -> dict[str, OfferedGame]:
    """The games of the rooms, by name. The server's own comes first, and is the default."""
    name = next((name for name, game in PRESETS.items() if game == own), OWN)
    return {name: own} | PRESETS
