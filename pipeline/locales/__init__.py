"""The messages that players and readers of a report see, with one catalogue for each language.

To add a message, give it the same key in en.py and zh.py. To add a language, write a module like those
and put it in `CATALOGUES`.
"""

from typing import Protocol

from pipeline.game.rules import Rules, moot_rules
from pipeline.locales import en, zh

__all__ = ["CATALOGUES", "LANGUAGES", "Catalogue", "rule_clauses", "rules_text"]


class Catalogue(Protocol):
    """What the module of a language defines.

    Attributes:
        HTML_LANG: The language's tag in a web page.
        CHECKER: What the checker says of an answer. `{0}` and `{1}` stand for details. Other braces are
            plain text, because the Lua and JavaScript checkers fill these messages in too.
        HINTS: What the command `hint` says.
        RULES: The pieces of `rules_text`.
        DEALING: The words of a dealt puzzle's prompt, and of a worksheet.
        REPORT: The words of summary.md and index.html, with placeholders as for `str.format`. A row is
            called a hand if the job has one target, and a puzzle if it has several. `{kind}` stands for
            that noun, and `{unit}` for its form after a number.
        SCRIPTS: Like REPORT, but embedded in the page for its JavaScript to fill in.
        VERSUS: The words of the page that `serve` gives, with placeholders as in SCRIPTS.
    """

    HTML_LANG: str
    CHECKER: dict[str, str]
    HINTS: dict[str, str]
    RULES: dict[str, str]
    DEALING: dict[str, str]
    REPORT: dict[str, str]
    SCRIPTS: dict[str, str]
    VERSUS: dict[str, str]


CATALOGUES: dict[str, Catalogue] = {"en": en, "zh": zh}

LANGUAGES = tuple(CATALOGUES)


def rule_clauses(rules: Rules, lang: str) -> dict[str, str]:
    """A few words on each rule, by its name. A house rule that is off has none."""
    words = CATALOGUES[lang].RULES
    symbols = " ".join(rules.operators.translate(str.maketrans("-*/", "−×÷")))
    return {
        name: words[name if value else f"no_{name}"].format(operators=symbols, worth=value)
        for name, value in rules.written().items()
    }


def rules_text(rules: Rules, lang: str) -> str:
    """One whole sentence, which begins "Rules:". It leaves out a rule that no step could break."""
    words, moot = CATALOGUES[lang].RULES, moot_rules(rules)
    clauses = [clause for name, clause in rule_clauses(rules, lang).items() if name not in moot]
    return words["rules"].format(rules=words["separator"].join(clauses))
