"""The rule scorers, and the borrowed lexicon from which they score English."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, ClassVar, Literal

import numpy as np

from tweetsent.plugin import (
    IN_PHRASE,
    Batch,
    BorrowedLexicon,
    Flag,
    Floats,
    Ints,
    PerWord,
    Range,
    Scored,
    Scorer,
    Stop,
    Weight,
    last_before,
    negated,
    negated_late,
    package_folder,
    stops,
)

# OPTAH's lexicons have two strengths. A graded score this large or larger is "high".
HIGH_FROM = 3


@dataclass
class RuleScorer(Scorer):
    """Graded lexicon with negation scope, modifiers, contrast, stress, emoji and a neutral band."""

    negation_reach: Annotated[int, Range(-1)] = 3
    # "Not good" is nearly "bad", but "not bad" is far from "good".
    negated_positive: float = -0.8
    negated_negative: float = -0.15
    before_contrast: Weight = 0.5
    after_contrast: Weight = 1.3
    capitals: Weight = 1.3
    stretched: Weight = 1.3
    # A capitalised word inside a sentence is often part of a name or a title.
    title_case: Weight = 0.4
    exclamation: Weight = 1.3
    question: Weight = 0.7
    repeated: Weight = 0.3
    negative_below: Annotated[float, Range(-100, 0)] = -0.7
    positive_above: Weight = 0.7

    def neutral_band(self) -> tuple[float, float]:
        return self.negative_below, self.positive_above

    def score(self, batch: Batch) -> Scored:
        lexicon, entries, stop = batch.language.lexicon, batch.entries, stops(batch)
        at = lexicon.bears_sentiment.take(entries).nonzero()[0]
        entry = entries[at]
        scored = Scored(batch, at, lexicon.score[entry])
        if not len(at):
            return scored
        is_negated = negated(batch, self.negation_reach)[at]
        if np.count_nonzero(is_negated):
            own, listed = lexicon.when_negated[entry], scored.listed
            flipped = listed * np.where(listed > 0, self.negated_positive, self.negated_negative)
            scored.apply("negation", np.where(is_negated, np.where(np.isnan(own), flipped, own), listed))
        self._modify(batch, scored)
        self._contrast(batch, scored)

        flags = batch.flags[at]
        if np.count_nonzero(flags):
            opens_sentence = stop[at - 1] >= Stop.STATEMENT
            flags = np.where(opens_sentence | (flags & Flag.IN_HASHTAG > 0), flags & (15 - Flag.TITLE), flags)
            for rule, factors in self._flag_factors.items():
                scored.multiply(rule, factors[flags])
        scored.multiply("! or ?", self._ending_factors[stop[sentence_end(stop, at)]])
        if len(at) > 1:
            again = np.zeros(len(at), bool)
            again[1:] = (entry[1:] == entry[:-1]) & (scored.posts[1:] == scored.posts[:-1])
            scored.multiply("repeated", np.where(again, self.repeated, 1.0))
        return scored

    def _modify(self, batch: Batch, scored: Scored) -> None:
        """A modifier acts on the nearest sentiment word on its side, at most one word away."""
        lexicon, entries, stop = batch.language.lexicon, batch.entries, stops(batch)
        modifiers = lexicon.is_modifier.take(entries).nonzero()[0]
        if not len(modifiers):
            return
        at = scored.positions
        # Places that count a phrase as one word, and put a gap at punctuation.
        place = ((entries != IN_PHRASE) + (stop > 0) * 2).cumsum()
        after = np.minimum(at.searchsorted(modifiers, "right"), len(at) - 1)
        before = np.maximum(at.searchsorted(modifiers) - 1, 0)
        ahead, behind = lexicon.factor_ahead[entries[modifiers]], lexicon.factor_behind[entries[modifiers]]
        gap_ahead, gap_behind = place[at[after]] - place[modifiers], place[modifiers] - place[at[before]]
        looks_ahead = (ahead != 1) & (gap_ahead > 0) & (gap_ahead <= 2)
        looks_behind = (behind != 1) & (gap_behind > 0) & (gap_behind <= 2) & ~looks_ahead
        factors = np.ones(len(at))
        factors[before[looks_behind]] = behind[looks_behind]
        factors[after[looks_ahead]] = ahead[looks_ahead]
        scored.multiply("modifier", factors)

    def _contrast(self, batch: Batch, scored: Scored) -> None:
        contrasts = batch.language.lexicon.is_contrast.take(batch.entries)
        if not np.count_nonzero(contrasts):
            return
        last: Ints = last_before(contrasts, batch.ends)[scored.posts]
        factors = np.where(scored.positions < last, self.before_contrast, self.after_contrast)
        scored.multiply("contrast", np.where(last >= batch.starts[scored.posts], factors, 1.0))

    @cached_property
    def _flag_factors(self) -> dict[str, Floats]:
        flags = np.arange(1 << Flag.BITS)
        return {
            "capitals": np.where(flags & Flag.CAPITALS, self.capitals, 1.0),
            "stretched": np.where(flags & Flag.STRETCHED, self.stretched, 1.0),
            "name or title": np.where(flags & Flag.TITLE, self.title_case, 1.0),
        }

    @cached_property
    def _ending_factors(self) -> Floats:
        factors = np.ones(Stop.POST + 1)
        factors[[Stop.EXCLAMATION, Stop.EXCLAMATIONS]] = self.exclamation
        factors[Stop.QUESTION] = self.question
        return factors


@dataclass
class OptahScorer(Scorer):
    """Words score ±1 or ±4; a negator inverts the sentiment words after it; stress multiplies.

    These are the rules of Balahur and Tanev (RepLab 2012), as published.
    """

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
        ending = stop[sentence_end(stop, at)]
        scored.multiply("repeated !", np.where(ending == Stop.EXCLAMATIONS, 1.5, 1.0))
        scored.multiply("repeated .", np.where(ending == Stop.ELLIPSIS, 0.5, 1.0))
        return scored

    def neutral_band(self) -> tuple[float, float]:
        # Totals are multiples of 1/16, so only a total of zero is neutral.
        return -0.03, 0.03

    @cached_property
    def _slang_scores(self) -> PerWord:
        return PerWord.each(lambda word: self.slang.get(word.base, 0), np.int8)


@dataclass
class VaderLexicon(BorrowedLexicon):
    """The English words of the vaderSentiment package. Its emoticons are left to the common table."""

    package: ClassVar[str] = "vaderSentiment"

    def scores(self) -> dict[str, float]:
        lines = (package_folder(self.package) / "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
        entries = (line.split("\t", 2) for line in lines if line)
        return {term: float(score) for term, score, _ in entries if len(term) > 2 and term[:2].isalpha()}


def sentence_end(stop: Ints, positions: Ints) -> Ints:
    """For each position, that of the token that ends its sentence."""
    ends: Ints = (stop >= Stop.STATEMENT).nonzero()[0]
    return ends[ends.searchsorted(positions)]
