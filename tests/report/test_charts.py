"""A chart's marks are positioned consistently with its axes."""

from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.report.figures.geometry import nice_ticks


@given(st.integers(0, 10**9), st.integers(0, 10**9), st.sampled_from([1, 7, 1000]), st.sampled_from([5, 7]))
def test_the_ticks_are_even_and_cover_the_values(start, length, divisor, max_ticks):
    low, high = start / divisor, (start + length) / divisor
    ticks = nice_ticks(low, high, max_ticks)
    gaps = [after - before for before, after in pairwise(ticks)]
    tolerance = gaps[0] / 1000  # for the rounding of floats
    assert max_ticks - 3 <= len(ticks) <= max_ticks
    assert ticks[0] - tolerance <= low <= high <= ticks[-1] + tolerance
    assert max(gaps) - min(gaps) <= tolerance


@pytest.mark.parametrize(("key", "name", "size"), [("classic", "cards", 4), ("mixed", "targets", 4)])
def test_each_columns_height_matches_its_tooltip(get_run, key, name, size):
    drawings = list(ElementTree.fromstring(get_run(key).figure(name, size)).iter("svg"))
    assert len(drawings) == 2
    for svg in drawings:
        ticks = svg.findall("g[@class='axis left']/g/text")
        zero, top = float(ticks[0].get("y")), float(ticks[-1].get("y"))
        percent_per_pixel = float(ticks[-1].text.rstrip("%")) / (zero - top)
        columns = svg.findall("rect")
        assert len(columns) == 13
        for column in columns:
            y, height = float(column.get("y")), float(column.get("height"))
            stated = float(column.findtext("title").split(": ")[1].rstrip("%"))
            assert y + height == pytest.approx(zero, abs=0.02)
            assert height * percent_per_pixel == pytest.approx(stated, abs=0.02)
