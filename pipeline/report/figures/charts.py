"""The five kinds of chart. Each places its marks in a drawing for a wide screen and one for a narrow one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from pipeline.report.figures.geometry import (
    DIGIT_WIDTH,
    Circle,
    Drawing,
    NumberScale,
    Patch,
    Polyline,
    PowerScale,
    Rectangle,
    SlotScale,
    ValueLabel,
    fitting_labels,
    thinned_labels,
)

# Colours that tell marks apart also differ in lightness, so that nobody needs to tell red from green.
GREEN, DARK_GREEN, GREY = "#1f7a5c", "#0a4036", "#a9b0a6"
GOLD, BRONZE, ORANGE = "#d99a1c", "#9a6a12", "#f0a070"
LINE_COLOURS = (GREEN, GOLD, "#27408b", ORANGE, "#8a2f5c", "#7fb8d8", BRONZE, GREY)

RAMP = ("#fbeec1", "#e4e3a6", "#c3d596", "#9cc58a", "#74b280", "#4f9e76", "#277c61", "#135f4d", "#0a4036")
"""The colours of a heat map, from worst to best. Each is darker than the one before."""

_NEEDING_LIGHT_TEXT = RAMP[-3:]

_USUAL_HEIGHTS = {"wide": 276, "narrow": 309}
_BAR_HEIGHTS = {"wide": 166, "narrow": 199}
_LINE_HEIGHTS = {"wide": 296, "narrow": 329}
_HEAT_MAP_HEIGHTS = {"wide": 536, "narrow": 379}

_FILLED = 0.9
"""The part of its slot that a column or a bar takes."""


class Mark(NamedTuple):
    """A column, a bar, a dot or a cell.

    `tip` shows when the mark is pointed at. `label` is printed if it fits, and `flag` is always printed.
    """

    x: Any
    y: Any
    colour: str
    tip: str = ""
    label: str = ""
    flag: str = ""


class Axes(NamedTuple):
    x_name: str
    y_name: str
    percent: bool = True


def column_chart(marks: Sequence[Mark], axes: Axes) -> list[Drawing]:
    """A column for each mark, whose x is its name."""
    names, up = [mark.x for mark in marks], _value_scale(0, max(mark.y for mark in marks), axes)
    label_width = max(len(mark.label) for mark in marks) * DIGIT_WIDTH * 0.9  # they are in smaller type
    drawings = []
    for screen, height in _USUAL_HEIGHTS.items():
        across = SlotScale(names, fitting_labels(names, screen))
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, across.ticks, up.ticks)
        width = _FILLED * drawing.plot_width / len(marks)
        for mark in marks:
            x, y = drawing.x(across.at(mark.x)), drawing.y(up.at(mark.y))
            column = Rectangle(x - width / 2, y, width, drawing.plot_height - y, mark.colour, mark.tip)
            drawing.rectangles.append(column)
            if mark.flag:
                drawing.flag(x, y, mark.flag)
            elif mark.label and label_width <= width:
                drawing.labels.append(ValueLabel(x, y - 9, mark.label))
        drawings.append(drawing)
    return drawings


def bar_chart(marks: Sequence[Mark], axes: Axes) -> list[Drawing]:
    """A bar for each mark, from the top down. Its x is a percentage, and its y is its name."""
    names = [mark.y for mark in reversed(marks)]
    across, up = NumberScale(0, 100, percent=True), SlotScale(names, names)
    drawings = []
    for screen, height in _BAR_HEIGHTS.items():
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, across.ticks, up.ticks)
        thickness = _FILLED * drawing.plot_height / len(marks)
        for mark in marks:
            end, y = drawing.x(across.at(mark.x)), drawing.y(up.at(mark.y))
            drawing.rectangles.append(Rectangle(0, y - thickness / 2, end, thickness, mark.colour, mark.tip))
            fits_inside = end > 90
            x, style = (end - 44, "large light") if fits_inside else (end + 40, "large")
            drawing.labels.append(ValueLabel(x, y, mark.label, style))
        drawings.append(drawing)
    return drawings


def dot_chart(marks: Sequence[Mark], axes: Axes) -> list[Drawing]:
    """A dot for each mark. A mark with a flag is drawn larger."""
    xs, ys = [mark.x for mark in marks], [mark.y for mark in marks]
    across = NumberScale(min(xs), max(xs), most_ticks=5)  # more large numbers would overlap on a phone
    up = _value_scale(min(ys), max(ys), axes)
    drawings = []
    for screen, height in _USUAL_HEIGHTS.items():
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, across.ticks, up.ticks)
        for mark in marks:
            x, y = drawing.x(across.at(mark.x)), drawing.y(up.at(mark.y))
            drawing.circles.append(Circle(x, y, 5 if mark.flag else 2, mark.colour, mark.tip))
            if mark.flag:
                drawing.flag(x, y, mark.flag)
        drawings.append(drawing)
    return drawings


def line_chart(series: dict[str, list[Mark]], axes: Axes) -> list[Drawing]:
    """A line for each named series of marks, whose x is whole, and whose y is a percentage or a count."""
    xs = sorted({mark.x for marks in series.values() for mark in marks})
    across = SlotScale([str(x) for x in range(xs[0], xs[-1] + 1)], [str(x) for x in xs])
    ys = [mark.y for marks in series.values() for mark in marks]
    up = NumberScale(0, 100, percent=True) if axes.percent else PowerScale(min(ys), max(ys))
    drawings = []
    for screen, height in _LINE_HEIGHTS.items():
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, across.ticks, up.ticks)
        for name, marks in series.items():
            points = [
                Circle(drawing.x(across.at(str(mark.x))), drawing.y(up.at(mark.y)), 4, mark.colour, mark.tip)
                for mark in marks
            ]
            drawing.lines.append(Polyline(points, marks[0].colour, name))
            drawing.circles += points
        drawings.append(drawing)
    return drawings


def heat_map(marks: Sequence[Mark], names: Sequence[str], axes: Axes) -> list[Drawing]:
    """A square grid with a cell for each mark, whose x and y are both among `names`."""
    up = SlotScale(names, thinned_labels(names, 20))
    patches = _patches(marks, up)
    drawings = []
    for screen, height in _HEAT_MAP_HEIGHTS.items():
        across = SlotScale(names, fitting_labels(names, screen))
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, across.ticks, up.ticks)
        drawing.patches, drawing.cells_per_side = patches, len(names)
        cell_width = drawing.plot_width / len(names)
        for mark in marks:
            if mark.label and cell_width > 24 and len(mark.label) * DIGIT_WIDTH + 4 <= cell_width:
                x, y = drawing.x(across.at(mark.x)), drawing.y(up.at(mark.y))
                is_dark = mark.colour in _NEEDING_LIGHT_TEXT
                drawing.labels.append(ValueLabel(x, y, mark.label, "light" if is_dark else ""))
        drawings.append(drawing)
    return drawings


def _patches(marks: Sequence[Mark], scale: SlotScale) -> list[Patch]:
    """Cells without a tip are joined into one patch for each colour, which keeps a large map small."""
    patches, untipped = [], defaultdict(list)
    for mark in marks:
        cell = scale.places[mark.x], len(scale.places) - 1 - scale.places[mark.y]
        if mark.tip:
            patches.append(Patch([cell], mark.colour, mark.tip))
        else:
            untipped[mark.colour].append(cell)
    return patches + [Patch(cells, colour, "") for colour, cells in untipped.items()]


def _value_scale(low: float, high: float, axes: Axes) -> NumberScale:
    """The left axis. Percentages that start at 0 and come near to 100 get the whole range."""
    whole_range = axes.percent and low == 0 and high > 80
    return NumberScale(low, 100 if whole_range else high, axes.percent)
