"""Lays out the six kinds of chart. Each function returns a wide drawing and a narrow one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from pipeline.report.figures.geometry import (
    DIGIT_WIDTH,
    WIDTHS,
    CategoryScale,
    CellPatch,
    Circle,
    Drawing,
    LogScale,
    NumberScale,
    Polyline,
    Rectangle,
    ValueLabel,
    fit_labels,
    text_width,
    thin_labels,
)
from pipeline.report.words import truncate_text

# Colours that tell marks apart also differ in lightness, so that nobody needs to tell red from green.
GREEN, DARK_GREEN, GREY = "#1f7a5c", "#0a4036", "#a9b0a6"
GOLD, BRONZE, ORANGE = "#d99a1c", "#9a6a12", "#f0a070"
LINE_COLOURS = (GREEN, GOLD, "#27408b", ORANGE, "#8a2f5c", "#7fb8d8", BRONZE, GREY)

RAMP = ("#fbeec1", "#e4e3a6", "#c3d596", "#9cc58a", "#74b280", "#4f9e76", "#277c61", "#135f4d", "#0a4036")
"""The colours of a heat map, from worst to best. Each is darker than the one before."""

_DARK_COLOURS = RAMP[-3:]

_DEFAULT_HEIGHTS = {"wide": 276, "narrow": 309}
_BAR_HEIGHTS = {"wide": 166, "narrow": 199}
_LINE_HEIGHTS = {"wide": 296, "narrow": 329}
_HEAT_MAP_HEIGHTS = {"wide": 536, "narrow": 379}

_RANKING_SLOT = 50  # the height of a bar and its name
_RANKING_MARGINS = 80  # the height of the x axis and the padding

_BAR_FRACTION = 0.9
"""The fraction of its category's slot that a column or a bar fills."""


class Mark(NamedTuple):
    """A column, a bar, a dot or a cell.

    `tooltip` appears on hover. `label` is printed if it fits, and `callout` is always printed.
    """

    x: Any
    y: Any
    colour: str
    tooltip: str = ""
    label: str = ""
    callout: str = ""


class Axes(NamedTuple):
    x_name: str
    y_name: str
    percent: bool = True


def column_chart(marks: Sequence[Mark], axes: Axes) -> list[Drawing]:
    """Draw a column for each mark. A mark's x is its category name."""
    names, y_scale = [mark.x for mark in marks], _value_scale(0, max(mark.y for mark in marks), axes)
    label_width = max(len(mark.label) for mark in marks) * DIGIT_WIDTH * 0.9  # labels use a smaller font
    drawings = []
    for screen, height in _DEFAULT_HEIGHTS.items():
        x_scale = CategoryScale(names, fit_labels(names, screen))
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, x_scale.ticks, y_scale.ticks)
        width = _BAR_FRACTION * drawing.plot_width / len(marks)
        for mark in marks:
            x, y = drawing.x(x_scale.position(mark.x)), drawing.y(y_scale.position(mark.y))
            column = Rectangle(x - width / 2, y, width, drawing.plot_height - y, mark.colour, mark.tooltip)
            drawing.rectangles.append(column)
            if mark.callout:
                drawing.add_callout(x, y, mark.callout)
            elif mark.label and label_width <= width:
                drawing.labels.append(ValueLabel(x, y - 9, mark.label))
        drawings.append(drawing)
    return drawings


def bar_chart(marks: Sequence[Mark], axes: Axes) -> list[Drawing]:
    """Draw a horizontal bar for each mark, from the top down. Its x is a percentage, and its y a name."""
    names = [mark.y for mark in reversed(marks)]
    x_scale, y_scale = NumberScale(0, 100, percent=True), CategoryScale(names, names)
    drawings = []
    for screen, height in _BAR_HEIGHTS.items():
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, x_scale.ticks, y_scale.ticks)
        thickness = _BAR_FRACTION * drawing.plot_height / len(marks)
        for mark in marks:
            end, y = drawing.x(x_scale.position(mark.x)), drawing.y(y_scale.position(mark.y))
            _add_bar(drawing, mark, end, y, thickness)
        drawings.append(drawing)
    return drawings


def ranking_chart(marks: Sequence[Mark], axes: Axes) -> list[Drawing]:
    """Like `bar_chart`, for any number of marks. Names may be long, so they go above the bars."""
    x_scale = NumberScale(0, 100, percent=True)
    drawings = []
    for screen in WIDTHS:
        height = _RANKING_MARGINS + _RANKING_SLOT * len(marks)
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, x_scale.ticks, [])
        for index, mark in enumerate(marks):
            top = index * _RANKING_SLOT
            character_width = max(map(text_width, mark.y))
            name = truncate_text(mark.y, int(drawing.plot_width / character_width))
            drawing.labels.append(ValueLabel(0, top + 10, name, "name"))
            _add_bar(drawing, mark, drawing.x(x_scale.position(mark.x)), top + 32, thickness=24)
        drawings.append(drawing)
    return drawings


def _add_bar(drawing: Drawing, mark: Mark, end: float, y: float, thickness: float) -> None:
    drawing.rectangles.append(Rectangle(0, y - thickness / 2, end, thickness, mark.colour, mark.tooltip))
    fits_inside = end > 90
    x, style = (end - 44, "large light") if fits_inside else (end + 40, "large")
    drawing.labels.append(ValueLabel(x, y, mark.label, style))


def dot_chart(marks: Sequence[Mark], axes: Axes) -> list[Drawing]:
    """Draw a dot for each mark. A mark with a callout is drawn larger."""
    xs, ys = [mark.x for mark in marks], [mark.y for mark in marks]
    x_scale = NumberScale(min(xs), max(xs), max_ticks=5)  # more large numbers would overlap on a phone
    y_scale = _value_scale(min(ys), max(ys), axes)
    drawings = []
    for screen, height in _DEFAULT_HEIGHTS.items():
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, x_scale.ticks, y_scale.ticks)
        for mark in marks:
            x, y = drawing.x(x_scale.position(mark.x)), drawing.y(y_scale.position(mark.y))
            drawing.circles.append(Circle(x, y, 5 if mark.callout else 2, mark.colour, mark.tooltip))
            if mark.callout:
                drawing.add_callout(x, y, mark.callout)
        drawings.append(drawing)
    return drawings


def line_chart(series: dict[str, list[Mark]], axes: Axes) -> list[Drawing]:
    """Draw a line for each named series. A mark's x is an integer, and its y a percentage or a mean."""
    xs = sorted({mark.x for marks in series.values() for mark in marks})
    x_scale = CategoryScale([str(x) for x in range(xs[0], xs[-1] + 1)], [str(x) for x in xs])
    ys = [mark.y for marks in series.values() for mark in marks]
    y_scale = NumberScale(0, 100, percent=True) if axes.percent else LogScale(min(ys), max(ys))
    drawings = []
    for screen, height in _LINE_HEIGHTS.items():
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, x_scale.ticks, y_scale.ticks)
        for name, marks in series.items():
            points = []
            for mark in marks:
                x, y = drawing.x(x_scale.position(str(mark.x))), drawing.y(y_scale.position(mark.y))
                points.append(Circle(x, y, 4, mark.colour, mark.tooltip))
            drawing.lines.append(Polyline(points, marks[0].colour, name))
            drawing.circles += points
        drawings.append(drawing)
    return drawings


def heat_map(marks: Sequence[Mark], names: Sequence[str], axes: Axes) -> list[Drawing]:
    """Draw a square grid with a cell for each mark. A mark's x and y are both among `names`."""
    y_scale = CategoryScale(names, thin_labels(names, 20))
    patches = _patches(marks, y_scale)
    drawings = []
    for screen, height in _HEAT_MAP_HEIGHTS.items():
        x_scale = CategoryScale(names, fit_labels(names, screen))
        drawing = Drawing(screen, height, axes.x_name, axes.y_name, x_scale.ticks, y_scale.ticks)
        drawing.patches, drawing.cells_per_side = patches, len(names)
        cell_width = drawing.plot_width / len(names)
        for mark in marks:
            if mark.label and cell_width > 24 and len(mark.label) * DIGIT_WIDTH + 4 <= cell_width:
                x, y = drawing.x(x_scale.position(mark.x)), drawing.y(y_scale.position(mark.y))
                is_dark = mark.colour in _DARK_COLOURS
                drawing.labels.append(ValueLabel(x, y, mark.label, "light" if is_dark else ""))
        drawings.append(drawing)
    return drawings


def _patches(marks: Sequence[Mark], scale: CategoryScale) -> list[CellPatch]:
    """Group the cells into patches. Cells without a tooltip are merged by colour, to keep the SVG small."""
    patches, cells_by_colour = [], defaultdict(list)
    for mark in marks:
        cell = scale.indices[mark.x], len(scale.indices) - 1 - scale.indices[mark.y]
        if mark.tooltip:
            patches.append(CellPatch([cell], mark.colour, mark.tooltip))
        else:
            cells_by_colour[mark.colour].append(cell)
    return patches + [CellPatch(cells, colour, "") for colour, cells in cells_by_colour.items()]


def _value_scale(low: float, high: float, axes: Axes) -> NumberScale:
    """Return the y scale. Percentages that start at 0 and exceed 80 get the whole range from 0 to 100."""
    whole_range = axes.percent and low == 0 and high > 80
    return NumberScale(low, 100 if whole_range else high, axes.percent)
