from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import Count, Expander, Feature, Floats, Shard, ShardedPool, create_strategy


def _totals(shard: Shard, expander: "NearestMean") -> tuple[Floats, float]:
    labels = expander.label(shard) * shard.weights[:, None]
    return shard.counts.T @ labels, labels.sum()


@dataclass
class NearestMean(Expander):
    """Gives each post without a seed the class whose posts use the most similar words."""

    rounds: Count = 2

    sentiment_only: ClassVar[bool] = False
    objective_name: ClassVar[str] = "posts labelled"

    def counted(self) -> Feature:
        return create_strategy(Feature, "words")

    def fit(self, pool: ShardedPool) -> Self:
        self.means_: Floats | None = None
        self.objective_, self.stopped_ = [], "it ran all its rounds"
        for _ in range(self.rounds):
            words, labelled = pool.sum(_totals, self)
            self.means_ = words / np.maximum(np.linalg.norm(words, axis=0), 1e-9)
            self.objective_.append(float(labelled))
        return self

    def label(self, shard: Shard) -> Floats:
        if self.means_ is None:
            return shard.seeds
        likeness = shard.counts @ self.means_
        nearest = np.eye(likeness.shape[1])[likeness.argmax(axis=1)] * likeness.any(axis=1, keepdims=True)
        return np.where(shard.is_seeded[:, None], shard.seeds, nearest)
