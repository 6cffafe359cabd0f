"""The accurate model as the teacher of a pool."""

from dataclasses import dataclass, field
from typing import Any, Self, cast

import numpy as np

from tweetsent.plugin import (
    LABELS,
    UNLABELLED,
    BlendedModel,
    Bools,
    Count,
    Floats,
    Ints,
    Model,
    Positive,
    Posts,
    PretrainedClassifier,
    Seeder,
    Share,
    softmax,
)
from tweetsent_plugins.classifiers.linear import MaximumEntropy
from tweetsent_plugins.classifiers.multilingual import Multilingual

# Any post costs the encoder as much as this many more tokens.
LEAST_COST = 3
# So many posts are read however long they are.
FEWEST_TAUGHT = 20


@dataclass
class AccurateSeeder(Seeder):
    """Soft labels from the accurate model, corrected by the user's own, for a bounded sample of the pool."""

    encoder: PretrainedClassifier = field(default_factory=Multilingual)
    # Reading this many takes up to two minutes on two cores.
    most_tokens: Count = 400_000
    # The correction is fitted as `maxent` is.
    c: Positive = 0.02
    balance: Share = 0.5

    def fit(self, sample: Posts, seed: int) -> Self:
        rows = self._taught_rows(sample, seed)
        batch = sample.batch.select(rows)
        base = sample.starting_model or Model(cast(Any, batch.analyzer))
        embeddings, scores = BlendedModel(base, self.encoder).read(batch)
        is_read: Bools = ~np.isnan(scores[:, 0])
        self._read = rows[is_read], embeddings[is_read], scores[is_read]
        self.rows_: dict[str, int] = {
            batch.texts[post]: row for row, post in enumerate(is_read.nonzero()[0].tolist())
        }
        return self.refit(sample.given)

    def refit(self, labels: Floats) -> Self:
        rows, embeddings, scores = self._read
        probabilities = self._corrected(embeddings, scores, labels[rows])
        self.probabilities_: Floats = np.vstack([probabilities, np.zeros(len(LABELS))])
        return self

    def vote(self, posts: Posts) -> Floats:
        return self.probabilities_[[self.rows_.get(text, -1) for text in posts.batch.texts]]

    def _taught_rows(self, sample: Posts, random_seed: int) -> Ints:
        """Labelled posts come first, up to half of what may be read."""
        order = np.random.default_rng(random_seed).permutation(len(sample))
        costs = (sample.batch.ends - sample.batch.starts)[order] + LEAST_COST
        costs = np.minimum(costs, self.most_tokens // FEWEST_TAUGHT)
        is_labelled = sample.labels[order] != UNLABELLED
        is_first = is_labelled & ((costs * is_labelled).cumsum() <= self.most_tokens / 2)
        left = self.most_tokens - costs[is_first].sum()
        return np.sort(order[is_first | (~is_labelled & ((costs * ~is_labelled).cumsum() <= left))])

    def _corrected(self, embeddings: Floats, scores: Floats, labels: Floats) -> Floats:
        known = labels.any(axis=1)
        # A correction fitted without some class would move every post away from that class.
        if not labels.any(axis=0).all():
            return softmax(scores)
        features = np.hstack(
            [scores - scores.mean(axis=1, keepdims=True), embeddings - embeddings.mean(axis=0)]
        )
        correction = MaximumEntropy(self.c, self.balance)
        correction.set_weights(np.eye(len(LABELS), features.shape[1]), np.zeros(len(LABELS)))
        correction.adapt(features[known], labels[known])
        return correction.probabilities(features)
