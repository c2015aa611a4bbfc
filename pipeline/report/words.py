"""Turns the catalogue's phrases and the statistics into plain text, in one language."""

import re
from collections.abc import Iterable, Sequence

from pipeline.game.cards import FACES
from pipeline.game.deck import Deck
from pipeline.game.rules import HOUSE_RULES, Rules, moot_rules
from pipeline.game.spec import Spec
from pipeline.locales import CATALOGUES, rules_text
from pipeline.report.stats.rates import Measure, Rate

_NAMED_IN_A_TIE = 3


class Words:
    """The phrases of one report. It is called `say`: `say(key, **values)` fills in a phrase."""

    def __init__(self, lang: str, many_targets: bool) -> None:
        catalogue = CATALOGUES[lang]
        self.lang = lang
        self.html_lang = catalogue.HTML_LANG
        noun = "puzzle" if many_targets else "hand"
        kind, unit = catalogue.REPORT[f"{noun}_kind"], catalogue.REPORT[f"{noun}_unit"]
        self._phrases = {
            key: text.replace("{kind}", kind).replace("{unit}", unit)
            for key, text in (catalogue.REPORT | catalogue.SCRIPTS).items()
        }

    def __call__(self, key: str, /, **values: object) -> str:
        return self._phrases[key].format_map({name: commas(value) for name, value in values.items()})

    def for_scripts(self) -> dict[str, str]:
        """The phrases that the page's JavaScript fills in for itself."""
        keys = (*CATALOGUES[self.lang].SCRIPTS, "unsolvable", "needs_fractions", "more", "space")
        return {key: self._phrases[key] for key in keys}

    def rules(self, rules: Rules) -> str:
        return rules_text(rules, self.lang)

    def game(self, rules: Rules, deck: Deck) -> str:
        """A paragraph on how the game is played, with a sentence for each house rule that needs one."""
        keys = ["game", "no_division_by_zero"] if "/" in rules.operators else ["game"]
        moot = moot_rules(rules)
        if not rules.faces and deck.cards[-1] != FACES["K"]:
            moot.add("faces")
        for name in HOUSE_RULES:
            if name not in moot:
                keys.append(f"with_{name}" if getattr(rules, name) else f"without_{name}")
        if deck.cards[0] < 0:
            keys.append("negative_cards")
        return self.prose(self(key, worth=rules.faces) for key in keys if key in self._phrases)

    def job(self, spec: Spec) -> str:
        """A sentence that gives a job's deck, sizes and targets."""
        written = spec.written()
        return self(
            "job", cards=self.deck(spec.deck), sizes=written["sizes"], targets=shortened(written["targets"])
        )

    def deck(self, deck: Deck) -> str:
        written = deck.written()
        if isinstance(written, str):
            return self("deck_unlimited", cards=shortened(written))
        spans = (self("deck_copies", cards=span, count=copies) for span, copies in written.items())
        return shortened(self("comma").join(spans))

    def cards(self, count: int) -> str:
        return self("card" if count == 1 else "cards", count=count)

    def solutions(self, count: int) -> str:
        return self("way" if count == 1 else "ways", count=count)

    def measure(self, measure: Measure) -> str:
        """The name of a measure, for an axis."""
        return self("share_solvable" if measure.percent else "mean_solutions")

    def rate(self, rate: Rate) -> str:
        """A rate and what it measures, such as "74.84% solvable"."""
        return self("is_solvable" if rate.percent else "on_average", value=rate_text(rate))

    def prose(self, sentences: Iterable[str]) -> str:
        """Sentences, joined into a paragraph."""
        return self("space").join(sentences)

    def tied(self, names: Sequence[str]) -> str:
        """The one name that leads, or the first few names in a tie and how many more there are."""
        first, others = self("comma").join(names[:_NAMED_IN_A_TIE]), len(names) - _NAMED_IN_A_TIE
        if others > 0:
            first = self("and_others", names=first, count=others, total=len(names))
        return self("tie", names=first) if len(names) > 1 else first


def commas(value: object) -> str:
    """The value as text, with commas between the thousands if it is a whole number."""
    return f"{value:,}" if isinstance(value, int) else str(value)


def span_text(low: object, high: object) -> str:
    """A dash next to a minus sign is hard to read, so such a range is written as a config would have it."""
    return str(low) if low == high else f"{low}..{high}" if str(low).startswith("-") else f"{low}–{high}"


def share_text(part: int, whole: int) -> str:
    """A percentage that reads 0 or 100 only if it is exactly that.

    >>> share_text(1, 3), share_text(50_386, 50_388), share_text(0, 5)
    ('33.33%', '>99.99%', '0.00%')
    """
    text = f"{part / whole:.2%}"
    return {"100.00%": ">99.99%", "0.00%": "<0.01%"}.get(text, text) if 0 < part < whole else text


def rate_text(rate: Rate) -> str:
    return share_text(rate.part, rate.whole) if rate.percent else f"{rate.value:,.1f}"


def shortened(text: str, longest: int = 300) -> str:
    """A job's name, cards or targets, cut short if they would swamp the page."""
    return text if len(text) <= longest else text[:longest] + "…"


def solution_text(solution: str) -> str:
    """A stored solution with the signs that people write.

    >>> solution_text("8/(3-8/3)"), solution_text("(-3)*√4-4!")
    ('8 ÷ (3 − 8 ÷ 3)', '(−3) × √4 − 4!')
    """
    spaced = re.sub(r"(?<=[\d!)])[-+*/]", r" \g<0> ", solution)
    return spaced.translate(str.maketrans("-*/", "−×÷"))


def short_share(part: int, whole: int) -> str:
    """A percentage in few characters, for the top of a column.

    >>> [short_share(part, 10_000) for part in (0, 1, 346, 3456, 9999)]
    ['', '<0.1%', '3.5%', '35%', '>99%']
    """
    if part in (0, whole):
        return "100%" if part else ""
    places = 0 if part / whole >= 0.0995 else 1
    text = f"{part / whole:.{places}%}"
    return {"0.0%": "<0.1%", "100%": ">99%"}.get(text, text)
