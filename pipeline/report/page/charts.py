"""Draws charts as inline SVG, with leather. page.css gives them their type and their grid lines."""

# leather has no type annotations, and is extended by subclassing.
# mypy: disable-error-code="misc"

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import leather  # type: ignore[import-untyped]
from markupsafe import Markup

GREEN, GOLD, BRONZE, RED, GREY = "#1f7a5c", "#d99a1c", "#9a6a12", "#c2452d", "#a9b0a6"

RAMP = ("#b23a26", "#d0694c", "#e59b7c", "#f2cbb3", "#f3efe4", "#c3dfcb", "#8cc3a6", "#4f9f7e", "#1b6f53")
"""From worst to best."""

WIDTHS = {"wide": 720, "narrow": 390}
"""Each chart is drawn for a desk and for a phone, so that its text is a good size on both."""

_CHARACTER = 7.5  # about the width of a digit


class Mark(NamedTuple):
    """A column, a bar, a dot or a cell."""

    x: Any
    y: Any
    colour: str
    tip: str = ""
    label: str = ""


@dataclass(frozen=True)
class Axes:
    x_name: str
    y_name: str
    percent: bool = True


def columns(marks: Sequence[Mark], axes: Axes) -> Markup:
    labels = [mark.x for mark in marks]
    drawings = {}
    for kind, width in WIDTHS.items():
        chart = _chart(axes, 0, max(mark.y for mark in marks))
        chart.set_x_scale(_Slots(labels))
        chart.add_x_axis(_side_by_side(labels, width), name=axes.x_name)
        chart.add_series(leather.Series(marks), _Columns(lambda datum: datum.row.colour))
        drawings[kind] = _svg(chart, axes, width, 320)
    return _both(drawings)


def bars(marks: Sequence[Mark], axes: Axes) -> Markup:
    """Percentages, from the top down."""
    chart = leather.Chart()
    chart.add_x_scale(0, 100)
    chart.add_x_axis([0, 25, 50, 75, 100], lambda value, *_: f"{value}%", axes.x_name)
    chart.set_y_axis(_LeftAxis(name=axes.y_name))
    chart.add_series(leather.Series(marks[::-1]), _Bars(lambda datum: datum.row.colour))
    return _both({kind: _svg(chart, axes, width, 210) for kind, width in WIDTHS.items()})


def dots(marks: Sequence[Mark], axes: Axes) -> Markup:
    """A mark with a tip is drawn larger."""
    chart = _chart(axes, min(mark.y for mark in marks), max(mark.y for mark in marks))
    chart.add_x_axis(tick_formatter=lambda value, *_: _short(value), name=axes.x_name)
    chart.add_dots(
        marks, fill_color=lambda datum: datum.row.colour, radius=lambda datum: 5 if datum.row.tip else 2
    )
    return _both({kind: _svg(chart, axes, width, 320) for kind, width in WIDTHS.items()})


def lines(series: dict[str, Sequence[Mark]], axes: Axes) -> Markup:
    """Percentages against whole numbers."""
    chart = _chart(axes, 0, 100)
    for name, marks in series.items():
        steps = [mark.x for mark in marks]
        chart.set_x_scale(_Slots(range(steps[0], steps[-1] + 1)))
        chart.add_x_axis(steps, name=axes.x_name)
        chart.add_line(marks, name=name, stroke_color=marks[0].colour, width=2.5)
        chart.add_series(leather.Series(marks), _Points(marks[0].colour, 4))
    return _both({kind: _svg(chart, axes, width, 340) for kind, width in WIDTHS.items()})


def heat_map(marks: Sequence[Mark], labels: Sequence[str], axes: Axes) -> Markup:
    drawings = {}
    for kind, width in WIDTHS.items():
        chart, height = leather.Chart(), min(width, 580)
        chart.set_x_scale(_Slots(labels))
        chart.set_y_scale(_Slots(labels))
        chart.add_x_axis(_side_by_side(labels, width), name=axes.x_name)
        chart.set_y_axis(_LeftAxis(_thinned(labels, 20), name=axes.y_name))
        chart.add_series(leather.Series(marks), _Cells())
        drawings[kind] = _svg(chart, axes, width, height)
    return _both(drawings)


def _chart(axes: Axes, low: float, high: float) -> leather.Chart:
    def tick(value: float, *_: int) -> str:
        return _short(value) if not axes.percent else f"{_short(value)}%" if value <= 100 else ""

    chart = leather.Chart()
    chart.add_y_scale(*((0, 100) if axes.percent and low == 0 and high > 80 else (low, high)))
    chart.set_y_axis(_LeftAxis(tick_formatter=tick, name=axes.y_name))
    return chart


def _short(value: float) -> str:
    return f"{float(value):,.10g}"


def _side_by_side(labels: Sequence[str], width: int) -> Sequence[str]:
    """The labels that fit along the foot of a chart. One may be longer than the rest."""
    usual = max(sorted(map(len, labels))[:-1], default=1)
    return _thinned(labels, (width * 0.9 - 65) / (usual * _CHARACTER + (4 if len(labels) <= 15 else 14)))


def _thinned(labels: Sequence[str], most: float) -> Sequence[str]:
    """Labels at a round interval."""
    step = next((step for step in (1, 2, 3, 4, 5, 10, 20, 25) if len(labels) <= step * most), 50)
    return labels[step - 1 if labels[0] == "1" and step >= 5 else 0 :: step]


def _svg(chart: leather.Chart, axes: Axes, width: int, height: int) -> str:
    inset = width * leather.theme.margin - 14  # the page has margins of its own
    svg = Element("svg", viewBox=f"{inset} {inset} {width - 2 * inset} {height - 2 * inset}", role="img")
    svg.set("aria-label", f"{axes.y_name} / {axes.x_name}")
    svg.extend(chart.to_svg_group(width, height)[1:])  # all but the background
    return re.sub(r"(\.\d\d)\d+(?=[ \"])", r"\1", tostring(svg, encoding="unicode"))


def _both(drawings: dict[str, str]) -> Markup:
    return Markup("".join(f'<div class="chart {kind}">{svg}</div>' for kind, svg in drawings.items()))


def _label(group: Element, x: float, y: float, text: str, style: str = "") -> None:
    SubElement(group, "text", {"class": f"value {style}", "x": f"{x:.1f}", "y": f"{y:.1f}"}).text = text


def _tipped(group: Element, series: leather.Series) -> list[tuple[Mark, dict[str, float]]]:
    """Give each shape its tip. Returns the marks that have a label, each with its shape's box."""
    labelled = []
    for shape, datum in zip(list(group), series.data(), strict=True):
        SubElement(shape, "title").text = datum.row.tip
        if datum.row.label:
            labelled.append(
                (datum.row, {key: float(shape.attrib[key]) for key in ("x", "y", "width", "height")})
            )
    return labelled


class _Slots(leather.Ordinal):
    """leather's scale of labels, without its search for each value."""

    def __init__(self, labels: Sequence[Any]) -> None:
        super().__init__(labels)
        self.places = {label: place for place, label in enumerate(labels)}

    def project(self, value: Any, start: float, end: float) -> float:
        return start + (end - start) * (self.places[value] + 0.5) / len(self.places)


class _LeftAxis(leather.Axis):
    """Keeps its name clear of labels that have wide characters: % and Chinese."""

    def _estimate_left_tick_width(self, scale: leather.Scale) -> int:
        return int(super()._estimate_left_tick_width(scale)) + 14


class _Columns(leather.Columns):
    def to_svg(self, *layout: Any) -> Element:
        group: Element = super().to_svg(*layout)
        labelled = _tipped(group, layout[4])
        longest = max((len(mark.label) for mark, _ in labelled), default=0)
        for mark, box in labelled:
            if len(labelled) == 1 or longest * _CHARACTER * 0.9 <= box["width"]:
                _label(group, box["x"] + box["width"] / 2, box["y"] - 9, mark.label)
        return group


class _Bars(leather.Bars):
    def to_svg(self, *layout: Any) -> Element:
        group: Element = super().to_svg(*layout)
        for mark, box in _tipped(group, layout[4]):
            inside = box["width"] > 90
            x = box["width"] + (-44 if inside else 40)
            _label(group, x, box["y"] + box["height"] / 2, mark.label, "large light" if inside else "large")
        return group


class _Points(leather.Dots):
    """The dots on a line, which has the entry in the legend."""

    def to_svg(self, *layout: Any) -> Element:
        group: Element = super().to_svg(*layout)
        _tipped(group, layout[4])
        return group

    def legend_to_svg(self, *_: Any) -> list[Element]:
        return []


class _Cells(leather.Shape):
    """A heat map. Cells without a tip are drawn together, a path for each colour, to keep the page small."""

    def validate_series(self, series: leather.Series) -> None:
        """Any two kinds of label will do."""

    def to_svg(
        self, width: float, height: float, across: _Slots, up: _Slots, series: leather.Series, _: Any
    ) -> Element:
        side = len(across.places)
        group = Element("g", {"class": "cells"})
        grid = SubElement(group, "g", transform=f"scale({width / side:.5f},{height / side:.5f})")
        paths = defaultdict(list)
        for mark in (datum.row for datum in series.data()):
            x, y = across.places[mark.x], side - 1 - up.places[mark.y]
            if mark.tip:
                cell = SubElement(grid, "path", d=f"M{x} {y}h1v1h-1z", fill=mark.colour, stroke="#fff")
                SubElement(cell, "title").text = mark.tip
            else:
                paths[mark.colour].append(f"M{x} {y}h1v1h-1z")
            if mark.label and len(mark.label) * _CHARACTER + 4 <= width / side > 24:
                style = "light" if mark.colour in (RAMP[0], RAMP[-1]) else ""
                _label(group, (x + 0.5) * width / side, (y + 0.5) * height / side, mark.label, style)
        for colour, cells in paths.items():
            SubElement(grid, "path", d="".join(cells), fill=colour)
        return group
