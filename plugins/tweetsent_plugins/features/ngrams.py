"""NTNUSentEval's word and character n-grams."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Self

import numpy as np

from tweetsent.plugin import Batch, Count, Matrix, Range, Share, UsageError, without_private
from tweetsent_plugins.features.filters import PLAIN_WORDS, Filter, FilteredFeature, Reach, negation_depths
from tweetsent_plugins.features.term_counts import TermCounter, learn_terms, runs, tfidf, word_ngrams

Length = Annotated[int, Range(1, 10)]


@dataclass
class _Ngrams(FilteredFeature):
    shortest: Length = 1
    longest: Length = 1
    use_idf: bool = True
    # An n-gram is kept if at least `min_count` posts hold it, and at most the share `max_df` of them.
    min_count: Count = 1
    max_df: Share = 0.5
    negation: Reach = 0
    cues: list[str] = field(default_factory=list)

    def grams(self, words: list[str]) -> list[str]:
        raise NotImplementedError

    def fit(self, batch: Batch) -> Self:
        self.forget()
        batch = without_private(batch)
        if self.shortest > self.longest:
            raise UsageError(f"n-grams: shortest ({self.shortest}) is more than longest ({self.longest}).")
        self.terms_, idf = learn_terms(self._grams_by_post(batch), self.min_count, self.max_df)
        self.idf_ = idf if self.use_idf else np.ones_like(idf)
        return self

    def names(self) -> Sequence[str]:
        return self.terms_

    def transform(self, batch: Batch) -> Matrix:
        return tfidf(self._counter(self._grams_by_post(batch)), self.idf_) * self.scale

    def _grams_by_post(self, batch: Batch) -> Iterator[list[str]]:
        for post in self.posts(batch, negation_depths(batch, self.negation, self.cues)):
            yield self.grams([kept.marked for kept in post])

    @cached_property
    def _counter(self) -> TermCounter:
        return TermCounter(self.terms_)


@dataclass
class WordNgrams(_Ngrams):
    """TF-IDF of runs of words. Up to `negation` words after a negator are marked."""

    filters: list[Filter] = field(default_factory=PLAIN_WORDS.copy)
    longest: Length = 5
    negation: Reach = 4

    def grams(self, words: list[str]) -> list[str]:
        return word_ngrams(words, self.shortest, self.longest)


@dataclass
class CharNgrams(_Ngrams):
    """TF-IDF of runs of characters, across words too. A space is written ␣."""

    filters: list[Filter] = field(default_factory=lambda: [f for f in PLAIN_WORDS if f != "tokenize"])
    shortest: Length = 3
    longest: Length = 6

    def grams(self, words: list[str]) -> list[str]:
        return runs("␣".join(words), self.shortest, self.longest)
