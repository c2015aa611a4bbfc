"""The state machine of one room. `players` tracks who is in it, and `record` what they have done.

The phases are "lobby", then "round", with "result" between rounds, and finally "over".
After every change, each player is sent the full state, so a player who reconnects needs only the latest one.
No state change contains an `await`, so changes are atomic and two right answers cannot both win.
"""

import asyncio
import json
from base64 import b64encode
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Coroutine
from time import monotonic
from typing import Any, Literal, NamedTuple

from pipeline.checker.judge import Verdict, judge
from pipeline.clock import time_limit
from pipeline.errors import TimeLimitError
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.server import limits
from pipeline.server.dealer import DealtPuzzle
from pipeline.server.errors import RequestError
from pipeline.server.players import Player, Roster, SendQueue
from pipeline.server.record import Departure, GameRecord, RoundRecord
from pipeline.server.workbook import build_workbook

PAUSE_SECONDS = 8
"""How long a round's result is shown, unless the host advances sooner."""

RECONNECT_SECONDS = 5
"""How long a round still waits for a player who has disconnected, and may only be reloading the page."""

Phase = Literal["lobby", "round", "result", "over"]

Dealer = Callable[[Collection[Puzzle]], Awaitable[DealtPuzzle]]
"""A function that deals a puzzle, given the recently played ones to avoid."""

_PHASE_FOR_COMMAND = {"start": "lobby", "next": "result", "rematch": "over"}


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
        self._rules = rules.to_config()
        self.roster = Roster(creator_watches=settings.watch)
        self._phase: Phase = "lobby"
        self._states_sent = 0
        self._last_activity = monotonic()

        self._game = GameRecord()
        self._deadline: float | None = None
        self._timer: asyncio.Task[None] | None = None

        self._games_finished = 0
        self._last_record: dict[str, Any] | None = None

        self._recent_puzzles: deque[Puzzle] = deque(maxlen=2 * limits.MAX_ROUNDS)
        self._next_deal = self._prefetch_deal()

    # Joining and leaving

    def admit(self, name: str, key: str | None = None) -> Player:
        if player := self.roster.find_returning(name, key):
            return player
        if evicted := self.roster.player_to_evict(self._game.score_of):
            self.remove(evicted)
        player = self.roster.add(name, key)
        self._game.note_arrival(player)
        if self._phase == "round":
            self._game.add_to_round(player)
        return player

    def connect(self, player: Player, send_queue: SendQueue, lang: str) -> None:
        player.close_connection(RequestError("this player has connected from somewhere else", "replaced"))
        player.send_queue, player.lang = send_queue, lang
        send_queue.send({"type": "welcome", "code": self.code, "id": player.id, "token": player.token})
        self._last_activity = monotonic()
        self._send_state()

    def disconnect(self, player: Player, send_queue: SendQueue) -> None:
        if player.send_queue is send_queue:
            player.send_queue = None
            self._last_activity = monotonic()
            self._send_state()
            if player.reconnect_timer:
                player.reconnect_timer.cancel()
            loop = asyncio.get_running_loop()
            player.reconnect_timer = loop.call_later(RECONNECT_SECONDS, self._stop_waiting_for, player)

    def _stop_waiting_for(self, player: Player) -> None:
        player.reconnect_timer = None
        self._end_round_if_done()

    def remove(self, player: Player, departure: Departure = "left") -> None:
        self.roster.remove(player)
        notice = RequestError("the host has removed this player", "removed")
        player.close_connection(notice if departure == "removed" else None)
        self._game.note_departure(player, departure)
        self._on_change()

    def kick(self, host: Player, player_id: int) -> None:
        """Remove a player at the host's request. Do nothing if that player has already left."""
        self._require_host(host)
        if player := next((player for player in self.roster if player.id == player_id), None):
            if player.id <= host.id:
                raise RequestError("a host can remove only those who joined later", "not_host", "id")
            self.remove(player, "removed")

    def is_idle(self, now: float) -> bool:
        limit = limits.INACTIVE_ROOM_SECONDS if self.roster.connected else limits.EMPTY_ROOM_SECONDS
        return not self.roster or now - self._last_activity > limit

    def close(self) -> None:
        for task in filter(None, (self._timer, self._next_deal)):
            task.cancel()
        for player in self.roster:
            player.close_connection(RequestError("the room was idle, and has been closed", "no_room", "code"))

    def _require_host(self, player: Player) -> None:
        self._last_activity = monotonic()
        if player is not self.roster.host:
            raise RequestError("only the host can do that", "not_host", "type")

    # Playing

    async def wait_for_first_hand(self) -> None:
        """Wait until the first hand is dealt. Raise `RequestError` if dealing fails."""
        if isinstance(dealt := await asyncio.shield(self._next_deal), RequestError):
            raise dealt

    def advance(self, player: Player, command: str) -> None:
        """Run the host's command: "start", "next" or "rematch"."""
        self._require_host(player)
        if self._phase != (phase := _PHASE_FOR_COMMAND[command]):
            raise RequestError(f"{command} is for the phase {phase}", "wrong_phase", "type")
        if command != "next" and len(self.roster.connected) < limits.MIN_PLAYERS:
            raise RequestError(f"a game needs at least {limits.MIN_PLAYERS} players", "too_few")
        self._set_timer(self._begin_round(delay=0))

    def skip_round(self, host: Player, round_number: int) -> None:
        self._require_host(host)
        self._require_round(round_number, ["round"])
        self._end_round()

    def finish_game(self, host: Player) -> None:
        """End the game now. A round that is being played counts, with the answers given so far."""
        self._require_host(host)
        if self._phase not in ("round", "result"):
            raise RequestError("no game is being played", "wrong_phase", "type")
        self._end_game()

    def answer(self, player: Player, round_number: int, text: str) -> None:
        """Judge and record an answer. An answer to the round that has just ended is judged but not scored."""
        self._require_round(round_number, ["round", "result", "over"])
        _require_playing(player)
        verdict = self._judge(text, player.lang)
        if self._phase != "round" and not self._game.effort_of(player).solved:
            player.send_error(_wrong_round_error(), was_right=verdict.ok)
            return
        fields = {"ok": verdict.ok, "reason": verdict.reason, "message": verdict.message}
        player.send({"type": "verdict", "round": round_number, **fields})
        # Everyone sees a right answer, so record only its expression, without any surrounding text.
        expression = verdict.expression if verdict.ok else None
        self._game.record_answer(player, expression or text, verdict.ok)
        if verdict.ok and self._phase == "round":
            self._on_change()

    def pass_round(self, player: Player, round_number: int) -> None:
        self._require_round(round_number, ["round"])
        _require_playing(player)
        self._game.effort_of(player).passed = True
        self._on_change()

    def _require_round(self, round_number: int, phases: Collection[Phase]) -> None:
        self._last_activity = monotonic()
        if self._phase not in phases or round_number != len(self._game.rounds):
            raise _wrong_round_error()

    def _judge(self, text: str, lang: str) -> Verdict:
        try:
            with time_limit(limits.MAX_JUDGING_SECONDS):
                return judge(text, self._game.rounds[-1].dealt.puzzle, lang, solvable=True)
        except TimeLimitError:
            message = "the answer takes too long to judge: shorten it"
            raise RequestError(message, "time_limit", "text") from None

    def _prefetch_deal(self) -> asyncio.Task[DealtPuzzle | RequestError]:
        """Start dealing the next hand in the background, while the current one is played."""

        async def deal() -> DealtPuzzle | RequestError:
            try:
                return await self._dealer(tuple(self._recent_puzzles))
            except RequestError as error:
                return error

        return asyncio.create_task(deal())

    async def _begin_round(self, delay: float) -> None:
        await asyncio.sleep(delay)
        while isinstance(dealt := await asyncio.shield(self._next_deal), RequestError):
            self._next_deal = self._prefetch_deal()
            notice = RequestError("the next hand is slow to come, and is being drawn again", "busy")
            for player in self.roster:
                player.send_error(notice)
            await asyncio.sleep(PAUSE_SECONDS)
        self._recent_puzzles.append(dealt.puzzle)
        self._next_deal = self._prefetch_deal()

        if self._phase != "result":
            self._game = GameRecord()
        self._game.rounds.append(RoundRecord(dealt))
        for player in self.roster.playing:
            self._game.add_to_round(player)
        self._enter_phase("round", self.settings.seconds)
        await asyncio.sleep(self.settings.seconds)
        self._end_round()

    def _end_round_if_done(self) -> bool:
        """End the round if it is won or everyone present is done. Return whether this ended it."""
        if self._phase != "round":
            return False
        present = [player for player in self.roster.playing if player.is_connected or player.reconnect_timer]
        efforts = [self._game.effort_of(player) for player in present]
        is_won = self.settings.scoring == "first" and self._game.rounds[-1].scorers
        if is_won or (efforts and all(effort.solved or effort.passed for effort in efforts)):
            self._end_round()
        return self._phase != "round"

    def _end_round(self) -> None:
        if len(self._game.rounds) < self.settings.rounds:
            self._set_timer(self._begin_round(delay=PAUSE_SECONDS))
            self._enter_phase("result", PAUSE_SECONDS)
        else:
            self._end_game()

    def _end_game(self) -> None:
        self._set_timer(None)
        self._last_record = self._game.finish()
        self._games_finished += 1
        self._enter_phase("over", None)

    def _set_timer(self, next_event: Coroutine[None, None, None] | None) -> None:
        """Schedule the next phase change, cancelling any that is pending."""
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.create_task(next_event) if next_event else None

    def _enter_phase(self, phase: Phase, seconds: float | None) -> None:
        self._phase, self._deadline = phase, None if seconds is None else monotonic() + seconds
        self._send_state()

    # Messages to the players

    def send_record(self, host: Player) -> None:
        """Send the host the record of the last finished game, even if another game has started."""
        self._require_host(host)
        if not (record := self._last_record):
            raise RequestError("no game has been finished yet", "wrong_phase", "type")
        workbook = b64encode(build_workbook(record, host.lang)).decode()
        host.send({"type": "record", "game": self._games_finished, **record, "xlsx": workbook})

    def _on_change(self) -> None:
        self._last_activity = monotonic()
        if not self._end_round_if_done():
            self._send_state()

    def _send_state(self) -> None:
        self._states_sent += 1
        latest, host = self._game.rounds[-1] if self._game.rounds else None, self.roster.host
        listed = sorted({*self.roster, *self._game.ranked_players}, key=lambda player: player.id)
        state = {
            "type": "state",
            "seq": self._states_sent,
            "phase": self._phase,
            "settings": self.settings._asdict(),
            "rules": self._rules,
            "host": host and host.id,
            "players": [self._player_json(player) for player in listed],
            "round": len(self._game.rounds),
            "cards": latest and latest.dealt.puzzle.hand,
            "target": latest and latest.dealt.puzzle.target,
            "seconds_left": round(max(self._deadline - monotonic(), 0), 2) if self._deadline else None,
            "result": latest.result() if latest and self._phase != "round" else None,
            "games_finished": self._games_finished,
        }
        text = json.dumps(state)
        for player in self.roster:
            player.send(text)

    def _player_json(self, player: Player) -> dict[str, object]:
        effort, standing = self._game.effort_of(player), self._game.standing_of(player)
        return {
            "id": player.id,
            "name": player.name,
            "score": self._game.score_of(player),
            "connected": player.is_connected,
            "passed": effort.passed,
            "solved": effort.solved,
            "watching": player.watching,
            "status": standing and standing.status,
            "rank": standing and standing.rank,
        }


def _require_playing(player: Player) -> None:
    if player.watching:
        raise RequestError("this host watches, and does not play", "watching", "type")


def _wrong_round_error() -> RequestError:
    return RequestError("that round is not being played", "wrong_phase", "round")
