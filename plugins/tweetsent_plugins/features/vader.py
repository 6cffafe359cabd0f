"""VADER's output as a feature."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

import numpy as np

from tweetsent.plugin import Batch, Matrix, log
from tweetsent_plugins.features.filters import Filter, FilteredFeature

# VADER's time grows with the square of a post's length.
MOST_CHARACTERS = 2_000


@cache
def _analyser() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


@dataclass
class Vader(FilteredFeature):
    """VADER's three shares and its compound score. It reads English and emoji."""

    filters: list[Filter] = field(
        default_factory=lambda: ["no_mentions", "no_rt", "no_links", "no_hash_signs"]
    )

    def fit(self, batch: Batch) -> Self:
        if "vader" not in batch.language.tables.borrows:
            log.warning(
                "The vader feature knows only English words and emoji, and the posts are read as '%s'. "
                "To leave it out: --set features.vader=false",
                batch.language.code,
            )
        return self

    def names(self) -> Sequence[str]:
        return ["negative share", "neutral share", "positive share", "negative compound", "positive compound"]

    def transform(self, batch: Batch) -> Matrix:
        scores = (_analyser().polarity_scores(text[:MOST_CHARACTERS]) for text in self.texts(batch))
        rows = [(s["neg"], s["neu"], s["pos"], -s["compound"], s["compound"]) for s in scores]
        return np.maximum(np.reshape(rows, (len(batch), self.width)), 0) * self.scale
