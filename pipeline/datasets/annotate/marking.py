"""Judges the answers of a table, and counts those on which the rewards' defaults would differ."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pipeline.checker.judge import Verdict, judge, judge_steps
from pipeline.checker.recorded import with_signs
from pipeline.datasets.annotate.cells import TableField, is_message, items_in, unpacked
from pipeline.errors import InputError, PipelineError, quoted, setting
from pipeline.game.puzzle import Puzzle
from pipeline.tabular.table import TableBatch

ANSWER_LISTS = ("steps", "each")


class Marker:
    """
    Attributes:
        differences: The answers that a reward would judge otherwise, by the setting or column at fault.
    """

    def __init__(
        self, answers: TableField, lists: str | None, lang: str, strict: bool, timeout: float | None
    ) -> None:
        self._answers, self._lists, self._lang, self._strict, self._timeout = (
            answers,
            lists,
            lang,
            strict,
            timeout,
        )
        self.differences = Counter[str]()

    def verdicts(
        self, batch: TableBatch, puzzles: Sequence[Puzzle | None], errors: dict[int, str]
    ) -> list[Verdict | None]:
        """A cell that does not hold one answer adds to the errors. A spread table ends with its indexes."""
        verdicts: list[Verdict | None] = [None] * len(batch)
        doubts = self._answers.doubts(batch, is_answer=True)
        for place, (cell, puzzle) in enumerate(zip(self._answers.cells(batch), puzzles, strict=True)):
            try:
                if puzzle and place in doubts:
                    raise InputError(doubts[place])
                if puzzle and (self._lists != "each" or batch.columns[-1][place]):
                    verdicts[place] = self._verdict(cell, puzzle)
            except PipelineError as error:
                errors[place] = f"answer: {error}"
        return verdicts

    def _verdict(self, cell: object, puzzle: Puzzle) -> Verdict:
        """A list of one answer is that answer."""
        items = items_in(cell)
        if items is None:
            return self._judged(_reply_in(cell), puzzle)
        if len(items) <= 1:
            return self._verdict(items[0] if items else None, puzzle)
        if not self._lists:
            steps, each = (setting("answer_lists", reading) for reading in ANSWER_LISTS)
            raise InputError(
                f"the cell holds a list of {len(items)}: give {steps} if they are the steps of one answer, "
                f"or {each} if they are several answers"
            )
        return judge_steps(["" if item is None else str(item) for item in items], puzzle, self._lang)

    def _judged(self, reply: object, puzzle: Puzzle) -> Verdict:
        def is_solvable() -> bool:
            solvable = solve(*puzzle, self._timeout).solvable
            self.differences["solvable"] += not solvable
            return solvable

        verdict = judge(reply, puzzle, self._lang, is_solvable, self._strict)
        if verdict.reason == "operator_not_allowed" and (rules := with_signs(puzzle.rules)) != puzzle.rules:
            self.differences["signs"] += judge(
                reply, puzzle._replace(rules=rules), "en", None, self._strict
            ).ok
        if not self._strict and (verdict.ok or "boxed" in str(reply)):
            gave_up_rightly = verdict.ok and verdict.expression is None
            self.differences["strict"] += (
                judge(reply, puzzle, "en", not gave_up_rightly, True).ok != verdict.ok
            )
        return verdict


def _reply_in(cell: object) -> Any:
    """Text or chat messages, as the checker takes them."""
    value = unpacked(cell)
    if is_message(value) or isinstance(value, list | tuple | np.ndarray):
        return value
    if isinstance(cell, Mapping):
        raise InputError(
            f"the cell holds the fields {quoted(list(cell))}: "
            f"add a dot and the one that has the answer to {setting('answer_column')}"
        )
    return "" if cell is None else str(cell)
