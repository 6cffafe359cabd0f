import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent_core.report import Axis, Point, bars, intervals, lines, number_axis


def places(svg, element, attribute):
    return [float(found) for found in re.findall(rf'<{element}[^>]* {attribute}="([-\d.]+)%"', svg)]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(-(10**9), 10**9), st.integers(1, 10**9), st.sampled_from([1e-4, 1, 1000]))
def test_an_axis_has_a_few_distinct_ticks_within_its_span(low, span, unit):
    axis = number_axis([low * unit, (low + span) * unit])
    assert 1 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 6
    assert all(0 <= axis.at(tick) <= 100 for tick in axis.ticks)


def test_bars_are_stacked_from_the_bottom():
    svg = bars(Axis(0, 2, {}), {"negative": [1, 0], "positive": [3, 2]}, 5)
    drawn = zip(*(places(svg, "rect", name) for name in ("x", "y", "height")), strict=True)
    assert list(drawn) == [(0, 75, 25), (0, 0, 75), (50, 50, 50)]


def test_intervals_keep_their_order_and_names_stay_text():
    svg = intervals("<i>", [Point(1, 0, 2, "<b>"), Point(3, 2, 4, "other")], 0)
    across, down = places(svg, "circle", "cx"), places(svg, "circle", "cy")
    assert across[0] < 50 < across[1] and down[0] < down[1]
    assert "&lt;b&gt;" in svg and "<b>" not in svg and "<i>" not in svg


@pytest.mark.parametrize("value", [0, -1234.5])
def test_a_lone_point_is_in_the_middle(value):
    svg = lines(number_axis([1]), "", {"": {1: Point(value, value, value)}})
    assert places(svg, "circle", "cx") == places(svg, "circle", "cy") == [50]
    assert f">{value:,}</text>" in svg
