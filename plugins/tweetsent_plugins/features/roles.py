"""The feature of OPAL (Balahur and Tanev, RepLab 2012)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tweetsent.plugin import (
    IN_PHRASE,
    Batch,
    Count,
    Feature,
    Kind,
    Matrix,
    PerWord,
    Weight,
    Word,
    without_private,
)
from tweetsent_plugins.features.term_counts import TermCounter, learn_terms, word_ngrams

ROLES = np.array(["", "NEGATOR", "POSITIVE", "NEGATIVE", "INTENSIFIER", "DIMINISHER"], object)


def _with_single_marks(word: Word) -> str:
    return "".join(dict.fromkeys(word.text)) if word.kind == Kind.PUNCTUATION else word.text


TEXTS = PerWord.each(_with_single_marks, object)


@dataclass
class RoleNgrams(Feature):
    """Presence of unigrams and bigrams, with listed words replaced by POSITIVE, NEGATOR and so on."""

    min_count: Count = 1
    scale: Weight = 1.0

    def fit(self, batch: Batch) -> Self:
        self.forget()
        batch = without_private(batch)
        self.terms_, _ = learn_terms(self._grams(batch), self.min_count)
        return self

    def names(self) -> Sequence[str]:
        return self.terms_

    def transform(self, batch: Batch) -> Matrix:
        return self._counter(self._grams(batch)).sign() * self.scale

    def _grams(self, batch: Batch) -> Iterator[list[str]]:
        lexicon, entries = batch.language.lexicon, batch.entries
        factor = np.where(lexicon.factor_ahead != 1, lexicon.factor_ahead, lexicon.factor_behind)
        has_role = [lexicon.is_negator, lexicon.score > 0, lexicon.score < 0, factor > 1, factor < 1]
        in_phrase = entries == IN_PHRASE
        roles = np.select(has_role, list(range(1, len(ROLES))))[entries[batch.phrase_starts]]
        words = np.where(roles > 0, ROLES[roles * ~in_phrase], batch.per_token(TEXTS)).tolist()
        for start, end in zip(batch.starts.tolist(), batch.ends.tolist(), strict=True):
            yield word_ngrams([word for word in words[start:end] if word], 1, 2)

    @cached_property
    def _counter(self) -> TermCounter:
        return TermCounter(self.terms_)
