"""The rules of Balahur and Tanev (RepLab 2012), as published."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from tweetsent.plugin import (
    IN_PHRASE,
    Batch,
    Flag,
    PerWord,
    Scored,
    Scorer,
    Stop,
    last_before,
    negated_late,
    stops,
)

# The paper's lexicons have two strengths. A graded score this large or larger is "high".
HIGH_FROM = 3


@dataclass
class OptahScorer(Scorer):
    """Words score ±1 or ±4; a negator inverts the sentiment words after it; stress multiplies."""

    # Words whose score is given here, whatever the lexicon says.
    slang: dict[str, Literal[-4, -1, 1, 4]] = field(default_factory=dict)

    def score(self, batch: Batch) -> Scored:
        lexicon, entries = batch.language.lexicon, batch.entries
        slang = batch.per_token(self._slang_scores)
        graded = np.where((slang != 0) & (entries != IN_PHRASE), slang, lexicon.score[entries])
        negators = lexicon.is_negator[entries]
        at = ((graded != 0) & ~negators).nonzero()[0]
        scored = Scored(batch, at, np.sign(graded[at]) * np.where(np.abs(graded[at]) >= HIGH_FROM, 4, 1))
        post_start = batch.starts[scored.posts]

        follows_negator = last_before(lexicon.negates_ahead[entries], at) >= post_start
        scored.multiply("negation", np.where(follows_negator | negated_late(batch, -1)[at], -1.0, 1.0))

        factors = lexicon.factor_ahead[entries]
        modifier = last_before(factors != 1, at)
        previous_word = np.concatenate(([-1], at[:-1]))[: len(at)]
        factor = np.where((modifier >= post_start) & (modifier > previous_word), factors[modifier], 1)
        scored.multiply("intensifier", np.where(factor > 1, 1.5, 1.0))
        scored.multiply("diminisher", np.where(factor < 1, 0.5, 1.0))
        scored.multiply("stretched", np.where(batch.flags[at] & Flag.STRETCHED, 1.5, 1.0))

        stop = stops(batch)
        sentence_ends = (stop >= Stop.STATEMENT).nonzero()[0]
        ending = stop[sentence_ends[sentence_ends.searchsorted(at)]]
        scored.multiply("repeated !", np.where(ending == Stop.EXCLAMATIONS, 1.5, 1.0))
        scored.multiply("repeated .", np.where(ending == Stop.ELLIPSIS, 0.5, 1.0))
        return scored

    def neutral_band(self) -> tuple[float, float]:
        # Totals are multiples of 1/16, so only a total of zero is neutral.
        return -0.03, 0.03

    @cached_property
    def _slang_scores(self) -> PerWord:
        return PerWord.each(lambda word: self.slang.get(word.base, 0), np.int8)
