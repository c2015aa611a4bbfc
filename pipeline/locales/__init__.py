"""The messages that players and readers of a report see, with one catalogue for each language.

To add a message, give it the same key in en.py and zh.py. To add a language, write a module like those
and put it in `CATALOGUES`.
"""

from typing import Any, Protocol

from pipeline.locales import en, zh

__all__ = ["CATALOGUES", "LANGUAGES", "Catalogue", "rules_text"]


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


class RulesLike(Protocol):
    """The attributes of `Rules`, which cannot be imported here because the game is a higher layer."""

    @property
    def operators(self) -> str: ...
    @property
    def fractions(self) -> bool: ...
    @property
    def negatives(self) -> bool: ...
    @property
    def use_all(self) -> bool: ...
    @property
    def house_rules(self) -> dict[str, Any]: ...


def rules_text(rules: RulesLike, lang: str) -> str:
    """The rules of a game as one whole sentence, which begins "Rules:" and ends with a full stop."""
    words = CATALOGUES[lang].RULES
    symbols = " ".join(rules.operators.translate(str.maketrans("-*/", "−×÷")))
    clauses = [
        words["operators"].format(operators=symbols),
        words["fractions" if rules.fractions else "no_fractions"],
        words["negatives" if rules.negatives else "no_negatives"],
        words["use_all" if rules.use_all else "no_use_all"],
    ]
    clauses += [words[name].format(worth=value) for name, value in rules.house_rules.items()]
    return words["rules"].format(rules=words["separator"].join(clauses))
