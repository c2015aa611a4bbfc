"""The English messages. `Catalogue`, in the parent package, describes each section."""

from pipeline.locales.en.answers import CHECKER, HINTS, PLAY
from pipeline.locales.en.puzzles import DEALING, RULES
from pipeline.locales.en.report import REPORT, SCRIPTS
from pipeline.locales.en.versus import VERSUS

__all__ = ["CHECKER", "DEALING", "HINTS", "HTML_LANG", "PLAY", "REPORT", "RULES", "SCRIPTS", "VERSUS"]

HTML_LANG = "en"
