"""Formats the locale's phrases and the statistics as plain text."""

import re
from collections.abc import Iterable, Sequence

from pipeline.game.cards import FACES
from pipeline.game.deck import Deck
from pipeline.game.rules import HOUSE_RULES, Rules, irrelevant_rules
from pipeline.game.spec import Spec
from pipeline.locales import CATALOGUES, rules_text
from pipeline.report.stats.groups import Measure, Rate

_MAX_TIED_NAMES = 3


class Words:
    """A report's phrases in one language. Instances are named `say`: `say(key, **values)` formats one."""

    def __init__(self, lang: str, many_targets: bool) -> None:
        catalogue = CATALOGUES[lang]
        self.lang = lang
        self.html_lang = catalogue.HTML_LANG
        noun = "puzzle" if many_targets else "hand"
        kind, unit = catalogue.REPORT[f"{noun}_kind"], catalogue.REPORT[f"{noun}_unit"]
        phrases = (catalogue.REPORT | catalogue.SCRIPTS | catalogue.PLAY).items()
        self._phrases = {key: text.replace("{kind}", kind).replace("{unit}", unit) for key, text in phrases}

    def __call__(self, key: str, /, **values: object) -> str:
        return self._phrases[key].format_map({name: format_number(value) for name, value in values.items()})

    def for_scripts(self) -> dict[str, str]:
        """Return the phrases that the page's JavaScript formats itself."""
        catalogue = CATALOGUES[self.lang]
        keys = (*catalogue.SCRIPTS, *catalogue.PLAY, "unsolvable", "needs_fractions", "more", "space")
        return {key: self._phrases[key] for key in keys}

    def rules(self, rules: Rules) -> str:
        return rules_text(rules, self.lang)

    def game(self, rules: Rules, deck: Deck) -> str:
        """Describe how the game is played, with a sentence for each house rule that needs one."""
        keys = ["game", "no_division_by_zero"] if "/" in rules.operators else ["game"]
        irrelevant = irrelevant_rules(rules)
        if not rules.faces and deck.cards[-1] != FACES["K"]:
            irrelevant.add("faces")
        for name in HOUSE_RULES:
            if name not in irrelevant:
                keys.append(f"with_{name}" if getattr(rules, name) else f"without_{name}")
        if deck.cards[0] < 0:
            keys.append("negative_cards")
        return self.prose(self(key, worth=rules.faces) for key in keys if key in self._phrases)

    def job(self, spec: Spec) -> str:
        """Describe a job's deck, sizes and targets in one sentence."""
        written = spec.to_config()
        targets = truncate_text(written["targets"])
        return self("job", cards=self.deck(spec.deck), sizes=written["sizes"], targets=targets)

    def deck(self, deck: Deck) -> str:
        written = deck.to_config()
        if isinstance(written, str):
            return self("deck_unlimited", cards=truncate_text(written))
        spans = (self("deck_copies", cards=span, count=copies) for span, copies in written.items())
        return truncate_text(self("comma").join(spans))

    def cards(self, count: int) -> str:
        return self("card" if count == 1 else "cards", count=count)

    def solutions(self, count: int) -> str:
        return self("way" if count == 1 else "ways", count=count)

    def measure(self, measure: Measure) -> str:
        """Return the name of a measure, to label an axis."""
        return self("share_solvable" if measure.percent else "mean_solutions")

    def rate(self, rate: Rate) -> str:
        """Format a rate together with what it measures, such as "74.84% solvable"."""
        return self("is_solvable" if rate.percent else "on_average", value=format_rate(rate))

    def prose(self, sentences: Iterable[str]) -> str:
        """Join sentences into a paragraph."""
        return self("space").join(sentences)

    def join_tied(self, names: Sequence[str]) -> str:
        """Format the winners of a ranking: one name, or the first few in a tie and a count of the rest."""
        first, others = self("comma").join(names[:_MAX_TIED_NAMES]), len(names) - _MAX_TIED_NAMES
        if others > 0:
            first = self("and_others", names=first, count=others, total=len(names))
        return self("tie", names=first) if len(names) > 1 else first


def format_number(value: object) -> str:
    """Convert a value to text, with thousands separators if it is an integer."""
    return f"{value:,}" if isinstance(value, int) else str(value)


def format_span(low: object, high: object) -> str:
    """Format a range with an en dash, or with `..` if it starts below 0, where a dash is hard to read."""
    return str(low) if low == high else f"{low}..{high}" if str(low).startswith("-") else f"{low}–{high}"


def format_share(part: int, whole: int) -> str:
    """Format a percentage. It reads 0 or 100 only if it is exactly that.

    >>> format_share(1, 3), format_share(50_386, 50_388), format_share(0, 5)
    ('33.33%', '>99.99%', '0.00%')
    """
    text = f"{part / whole:.2%}"
    return {"100.00%": ">99.99%", "0.00%": "<0.01%"}.get(text, text) if 0 < part < whole else text


def format_rate(rate: Rate) -> str:
    return format_share(rate.part, rate.whole) if rate.percent else f"{rate.value:,.1f}"


def format_mean(mean: Rate) -> str:
    """Format a mean that may be of any magnitude. It reads 0 only if it is exactly that.

    >>> [format_mean(Rate(part, 1000, percent=False)) for part in (0, 1, 1658, 2_345_678)]
    ['0.00', '<0.01', '1.66', '2,346']
    """
    text = f"{mean.value:,.{2 if mean.value < 100 else 0}f}"
    return "<0.01" if text == "0.00" and mean.part else text


def truncate_text(text: str, max_length: int = 300) -> str:
    """Truncate a job's name, cards or targets if they are too long to display."""
    return text if len(text) <= max_length else text[:max_length] + "…"


def format_solution(solution: str) -> str:
    """Format a stored solution for display, with spaces and the signs −, × and ÷.

    >>> format_solution("8/(3-8/3)"), format_solution("(-3)*√4-4!")
    ('8 ÷ (3 − 8 ÷ 3)', '(−3) × √4 − 4!')
    """
    spaced = re.sub(r"(?<=[\d!)])[-+*/]", r" \g<0> ", solution)
    return spaced.translate(str.maketrans("-*/", "−×÷"))


def format_short_share(part: int, whole: int) -> str:
    """Format a percentage in few characters, to label a column of a chart.

    >>> [format_short_share(part, 10_000) for part in (0, 1, 346, 3456, 9999)]
    ['', '<0.1%', '3.5%', '35%', '>99%']
    """
    if part in (0, whole):
        return "100%" if part else ""
    decimals = 0 if part / whole >= 0.0995 else 1
    text = f"{part / whole:.{decimals}%}"
    return {"0.0%": "<0.1%", "100%": ">99%"}.get(text, text)
