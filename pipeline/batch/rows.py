"""Turns hands into the columns of their rows."""

from collections.abc import Sequence
from functools import lru_cache
from math import factorial

import numpy as np
import pyarrow as pa

from pipeline import rating
from pipeline.engine.answers import Answers
from pipeline.engine.costs import Reach, choose_reach
from pipeline.engine.multisets import Array, copy_numbers
from pipeline.engine.paths import count_paths
from pipeline.engine.question import ALL, Question
from pipeline.engine.solver import Solver
from pipeline.game.deck import Deck
from pipeline.store.columns import lists, numbers, strings
from pipeline.store.spec import Spec


def question_for(spec: Spec, targets: Sequence[int]) -> Question:
    if spec.difficulty:
        return Question(targets, True, max(_stored(spec), rating.K))
    return Question(targets, spec.count_distinct, _stored(spec))


def _stored(spec: Spec) -> int:
    return ALL if spec.solutions == "all" else spec.solutions


@lru_cache(maxsize=1)
def reach_for(spec: Spec) -> Reach:
    return choose_reach(spec.cards, spec.sizes, spec.rules, question_for(spec, spec.targets))


def columns_for(spec: Spec, solver: Solver, hands: Array, targets: Sequence[int]) -> dict[str, pa.Array]:
    """The columns for hands of one size, given as indexes into the deck, and for some targets."""
    size, rows = hands.shape[1], len(hands) * len(targets)
    cards = np.asarray(spec.cards.cards)[hands]
    hand_of_row = numbers(np.arange(len(hands)).repeat(len(targets)))
    answers = solver.answer(hands, question_for(spec, targets))
    columns = {
        "hand": _hand_texts(cards).take(hand_of_row),
        "cards": lists(np.arange(rows + 1) * size, numbers(cards.repeat(len(targets), axis=0).ravel())),
        "n_cards": numbers(np.full(rows, size)),
        "target": numbers(np.tile(targets, len(hands))),
        "deals": numbers(_deals(spec.cards, hands).repeat(len(targets))),
        "solvable": numbers(answers.solvable),
        "needs_fractions": numbers(answers.needs_fractions),
        "n_distinct": numbers(answers.n_distinct),
    }
    if spec.count_paths:
        columns["n_paths"] = numbers(count_paths(cards.tolist(), targets, spec.rules))
    if spec.solutions:
        columns |= _solutions(answers, _stored(spec))
    if spec.difficulty:
        columns |= _ratings(answers, cards.tolist(), targets)
    return columns


def _hand_texts(cards: Array) -> pa.Array:
    """Each hand as text, such as "3 3 8 8"."""
    width = len(str(cards.max()))
    leading = cards[..., None] // 10 ** np.arange(width - 1, -1, -1)
    characters = np.full((*cards.shape, width + 1), ord(" "), np.uint8)
    characters[..., :-1] = ord("0") + leading % 10
    shown = np.ones(characters.shape, bool)
    shown[..., :-2] = leading[..., :-1] > 0
    shown[:, -1, -1] = False
    return strings(np.append(0, shown.sum(axis=(1, 2)).cumsum()), characters[shown])


def _deals(deck: Deck, hands: Array) -> Array:
    copies = copy_numbers(hands)
    if deck.copies is None:
        return np.asarray(factorial(hands.shape[1]) // copies.prod(axis=1))
    deals, held = np.ones(len(hands), np.int64), np.asarray(deck.copies)[hands]
    for place in range(hands.shape[1]):  # C(n, k) = C(n, k - 1) * (n - k + 1) / k
        deals = deals * (held[:, place] - copies[:, place] + 1) // copies[:, place]
    return deals


def _solutions(answers: Answers, most: int) -> dict[str, pa.Array]:
    texts, starts = strings(answers.text_ends, answers.text), answers.solution_ends[:-1]
    columns = {"solution": texts.take(numbers(starts, answers.solvable))}
    if most > 1:
        lengths = np.minimum(np.diff(answers.solution_ends), most)
        ends = np.append(0, lengths.cumsum())
        kept = np.arange(ends[-1]) + (starts - ends[:-1]).repeat(lengths)
        columns["solutions"] = lists(ends, texts.take(numbers(kept)))
    return columns


def _ratings(answers: Answers, hands: list[list[int]], targets: Sequence[int]) -> dict[str, pa.Array]:
    scores, levels = np.zeros(len(answers.verdicts)), np.zeros(len(answers.verdicts), np.int64)
    for row in np.flatnonzero(answers.solvable).tolist():
        hand, place = divmod(row, len(targets))
        rated = rating.rate(
            answers.solutions(row, rating.K), int(answers.n_distinct[row]), hands[hand], targets[place]
        )
        scores[row], levels[row] = rated.score, rating.LEVELS.index(rated.level)
    names = strings(
        np.cumsum([0, *map(len, rating.LEVELS)]), np.frombuffer("".join(rating.LEVELS).encode(), np.uint8)
    )
    return {
        "difficulty": numbers(scores, answers.solvable),
        "level": names.take(numbers(levels, answers.solvable)),
    }
