"""Judges a reply as a single expression, as steps, or as a claim that there is no solution."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import InitVar, dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from pipeline.checker.evaluation import try_evaluate
from pipeline.checker.expressions import judge_expression, parse_answer
from pipeline.checker.extraction import ExtractedAnswer, extract_answer, reply_text
from pipeline.checker.lexer import Lexeme, is_number, normalize, tokenize
from pipeline.checker.messages import MESSAGES, AnswerError
from pipeline.checker.parser import SIGNS, Postfix, split_sides, to_postfix
from pipeline.checker.spelling import MAX_ANSWER, OPEN_BRACKETS, SPACE
from pipeline.checker.steps import apply_steps, split_steps
from pipeline.checker.table_state import TableState
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Number
from pipeline.game.operations import format_postfix
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.locales import LANGUAGES

Reply = str | Mapping[str, Any] | Sequence[Mapping[str, Any]]
"""Text, or chat messages with a role and a content."""


@dataclass(frozen=True)
class Verdict:
    """The result of `check`. It is truthy only for a correct answer.

    Attributes:
        ok: Whether the answer is correct.
        reason: `"ok"`, or the kind of error: one of `REASONS`.
        message: A sentence for the player that says what to fix.
    """

    ok: bool
    reason: str
    message: str
    # The sides that were judged. This is not a field, so that `asdict(verdict)` can be serialised as JSON.
    judged: InitVar[Sequence[Postfix]] = ()

    def __post_init__(self, judged: Sequence[Postfix]) -> None:
        vars(self)["_sides"] = judged

    def __bool__(self) -> bool:
        return self.ok

    @property
    def expression(self) -> str | None:
        """The judged expression in canonical form, with commas between steps. None if none was parsed."""
        sides = ([token for token in side if token != SIGNS["+"]] for side in vars(self)["_sides"])
        return ", ".join(map(format_postfix, sides)) or None

    @property
    def value(self) -> Fraction | None:
        """The value of `expression`, or of its last step. None if it is undefined, as for 1/0."""
        value = next(map(try_evaluate, vars(self)["_sides"][-1:]), None)
        return None if value is None else Fraction(value)


class _Judgement(NamedTuple):
    error: AnswerError | None  # None for a correct expression or correct steps
    judged: Sequence[Postfix] = ()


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
    """Judge an answer exactly. A bad hand, target or language raises InputError, but no `text` does.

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
        fix = f"choose {' or '.join(LANGUAGES)}"
        raise InputError(f"{quoted(lang)} is not a language of the checker: {fix}", field="lang")
    return lang


def judge(
    reply: object,
    puzzle: Puzzle,
    lang: str,
    solvable: bool | Callable[[], bool] | None = None,
    strict: bool = False,
) -> Verdict:
    """Judge a reply as `check` does, for a puzzle that is already parsed.

    `solvable` may be a function, which is called only if the reply says that there is no solution.
    """
    try:
        extracted = extract_answer(reply_text(reply), strict)
    except AnswerError as error:
        judgement = _Judgement(error)
    else:
        if extracted.claims_no_solution and solvable is not None:
            has_solution = solvable() if callable(solvable) else solvable
            key = "has_solution" if has_solution else "no_solution"
            judgement = _Judgement(AnswerError(key, puzzle.target))
        else:
            judgement = _judge_extracted(extracted, puzzle)
    return _make_verdict(judgement, puzzle, lang)


def judge_steps(steps: Sequence[str], puzzle: Puzzle, lang: str) -> Verdict:
    """Judge a list that is known to hold the steps of one answer, so that every item counts."""
    if len(text := "\n".join(steps)) > MAX_ANSWER:
        return _make_verdict(_Judgement(AnswerError("too_long", MAX_ANSWER)), puzzle, lang)
    parsed = split_steps(tokenize(normalize(text)))
    judgement = _try_steps(parsed, puzzle) if parsed else _Judgement(AnswerError("empty"))
    return _make_verdict(judgement, puzzle, lang)


def _make_verdict(judgement: _Judgement, puzzle: Puzzle, lang: str) -> Verdict:
    result = judgement.error or AnswerError("ok", puzzle.target)
    reason = MESSAGES[result.key].reason
    return Verdict(reason == "ok", reason, result.message(lang), judgement.judged)


def _judge_extracted(extracted: ExtractedAnswer, puzzle: Puzzle) -> _Judgement:
    """Judge the answer as a single expression and, only if that fails, as steps."""
    as_expression = _Judgement(AnswerError("too_long", MAX_ANSWER))
    for candidate in extracted.candidates:
        if not (as_expression := _try_expression(candidate, puzzle)).error:
            return as_expression
    if not _may_be_steps(extracted, as_expression.error, puzzle):
        return as_expression
    if not (steps := split_steps(extracted.step_lexemes or [])):
        return as_expression
    if not (as_steps := _try_steps(steps, puzzle)).error or as_steps.error.key == "chain":
        return as_steps
    # Both failed, so choose which error to report. A last step with as many numbers as the hand has cards
    # was meant as a single expression.
    has_words = as_expression.error is not None and as_expression.error.key == "unknown"
    ends_in_full_answer = not has_words and _count_left_numbers(steps[-1]) >= len(puzzle.hand)
    has_steps = len(steps) > 1 and any(token == "=" for token, _ in steps[0]) and not ends_in_full_answer
    return as_steps if has_steps else as_expression


def _may_be_steps(extracted: ExtractedAnswer, error: AnswerError | None, puzzle: Puzzle) -> bool:
    """Return whether an answer that failed as an expression could have a different result as steps.

    A single equation that was parsed in full would fail in the same way as a step, unless it starts with a
    bullet such as (1), or ends with a note or a further calculation, or the puzzle has a fraction.
    """
    tokens = [token for token, _ in extracted.step_lexemes or () if token != SPACE]
    n_equals = tokens.count("=")
    right_side = tokens[tokens.index("=") :] if n_equals == 1 else []
    may_continue = not set(OPEN_BRACKETS).isdisjoint(right_side) or sum(map(is_number, right_side)) > 1
    may_have_bullet = tokens[2:3] == [")"]
    is_same_text = extracted.candidates == [extracted.step_lexemes] and not (may_continue or may_have_bullet)
    parse_failures = ("syntax", "operator_not_allowed")
    was_parsed = is_same_text and error and MESSAGES[error.key].reason not in parse_failures
    return n_equals > 1 or (n_equals == 1 and not (was_parsed and puzzle.is_whole))


def _try_expression(candidate: list[Lexeme], puzzle: Puzzle) -> _Judgement:
    judged = []
    try:
        answer = parse_answer(candidate, puzzle)
        judged = [answer.side]
        judge_expression(answer, puzzle)
    except AnswerError as error:
        return _Judgement(error, judged)
    return _Judgement(None, judged)


def _try_steps(steps: list[list[Lexeme]], puzzle: Puzzle) -> _Judgement:
    try:
        tables = apply_steps(steps, TableState.of(puzzle), puzzle.rules)
    except AnswerError as error:
        with suppress(AnswerError):
            judged = [to_postfix(split_sides(step, puzzle.rules)[0]) for step in steps[: error.step]]
            return _Judgement(error, judged)
        return _Judgement(error)
    table = min(tables, key=lambda table: len(table.numbers))
    if puzzle.rules.use_all and len(table.numbers) > 1:
        return _Judgement(AnswerError("left_on_table", " ".join(table.numbers)), table.history)
    if table.numbers[-1] != str(puzzle.target):
        return _Judgement(AnswerError("wrong_value", table.numbers[-1], puzzle.target), table.history)
    return _Judgement(None, table.history)


def _count_left_numbers(step: list[Lexeme]) -> int:
    tokens = [*(token for token, _ in step), "="]
    return sum(map(is_number, tokens[: tokens.index("=")]))
