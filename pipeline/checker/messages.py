"""The checker's messages and the `reason` that each one reports. Their text is in pipeline/locales."""

from typing import NamedTuple

from pipeline.checker.spelling import MAX_QUOTED
from pipeline.game.operations import HOUSE_SYMBOL_OPERATIONS
from pipeline.locales import CATALOGUES

_REASON_OF_KEY = {
    "ok": "ok",
    "too_long": "too_long",
    "empty": "syntax",
    "unknown": "syntax",
    "no_number": "syntax",
    "no_operator": "syntax",
    "unfinished": "syntax",
    "brackets": "syntax",
    "bad_fraction": "syntax",
    "operator": "operator_not_allowed",
    "sign": "operator_not_allowed",
    "not_a_card": "wrong_cards",
    "overused": "wrong_cards",
    "unused": "wrong_cards",
    "division_by_zero": "division_by_zero",
    "fraction": "fraction_not_allowed",
    "negative": "negative_not_allowed",
    "wrong_value": "wrong_value",
    "wrong_claim": "wrong_claim",
    **{each.undefined_key: "operator_not_allowed" for each in HOUSE_SYMBOL_OPERATIONS if each.undefined_key},
    "unmarked": "syntax",
    "lone_number": "syntax",
    "no_result": "syntax",
    "not_on_table": "wrong_cards",
    "too_few_on_table": "wrong_cards",
    "left_on_table": "wrong_cards",
    "wrong_result": "wrong_claim",
    "chain": "wrong_claim",
    "in_step": "syntax",  # unused: this message only wraps another, whose reason is reported
    "no_solution": "ok",
    "has_solution": "wrong_claim",
}

REASONS = tuple(dict.fromkeys(_REASON_OF_KEY.values()))


class VerdictMessage(NamedTuple):
    """One message of the checker. Several messages may share a reason, which is what programs test."""

    reason: str
    templates: dict[str, str]  # by language


MESSAGES = {
    key: VerdictMessage(reason, {lang: catalogue.CHECKER[key] for lang, catalogue in CATALOGUES.items()})
    for key, reason in _REASON_OF_KEY.items()
}


class AnswerError(Exception):
    """Ends the judging of an answer with a message key and its details. It never propagates out of `check`.

    The keys "ok" and "no_solution" are never raised. They only carry the message for a correct answer.
    """

    def __init__(self, key: str, *details: object) -> None:
        self.key = key
        self.details = details
        self.step = 0  # the step with the error, counting from 1, or 0 if the answer is not in steps

    def message(self, lang: str) -> str:
        text = format_message(self.key, lang, *self.details)
        return format_message("in_step", lang, self.step, text) if self.step else text


def truncate(piece: str) -> str:
    """Shorten a piece of an answer so that a message can quote it."""
    return piece if len(piece) <= MAX_QUOTED else piece[:MAX_QUOTED] + "..."


def format_message(key: str, lang: str, *details: object) -> str:
    """Return the message for a key, with the details substituted for `{0}` and `{1}`."""
    text = MESSAGES[key].templates[lang]
    for index, detail in enumerate(details):
        text = text.replace(f"{{{index}}}", str(detail))
    return text
