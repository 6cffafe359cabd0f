"""A pretrained encoder's reading of a post, as a feature beside others."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import Batch, Feature, Floats, Positive, PretrainedClassifier
from tweetsent_plugins.classifiers.multilingual import small_encoder


@dataclass
class Meaning(Feature):
    """The shipped encoder's vector for the post. Slow, and its values can be negative."""

    encoder: PretrainedClassifier = field(default_factory=small_encoder)
    # The vector's length, where that of `words` is about 1.
    scale: Positive = 2.0

    uses_all_cores: ClassVar[bool] = True

    def fit(self, batch: Batch) -> Self:
        self.width_ = self.encoder.vectors(batch.analyzer([""])).shape[1]
        return self

    def names(self) -> list[str]:
        return [f"dimension {number}" for number in range(1, self.width_ + 1)]

    def transform(self, batch: Batch) -> Floats:
        """A post in a script that the encoder can't read gets zeros, and is left to the other features."""
        vectors = np.nan_to_num(self.encoder.vectors(batch))
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        scaled: Floats = vectors * (self.scale / np.maximum(lengths, 1e-9))
        return scaled

    def evidence(self, post: Batch, weights: Floats) -> Iterator[tuple[str, Floats]]:
        yield "the whole post", self.transform(post)[0] @ weights
