"""The shell of an HTML report, and its charts."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

TONES = ("accent", "negative", "positive", "purple", "gold", "neutral")


class Point(NamedTuple):
    """A value and its interval. A tone is a colour's class in report.css."""

    value: float
    low: float
    high: float
    name: str = ""
    tone: str = "accent"


class Axis(NamedTuple):
    start: float
    end: float
    ticks: Mapping[float, str]
    title: str = ""

    def at(self, value: float) -> float:
        return (
            round(100 * (value - self.start) / (self.end - self.start), 2) if self.end != self.start else 50
        )


def number_axis(values: Sequence[float], title: str = "", least_step: float = 0) -> Axis:
    """Spans the values, with a few round ticks."""
    low, high = min(values), max(values)
    if math.isclose(low, high):
        return Axis(low, low, {low: f"{low:,g}"}, title)
    rough = max((high - low) / 5, least_step)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    ticks = [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(low, high, {tick: f"{tick:,.12g}" for tick in ticks}, title)


def lines(x: Axis, title: str, series: Mapping[str, Mapping[float, Point]]) -> Markup:
    """Each series has a point for some places on `x`. Intervals are drawn as a band."""
    y = _spanning([point for points in series.values() for point in points.values()], title)
    tones = {name: TONES[number % len(TONES)] for number, name in enumerate(series)}
    return _chart(x, y, 11, lines=series, legend=tones)


def bars(x: Axis, series: Mapping[str, Sequence[float]], height: float) -> Markup:
    """Bar `n` stands between `n` and `n + 1` on `x`. Series, by tone, are stacked from the bottom."""
    stacks = [dict(zip(series, stack, strict=True)) for stack in zip(*series.values(), strict=True)]
    y = number_axis([0, 1, *(sum(stack.values()) for stack in stacks)], least_step=1)
    return _chart(x, y, height, stacks=stacks)


def intervals(title: str, points: Sequence[Point], reference: float) -> Markup:
    """A named row for each point, and a dashed line to compare them with."""
    x = _spanning([*points, Point(reference, reference, reference)], title)
    return _chart(x, Axis(0, len(points), {}), 2.4 * len(points), points=points, reference=reference)


def _spanning(points: Sequence[Point], title: str) -> Axis:
    values = [value for point in points for value in point[:3]]
    margin = (max(values) - min(values)) / 20
    return number_axis([min(values) - margin, max(values) + margin], title)


def _chart(x: Axis, y: Axis, height: float, **marks: Any) -> Markup:
    """`height` is in lines of text."""
    y = y._replace(start=y.end, end=y.start)  # SVG counts from the top
    return Markup(render("report", "chart.html.jinja", x=x, y=y, height=height, **marks))


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(f"tweetsent_core.{name}") for name in (package, "report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, percent="{:.0%}".format)
    return environment


def render(package: str, template: str, /, **values: Any) -> str:
    return _environment(package).get_template(template).render(**values)
