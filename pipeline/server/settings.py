"""The server's settings, which come from the command line."""

import re
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import InputError, quoted, setting
from pipeline.game.rules import Rules
from pipeline.limits import MAX_WORKERS

MAX_TIMEOUT = 3_600


@dataclass(frozen=True)
class ServerSettings:
    """Validated settings for one server.

    Attributes:
        library: A run folder or an SQLite export to look hands up in.
        rules: The rules that the API uses. None means the library's, or without a library the classic rules.
        timeout: The seconds that a worker may spend on one request.
        workers: The number of solver processes.
        queue: The number of requests that may wait for a worker.
        contest: Whether the routes that solve are turned off.
        origins: Other sites whose pages may connect to the rooms.
        room_prefix: The prefix of every room code, so that a proxy can route to the machine with the room.
    """

    library: Path | None = None
    rules: Rules | None = None
    host: str = "127.0.0.1"
    port: int = 8024
    timeout: float = 2.0
    workers: int = 1
    queue: int = 32
    contest: bool = False
    origins: tuple[str, ...] = ()
    room_prefix: str = ""

    def __post_init__(self) -> None:
        for name, low, high in (("port", 0, 65_535), ("workers", 1, MAX_WORKERS), ("queue", 0, 10_000)):
            if not low <= (number := getattr(self, name)) <= high:
                raise InputError(f"{setting(name)} is {number}: give {low} to {high:,}", field=name)
        if not 0 < self.timeout <= MAX_TIMEOUT:
            message = f"{setting('timeout')} is {self.timeout:g}: give at most {MAX_TIMEOUT:,} seconds"
            raise InputError(message, field="timeout")
        if not re.fullmatch("[A-Z]{0,3}", self.room_prefix):
            message = f"{setting('room_prefix')} is {quoted(self.room_prefix)}: give up to three letters"
            raise InputError(message, field="room_prefix")
        for origin in self.origins:
            if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/\s*]+", origin):
                message = f"{quoted(origin)} is not an origin: give one such as https://example.org"
                raise InputError(message, field="origins")
