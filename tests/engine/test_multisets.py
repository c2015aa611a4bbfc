from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pipeline.engine.tables.multisets import Hands


@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.integers(1, 5))
def test_ranks_follow_lexicographic_order(copies, size):
    deck = [card for card, count in enumerate(copies) for _ in range(count)]
    hands = Hands(copies, size)
    assert list(map(tuple, hands.at(np.arange(len(hands))).tolist())) == sorted(set(combinations(deck, size)))
    assert hands.ranks_of(hands.at(np.arange(len(hands)))).tolist() == list(range(len(hands)))
