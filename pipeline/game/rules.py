"""The rules of a game: which operations and intermediate results a solution may use."""

import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, NamedTuple, get_args

from pipeline.errors import InputError, quoted

OPERATORS = "+-*/"
PLAIN_OPERATOR = {"-": "+", "/": "*"}
OPERATOR_SPELLINGS = str.maketrans("×xX·÷−–", "****/--")


class Rule(NamedTuple):
    """The declaration of a rule. Its config key, flag, size limit and TypeScript type are derived from it."""

    help: str
    is_house: bool = False  # whether it is off by default, and is stored only if it is on
    max_cards: int = 0  # if it adds an operation, the largest hand that is solved with that
    choices: tuple[int, ...] = ()  # if it is a number


@dataclass(frozen=True)
class Rules:
    """The rules of a game, which docs/game.md defines. The defaults are those of the classic 24 game."""

    operators: Annotated[str, Rule('the operators allowed: any of "+-*/" (default: all)')] = OPERATORS
    fractions: Annotated[bool, Rule("allow fractions as intermediate results (default: yes)")] = True
    negatives: Annotated[bool, Rule("allow negative intermediate results (default: yes)")] = True
    use_all: Annotated[bool, Rule("require every card to be used (default: yes)")] = True
    signs: Annotated[bool, Rule("allow a unary minus, as in -1+25", is_house=True)] = False
    powers: Annotated[bool, Rule("allow a^b", is_house=True, max_cards=7)] = False
    factorials: Annotated[bool, Rule("allow a!, for a from 0 to 9", is_house=True, max_cards=6)] = False
    roots: Annotated[bool, Rule("allow √a, also written sqrt(a)", is_house=True, max_cards=7)] = False
    joins: Annotated[bool, Rule("allow joining one-digit cards, as in 44", is_house=True, max_cards=7)] = (
        False
    )
    faces: Annotated[int | None, Rule("count J, Q and K as this number", is_house=True, choices=(10, 1))] = (
        None
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "operators", parse_operators(self.operators))
        for name, rule in RULES.items():
            value = getattr(self, name)
            if name in SWITCHES and not isinstance(value, bool):
                raise InputError(f"{name} is {quoted(value)}: give True or False", field=name)
            if rule.choices and value is not None and (type(value) is not int or value not in rule.choices):
                choices = " or ".join(map(str, rule.choices))
                raise InputError(f"{name} is {quoted(value)}: give {choices}, or leave it out", field=name)
        if self.signs and not (self.negatives and "-" in self.operators):
            message = "signs need negatives, and - among the operators: allow both"
            raise InputError(message, "conflict", "signs")

    @cached_property
    def house_operations(self) -> list[str]:
        """The rules in force that add an operation. With any of them, a game has no cores."""
        return [name for name in HOUSE_OPERATIONS if getattr(self, name)]

    @cached_property
    def unpaired_operators(self) -> str:
        """Those of - and / that are allowed without + or * respectively. With either, a game has no cores.

        a-(b-c) cannot then be flattened to a-b+c, nor a/(b/c) to a/b*c.
        """
        unpaired = (each for each in PLAIN_OPERATOR if PLAIN_OPERATOR[each] not in self.operators)
        return "".join(each for each in unpaired if each in self.operators)

    def cause_of_no_cores(self, signed: bool) -> str:
        """Return why a puzzle has no cores, or "" if it has. `signed` is whether it has a negative number.

        >>> Rules("-*/").cause_of_no_cores(False), Rules().cause_of_no_cores(True)
        ('- but no +', 'a negative number')
        """
        unpaired = [f"{each} but no {PLAIN_OPERATOR[each]}" for each in self.unpaired_operators]
        return next(iter([*self.house_operations, *unpaired]), "a negative number" if signed else "")

    def can_need_negatives(self, signed: bool) -> bool:
        """Return whether a solution with only + - * / can need a negative step, or a lone minus sign.

        Otherwise it can be rearranged to have neither: 9-(3-5) becomes 9+5-3, which takes a plus.
        """
        return signed or "-" in self.unpaired_operators

    def allows(self, number: int | Fraction) -> bool:
        """Return whether a number may be a card, or the result of a step."""
        return (self.fractions or number.denominator == 1) and (self.negatives or number >= 0)

    @cached_property
    def basic(self) -> "Rules":
        """The same rules, without house operations and without signs."""
        changes: dict[str, Any] = dict.fromkeys(("signs", *HOUSE_OPERATIONS), False)
        return replace(self, **changes)

    @property
    def house_rules(self) -> dict[str, Any]:
        """The house rules in force, with their values."""
        return {name: getattr(self, name) for name in HOUSE_RULES if getattr(self, name)}

    def to_config(self) -> dict[str, Any]:
        """Return the rules as config keys and values. House rules that are off are left out."""
        return {name: value for name, value in asdict(self).items() if value or name not in HOUSE_RULES}

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in self.to_config().items())})"


RULES: dict[str, Rule] = {field.name: get_args(field.type)[1] for field in fields(Rules)}
SWITCHES = tuple(field.name for field in fields(Rules) if isinstance(field.default, bool))
HOUSE_RULES = tuple(name for name, rule in RULES.items() if rule.is_house)
HOUSE_OPERATIONS = tuple(name for name, rule in RULES.items() if rule.max_cards)


def irrelevant_rules(rules: Rules) -> set[str]:
    """Return the rules that no step could break with these operations. Messages leave them out.

    >>> sorted(irrelevant_rules(Rules("+*"))), irrelevant_rules(Rules("+-", powers=True))
    (['fractions', 'negatives', 'signs'], set())
    """
    irrelevant = set() if "-" in rules.operators else {"negatives", "signs"}
    return irrelevant if "/" in rules.operators or rules.powers else irrelevant | {"fractions"}


def checked_rules(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        fix = "give a Rules, such as Rules(fractions=False)"
        raise InputError(f"the rules are {quoted(rules)}: {fix}", field="rules")
    return rules


def changed_rules(rules: object, keywords: Mapping[str, Any], function: str) -> Rules:
    """Apply the extra keywords of a public function to some rules. Each keyword must name a rule."""
    if unknown := sorted(keywords.keys() - RULES.keys()):
        raise InputError(f"{function} has no keyword {quoted(unknown[0])}", field=unknown[0])
    return replace(checked_rules(rules), **keywords)


def parse_operators(value: object) -> str:
    """Return the operators in their standard order and spelling.

    >>> parse_operators("÷ × +")
    '+*/'
    """
    text = "".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    symbols = set(unicodedata.normalize("NFKC", text).translate(OPERATOR_SPELLINGS)) - set(" ,")
    if not symbols or not symbols <= set(OPERATORS):
        raise InputError(f'{quoted(value)} is not a set of operators: choose from "+-*/"', field="operators")
    return "".join(symbol for symbol in OPERATORS if symbol in symbols)
