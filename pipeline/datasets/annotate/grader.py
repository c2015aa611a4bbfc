"""Judges a table's answers, and counts those that the reward functions would judge differently by default."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pipeline.checker.judge import Verdict, judge, judge_steps
from pipeline.checker.recorded import with_signs
from pipeline.datasets.annotate.fields import TableField, is_message, list_items, parse_nested
from pipeline.errors import InputError, PipelineError, quoted, setting
from pipeline.game.puzzle import Puzzle
from pipeline.solver import solve
from pipeline.tabular.table import TableBatch

ANSWER_LIST_MODES = ("steps", "each")


class AnswerGrader:
    """Judges the answers in one field of a table.

    Attributes:
        differences: The number of answers that a reward function would judge differently, keyed by the
            setting or column that causes the difference.
    """

    def __init__(
        self, answers: TableField, list_mode: str | None, lang: str, strict: bool, timeout: float | None
    ) -> None:
        self._answers, self._list_mode = answers, list_mode
        self._lang, self._strict, self._timeout = lang, strict, timeout
        self.differences = Counter[str]()

    def grade(
        self, batch: TableBatch, puzzles: Sequence[Puzzle | None], errors: dict[int, str]
    ) -> list[Verdict | None]:
        """Return each row's verdict. A cell that is not a single answer is recorded in `errors` instead.

        In "each" mode, the batch's last column is the answer index, which is None for an empty list.
        """
        verdicts: list[Verdict | None] = [None] * len(batch)
        cell_errors = self._answers.spreadsheet_errors(batch, is_answer=True)
        for index, (cell, puzzle) in enumerate(zip(self._answers.cells(batch), puzzles, strict=True)):
            try:
                if puzzle and index in cell_errors:
                    raise InputError(cell_errors[index])
                if puzzle and (self._list_mode != "each" or batch.columns[-1][index]):
                    verdicts[index] = self._judge_cell(cell, puzzle)
            except PipelineError as error:
                errors[index] = f"answer: {error}"
        return verdicts

    def _judge_cell(self, cell: object, puzzle: Puzzle) -> Verdict:
        """Judge one cell. A list with a single item is treated as that item."""
        items = list_items(cell)
        if items is None:
            return self._judge_reply(_extract_reply(cell), puzzle)
        if len(items) <= 1:
            return self._judge_cell(items[0] if items else None, puzzle)
        if not self._list_mode:
            steps, each = (setting("answer_lists", mode) for mode in ANSWER_LIST_MODES)
            raise InputError(
                f"the cell holds a list of {len(items)}: give {steps} if they are the steps of one answer, "
                f"or {each} if they are several answers"
            )
        return judge_steps(["" if item is None else str(item) for item in items], puzzle, self._lang)

    def _judge_reply(self, reply: object, puzzle: Puzzle) -> Verdict:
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
            correctly_unsolvable = verdict.ok and verdict.expression is None
            self.differences["strict"] += (
                judge(reply, puzzle, "en", not correctly_unsolvable, True).ok != verdict.ok
            )
        return verdict


def _extract_reply(cell: object) -> Any:
    """Return a cell as text or chat messages, the two forms that the checker accepts."""
    value = parse_nested(cell)
    if is_message(value) or isinstance(value, list | tuple | np.ndarray):
        return value
    if isinstance(cell, Mapping):
        raise InputError(
            f"the cell holds the fields {quoted(list(cell))}: "
            f"add a dot and the answer's field to {setting('answer_column')}"
        )
    return "" if cell is None else str(cell)
