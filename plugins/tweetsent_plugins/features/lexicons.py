"""NTNUSentEval's lexicon feature: the pack's lexicon, the user's files, and one induced from a pool.

What each lexicon gives for a post follows Kiritchenko and others (2014).
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from tweetsent.plugin import Batch, Count, Floats, Ints, Matrix, Positive, UsageError, log
from tweetsent_plugins.features.filters import NEGATED, Filter, FilteredFeature, Kept, Reach, negation_depths
from tweetsent_plugins.features.ngrams import word_ngrams
from tweetsent_plugins.features.resource_files import pool_or, read_lexicon, read_word_list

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

    def __init__(self, scores: Mapping[str, float], is_from_file: bool) -> None:
        # A file may hold only unigrams or only bigrams, and may have no scores for negated words.
        self._scores = scores
        self._has_contexts = not is_from_file or any(NEGATED in term for term in scores)
        self._sizes = sorted({2 if " " in term else 1 for term in scores}) if is_from_file else [1, 2]
        self.names = [
            f"{'unigrams' if size == 1 else 'bigrams'}, {feature}"
            for size in self._sizes
            for feature in ("count", *SIGNED_FEATURES)
        ]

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


@dataclass
class Lexicons(FilteredFeature):
    """Sums of word scores, affirmed and negated, from written and induced lexicons, as log(1 + value)."""

    filters: list[Filter] = field(
        default_factory=lambda: ["no_mentions", "no_rt", "no_links", "lowercase", "limit_repeats", "tokenize"]
    )
    negation: Reach = -1
    cues: list[str] = field(default_factory=list)
    pack: bool = True
    files: list[str] = field(default_factory=list)
    # Plain lists of words, which together make one lexicon.
    positive_files: list[str] = field(default_factory=list)
    negative_files: list[str] = field(default_factory=list)
    # A PMI lexicon, from the pool or else the training posts. No label is used: a post is positive or
    # negative if its emoticons and emoji (`symbols`), or all that the rules score, add up to `seed_score`.
    induce: bool = True
    pool_files: list[str] = field(default_factory=list)
    seeds: Literal["rules", "symbols"] = "rules"
    seed_score: Positive = 2.0
    min_count: Count = 5

    def fit(self, batch: Batch) -> Self:
        self.forget()
        if self.pool_files and not self.induce:
            raise UsageError("lexicons: 'pool_files' is for inducing a lexicon, but 'induce' is false.")
        self.lexicons_: list[dict[str, Any]] = []
        for file in self.files:
            scores, is_induced = read_lexicon(file)
            self._add(Path(file).name, "induced file" if is_induced else "written", scores)
        if self.positive_files or self.negative_files:
            positive, negative = (
                {word for file in files for word in read_word_list(file)}
                for files in (self.positive_files, self.negative_files)
            )
            signs = {word: 1.0 if word in positive else -1.0 for word in sorted(positive ^ negative)}
            self._add("word lists", "written", signs)
        if self.induce:
            self._add("induced", "induced", self._induced(pool_or(batch, self.pool_files)))
        return self

    def names(self) -> Sequence[str]:
        own = [f"pack, {feature}" for feature in WRITTEN_FEATURES] if self.pack else []
        return own + [f"{name}, {feature}" for name, lexicon in self._lexicons for feature in lexicon.names]

    def transform(self, batch: Batch) -> Matrix:
        depths = negation_depths(batch, self.negation, self.cues)
        features = self._pack_sums(batch, depths) if self.pack else np.zeros((len(batch), 0))
        if self._lexicons:
            rows = [
                [feature for _, lexicon in self._lexicons for feature in lexicon.features(post)]
                for post in self.posts(batch, depths)
            ]
            features = np.hstack([features, np.reshape(rows, (len(batch), self.width - features.shape[1]))])
        return np.log1p(features) * self.scale

    def _pack_sums(self, batch: Batch, depths: Ints) -> Floats:
        is_kept = np.array(list(map(bool, self.token_texts(batch))), bool)
        scores = batch.language.lexicon.score[batch.entries] * is_kept
        by_sign, negated = np.maximum(scores[:, None] * [1, -1], 0), depths[:, None] > 0
        return batch.sum(np.hstack([by_sign * ~negated, by_sign * negated]))

    def _add(self, name: str, form: str, scores: dict[str, float]) -> None:
        if form == "written" and "lowercase" in self.filters:
            scores = {term.lower(): score for term, score in scores.items()} | {
                term: score for term, score in scores.items() if term == term.lower()
            }
        if any(lexicon["name"] == name for lexicon in self.lexicons_):
            name = f"{name} ({len(self.lexicons_) + 1})"
        values = np.array(list(scores.values()), np.float32)
        self.lexicons_.append({"name": name, "form": form, "terms": list(scores), "scores": values})

    def _induced(self, pool: Batch) -> dict[str, float]:
        if self.seeds == "rules":
            totals = pool.scored.totals
        else:
            totals = pool.sum(pool.language.lexicon.score[pool.entries] * pool.is_symbol)
        signs = np.sign(totals) * (np.abs(totals) >= self.seed_score)
        posts = self.posts(pool, negation_depths(pool, self.negation, self.cues))
        scores = induce_pmi(posts, signs.tolist(), self.min_count)
        if not scores:
            log.warning(
                "The induced lexicon is empty: the seeds find %d positive and %d negative posts. "
                "Give the lexicons feature more posts in 'pool_files'.",
                (signs > 0).sum(), (signs < 0).sum(),
            )  # fmt: skip
        return scores

    @cached_property
    def _lexicons(self) -> list[tuple[str, WrittenLexicon | InducedLexicon]]:
        return [(stored["name"], _rebuilt(stored)) for stored in self.lexicons_]


def _rebuilt(stored: dict[str, Any]) -> WrittenLexicon | InducedLexicon:
    scores = dict(zip(stored["terms"], stored["scores"].tolist(), strict=True))
    form = stored["form"]
    return WrittenLexicon(scores) if form == "written" else InducedLexicon(scores, form == "induced file")
