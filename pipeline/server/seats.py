"""Who is in a room, and which of them is its host."""

import secrets
from collections.abc import Callable, Iterator
from itertools import count

from pipeline.server.bounds import MAX_PLAYERS
from pipeline.server.messages import name_key
from pipeline.server.players import Player
from pipeline.server.refusals import Refusal


class Seats:
    """The players, in the order in which they joined. One who is away keeps a seat."""

    def __init__(self, first_watches: bool) -> None:
        self._players: list[Player] = []
        self._numbers, self._first_watches = count(1), first_watches

    def __iter__(self) -> Iterator[Player]:
        return iter(self._players)

    def __len__(self) -> int:
        return len(self._players)

    @property
    def present(self) -> list[Player]:
        return [player for player in self if player.line]

    @property
    def playing(self) -> list[Player]:
        return [player for player in self if not player.watching]

    @property
    def host(self) -> Player | None:
        """The first who is there. One who watches stays the host while away, so no pupil takes over."""
        return next((player for player in self if player.line or player.watching), None)

    def held_by(self, name: str, key: str | None) -> Player | None:
        """The seat that was given for this name and key. It is refused if somebody else has the name."""
        for player in self:
            if name_key(player.name) == name_key(name):
                if key and player.key and _is_same_secret(key, player.key):
                    return player
                raise Refusal("somebody in the room has that name: choose another", "name_taken", "name")
        return None

    def holder_of(self, token: str) -> Player:
        for player in self:
            if _is_same_secret(token, player.token):
                return player
        raise Refusal("nobody in the room has that token: join with a name", "unknown_token", "token")

    def to_make_room(self, score_of: Callable[[int], int]) -> Player | None:
        """In a full room, a player who is away with no points, and so loses nothing by joining afresh."""
        if len(self.playing) < MAX_PLAYERS:
            return None
        for player in self.playing:
            if not player.line and not score_of(player.number):
                return player
        raise Refusal(f"the room is full, with {MAX_PLAYERS} players", "room_full")

    def add(self, name: str, key: str | None) -> Player:
        number = next(self._numbers)
        self._players.append(Player(number, name, key, watching=number == 1 and self._first_watches))
        return self._players[-1]

    def remove(self, player: Player) -> None:
        self._players.remove(player)


def _is_same_secret(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(), other.encode())
