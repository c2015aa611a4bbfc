"""The columns of a shard: those that describe the puzzle, and then those that answer it."""

from functools import lru_cache
from math import factorial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.answers import Census, Request, Rows, Solver
from pipeline.engine.tables.multisets import Array, Hands, copy_numbers
from pipeline.game.deck import Deck
from pipeline.store.manifest import Shard


def columns_for(census: Census, solver: Solver, shard: Shard, counts: Array | None) -> dict[str, pa.Array]:
    indexes = _hands_of(census.deck, shard.size).at(np.asarray(shard.hands))
    hands, targets = (
        np.asarray(census.deck.cards)[indexes],
        census.targets[shard.targets.start : shard.targets.stop],
    )
    request = Request(hands, targets, census.rules, counts=None if counts is None else counts.flatten())
    answers = Rows(solver, request, census.wanted, in_a_job=True).as_arrow()
    size, width = shard.size, len(targets)
    hand_of_row = np.arange(len(hands)).repeat(width)
    return {
        "hand": _hand_texts(census.deck, indexes).take(hand_of_row),
        "cards": _as_lists(hands.repeat(width, axis=0).ravel(), size),
        "n_cards": pa.repeat(size, len(hand_of_row)),
        "target": pa.array(np.tile(targets, len(hands))),
        "deals": pa.array(_deals(census.deck, indexes).repeat(width)),
        **dict(zip(answers.column_names, answers.columns, strict=True)),
    }


@lru_cache(maxsize=1)
def _hands_of(deck: Deck, size: int) -> Hands:
    return Hands(deck.copies_up_to(size), size)


def _hand_texts(deck: Deck, indexes: Array) -> pa.Array:
    """Each card of the deck is turned into text once, which is quicker than turning each of every hand."""
    texts = pa.array(deck.cards).cast(pa.string()).take(indexes.ravel())
    return pc.binary_join(_as_lists(texts, indexes.shape[1]), " ")


def _as_lists(items: Array | pa.Array, size: int) -> pa.Array:
    return pa.ListArray.from_arrays(np.arange(0, len(items) + 1, size, dtype=np.int32), items)


def _deals(deck: Deck, indexes: Array) -> Array:
    copies = copy_numbers(indexes)
    if deck.copies is None:
        return np.asarray(factorial(indexes.shape[1]) // copies.prod(axis=1))
    deals, held = np.ones(len(indexes), np.int64), np.asarray(deck.copies)[indexes]
    for place in range(indexes.shape[1]):  # C(n, k) = C(n, k - 1) * (n - k + 1) / k
        deals = deals * (held[:, place] - copies[:, place] + 1) // copies[:, place]
    return deals
