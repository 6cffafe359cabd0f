"""Spreads seeds to posts that mean something similar, whatever their words."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import (
    Expander,
    Feature,
    Floats,
    Positive,
    PretrainedClassifier,
    Shard,
    ShardedPool,
    softmax,
)
from tweetsent_plugins.classifiers.multilingual import small_encoder
from tweetsent_plugins.features.meaning import Meaning


def _moments(shard: Shard) -> tuple[float, Floats, Floats, Floats, Floats]:
    vectors, seeds = shard.counts.toarray().astype(float), shard.seeds * shard.weights[:, None]
    weighted = vectors * shard.weights[:, None]
    return (
        shard.weights.sum(),
        weighted.sum(axis=0),
        weighted.T @ vectors,
        seeds.sum(axis=0),
        vectors.T @ seeds,
    )


@dataclass
class Spread(Expander):
    """Gives each post the class whose seeds it is most like, as the shipped encoder reads them."""

    encoder: PretrainedClassifier = field(default_factory=small_encoder)
    # Directions in which all posts vary, such as their tone, count for less; the lower this is, the less.
    shrinkage: Positive = 5.0
    # How much one standard deviation of likeness adds to a class's log-probability.
    sharpness: Positive = 3.0

    sentiment_only: ClassVar[bool] = False

    def counted(self) -> Feature:
        return Meaning(self.encoder)

    def fit(self, pool: ShardedPool) -> Self:
        self.objective_, self.stopped_ = [], "one pass spreads the seeds, and more would drift from them"
        posts, total, products, seeds, seed_totals = pool.sum(_moments)
        mean = total / posts
        covariance = products / posts - np.outer(mean, mean)
        ridge = (self.shrinkage * covariance.diagonal().mean() + 1e-9) * np.eye(len(mean))
        directions = np.linalg.solve(
            covariance + ridge, seed_totals / np.maximum(seeds, 1e-9) - mean[:, None]
        )
        # Each class's likeness gets the same spread, so that common seed words don't make a large class.
        deviations = np.sqrt((directions * (covariance @ directions)).sum(axis=0).clip(min=1e-12))
        self.coef_ = self.sharpness * directions / deviations
        self.intercept_ = np.where(seeds > 0, -mean @ self.coef_, -np.inf)
        return self

    def label(self, shard: Shard) -> Floats:
        """A post that the encoder can't read is left out, unless it is a seed."""
        is_read = shard.counts.getnnz(axis=1)[:, None] > 0
        shares = softmax(shard.counts @ self.coef_ + self.intercept_) * is_read
        return np.where(shard.is_seeded[:, None], shard.seeds, shares)
