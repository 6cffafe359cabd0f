"""Counts of word clusters, read from a file of Brown clusters or induced from a pool."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from tweetsent.plugin import Batch, Count, Floats, Matrix, Seed, UsageError
from tweetsent_plugins.features.filters import PLAIN_WORDS, Filter, FilteredFeature
from tweetsent_plugins.features.ngrams import TermFeature
from tweetsent_plugins.features.resource_files import pool_or, read_clusters

MOST_WORDS = 50_000
NEIGHBOUR_WORDS = 2_000
DIMENSIONS = 50
WORDS_SHOWN = 3


@dataclass
class WordClusters(FilteredFeature, TermFeature):
    """How many of a post's words are in each cluster of like words, as log(1 + count)."""

    filters: list[Filter] = field(default_factory=PLAIN_WORDS.copy)
    file: str | None = None
    # Without a file, up to `count` clusters are induced from the pool, or from the training posts.
    pool_files: list[str] = field(default_factory=list)
    count: Count = 200
    min_count: Count = 5
    seed: Seed = 0

    def fit(self, batch: Batch) -> Self:
        self.forget()
        if self.file is not None and self.pool_files:
            raise UsageError("clusters: give a 'file' of clusters or 'pool_files' to induce them, not both.")
        if self.file is not None:
            self.clusters_ = read_clusters(self.file)
        else:
            posts = [[kept.text for kept in post] for post in self.posts(pool_or(batch, self.pool_files))]
            self.clusters_ = induce_clusters(posts, self.count, self.min_count, self.seed)
        return self

    def names(self) -> Sequence[str]:
        return [f"{name} ({', '.join(words[:WORDS_SHOWN])})" for name, words in self.clusters_.items()]

    def transform(self, batch: Batch) -> Matrix:
        cluster_of = self._cluster_of
        posts = ([cluster_of[k.text] for k in post if k.text in cluster_of] for post in self.posts(batch))
        return self.counts(posts).log1p() * self.scale

    @cached_property
    def _cluster_of(self) -> dict[str, str]:
        named = zip(self.names(), self.clusters_.values(), strict=True)
        return {word: name for name, words in named for word in words}


def induce_clusters(
    posts: list[list[str]], count: int, min_count: int, random_seed: int
) -> dict[str, list[str]]:
    """Like Brown clustering, it groups words that have the same neighbours; k-means makes it quick."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    uses = Counter(word for post in posts for word in post)
    words = sorted((w for w, n in uses.items() if n >= min_count), key=lambda w: (-uses[w], w))[:MOST_WORDS]
    if len(words) < 2:
        return {word: [word] for word in words}
    # One thread gives the same clusters on any number of cores.
    with threadpool_limits(1):
        vectors = _word_vectors(posts, words, random_seed).round(4)
        count = min(count, len(np.unique(vectors, axis=0)))
        numbers = KMeans(count, n_init=1, max_iter=30, random_state=random_seed).fit_predict(vectors)
    clusters: dict[int, list[str]] = {}
    for word, number in zip(words, numbers.tolist(), strict=True):
        clusters.setdefault(number, []).append(word)
    return {str(place): members for place, members in enumerate(clusters.values(), 1)}


def _word_vectors(posts: list[list[str]], words: list[str], random_seed: int) -> Floats:
    """Each word's positive PMI with the common words on its left and right, in few dimensions."""
    from scipy import sparse
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    # Number 0 is a post's edge, and the last is any rare word.
    numbers, rare = {word: number for number, word in enumerate(words, 1)}, len(words) + 1
    flat = np.array([0, *(n for post in posts for n in (*(numbers.get(w, rare) for w in post), 0))])
    follows = sparse.csr_matrix((np.ones(len(flat) - 1), (flat[:-1], flat[1:])), (rare + 1, rare + 1))
    common = NEIGHBOUR_WORDS + 1
    pairs = sparse.hstack([follows[1:rare, :common], follows.T.tocsr()[1:rare, :common]]).tocoo()
    by_word, by_neighbour = np.bincount(pairs.row, pairs.data), np.bincount(pairs.col, pairs.data)
    expected = by_word[pairs.row] * by_neighbour[pairs.col] / pairs.data.sum()
    pairs.data = np.maximum(np.log(pairs.data / expected), 0)
    left, strengths, _ = randomized_svd(pairs.tocsr(), min(DIMENSIONS, len(words)), random_state=random_seed)
    vectors: Floats = normalize(left * strengths)
    return vectors
