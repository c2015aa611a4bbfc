"""Scales, ticks and the shapes of a chart, in pixels. templates/chart.html.jinja writes them as SVG."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, inf, log10
from typing import NamedTuple

WIDTHS = {"wide": 676, "narrow": 379}
"""Each chart is drawn for a laptop and for a phone, so that its text is a good size on both."""

DIGIT_WIDTH = 7.5

_PADDING = 14
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BOTTOM_AXIS_HEIGHT = 52
_NAME_INSETS = {"wide": 36, "narrow": 18}  # from the left edge to the foot of the left axis's name
_NAME_GAP = 24  # from there to the axis, besides its labels
_LABEL_CHARACTER_WIDTH = 8
_LABEL_GAP = 4
_LABEL_HEIGHT = 14


class Tick(NamedTuple):
    """A label on an axis. `at` goes from 0 at the start of the axis to 1 at its end."""

    at: float
    label: str


class NumberScale:
    """An axis of numbers, which starts and ends at a round one."""

    def __init__(self, low: float, high: float, percent: bool = False, most_ticks: int = 7) -> None:
        values = round_steps(low, high, most_ticks)
        self._low, self._high = values[0], values[-1]
        self.ticks = [Tick(self.at(value), _tick_label(value, percent)) for value in values]

    def at(self, value: float) -> float:
        return (value - self._low) / (self._high - self._low)


class PowerScale:
    """An axis of counts, on which each power of ten takes the same room."""

    def __init__(self, low: int, high: int, most_ticks: int = 6) -> None:
        self._low = floor(log10(low))
        step = ceil(max(ceil(log10(high)) - self._low, 1) / most_ticks)
        powers = range(self._low, max(ceil(log10(high)), self._low + 1) + step, step)
        self._high = powers[-1]
        self.ticks = [Tick(self.at(10**power), f"10{str(power).translate(_RAISED)}") for power in powers]

    def at(self, value: float) -> float:
        return (log10(value) - self._low) / (self._high - self._low)


class SlotScale:
    """An axis with a slot of equal width for each label. Only the labels in `shown` get a tick."""

    def __init__(self, labels: Sequence[str], shown: Sequence[str]) -> None:
        self.places = {label: place for place, label in enumerate(labels)}
        self.ticks = [Tick(self.at(label), label) for label in shown]

    def at(self, label: str) -> float:
        """The middle of a label's slot."""
        return (self.places[label] + 0.5) / len(self.places)


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    tip: str


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    colour: str
    tip: str


class Polyline(NamedTuple):
    """A line through some circles, with its name for the legend."""

    points: Sequence[Circle]
    colour: str
    name: str


class Patch(NamedTuple):
    """Cells of a heat map that share a colour and a tip. Each is a column and a row, from the top left."""

    cells: Sequence[tuple[int, int]]
    colour: str
    tip: str


class ValueLabel(NamedTuple):
    """Text that is centred on a point. `style` has classes from page.css."""

    x: float
    y: float
    text: str
    style: str = ""


@dataclass
class Drawing:
    """A chart at one of the WIDTHS. Its shapes are measured from the top left corner of the plot area."""

    screen: str
    height: int
    x_name: str
    y_name: str
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    rectangles: list[Rectangle] = field(default_factory=list)
    lines: list[Polyline] = field(default_factory=list)
    circles: list[Circle] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    cells_per_side: int = 0
    labels: list[ValueLabel] = field(default_factory=list)

    def __post_init__(self) -> None:
        longest_label = max(len(tick.label) for tick in self.y_ticks)
        self.width = WIDTHS[self.screen]
        self.name_inset = _NAME_INSETS[self.screen]
        self.left = self.name_inset + _NAME_GAP + longest_label * _LABEL_CHARACTER_WIDTH
        self.top = _PADDING
        self.plot_width = self.width - self.left - _PADDING
        self.plot_height = self.height - self.top - _BOTTOM_AXIS_HEIGHT - _PADDING

    def x(self, at: float) -> float:
        return at * self.plot_width

    def y(self, at: float) -> float:
        """The left axis runs upwards, while pixels are counted downwards."""
        return (1 - at) * self.plot_height

    def staggered_ticks(self) -> Iterator[tuple[float, str, bool]]:
        """Each tick of the bottom axis, and whether its label must go lower to clear the one before it."""
        taken_until = -inf
        for at, label in self.x_ticks:
            half_width = len(label) * DIGIT_WIDTH / 2
            lowered = self.x(at) - half_width < taken_until
            if not lowered:
                taken_until = self.x(at) + half_width + _LABEL_GAP
            yield at, label, lowered

    def flag(self, x: float, y: float, text: str) -> None:
        """Print a name above a point. If it would cover another it goes higher, and the drawing grows."""
        half_width = len(text) * DIGIT_WIDTH / 2
        x, y = min(x, self.plot_width - half_width + _PADDING), y - _LABEL_HEIGHT + 2
        for other in sorted(self.labels, key=lambda label: -label.y):
            clearance = half_width + len(other.text) * DIGIT_WIDTH / 2 + _LABEL_GAP
            if abs(other.x - x) < clearance and abs(other.y - y) < _LABEL_HEIGHT:
                y = other.y - _LABEL_HEIGHT
        self.labels.append(ValueLabel(x, y, text, "flag"))
        lacking = max(ceil(_LABEL_HEIGHT / 2 - y) - self.top, 0)
        self.top, self.height = self.top + lacking, self.height + lacking


def round_steps(low: float, high: float, most: int = 7) -> list[float]:
    """From `most - 3` to `most` evenly spaced round numbers that cover a range as tightly as they can.

    Among equally tight choices, the one nearest to five numbers wins.

    >>> round_steps(0, 100), round_steps(101, 999)
    ([0.0, 25.0, 50.0, 75.0, 100.0], [0.0, 250.0, 500.0, 750.0, 1000.0])
    """
    if low == high:
        low, high = 0, high or 1
    magnitude = 10.0 ** floor(log10(high - low))
    choices = [
        [multiple * step for multiple in range(floor(low / step), ceil(high / step) + 1)]
        for step in (magnitude * factor for factor in (0.1, 0.2, 0.25, 0.5, 1, 2, 2.5, 5))
    ]
    return min(
        (values for values in choices if most - 3 <= len(values) <= most),
        key=lambda values: (round((values[-1] - values[0]) / magnitude, 6), abs(len(values) - 5)),
    )


def _tick_label(value: float, percent: bool) -> str:
    if percent and value > 100:
        return ""
    return f"{value:,.10g}" + ("%" if percent else "")


def fitting_labels(labels: Sequence[str], screen: str) -> Sequence[str]:
    """The labels that fit side by side along the foot of a chart. One may be longer than all the rest."""
    usual_length = max(sorted(map(len, labels))[:-1], default=1)
    gap = 4 if len(labels) <= 15 else 14
    usual_plot_width = WIDTHS[screen] - _NAME_INSETS[screen] - 60
    return thinned_labels(labels, usual_plot_width / (usual_length * DIGIT_WIDTH + gap))


def thinned_labels(labels: Sequence[str], most: float) -> Sequence[str]:
    """At most so many labels, at a round interval. Labels that count from 1 give 5, 10, 15 and so on."""
    step = next((step for step in (1, 2, 3, 4, 5, 10, 20, 25) if len(labels) <= step * most), 50)
    return labels[step - 1 if labels[0] == "1" and step >= 5 else 0 :: step]
