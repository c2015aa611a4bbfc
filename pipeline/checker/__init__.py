"""Judges a player's answer in exact arithmetic. docs/checking.md lists the accepted syntax and the verdicts.

`judge` is the entry point. `extraction` finds the answer in a reply, `lexer` and `parser` convert it to
postfix order, and `expressions` or `steps` validates it. js/ and lua/ hold ports with the same module names.
"""

from pipeline.checker.judge import Verdict, check
from pipeline.checker.messages import REASONS
from pipeline.locales import LANGUAGES

__all__ = ["LANGUAGES", "REASONS", "Verdict", "check"]
