"""EM over multinomial naive Bayes, as in Wicaksono and others (2014)."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import (
    Count,
    Expander,
    Feature,
    Floats,
    Shard,
    ShardedPool,
    Share,
    Weight,
    softmax,
    stage,
)
from tweetsent_plugins.classifiers.naive_bayes import log_priors, log_word_probabilities
from tweetsent_plugins.features.tokens import JoinedNegation

# Columns of negative and positive. Neutral seeds take no part.
POLAR = slice(0, 3, 2)


def _counts(shard: Shard, words: Floats | None, priors: Floats | None) -> tuple[Floats, Floats, float, float]:
    """One E-step: expected word and post counts, the log-likelihood, and the complete log-likelihood."""
    shares = shard.seeds[:, POLAR].astype(float)
    likelihood = complete = 0.0
    if words is not None and priors is not None:
        joint, free = shard.counts @ words + priors, ~shard.is_seeded
        likelihood = shard.weights @ np.where(free, np.logaddexp(*joint.T), (shares * joint).sum(axis=1))
        shares[free] = softmax(joint[free])
        complete = shard.weights @ (shares * joint).sum(axis=1)
    shares *= shard.weights[:, None]
    return shard.counts.T @ shares, shares.sum(axis=0), likelihood, complete


@dataclass
class PublishedEm(Expander):
    """Seeds keep their labels; other posts join when P(positive) and P(negative) differ by `epsilon`."""

    feature: Feature = field(default_factory=lambda: JoinedNegation(weighting="count", min_count=1))
    epsilon: Share = 0.98
    rounds: Count = 100
    # Stop when the complete log-likelihood changes by less than this share of itself.
    tolerance: Weight = 1e-6

    objective_name: ClassVar[str] = "log posterior"

    def counted(self) -> Feature:
        return self.feature

    def fit(self, pool: ShardedPool) -> Self:
        self.objective_, self.stopped_ = [], f"it reached the limit of {self.rounds} rounds"
        self._maximise(*pool.sum(_counts, None, None)[:2])
        previous = 0.0
        with stage("EM rounds") as advance:
            for _ in range(self.rounds):
                words, posts, likelihood, complete = pool.sum(_counts, self.words_, self.priors_)
                # Add-one smoothing is a prior. EM can only raise the likelihood times that prior.
                self.objective_.append(float(likelihood + self.words_.sum() + self.priors_.sum()))
                self._maximise(words, posts)
                advance(1)
                if abs(complete - previous) <= self.tolerance * abs(complete):
                    self.stopped_ = "the complete log-likelihood stopped changing"
                    break
                previous = complete
        return self

    def label(self, shard: Shard) -> Floats:
        shares = softmax(shard.counts @ self.words_ + self.priors_)
        joins = ~shard.is_seeded & (np.abs(shares[:, 1] - shares[:, 0]) >= self.epsilon)
        labels = shard.seeds.astype(float)
        labels[joins, POLAR] = shares[joins]
        return labels

    def _maximise(self, words: Floats, posts: Floats) -> None:
        self.words_, self.priors_ = log_word_probabilities(words, 1.0), log_priors(posts)
