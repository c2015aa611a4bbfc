"""A slow, plain solver that follows docs/game.md line by line. The engine is tested against it.

It builds every core of a hand, so it is meant for five cards or so. It shares no logic with the
engine, nor with `arithmetic`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, count, permutations, product
from math import factorial, isqrt, prod
from typing import NamedTuple

from pipeline.clock import check_time
from pipeline.game.rules import Rules

Hand = tuple[Fraction, ...]

MILLION = 10**6


class Core(NamedTuple):
    """A card, a sum or a product. `plain` operands are added or multiplied; `inverse` ones are not."""

    kind: str
    value: Fraction
    plain: tuple["Core", ...] = ()
    inverse: tuple["Core", ...] = ()


def distinct_solutions(cards: Iterable[int | Fraction], target: int | Fraction, rules: Rules) -> set[Core]:
    """The cores that make the target from any subset of the hand, and whose leftover can be spent."""
    return {
        core
        for subset, leftover in subsets(as_hand(cards))
        if can_spend(leftover, target, rules)
        for core in cores(subset, rules).get(Fraction(target), ())
    }


def solvable(cards: Iterable[int | Fraction], target: int | Fraction, rules: Rules) -> bool:
    """Whether some expression makes the target. It does not rely on cores."""
    usable = (subset for subset, leftover in subsets(as_hand(cards)) if not (leftover and rules.use_all))
    return any(target in values(subset, rules) for subset in usable)


def needs_fractions(cards: Sequence[int | Fraction], target: int | Fraction, rules: Rules) -> bool:
    return solvable(cards, target, rules) and not solvable(cards, target, replace(rules, fractions=False))


def nearest(cards: Iterable[int | Fraction], target: int | Fraction, rules: Rules) -> int | None:
    usable = [subset for subset, leftover in subsets(as_hand(cards)) if not (leftover and rules.use_all)]
    made = sorted(int(each) for subset in usable for each in values(subset, rules) if each.denominator == 1)
    return min(made, key=lambda number: abs(number - Fraction(target)), default=None)


def first_miss(cards: Sequence[int | Fraction], rules: Rules) -> int:
    return next(number for number in count(1) if not solvable(cards, number, rules))


def count_paths(cards: Iterable[int | Fraction], target: int | Fraction, rules: Rules) -> int:
    """How many runs of "pick two numbers, replace them by a result" end on the target."""
    return paths(as_hand(cards), rules)[target]


@lru_cache(maxsize=4096)
def paths(hand: Hand, rules: Rules) -> Counter[int | Fraction]:
    """For each value, the runs that end on it."""
    found: Counter[int | Fraction] = Counter(hand if len(hand) == 1 else ())
    for i, j in combinations(range(len(hand)), 2):
        for result in results(hand[i], hand[j], rules):
            found.update(paths(as_hand((result, *hand[:i], *hand[i + 1 : j], *hand[j + 1 :])), rules))
    return found


COLUMNS: dict[str, Callable[..., object]] = {
    "solvable": solvable,
    "needs_fractions": needs_fractions,
    "n_distinct": lambda *puzzle: len(distinct_solutions(*puzzle)),
    "n_paths": count_paths,
    "nearest": nearest,
    "first_miss": lambda cards, target, rules: first_miss(cards, rules),
}
"""What each column of a run must hold, given the cards, the target and the rules."""


def as_hand(cards: Iterable[int | Fraction]) -> Hand:
    return tuple(sorted(map(Fraction, cards)))


def subsets(hand: Hand) -> set[tuple[Hand, Hand]]:
    """Every non-empty subset of a hand, with its leftover."""
    return {
        (tuple(hand[i] for i in chosen), tuple(card for i, card in enumerate(hand) if i not in chosen))
        for size in range(1, len(hand) + 1)
        for chosen in combinations(range(len(hand)), size)
    }


def results(a: Fraction, b: Fraction, rules: Rules) -> list[Fraction]:
    """The legal ones of a+b, a-b, b-a, a*b, a/b and b/a."""
    check_time()
    steps = [("+", a + b), ("-", a - b), ("-", b - a), ("*", a * b)]
    steps += [("/", top / bottom) for top, bottom in ((a, b), (b, a)) if bottom]
    return [value for symbol, value in steps if symbol in rules.operators and is_legal(value, rules)]


@lru_cache(maxsize=512)
def values(hand: Hand, rules: Rules) -> frozenset[Fraction]:
    """Every value that can be made from exactly these cards."""
    made = set(hand) if len(hand) == 1 else joined_numbers(hand) if rules.joins else set()
    for left, right in subsets(hand):
        if right and left <= right:
            for a, b in product(values(left, rules), values(right, rules)):
                made.update(results(a, b, rules), house_results(a, b, rules))
    made = {value for value in made if is_legal(value, rules)}
    new = made
    while new := {result for a in new for result in unary_results(a, rules)} - made:
        made |= new
    return frozenset(made)


def joined_numbers(hand: tuple[Fraction, ...]) -> set[Fraction]:
    if not all(card in range(10) for card in hand):
        return set()
    return {Fraction("".join(map(str, order))) for order in permutations(hand) if order[0] != 0}


def house_results(a: Fraction, b: Fraction, rules: Rules) -> list[Fraction]:
    """Those of a^b and b^a that are allowed."""
    return [value for value in (power(a, b), power(b, a)) if value is not None] if rules.powers else []


def power(a: Fraction, b: Fraction) -> Fraction | None:
    if a == 0:
        return a if b > 0 else None
    if a == 1 or (a == -1 and b.denominator == 1):
        return a ** (b.numerator % 2)
    if (a < 0 and b.denominator > 1) or abs(b.numerator) >= MILLION.bit_length():  # 2^20 is too large
        return None
    if b.denominator > 1:
        if b.denominator > max(a.as_integer_ratio()).bit_length():
            return None
        # A float only suggests the root, which is then tested. It is close enough for any up to a million.
        root = Fraction(*(round(half ** (1 / b.denominator)) for half in a.as_integer_ratio()))
        if root**b.denominator != a:
            return None
        a = root
    value = a**b.numerator
    return value if max(abs(value.numerator), value.denominator) <= MILLION else None


def unary_results(a: Fraction, rules: Rules) -> list[Fraction]:
    """Those of -a, a! and √a that are allowed."""
    found = [-a] if rules.signs else []
    if rules.factorials and a in range(10):
        found.append(Fraction(factorial(int(a))))
    if rules.roots and a >= 0 and (root := Fraction(isqrt(a.numerator), isqrt(a.denominator))) ** 2 == a:
        found.append(root)
    return found


def is_legal(value: Fraction, rules: Rules) -> bool:
    return (rules.fractions or value.denominator == 1) and (rules.negatives or value >= 0)


def can_spend(leftover: Hand, target: int | Fraction, rules: Rules) -> bool:
    return (
        not leftover
        or not rules.use_all
        or ("*" in rules.operators and target == 0)
        or ("+" in rules.operators and 0 in values(leftover, rules))
        or ("*" in rules.operators and 1 in values(leftover, rules))
    )


@lru_cache(maxsize=512)
def cores(hand: Hand, rules: Rules) -> dict[Fraction, set[Core]]:
    """The cores that use exactly these cards, by value. A core with the value 0 is never an operand."""
    if len(hand) == 1:
        return {hand[0]: {Core("card", hand[0])}}
    found = defaultdict(set)
    for kind, (plain_symbol, inverse_symbol) in (("sum", "+-"), ("product", "*/")):
        if plain_symbol not in rules.operators:
            continue
        for operands in operand_lists(hand, kind, rules):
            for plain, inverse in selections(operands):
                if not plain or (inverse and inverse_symbol not in rules.operators):
                    continue
                value = node_value(kind, plain, inverse)
                if value < 0 or not (rules.fractions or value.denominator == 1):
                    continue
                if value == 0 and inverse < plain:  # the same core as its negation
                    continue
                if not has_idle_group(kind, plain, inverse):
                    found[value].add(Core(kind, value, plain, inverse))
    return dict(found)


def operand_lists(hand: Hand, kind: str, rules: Rules) -> set[tuple[Core, ...]]:
    """Every way to share the cards among two or more operands of a node of this kind."""

    def operands(subset: Hand) -> list[Core]:
        return [c for group in cores(subset, rules).values() for c in group if c.kind != kind and c.value > 0]

    found = set()
    for subset, rest in subsets(hand):
        if rest and subset[0] == hand[0]:
            tails = [(core,) for core in operands(rest)] + list(operand_lists(rest, kind, rules))
            found |= {tuple(sorted((head, *tail))) for head in operands(subset) for tail in tails}
    return found


def selections(operands: tuple[Core, ...]) -> Iterator[tuple[tuple[Core, ...], tuple[Core, ...]]]:
    """Every subset of the operands, with the others."""
    check_time()
    for chosen in product((True, False), repeat=len(operands)):
        pairs = list(zip(operands, chosen, strict=True))
        yield tuple(core for core, taken in pairs if taken), tuple(core for core, taken in pairs if not taken)


def node_value(kind: str, plain: Iterable[Core], inverse: Iterable[Core]) -> Fraction:
    if kind == "sum":
        return Fraction(sum(core.value for core in plain) - sum(core.value for core in inverse))
    return Fraction(prod(core.value for core in plain), prod(core.value for core in inverse))


def has_idle_group(kind: str, plain: tuple[Core, ...], inverse: tuple[Core, ...]) -> bool:
    for (plain_in, plain_out), (inverse_in, inverse_out) in product(selections(plain), selections(inverse)):
        if not (plain_in or inverse_in):
            continue
        if kind == "sum" and (plain_out or inverse_out) and node_value(kind, plain_in, inverse_in) == 0:
            return True
        if kind == "product" and plain_out and node_value(kind, plain_in, inverse_in) == 1:
            return True
    return False
