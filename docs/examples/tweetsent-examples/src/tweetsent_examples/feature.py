from dataclasses import dataclass
from typing import Self

from tweetsent.plugin import Batch, Feature, Floats


@dataclass
class Length(Feature):
    """A post's number of tokens, beside that of the mean training post."""

    def fit(self, batch: Batch) -> Self:
        self.mean_ = max(float((batch.ends - batch.starts).mean()), 1.0)
        return self

    def names(self) -> list[str]:
        return ["length"]

    def transform(self, batch: Batch) -> Floats:
        return (batch.ends - batch.starts)[:, None] / self.mean_
