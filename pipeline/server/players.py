"""A room's players, with the send queue and rate limiter of each."""

import asyncio
import json
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from time import monotonic

from pipeline.server.errors import RequestError
from pipeline.server.limits import (
    MAX_PENDING_MESSAGES,
    MAX_PLAYERS,
    MESSAGE_BURST,
    MESSAGES_PER_CPU_SECOND,
    MESSAGES_PER_SECOND,
)
from pipeline.server.messages import name_key


class SendQueue:
    """The outgoing messages of one connection. Sending never blocks, so a slow client delays nobody else.

    Attributes:
        pending: JSON texts. A final None tells the consumer to close the connection.
    """

    def __init__(self) -> None:
        self.pending: asyncio.Queue[str | None] = asyncio.Queue()
        self.is_open = True

    def send(self, message: dict[str, object] | str) -> None:
        """Queue a message. Pass a broadcast as JSON text, so that it is encoded only once."""
        if self.pending.qsize() >= MAX_PENDING_MESSAGES:
            self.close()
        if self.is_open:
            self.pending.put_nowait(message if isinstance(message, str) else json.dumps(message))

    def send_error(self, error: RequestError, **details: object) -> None:
        self.send({"type": "error", **error.body(), **details})

    def close(self, reason: RequestError | None = None) -> None:
        if reason:
            self.send_error(reason)
        if self.is_open:
            self.is_open = False
            self.pending.put_nowait(None)


class RateLimiter:
    """A token bucket that limits a player's message rate. CPU time spent on a message costs extra tokens."""

    def __init__(self) -> None:
        self._tokens, self._last_refill = float(MESSAGE_BURST), monotonic()

    def charge_message(self) -> None:
        now = monotonic()
        self._tokens = min(self._tokens + (now - self._last_refill) * MESSAGES_PER_SECOND, MESSAGE_BURST)
        self._last_refill = now
        if self._tokens < 1:
            raise RequestError(f"send at most {MESSAGES_PER_SECOND} messages a second", "too_fast")
        self._tokens -= 1

    def charge_cpu_time(self, seconds: float) -> None:
        self._tokens -= int(seconds * MESSAGES_PER_CPU_SECOND)


@dataclass(eq=False)
class Player:
    """A member of a room, who may be disconnected.

    Attributes:
        id: The public identifier, unique within the room.
        key: A secret chosen by the client. Joining again with the same name and key returns the same player.
        send_queue: None while the player is disconnected.
        reconnect_timer: Runs for a few seconds after a disconnection, during which a round still waits.
        token: The secret for resuming after a disconnection. It is sent only to this player.
    """

    id: int
    name: str
    key: str | None = field(repr=False)
    watching: bool
    lang: str = "en"
    send_queue: SendQueue | None = None
    reconnect_timer: asyncio.TimerHandle | None = None
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    rate_limiter: RateLimiter = field(default_factory=RateLimiter)

    @property
    def is_connected(self) -> bool:
        return self.send_queue is not None

    def has_name(self, name: str) -> bool:
        return name_key(self.name) == name_key(name)

    def has_key(self, key: str | None) -> bool:
        return bool(key and self.key and _secrets_match(key, self.key))

    def send(self, message: dict[str, object] | str) -> None:
        """Send a message, or drop it if the player is disconnected."""
        if self.send_queue:
            self.send_queue.send(message)

    def send_error(self, error: RequestError, **details: object) -> None:
        if self.send_queue:
            self.send_queue.send_error(error, **details)

    def close_connection(self, reason: RequestError | None) -> None:
        if self.send_queue:
            self.send_queue.close(reason)
        self.send_queue = None


class Roster:
    """The players of a room, in the order in which they joined. Disconnected players stay on it."""

    def __init__(self, creator_watches: bool) -> None:
        self._players: list[Player] = []
        self._ids, self._creator_watches = count(1), creator_watches

    def __iter__(self) -> Iterator[Player]:
        return iter(self._players)

    def __len__(self) -> int:
        return len(self._players)

    @property
    def connected(self) -> list[Player]:
        return [player for player in self if player.is_connected]

    @property
    def playing(self) -> list[Player]:
        return [player for player in self if not player.watching]

    @property
    def host(self) -> Player | None:
        """The first connected player. A watching host stays host while offline, so no pupil takes over."""
        return next((player for player in self if player.is_connected or player.watching), None)

    def find_returning(self, name: str, key: str | None) -> Player | None:
        """Return the player with this name and key, or None if the name is free. Raise if it is taken."""
        for player in self:
            if player.has_name(name):
                if player.has_key(key):
                    return player
                raise RequestError("somebody in the room has that name: choose another", "name_taken", "name")
        return None

    def find_by_token(self, token: str) -> Player:
        for player in self:
            if _secrets_match(token, player.token):
                return player
        raise RequestError("nobody in the room has that token: join with a name", "unknown_token", "token")

    def player_to_evict(self, score_of: Callable[[Player], int]) -> Player | None:
        """Return a player to remove so that another can join, or None if the room is not full.

        Only a disconnected player with no points qualifies, since that player loses nothing by rejoining.
        Raise `RequestError` if there is none.
        """
        if len(self.playing) < MAX_PLAYERS:
            return None
        for player in self.playing:
            if not player.is_connected and not score_of(player):
                return player
        raise RequestError(f"the room is full, with {MAX_PLAYERS} players", "room_full")

    def add(self, name: str, key: str | None) -> Player:
        player_id = next(self._ids)
        self._players.append(Player(player_id, name, key, watching=player_id == 1 and self._creator_watches))
        return self._players[-1]

    def remove(self, player: Player) -> None:
        self._players.remove(player)


def _secrets_match(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(), other.encode())
