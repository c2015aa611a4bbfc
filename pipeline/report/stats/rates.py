"""Shares and means, and the choice of which to use for comparing targets, cards and pairs."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from pipeline.report.stats.groups import Groups, total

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
