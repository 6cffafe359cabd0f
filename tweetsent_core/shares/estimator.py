"""The kind of plugin that turns a model's answers and an audit into shares with intervals."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints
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
        sums = np.zeros((len(self.posts), values.shape[1]))
        np.add.at(sums, self.groups, values)
        return sums


@dataclass
class Estimator(Strategy):
    kind: ClassVar[str] = "estimator"

    def estimate(self, evidence: Evidence) -> Estimate:
        """The shares that people's labels would give if every post had one, with 95% intervals."""
        raise NotImplementedError


def wilson(share: Floats, size: Floats | Ints) -> Estimate:
    """Wilson's interval for a share seen in `size` draws. With none, it runs from 0 to 1."""
    middle = (size * share + Z**2 / 2) / (size + Z**2)
    margin = Z * np.sqrt(size * share * (1 - share) + Z**2 / 4) / (size + Z**2)
    return Estimate(share, (middle - margin).clip(0, share), (middle + margin).clip(share, 1))
