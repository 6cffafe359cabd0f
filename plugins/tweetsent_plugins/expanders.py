"""Expanders, which spread seed labels to the rest of a pool."""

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
    PretrainedClassifier,
    Shard,
    ShardedPool,
    Share,
    Weight,
    softmax,
    stage,
)
from tweetsent_plugins.classifiers.linear import (
    evidence,
    log_priors,
    log_word_probabilities,
    word_excess,
    word_ratios,
)
from tweetsent_plugins.classifiers.multilingual import Meaning, small_encoder
from tweetsent_plugins.features.tokens import JoinedNegation, Words

CLEAR_SYMBOLS = 1.5
# Columns of negative and positive. Neutral seeds take no part.
POLAR = slice(0, 3, 2)


@dataclass
class NoExpansion(Expander):
    """Keeps the seeds and adds nothing."""

    sentiment_only: ClassVar[bool] = False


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


def _excess_side_and_opinion(counts: Floats, posts: Floats, smoothing: float) -> Floats:
    negative, neutral, positive = word_excess(counts, posts, smoothing).T
    return np.column_stack([positive - negative, -neutral])


@dataclass
class CloseCalls(SteadyEm):
    """Steady EM that starts from the rules' own answer; the pool's words can only tip a close call."""

    smoothing: Positive = 20.0
    own_side: Weight = 0.38
    other_side: Weight = 0.0
    polarity: Weight = 0.75
    # A neutral seed is only a post with no listed word, so its words mark a topic or a style.
    opinion: Weight = 0.0
    symbols: Weight = 0.44
    chattiness: Weight = 0.44
    neutral_bias: float = 0.84
    # The rule score itself, in which the two sides cancel out.
    rule_total: Weight = 1.25
    # Word lists miss more complaints than praise, and take politeness for praise.
    negative_bias: float = 0.09

    def _weigh_by_class(self, counts: Floats, posts: Floats) -> Floats:
        return _excess_side_and_opinion(counts, posts, self.smoothing)

    def _weigh_by_symbols(self, counts: Floats, posts: Floats) -> Floats:
        weights = _excess_side_and_opinion(counts, posts, self.smoothing)
        # Only posts with emoji bear witness to a side.
        sad, happy = word_excess(counts[:, ::2], posts[::2], self.smoothing).T
        weights[:, 0] = happy - sad
        return weights

    def _by_rules(self, shard: Shard) -> Floats:
        leads = np.maximum(shard.rule_sums - shard.rule_sums[:, ::-1], 0)
        bias = np.array([self.negative_bias, -self.negative_bias])
        scores: Floats = super()._by_rules(shard) + self.rule_total * np.log1p(leads) + bias
        return scores


def _counts(shard: Shard, words: Floats | None, priors: Floats | None) -> tuple[Floats, Floats, float, float]:
    """One E-step: expected word and post counts, the log-likelihood, and the complete log-likelihood."""
    shares = shard.seeds[:, POLAR].astype(float)
    likelihood = complete = 0.0
    if words is not None and priors is not None:
        joint, free = shard.counts @ words + priors, ~shard.is_seeded
        likelihood = shard.weights @ np.where(free, np.logaddexp(*joint.T), (shares * joint).sum(axis=1))
        shares[free] = softmax(joint[free])
        complete = shard.weights @ (shares * joint).sum(axis=1)
    shares *= shard.weights[:, None]
    return shard.counts.T @ shares, shares.sum(axis=0), likelihood, complete


@dataclass
class PublishedEm(Expander):
    """Seeds keep their labels; other posts join when P(positive) and P(negative) differ by `epsilon`."""

    feature: Feature = field(default_factory=lambda: JoinedNegation(weighting="count", min_count=1))
    epsilon: Share = 0.98
    rounds: Count = 100
    # Stop when the complete log-likelihood changes by less than this share of itself.
    tolerance: Weight = 1e-6

    objective_name: ClassVar[str] = "log posterior"

    def counted(self) -> Feature:
        return self.feature

    def fit(self, pool: ShardedPool) -> Self:
        self.objective_, self.stopped_ = [], f"it reached the limit of {self.rounds} rounds"
        self._maximise(*pool.sum(_counts, None, None)[:2])
        previous = 0.0
        with stage("EM rounds") as advance:
            for _ in range(self.rounds):
                words, posts, likelihood, complete = pool.sum(_counts, self.words_, self.priors_)
                # Add-one smoothing is a prior. EM can only raise the likelihood times that prior.
                self.objective_.append(float(likelihood + self.words_.sum() + self.priors_.sum()))
                self._maximise(words, posts)
                advance(1)
                if abs(complete - previous) <= self.tolerance * abs(complete):
                    self.stopped_ = "the complete log-likelihood stopped changing"
                    break
                previous = complete
        return self

    def label(self, shard: Shard) -> Floats:
        shares = softmax(shard.counts @ self.words_ + self.priors_)
        joins = ~shard.is_seeded & (np.abs(shares[:, 1] - shares[:, 0]) >= self.epsilon)
        labels = shard.seeds.astype(float)
        labels[joins, POLAR] = shares[joins]
        return labels

    def _maximise(self, words: Floats, posts: Floats) -> None:
        self.words_, self.priors_ = log_word_probabilities(words, 1.0), log_priors(posts)


def _adapted_counts(shard: Shard, adapt: "Adapt") -> tuple[Floats, Floats, float]:
    shares = adapt.label(shard)
    weighted = shares * shard.weights[:, None]
    return shard.counts.T @ weighted, weighted.sum(axis=0), shard.weights @ shares.max(axis=1)


@dataclass
class Adapt(Expander):
    """Corrects soft seeds for the pool's class balance and its own words; the smaller the pool, the less."""

    feature: Feature = field(default_factory=lambda: Words(weighting="count", min_count=3))
    # Left to converge, re-estimating the balance runs away to one class.
    rounds: Count = 2
    balance_weight: Weight = 0.6
    word_weight: Weight = 0.8
    smoothing: Positive = 10.0
    # A pool of this many posts gets half of the correction.
    half_trust: Positive = 2000.0

    objective_name: ClassVar[str] = "mean confidence"
    sentiment_only: ClassVar[bool] = False

    def counted(self) -> Feature:
        return self.feature

    def fit(self, pool: ShardedPool) -> Self:
        self.objective_, self.stopped_ = [], "more rounds would let the class balance run away"
        self.shift_ = np.zeros(len(pool.label_set))
        self.words_: Floats | None = None
        for _ in range(self.rounds):
            counts, posts, confidence = pool.sum(_adapted_counts, self)
            trust = posts.sum() / (posts.sum() + self.half_trust)
            if pool.label_set.is_sentiment:
                # Neutral never gains: doubtful posts collect there, and favouring it only loses opinions.
                over_neutral = np.maximum(np.log((posts + 1) / (posts[NEUTRAL] + 1)), 0)
                self.shift_ = trust * self.balance_weight * over_neutral
            self.words_ = trust * self.word_weight * word_ratios(counts, self.smoothing)
            self.objective_.append(float(confidence / max(posts.sum(), 1)))
        return self

    def label(self, shard: Shard) -> Floats:
        if self.words_ is None:
            return shard.seeds
        shares = softmax(np.log(shard.seeds + 1e-30) + self.shift_ + evidence(shard.counts, self.words_))
        return np.where((shard.trusted | ~shard.is_seeded)[:, None], shard.seeds, shares)


def _moments(shard: Shard) -> tuple[float, Floats, Floats, Floats, Floats]:
    vectors, seeds = shard.counts.toarray().astype(float), shard.seeds * shard.weights[:, None]
    weighted = vectors * shard.weights[:, None]
    return (
        shard.weights.sum(),
        weighted.sum(axis=0),
        weighted.T @ vectors,
        seeds.sum(axis=0),
        vectors.T @ seeds,
    )


@dataclass
class Spread(Expander):
    """Gives each post the class whose seeds it is most like, as the shipped encoder reads them."""

    encoder: PretrainedClassifier = field(default_factory=small_encoder)
    # Directions in which all posts vary, such as their tone, count for less; the lower this is, the less.
    shrinkage: Positive = 5.0
    # How much one standard deviation of likeness adds to a class's log-probability.
    sharpness: Positive = 3.0

    sentiment_only: ClassVar[bool] = False

    def counted(self) -> Feature:
        return Meaning(self.encoder)

    def fit(self, pool: ShardedPool) -> Self:
        self.objective_, self.stopped_ = [], "one pass spreads the seeds, and more would drift from them"
        posts, total, products, seeds, seed_totals = pool.sum(_moments)
        mean = total / posts
        covariance = products / posts - np.outer(mean, mean)
        ridge = (self.shrinkage * covariance.diagonal().mean() + 1e-9) * np.eye(len(mean))
        directions = np.linalg.solve(
            covariance + ridge, seed_totals / np.maximum(seeds, 1e-9) - mean[:, None]
        )
        # Each class's likeness gets the same spread, so that common seed words don't make a large class.
        deviations = np.sqrt((directions * (covariance @ directions)).sum(axis=0).clip(min=1e-12))
        self.coef_ = self.sharpness * directions / deviations
        self.intercept_ = np.where(seeds > 0, -mean @ self.coef_, -np.inf)
        return self

    def label(self, shard: Shard) -> Floats:
        """A post that the encoder can't read is left out, unless it is a seed."""
        is_read = shard.counts.getnnz(axis=1)[:, None] > 0
        shares = softmax(shard.counts @ self.coef_ + self.intercept_) * is_read
        return np.where(shard.is_seeded[:, None], shard.seeds, shares)
