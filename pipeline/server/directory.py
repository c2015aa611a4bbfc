"""The rooms of this process, by their codes. They live in memory only."""

import asyncio
import secrets
from functools import partial
from time import monotonic

from pipeline.errors import quoted
from pipeline.server import bounds
from pipeline.server.backend import Backend
from pipeline.server.messages import Create
from pipeline.server.refusals import Refusal
from pipeline.server.room import Room, RoomSettings

CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
"""Without vowels a code spells no word, and has no I or O to be taken for a digit."""

CODE_LENGTH = 5

SWEEP_SECONDS = 30


class RoomDirectory:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._rooms: dict[str, Room] = {}
        self._made_from: dict[str, str] = {}  # the address of each room's maker
        self._opening: set[str] = set()  # the rooms that wait for their first hand, and have no player yet

    def __len__(self) -> int:
        return len(self._rooms)

    def find(self, code: str) -> Room:
        if code.upper() not in self._rooms or code.upper() in self._opening:
            raise Refusal(f"there is no room with the code {quoted(code)}", "no_room", "code")
        return self._rooms[code.upper()]

    async def open_room(self, wish: Create, address: str) -> Room:
        games = self._backend.games
        game = next(iter(games)) if wish.game is None else wish.game
        if game not in games:
            raise Refusal(f"{quoted(game)} is not a game: choose from {', '.join(games)}", field="game")
        from_there = list(self._made_from.values()).count(address)
        if len(self._rooms) >= bounds.MAX_ROOMS or from_there >= bounds.MAX_ROOMS_PER_ADDRESS:
            raise Refusal("there are too many rooms: try again later", "too_many_rooms")

        settings = RoomSettings(game, wish.level, wish.rounds, wish.seconds, wish.scoring, wish.watch)
        dealer = partial(self._backend.deal_round, game, wish.level)
        room = Room(self._unused_code(), settings, games[game].rules, dealer)
        self._rooms[room.code], self._made_from[room.code] = room, address
        self._opening.add(room.code)
        try:
            await room.first_hand_drawn()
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

    async def keep_tidy(self) -> None:
        """Drop idle rooms until this is cancelled."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            self.drop_idle(monotonic())

    def _drop(self, room: Room) -> None:
        room.close()
        del self._rooms[room.code], self._made_from[room.code]

    def _unused_code(self) -> str:
        while True:
            letters = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
            if (code := self._backend.setup.room_prefix + letters) not in self._rooms:
                return code
