"""Formats the locale's phrases and the statistics as plain text."""

import re
from collections.abc import Iterable, Sequence

from pipeline.game.cards import FACES, ranges_text
from pipeline.game.deck import Deck
from pipeline.game.rules import HOUSE_OPERATIONS, HOUSE_RULES, Rules, irrelevant_rules
from pipeline.game.spec import Spec
from pipeline.locales import CATALOGUES, rules_text
from pipeline.report.stats.groups import Groups, Measure, Rate, total

_NAMES_BEFORE_OTHERS = 3

_PLACEHOLDER = re.compile(r"\{(\w+)(?:\|(.*?)\|(.*?))?\}")
"""Matches `{name}` and `{name|one|other}`. `speaker` in assets/elements.js reads the same syntax."""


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
        """Format a phrase. A value that is a list of names is joined, and shortened if it is long.

        >>> say = Words("en", many_targets=False)
        >>> say("cards", count=1), say("hardest_target", names=["7", "9"], value="5%")
        ('1 card', 'The hardest are 7 and 9, tied at 5%.')
        """

        def fill(placeholder: re.Match[str]) -> str:
            name, one, other = placeholder.groups()
            value = values[name]
            if one is None:
                return self._join_names(value) if isinstance(value, list) else format_number(value)
            count = format_number(len(value) if isinstance(value, list) else value)
            return str(one if count == "1" else other).replace("#", count)

        return _PLACEHOLDER.sub(fill, self._phrases[key])

    def _join_names(self, names: Sequence[str]) -> str:
        comma, n_others = self("comma"), len(names) - _NAMES_BEFORE_OTHERS
        if n_others > 1:
            return self("and_others", names=comma.join(names[:_NAMES_BEFORE_OTHERS]), count=n_others)
        return self("and", names=comma.join(names[:-1]), last=names[-1]) if len(names) > 1 else names[0]

    def part_of(self, key: str, part: int, whole: int) -> str:
        """Format a phrase about a part of a whole, or its variant `<key>_none` or `<key>_all`."""
        variant = "_none" if part == 0 else "_all" if part == whole else ""
        return self(key + variant, part=part, whole=whole, share=format_share(part, whole))

    def for_scripts(self) -> dict[str, str]:
        """Return the phrases that the page's JavaScript formats itself."""
        catalogue = CATALOGUES[self.lang]
        shared = ("unsolvable", "needs_fractions", "space", "card_separator")
        return {key: self._phrases[key] for key in (*catalogue.SCRIPTS, *catalogue.PLAY, *shared)}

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

    def bounds(self, *all_rules: Rules) -> str:
        """State the limits that "unsolvable" depends on under any of these rules, or return "" if none."""
        allowed = [name for name in HOUSE_OPERATIONS if any(getattr(rules, name) for rules in all_rules)]
        bounds = [self(f"bound_{name}") for name in allowed if f"bound_{name}" in self._phrases]
        return self("bounds", bounds=self("separator").join(bounds)) if bounds else ""

    def distinct(self, rules: Rules) -> str:
        """Define distinct solutions, in terms of the operators that the rules allow."""
        nodes = [self(node) for symbol, node in (("+", "sum"), ("*", "product")) if symbol in rules.operators]
        return self("distinct_same", nodes=self("or").join(nodes))

    def why_uncounted(self, rules: Rules) -> str:
        """Explain why a game that has no cores has no solution counts."""
        causes = {
            "cause_house": bool(rules.house_operations),
            "cause_subtraction": "-" in rules.unpaired_operators,
            "cause_division": "/" in rules.unpaired_operators,
        }
        cause = next((key for key, applies in causes.items() if applies), "cause_negative")
        return self("uncounted_note", cause=self(cause))

    def job(self, spec: Spec) -> str:
        """Describe a job's deck, sizes and targets."""
        written = spec.to_config()
        texts = {"sizes": written["sizes"], "targets": truncate_text(written["targets"])}
        counts = {"n_sizes": len(spec.sizes), "n_targets": len(spec.targets)}
        return self("job", cards=self.deck(spec.deck), **texts, **counts)

    def totals(self, groups: Groups) -> str:
        """Say how many rows are solvable, and how many solutions they have if those were counted."""
        sentences = [self.part_of("lead", total(groups, "solvable"), total(groups, "hands"))]
        if "n_distinct" in groups[0] and (count := total(groups, "n_distinct")):
            sentences.append(self("total_distinct", count=count))
        return self.prose(sentences)

    def deck(self, deck: Deck) -> str:
        written = deck.to_config()
        if isinstance(written, str):
            return self("deck_unlimited", cards=truncate_text(written))
        single_cards = set(map(str, deck.cards))
        spans = (
            self("deck_copies", cards=span, count=copies, n_cards=1 if span in single_cards else "several")
            for span, copies in written.items()
        )
        return truncate_text(self("comma").join(spans))

    def hand(self, hand: str) -> str:
        """Format a stored hand. In a Chinese font, spaces are too narrow to keep the cards apart."""
        return hand.replace(" ", self("card_separator"))

    def hand_in_sentence(self, hand: str) -> str:
        return self.hand(hand).replace(" ", "\N{NO-BREAK SPACE}")

    def cards(self, count: int | str) -> str:
        return self("cards", count=count)

    def solutions(self, count: int | str) -> str:
        return self("ways", count=count)

    def measure(self, measure: Measure) -> str:
        """Return the name of a measure, to label an axis."""
        return self("share_solvable" if measure.percent else "mean_solutions")

    def measure_note(self, measure: Measure) -> str:
        """Explain why a chart compares means, or return "" if it compares shares."""
        return "" if measure.percent else self("ranked_by_mean")

    def rate(self, rate: Rate) -> str:
        """Format a rate together with what it measures, such as "74.84% solvable"."""
        return self("is_solvable" if rate.percent else "on_average", value=format_rate(rate))

    def prose(self, sentences: Iterable[str]) -> str:
        """Join sentences into a paragraph, skipping any that are empty."""
        return self("space").join(filter(None, sentences))


def format_number(value: object) -> str:
    """Convert a value to text, with thousands separators if it is an integer."""
    return f"{value:,}" if isinstance(value, int) else str(value)


def format_span(low: object, high: object) -> str:
    """Format a range with an en dash, or with `..` if it starts below 0, where a dash is hard to read."""
    return str(low) if low == high else f"{low}..{high}" if str(low).startswith("-") else f"{low}–{high}"


def format_ranges(numbers: Iterable[int]) -> str:
    """Format ascending numbers as ranges, with en dashes and true minus signs."""
    return re.sub(r"(?<=\d)-", "–", ranges_text(numbers)).replace("-", "−")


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
