"""The groups of summary.json, each with the totals for one size and target, and rates derived from them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.game.spec import Spec
from pipeline.report.stats.distribution import CountDistribution
from pipeline.report.stats.row_chunk import IntArray, Row, RowChunk
from pipeline.report.stats.top_rows import TopRows

Group = dict[str, Any]
Groups = Sequence[Group]

MAX_LISTED_HANDS = 2000
"""The limit on the hands in each kind of list, summed over all sizes and targets."""

MAX_LIST_LENGTH = 100
MOST_SOLUTIONS_LIST_LENGTH = 10


class GroupCounter:
    """Adds up the rows of one size by target, and keeps the hands that each group lists."""

    def __init__(self, spec: Spec, size: int) -> None:
        self._spec = spec
        self._size = size
        n_groups = len(spec.targets) * len(spec.sizes)
        self._list_length = min(max(MAX_LISTED_HANDS // n_groups, 1), MAX_LIST_LENGTH)
        self._sums: dict[str, NDArray[Any]] = {}
        self._top_rows: dict[str, TopRows] = {}

    def add(self, chunk: RowChunk) -> None:
        n_targets = len(self._spec.targets)
        for key, values in _summed_columns(chunk).items():
            sums = _sum_by_target(values, int(chunk.target_indices[0]), n_targets)
            # The totals are Python integers, because the sum of n_paths can overflow 64 bits.
            self._sums[key] = self._sums.get(key, 0) + sums.astype(object)
        columns = chunk.select(("hand", "n_distinct", "solution"))
        for key, scores in _list_scores(chunk).items():
            length = self._list_length
            if key == "most_solutions":
                length = min(length, MOST_SOLUTIONS_LIST_LENGTH)
            top_rows = self._top_rows.setdefault(key, TopRows(n_targets, length))
            top_rows.add(columns, chunk.target_indices, scores)

    def groups(self, distribution: CountDistribution) -> Iterator[Group]:
        listed = {key: top_rows.by_target() for key, top_rows in self._top_rows.items()}
        for index, target in enumerate(self._spec.targets):
            group: Group = {"n_cards": self._size, "target": target}
            group |= {key: sums[index] for key, sums in self._sums.items()}
            group["share_of_hands"] = round(group["solvable"] / group["hands"], 6)
            group["share_of_deals"] = round(group["solvable_deals"] / group["deals"], 6)
            if "count_distinct" in self._spec.columns:
                group["distribution"] = distribution.bins_of_target(index)
            group |= {key: rows[index] for key, rows in listed.items()}
            group["unsolvable_hands"] = [row["hand"] for row in group["unsolvable_hands"]]
            yield group


def _summed_columns(chunk: RowChunk) -> dict[str, NDArray[Any]]:
    """Return each row's contribution to each sum, in the order of the keys in summary.json."""
    deals = chunk.table["deals"].to_numpy()
    columns = {
        "hands": np.ones_like(chunk.solvable),
        "deals": deals,
        "solvable": chunk.solvable,
        "needs_fractions": chunk.needs_fractions,
        "n_distinct": chunk.counts,
        "n_paths": chunk.table["n_paths"].to_numpy() if chunk.has_column("n_paths") else None,
        "solvable_deals": deals * chunk.solvable,
        "one_solution": None if chunk.counts is None else chunk.counts == 1,
    }
    return {key: values for key, values in columns.items() if values is not None}


def _list_scores(chunk: RowChunk) -> dict[str, NDArray[Any]]:
    """Return each row's score for each list. With boolean scores, the first true rows are listed."""
    scores: dict[str, NDArray[Any]] = {
        "unsolvable_hands": ~chunk.solvable,
        "fraction_hands": chunk.needs_fractions,
    }
    if chunk.counts is not None:
        scores |= {"one_solution_hands": chunk.counts == 1, "most_solutions": chunk.counts}
    return scores


def _sum_by_target(values: NDArray[Any], first_target: int, n_targets: int) -> IntArray:
    """Sum the values for each target. Rows cycle through the targets, so pad to whole hands and reshape."""
    padding = first_target, -(first_target + len(values)) % n_targets
    whole_hands = np.pad(values, padding) if any(padding) else values
    return np.asarray(whole_hands.reshape(-1, n_targets).sum(axis=0, dtype=np.int64))


def total(groups: Iterable[Group], key: str) -> int:
    """Sum one key over some groups. The key may also be "unsolvable", which groups do not store."""
    if key == "unsolvable":
        return sum(group["hands"] - group["solvable"] for group in groups)
    return sum(group[key] for group in groups)


def listed_rows(groups: Groups, key: str) -> list[Row]:
    """Concatenate the list `key` of several groups, adding each group's target to its rows."""
    pairs = ((row, group["target"]) for group in groups for row in group[key])
    return [({"hand": row} if isinstance(row, str) else row) | {"target": target} for row, target in pairs]


NEARLY_ALL = Fraction(97, 100)


class Rate(NamedTuple):
    """`part` divided by `whole`: a share if `percent` is true, and otherwise a mean."""

    part: int
    whole: int
    percent: bool = True

    @property
    def exact(self) -> Fraction:
        return Fraction(self.part, self.whole)

    @property
    def value(self) -> float:
        """The number that a chart shows, in which a share goes from 0 to 100."""
        return (100 if self.percent else 1) * self.part / self.whole


def share_of_hands(groups: Groups) -> Rate:
    """Return the share solvable, counting each hand once."""
    return Rate(total(groups, "solvable"), total(groups, "hands"))


def share_of_deals(groups: Groups) -> Rate:
    """Return the share solvable, weighting each hand by the number of ways to deal it."""
    return Rate(total(groups, "solvable_deals"), total(groups, "deals"))


@dataclass(frozen=True)
class Measure:
    """The statistic that ranks one target or card as easier than another.

    It is normally the share solvable. That says little if nearly every row is solvable, so the mean number of
    distinct solutions is then used instead, provided that the run has counts.
    """

    key: str  # a key of a group: "solvable" or "n_distinct"

    @classmethod
    def for_groups(cls, groups: Groups) -> "Measure":
        use_counts = share_of_hands(groups).exact >= NEARLY_ALL and "n_distinct" in groups[0]
        return cls("n_distinct" if use_counts else "solvable")

    @property
    def percent(self) -> bool:
        return self.key == "solvable"

    def rate(self, groups: Groups) -> Rate:
        return Rate(total(groups, self.key), total(groups, "hands"), self.percent)
