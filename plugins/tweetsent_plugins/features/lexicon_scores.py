"""The features that one lexicon gives for a post (Kiritchenko and others, 2014), and inducing a lexicon."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from tweetsent_plugins.features.filters import NEGATED, Kept
from tweetsent_plugins.features.ngrams import word_ngrams

NEGATED_FIRST = "_NEGFIRST"
WRITTEN_FEATURES = ("positive, affirmed", "negative, affirmed", "positive, negated", "negative, negated")
# Naive Bayes needs values of zero or more, so each signed feature has a column for either sign.
SIGNED_FEATURES = ("positive sum", "negative sum", "highest", "lowest", "positive last", "negative last")


class WrittenLexicon:
    """Four sums. The longest phrase wins, and its first word says whether it is negated."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._scores = scores
        self._lengths: dict[str, set[int]] = {}
        for term in scores:
            self._lengths.setdefault(term.partition(" ")[0], set()).add(term.count(" ") + 1)
        self.names = list(WRITTEN_FEATURES)

    def features(self, post: list[Kept]) -> list[float]:
        sums, free_from = [0.0] * len(WRITTEN_FEATURES), 0
        for start, first in enumerate(post):
            if start < free_from or first.text not in self._lengths:
                continue
            for length in sorted(self._lengths[first.text], reverse=True):
                if score := self._scores.get(" ".join(kept.text for kept in post[start : start + length])):
                    sums[2 * bool(first.depth) + (score < 0)] += abs(score)
                    free_from = start + length
                    break
        return sums


class InducedLexicon:
    """The count of scored items, their sum, the highest and the last: for unigrams, and for bigrams."""

    def __init__(self, scores: Mapping[str, float], has_contexts: bool, sizes: Iterable[int]) -> None:
        self._scores, self._has_contexts = scores, has_contexts
        self._sizes = sorted(sizes)
        self.names = [
            f"{'unigrams' if size == 1 else 'bigrams'}, {feature}"
            for size in self._sizes
            for feature in ("count", *SIGNED_FEATURES)
        ]

    @classmethod
    def from_file(cls, scores: Mapping[str, float]) -> "InducedLexicon":
        sizes = {2 if " " in term else 1 for term in scores}
        return cls(scores, any(NEGATED in term for term in scores), sizes)

    def features(self, post: list[Kept]) -> list[float]:
        if not self._has_contexts:
            post = [Kept(kept.text, 0) for kept in post]
        features: list[float] = []
        for size in self._sizes:
            found = []
            for spellings in _unigram_spellings(post) if size == 1 else _bigram_spellings(post):
                for spelling in spellings:
                    if score := self._scores.get(spelling):
                        found.append(score)
                        break
            total, last = sum(found), found[-1] if found else 0
            signed = (total, -total, max(found, default=0), -min(found, default=0), last, -last)
            features += [len(found), *(max(value, 0) for value in signed)]
        return features


def _unigram_spellings(post: list[Kept]) -> Iterator[tuple[str, ...]]:
    """A negated word never takes its affirmed score."""
    for kept in post:
        yield (kept.text + NEGATED_FIRST, kept.marked) if kept.depth == 1 else (kept.marked,)


def _bigram_spellings(post: list[Kept]) -> Iterator[tuple[str, ...]]:
    """NRC's files mark only content words, so a negated pair may have a mark on just one of its words."""
    for first, second in pairwise(post):
        both = f"{first.marked} {second.marked}"
        if first.depth and second.depth:
            yield both, f"{first.text} {second.marked}", f"{first.marked} {second.text}"
        else:
            yield (both,)


def induce_pmi(posts: Iterable[list[Kept]], signs: Iterable[float], min_count: int) -> dict[str, float]:
    """PMI(term, positive) − PMI(term, negative) in bits, smoothed by two added uses.

    `signs` is above zero for a positive post and below for a negative one.
    """
    positive, negative = Counter[str](), Counter[str]()
    for post, sign in zip(posts, signs, strict=True):
        if sign:
            (positive if sign > 0 else negative).update(word_ngrams([kept.marked for kept in post], 1, 2))
    if not (positive and negative):
        return {}
    terms = sorted(term for term, uses in (positive + negative).items() if uses >= min_count)
    # The added uses are shared out as the classes are, so that they pull a rare term towards zero.
    share = positive.total() / (positive.total() + negative.total())
    return {
        term: round(math.log2((positive[term] / share + 2) / (negative[term] / (1 - share) + 2)), 3)
        for term in terms
    }
