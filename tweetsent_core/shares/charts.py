"""Draws shares, and differences between them."""

import math
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from tweetsent_core.arrays import Ints
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.report.charts import TONES, Axis, Point, intervals, lines
from tweetsent_core.shares.comparison import Change
from tweetsent_core.shares.estimator import Estimate
from tweetsent_core.shares.groups import NO_GROUP, THROUGH
from tweetsent_core.shares.reasons import Reason

MOST_ROWS, MOST_TICKS = 20, 4
SHARE = "% of posts"


def drawings(
    groups: Sequence[str], label_set: LabelSet, estimate: Estimate, posts: Ints, period: str | None
) -> dict[str, Markup]:
    """Charts by their headings."""
    figures, shown = 100 * np.stack(estimate, axis=2), posts.nonzero()[0].tolist()

    def point(group: int, label: int, name: str) -> Point:
        value, low, high = figures[group, label].tolist()
        return Point(value, low, high, f"{name}: {value:.0f}%", _tone(label_set[label]))

    if len(shown) == 1:
        return {"": intervals(SHARE, [point(shown[0], n, label) for n, label in enumerate(label_set)], 0)}
    dated = [group for group in shown if groups[group] != NO_GROUP]
    if period and len(dated) > 2 and not any(THROUGH in name for name in groups):
        days = np.array([groups[group] for group in dated], "datetime64[D]").astype(int).tolist()
        series = {
            label: {day: point(group, n, label) for day, group in zip(days, dated, strict=True)}
            for n, label in enumerate(label_set)
        }
        if label_set.is_sentiment:  # a line's colour comes from its place
            series = {label: series[label] for label in sorted(series, key=lambda name: name in TONES[:3])}
        axis = _calendar(dict(zip(days, (groups[group] for group in dated), strict=True)), period)
        names = list(series)
        parts = [names[start : start + len(TONES)] for start in range(0, len(names), len(TONES))]
        return {
            ", ".join(part) if len(parts) > 1 else "": lines(
                axis, SHARE, {name: series[name] for name in part}
            )
            for part in parts
        }
    largest = sorted(sorted(shown, key=lambda group: -posts[group])[:MOST_ROWS])
    cut = f", in the {MOST_ROWS} largest groups" if len(largest) < len(shown) else ""
    return {
        label + cut: intervals(
            f"{SHARE}; dashed: all groups",
            [point(group, n, groups[group][:36]) for group in largest],
            float(np.average(figures[shown, n, 0], weights=posts[shown])),
        )
        for n, label in enumerate(label_set)
    }


def differences(rows: Sequence[Change] | Sequence[Reason], label: str = "") -> Markup:
    """Reasons take the colour of their `label`."""
    points = []
    for row in rows:
        gap = row.second - row.first
        if isinstance(row, Change):
            name, low, high, label = row.label, row.low, row.high, row.label
        else:
            name, low, high = row.name, gap - row.margin, gap + row.margin
        points.append(Point(100 * gap, 100 * low, 100 * high, f"{name[:36]}: {100 * gap:+.1f}", _tone(label)))
    return intervals("difference in percentage points", points, 0)


def _tone(label: str) -> str:
    return label if label in LABELS else "accent"


def _calendar(names: dict[int, str], period: str) -> Axis:
    """Ticks are far enough apart to be read on a phone."""
    first, last = min(names), max(names)
    ticks: dict[float, str] = {}
    for day, name in names.items():
        if day - max(ticks, default=-math.inf) >= (last - first) / (MOST_TICKS - 1):
            ticks[day] = name
    margin = (last - first) / 12
    return Axis(first - margin, last + margin, ticks, period)
