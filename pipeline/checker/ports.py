"""The checker as Lua and as JavaScript source, to embed in an answer library or a page.

Each fragment defines `check(text, cards, target, rules, lang)`, which returns a table or object
with `ok`, `reason` and `message`. Cards and target must be whole numbers, as in a job.
"""

from pipeline import limits
from pipeline.bundling import js_bundle, lua_bundle
from pipeline.checker import lexer, parser, spelling, table_state
from pipeline.checker.messages import MESSAGES
from pipeline.game import arithmetic
from pipeline.game.cards import FACES
from pipeline.game.operations import JOIN, OPERATIONS
from pipeline.locales import LANGUAGES

_SPELLING_CONSTANTS = {
    name: value for name, value in vars(spelling).items() if name.isupper() and name[0] != "_"
}
_CONSTANTS = _SPELLING_CONSTANTS | {
    "INFIX": parser.INFIX,
    "NUMBER_FORMS": table_state.NUMBER_FORMS,
    "HOUSE_RULE_OF": parser.HOUSE_RULE_OF,
    "MAX_FACTORIAL_OPERAND": arithmetic.MAX_FACTORIAL_OPERAND,
    "MAX_POWER": arithmetic.MAX_POWER,
    "UNDEFINED_KEY_OF": {name: each.undefined_key for name, each in OPERATIONS.items() if each.undefined_key},
    "OPERATIONS": [
        {"name": each.name, "symbol": each.symbol, "operands": each.operands, "rule": each.house_rule or None}
        for each in OPERATIONS.values()
        if each.name != JOIN
    ],
    "TIGHT_OPERATORS": table_state.TIGHT_OPERATORS,
    "PRECEDENCE": parser.PRECEDENCE,
    "CLOSER_OF": parser.CLOSER_OF,
    "MESSAGES": {key: message._asdict() for key, message in MESSAGES.items()},
    "LANGUAGES": LANGUAGES,
    "MAX_SIZE": limits.MAX_READ_SIZE,
    "MAX_VALUE": limits.MAX_VALUE,
    "SIGNS": parser.SIGNS,
    "SYMBOLS": lexer.SYMBOLS,
}

_MODULES = (
    *("exact", "util", "lexer", "json_replies", "extraction"),
    *("parser", "evaluation", "table_state", "steps", "judge"),
)


def lua_source() -> str:
    """Return statements that define `check`, `replay_steps` and `exact`, for Lua 5.1 to 5.4 and LuaJIT."""
    return lua_bundle(__package__, _MODULES, _CONSTANTS, "check, replay_steps, exact")


def js_source(*, for_board: bool = False) -> str:
    """Return a statement that defines `const check`. It is ASCII, and safe inside a `<script>`.

    `check` has helper functions as properties, so that a page or an export does not need its own parser for
    cards or solutions. With `for_board`, it can also read an answer that is still being written.
    """
    modules, extras = [*_MODULES, "cards"], "cardValue, cardValues, operationsOf, replaySteps, valueOfText"
    if for_board:
        modules.append("progress")
        extras += ", readProgress"
    value = f"Object.assign(check, {{ {extras}, exact: {{ parseFraction, formatFraction, APPLY }} }})"
    return js_bundle(__package__, modules, _CONSTANTS | {"FACES": FACES}, "check", value)


def js_cards_source() -> str:
    """Return a statement that defines `check` as an object with only the two card-parsing functions."""
    return js_bundle(__package__, ["cards"], {"FACES": FACES}, "check", "{ cardValue, cardValues }")
