"""Words and pairs of words as features."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tweetsent.plugin import Batch, Ints, Range, negated
from tweetsent_plugins.features.keyed import KeyedFeature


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
