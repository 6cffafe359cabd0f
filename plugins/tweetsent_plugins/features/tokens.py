"""Words, pairs of words and runs of letters as features. They work on token numbers, which is quick."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np

from tweetsent.plugin import (
    HIDDEN,
    Batch,
    Count,
    Factored,
    Feature,
    Floats,
    Ints,
    KeyIndex,
    Kind,
    Language,
    Matrix,
    PerWord,
    Range,
    Weigher,
    Weight,
    Word,
    negated,
    without_private,
)

LONGEST_LISTED_NUMBER = 5
LONGEST_WORD = 30
MULTIPLIER = np.uint32(2654435761)


def _idf(uses: Ints | Floats, posts: int) -> Floats:
    idf: Floats = 1 + np.log((1 + posts) / (1 + np.minimum(uses, posts)))
    return idf


def _is_listed(language: Language, word: Word) -> bool:
    if word.kind == Kind.NUMBER:
        return len(word.text) <= LONGEST_LISTED_NUMBER
    if word.kind not in (Kind.WORD, Kind.HASHTAG):
        return True
    return language.lexicon.lists(word.base) or language.dictionary.any_zipf(word.text) > 0


@dataclass(kw_only=True)
class Saturating(Feature):
    """A sum over a post's words, which past `saturation` tokens (0: never) grows no more with its length.

    Otherwise the slight leanings of enough neutral words would add up to a feeling.
    """

    saturation: Annotated[int, Range(0)] = 80

    former_defaults: ClassVar[Mapping[str, Any]] = {"saturation": 0}

    def excess(self, batch: Batch) -> Floats:
        """How many times too long each post is, and 1 for a short one."""
        found: Floats = np.maximum(
            (batch.ends - batch.starts) / (self.saturation or np.inf), 1, dtype=np.float32
        )
        return found


@dataclass
class KeyedFeature(Saturating):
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
        idf = _idf(uses[kept], len(batch))
        self.idf_ = (idf if self.weighting == "tfidf" else np.ones(len(kept))).astype(np.float32)
        return self

    @property
    def width(self) -> int:
        return len(self.keys_)

    def names(self) -> Sequence[str]:
        return list(map(self._name_of, self.keys_.tolist()))

    def transform(self, batch: Batch) -> Matrix:
        from scipy import sparse

        posts, columns, values = self._cells(batch)
        return sparse.csr_matrix((values, (posts, columns)), (len(batch), self.width))

    def weigher(self, weights: Floats) -> Weigher:
        table = np.zeros((self.width + 1, weights.shape[1] + 1), np.float32)
        table[:-1, :-1], table[:-1, -1] = weights * self.idf_[:, None], self.idf_**2

        def weigh(batch: Batch) -> Floats:
            sums = batch.sum(table.take(self._index(self._keys(batch)), axis=0))
            scores: Floats = sums[:, :-1] * self._post_scales(batch, sums[:, -1])[:, None]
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
        values *= self._post_scales(batch, batch.sum(values**2))[batch.post]
        return batch.post[known], columns[known], values[known]

    def _name_of(self, key: int) -> str:
        return self.name(*divmod(key, len(self.terms_)))

    def _post_scales(self, batch: Batch, squares: Floats) -> Floats:
        if self.weighting == "count":
            return np.full_like(squares, self.scale)
        return self.scale / np.sqrt((squares + 1) * self.excess(batch))

    def _keys(self, batch: Batch) -> Ints:
        first, second = self.pairs(batch, batch.per_token(self._term_numbers))
        return first * len(self.terms_) + second

    @cached_property
    def _term_numbers(self) -> PerWord:
        return PerWord.listed(dict(zip(self.terms_, count())), np.int64)

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys_)


@dataclass
class Words(KeyedFeature):
    """Each word, emoji and mark. One within `negation` words of a negator counts as another word."""

    negation: Annotated[int, Range(-1)] = 3

    def pairs(self, batch: Batch, terms: Ints) -> tuple[Ints, Ints]:
        return negated(batch, self.negation).astype(np.int64), terms * (batch.ids != 0)

    def name(self, first: int, second: int) -> str:
        return self.terms_[second] + (" (negated)" if first else "")


@dataclass
class Pairs(KeyedFeature):
    """Each two neighbouring tokens. A post's start and end count as tokens."""

    def pairs(self, batch: Batch, terms: Ints) -> tuple[Ints, Ints]:
        # The token before a post's first is always an END, also at the start of the batch.
        before = np.concatenate((terms[-1:], terms[:-1]))
        return before, terms * (before != 0)

    def name(self, first: int, second: int) -> str:
        return f"{self.terms_[first].replace('</', '<')} {self.terms_[second]}"


@dataclass
class JoinedNegation(KeyedFeature):
    """Each word, with a negator joined to the word that it negates, as in Wicaksono and others (2014)."""

    def pairs(self, batch: Batch, terms: Ints) -> tuple[Ints, Ints]:
        lexicon, is_word = batch.language.lexicon, batch.ids != 0
        joins = lexicon.negates_ahead[batch.entries] & np.roll(is_word, -1)
        negators = np.roll(terms * joins, 1)
        if lexicon.negates_late:
            joins_back = lexicon.negates_behind[batch.entries] & np.roll(is_word & ~joins, 1)
            negators = np.where(np.roll(joins_back, -1), np.roll(terms, -1), negators)
            joins |= joins_back
        return negators, terms * (is_word & ~joins)

    def name(self, first: int, second: int) -> str:
        return f"{self.terms_[first]}_{self.terms_[second]}" if first else self.terms_[second]


@dataclass
class Letters(Saturating):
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
        self.idf_ = np.where(counts >= self.min_count, _idf(counts, len(batch)), 0).astype(np.float16)
        return self

    @property
    def width(self) -> int:
        return 1 << self.bits

    def names(self) -> Sequence[str]:
        return [f"n-gram {column}" for column in range(self.width)]

    def transform(self, batch: Batch) -> Matrix:
        factors = self.factored(batch)
        return factors.left @ factors.right

    def factored(self, batch: Batch) -> Factored:
        from scipy import sparse

        present, tokens = np.unique(self._counted_ids(batch), return_inverse=True)
        # In the words' own order, so that sums don't depend on which word the vocabulary met first.
        listed = [batch.vocabulary.words[i] for i in present.tolist()]
        order = sorted(range(len(listed)), key=listed.__getitem__)
        tokens = np.argsort(order).astype(int)[tokens]
        words, columns = self._grams([listed[place] for place in order])
        idf = self.idf_.astype(np.float32)[columns]
        by_word = sparse.csr_matrix((idf, (words, columns)), (len(present), self.width))
        scales = self._post_scales(batch, batch.sum(np.bincount(words, idf**2, len(present))[tokens]))
        shape = len(batch), len(present)
        by_post = sparse.csr_matrix((scales[batch.post], (batch.post, tokens)), shape, np.float32)
        return Factored(by_post, by_word)

    def weigher(self, weights: Floats) -> Weigher:
        # A word's n-grams are summed once, so a post costs one look-up for each word.
        table = PerWord(lambda words: self._word_sums(words, weights))

        def weigh(batch: Batch) -> Floats:
            sums = batch.sum(batch.vocabulary.values(table).take(self._counted_ids(batch), axis=0))
            scores: Floats = sums[:, :-1] * self._post_scales(batch, sums[:, -1])[:, None]
            return scores

        return weigh

    def evidence(self, post: Batch, weights: Floats) -> Iterator[tuple[str, Floats]]:
        words = [post.vocabulary.words[i] for i in self._counted_ids(post).tolist()]
        sums = self._word_sums(words, weights)
        scale = self._post_scales(post, sums[:, -1].sum(keepdims=True))
        return ((word.text, row[:-1] * scale) for word, row in zip(words, sums, strict=True) if row[-1])

    def _counted_ids(self, batch: Batch) -> Ints:
        return batch.ids * ~negated(batch, self.negation)

    def _post_scales(self, batch: Batch, squares: Floats) -> Floats:
        return self.scale / np.sqrt((squares + 1) * self.excess(batch))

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
