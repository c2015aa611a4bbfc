"""The messages that players and readers of a report see, with one catalogue for each language.

To add a message, give it the same key in en/ and zh/. To add a language, write a package like those
and put it in `CATALOGUES`.
"""

from typing import Protocol

from pipeline.game.rules import Rules, irrelevant_rules
from pipeline.locales import en, zh

__all__ = ["CATALOGUES", "LANGUAGES", "Catalogue", "rule_clauses", "rules_text"]


class Catalogue(Protocol):
    """The interface of a language's package.

    Attributes:
        HTML_LANG: The language's tag in a web page.
        CHECKER: The checker's verdict messages. `{0}` and `{1}` are placeholders. Other braces are literal,
            because the Lua and JavaScript checkers format these messages too.
        HINTS: The output of the `hint` command.
        PLAY: The messages of the board and of the report's Play panel, with placeholders as in SCRIPTS.
        RULES: The clauses that `rules_text` joins.
        DEALING: The text of a dealt puzzle's prompt, and of a worksheet.
        REPORT: The text of summary.md and index.html. `{name}` is a placeholder. `{name|one|other}` gives the
            first form if the value is 1 or a list of one item, and otherwise the second. In either form, `#`
            is that number. A row is called a hand if the job has one target, and a puzzle if it has several.
            `{kind}` stands for such rows in general, and `{unit}` for one row, with any measure word.
        SCRIPTS: Like REPORT, but embedded in the page for its JavaScript to format.
        VERSUS: The text of the page that `serve` hosts, with placeholders as in SCRIPTS.
    """

    HTML_LANG: str
    CHECKER: dict[str, str]
    HINTS: dict[str, str]
    PLAY: dict[str, str]
    RULES: dict[str, str]
    DEALING: dict[str, str]
    REPORT: dict[str, str]
    SCRIPTS: dict[str, str]
    VERSUS: dict[str, str]


CATALOGUES: dict[str, Catalogue] = {"en": en, "zh": zh}

LANGUAGES = tuple(CATALOGUES)


def rule_clauses(rules: Rules, lang: str) -> dict[str, str]:
    """Return a short description of each rule, by name. A house rule that is off is omitted."""
    words = CATALOGUES[lang].RULES
    symbols = " ".join(rules.operators.translate(str.maketrans("-*/", "−×÷")))
    return {
        name: words[name if value else f"no_{name}"].format(operators=symbols, worth=value)
        for name, value in rules.to_config().items()
    }


def rules_text(rules: Rules, lang: str) -> str:
    """Describe the rules in one sentence that begins "Rules:". Omit any rule that no step could break."""
    words, irrelevant = CATALOGUES[lang].RULES, irrelevant_rules(rules)
    clauses = [clause for name, clause in rule_clauses(rules, lang).items() if name not in irrelevant]
    return words["rules"].format(rules=words["separator"].join(clauses))
