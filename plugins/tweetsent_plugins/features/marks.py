"""NTNUSentEval's counts of punctuation, elongated words and emoticons."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tweetsent.plugin import Batch, Matrix
from tweetsent_plugins.features.filters import Filter, FilteredFeature

MARKS = {
    "!": re.compile(r"!"),
    "?": re.compile(r"\?"),
    "repeated !": re.compile(r"!{2,}"),
    "repeated ?": re.compile(r"\?{2,}"),
    "! with ?": re.compile(r"(?:!\?|\?!)[!?]*"),
    "repeated .": re.compile(r"\.{2,}|…"),
    "elongated word": re.compile(r"([^\W\d_])\1\1\w*", re.IGNORECASE),
}


@dataclass
class Punctuation(FilteredFeature):
    """Counts of ! and ?, of repeated marks and of elongated words, as log(1 + count)."""

    filters: list[Filter] = field(default_factory=lambda: ["no_emoticons", "no_mentions", "no_links"])

    def names(self) -> Sequence[str]:
        return list(MARKS)

    def transform(self, batch: Batch) -> Matrix:
        counts = [[len(mark.findall(text)) for mark in MARKS.values()] for text in self.texts(batch)]
        return np.log1p(np.reshape(counts, (len(batch), len(MARKS)))) * self.scale


@dataclass
class Emoticons(FilteredFeature):
    """Counts of happy and of sad emoticons and emoji, as log(1 + count)."""

    def names(self) -> Sequence[str]:
        return ["happy", "sad"]

    def transform(self, batch: Batch) -> Matrix:
        counted = batch.is_symbol & np.array(list(map(bool, self.token_texts(batch))), bool)
        scores = batch.language.lexicon.score[batch.entries] * counted
        return np.log1p(batch.sum(np.column_stack([scores > 0, scores < 0]))) * self.scale
