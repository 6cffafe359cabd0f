"""Character n-grams inside words. They let a model read inflections and misspellings that it never saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from tweetsent.plugin import (
    Batch,
    Count,
    Feature,
    Floats,
    Ints,
    Kind,
    Matrix,
    PerWord,
    Range,
    Weigher,
    Weight,
    Word,
    negated,
    without_private,
)

LONGEST_WORD = 30
MULTIPLIER = np.uint32(2654435761)


@dataclass
class Letters(Feature):
    """TF-IDF of each word's character n-grams, hashed into `2 ** bits` columns, without negated words."""

    shortest: Count = 2
    longest: Annotated[int, Range(1, 8)] = 5
    bits: Annotated[int, Range(8, 22)] = 18
    min_count: Count = 2
    negation: Annotated[int, Range(-1)] = 3
    scale: Weight = 1.0

    def fit(self, batch: Batch) -> Self:
        self.forget()
        batch = without_private(batch)
        present, uses = np.unique(batch.ids, return_counts=True)
        words, columns = self._grams([batch.vocabulary.words[i] for i in present.tolist()])
        counts = np.bincount(columns, uses[words], self.width)
        idf = 1 + np.log((1 + len(batch)) / (1 + np.minimum(counts, len(batch))))
        self.idf_ = np.where(counts >= self.min_count, idf, 0).astype(np.float16)
        return self

    @property
    def width(self) -> int:
        return 1 << self.bits

    def names(self) -> Sequence[str]:
        return [f"n-gram {column}" for column in range(self.width)]

    def transform(self, batch: Batch) -> Matrix:
        from scipy import sparse

        present, tokens = np.unique(self._counted_ids(batch), return_inverse=True)
        # In the words' own order, so that sums don't depend on which word the vocabulary met first.
        listed = [batch.vocabulary.words[i] for i in present.tolist()]
        order = sorted(range(len(listed)), key=listed.__getitem__)
        tokens = np.argsort(order).astype(int)[tokens]
        words, columns = self._grams([listed[place] for place in order])
        idf = self.idf_.astype(np.float32)[columns]
        by_word = sparse.csr_matrix((idf, (words, columns)), (len(present), self.width))
        scales = self._post_scales(batch.sum(np.bincount(words, idf**2, len(present))[tokens]))
        shape = len(batch), len(present)
        return sparse.csr_matrix((scales[batch.post], (batch.post, tokens)), shape, np.float32) @ by_word

    def weigher(self, weights: Floats) -> Weigher:
        # A word's n-grams are summed once, so a post costs one look-up for each word.
        table = PerWord(lambda words: self._word_sums(words, weights))

        def weigh(batch: Batch) -> Floats:
            sums = batch.sum(batch.vocabulary.values(table).take(self._counted_ids(batch), axis=0))
            scores: Floats = sums[:, :-1] * self._post_scales(sums[:, -1:])
            return scores

        return weigh

    def evidence(self, post: Batch, weights: Floats) -> Iterator[tuple[str, Floats]]:
        words = [post.vocabulary.words[i] for i in self._counted_ids(post).tolist()]
        sums = self._word_sums(words, weights)
        scale = self._post_scales(sums[:, -1].sum(keepdims=True))
        return ((word.text, row[:-1] * scale) for word, row in zip(words, sums, strict=True) if row[-1])

    def _counted_ids(self, batch: Batch) -> Ints:
        return batch.ids * ~negated(batch, self.negation)

    def _post_scales(self, squares: Floats) -> Floats:
        return self.scale / np.sqrt(squares + 1)

    def _word_sums(self, words: Sequence[Word], weights: Floats) -> Floats:
        """For each word, its weight for each class and then its squared length."""
        owners, columns = self._grams(words)
        idf = self.idf_.take(columns).astype(np.float32)
        parts = [*(weights.take(columns, axis=0).T * idf), idf**2]
        return np.stack([np.bincount(owners, part, len(words)) for part in parts], axis=1).astype(np.float32)

    def _grams(self, words: Sequence[Word]) -> tuple[Ints, Ints]:
        """Every n-gram's word and column, hashed for all the words at once."""
        padded = [f" {word.text[:LONGEST_WORD]} " if word.kind == Kind.WORD else "" for word in words]
        letters = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), "<u4")
        owners = np.arange(len(words)).repeat(np.fromiter(map(len, padded), int, len(padded)))
        hashes, found = np.zeros(len(letters), np.uint32), [(owners[:0], owners[:0])]
        for size in range(1, min(self.longest, len(letters)) + 1):
            count = len(letters) - size + 1
            hashes = (hashes[:count] ^ hashes[:count] >> 15 ^ letters[size - 1 :]) * MULTIPLIER
            if size >= self.shortest:
                inside = owners[:count] == owners[size - 1 :]
                found.append((owners[:count][inside], hashes[inside] >> (32 - self.bits)))
        return np.concatenate([part for part, _ in found]), np.concatenate([part for _, part in found])
