"""The figures for each size and target, which summary.json calls a group. docs/reports.md lists the keys."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.game.spec import Spec
from pipeline.report.stats.distribution import Distribution
from pipeline.report.stats.leaders import Leaders
from pipeline.report.stats.stretch import Integers, Row, Stretch

Group = dict[str, Any]
Groups = Sequence[Group]

LISTED_HANDS = 2000
"""The most hands in each kind of list, over all sizes and targets together."""

LONGEST_LIST = 100
MOST_SOLUTIONS_LISTED = 10


class GroupCounter:
    """Adds up the rows of one size by target, and keeps the hands that each group lists."""

    def __init__(self, spec: Spec, size: int) -> None:
        self._spec = spec
        self._size = size
        self._longest = min(max(LISTED_HANDS // (len(spec.targets) * len(spec.sizes)), 1), LONGEST_LIST)
        self._sums: dict[str, NDArray[Any]] = {}
        self._leaders: dict[str, Leaders] = {}

    def add(self, stretch: Stretch) -> None:
        n_targets = len(self._spec.targets)
        for key, values in _summed_columns(stretch).items():
            sums = _sum_by_target(values, int(stretch.targets[0]), n_targets)
            # The totals are Python integers, because paths can outgrow 64 bits.
            self._sums[key] = self._sums.get(key, 0) + sums.astype(object)
        shown = stretch.select(("hand", "n_distinct", "solution"))
        for key, scores in _list_scores(stretch).items():
            most = min(self._longest, MOST_SOLUTIONS_LISTED) if key == "most_solutions" else self._longest
            self._leaders.setdefault(key, Leaders(n_targets, most)).add(shown, stretch.targets, scores)

    def groups(self, distribution: Distribution) -> Iterator[Group]:
        listed = {key: leaders.by_target() for key, leaders in self._leaders.items()}
        for place, target in enumerate(self._spec.targets):
            group: Group = {"n_cards": self._size, "target": target}
            group |= {key: sums[place] for key, sums in self._sums.items()}
            group["share_of_hands"] = round(group["solvable"] / group["hands"], 6)
            group["share_of_deals"] = round(group["solvable_deals"] / group["deals"], 6)
            if "count_distinct" in self._spec.columns:
                group["distribution"] = distribution.bins_of_target(place)
            group |= {key: rows[place] for key, rows in listed.items()}
            group["unsolvable_hands"] = [row["hand"] for row in group["unsolvable_hands"]]
            yield group


def _summed_columns(stretch: Stretch) -> dict[str, NDArray[Any]]:
    """What each row adds to each sum, in the order of the keys in summary.json."""
    deals = stretch.table["deals"].to_numpy()
    columns = {
        "hands": np.ones_like(stretch.solvable),
        "deals": deals,
        "solvable": stretch.solvable,
        "needs_fractions": stretch.needs_fractions,
        "n_distinct": stretch.counts,
        "n_paths": stretch.table["n_paths"].to_numpy() if stretch.has("n_paths") else None,
        "solvable_deals": deals * stretch.solvable,
        "one_solution": None if stretch.counts is None else stretch.counts == 1,
    }
    return {key: values for key, values in columns.items() if values is not None}


def _list_scores(stretch: Stretch) -> dict[str, NDArray[Any]]:
    """Each row's score in each list. Where the scores are booleans, the first true rows are listed."""
    scores: dict[str, NDArray[Any]] = {
        "unsolvable_hands": ~stretch.solvable,
        "fraction_hands": stretch.needs_fractions,
    }
    if stretch.counts is not None:
        scores |= {"one_solution_hands": stretch.counts == 1, "most_solutions": stretch.counts}
    return scores


def _sum_by_target(values: NDArray[Any], first_target: int, n_targets: int) -> Integers:
    """Rows go through the targets in turn, so pad them to whole hands and add up each target's column."""
    padding = first_target, -(first_target + len(values)) % n_targets
    whole_hands = np.pad(values, padding) if any(padding) else values
    return np.asarray(whole_hands.reshape(-1, n_targets).sum(axis=0, dtype=np.int64))


def total(groups: Iterable[Group], key: str) -> int:
    """The sum of one figure over some groups. The key may also be "unsolvable"."""
    if key == "unsolvable":
        return sum(group["hands"] - group["solvable"] for group in groups)
    return sum(group[key] for group in groups)


def listed_rows(groups: Groups, key: str) -> list[Row]:
    """One list of several groups, joined in order. Each row has its hand and its group's target."""
    return [
        ({"hand": row} if isinstance(row, str) else row) | {"target": group["target"]}
        for group in groups
        for row in group[key]
    ]
