"""Several seeders as one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Self

import numpy as np

from tweetsent.plugin import Floats, Posts, Seeder, UsageError
from tweetsent_plugins.seeders.word_lists import EmoticonSeeder, RuleSeeder


@dataclass
class CombinedSeeder(Seeder):
    """Several seeders. Where they disagree: `abstain`, take the `first` that voted, or their `mean`."""

    seeders: list[Seeder] = field(default_factory=lambda: [RuleSeeder(), EmoticonSeeder()])
    conflict: Literal["abstain", "first", "mean"] = "abstain"

    sentiment_only: ClassVar[bool] = False

    def fit(self, sample: Posts, seed: int) -> Self:
        if not self.seeders:
            raise UsageError("seed.seeders: list at least one seeder to combine.")
        for seeder in self.seeders:
            seeder.fit(sample, seed)
        return self

    def vote(self, posts: Posts) -> Floats:
        return self.merge([seeder.vote(posts) for seeder in self.seeders])

    def members(self) -> Sequence[Seeder]:
        return self.seeders

    def merge(self, votes: Sequence[Floats]) -> Floats:
        stacked = np.stack(votes)
        voted = stacked.any(axis=2)
        first: Floats = stacked[voted.argmax(axis=0), np.arange(stacked.shape[1])]
        if self.conflict == "first":
            return first
        mean: Floats = stacked.sum(axis=0) / np.maximum(voted.sum(axis=0), 1)[:, None]
        if self.conflict == "abstain":
            mean[(voted & (stacked.argmax(axis=2) != first.argmax(axis=1))).any(axis=0)] = 0
        return mean
