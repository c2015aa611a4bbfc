"""One room: who is in it, and how its game stands.

A room goes from "lobby" to "round", then through "result" to each later "round", and at last to "over".
After every change, each player is sent the whole state. So whoever comes back needs only the latest one.
No change waits for anything part-way through, and that is why two right answers cannot both win.
"""

import asyncio
import json
import secrets
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Coroutine
from itertools import count
from time import monotonic
from typing import Literal, NamedTuple

from pipeline.checker.judge import judge
from pipeline.clock import time_limit
from pipeline.errors import TimeLimitError
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.server import bounds
from pipeline.server.dealing import Dealt
from pipeline.server.messages import name_key
from pipeline.server.players import Line, Player
from pipeline.server.refusals import Refusal

PAUSE_SECONDS = 8
"""The result of a round is shown for this long, unless the host goes on sooner."""

Phase = Literal["lobby", "round", "result", "over"]

Dealer = Callable[[Collection[Puzzle]], Awaitable[Dealt]]
"""It draws a puzzle, and is given the ones that were played lately."""

_PHASE_FOR_ORDER = {"start": "lobby", "next": "result", "rematch": "over"}


class RoomSettings(NamedTuple):
    game: str
    level: str
    rounds: int
    seconds: int


class Room:
    def __init__(self, code: str, settings: RoomSettings, rules: Rules, dealer: Dealer) -> None:
        self.code, self.settings, self._dealer = code, settings, dealer
        self._rules = rules.written()
        self._players: list[Player] = []
        self._numbers = count(1)
        self._phase: Phase = "lobby"
        self._states_sent = 0
        self._last_heard = monotonic()

        self._round = 0
        self._dealt: Dealt | None = None
        self._outcome: dict[str, object] | None = None
        self._deadline: float | None = None
        self._clock: asyncio.Task[None] | None = None

        self._played: deque[Puzzle] = deque(maxlen=2 * bounds.MAX_ROUNDS)
        self._upcoming = self._draw_ahead()

    # Coming and going

    def admit(self, name: str) -> Player:
        if any(name_key(name) == name_key(player.name) for player in self._players):
            raise Refusal("somebody in the room has that name: choose another", "name_taken", "name")
        if len(self._players) >= bounds.MAX_PLAYERS:
            # A player who is away with no points loses nothing by having to join afresh.
            if not (spare := [player for player in self._players if not player.line and not player.score]):
                raise Refusal(f"the room is full, with {bounds.MAX_PLAYERS} players", "room_full")
            self._players.remove(spare[0])
        self._players.append(Player(next(self._numbers), name))
        return self._players[-1]

    def holder_of(self, token: str) -> Player:
        for player in self._players:
            if secrets.compare_digest(player.token.encode(), token.encode()):
                return player
        raise Refusal("nobody in the room has that token: join with a name", "unknown_token", "token")

    def connect(self, player: Player, line: Line, lang: str) -> None:
        if player.line:
            player.line.close(Refusal("this player has connected from somewhere else", "replaced"))
        player.line, player.lang = line, lang
        line.send({"type": "welcome", "code": self.code, "id": player.number, "token": player.token})
        self._heard_and_changed()

    def disconnect(self, player: Player, line: Line) -> None:
        if player.line is line:
            player.line = None
            self._heard_and_changed()

    def remove(self, player: Player) -> None:
        self._players.remove(player)
        if line := player.line:
            line.close()
            self.disconnect(player, line)

    def is_idle(self, now: float) -> bool:
        limit = bounds.SILENT_ROOM_SECONDS if self._present else bounds.EMPTY_ROOM_SECONDS
        return not self._players or now - self._last_heard > limit

    def close(self) -> None:
        for task in filter(None, (self._clock, self._upcoming)):
            task.cancel()
        for player in self._players:
            if player.line:
                player.line.close(Refusal("the room was idle, and has been closed", "no_room", "code"))
            player.line = None

    @property
    def _present(self) -> list[Player]:
        """The first of them is the host. So the room's maker is the host again on coming back."""
        return [player for player in self._players if player.line]

    # Playing

    async def first_hand_drawn(self) -> None:
        """Wait until the game is known to have a hand to play. It raises a `Refusal` if it has none."""
        if isinstance(drawn := await asyncio.shield(self._upcoming), Refusal):
            raise drawn

    def go_on(self, player: Player, order: str) -> None:
        """Carry out the host's "start", "next" or "rematch"."""
        self._last_heard = monotonic()
        if player is not self._present[0]:
            raise Refusal("only the host can do that", "not_host", "type")
        if self._phase != _PHASE_FOR_ORDER[order]:
            raise Refusal(f"{order} is for the phase {_PHASE_FOR_ORDER[order]}", "wrong_phase", "type")
        if order != "next" and len(self._present) < bounds.MIN_PLAYERS:
            raise Refusal(f"a game needs at least {bounds.MIN_PLAYERS} players", "too_few")
        self._set_clock(self._begin_round(after=0))

    def answer(self, player: Player, round_number: int, text: str) -> None:
        puzzle = self._in_play(round_number).puzzle
        try:
            with time_limit(bounds.JUDGING_SECONDS):
                verdict = judge(text, puzzle, player.lang, solvable=True)
        except TimeLimitError:
            raise Refusal("the answer takes too long to judge: shorten it", "time_limit", "text") from None
        if player.line:
            said = {"ok": verdict.ok, "reason": verdict.reason, "message": verdict.message}
            player.line.send({"type": "verdict", "round": round_number, **said})
        if verdict.ok:
            player.score += 1
            self._end_round(player, verdict.expression)

    def give_up(self, player: Player, round_number: int) -> None:
        """The round ends early once everybody who is there has given up."""
        self._in_play(round_number)
        player.passed = True
        if all(each.passed for each in self._present):
            self._end_round()
        else:
            self._send_state()

    def _in_play(self, round_number: int) -> Dealt:
        self._last_heard = monotonic()
        if self._phase != "round" or round_number != self._round or not self._dealt:
            raise Refusal("that round is not being played", "wrong_phase", "round")
        return self._dealt

    def _draw_ahead(self) -> asyncio.Task[Dealt | Refusal]:
        """The next hand is drawn while the current one is played."""

        async def draw() -> Dealt | Refusal:
            try:
                return await self._dealer(tuple(self._played))
            except Refusal as refusal:
                return refusal

        return asyncio.create_task(draw())

    async def _begin_round(self, after: float) -> None:
        await asyncio.sleep(after)
        while isinstance(drawn := await asyncio.shield(self._upcoming), Refusal):
            self._upcoming = self._draw_ahead()
            for line in filter(None, (player.line for player in self._players)):
                line.refuse(Refusal("the next hand is slow to come, and is being drawn again", "busy"))
            await asyncio.sleep(PAUSE_SECONDS)
        self._played.append(drawn.puzzle)
        self._upcoming = self._draw_ahead()

        is_new_game = self._phase != "result"
        for player in self._players:
            player.score, player.passed = 0 if is_new_game else player.score, False
        self._round = 1 if is_new_game else self._round + 1
        self._dealt, self._outcome = drawn, None
        self._enter("round", self.settings.seconds)
        await asyncio.sleep(self.settings.seconds)
        self._end_round()

    def _end_round(self, winner: Player | None = None, answer: str | None = None) -> None:
        assert self._dealt
        self._outcome = {
            "winner": winner and winner.number,
            "answer": answer,
            "solution": self._dealt.solution,
        }
        if self._round < self.settings.rounds:
            self._set_clock(self._begin_round(after=PAUSE_SECONDS))
            self._enter("result", PAUSE_SECONDS)
        else:
            self._set_clock(None)
            self._enter("over", None)

    def _set_clock(self, next_event: Coroutine[None, None, None] | None) -> None:
        """Put something in the place of whatever was going to happen next."""
        if self._clock:
            self._clock.cancel()
        self._clock = asyncio.create_task(next_event) if next_event else None

    def _enter(self, phase: Phase, seconds: float | None) -> None:
        self._phase, self._deadline = phase, None if seconds is None else monotonic() + seconds
        self._send_state()

    # Telling the players

    def _heard_and_changed(self) -> None:
        self._last_heard = monotonic()
        self._send_state()

    def _send_state(self) -> None:
        self._states_sent += 1
        present, puzzle = self._present, self._dealt.puzzle if self._dealt else None
        state = {
            "type": "state",
            "seq": self._states_sent,
            "phase": self._phase,
            "settings": self.settings._asdict(),
            "rules": self._rules,
            "host": present[0].number if present else None,
            "players": [player.public() for player in self._players],
            "round": self._round,
            "cards": puzzle.hand if puzzle else None,
            "target": puzzle.target if puzzle else None,
            "seconds_left": round(max(self._deadline - monotonic(), 0), 2) if self._deadline else None,
            "result": self._outcome,
        }
        text = json.dumps(state)
        for line in filter(None, (player.line for player in present)):
            line.send(text)
