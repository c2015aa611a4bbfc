"""How far the hands of one size get before their first miss. It needs the column `first_miss`."""

from collections import Counter
from typing import Any

import numpy as np

from pipeline.report.stats.leaders import Leaders
from pipeline.report.stats.stretch import Row, Stretch

LISTED_HANDS = 10


class FirstMisses:
    def __init__(self) -> None:
        self.hands_by_miss: Counter[int] = Counter()
        self._leaders = Leaders(1, LISTED_HANDS)

    def add(self, stretch: Stretch) -> None:
        """Each hand counts once, in its first row."""
        hands = stretch.select(("hand", "first_miss")).take(np.flatnonzero(stretch.targets == 0))
        misses = hands["first_miss"].to_numpy()
        self.hands_by_miss.update(misses.tolist())
        self._leaders.add_together(hands, misses)

    @property
    def furthest(self) -> list[Row]:
        return self._leaders.by_target()[0]

    def written(self) -> dict[str, Any]:
        """As summary.json has it. docs/reports.md lists the keys."""
        return {"furthest": self.furthest, "distribution": dict(sorted(self.hands_by_miss.items()))}
