"""EM that stays on sentiment. The published kind drifts to topics, which explain the words better."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import (
    NEUTRAL,
    Count,
    Expander,
    Feature,
    Floats,
    Positive,
    Shard,
    ShardedPool,
    Share,
    Weight,
    softmax,
    stage,
)
from tweetsent_plugins.classifiers.word_evidence import evidence, word_ratios
from tweetsent_plugins.features.tokens import Words

CLEAR_SYMBOLS = 1.5


def _tally(shard: Shard, shares: Floats) -> tuple[Floats, Floats]:
    """Each word's uses in each class, and each class's posts."""
    weighted = shares * shard.weights[:, None]
    return shard.counts.T @ weighted, weighted.sum(axis=0)


def _first_counts(shard: Shard) -> tuple[Floats, Floats, Floats, Floats]:
    """Tallies by seed class, and by whether the post has sad emoji, none, or happy ones."""
    totals = shard.symbol_totals
    faces = np.column_stack([totals <= -CLEAR_SYMBOLS, totals == 0, totals >= CLEAR_SYMBOLS])
    return *_tally(shard, shard.seeds), *_tally(shard, faces)


def _side_and_opinion(ratios: Floats) -> Floats:
    """From three classes' word ratios: positive over negative, and both over neutral."""
    negative, neutral, positive = ratios.T
    return np.column_stack([(positive - negative) / 2, (positive + negative) / 2 - neutral])


def _expected_counts(shard: Shard, em: "SteadyEm") -> tuple[Floats, Floats, float, float]:
    shares = em.posteriors(shard)
    weighted = np.where(shard.is_seeded[:, None], shard.seeds, shares * em.unlabelled_weight)
    certainty = shard.weights @ np.log(shares.max(axis=1))
    return *_tally(shard, weighted), certainty, shard.weights.sum()


@dataclass
class SteadyEm(Expander):
    """Naive Bayes EM held in place by equal priors, light unlabelled posts and the rule score."""

    feature: Feature = field(default_factory=lambda: Words(weighting="count", min_count=3))
    unlabelled_weight: Share = 0.1
    smoothing: Positive = 10.0
    # The blend. A class's score grows with its own side's rule sum and falls with the other side's,
    # and takes what naive Bayes says about which side the post is on and whether it holds an opinion.
    own_side: Weight = 1.35
    other_side: Weight = 0.15
    polarity: Weight = 0.55
    opinion: Weight = 0.23
    # Which emoji the post's words usually come with; and a discount on opinion for words that come with
    # any emoji, which marks them as chatty.
    symbols: Weight = 0.45
    chattiness: Weight = 0.14
    neutral_bias: float = 1.2
    # Posts less certain than this are left out of the corpus.
    threshold: Share = 0.0
    rounds: Count = 8
    tolerance: Weight = 1e-4

    objective_name: ClassVar[str] = "mean log confidence"

    def counted(self) -> Feature:
        return self.feature

    def fit(self, pool: ShardedPool) -> Self:
        self.objective_, self.stopped_ = [], f"it reached the limit of {self.rounds} rounds"
        by_seed, seeds, by_symbols, faces = pool.sum(_first_counts)
        self._maximise(by_seed, seeds)
        # Emoji are a witness that the lexicon has not influenced. With few of either kind, they say little.
        by_face = self._weigh_by_symbols(by_symbols, faces) * by_symbols.any(axis=0).all()
        # A word that never goes without an emoji is one, and the rules have counted it already.
        by_face[by_symbols[:, NEUTRAL] == 0] = 0
        self.from_symbols_ = by_face * [self.symbols, -self.chattiness]
        with stage("EM rounds") as advance:
            for _ in range(self.rounds):
                counts, classes, certainty, posts = pool.sum(_expected_counts, self)
                self._maximise(counts, classes)
                self.objective_.append(float(certainty / posts))
                advance(1)
                if len(self.objective_) > 1 and np.ptp(self.objective_[-2:]) < self.tolerance:
                    self.stopped_ = "the labels' certainty stopped changing"
                    break
        return self

    def posteriors(self, shard: Shard) -> Floats:
        words = self.words_ * [self.polarity, self.opinion] + self.from_symbols_
        side, opinion = evidence(shard.counts, words).T
        sides = self._by_rules(shard)
        sides += np.outer(side, [-1, 1]) + opinion[:, None]
        logits = np.column_stack([sides[:, 0], np.full(len(sides), self.neutral_bias), sides[:, 1]])
        return softmax(np.where(self.present_, logits, -np.inf))

    def label(self, shard: Shard) -> Floats:
        """Seeds get a second opinion too, or the classifier would only relearn the seeder."""
        shares = self.posteriors(shard)
        shares[shares.max(axis=1) < self.threshold] = 0
        return np.where(shard.trusted[:, None], shard.seeds, shares)

    def _maximise(self, counts: Floats, posts: Floats) -> None:
        self.present_ = counts.sum(axis=0) > 0
        self.words_ = self._weigh_by_class(counts, posts)

    def _weigh_by_class(self, counts: Floats, posts: Floats) -> Floats:
        """For each word, what it says about a post's side, and about whether the post holds an opinion."""
        return _side_and_opinion(word_ratios(counts, self.smoothing))

    def _weigh_by_symbols(self, counts: Floats, posts: Floats) -> Floats:
        return _side_and_opinion(word_ratios(counts, 3 * self.smoothing))

    def _by_rules(self, shard: Shard) -> Floats:
        """Each post's negative and positive score, before the pool's words count."""
        rules = np.log1p(shard.rule_sums)
        scores: Floats = self.own_side * rules - self.other_side * rules[:, ::-1]
        return scores
