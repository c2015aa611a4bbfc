"""What happened in a game. It knows nothing of connections, so nobody's coming or going can change it."""

from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from pipeline.server.bounds import MAX_KEPT_ANSWER
from pipeline.server.dealing import Dealt


@dataclass
class Effort:
    """What one player did in one round.

    Attributes:
        answer: The right answer, or else the latest wrong one.
        seconds: How long the right answer took. None without one.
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
    """
    Attributes:
        efforts: Those of the players who had a seat during the round, by their numbers.
        scorers: The players who solved the hand, in order. The first is the round's winner.
    """

    dealt: Dealt
    efforts: dict[int, Effort] = field(default_factory=dict)
    scorers: list[int] = field(default_factory=list)
    began: float = field(default_factory=monotonic)

    def note_answer(self, number: int, answer: str, is_right: bool) -> None:
        """An answer that comes twice counts once, and none counts after a right one."""
        effort = self.efforts[number]
        if effort.solved:
            return
        if is_right:
            effort.answer, effort.seconds = answer, round(monotonic() - self.began, 1)
            self.scorers.append(number)
        elif effort.answer != answer[:MAX_KEPT_ANSWER]:
            effort.answer = answer[:MAX_KEPT_ANSWER]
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
    """
    Attributes:
        names: Those of all who took part, by their numbers.
    """

    names: dict[int, str] = field(default_factory=dict)
    rounds: list[RoundRecord] = field(default_factory=list)

    def enter(self, number: int, name: str) -> None:
        """A player takes part in the latest round."""
        self.names[number] = name
        self.rounds[-1].efforts.setdefault(number, Effort())

    def effort_of(self, number: int) -> Effort:
        """What a player has done in the latest round."""
        return self.rounds[-1].efforts.get(number, Effort()) if self.rounds else Effort()

    def score_of(self, number: int) -> int:
        return sum(number in each.scorers for each in self.rounds)

    def forget_if_idle(self, number: int) -> None:
        """Somebody who only looked in gets no row, so that coming and going cannot swell the record."""
        if all(each.efforts.get(number, Effort()) == Effort() for each in self.rounds):
            self.names.pop(number, None)
            for each in self.rounds:
                each.efforts.pop(number, None)

    def written(self) -> dict[str, Any]:
        """The fields of the message `record`. The players go by their scores, highest first."""
        players = [
            {"id": number, "name": self.names[number], "score": self.score_of(number)}
            for number in sorted(self.names, key=lambda number: -self.score_of(number))
        ]
        return {"players": players, "rounds": [_written_round(each) for each in self.rounds]}


def _written_round(played: RoundRecord) -> dict[str, Any]:
    efforts = [
        {
            "id": number,
            "outcome": effort.outcome,
            "seconds": effort.seconds,
            "wrong_answers": effort.wrong_answers,
            "answer": effort.answer,
        }
        for number, effort in played.efforts.items()
    ]
    hand, target, _ = played.dealt.puzzle
    return {"cards": hand, "target": target, **played.result(), "efforts": efforts}
