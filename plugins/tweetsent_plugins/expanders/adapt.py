"""Moves a model's soft labels towards the pool at hand."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import (
    NEUTRAL,
    Count,
    Expander,
    Feature,
    Floats,
    Positive,
    Shard,
    ShardedPool,
    Weight,
    softmax,
)
from tweetsent_plugins.classifiers.word_evidence import evidence, word_ratios
from tweetsent_plugins.features.tokens import Words


def _expected_counts(shard: Shard, adapt: "Adapt") -> tuple[Floats, Floats, float]:
    shares = adapt.label(shard)
    weighted = shares * shard.weights[:, None]
    return shard.counts.T @ weighted, weighted.sum(axis=0), shard.weights @ shares.max(axis=1)


@dataclass
class Adapt(Expander):
    """Corrects soft seeds for the pool's class balance and its own words; the smaller the pool, the less."""

    feature: Feature = field(default_factory=lambda: Words(weighting="count", min_count=3))
    # Left to converge, re-estimating the balance runs away to one class.
    rounds: Count = 2
    balance_weight: Weight = 0.6
    word_weight: Weight = 0.8
    smoothing: Positive = 10.0
    # A pool of this many posts gets half of the correction.
    half_trust: Positive = 2000.0

    objective_name: ClassVar[str] = "mean confidence"
    sentiment_only: ClassVar[bool] = False

    def counted(self) -> Feature:
        return self.feature

    def fit(self, pool: ShardedPool) -> Self:
        self.objective_, self.stopped_ = [], "more rounds would let the class balance run away"
        self.shift_ = np.zeros(len(pool.label_set))
        self.words_: Floats | None = None
        for _ in range(self.rounds):
            counts, posts, confidence = pool.sum(_expected_counts, self)
            trust = posts.sum() / (posts.sum() + self.half_trust)
            if pool.label_set.is_sentiment:
                # Neutral never gains: doubtful posts collect there, and favouring it only loses opinions.
                over_neutral = np.maximum(np.log((posts + 1) / (posts[NEUTRAL] + 1)), 0)
                self.shift_ = trust * self.balance_weight * over_neutral
            self.words_ = trust * self.word_weight * word_ratios(counts, self.smoothing)
            self.objective_.append(float(confidence / max(posts.sum(), 1)))
        return self

    def label(self, shard: Shard) -> Floats:
        if self.words_ is None:
            return shard.seeds
        shares = softmax(np.log(shard.seeds + 1e-30) + self.shift_ + evidence(shard.counts, self.words_))
        return np.where((shard.trusted | ~shard.is_seeded)[:, None], shard.seeds, shares)
