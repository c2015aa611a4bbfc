"""Reads an answer that has been found: drops its decoration, and puts its sides in postfix order.

>>> from pipeline.checker.atoms import atoms_of
>>> [postfix(side) for side in sides_of(atoms_of("4(1+2+3) = 24."), Rules())]
[['4', '1', '2', '+', '3', '+', '*'], ['24']]

Nothing here recurses, so brackets may be as deep as the length limit allows.
"""

from itertools import accumulate
from string import digits

from pipeline.checker.atoms import Atom, is_number
from pipeline.checker.messages import Fault, clipped
from pipeline.checker.spelling import FACE_LETTERS, FORBIDDEN, FRACTION, ROOT_OF, SPACE, STARS, STOP, WORD
from pipeline.game.operations import JOIN, OPERATIONS, OWN_SYMBOLS, SIGN, symbols_of
from pipeline.game.rules import Rules

Side = list[str]
"""One side of "=" in postfix order: numbers in their shortest form, operators and signs."""

Tokens = list[str]
"""One side of "=" in the order in which it is written."""

SIGNS = {"+": "plus", "-": SIGN}
BINDING = {name: each.binding for name, each in OPERATIONS.items() if name != JOIN}
BINDING |= {"plus": BINDING[SIGN], ROOT_OF: BINDING["√"]}
BETWEEN = [name for name in BINDING if name in OPERATIONS and OPERATIONS[name].place == "between"]
HOUSE_RULE_OF = {each.name: each.house_rule for each in OWN_SYMBOLS}
HOUSE_RULE_OF |= {STARS: HOUSE_RULE_OF["^"], ROOT_OF: HOUSE_RULE_OF["√"]}
_NEED_A_LOOK = {STOP, FORBIDDEN, *HOUSE_RULE_OF}
CLOSERS = {"(": ")", "[": "]", "{": "}", "numerator": "}", "denominator": "}"}


def allowed_by(rules: Rules) -> str:
    """The operators, as a message names them."""
    return " ".join(symbols_of(rules))


def sides_of(answer: list[Atom], rules: Rules) -> list[Tokens]:
    sides: list[Tokens] = [[]]
    for token in _tokens(answer, rules):
        if token == "=":
            sides.append([])
        else:
            sides[-1].append(token)
    return sides


def _tokens(answer: list[Atom], rules: Rules) -> Tokens:
    for token, written in answer:
        if token == WORD:
            raise Fault("unknown", clipped(written))
    atoms = _trimmed([atom for atom in answer if atom.token != SPACE], rules)
    while _is_equation_in_brackets([token for token, _ in atoms]):
        atoms = _trimmed(atoms[1:-1], rules)
    plain = [token for token, _ in atoms]
    if not any(map(is_number, plain)):
        raise Fault("empty")
    if _NEED_A_LOOK.isdisjoint(plain) and not rules.faces:
        return plain
    tokens: Tokens = []
    for (token, written), following in zip(atoms, [*plain[1:], "="], strict=True):
        if token == STOP:
            raise Fault("unknown", written)
        if token == STARS and (not tokens or "=" in (tokens[-1], following)):
            continue  # Markdown bold
        rule = HOUSE_RULE_OF.get(token)
        is_higher_root = written == r"\sqrt" and following == "["
        if token == FORBIDDEN or is_higher_root or (rule and not getattr(rules, rule)):
            raise Fault("operator", written, allowed_by(rules))
        tokens.append(
            str(rules.faces) if rules.faces and written in FACE_LETTERS else "^" if token == STARS else token
        )
    return tokens


def _trimmed(atoms: list[Atom], rules: Rules) -> list[Atom]:
    """Without Markdown bold, a full stop, an "=" that leads nowhere, or the "!" of a joyful "= 24!"."""
    start, end = 0, len(atoms)
    while end and (atoms[end - 1].token in (STOP, STARS) or _is_exclamation(atoms, end - 1, rules)):
        end -= 1
    while start < end and atoms[start].token == STARS:
        start += 1
    start += start < end and atoms[start].token == "="  # as a spreadsheet's formula starts
    end -= start < end and atoms[end - 1].token == "="
    return atoms[start:end]


def _is_exclamation(atoms: list[Atom], at: int, rules: Rules) -> bool:
    ends_a_claim = atoms[at].token == "!" and at > 2 and atoms[at - 2].token == "="
    return ends_a_claim and not (rules.factorials and atoms[at - 1].token in set(digits))


def _is_equation_in_brackets(tokens: list[str]) -> bool:
    if "=" not in tokens or CLOSERS.get(tokens[0]) != tokens[-1]:
        return False
    return all(accumulate((token in CLOSERS) - (token in ")]}") for token in tokens[:-1]))


def postfix(tokens: Tokens) -> Side:
    """The shunting-yard algorithm. `waiting` holds operators and open brackets."""
    side: Side = []
    waiting: list[str] = []
    expected = "operand"

    def settle(binding: int) -> None:
        while waiting and BINDING.get(waiting[-1], 0) >= binding:
            name = waiting.pop()
            side.append("√" if name == ROOT_OF else name)

    def close(bracket: str) -> str:
        settle(1)
        opener = waiting.pop() if waiting else ""
        if CLOSERS.get(opener) != bracket:
            raise Fault("brackets")
        if opener == "denominator":
            side.append("/")
        if opener != "numerator" and waiting[-1:] == [ROOT_OF]:
            waiting.pop()
            side.append("√")
        return "denominator" if opener == "numerator" else "operator"

    previous = ""
    for token in tokens:
        if expected == "operator" and token not in BETWEEN and token not in "!)]}":
            if is_number(token) and is_number(previous):
                raise Fault("no_operator", clipped(token))
            settle(BINDING["*"])  # implicit multiplication
            waiting.append("*")
            expected = "operand"
        previous = token

        if expected in ("numerator", "denominator"):
            if token != "{":
                raise Fault("bad_fraction")
            waiting.append(expected)
            expected = "operand"
        elif expected == "operator" and token == "!":
            side.append(token)  # nothing binds more tightly
        elif expected == "operator" and token in BETWEEN:
            settle(BINDING[token] + (token == "^"))  # powers are taken from the right
            waiting.append(token)
            expected = "operand"
        elif expected == "operator":
            expected = close(token)
        elif is_number(token):
            side.append(token)
            expected = "operator"
        elif token == FRACTION:
            expected = "numerator"
        elif token in SIGNS or token in CLOSERS or token in ("√", ROOT_OF):
            waiting.append(SIGNS.get(token, token))
        else:
            raise Fault("no_number", token)

    if expected != "operator":
        raise Fault("unfinished" if expected == "operand" else "bad_fraction")
    settle(1)
    if waiting:
        raise Fault("brackets")
    return side
