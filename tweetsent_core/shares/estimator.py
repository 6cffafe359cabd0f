"""The kind of plugin that turns a model's answers and an audit into shares with intervals."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.intervals import Estimate
from tweetsent_core.intervals import wilson as wilson  # released plugins import it from here
from tweetsent_core.strategy import Strategy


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
