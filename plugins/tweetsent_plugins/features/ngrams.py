"""N-grams of strings, as NTNUSentEval and OPAL count them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Self, TypeVar

import numpy as np

from tweetsent.plugin import (
    IN_PHRASE,
    Batch,
    Count,
    Feature,
    Floats,
    Kind,
    Matrix,
    PerWord,
    Range,
    Share,
    UsageError,
    Weight,
    Word,
    without_private,
)
from tweetsent_plugins.features.filters import PLAIN_WORDS, Filter, FilteredFeature, Reach, negation_depths

Length = Annotated[int, Range(1, 10)]
ROLES = np.array(["", "NEGATOR", "POSITIVE", "NEGATIVE", "INTENSIFIER", "DIMINISHER"], object)
Run = TypeVar("Run", str, list[str])


class TermFeature(Feature):
    """A feature that counts strings. Its `names` are the strings that have a column."""

    def counts(self, posts: Iterable[Iterable[str]]) -> Matrix:
        from scipy import sparse

        if not self._vectorizer.vocabulary:
            return sparse.csr_matrix((sum(1 for _ in posts), 0), dtype=np.float32)
        return sparse.csr_matrix(self._vectorizer.transform(posts))

    @cached_property
    def _vectorizer(self) -> Any:
        from sklearn.feature_extraction.text import CountVectorizer

        return CountVectorizer(analyzer=iter, vocabulary=self.names(), dtype=np.float32)


@dataclass
class _Ngrams(FilteredFeature, TermFeature):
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
        return tfidf(self.counts(self._grams_by_post(batch)), self.idf_) * self.scale

    def _grams_by_post(self, batch: Batch) -> Iterator[list[str]]:
        for post in self.posts(batch, negation_depths(batch, self.negation, self.cues)):
            yield self.grams([kept.marked for kept in post])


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


def _with_single_marks(word: Word) -> str:
    return "".join(dict.fromkeys(word.text)) if word.kind == Kind.PUNCTUATION else word.text


TEXTS = PerWord.each(_with_single_marks, object)


@dataclass
class RoleNgrams(TermFeature):
    """Presence of unigrams and bigrams, with listed words replaced by POSITIVE, NEGATOR and so on."""

    min_count: Count = 1
    scale: Weight = 1.0

    def fit(self, batch: Batch) -> Self:
        self.forget()
        self.terms_, _ = learn_terms(self._grams(without_private(batch)), self.min_count)
        return self

    def names(self) -> Sequence[str]:
        return self.terms_

    def transform(self, batch: Batch) -> Matrix:
        return self.counts(self._grams(batch)).sign() * self.scale

    def _grams(self, batch: Batch) -> Iterator[list[str]]:
        lexicon, entries = batch.language.lexicon, batch.entries
        factor = np.where(lexicon.factor_ahead != 1, lexicon.factor_ahead, lexicon.factor_behind)
        has_role = [lexicon.is_negator, lexicon.score > 0, lexicon.score < 0, factor > 1, factor < 1]
        in_phrase = entries == IN_PHRASE
        roles = np.select(has_role, list(range(1, len(ROLES))))[entries[batch.phrase_starts]]
        words = np.where(roles > 0, ROLES[roles * ~in_phrase], batch.per_token(TEXTS)).tolist()
        for start, end in zip(batch.starts.tolist(), batch.ends.tolist(), strict=True):
            yield word_ngrams([word for word in words[start:end] if word], 1, 2)


def runs(items: Run, shortest: int, longest: int) -> list[Run]:
    """Every run of neighbouring characters or words of these lengths."""
    sizes = range(shortest, min(longest, len(items)) + 1)
    return [items[start : start + size] for size in sizes for start in range(len(items) - size + 1)]


def word_ngrams(words: list[str], shortest: int, longest: int) -> list[str]:
    return list(map(" ".join, runs(words, shortest, longest)))


def learn_terms(
    posts: Iterable[Iterable[str]], min_posts: int = 1, max_share: float = 1.0
) -> tuple[list[str], Floats]:
    """The terms that are in neither too few posts nor too many, sorted, and their smoothed IDF."""
    holding, total = Counter[str](), 0
    for post in posts:
        holding.update(set(post))
        total += 1
    terms = sorted(term for term, count in holding.items() if min_posts <= count <= max_share * total)
    counts = np.array([holding[term] for term in terms], np.float32)
    return terms, 1 + np.log((1 + total) / (1 + counts))


def tfidf(counts: Matrix, idf: Floats) -> Matrix:
    """Each post scaled to length 1."""
    from sklearn.preprocessing import normalize

    counts.data *= idf[counts.indices]
    return normalize(counts, copy=False) if counts.nnz else counts
