"""The kind of plugin that turns a model's answers and an audit into shares with intervals."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.strategy import Strategy

Z = 1.959964  # for 95%


class Estimate(NamedTuple):
    """Fractions, with a row for each group and a column for each label."""

    share: Floats
    low: Floats
    high: Floats


class Evidence(NamedTuple):
    """Every group has a post. Its audited posts, which may be none, are a random sample of it."""

    posts: Ints
    """How many each group has."""
    probability_sums: Floats
    """The model's probabilities, added up over each group's posts."""
    groups: Ints
    """This and the rest have a row for each audited post."""
    probabilities: Floats
    labels: Floats
    """1 in the column of the label that a person gave, and 0 in the others."""

    def by_group(self, values: Floats) -> Floats:
        """Adds up a row for each audited post into a row for each group."""
        return sums_by(self.groups, values, len(self.posts))


@dataclass
class Estimator(Strategy):
    kind: ClassVar[str] = "estimator"

    def estimate(self, evidence: Evidence) -> Estimate:
        """The shares that people's labels would give if every post had one, with 95% intervals."""
        raise NotImplementedError


def sums_by(groups: Ints, values: Floats, size: int) -> Floats:
    return np.column_stack([np.bincount(groups, column, size) for column in values.T])


def is_rare(seen: Floats, size: Floats | Ints) -> Bools:
    """Whether a label is seen, or missed, too seldom for the normal curve to describe its count."""
    rare: Bools = np.minimum(seen, size - seen) < np.clip(size / 10, 5, 20)
    return rare


def wilson(share: Floats, size: Floats | Ints, z: float = Z) -> Estimate:
    """Wilson's interval for a share seen in `size` draws. With none, it runs from 0 to 1.

    It is too short for a rare label, and is then widened to the exact one.
    """
    from scipy.special import betaincinv, ndtr

    middle = (size * share + z**2 / 2) / (size + z**2)
    margin = z * np.sqrt(size * share * (1 - share) + z**2 / 4) / (size + z**2)
    seen, missed = size * share, size * (1 - share)
    rare = is_rare(seen, size)
    # Clopper and Pearson's ends. They are NaN where there is nothing beyond the share.
    low = np.where(rare, np.fmin(betaincinv(seen, missed + 1, ndtr(-z)), middle - margin), middle - margin)
    high = np.where(rare, np.fmax(betaincinv(seen + 1, missed, ndtr(z)), middle + margin), middle + margin)
    return Estimate(share, low.clip(0, share), high.clip(share, 1))
