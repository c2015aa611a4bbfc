"""The players of a room: each one's connection and rate limit, and the list of them all."""

import asyncio
import json
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from time import monotonic

from pipeline.server.bounds import (
    MAX_PLAYERS,
    MAX_UNSENT,
    MESSAGE_BURST,
    MESSAGES_PER_SECOND,
    MESSAGES_PER_SECOND_OF_WORK,
)
from pipeline.server.messages import name_key
from pipeline.server.refusals import Refusal


class Line:
    """The messages on their way to one connection. Sending never waits, so a slow player holds nobody up.

    Attributes:
        unsent: Texts, and at the end None if the connection is to be closed.
    """

    def __init__(self) -> None:
        self.unsent: asyncio.Queue[str | None] = asyncio.Queue()
        self.is_open = True

    def send(self, message: dict[str, object] | str) -> None:
        """A message for many players is given as JSON text, so that it is encoded only once."""
        if self.unsent.qsize() >= MAX_UNSENT:
            self.close()
        if self.is_open:
            self.unsent.put_nowait(message if isinstance(message, str) else json.dumps(message))

    def refuse(self, refusal: Refusal, **details: object) -> None:
        self.send({"type": "error", **refusal.body(), **details})

    def close(self, reason: Refusal | None = None) -> None:
        if reason:
            self.refuse(reason)
        if self.is_open:
            self.is_open = False
            self.unsent.put_nowait(None)


class Pace:
    """Holds messages to the stated rate. Each uses up some of an allowance, which time gives back."""

    def __init__(self) -> None:
        self._allowance, self._moment = float(MESSAGE_BURST), monotonic()

    def count_one(self) -> None:
        now = monotonic()
        self._allowance = min(self._allowance + (now - self._moment) * MESSAGES_PER_SECOND, MESSAGE_BURST)
        self._moment = now
        if self._allowance < 1:
            raise Refusal(f"send at most {MESSAGES_PER_SECOND} messages a second", "too_fast")
        self._allowance -= 1

    def count_work(self, seconds: float) -> None:
        self._allowance -= int(seconds * MESSAGES_PER_SECOND_OF_WORK)


@dataclass(eq=False)
class Player:
    """
    Attributes:
        number: What the other players know this one by.
        token: The secret with which the player comes back. Nobody else is ever sent it.
        line: None while the player is away.
        key: The secret that the player's app chose. With it, joining twice gives one seat.
    """

    number: int
    name: str
    key: str | None = field(repr=False)
    watching: bool
    lang: str = "en"
    line: Line | None = None
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    pace: Pace = field(default_factory=Pace)

    def send(self, message: dict[str, object] | str) -> None:
        """A player who is away misses it."""
        if self.line:
            self.line.send(message)

    def refuse(self, refusal: Refusal, **details: object) -> None:
        if self.line:
            self.line.refuse(refusal, **details)

    def hang_up(self, reason: Refusal | None) -> None:
        if self.line:
            self.line.close(reason)
        self.line = None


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
