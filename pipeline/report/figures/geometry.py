"""Scales, ticks and the shapes of a chart, in pixels. templates/chart.html.jinja writes them as SVG."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, inf, log10
from typing import NamedTuple
from unicodedata import east_asian_width

WIDTHS = {"wide": 676, "narrow": 379}
"""Each chart is drawn for a laptop and for a phone, so that its text is a good size on both."""

DIGIT_WIDTH = 7.5

_PADDING = 14
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_BOTTOM_AXIS_HEIGHT = 52
_NAME_INSETS = {"wide": 36, "narrow": 18}  # from the left edge to the baseline of the y axis title
_NAME_GAP = 24  # from that baseline to the y axis, not counting the tick labels
_LABEL_CHARACTER_WIDTH = 8
_WIDE_CHARACTER_WIDTH = 13  # of a Chinese character
_LABEL_GAP = 4
_LABEL_HEIGHT = 14


class Tick(NamedTuple):
    """A label on an axis. `position` goes from 0 at the start of the axis to 1 at its end."""

    position: float
    label: str


class NumberScale:
    """A linear axis that starts and ends at round numbers."""

    def __init__(self, low: float, high: float, percent: bool = False, max_ticks: int = 7) -> None:
        values = nice_ticks(low, high, max_ticks)
        self._low, self._high = values[0], values[-1]
        self.ticks = [Tick(self.position(value), _tick_label(value, percent)) for value in values]

    def position(self, value: float) -> float:
        return (value - self._low) / (self._high - self._low)


class LogScale:
    """A logarithmic axis for positive numbers, with ticks at powers of ten."""

    def __init__(self, low: float, high: float, max_ticks: int = 6) -> None:
        self._low = floor(log10(low))
        step = ceil(max(ceil(log10(high)) - self._low, 1) / max_ticks)
        powers = range(self._low, max(ceil(log10(high)), self._low + 1) + step, step)
        self._high = powers[-1]
        if powers[0] >= -3 and powers[-1] <= 4:
            labels = {power: _tick_label(10**power, percent=False) for power in powers}
        else:
            labels = {power: f"10{str(power).translate(_SUPERSCRIPTS)}" for power in powers}
        self.ticks = [Tick(self.position(10**power), label) for power, label in labels.items()]

    def position(self, value: float) -> float:
        return (log10(value) - self._low) / (self._high - self._low)


class CategoryScale:
    """An axis with a slot of equal width for each label. Only the labels in `shown` get a tick."""

    def __init__(self, labels: Sequence[str], shown: Sequence[str]) -> None:
        self.indices = {label: index for index, label in enumerate(labels)}
        self.ticks = [Tick(self.position(label), label) for label in shown]

    def position(self, label: str) -> float:
        """Return the position of the middle of a label's slot."""
        return (self.indices[label] + 0.5) / len(self.indices)


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    tooltip: str


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    colour: str
    tooltip: str


class Polyline(NamedTuple):
    """A line through some circles, with its name for the legend."""

    points: Sequence[Circle]
    colour: str
    name: str


class CellPatch(NamedTuple):
    """Cells of a heat map that share a colour and a tooltip. Each is (column, row), from the top left."""

    cells: Sequence[tuple[int, int]]
    colour: str
    tooltip: str


class ValueLabel(NamedTuple):
    """Text that is centred on a point. `style` holds CSS classes from page.css."""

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
    patches: list[CellPatch] = field(default_factory=list)
    cells_per_side: int = 0
    labels: list[ValueLabel] = field(default_factory=list)

    def __post_init__(self) -> None:
        widest_label = max((text_width(tick.label) for tick in self.y_ticks), default=0)
        self.width = WIDTHS[self.screen]
        self.name_inset = _NAME_INSETS[self.screen]
        self.left = self.name_inset + _NAME_GAP + widest_label
        self.top = _PADDING
        self.plot_width = self.width - self.left - _PADDING
        self.plot_height = self.height - self.top - _BOTTOM_AXIS_HEIGHT - _PADDING

    def x(self, position: float) -> float:
        return position * self.plot_width

    def y(self, position: float) -> float:
        """Convert a position on the y axis, which runs upwards, to pixels, which run downwards."""
        return (1 - position) * self.plot_height

    def staggered_ticks(self) -> Iterator[tuple[float, str, bool]]:
        """Yield each x tick's position and label, and whether it must be lowered to avoid an overlap."""
        occupied_until = -inf
        for position, label in self.x_ticks:
            half_width = len(label) * DIGIT_WIDTH / 2
            lowered = self.x(position) - half_width < occupied_until
            if not lowered:
                occupied_until = self.x(position) + half_width + _LABEL_GAP
            yield position, label, lowered

    def add_callout(self, x: float, y: float, text: str) -> None:
        """Add a label above a point. Raise it to clear other labels, and grow the drawing to fit it."""
        half_width = len(text) * DIGIT_WIDTH / 2
        x = min(max(x, half_width), self.plot_width - half_width + _PADDING)  # clear of the y axis
        y -= _LABEL_HEIGHT - 2
        for other in sorted(self.labels, key=lambda label: -label.y):
            clearance = half_width + len(other.text) * DIGIT_WIDTH / 2 + _LABEL_GAP
            if abs(other.x - x) < clearance and abs(other.y - y) < _LABEL_HEIGHT:
                y = other.y - _LABEL_HEIGHT
        self.labels.append(ValueLabel(x, y, text, "flag"))
        overflow = max(ceil(_LABEL_HEIGHT / 2 - y) - self.top, 0)
        self.top, self.height = self.top + overflow, self.height + overflow


def text_width(text: str) -> int:
    """Estimate the width of a label in pixels."""
    return sum(_WIDE_CHARACTER_WIDTH if east_asian_width(c) in "WF" else _LABEL_CHARACTER_WIDTH for c in text)


def nice_ticks(low: float, high: float, max_ticks: int = 7) -> list[float]:
    """Return `max_ticks - 3` to `max_ticks` evenly spaced round numbers that cover a range most tightly.

    Among equally tight choices, the one nearest to five numbers wins.

    >>> nice_ticks(0, 100), nice_ticks(101, 999)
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
        (values for values in choices if max_ticks - 3 <= len(values) <= max_ticks),
        key=lambda values: (round((values[-1] - values[0]) / magnitude, 6), abs(len(values) - 5)),
    )


def _tick_label(value: float, percent: bool) -> str:
    if percent and value > 100:
        return ""
    return f"{value:,.10g}" + ("%" if percent else "")


def fit_labels(labels: Sequence[str], screen: str) -> Sequence[str]:
    """Return the labels that fit side by side along the x axis. The longest label's length is ignored."""
    typical_length = max(sorted(map(len, labels))[:-1], default=1)
    gap = 4 if len(labels) <= 15 else 14
    typical_plot_width = WIDTHS[screen] - _NAME_INSETS[screen] - 60
    return thin_labels(labels, typical_plot_width / (typical_length * DIGIT_WIDTH + gap))


def thin_labels(labels: Sequence[str], max_labels: float) -> Sequence[str]:
    """Thin labels to at most `max_labels`, at a round interval. Labels from 1 give 5, 10, 15 and so on."""
    step = next((step for step in (1, 2, 3, 4, 5, 10, 20, 25) if len(labels) <= step * max_labels), 50)
    return labels[step - 1 if labels[0] == "1" and step >= 5 else 0 :: step]
