"""Parses an extracted answer: strips its decoration, splits it at "=", and puts each side in postfix order.

>>> from pipeline.checker.lexer import tokenize
>>> [to_postfix(side) for side in split_sides(tokenize("4(1+2+3) = 24."), Rules())]
[['4', '1', '2', '+', '3', '+', '*'], ['24']]

The parser does not recurse, so brackets may nest as deeply as the length limit allows.
"""

from itertools import accumulate
from string import digits

from pipeline.checker.lexer import Lexeme, is_number
from pipeline.checker.messages import AnswerError, truncate
from pipeline.checker.spelling import FACE_LETTERS, FORBIDDEN, FRACTION, SPACE, SQRT_CALL, STARS, STOP, WORD
from pipeline.game.operations import HOUSE_SYMBOL_OPERATIONS, JOIN, OPERATIONS, SIGN, symbols_of
from pipeline.game.rules import Rules

Postfix = list[str]
"""One side of "=" in postfix order: numbers in canonical form, operators and signs."""

Tokens = list[str]
"""One side of "=" in infix order, as it is written."""

SIGNS = {"+": "plus", "-": SIGN}
PRECEDENCE = {name: each.precedence for name, each in OPERATIONS.items() if name != JOIN}
PRECEDENCE |= {"plus": PRECEDENCE[SIGN], SQRT_CALL: PRECEDENCE["√"]}
INFIX = [name for name in PRECEDENCE if name in OPERATIONS and OPERATIONS[name].fixity == "infix"]
HOUSE_RULE_OF = {each.name: each.house_rule for each in HOUSE_SYMBOL_OPERATIONS}
HOUSE_RULE_OF |= {STARS: HOUSE_RULE_OF["^"], SQRT_CALL: HOUSE_RULE_OF["√"]}
_SPECIAL_TOKENS = {STOP, FORBIDDEN, *HOUSE_RULE_OF}
CLOSER_OF = {"(": ")", "[": "]", "{": "}", "numerator": "}", "denominator": "}"}


def format_operators(rules: Rules) -> str:
    """List the operators that the rules allow, for use in a message."""
    return " ".join(symbols_of(rules))


def split_sides(answer: list[Lexeme], rules: Rules) -> list[Tokens]:
    sides: list[Tokens] = [[]]
    for token in _clean_tokens(answer, rules):
        if token == "=":
            sides.append([])
        else:
            sides[-1].append(token)
    return sides


def _clean_tokens(answer: list[Lexeme], rules: Rules) -> Tokens:
    """Return the tokens without spaces or decoration. Reject words and forbidden operators."""
    for token, raw in answer:
        if token == WORD:
            raise AnswerError("unknown", truncate(raw))
    lexemes = _strip_decoration([lexeme for lexeme in answer if lexeme.token != SPACE], rules)
    while _is_equation_in_brackets([token for token, _ in lexemes]):
        lexemes = _strip_decoration(lexemes[1:-1], rules)
    all_tokens = [token for token, _ in lexemes]
    if not any(map(is_number, all_tokens)):
        raise AnswerError("empty")
    if _SPECIAL_TOKENS.isdisjoint(all_tokens) and not rules.faces:
        return all_tokens
    tokens: Tokens = []
    for (token, raw), following in zip(lexemes, [*all_tokens[1:], "="], strict=True):
        if token == STOP:
            raise AnswerError("unknown", raw)
        if token == STARS and (not tokens or "=" in (tokens[-1], following)):
            continue  # Markdown bold
        rule = HOUSE_RULE_OF.get(token)
        is_higher_root = raw == r"\sqrt" and following == "["
        if token == FORBIDDEN or is_higher_root or (rule and not getattr(rules, rule)):
            raise AnswerError("operator", raw, format_operators(rules))
        if rules.faces and raw in FACE_LETTERS:
            tokens.append(str(rules.faces))
        else:
            tokens.append("^" if token == STARS else token)
    return tokens


def _strip_decoration(lexemes: list[Lexeme], rules: Rules) -> list[Lexeme]:
    """Strip Markdown bold, a final full stop, a leading or trailing "=", and the "!" of "= 24!"."""
    start, end = 0, len(lexemes)
    while end and (lexemes[end - 1].token in (STOP, STARS) or _is_exclamation(lexemes, end - 1, rules)):
        end -= 1
    while start < end and lexemes[start].token == STARS:
        start += 1
    if start < end and lexemes[start].token == "=":  # as in a spreadsheet formula
        start += 1
    if start < end and lexemes[end - 1].token == "=":
        end -= 1
    return lexemes[start:end]


def _is_exclamation(lexemes: list[Lexeme], index: int, rules: Rules) -> bool:
    """Return whether the lexeme at `index` is a "!" that is punctuation, and not a factorial."""
    follows_result = lexemes[index].token == "!" and index > 2 and lexemes[index - 2].token == "="
    return follows_result and not (rules.factorials and lexemes[index - 1].token in set(digits))


def _is_equation_in_brackets(tokens: list[str]) -> bool:
    if "=" not in tokens or CLOSER_OF.get(tokens[0]) != tokens[-1]:
        return False
    return all(accumulate((token in CLOSER_OF) - (token in ")]}") for token in tokens[:-1]))


def to_postfix(tokens: Tokens) -> Postfix:
    """Convert a side to postfix order by the shunting-yard algorithm."""
    side: Postfix = []
    stack: list[str] = []  # operators and open brackets
    expected = "operand"

    def pop_operators(min_precedence: int) -> None:
        while stack and PRECEDENCE.get(stack[-1], 0) >= min_precedence:
            name = stack.pop()
            side.append("√" if name == SQRT_CALL else name)

    def close_bracket(bracket: str) -> str:
        pop_operators(1)
        opener = stack.pop() if stack else ""
        if CLOSER_OF.get(opener) != bracket:
            raise AnswerError("brackets")
        if opener == "denominator":
            side.append("/")
        if opener != "numerator" and stack[-1:] == [SQRT_CALL]:
            stack.pop()
            side.append("√")
        return "denominator" if opener == "numerator" else "operator"

    previous = ""
    for token in tokens:
        if expected == "operator" and token not in INFIX and token not in "!)]}":
            if is_number(token) and is_number(previous):
                raise AnswerError("no_operator", truncate(token))
            pop_operators(PRECEDENCE["*"])  # implicit multiplication
            stack.append("*")
            expected = "operand"
        previous = token

        if expected in ("numerator", "denominator"):
            if token != "{":
                raise AnswerError("bad_fraction")
            stack.append(expected)
            expected = "operand"
        elif expected == "operator" and token == "!":
            side.append(token)  # nothing binds more tightly
        elif expected == "operator" and token in INFIX:
            pop_operators(PRECEDENCE[token] + (1 if token == "^" else 0))  # "^" is right-associative
            stack.append(token)
            expected = "operand"
        elif expected == "operator":
            expected = close_bracket(token)
        elif is_number(token):
            side.append(token)
            expected = "operator"
        elif token == FRACTION:
            expected = "numerator"
        elif token in SIGNS or token in CLOSER_OF or token in ("√", SQRT_CALL):
            stack.append(SIGNS.get(token, token))
        else:
            raise AnswerError("no_number", token)

    if expected != "operator":
        raise AnswerError("unfinished" if expected == "operand" else "bad_fraction")
    pop_operators(1)
    if stack:
        raise AnswerError("brackets")
    return side
