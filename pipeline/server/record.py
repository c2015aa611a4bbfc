"""The record of a game, and its export to Excel. It is independent of connections, which cannot change it."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from xlsxwriter import Workbook

from pipeline.locales import CATALOGUES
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
        answer = self.efforts[winner].answer if winner else None
        return {"winner": winner, "answer": answer, "solution": self.dealt.solution, "scorers": self.scorers}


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
        ids = sorted(self.names, key=lambda player_id: -self.score_of(player_id))
        players = [{"id": each, "name": self.names[each], "score": self.score_of(each)} for each in ids]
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


COLUMN_WIDTH = 18


def build_workbook(record: Mapping[str, Any], lang: str) -> bytes:
    """Convert the result of `GameRecord.to_json` to .xlsx. Unlike CSV, that keeps a name like =1+1 text."""
    labels, file = CATALOGUES[lang].VERSUS, io.BytesIO()
    sheets = {"by_player": _rows_by_player(record, labels), "by_answer": _rows_by_answer(record, labels)}
    with Workbook(file, {"in_memory": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(labels[title])
            for row_index, row in enumerate(rows):
                for column, cell in enumerate(row):
                    (sheet.write_string if isinstance(cell, str) else sheet.write)(row_index, column, cell)
            sheet.set_column(0, sheet.dim_colmax, COLUMN_WIDTH)
            sheet.freeze_panes(1, 1)
    return file.getvalue()


def _puzzle_text(round_record: Mapping[str, Any]) -> str:
    return f"{' '.join(map(str, round_record['cards']))} → {round_record['target']}"


def _rows_by_player(record: Mapping[str, Any], labels: Mapping[str, str]) -> Iterator[list[Any]]:
    """Yield a header and a row per player. A round's cell has the seconds to solve, or else the outcome."""
    yield [labels["name"], labels["points"], *map(_puzzle_text, record["rounds"])]
    columns = [
        {
            effort["id"]: effort["seconds"] if effort["outcome"] == "solved" else labels[effort["outcome"]]
            for effort in round_record["efforts"]
        }
        for round_record in record["rounds"]
    ]
    for player in record["players"]:
        yield [player["name"], player["score"], *(column.get(player["id"]) for column in columns)]


def _rows_by_answer(record: Mapping[str, Any], labels: Mapping[str, str]) -> Iterator[list[Any]]:
    headings = ("name", "round_number", "puzzle", "outcome", "seconds_taken", "wrong_answers", "last_answer")
    yield [labels[heading] for heading in headings]
    names = {player["id"]: player["name"] for player in record["players"]}
    for number, round_record in enumerate(record["rounds"], 1):
        for effort in round_record["efforts"]:
            details = (effort[key] for key in ("seconds", "wrong_answers", "answer"))
            outcome = labels[effort["outcome"]]
            yield [names[effort["id"]], number, _puzzle_text(round_record), outcome, *details]
