"""Converts the checker's verdict on a reply to a score."""

import json
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, fields
from math import inf, isnan, nextafter
from numbers import Real
from typing import Any

from pipeline.checker.judge import judge
from pipeline.checker.recorded import parse_recorded_rules, with_reward_signs
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Number
from pipeline.game.puzzle import CLASSIC_TARGET, Puzzle
from pipeline.game.rules import RULES, Rules, checked_rules

NO_ANSWER_REASONS = ("syntax", "too_long")
"""The verdict reasons that mean a reply has no well-formed answer."""

CARD_COLUMNS = ("nums", "numbers")
PUZZLE_COLUMNS = (*CARD_COLUMNS, "target", "rules", "solvable")


@dataclass(frozen=True)
class Reward:
    """A reward with custom rules and scores. Pass its method `trl` or `verl` to a trainer.

    Attributes:
        rules: If None, the rules in the dataset's `rules` column, or else the classic rules. In that case a
            unary minus is also allowed whenever a step may be negative, provided that + is.
        right, wrong, missing: The scores for a right answer, a well-formed wrong answer, and no answer.
        strict: Whether the answer must be in the last `<answer>` tag or box.
        near: A legal answer that misses the target gets a bonus of `near / (1 + distance)`.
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
        is_positive = isinstance(self.near, Real) and self.near > 0
        if self.near and not (is_positive and self.wrong + self.near <= self.right):
            fix = f"give 0 to {self.right - self.wrong:g}, so that a miss scores less than a right answer"
            raise InputError(f"near is {quoted(self.near)}: {fix}", field="near")

    def trl(
        self,
        completions: Sequence[Any],
        nums: Sequence[Any] | None = None,
        target: Sequence[Number] | None = None,
        **columns: Any,
    ) -> list[float | None]:
        """Score each completion, which is text or chat messages. The other arguments are dataset columns.

        A row with no cards belongs to another task. It scores None, which TRL ignores.
        """
        columns |= {"nums": nums, "target": target}
        columns = {name: columns[name] for name in PUZZLE_COLUMNS if columns.get(name) is not None}
        if columns.keys().isdisjoint(CARD_COLUMNS):
            raise InputError("the dataset has no cards: give it the column nums", "missing", "nums")
        if any(len(column) != len(completions) for column in columns.values()):
            message = "completions, nums and target differ in length: give one of each for a row"
            raise InputError(message, "conflict")
        rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
        pairs = zip(completions, rows, strict=True)
        return [None if _get_cards(row) is None else self._score(reply, row) for reply, row in pairs]

    def verl(
        self, data_source: Any, solution_str: Any, ground_truth: Any, extra_info: Any = None, **others: Any
    ) -> float:
        """Score one reply. `ground_truth` is a dict or JSON, with `numbers` (or `nums`) and `target`."""
        return self._score(solution_str, _as_mapping(ground_truth, "ground_truth"))

    def _score(self, reply: object, row: Mapping[str, Any]) -> float:
        rules = self.rules or with_reward_signs(parse_recorded_rules(row.get("rules")) or Rules())
        target, solvable = _get_cell(row, "target"), _get_cell(row, "solvable")
        puzzle = Puzzle.read(_get_cards(row), CLASSIC_TARGET if target is None else target, rules)
        verdict = judge(reply, puzzle, "en", None if solvable is None else bool(solvable), self.strict)
        if self.near and verdict.reason == "wrong_value" and (value := verdict.value) is not None:
            score = self.wrong + self.near * float(1 / (1 + abs(value - puzzle.target)))
            return min(score, nextafter(self.right, -inf))  # a tiny distance could round up to a full score
        if verdict.ok:
            return float(self.right)
        return float(self.missing if verdict.reason in NO_ANSWER_REASONS else self.wrong)


def _get_cell(row: Mapping[str, Any], name: str) -> Any:
    """Return a cell, or None if it is missing. In merged sources, Arrow uses None and pandas NaN."""
    cell = row.get(name)
    return None if isinstance(cell, float) and isnan(cell) else cell


def _get_cards(row: Mapping[str, Any]) -> Any:
    cells = (_get_cell(row, name) for name in CARD_COLUMNS)
    filled = (cell for cell in cells if cell is not None and (not isinstance(cell, Sized) or len(cell)))
    return next(filled, None)


def _parse_rules(mapping: Mapping[str, Any]) -> Rules:
    if any(value is not None and name not in RULES for name, value in mapping.items()):
        raise InputError(f"the rules are {quoted(mapping)}: one of them is unknown", field="rules")
    return parse_recorded_rules(mapping) or Rules()


def _as_mapping(value: object, field: str) -> Mapping[str, Any]:
    try:
        mapping = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        mapping = None
    if not isinstance(mapping, Mapping):
        raise InputError(f"{field} is {quoted(value)}: give a dict, or its JSON", field=field)
    return mapping


def trl_reward(
    completions: Sequence[Any],
    nums: Sequence[Any] | None = None,
    target: Sequence[Number] | None = None,
    **columns: Any,
) -> list[float | None]:
    """Score completions for TRL's `reward_funcs`: 1 if right, 0.1 if well-formed but wrong, or else 0."""
    return Reward().trl(completions, nums, target, **columns)


def verl_score(
    data_source: Any, solution_str: Any, ground_truth: Any, extra_info: Any = None, **others: Any
) -> float:
    """Score a reply as `trl_reward` does, for verl's `reward.custom_reward_function`.

    verl passes its `reward_kwargs` as keywords. Those that name a field of `Reward` are applied, and `rules`
    may be a dict.
    """
    settings = {each.name: others[each.name] for each in fields(Reward) if each.name in others}
    if not isinstance(settings.get("rules"), Rules | None):
        settings["rules"] = _parse_rules(_as_mapping(settings["rules"], "rules"))
    return Reward(**settings).verl(data_source, solution_str, ground_truth, extra_info)
