"""The shares that were found, as objects, a table and charts."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from markupsafe import Markup

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.intervals import Estimate
from tweetsent_core.io.roles import unused_name
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.model.model import Model
from tweetsent_core.model.results import DECIMALS, Columns
from tweetsent_core.public import reworded
from tweetsent_core.report import TONES, Axis, Point, intervals, lines, render
from tweetsent_core.shares.auditing import Audit
from tweetsent_core.shares.comparison import Change, Comparison, Reason, changes, uneven_parts
from tweetsent_core.shares.counting import Count
from tweetsent_core.shares.estimator import Estimator
from tweetsent_core.shares.groups import NO_GROUP, THROUGH
from tweetsent_core.views import Passage, Shown, Table, counted

MOST_ROWS, MOST_TICKS = 20, 4
SHARE = "% of posts"
FEW_AUDITED = 20
# Two groups are not compared if a large model answered so many times as much of one.
ONE_SIDED = 10
UNEVEN = "Shares may differ only because a large model answered {:.0%} of one group and {:.0%} of another."
NO_AUDIT = (
    "These are the model's own shares, and the intervals leave out the model's error, which is often "
    "the larger part. To correct it, label a random sample: --draw 300, then --audit."
)


def drawings(
    groups: Sequence[str], label_set: LabelSet, estimate: Estimate, posts: Ints, period: str | None
) -> dict[str, Markup]:
    """Charts by their headings."""
    percents, shown = 100 * np.stack(estimate, axis=2), posts.nonzero()[0].tolist()

    def point(group: int, label: int, name: str) -> Point:
        value, low, high = percents[group, label].tolist()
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
            float(np.average(percents[shown, n, 0], weights=posts[shown])),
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


@dataclass(repr=False)
class Shares(Shown):
    """Hold each label's share in each group, among the posts that got an answer.

    Attributes:
        groups: The groups' names. Each array has a row for each group.
        label_set: The labels.
        estimate: The arrays `share`, `low` and `high`, as fractions, with a column for each label.
        posts: How many posts got an answer.
        unanswered: How many were empty, in a language that no model read, or did not name the target.
        audited: How many have a person's label.
        comparison: The changes between two groups, if two were compared. Its `sentence()` says the main
            one.
        cautions: What a reader of these shares must be told.
        period: "day", "week" or "month", if the groups are periods.
        about: What the posts are about, such as the target's name.
        crossed: For a cross-table, each grouping's value in every group.
        source: Which files, model and target the answers come from.

    Example:
        >>> tweetsent.estimate_shares(posts, "en").posts.tolist()
        [420]
    """

    groups: list[str]
    label_set: LabelSet
    estimate: Estimate = field(repr=False)
    posts: Ints
    unanswered: Ints
    audited: Ints
    comparison: Comparison | None
    cautions: list[str]
    period: str | None
    about: str
    crossed: dict[str, list[str]] = field(repr=False)
    source: str = ""

    def columns(self) -> Columns:
        """Return the table that `estimate_shares_files` writes, for pandas, polars and `json.dumps`.

        Example:
            >>> list(tweetsent.estimate_shares(posts, "en").columns())[:5]
            ['group', 'label', 'share', 'low', 'high']
        """
        width, size = len(self.label_set), self.estimate.share.size
        columns: dict[str, Any] = {
            "group": np.array(self.groups, object).repeat(width),
            "label": np.tile(np.array(self.label_set, object), len(self.groups)),
            **{name: values.ravel() for name, values in self.estimate.rounded(DECIMALS)._asdict().items()},
            **{name: getattr(self, name).repeat(width) for name in ("posts", "unanswered", "audited")},
            "model_error": np.full(size, "included" if self.audited.any() else "left out", object),
        }
        if self.comparison:
            moved = np.full((size, 3), np.nan)
            start = width * self.groups.index(self.comparison.second)
            moved[start : start + width] = [(c.difference, c.low, c.high) for c in self.comparison.changes]
            columns.update(zip(("change", "change_low", "change_high"), moved.round(DECIMALS).T, strict=True))
        for name, values in self.crossed.items():
            columns[unused_name(name, set(columns))] = np.array(values, object).repeat(width)
        return Columns(columns)

    def html(self) -> str:
        """Return the report's page, with its charts.

        Example:
            >>> "<svg" in tweetsent.estimate_shares(posts, "en").html()
            True
        """
        charts = drawings(self.groups, self.label_set, self.estimate, self.posts, self.period)
        return render("shares", "shares.html.jinja", shares=self, charts=charts, draw=differences)

    def _headline(self) -> str:
        posts = f"{counted(self.posts.sum(), 'post')} in {counted(len(self.groups), 'group')}"
        return f"{posts}, {self.audited.sum():,} audited"

    def _details(self) -> list[Table | Passage]:
        rows = [
            (group, posts, *(map("{:.1%} ({:.1%} to {:.1%})".format, *estimate) if posts else ()))
            for group, posts, *estimate in zip(self.groups, self.posts.tolist(), *self.estimate, strict=True)
        ]
        table = Table(["group", "posts", *self.label_set], rows, range(1, len(self.label_set) + 2))
        change = [f"{self.comparison.title}: {self.comparison.sentence()}"] if self.comparison else []
        return [table, *map(Passage, [*change, *self.cautions])]


def summarise(count: Count, estimator: Estimator, audit: Audit | None, models: Iterable[Model]) -> Shares:
    """`models` gave the answers, and must not have learned from the audit."""
    grouping, posts = count.grouping, count.posts
    estimate, audited = count.estimate(estimator, audit, models)
    target = count.population.targets[:1] if count.population.target else []
    named = [f"{'all but ' * each.is_negated}{each.value}" for each in count.where if each.value]
    about, comparison, sides = ", ".join([*target, *named]), None, grouping.compared()
    shown = sides if sides and posts[sides].all() else posts.nonzero()[0].tolist()
    # An audit corrects each group, whoever answered it.
    uneven = [] if audit else uneven_parts(count.asked[shown], posts[shown])
    if shown == sides:
        pair = Estimate(*(values[sides] for values in estimate))
        found = changes(count.label_set, pair, count.sizes[sides], audit is not None)
        first, second = (grouping.names[side] for side in sides)
        comparison = Comparison(first, second, found, grouping.period, about)
    elif sides and grouping.is_told_to_compare:
        raise InputError("One of the groups to compare has no post with an answer.")
    cautions = [*(audit.cautions if audit else [NO_AUDIT]), *count.cautions]
    if uneven:
        cautions.append(UNEVEN.format(*uneven))
        if comparison and uneven[1] >= ONE_SIDED * uneven[0]:
            comparison, cautions[-1] = None, f"{cautions[-1]} So the two are not compared."
    if audit and (few := int((audited < np.minimum(FEW_AUDITED, posts)).sum())):
        cautions.append(
            f"Groups with fewer than {FEW_AUDITED} audited posts, and so with wide intervals: "
            f"{few:,} of {len(posts):,}. Label more posts, or use larger groups."
        )
    return Shares(
        grouping.names,
        count.label_set,
        estimate,
        posts,
        count.unanswered,
        audited,
        comparison,
        list(map(reworded, cautions)),
        grouping.period,
        about,
        grouping.parts if len(grouping.parts) > 1 else {},
    )
