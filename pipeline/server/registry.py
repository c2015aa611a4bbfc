"""The registry of this process's rooms, by room code. Rooms are kept only in memory."""

import asyncio
import secrets
from functools import partial
from time import monotonic

from pipeline.errors import quoted
from pipeline.server import limits
from pipeline.server.errors import RequestError
from pipeline.server.messages import CreateMessage
from pipeline.server.room import Room, RoomSettings
from pipeline.server.service import PuzzleService

CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
"""No vowels, so a code cannot spell a word or contain an I or O that looks like a digit."""

CODE_LENGTH = 5

CLEANUP_SECONDS = 30


class RoomRegistry:
    def __init__(self, service: PuzzleService) -> None:
        self._service = service
        self._rooms: dict[str, Room] = {}
        self._creator_addresses: dict[str, str] = {}  # IP addresses, by room code
        self._opening: set[str] = set()  # rooms waiting for their first hand, with no players yet

    def __len__(self) -> int:
        return len(self._rooms)

    def find(self, code: str) -> Room:
        if code.upper() not in self._rooms or code.upper() in self._opening:
            raise RequestError(f"there is no room with the code {quoted(code)}", "no_room", "code")
        return self._rooms[code.upper()]

    async def open_room(self, request: CreateMessage, address: str) -> Room:
        games = self._service.games
        game = next(iter(games)) if request.game is None else request.game
        if game not in games:
            raise RequestError(f"{quoted(game)} is not a game: choose from {', '.join(games)}", field="game")
        n_from_address = list(self._creator_addresses.values()).count(address)
        if len(self._rooms) >= limits.MAX_ROOMS or n_from_address >= limits.MAX_ROOMS_PER_ADDRESS:
            raise RequestError("there are too many rooms: try again later", "too_many_rooms")

        settings = RoomSettings(
            game, request.level, request.rounds, request.seconds, request.scoring, request.watch
        )
        dealer = partial(self._service.deal_round, game, request.level)
        room = Room(self._unused_code(), settings, games[game].rules, dealer)
        self._rooms[room.code], self._creator_addresses[room.code] = room, address
        self._opening.add(room.code)
        try:
            await room.wait_for_first_hand()
        except BaseException:
            self._drop(room)
            raise
        finally:
            self._opening.remove(room.code)
        return room

    def drop_idle(self, now: float) -> None:
        for room in list(self._rooms.values()):
            if room.code not in self._opening and room.is_idle(now):
                self._drop(room)

    async def drop_idle_forever(self) -> None:
        """Drop idle rooms periodically, until cancelled."""
        while True:
            await asyncio.sleep(CLEANUP_SECONDS)
            self.drop_idle(monotonic())

    def _drop(self, room: Room) -> None:
        room.close()
        del self._rooms[room.code], self._creator_addresses[room.code]

    def _unused_code(self) -> str:
        while True:
            letters = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
            if (code := self._service.settings.room_prefix + letters) not in self._rooms:
                return code
