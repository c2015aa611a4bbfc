"""One room, and how its game goes on. `players` has who is in it, and `record` what they have done.

A room goes from "lobby" to "round", then through "result" to each later "round", and at last to "over".
After every change, each player is sent the whole state. So whoever comes back needs only the latest one.
No change waits for anything part-way through, and that is why two right answers cannot both win.
"""

import asyncio
import json
from base64 import b64encode
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Coroutine
from time import monotonic
from typing import Literal, NamedTuple

from pipeline.checker.judge import Verdict, judge
from pipeline.clock import time_limit
from pipeline.errors import TimeLimitError
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.server import bounds
from pipeline.server.dealing import Dealt
from pipeline.server.players import Line, Player, Seats
from pipeline.server.record import GameRecord, RoundRecord
from pipeline.server.refusals import Refusal
from pipeline.server.workbook import workbook_of

PAUSE_SECONDS = 8
"""The result of a round is shown for this long, unless the host goes on sooner."""

RELOAD_SECONDS = 5
"""A round that waits only for a player whose connection has closed goes on for this long."""

Phase = Literal["lobby", "round", "result", "over"]

Dealer = Callable[[Collection[Puzzle]], Awaitable[Dealt]]
"""It draws a puzzle, and is given the ones that were played lately."""

_PHASE_FOR_ORDER = {"start": "lobby", "next": "result", "rematch": "over"}


class RoomSettings(NamedTuple):
    game: str
    level: str
    rounds: int
    seconds: int
    scoring: str
    watch: bool


class Room:
    def __init__(self, code: str, settings: RoomSettings, rules: Rules, dealer: Dealer) -> None:
        self.code, self.settings, self._dealer = code, settings, dealer
        self._rules = rules.written()
        self.seats = Seats(first_watches=settings.watch)
        self._phase: Phase = "lobby"
        self._states_sent = 0
        self._last_heard = monotonic()

        self._game = GameRecord()
        self._deadline: float | None = None
        self._clock: asyncio.Task[None] | None = None

        self._games_finished = 0
        self._last_game: GameRecord | None = None
        self._finalists: list[Player] = []  # those who had a seat when it ended

        self._played: deque[Puzzle] = deque(maxlen=2 * bounds.MAX_ROUNDS)
        self._upcoming = self._draw_ahead()

    # Coming and going

    def admit(self, name: str, key: str | None = None) -> Player:
        if player := self.seats.held_by(name, key):
            return player
        if spare := self.seats.to_make_room(self._game.score_of):
            self.remove(spare)
        player = self.seats.add(name, key)
        if self._phase == "round":
            self._game.enter(player.number, player.name)
        return player

    def connect(self, player: Player, line: Line, lang: str) -> None:
        player.hang_up(Refusal("this player has connected from somewhere else", "replaced"))
        player.line, player.lang = line, lang
        line.send({"type": "welcome", "code": self.code, "id": player.number, "token": player.token})
        self._last_heard = monotonic()
        self._send_state()

    def disconnect(self, player: Player, line: Line) -> None:
        if player.line is line:
            player.line = None
            self._last_heard = monotonic()
            self._send_state()
            asyncio.get_running_loop().call_later(RELOAD_SECONDS, self._end_round_if_done)

    def remove(self, player: Player, reason: Refusal | None = None) -> None:
        self.seats.remove(player)
        player.hang_up(reason)
        if self._phase in ("round", "result"):
            self._game.forget_if_idle(player.number)
        self._changed()

    def send_away(self, host: Player, number: int) -> None:
        """The host removes a player. One who has gone already is no error."""
        self._check_host(host)
        if player := next((player for player in self.seats if player.number == number), None):
            if player.number <= host.number:
                raise Refusal("a host can remove only those who joined later", "not_host", "id")
            self.remove(player, Refusal("the host has removed this player", "removed"))

    def is_idle(self, now: float) -> bool:
        limit = bounds.SILENT_ROOM_SECONDS if self.seats.present else bounds.EMPTY_ROOM_SECONDS
        return not self.seats or now - self._last_heard > limit

    def close(self) -> None:
        for task in filter(None, (self._clock, self._upcoming)):
            task.cancel()
        for player in self.seats:
            player.hang_up(Refusal("the room was idle, and has been closed", "no_room", "code"))

    def _check_host(self, player: Player) -> None:
        self._last_heard = monotonic()
        if player is not self.seats.host:
            raise Refusal("only the host can do that", "not_host", "type")

    # Playing

    async def first_hand_drawn(self) -> None:
        """Wait until the game is known to have a hand to play. It raises a `Refusal` if it has none."""
        if isinstance(drawn := await asyncio.shield(self._upcoming), Refusal):
            raise drawn

    def go_on(self, player: Player, order: str) -> None:
        """Carry out the host's "start", "next" or "rematch"."""
        self._check_host(player)
        if self._phase != _PHASE_FOR_ORDER[order]:
            raise Refusal(f"{order} is for the phase {_PHASE_FOR_ORDER[order]}", "wrong_phase", "type")
        if order != "next" and len(self.seats.present) < bounds.MIN_PLAYERS:
            raise Refusal(f"a game needs at least {bounds.MIN_PLAYERS} players", "too_few")
        self._set_clock(self._begin_round(after=0))

    def answer(self, player: Player, round_number: int, text: str) -> None:
        """An answer to the round that has just ended is judged too, but scores nothing."""
        self._check_round(player, round_number, ["round", "result", "over"])
        verdict = self._judged(text, player.lang)
        if self._phase != "round" and not self._game.effort_of(player.number).solved:
            player.refuse(_not_in_play(), was_right=verdict.ok)
            return
        said = {"ok": verdict.ok, "reason": verdict.reason, "message": verdict.message}
        player.send({"type": "verdict", "round": round_number, **said})
        kept = verdict.ok and verdict.expression  # everyone sees a right answer, so it loses any other words
        self._game.rounds[-1].note_answer(player.number, kept or text, verdict.ok)
        if verdict.ok and self._phase == "round":
            self._changed()

    def give_up(self, player: Player, round_number: int) -> None:
        self._check_round(player, round_number, ["round"])
        self._game.effort_of(player.number).passed = True
        self._changed()

    def _check_round(self, player: Player, round_number: int, phases: Collection[Phase]) -> None:
        self._last_heard = monotonic()
        if self._phase not in phases or round_number != len(self._game.rounds):
            raise _not_in_play()
        if player.watching:
            raise Refusal("this host watches, and does not play", "watching", "type")

    def _judged(self, text: str, lang: str) -> Verdict:
        try:
            with time_limit(bounds.JUDGING_SECONDS):
                return judge(text, self._game.rounds[-1].dealt.puzzle, lang, solvable=True)
        except TimeLimitError:
            raise Refusal("the answer takes too long to judge: shorten it", "time_limit", "text") from None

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
            slow = Refusal("the next hand is slow to come, and is being drawn again", "busy")
            for player in self.seats:
                player.refuse(slow)
            await asyncio.sleep(PAUSE_SECONDS)
        self._played.append(drawn.puzzle)
        self._upcoming = self._draw_ahead()

        if self._phase != "result":
            self._game = GameRecord()
        self._game.rounds.append(RoundRecord(drawn))
        for player in self.seats.playing:
            self._game.enter(player.number, player.name)
        self._enter("round", self.settings.seconds)
        await asyncio.sleep(self.settings.seconds)
        self._end_round()

    def _end_round_if_done(self) -> bool:
        """End the round if it is won, or if everybody who is there has solved the hand or passed."""
        if self._phase != "round":
            return False
        efforts = [self._game.effort_of(player.number) for player in self.seats.playing if player.line]
        is_won = self.settings.scoring == "first" and self._game.rounds[-1].scorers
        if is_won or (efforts and all(effort.solved or effort.passed for effort in efforts)):
            self._end_round()
        return self._phase != "round"

    def _end_round(self) -> None:
        if len(self._game.rounds) < self.settings.rounds:
            self._set_clock(self._begin_round(after=PAUSE_SECONDS))
            self._enter("result", PAUSE_SECONDS)
        else:
            self._set_clock(None)
            self._last_game, self._finalists = self._game, list(self.seats)
            self._games_finished += 1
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

    def send_record(self, host: Player) -> None:
        """The last game that was finished, whatever has begun since."""
        self._check_host(host)
        if not self._last_game:
            raise Refusal("no game has been finished yet", "wrong_phase", "type")
        record = self._last_game.written()
        workbook = b64encode(workbook_of(record, host.lang)).decode()
        host.send({"type": "record", "game": self._games_finished, **record, "xlsx": workbook})

    def _changed(self) -> None:
        self._last_heard = monotonic()
        if not self._end_round_if_done():
            self._send_state()

    def _send_state(self) -> None:
        self._states_sent += 1
        latest, host = self._game.rounds[-1] if self._game.rounds else None, self.seats.host
        shown = dict.fromkeys([*(self._finalists if self._phase == "over" else ()), *self.seats])
        state = {
            "type": "state",
            "seq": self._states_sent,
            "phase": self._phase,
            "settings": self.settings._asdict(),
            "rules": self._rules,
            "host": host and host.number,
            "players": [self._written_player(player) for player in shown],
            "round": len(self._game.rounds),
            "cards": latest and latest.dealt.puzzle.hand,
            "target": latest and latest.dealt.puzzle.target,
            "seconds_left": round(max(self._deadline - monotonic(), 0), 2) if self._deadline else None,
            "result": latest.result() if latest and self._phase != "round" else None,
            "games_finished": self._games_finished,
        }
        text = json.dumps(state)
        for player in self.seats:
            player.send(text)

    def _written_player(self, player: Player) -> dict[str, object]:
        effort = self._game.effort_of(player.number)
        return {
            "id": player.number,
            "name": player.name,
            "score": self._game.score_of(player.number),
            "connected": player.line is not None,
            "passed": effort.passed,
            "solved": effort.solved,
            "watching": player.watching,
        }


def _not_in_play() -> Refusal:
    return Refusal("that round is not being played", "wrong_phase", "round")
