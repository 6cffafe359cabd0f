"""Expanders, which spread seed labels to the rest of a pool. These take any classes; em.py has the others."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import (
    NEUTRAL,
    Count,
    Expander,
    Feature,
    Floats,
    Matrix,
    Positive,
    PretrainedClassifier,
    Shard,
    ShardedPool,
    Weight,
    softmax,
)
from tweetsent_plugins.classifiers.linear import word_ratios
from tweetsent_plugins.classifiers.multilingual import Embeddings, small_encoder
from tweetsent_plugins.features.tokens import Words


@dataclass
class NoExpansion(Expander):
    """Keeps the seeds and adds nothing."""

    sentiment_only: ClassVar[bool] = False


def _adapted_counts(shard: Shard, adapt: "Adapt") -> tuple[Floats, Floats, float]:
    probabilities = adapt.label(shard)
    return *tally(shard, probabilities), shard.weights @ probabilities.max(axis=1)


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
            counts, posts, confidence = pool.sum(_adapted_counts, self)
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
        probabilities = softmax(
            np.log(shard.seeds + 1e-30) + self.shift_ + word_scores(shard.counts, self.words_)
        )
        return np.where((shard.trusted | ~shard.is_seeded)[:, None], shard.seeds, probabilities)


def _moments(shard: Shard) -> tuple[float, Floats, Floats, Floats, Floats]:
    """The count, sum and outer products of all embeddings; then the count and sum of each class's seeds."""
    embeddings, seeds = shard.counts.toarray().astype(float), shard.seeds * shard.weights[:, None]
    weighted = embeddings * shard.weights[:, None]
    overall = shard.weights.sum(), weighted.sum(axis=0), weighted.T @ embeddings
    return *overall, seeds.sum(axis=0), embeddings.T @ seeds


@dataclass
class Spread(Expander):
    """Gives each post the class whose seeds it is most like, as the shipped encoder reads them."""

    encoder: PretrainedClassifier = field(default_factory=small_encoder)
    # Directions in which all posts vary, such as their tone, count for less; the lower this is, the less.
    shrinkage: Positive = 5.0
    # The inverse temperature: what one standard deviation of likeness adds to a class's log-probability.
    sharpness: Positive = 3.0

    sentiment_only: ClassVar[bool] = False

    def counted(self) -> Feature:
        return Embeddings(self.encoder)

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
        probabilities = softmax(shard.counts @ self.coef_ + self.intercept_) * is_read
        return np.where(shard.is_seeded[:, None], shard.seeds, probabilities)


def tally(shard: Shard, probabilities: Floats) -> tuple[Floats, Floats]:
    """Each word's uses in each class, and each class's posts."""
    weighted = probabilities * shard.weights[:, None]
    return shard.counts.T @ weighted, weighted.sum(axis=0)


def word_scores(counts: Matrix, ratios: Floats) -> Floats:
    """A post's words are far from independent; dividing by the root of its length makes up for that."""
    result: Floats = counts @ ratios / np.sqrt(np.maximum(np.asarray(counts.sum(axis=1)), 1))
    return result
