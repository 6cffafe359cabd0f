"""Expanders for sentiment that run EM over the pool's words."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import (
    NEUTRAL,
    Bools,
    Count,
    Expander,
    Feature,
    Floats,
    Matrix,
    Positive,
    Shard,
    ShardedPool,
    Share,
    Weight,
    softmax,
    stack,
    stage,
)
from tweetsent_plugins.classifiers.linear import (
    MaximumEntropy,
    log_priors,
    log_word_probabilities,
    word_ratios,
)
from tweetsent_plugins.expanders import tally, word_scores
from tweetsent_plugins.features.tokens import JoinedNegation, Words

CLEAR_SYMBOLS = 1.5
# Columns of negative and positive. Neutral seeds take no part.
POLAR = slice(0, 3, 2)
# People, and other judges that don't use the word lists, contradict the rules on this share of posts or more.
INDEPENDENT = 0.25


@dataclass
class CloseCalls(Expander):
    """EM that starts from the rules' own answer; the pool's words can only tip a close call.

    Equal priors and light unlabelled posts keep it on sentiment. `em` drifts to topics, which explain the
    words better.
    """

    feature: Feature = field(default_factory=lambda: Words(weighting="count", min_count=3))
    unlabelled_weight: Share = 0.1
    smoothing: Positive = 20.0
    # A side's score grows with the rule scores of its own words, and falls with those of the other side.
    own_side: Weight = 0.38
    other_side: Weight = 0.0
    # What the pool's words say about a post's side, and about whether it holds an opinion. A neutral seed
    # is only a post with no listed word, so its words mark a topic or a style.
    polarity: Weight = 0.75
    opinion: Weight = 0.0
    # Which emoji the post's words usually come with; and a discount on opinion for words that come with
    # any emoji, which marks them as chatty.
    symbols: Weight = 0.44
    chattiness: Weight = 0.44
    neutral_bias: float = 0.84
    # Posts less certain than this are left out of the corpus.
    threshold: Share = 0.0
    rounds: Count = 8
    tolerance: Weight = 1e-4
    # The rule score itself, in which the two sides cancel out.
    rule_total: Weight = 1.25
    # Word lists miss more complaints than praise, and take politeness for praise.
    negative_bias: float = 0.09

    objective_name: ClassVar[str] = "mean log confidence"

    def counted(self) -> Feature:
        return self.feature

    def fit(self, pool: ShardedPool) -> Self:
        self.objective_, self.stopped_ = [], f"it reached the limit of {self.rounds} rounds"
        by_seed, seeds, by_symbols, faces = pool.sum(_first_counts)
        self._maximise(by_seed, seeds)
        # Emoji give labels that are independent of the lexicon, if the pool has sad, happy and plain posts.
        by_face = self._word_weights(by_symbols, faces, of_symbols=True) * by_symbols.any(axis=0).all()
        # A token that is in no post without an emoji is itself one, and the rules have counted it already.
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
        return softmax(np.where(self.present_, self._logits(shard), -np.inf))

    def _logits(self, shard: Shard) -> Floats:
        rules, leads = np.log1p(shard.rule_sums), np.maximum(shard.rule_sums - shard.rule_sums[:, ::-1], 0)
        sides = self.own_side * rules - self.other_side * rules[:, ::-1] + self.rule_total * np.log1p(leads)
        sides = sides + np.array([self.negative_bias, -self.negative_bias])
        words = self.words_ * [self.polarity, self.opinion] + self.from_symbols_
        side, opinion = word_scores(shard.counts, words).T
        sides += np.outer(side, [-1, 1]) + opinion[:, None]
        return np.column_stack([sides[:, 0], np.full(len(sides), self.neutral_bias), sides[:, 1]])

    def label(self, shard: Shard) -> Floats:
        """Seeds are labelled again too, or the classifier would only relearn the seeder."""
        return self._kept(shard, self.posteriors(shard))

    def _kept(self, shard: Shard, probabilities: Floats) -> Floats:
        probabilities[probabilities.max(axis=1) < self.threshold] = 0
        return np.where(shard.trusted[:, None], shard.seeds, probabilities)

    def _maximise(self, counts: Floats, posts: Floats) -> None:
        self.present_ = (counts.sum(axis=0) if len(counts) else posts) > 0
        self.words_ = self._word_weights(counts, posts, of_symbols=False)

    def _word_weights(self, counts: Floats, posts: Floats, of_symbols: bool) -> Floats:
        """For each word, what it says about a post's side, and about whether the post holds an opinion."""
        negative, neutral, positive = word_excess(counts, posts, self.smoothing).T
        if of_symbols:  # a post without emoji says nothing about a side
            negative, positive = word_excess(counts[:, ::2], posts[::2], self.smoothing).T
        return np.column_stack([positive - negative, -neutral])


@dataclass
class SteadyEm(CloseCalls):
    """`close_calls` with naive Bayes' log ratios as word weights, which can overrule the rules."""

    smoothing: Positive = 10.0
    own_side: Weight = 1.35
    other_side: Weight = 0.15
    polarity: Weight = 0.55
    opinion: Weight = 0.23
    symbols: Weight = 0.45
    chattiness: Weight = 0.14
    neutral_bias: float = 1.2
    rule_total: Weight = 0.0
    negative_bias: float = 0.0

    def _word_weights(self, counts: Floats, posts: Floats, of_symbols: bool) -> Floats:
        negative, neutral, positive = word_ratios(counts, self.smoothing * (3 if of_symbols else 1)).T
        return np.column_stack([(positive - negative) / 2, (positive + negative) / 2 - neutral])


@dataclass
class GuidedEm(CloseCalls):
    """`close_calls`, then corrected by all that the seeds say and the rules don't."""

    own_side: Weight = 0.44
    polarity: Weight = 1.05
    symbols: Weight = 0.5
    chattiness: Weight = 0.3
    neutral_bias: float = 0.42
    rule_total: Weight = 0.0
    negative_bias: float = 0.17
    # The rules' own log-probabilities, which know how wide the pack's neutral band is.
    rule_answer: Weight = 0.7
    # The correction is fitted as `maxent` is, on about `most_seeds` seeds at most.
    c: Positive = 0.7
    balance: Share = 0.7
    most_seeds: Count = 50_000

    def fit(self, pool: ShardedPool) -> Self:
        from scipy import sparse

        super().fit(pool)
        seeds, contrary = pool.sum(_contrary_seeds)
        # The fewer seeds contradict the rules, the more of the others merely repeat them.
        self.independence_ = min(1.0, contrary / max(seeds, 1) / INDEPENDENT)
        features, labels = pool.sum(_examples, self, 1 + int(seeds // self.most_seeds))
        self.correction_ = MaximumEntropy(self.c, self.balance * self.independence_)
        start = np.eye(self.present_.sum(), features[0].shape[1])
        self.correction_.set_weights(start, np.zeros(len(start)))
        self.correction_.adapt(sparse.vstack(features, format="csr"), np.vstack(labels)[:, self.present_])
        return self

    def label(self, shard: Shard) -> Floats:
        """A seed that is news has half of the say, so it keeps its class."""
        corrected, say = np.zeros(shard.seeds.shape), self.news(shard) / 2
        corrected[:, self.present_] = self.correction_.probabilities(self.features(shard))
        return self._kept(shard, say * shard.seeds + (1 - say) * corrected)

    def news(self, shard: Shard) -> Floats:
        """A column: the chance that each post has a seed that is more than the rules' own answer."""
        return np.where(_is_contrary(shard) | shard.trusted, 1, self.independence_ * shard.is_seeded)[:, None]

    def features(self, shard: Shard) -> Matrix:
        logits, lengths = self._logits(shard)[:, self.present_], shard.counts.sum(axis=1).clip(min=1)
        words = shard.counts.multiply(1 / np.sqrt(lengths)).tocsr()
        return stack([logits - logits.mean(axis=1, keepdims=True), words])

    def _logits(self, shard: Shard) -> Floats:
        logits: Floats = super()._logits(shard) + self.rule_answer * np.log(shard.rule_answers + 1e-9)
        return logits


def _is_contrary(shard: Shard) -> Bools:
    """Whether a seed's class is not the sign of the post's rule score."""
    differs: Bools = shard.seeds.argmax(axis=1) != NEUTRAL + np.sign(shard.rule_sums @ [-1, 1])
    return differs & shard.is_seeded


def _contrary_seeds(shard: Shard) -> tuple[float, float]:
    guessed = shard.weights * ~shard.trusted
    return guessed[shard.is_seeded].sum(), guessed[_is_contrary(shard)].sum()


def _examples(shard: Shard, em: GuidedEm, step: int) -> tuple[list[Matrix], list[Floats]]:
    """A seed that repeats the rules stands for EM's answer, or the correction would undo what EM learned."""
    rows = np.flatnonzero(shard.is_seeded * shard.weights)
    rows, news = np.union1d(rows[::step], rows[shard.trusted[rows]]), em.news(shard)
    labels = (news * shard.seeds + (1 - news) * em.posteriors(shard)) * shard.weights[:, None]
    return [em.features(shard)[rows]], [labels[rows]]


def _first_counts(shard: Shard) -> tuple[Floats, Floats, Floats, Floats]:
    """Tallies by seed class, and by whether the post has sad emoji, none, or happy ones."""
    totals = shard.symbol_totals
    faces = np.column_stack([totals <= -CLEAR_SYMBOLS, totals == 0, totals >= CLEAR_SYMBOLS])
    return *tally(shard, shard.seeds), *tally(shard, faces)


def _expected_counts(shard: Shard, em: CloseCalls) -> tuple[Floats, Floats, float, float]:
    probabilities = em.posteriors(shard)
    weighted = np.where(shard.is_seeded[:, None], shard.seeds, probabilities * em.unlabelled_weight)
    certainty = shard.weights @ np.log(probabilities.max(axis=1))
    return *tally(shard, weighted), certainty, shard.weights.sum()


def _e_step(shard: Shard, words: Floats | None, priors: Floats | None) -> tuple[Floats, Floats, float, float]:
    """Expected word and post counts, the log-likelihood, and the complete log-likelihood."""
    probabilities = shard.seeds[:, POLAR].astype(float)
    likelihood = complete = 0.0
    if words is not None and priors is not None:
        joint, free = shard.counts @ words + priors, ~shard.is_seeded
        likelihood = shard.weights @ np.where(
            free, np.logaddexp(*joint.T), (probabilities * joint).sum(axis=1)
        )
        probabilities[free] = softmax(joint[free])
        complete = shard.weights @ (probabilities * joint).sum(axis=1)
    return *tally(shard, probabilities), likelihood, complete


@dataclass
class PublishedEm(Expander):
    """Seeds keep their labels; other posts join when P(positive) and P(negative) differ by `epsilon`.

    This is EM over multinomial naive Bayes, as in Wicaksono and others (2014).
    """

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
        self._maximise(*pool.sum(_e_step, None, None)[:2])
        previous = 0.0
        with stage("EM rounds") as advance:
            for _ in range(self.rounds):
                words, posts, likelihood, complete = pool.sum(_e_step, self.words_, self.priors_)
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
        probabilities = softmax(shard.counts @ self.words_ + self.priors_)
        joins = ~shard.is_seeded & (np.abs(probabilities[:, 1] - probabilities[:, 0]) >= self.epsilon)
        labels = shard.seeds.astype(float)
        labels[joins, POLAR] = probabilities[joins]
        return labels

    def _maximise(self, words: Floats, posts: Floats) -> None:
        self.words_, self.priors_ = log_word_probabilities(words, 1.0), log_priors(posts)


def word_excess(counts: Floats, posts: Floats, smoothing: float) -> Floats:
    """The share of each word's uses that are in each class, less that class's share of all posts.

    Unlike a log ratio it lies between -1 and 1, and a class with few posts moves it little.
    """
    uses = counts.sum(axis=1, keepdims=True)
    result: Floats = (counts - uses * posts / max(posts.sum(), 1e-9)) / (uses + smoothing)
    return result
