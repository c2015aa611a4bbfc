"""The Chinese messages. `Catalogue`, in the parent package, describes each section."""

from pipeline.locales.zh.answers import CHECKER, HINTS, PLAY
from pipeline.locales.zh.puzzles import DEALING, RULES
from pipeline.locales.zh.report import REPORT, SCRIPTS
from pipeline.locales.zh.versus import VERSUS

__all__ = ["CHECKER", "DEALING", "HINTS", "HTML_LANG", "PLAY", "REPORT", "RULES", "SCRIPTS", "VERSUS"]

HTML_LANG = "zh-Hans"
