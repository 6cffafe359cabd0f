"""The shares that were found, as objects and as a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.io.roles import unused_name
from tweetsent_core.labels import LabelSet
from tweetsent_core.model.model import Model
from tweetsent_core.model.results import DECIMALS, Columns
from tweetsent_core.report.page import render
from tweetsent_core.shares.auditing import Audit
from tweetsent_core.shares.charts import differences, drawings
from tweetsent_core.shares.comparison import Comparison, changes
from tweetsent_core.shares.counting import Count
from tweetsent_core.shares.estimator import Estimate, Estimator

FEW_AUDITED = 20
NO_AUDIT = (
    "These are the model's own shares, and the intervals leave out the model's error, which is often "
    "the larger part. To correct it, label a random sample: --draw 300, then --audit."
)


@dataclass
class Shares:
    """Arrays have a row for each group. Shares are of the posts that got an answer."""

    groups: list[str]
    label_set: LabelSet
    estimate: Estimate = field(repr=False)
    posts: Ints
    unanswered: Ints
    """Empty posts, those in a language that no model read, and those that don't name the target."""
    audited: Ints
    comparison: Comparison | None
    cautions: list[str]
    """What a reader of these figures must be told."""
    period: str | None
    about: str
    crossed: dict[str, list[str]] = field(repr=False)
    """With several `by`: for each, its value in every group."""

    def columns(self) -> Columns:
        """What `tweetsent shares` writes, ready for pandas, polars and `json.dumps`."""
        width, scale = len(self.label_set), 10**DECIMALS
        share, low, high = (values.ravel() for values in self.estimate)
        columns: dict[str, Any] = {
            "group": np.array(self.groups, object).repeat(width),
            "label": np.tile(np.array(self.label_set, object), len(self.groups)),
            "share": share.round(DECIMALS),
            "low": np.floor((low * scale).round(6)) / scale,
            "high": np.ceil((high * scale).round(6)) / scale,
            **{name: getattr(self, name).repeat(width) for name in ("posts", "unanswered", "audited")},
            "model_error": np.full(len(share), "included" if self.audited.any() else "left out", object),
        }
        if self.comparison:
            figures, start = (
                np.full((len(share), 3), np.nan),
                width * self.groups.index(self.comparison.second),
            )
            figures[start : start + width] = [(c.difference, c.low, c.high) for c in self.comparison.changes]
            columns.update(
                zip(("change", "change_low", "change_high"), figures.round(DECIMALS).T, strict=True)
            )
        for name, values in self.crossed.items():
            columns[unused_name(name, set(columns))] = np.array(values, object).repeat(width)
        return Columns(columns)

    def html(self) -> str:
        """The page that `--report` writes."""
        charts = drawings(self.groups, self.label_set, self.estimate, self.posts, self.period)
        return render("shares", "shares.html.jinja", shares=self, charts=charts, draw=differences)


def summarise(count: Count, estimator: Estimator, audit: Audit | None, models: Iterable[Model]) -> Shares:
    """`models` gave the answers, and must not have learned from the audit."""
    grouping, posts, (estimate, audited) = (
        count.grouping,
        count.posts,
        count.estimate(estimator, audit, models),
    )
    target = count.population.targets[:1] if count.population.target else []
    named = [f"{'all but ' * each.is_negated}{each.value}" for each in count.where if each.value]
    about, comparison, sides = ", ".join([*target, *named]), None, grouping.compared()
    if sides and posts[sides].all():
        pair = Estimate(*(values[sides] for values in estimate))
        found = changes(count.label_set, pair, count.sizes[sides], audit is not None)
        first, second = (grouping.names[side] for side in sides)
        comparison = Comparison(first, second, found, grouping.period, about)
    elif sides and grouping.is_told_to_compare:
        raise InputError("One of the groups to compare has no post with an answer.")
    cautions = [*(audit.cautions if audit else [NO_AUDIT]), *count.cautions]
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
        cautions,
        grouping.period,
        about,
        grouping.parts if len(grouping.parts) > 1 else {},
    )
