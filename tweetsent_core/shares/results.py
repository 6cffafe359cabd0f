"""The shares that were found, as objects and as a table."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.labels import LabelSet
from tweetsent_core.model.results import DECIMALS, Columns, no_answer_notice
from tweetsent_core.model.targets import not_naming_notice
from tweetsent_core.report.page import render
from tweetsent_core.shares.charts import differences, drawings
from tweetsent_core.shares.comparison import Comparison, changes
from tweetsent_core.shares.counting import Count
from tweetsent_core.shares.estimator import Estimate, Estimator
from tweetsent_core.text.mentions import Target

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
        return Columns(columns)

    def html(self) -> str:
        """The page that `--report` writes."""
        charts = drawings(self.groups, self.label_set, self.estimate, self.posts, self.period)
        return render("shares", "shares.html.jinja", shares=self, charts=charts, draw=differences)


def summarise(count: Count, estimator: Estimator) -> Shares:
    grouping, tally, label_set = count.grouping, count.tally, count.predictor.label_set
    estimate, audited = count.estimate(estimator)
    target = [Target.of(count.target).name] if count.target else []
    about, comparison, sides = ", ".join([*target, *count.where.values()]), None, grouping.compared()
    if sides and tally.posts[sides].all():
        pair = Estimate(*(values[sides] for values in estimate))
        found = changes(label_set, pair, tally.posts[sides], bool(audited.any()))
        first, second = (grouping.names[side] for side in sides)
        comparison = Comparison(first, second, found, grouping.period, about)
    elif sides and grouping.is_told_to_compare:
        raise InputError("One of the groups to compare has no post with an answer.")
    order = grouping.in_order()
    return Shares(
        [grouping.names[group] for group in order],
        label_set,
        Estimate(*(values[order] for values in estimate)),
        tally.posts[order],
        tally.unanswered[order],
        audited[order],
        comparison,
        _cautions(count, audited),
        grouping.period,
        about,
    )


def _cautions(count: Count, audited: Ints) -> list[str]:
    posts, left_out = count.tally.posts, int(count.tally.unanswered.sum())
    cautions = [] if audited.any() else [NO_AUDIT]
    if audited.any() and (few := int((audited < np.minimum(FEW_AUDITED, posts)).sum())):
        cautions.append(
            f"Groups with fewer than {FEW_AUDITED} audited posts, and so with wide intervals: "
            f"{few:,} of {len(posts):,}. Label more posts, or use larger groups."
        )
    if count.not_naming:
        cautions.append(not_naming_notice(count.not_naming, count.target))
    if left_out:
        empty = left_out - count.unanswered.total() - (count.not_naming if count.target else 0)
        cautions.append(
            f"The shares leave out {left_out:,} of {left_out + posts.sum():,} posts."
            + (f" Empty posts: {empty:,}." if empty else "")
            + (f" {no_answer_notice(count.unanswered)}" if count.unanswered else "")
        )
    return cautions
