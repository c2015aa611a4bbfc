"""A player of a room, and the connection on which the player is there."""

import asyncio
import json
import secrets
from dataclasses import dataclass, field
from time import monotonic

from pipeline.server.bounds import MAX_UNSENT, MESSAGE_BURST, MESSAGES_PER_SECOND, MESSAGES_PER_SECOND_OF_WORK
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
