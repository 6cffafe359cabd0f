"""The base of features in which each token has at most one column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Literal, Self

import numpy as np

from tweetsent.plugin import (
    HIDDEN,
    Batch,
    Count,
    Feature,
    Floats,
    Ints,
    KeyIndex,
    Kind,
    Language,
    Matrix,
    PerWord,
    Weigher,
    Weight,
    Word,
    without_private,
)

LONGEST_LISTED_NUMBER = 5


def _is_listed(language: Language, word: Word) -> bool:
    if word.kind == Kind.NUMBER:
        return len(word.text) <= LONGEST_LISTED_NUMBER
    if word.kind not in (Kind.WORD, Kind.HASHTAG):
        return True
    return language.lexicon.lists(word.base) or language.dictionary.any_zipf(word.text) > 0


@dataclass
class KeyedFeature(Feature):
    """Subclasses say which two words make a token's key. `tfidf` also scales each post to about length 1."""

    weighting: Literal["tfidf", "count"] = "tfidf"
    min_count: Count = 2
    most: Count = 300_000
    scale: Weight = 1.0
    # Leaves out words that no word list has, such as codes, and handles that lost their `@`.
    dictionary_only: bool = False

    def pairs(self, batch: Batch, terms: Ints) -> tuple[Ints, Ints]:
        """From each token's term number, its key's two parts. A second part of 0 means no key."""
        raise NotImplementedError

    def name(self, first: int, second: int) -> str:
        raise NotImplementedError

    def fit(self, batch: Batch) -> Self:
        self.forget()
        batch = without_private(batch)
        counts: dict[str, int] = {}
        for word, times in zip(batch.vocabulary.words, np.bincount(batch.ids).tolist(), strict=False):
            if not self.dictionary_only or _is_listed(batch.language, word):
                counts[word.text] = counts.get(word.text, 0) + times
        # Sorted, so that the model doesn't depend on what else the vocabulary has seen. Term 0 is "unknown".
        self.terms_ = ["", *sorted(t for t, n in counts.items() if n >= self.min_count and t != HIDDEN.text)]
        keys, uses = np.unique(self._keys(batch), return_counts=True)
        kept = ((keys % len(self.terms_) != 0) & (uses >= self.min_count)).nonzero()[0]
        kept = np.sort(kept[np.argsort(-uses[kept], kind="stable")[: self.most]])
        self.keys_ = keys[kept]
        idf = 1 + np.log((1 + len(batch)) / (1 + np.minimum(uses[kept], len(batch))))
        self.idf_ = (idf if self.weighting == "tfidf" else np.ones(len(kept))).astype(np.float32)
        return self

    @property
    def width(self) -> int:
        return len(self.keys_)

    def names(self) -> Sequence[str]:
        return self._names

    def transform(self, batch: Batch) -> Matrix:
        from scipy import sparse

        posts, columns, values = self._cells(batch)
        return sparse.csr_matrix((values, (posts, columns)), (len(batch), self.width))

    def weigher(self, weights: Floats) -> Weigher:
        table = np.zeros((self.width + 1, weights.shape[1] + 1), np.float32)
        table[:-1, :-1], table[:-1, -1] = weights * self.idf_[:, None], self.idf_**2

        def weigh(batch: Batch) -> Floats:
            sums = batch.sum(table.take(self._index(self._keys(batch)), axis=0))
            scores: Floats = sums[:, :-1] * self._post_scales(sums[:, -1:])
            return scores

        return weigh

    def evidence(self, post: Batch, weights: Floats) -> Iterator[tuple[str, Floats]]:
        _, columns, values = self._cells(post)
        present, places = np.unique(columns, return_inverse=True)
        parts = np.bincount(places, values).astype(np.float32)[:, None] * weights[present]
        return zip(map(self._name_of, self.keys_[present].tolist()), parts, strict=True)

    def _cells(self, batch: Batch) -> tuple[Ints, Ints, Floats]:
        """The post, column and value of each token that has a column."""
        columns = self._index(self._keys(batch))
        known = columns < self.width
        values = np.zeros(len(known), np.float32)
        values[known] = self.idf_[columns[known]]
        values *= self._post_scales(batch.sum(values**2))[batch.post]
        return batch.post[known], columns[known], values[known]

    def _name_of(self, key: int) -> str:
        return self.name(*divmod(key, len(self.terms_)))

    def _post_scales(self, squares: Floats) -> Floats:
        if self.weighting == "count":
            return np.full_like(squares, self.scale)
        return self.scale / np.sqrt(squares + 1)

    def _keys(self, batch: Batch) -> Ints:
        first, second = self.pairs(batch, batch.per_token(self._term_numbers))
        return first * len(self.terms_) + second

    @cached_property
    def _term_numbers(self) -> PerWord:
        return PerWord.listed(dict(zip(self.terms_, count())), np.int64)

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys_)

    @cached_property
    def _names(self) -> list[str]:
        return list(map(self._name_of, self.keys_.tolist()))
