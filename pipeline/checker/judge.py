"""Gives the verdict on a reply: as one expression, as steps, or as a claim that there is no solution."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import InitVar, dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from pipeline.checker.atoms import Atom, atoms_of, folded, is_number
from pipeline.checker.expressions import judge_answer, read_answer
from pipeline.checker.finding import Found, find_answer, text_of
from pipeline.checker.messages import FINDINGS, Fault
from pipeline.checker.reading import SIGNS, Side, postfix, sides_of
from pipeline.checker.spelling import MAX_ANSWER, OPENERS
from pipeline.checker.steps import steps_in, tables_after
from pipeline.checker.tables import Tabletop
from pipeline.checker.valuing import worth
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Number
from pipeline.game.operations import text_of as text_of_postfix
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.locales import LANGUAGES

Reply = str | Mapping[str, Any] | Sequence[Mapping[str, Any]]
"""Text, or chat messages with a role and a content."""


@dataclass(frozen=True)
class Verdict:
    """What `check` found. It is true only for a correct answer.

    Attributes:
        ok: Whether the answer is correct.
        reason: `"ok"`, or the kind of fault: one of `REASONS`.
        message: A sentence for the player, which says what to fix.
    """

    ok: bool
    reason: str
    message: str
    # The sides that were judged. They are no field, so that `asdict` of a verdict stays fit for JSON.
    judged: InitVar[Sequence[Side]] = ()

    def __post_init__(self, judged: Sequence[Side]) -> None:
        vars(self)["_sides"] = judged

    def __bool__(self) -> bool:
        return self.ok

    @property
    def expression(self) -> str | None:
        """What was judged, in plain form. Steps have commas between them. None if no answer could be read."""
        sides = ([token for token in side if token != SIGNS["+"]] for side in vars(self)["_sides"])
        return ", ".join(map(text_of_postfix, sides)) or None

    @property
    def value(self) -> Fraction | None:
        """The value of that expression, or of the last step. None if there is none, as for 1/0."""
        value = next(map(worth, vars(self)["_sides"][-1:]), None)
        return None if value is None else Fraction(value)


def check(
    text: Reply,
    cards: str | Iterable[Number],
    target: Number = 24,
    rules: Rules = Rules(),
    lang: str = "en",
    *,
    strict: bool = False,
    solvable: bool | None = None,
) -> Verdict:
    """Judge an answer exactly. No text makes it raise; a bad hand, target or language raises InputError.

    Args:
        text: One expression, or steps. It may be part of a longer reply, or of chat messages.
        cards, target, rules: The puzzle, as for `solve`.
        lang: The language of the message.
        strict: Whether the answer must be in the last `<answer>` tag or box.
        solvable: Whether the puzzle has a solution. If it is given, the answer "no solution" is judged too.

    >>> check("8 ÷ (3 − 8 ÷ 3) = 24", [3, 3, 8, 8]).ok
    True
    >>> check("8*3", [3, 3, 8, 8])
    Verdict(ok=False, reason='wrong_cards', message='Use every card: the answer leaves out 3 8.')
    """
    if solvable not in (None, True, False):
        raise InputError(f"solvable is {quoted(solvable)}: give True, False or None", field="solvable")
    return judge(text, Puzzle.read(cards, target, rules), checked_language(lang), solvable, strict)


def checked_language(lang: str) -> str:
    if lang not in LANGUAGES:
        raise InputError(
            f"{quoted(lang)} is not a language of the checker: choose {' or '.join(LANGUAGES)}", field="lang"
        )
    return lang


def judge(
    reply: object,
    puzzle: Puzzle,
    lang: str,
    solvable: bool | Callable[[], bool] | None = None,
    strict: bool = False,
) -> Verdict:
    """As `check`, for a puzzle that has been read already.

    `solvable` may be a function, which is called only if the reply says that there is no solution.
    """
    try:
        found = find_answer(text_of(reply), strict)
    except Fault as fault:
        outcome = _Outcome(fault)
    else:
        if found.gives_up and solvable is not None:
            has_solution = solvable() if callable(solvable) else solvable
            outcome = _Outcome(Fault("has_solution" if has_solution else "no_solution", puzzle.target))
        else:
            outcome = _outcome_of(found, puzzle)
    return _verdict_on(outcome, puzzle, lang)


def judge_steps(steps: Sequence[str], puzzle: Puzzle, lang: str) -> Verdict:
    """The verdict on a list that is known to be the steps of one answer, so that every item counts."""
    if len(text := "\n".join(steps)) > MAX_ANSWER:
        return _verdict_on(_Outcome(Fault("too_long", MAX_ANSWER)), puzzle, lang)
    found = steps_in(atoms_of(folded(text)))
    return _verdict_on(_as_steps(found, puzzle) if found else _Outcome(Fault("empty")), puzzle, lang)


def _verdict_on(outcome: "_Outcome", puzzle: Puzzle, lang: str) -> Verdict:
    said = outcome.fault or Fault("ok", puzzle.target)
    reason = FINDINGS[said.finding].reason
    return Verdict(reason == "ok", reason, said.message(lang), outcome.judged)


class _Outcome(NamedTuple):
    fault: Fault | None
    judged: Sequence[Side] = ()


def _outcome_of(found: Found, puzzle: Puzzle) -> _Outcome:
    """A text is read as steps only if it is not right as one expression."""
    as_one = _Outcome(Fault("too_long", MAX_ANSWER))
    for reading in found.readings:
        if not (as_one := _as_expression(reading, puzzle)).fault:
            return as_one
    if not _may_be_steps(found, as_one.fault, puzzle) or not (steps := steps_in(found.working or [])):
        return as_one
    if not (in_steps := _as_steps(steps, puzzle)).fault or in_steps.fault.finding == "chain":
        return in_steps
    # A last step with a number for every card is an attempt at the whole answer.
    has_words = as_one.fault is not None and as_one.fault.finding == "unknown"
    ends_in_an_attempt = not has_words and _numbers_on_left(steps[-1]) >= len(puzzle.hand)
    has_steps = len(steps) > 1 and any(token == "=" for token, _ in steps[0]) and not ends_in_an_attempt
    return in_steps if has_steps else as_one


def _may_be_steps(found: Found, fault: Fault | None, puzzle: Puzzle) -> bool:
    """One equation that was read whole, as an expression, would fail as a step too, unless it has a note."""
    tokens = [token for token, _ in found.working or ()]
    equations = tokens.count("=")
    may_have_a_note = equations == 1 and not set(OPENERS).isdisjoint(tokens[tokens.index("=") :])
    is_one_text = len(found.readings) == 1 and found.readings[0] is found.working and not may_have_a_note
    was_read = (
        is_one_text and fault and FINDINGS[fault.finding].reason not in ("syntax", "operator_not_allowed")
    )
    return equations > 1 or (equations == 1 and not (was_read and puzzle.is_whole))


def _as_expression(reading: list[Atom], puzzle: Puzzle) -> _Outcome:
    judged = []
    try:
        answer = read_answer(reading, puzzle)
        judged = [answer.side]
        judge_answer(answer, puzzle)
    except Fault as fault:
        return _Outcome(fault, judged)
    return _Outcome(None, judged)


def _as_steps(steps: list[list[Atom]], puzzle: Puzzle) -> _Outcome:
    try:
        tables = tables_after(steps, Tabletop.of(puzzle), puzzle.rules)
    except Fault as fault:
        with suppress(Fault):
            return _Outcome(fault, [postfix(sides_of(step, puzzle.rules)[0]) for step in steps[: fault.step]])
        return _Outcome(fault)
    table = min(tables, key=lambda table: len(table.numbers))
    if puzzle.rules.use_all and len(table.numbers) > 1:
        return _Outcome(Fault("left_on_table", " ".join(table.numbers)), table.made_by)
    if table.numbers[-1] != str(puzzle.target):
        return _Outcome(Fault("wrong_value", table.numbers[-1], puzzle.target), table.made_by)
    return _Outcome(None, table.made_by)


def _numbers_on_left(step: list[Atom]) -> int:
    tokens = [*(token for token, _ in step), "="]
    return sum(map(is_number, tokens[: tokens.index("=")]))
