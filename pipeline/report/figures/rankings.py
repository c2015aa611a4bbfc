"""Tables of the top of a ranking, which say so if they end in the middle of a tie."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

from pipeline.report.words import Words

Ranking = list[tuple[str, int]]
"""Names with their scores, starting from one end of a ranking."""


def with_unlisted_ties(top: Ranking, counts: Mapping[int, int], phrase: str, say: Words) -> Ranking:
    """Add an entry, such as "6 more hands", for the items that tie with the last one but are not listed.

    `counts` has the number of items with each score.
    """
    scores = [score for _, score in top]
    n_unlisted = counts[scores[-1]] - scores.count(scores[-1])
    return [*top, (say(phrase, count=n_unlisted), scores[-1])] if n_unlisted else top


def side_by_side(best: Ranking, worst: Ranking, format_score: Callable[[int], str]) -> list[Sequence[str]]:
    """Return table rows with both ends of a ranking. An item that ties for one end is not at the other."""
    left, right = (
        [(name, format_score(score)) for name, score in end if score != other_end[0][1]]
        for end, other_end in ((best, worst), (worst, best))
    )
    return [(*first, *second) for first, second in zip_longest(left, right, fillvalue=("", ""))]
