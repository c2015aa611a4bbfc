from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import PipelineError, Rules
from pipeline.game.cards import parse_hand, parse_ranges, ranges_text
from pipeline.game.deck import Deck


@pytest.mark.parametrize(
    "written", ["1 11 12 13", "k,q,j,a", "[A, J, Q, K]", "１，１１、１２　１３", [13, "q", 11.0, 1]]
)
def test_a_hand_can_be_written_in_many_ways(written):
    assert parse_hand(written) == (1, 11, 12, 13)


def test_decimals_are_exact():
    assert parse_hand([0.1, "0.025E+01", "-2/6"]) == (Fraction(-1, 3), Fraction(1, 10), Fraction(1, 4))


@pytest.mark.parametrize(
    "written", ["1-13", "1..13", "A-K", "a - k", "1–13", "1~13", ["A", "2-10", "J", "Q", "K"]]
)
def test_a_range_can_be_written_in_many_ways(written):
    assert Deck.parse(written) == Deck(tuple(range(1, 14)))


@pytest.mark.parametrize(
    "written",
    [{"1-2": 2, 25: 1}, "{1-2: 2, 25: 1}", "25:1,A-2:2", {"1-2:2": None, "25:1": None}, "1-2：2，25：1"],
)
def test_a_deck_can_be_written_in_many_ways(written):
    assert Deck.parse(written) == Deck((1, 2, 25), (2, 2, 1))


@given(st.sets(st.integers(0, 40), min_size=1))
def test_ranges_read_back(numbers):
    assert [n for span in parse_ranges(ranges_text(sorted(numbers))) for n in span] == sorted(numbers)


@given(st.dictionaries(st.integers(0, 9), st.integers(1, 4), min_size=1, max_size=5), st.integers(1, 4))
def test_a_deck_counts_its_hands_and_deals(copies, size):
    deck = Deck.parse(copies)
    deals = list(combinations([card for card in sorted(copies) for _ in range(copies[card])], size))
    assert (deck.count_hands(size), deck.count_deals(size)) == (len(set(deals)), len(deals))
    assert Deck.parse(deck.to_config()) == Deck.parse(str(deck)) == deck
    assert Deck(deck.cards).count_hands(size) == len(list(combinations_with_replacement(copies, size)))


@pytest.mark.parametrize("operators", ["+^", ""])
def test_operators_must_be_some_of_the_four(operators):
    with pytest.raises(PipelineError, match="choose"):
        Rules(operators)
