"""The record of a game. It is independent of connections, so disconnecting cannot change it."""

from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from pipeline.server.dealer import DealtPuzzle
from pipeline.server.limits import MAX_RECORDED_ANSWER_LENGTH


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
        efforts: An entry for each player who took part in the round, by player ID.
        scorers: The IDs of the players who solved the hand, in order. The first is the round's winner.
    """

    dealt: DealtPuzzle
    efforts: dict[int, Effort] = field(default_factory=dict)
    scorers: list[int] = field(default_factory=list)
    start_time: float = field(default_factory=monotonic)

    def record_answer(self, player_id: int, answer: str, is_right: bool) -> None:
        """Record an answer. Ignore a repeat of the previous one, and any answer after a right one."""
        effort = self.efforts[player_id]
        if effort.solved:
            return
        if is_right:
            effort.answer, effort.seconds = answer, round(monotonic() - self.start_time, 1)
            self.scorers.append(player_id)
        elif effort.answer != answer[:MAX_RECORDED_ANSWER_LENGTH]:
            effort.answer = answer[:MAX_RECORDED_ANSWER_LENGTH]
            effort.wrong_answers += 1

    def result(self) -> dict[str, Any]:
        winner = self.scorers[0] if self.scorers else None
        return {
            "winner": winner,
            "answer": self.efforts[winner].answer if winner else None,
            "solution": self.dealt.solution,
            "scorers": self.scorers,
        }


@dataclass
class GameRecord:
    """The record of one game.

    Attributes:
        names: The name of each player who took part, by player ID.
    """

    names: dict[int, str] = field(default_factory=dict)
    rounds: list[RoundRecord] = field(default_factory=list)

    def add_player(self, player_id: int, name: str) -> None:
        """Add a player to the latest round."""
        self.names[player_id] = name
        self.rounds[-1].efforts.setdefault(player_id, Effort())

    def effort_of(self, player_id: int) -> Effort:
        """Return a player's effort in the latest round."""
        return self.rounds[-1].efforts.get(player_id, Effort()) if self.rounds else Effort()

    def score_of(self, player_id: int) -> int:
        return sum(player_id in each.scorers for each in self.rounds)

    def remove_if_inactive(self, player_id: int) -> None:
        """Remove a player who never answered or passed, so that repeated joins cannot bloat the record."""
        if all(each.efforts.get(player_id, Effort()) == Effort() for each in self.rounds):
            self.names.pop(player_id, None)
            for each in self.rounds:
                each.efforts.pop(player_id, None)

    def to_json(self) -> dict[str, Any]:
        """Return the fields of the `record` message, with the players sorted by score, highest first."""
        players = [
            {"id": player_id, "name": self.names[player_id], "score": self.score_of(player_id)}
            for player_id in sorted(self.names, key=lambda player_id: -self.score_of(player_id))
        ]
        return {"players": players, "rounds": [_round_json(each) for each in self.rounds]}


def _round_json(round_record: RoundRecord) -> dict[str, Any]:
    efforts = [
        {
            "id": player_id,
            "outcome": effort.outcome,
            "seconds": effort.seconds,
            "wrong_answers": effort.wrong_answers,
            "answer": effort.answer,
        }
        for player_id, effort in round_record.efforts.items()
    ]
    hand, target, _ = round_record.dealt.puzzle
    return {"cards": hand, "target": target, **round_record.result(), "efforts": efforts}
