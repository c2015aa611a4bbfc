"""The content of one figure on the page. templates/figure.html.jinja renders it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.report.figures.geometry import Drawing


class Aside(NamedTuple):
    """A highlighted paragraph in a caption, which answers a related question."""

    question: str
    sentences: Sequence[str]


class CaptionTable(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[object]]
    bold_columns: Sequence[int] = ()


class ColourScale(NamedTuple):
    """The legend of a heat map: its colours in order, between the lowest value and the highest."""

    name: str
    lowest: str
    colours: Sequence[str]
    highest: str


class CellValues(NamedTuple):
    """The values of a heat map, for assets/tooltips.js. The map is symmetric, so each is stored once.

    `rows[i][j]`, with j <= i, is the value for `names[i]` and `names[j]`. It is empty for a blank cell.
    """

    names: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Figure:
    """A chart with its caption. All the text is plain, and the template escapes it.

    Attributes:
        name: The figure's title is the phrase `ask_<name>`, unless `title` is given.
        sentences: The answer to the question.
        drawings: The chart, once for each screen width. Empty if it would have only one mark.
        notes: Sentences on how to read the chart.
    """

    name: str
    sentences: Sequence[str]
    drawings: Sequence[Drawing]
    notes: Sequence[str] = ()
    aside: Aside | None = None
    table: CaptionTable | None = None
    colour_scale: ColourScale | None = None
    cell_values: CellValues | None = None
    title: str = ""
