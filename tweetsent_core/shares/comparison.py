"""How each label's share differs between two groups, and the words and topics behind that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.intervals import Estimate, Z, wilson
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.shares.groups import THROUGH, WEEK, group_key

TOPIC_COLUMNS = ("theme", "topic_name", "topic")
MOST_REASONS = 8
# In standard errors. Among many words or topics, some differ by two through chance alone.
LEAST_SURPRISE = 3
MOSTLY, PARTLY = 0.5, 0.25


class Sample(NamedTuple):
    """Posts drawn at random from the two groups."""

    texts: list[str]
    languages: list[str]
    classes: Ints
    is_second: Bools
    clusters: Ints
    """Copies share a number."""
    topics: list[str] | None
    """None if they are still to be found."""
    label_set: LabelSet = LABELS
    monitored: Sequence[str] = ()
    """The monitor's files that the posts came from, if its themes are to explain the difference."""


class Terms(NamedTuple):
    """Words or topics. Post `posts[n]` of a sample has the term `names[terms[n]]`."""

    names: Sequence[str]
    posts: Ints
    terms: Ints

    @classmethod
    def one_each(cls, names: Sequence[str]) -> "Terms":
        """From a name, or "", for each post."""
        keys, first, terms = np.unique(
            np.array(list(map(group_key, names)), object), return_index=True, return_inverse=True
        )
        posts = (keys[terms] != "").nonzero()[0]
        return cls([names[post].strip() for post in first.tolist()], posts, terms[posts])


class Reason(NamedTuple):
    """The share of each group's posts that have both this word or topic and, by the model, the label."""

    name: str
    first: float
    second: float
    margin: float
    """Of the difference, at 95%."""
    part: float
    """The difference, as a fraction of the label's own."""


def reasons(
    sample: Sample, terms: Terms, label: int, difference: float, must_go_with_label: bool
) -> list[Reason]:
    """The terms that moved clearly, and the same way as the label's `difference`, the largest first.

    `must_go_with_label` leaves out a term that merely marks a group, such as the group's name.
    """
    posts, held = np.unique(np.stack([terms.posts, terms.terms]), axis=1)
    sides, has_label = (~sample.is_second, sample.is_second), sample.label_set.has(sample.classes)[:, label]

    def uses(among: Bools) -> Floats:
        return np.bincount(held[among[posts]], minlength=len(terms.names)).astype(float)

    sizes = [side.sum() for side in sides]
    first, second = (uses(side & has_label) / side.sum() for side in sides)
    # An audit can change the difference. Parts are of the larger one, so that none is overstated.
    by_model = has_label[sides[1]].mean() - has_label[sides[0]].mean()
    whole = max(difference, by_model) if difference > 0 else min(difference, by_model)
    both = (first * sizes[0] + second * sizes[1]) / sum(sizes)
    # Copies of one post are not independent, so they widen a term's error.
    (_, term), copies = np.unique(
        np.stack([sample.clusters[posts], held])[:, has_label[posts]], axis=1, return_counts=True
    )
    design_effect = np.bincount(term, copies**2, len(terms.names)) / uses(has_label).clip(1)
    error = np.sqrt(design_effect * both * (1 - both) * (1 / sizes[0] + 1 / sizes[1]))
    part = (second - first) / whole
    is_reason = (part > 0) & (np.abs(second - first) > LEAST_SURPRISE * error)
    if must_go_with_label:
        higher = sides[difference > 0]
        usual, everywhere = has_label[higher].mean(), uses(higher)
        excess = uses(higher & has_label) - usual * everywhere
        is_reason &= excess >= np.sqrt(everywhere * usual * (1 - usual))
    best = [term for term in np.argsort(-part, kind="stable").tolist() if is_reason[term]][:MOST_REASONS]
    values = np.column_stack([first, second, Z * error, part])
    return [Reason(terms.names[term], *values[term].tolist()) for term in best]


@dataclass
class Change:
    """A label's share in the two groups, and the interval of the second less the first."""

    label: str
    first: float
    second: float
    low: float
    high: float
    topics: list[Reason] = field(default_factory=list)
    words: list[Reason] = field(default_factory=list)

    @property
    def difference(self) -> float:
        return self.second - self.first

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass
class Comparison:
    first: str
    second: str
    changes: list[Change]
    """One for each label, in the label set's order."""
    period: str | None
    about: str

    @property
    def headline(self) -> Change:
        """A clear change before one that may be chance. Of those, that in complaints, or else the largest."""
        return max(self.changes, key=lambda c: (c.is_clear, c.label == "negative", abs(c.difference)))

    @property
    def title(self) -> str:
        names = [
            f"the week of {name}" if self.period == WEEK and THROUGH not in name else name
            for name in (self.first, self.second)
        ]
        return f"From {names[0]} to {names[1]}" if self.period else f"{names[1]} against {names[0]}"

    def sentence(self, change: Change | None = None) -> str:
        change = change or self.headline
        margin = 100 * max(change.high - change.difference, change.difference - change.low)
        digits = int(margin < 1.5)
        first, second = (f"{share:.{digits}%}" for share in (change.first, change.second))
        if not self.period:
            moved = f"were {second} in {self.second} against {first} in {self.first}"
        else:
            verb = ("rose" if change.difference > 0 else "fell") if change.is_clear else "went"
            moved = f"{verb} from {first} to {second}"
        subject = f"{change.label[:1].upper()}{change.label[1:]} posts"
        about = f" about {self.about}" if self.about else ""
        ending = _cause(change) if change.is_clear else ", which may be chance"
        return f"{subject}{about} {moved} (±{max(margin, 0.1):.{digits}f}){ending}."


def changes(label_set: LabelSet, pair: Estimate, sizes: Floats, is_audited: bool) -> list[Change]:
    """Newcombe's interval: the two groups' distances to their own ends add as squares.

    `sizes` is how many independent posts each share is worth. By Bonferroni's rule, all the labels' intervals
    hold together 95% of the time. Two labels are one comparison, if one gains what the other loses.
    """
    labels = int(pair.share.any(axis=0).sum())
    z = NormalDist().inv_cdf(1 - 0.025 / (labels if labels > (1 if label_set.several else 2) else 1))
    luck = wilson(pair.share, sizes, z)
    below, above = (luck.share - luck.low) ** 2, (luck.high - luck.share) ** 2
    if is_audited:
        # Those intervals are about these very posts, and leave out the luck of who posted.
        below += (z / Z * (pair.share - pair.low)) ** 2
        above += (z / Z * (pair.high - pair.share)) ** 2
    difference = pair.share[1] - pair.share[0]
    low, high = difference - np.sqrt(below[1] + above[0]), difference + np.sqrt(above[1] + below[0])
    values = np.column_stack([*pair.share, low.clip(-1), high.clip(max=1)]).tolist()
    return [Change(label, *row) for label, row in zip(label_set, values, strict=True)]


def uneven_parts(asked: Ints, posts: Ints) -> list[float]:
    """The least and the most that a large model answered of some groups, if far apart even for chance."""
    part, low, high = wilson(asked / posts, posts.astype(float))
    return [part[high.argmin()], part[low.argmax()]] if low.max() > high.min() + 0.05 else []


def _cause(change: Change) -> str:
    causes = [
        (topic.part, f"about “{topic.name}”" if "," in topic.name else f"about {topic.name}")
        for topic in change.topics[:1]
    ]
    causes += [(word.part, f"in posts that say “{word.name}”") for word in change.words[:1]]
    for part, cause in causes:
        if part >= PARTLY:
            return f", {'mostly' if part > MOSTLY else 'partly'} {cause}"
    return ""
