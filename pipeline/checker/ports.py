"""The checker as Lua and as JavaScript source, to embed in an answer library or a page.

Each fragment defines `check(text, cards, target, rules, lang)`, which returns a table or object
with `ok`, `reason` and `message`. Cards and target must be whole numbers, as in a job.
"""

from pipeline import limits
from pipeline.bundling import js_bundle, lua_bundle
from pipeline.checker import atoms, reading, spelling, tables
from pipeline.checker.messages import FINDINGS
from pipeline.game import arithmetic
from pipeline.game.cards import FACES
from pipeline.game.operations import JOIN, OPERATIONS
from pipeline.locales import LANGUAGES

_SPELLING = {name: value for name, value in vars(spelling).items() if name.isupper() and name[0] != "_"}
_SHARED = _SPELLING | {
    "BETWEEN": reading.BETWEEN,
    "FORMS": tables.FORMS,
    "HOUSE_RULE_OF": reading.HOUSE_RULE_OF,
    "LARGEST_FACTORIAL_OF": arithmetic.LARGEST_FACTORIAL_OF,
    "LARGEST_POWER": arithmetic.LARGEST_POWER,
    "NO_VALUE": {name: each.no_value for name, each in OPERATIONS.items() if each.no_value},
    "OPERATIONS": [
        {"name": each.name, "symbol": each.symbol, "operands": each.operands, "rule": each.house_rule or None}
        for each in OPERATIONS.values()
        if each.name != JOIN
    ],
    "TIGHT_BEFORE": tables.TIGHT_BEFORE,
    "BINDING": reading.BINDING,
    "CLOSERS": reading.CLOSERS,
    "FINDINGS": {name: finding._asdict() for name, finding in FINDINGS.items()},
    "LANGUAGES": LANGUAGES,
    "MAX_SIZE": limits.MAX_READ_SIZE,
    "MAX_VALUE": limits.MAX_VALUE,
    "SIGNS": reading.SIGNS,
    "SYMBOLS": atoms.SYMBOLS,
}

_MODULES = ("exact", "atoms", "finding", "reading", "valuing", "tables", "steps", "judge")


def lua_source() -> str:
    """Statements for Lua 5.1 to 5.4 and LuaJIT that define `check`, `tables_left_by` and `exact`."""
    return lua_bundle(__package__, _MODULES, _SHARED, "check, tables_left_by, exact")


def js_source() -> str:
    """A statement that defines `const check`. It is ASCII, and safe inside a `<script>`.

    It has more functions as its properties, so that a page or an export needs no second reader of cards or
    of solutions.
    """
    extras = "cardValue, cardValues, operationsOf, tablesLeftBy, tokensIn, worthOf"
    value = f"Object.assign(check, {{ {extras}, exact: {{ parsed, shown, APPLY }} }})"
    return js_bundle(__package__, (*_MODULES, "cards"), _SHARED | {"FACES": FACES}, "check", value)


def js_cards_source() -> str:
    """A statement that defines a `check` with nothing but the two properties that read cards."""
    return js_bundle(__package__, ["cards"], {"FACES": FACES}, "check", "{ cardValue, cardValues }")
