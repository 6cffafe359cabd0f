"""NTNUSentEval's small dense features: punctuation, emoticons and VADER's scores."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

import numpy as np

from tweetsent.plugin import Batch, Matrix, log
from tweetsent_plugins.features.filters import Filter, FilteredFeature

COUNTED_MARKS = {
    "!": re.compile(r"!"),
    "?": re.compile(r"\?"),
    "repeated !": re.compile(r"!{2,}"),
    "repeated ?": re.compile(r"\?{2,}"),
    "! with ?": re.compile(r"(?:!\?|\?!)[!?]*"),
    "repeated .": re.compile(r"\.{2,}|…"),
    "elongated word": re.compile(r"([^\W\d_])\1\1\w*", re.IGNORECASE),
}
# VADER's time grows with the square of a post's length.
MOST_CHARACTERS = 2_000


@dataclass
class Punctuation(FilteredFeature):
    """Counts of ! and ?, of repeated marks and of elongated words, as log(1 + count)."""

    filters: list[Filter] = field(default_factory=lambda: ["no_emoticons", "no_mentions", "no_links"])

    def names(self) -> Sequence[str]:
        return list(COUNTED_MARKS)

    def transform(self, batch: Batch) -> Matrix:
        counts = [[len(mark.findall(text)) for mark in COUNTED_MARKS.values()] for text in self.texts(batch)]
        return np.log1p(np.reshape(counts, (len(batch), len(COUNTED_MARKS)))) * self.scale


@dataclass
class Emoticons(FilteredFeature):
    """Counts of happy and of sad emoticons and emoji, as log(1 + count)."""

    def names(self) -> Sequence[str]:
        return ["happy", "sad"]

    def transform(self, batch: Batch) -> Matrix:
        counted = batch.is_symbol & np.array(list(map(bool, self.token_texts(batch))), bool)
        scores = batch.language.lexicon.score[batch.entries] * counted
        return np.log1p(batch.sum(np.column_stack([scores > 0, scores < 0]))) * self.scale


@cache
def _analyser() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


@dataclass
class Vader(FilteredFeature):
    """VADER's three proportions and its compound score. It reads English and emoji."""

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
