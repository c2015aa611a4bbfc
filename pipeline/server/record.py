"""The record of a game: what each player did in each round, and the final standings."""

from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Literal, NamedTuple

from pipeline.server.dealer import DealtPuzzle
from pipeline.server.limits import MAX_RECORDED_ANSWER_LENGTH, MAX_RECORDED_PLAYERS
from pipeline.server.players import Player

Departure = Literal["left", "removed"]


@dataclass(eq=False)
class Participant:
    """One person in a game. Someone who leaves and joins again is a new `Player`, but the same participant.

    Attributes:
        player: The person's latest seat in the room.
        departure: How they lost that seat, or None if they still have it.
    """

    player: Player
    departure: Departure | None = None


class Standing(NamedTuple):
    """A participant's place at the end of a game. Only those who finished it have a rank."""

    status: Literal["finished"] | Departure
    rank: int | None


@dataclass
class Effort:
    """What one player did in one round.

    Attributes:
        answer: The right answer, or else the latest wrong one.
        seconds: The time taken to answer correctly, or None if the player has not.
    """

    answer: str | None = None
    seconds: float | None = None
    wrong_answers: int = 0
    passed: bool = False

    @property
    def solved(self) -> bool:
        return self.seconds is not None

    @property
    def outcome(self) -> str:
        if self.solved:
            return "solved"
        return "passed" if self.passed else "wrong" if self.wrong_answers else "silent"


@dataclass
class RoundRecord:
    """The record of one round.

    Attributes:
        efforts: An entry for each participant who was in the room during the round.
        scorers: Those who solved the hand, in order. The first is the round's winner.
    """

    dealt: DealtPuzzle
    efforts: dict[Participant, Effort] = field(default_factory=dict)
    scorers: list[Participant] = field(default_factory=list)
    start_time: float = field(default_factory=monotonic)

    def result(self) -> dict[str, Any]:
        ids = [scorer.player.id for scorer in self.scorers]
        winner, answer = (ids[0], self.efforts[self.scorers[0]].answer) if ids else (None, None)
        return {"winner": winner, "answer": answer, "solution": self.dealt.solution, "scorers": ids}

    def to_json(self) -> dict[str, Any]:
        efforts = [
            {
                "id": participant.player.id,
                "outcome": effort.outcome,
                "seconds": effort.seconds,
                "wrong_answers": effort.wrong_answers,
                "answer": effort.answer,
            }
            for participant, effort in self.efforts.items()
        ]
        hand, target, _ = self.dealt.puzzle
        return {"cards": hand, "target": target, **self.result(), "efforts": efforts}


class GameRecord:
    """The record of one game. `finish` ranks the players, and every view of the outcome uses that ranking."""

    def __init__(self) -> None:
        self.rounds: list[RoundRecord] = []
        self._participants: dict[Player, Participant] = {}
        self._standings: dict[Participant, Standing] = {}

    # Joining and leaving

    def add_to_round(self, player: Player) -> None:
        """Add a player to the latest round."""
        participant = self._participants.setdefault(player, Participant(player))
        self.rounds[-1].efforts.setdefault(participant, Effort())

    def note_departure(self, player: Player, departure: Departure) -> None:
        if not (participant := self._participants.get(player)):
            return
        participant.departure = departure
        if len(self._participants) > MAX_RECORDED_PLAYERS and not (self._standings or self.score_of(player)):
            del self._participants[player]
            for each in self.rounds:
                each.efforts.pop(participant, None)

    def note_arrival(self, player: Player) -> None:
        """If a new player is someone who left this game or was removed, give them their results back.

        They are recognized by their name, or else by their key. Once the game is over, only the name counts,
        so that a winner cannot be renamed.
        """
        departed = [each for each in self._participants.values() if each.departure]
        matches = [each for each in departed if each.player.has_name(player.name)]
        if not self._standings:
            matches += [each for each in departed if each.player.has_key(player.key)]
        if matches:
            participant = self._participants[player] = self._participants.pop(matches[0].player)
            participant.player, participant.departure = player, None

    # Playing

    def effort_of(self, player: Player) -> Effort:
        """Return a player's effort in the latest round."""
        participant = self._participants.get(player)
        return self.rounds[-1].efforts.get(participant, Effort()) if participant else Effort()

    def record_answer(self, player: Player, answer: str, is_right: bool) -> None:
        """Record an answer. Ignore a blank one, a repeat of the previous one, and any after a right one."""
        latest, effort = self.rounds[-1], self.effort_of(player)
        if effort.solved or not answer.strip():
            return
        if is_right:
            effort.answer, effort.seconds = answer, round(monotonic() - latest.start_time, 1)
            latest.scorers.append(self._participants[player])
        elif effort.answer != answer[:MAX_RECORDED_ANSWER_LENGTH]:
            effort.answer = answer[:MAX_RECORDED_ANSWER_LENGTH]
            effort.wrong_answers += 1

    def score_of(self, player: Player) -> int:
        participant = self._participants.get(player)
        return sum(participant in each.scorers for each in self.rounds)

    # The outcome

    def finish(self) -> dict[str, Any]:
        """Rank the players, and return the fields of the `record` message, with the best player first."""
        scores = {each: self.score_of(player) for player, each in self._participants.items()}
        final_scores = [score for each, score in scores.items() if not each.departure]
        for each in sorted(scores, key=lambda each: (bool(each.departure), -scores[each], each.player.id)):
            rank = 1 + sum(score > scores[each] for score in final_scores)
            self._standings[each] = Standing(each.departure or "finished", None if each.departure else rank)
        players = [
            {"id": each.player.id, "name": each.player.name, "score": scores[each], **standing._asdict()}
            for each, standing in self._standings.items()
        ]
        return {"players": players, "rounds": [each.to_json() for each in self.rounds]}

    def standing_of(self, player: Player) -> Standing | None:
        """Return a player's standing, or None if the game is not over or they took no part in it."""
        participant = self._participants.get(player)
        return self._standings.get(participant) if participant else None

    @property
    def ranked_players(self) -> list[Player]:
        """The players who finished the game, including any who have left since."""
        return [each.player for each, standing in self._standings.items() if standing.rank]
