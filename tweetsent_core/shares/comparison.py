"""How each label's share differs between two groups, in figures and in a sentence."""

from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.labels import LabelSet
from tweetsent_core.shares.estimator import Estimate, Z, wilson
from tweetsent_core.shares.groups import THROUGH, WEEK
from tweetsent_core.shares.reasons import Reason

MOSTLY, PARTLY = 0.5, 0.25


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
    hold together 95% of the time. Two labels are one comparison, since one gains what the other loses.
    """
    labels = int(pair.share.any(axis=0).sum())
    z = NormalDist().inv_cdf(1 - 0.025 / (labels if labels > 2 else 1))
    luck = wilson(pair.share, sizes, z)
    below, above = (luck.share - luck.low) ** 2, (luck.high - luck.share) ** 2
    if is_audited:
        # Those intervals are about these very posts, and leave out the luck of who posted.
        below += (z / Z * (pair.share - pair.low)) ** 2
        above += (z / Z * (pair.high - pair.share)) ** 2
    difference = pair.share[1] - pair.share[0]
    low, high = difference - np.sqrt(below[1] + above[0]), difference + np.sqrt(above[1] + below[0])
    figures = np.column_stack([*pair.share, low.clip(-1), high.clip(max=1)]).tolist()
    return [Change(label, *row) for label, row in zip(label_set, figures, strict=True)]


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
