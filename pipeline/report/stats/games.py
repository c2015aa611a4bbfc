"""Groups the runs of a site into games, and gives each game's figures in units that all games share."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from pipeline.game.spec import Spec
from pipeline.report.stats.groups import Groups, Rate, share_of_deals, share_of_hands, total


class GameSize(NamedTuple):
    """The figures of one game for one size, over all its targets.

    Attributes:
        run: The name of the run that they come from.
        mean_solutions: The distinct solutions per row, or None if that run has no counts.
    """

    run: str
    of_hands: Rate
    of_deals: Rate
    mean_solutions: Rate | None


class Game(NamedTuple):
    """The runs that have the same deck, targets and rules.

    Attributes:
        runs: Their names, from the smallest hands to the largest.
        spec: The spec of the first of them.
        sizes: The figures for each size that any of them has, in ascending order.
    """

    runs: list[str]
    spec: Spec
    sizes: dict[int, GameSize]


def find_games(specs: Mapping[str, Spec], groups: Mapping[str, Groups]) -> list[Game]:
    """Merge runs, given by name, into games. If two runs of a game have a size, prefer one with counts."""
    names_by_game: dict[object, list[str]] = {}
    for name, spec in specs.items():
        names_by_game.setdefault((spec.deck, spec.targets, spec.rules), []).append(name)
    games = []
    for names in names_by_game.values():
        names.sort(key=lambda name: specs[name].sizes)
        sizes = {}
        for name in sorted(names, key=lambda name: "n_distinct" in groups[name][0]):
            for size, size_groups in groupby(groups[name], lambda group: group["n_cards"]):
                sizes[size] = _game_size(name, list(size_groups))
        games.append(Game(names, specs[names[0]], dict(sorted(sizes.items()))))
    return games


def _game_size(run: str, groups: Groups) -> GameSize:
    mean = None
    if "n_distinct" in groups[0]:
        mean = Rate(total(groups, "n_distinct"), total(groups, "hands"), percent=False)
    return GameSize(run, share_of_hands(groups), share_of_deals(groups), mean)
