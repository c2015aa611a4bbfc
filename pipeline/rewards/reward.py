"""Turns the checker's verdict on a reply into a score."""

import json
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, fields
from math import inf, isnan, nextafter
from numbers import Real
from typing import Any

from pipeline.checker.judge import judge
from pipeline.checker.recorded import recorded_rules, with_signs
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Number
from pipeline.game.puzzle import CLASSIC_TARGET, Puzzle
from pipeline.game.rules import RULES, Rules, checked_rules

NO_ANSWER = ("syntax", "too_long")
"""The reasons which mean that a reply has no well-formed answer."""

CARD_NAMES = ("nums", "numbers")
ROW_NAMES = (*CARD_NAMES, "target", "rules", "solvable")


@dataclass(frozen=True)
class Reward:
    """A reward with rules and scores of its own. Give a trainer its method `trl` or `verl`.

    Attributes:
        rules: By default, those that the dataset records under `rules`, or else the classic ones. A minus
            sign on its own is then allowed too, wherever a step may be negative.
        right, wrong, missing: The scores for a right answer, for a well-formed wrong one, and for none.
        strict: Whether the answer must be in the last `<answer>` tag or box.
        near: A legal answer that misses the target by some distance gets `near / (1 + distance)` more.
    """

    rules: Rules | None = None
    right: float = 1.0
    wrong: float = 0.1
    missing: float = 0.0
    strict: bool = True
    near: float = 0.0

    def __post_init__(self) -> None:
        if self.rules is not None:
            checked_rules(self.rules)
        if self.near and not (
            isinstance(self.near, Real) and self.near > 0 and self.wrong + self.near <= self.right
        ):
            fix = f"give 0 to {self.right - self.wrong:g}, so that a miss scores less than a right answer"
            raise InputError(f"near is {quoted(self.near)}: {fix}", field="near")

    def trl(
        self,
        completions: Sequence[Any],
        nums: Sequence[Any] | None = None,
        target: Sequence[Number] | None = None,
        **columns: Any,
    ) -> list[float | None]:
        """A score for each completion, which is text or chat messages. The rest are dataset columns.

        A row with no cards is of some other task. It gets None, which TRL leaves out.
        """
        columns |= {"nums": nums, "target": target}
        columns = {name: columns[name] for name in ROW_NAMES if columns.get(name) is not None}
        if columns.keys().isdisjoint(CARD_NAMES):
            raise InputError("the dataset has no cards: give it the column nums", "missing", "nums")
        if any(len(column) != len(completions) for column in columns.values()):
            raise InputError(
                "completions, nums and target differ in length: give one of each for a row", "conflict"
            )
        rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
        return [
            None if _cards_in(row) is None else self._score(reply, row)
            for reply, row in zip(completions, rows, strict=True)
        ]

    def verl(
        self, data_source: Any, solution_str: Any, ground_truth: Any, extra_info: Any = None, **others: Any
    ) -> float:
        """The score of one reply. `ground_truth` has `numbers` (or `nums`) and `target`, and may be JSON."""
        return self._score(solution_str, _as_mapping(ground_truth, "ground_truth"))

    def _score(self, reply: object, row: Mapping[str, Any]) -> float:
        rules = self.rules or with_signs(recorded_rules(row.get("rules")) or Rules())
        target, solvable = _cell(row, "target"), _cell(row, "solvable")
        puzzle = Puzzle.read(_cards_in(row), CLASSIC_TARGET if target is None else target, rules)
        verdict = judge(reply, puzzle, "en", None if solvable is None else bool(solvable), self.strict)
        if self.near and verdict.reason == "wrong_value" and (value := verdict.value) is not None:
            score = self.wrong + self.near * float(1 / (1 + abs(value - puzzle.target)))
            return min(score, nextafter(self.right, -inf))  # a tiny distance would round to none
        return float(
            self.right if verdict.ok else self.missing if verdict.reason in NO_ANSWER else self.wrong
        )


def _cell(row: Mapping[str, Any], name: str) -> Any:
    """None if it is missing. Where sources are merged, Arrow has None in such a cell, and pandas NaN."""
    cell = row.get(name)
    return None if isinstance(cell, float) and isnan(cell) else cell


def _cards_in(row: Mapping[str, Any]) -> Any:
    cells = (_cell(row, name) for name in CARD_NAMES)
    return next(
        (cell for cell in cells if cell is not None and (not isinstance(cell, Sized) or len(cell))), None
    )


def _rules_of(written: Mapping[str, Any]) -> Rules:
    if any(value is not None and name not in RULES for name, value in written.items()):
        raise InputError(f"the rules are {quoted(written)}: one of them is unknown", field="rules")
    return recorded_rules(written) or Rules()


def _as_mapping(given: object, field: str) -> Mapping[str, Any]:
    try:
        mapping = json.loads(given) if isinstance(given, str) else given
    except ValueError:
        mapping = None
    if not isinstance(mapping, Mapping):
        raise InputError(f"{field} is {quoted(given)}: give a dict, or its JSON", field=field)
    return mapping


def trl_reward(
    completions: Sequence[Any],
    nums: Sequence[Any] | None = None,
    target: Sequence[Number] | None = None,
    **columns: Any,
) -> list[float | None]:
    """For TRL's `reward_funcs`: 1 for a right answer, 0.1 for a well-formed wrong one, and 0 for none."""
    return Reward().trl(completions, nums, target, **columns)


def verl_score(
    data_source: Any, solution_str: Any, ground_truth: Any, extra_info: Any = None, **others: Any
) -> float:
    """For verl's `reward.custom_reward_function`, with the scores of `trl_reward`.

    verl passes its `reward_kwargs` as keywords. Those that `Reward` takes are heeded, with `rules` as a dict.
    """
    settings = {each.name: others[each.name] for each in fields(Reward) if each.name in others}
    if not isinstance(settings.get("rules"), Rules | None):
        settings["rules"] = _rules_of(_as_mapping(settings["rules"], "rules"))
    return Reward(**settings).verl(data_source, solution_str, ground_truth, extra_info)
