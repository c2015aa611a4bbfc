"""What can be wrong with an answer. The wording of each finding is in pipeline/locales."""

from typing import NamedTuple

from pipeline.checker.spelling import MAX_QUOTED
from pipeline.game.operations import OWN_SYMBOLS
from pipeline.locales import CATALOGUES

_REASON_OF_FINDING = {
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
    **{each.no_value: "operator_not_allowed" for each in OWN_SYMBOLS if each.no_value},
    "unmarked": "syntax",
    "no_result": "syntax",
    "not_on_table": "wrong_cards",
    "left_on_table": "wrong_cards",
    "wrong_result": "wrong_claim",
    "chain": "wrong_claim",
    "in_step": "syntax",  # It only frames the message of another finding, whose reason is given.
    "no_solution": "ok",
    "has_solution": "wrong_claim",
}

REASONS = tuple(dict.fromkeys(_REASON_OF_FINDING.values()))


class Finding(NamedTuple):
    """One thing that the checker can say. Several findings may share a reason, which programs go by."""

    reason: str
    messages: dict[str, str]  # by language


FINDINGS = {
    name: Finding(reason, {lang: catalogue.CHECKER[name] for lang, catalogue in CATALOGUES.items()})
    for name, reason in _REASON_OF_FINDING.items()
}


class Fault(Exception):
    """A finding and its details. Raising it ends the judging of an answer. It never leaves `check`."""

    def __init__(self, finding: str, *details: object) -> None:
        self.finding = finding
        self.details = details
        self.step = 0  # in an answer in steps, the one at fault, counting from 1

    def message(self, lang: str) -> str:
        text = message(self.finding, lang, *self.details)
        return message("in_step", lang, self.step, text) if self.step else text


def clipped(piece: str) -> str:
    """A piece of an answer, short enough for a message."""
    return piece if len(piece) <= MAX_QUOTED else piece[:MAX_QUOTED] + "..."


def message(finding: str, lang: str, *details: object) -> str:
    """The message of a finding, with the details in place of `{0}` and `{1}`."""
    text = FINDINGS[finding].messages[lang]
    for place, detail in enumerate(details):
        text = text.replace(f"{{{place}}}", str(detail))
    return text
