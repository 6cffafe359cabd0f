"""A tweetsent model as a seeder."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import Floats, Posts, Seeder, Share, UsageError, read_model


def confident(probabilities: Floats, threshold: float) -> Floats:
    """Abstains where the likeliest class is below the threshold."""
    return np.where(probabilities.max(axis=1, keepdims=True) >= threshold, probabilities, 0)


@dataclass
class ModelSeeder(Seeder):
    """Soft labels from the model in `file`, or `start_from`, or one trained on the user's labels."""

    file: str | None = None
    threshold: Share = 0.0

    sentiment_only: ClassVar[bool] = False

    @property
    def wants_model(self) -> bool:
        return self.file is None

    def fit(self, sample: Posts, seed: int) -> Self:
        if self.file is None and sample.starting_model is None:
            raise UsageError("The model seeder needs seed.file, start_from, or labels of two classes.")
        self.model_ = read_model(Path(self.file)) if self.file else None
        if self.model_ and self.model_.label_set != sample.label_set:
            raise UsageError(f"seed.file: that model's classes are [{', '.join(self.model_.label_set)}].")
        return self

    def vote(self, posts: Posts) -> Floats:
        if self.model_ is not None:
            return confident(self.model_.predict(posts.batch.texts).probabilities, self.threshold)
        assert posts.starting_model is not None
        return confident(posts.starting_model.probabilities(posts.batch), self.threshold)
