"""The catalogues match one another, and importing them is cheap."""

import re
import subprocess
import sys

import pytest

from pipeline import Rules
from pipeline.checker.messages import MESSAGES
from pipeline.locales import CATALOGUES, LANGUAGES, en, rules_text
from tests.commands import ROOT

SECTIONS = ("CHECKER", "HINTS", "PLAY", "RULES", "DEALING", "REPORT", "SCRIPTS", "VERSUS")

# Chinese gives a list's length in the sentence, with the right measure word, and not at the end of the list.
EXPECTED_DIFFERENCES = {("zh", "and_others"): {"count"}}

PLURAL = re.compile(r"\{(\w+)\|([^{}|]*)\|([^{}|]*)\}")


def without_nouns(text):
    """Remove the nouns for a row, which are available to every phrase."""
    return re.sub(r"\{(kind|unit)\}", "", text)


def placeholders(text):
    """Return the names of the values that a phrase prints."""
    text = without_nouns(text)
    counts = {name for name, one, other in PLURAL.findall(text) if "#" in one + other}
    return counts | set(re.findall(r"\{(\w+)\}", text))


def plural_names(text):
    return {name for name, *_ in PLURAL.findall(without_nouns(text))}


@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize("lang", [lang for lang in LANGUAGES if lang != "en"])
def test_every_language_has_the_keys_and_placeholders_of_english(lang, section):
    english, other = getattr(en, section), getattr(CATALOGUES[lang], section)
    assert list(other) == list(english)
    for key in english:
        difference = placeholders(english[key]) ^ placeholders(other[key])
        assert difference == EXPECTED_DIFFERENCES.get((lang, key), set()), key
        assert plural_names(other[key]) <= plural_names(english[key]) | placeholders(english[key]), key


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_compared_sections_are_all_the_sections(lang):
    assert {name for name in vars(CATALOGUES[lang]) if name.isupper()} == {"HTML_LANG", *SECTIONS}


def test_every_checker_message_has_a_reason():
    assert set(en.CHECKER) == set(MESSAGES)


def test_rules_text():
    assert rules_text(Rules(), "en") == (
        "Rules: operators + − × ÷; fractions allowed; negative steps allowed; every card is used."
    )
    assert rules_text(Rules("+-*/", fractions=False, negatives=False, use_all=False), "zh") == (
        "规则：运算符 + − × ÷；每一步都必须是整数；不允许出现负数；可以只用一部分牌。"
    )


def test_the_catalogues_import_only_the_rules():
    script = "import sys, pipeline.game.rules; before = set(sys.modules); import pipeline.locales; "
    script += "print(*set(sys.modules) - before)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, check=True, text=True
    )
    assert [name for name in done.stdout.split() if not name.startswith("pipeline.locales")] == []
