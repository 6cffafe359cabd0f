"""Counting terms that are plain strings, for the features that don't work on token numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from tweetsent.plugin import Floats, Matrix

Run = TypeVar("Run", str, list[str])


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


class TermCounter:
    def __init__(self, terms: Sequence[str]) -> None:
        from sklearn.feature_extraction.text import CountVectorizer

        self._vectorizer = CountVectorizer(analyzer=iter, vocabulary=terms, dtype=np.float32)
        self._width = len(terms)

    def __call__(self, posts: Iterable[Iterable[str]]) -> Matrix:
        from scipy import sparse

        if not self._width:
            return sparse.csr_matrix((sum(1 for _ in posts), 0), dtype=np.float32)
        return sparse.csr_matrix(self._vectorizer.transform(posts))


def tfidf(counts: Matrix, idf: Floats) -> Matrix:
    """Each post scaled to length 1."""
    from sklearn.preprocessing import normalize

    counts.data *= idf[counts.indices]
    return normalize(counts, copy=False) if counts.nnz else counts
