"""Confidence intervals of metrics, and paired comparisons of two systems on the same posts.

Outcomes (see `metrics.outcomes`) have a row for each repeat and a column for each post. Posts with the same
outcomes are interchangeable, so a resample is drawn as counts of each kind of post. That is the distribution
of scipy.stats' bootstrap and permutation_test, at a cost that doesn't grow with the test set.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.model.metrics import Metric, confusion_of, counts_of, from_counts, outcome_count, outcomes

RESAMPLES_AT_ONCE = 1_000
# Equal differences may not come out as equal floats.
TOLERANCE = 1e-9


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Resampler:
    """Its scores and differences are percentages."""

    resamples: int = 10_000
    confidence: float = 0.95
    random_seed: int = 0
    label_set: LabelSet = LABELS

    def interval(self, metric: Metric, ours: Ints) -> Interval:
        """The mean score of the repeats, with its percentile bootstrap interval."""
        kinds, posts = self._kinds(ours)
        return self._bootstrap(lambda weights: self._mean_score(metric, weights @ kinds), posts, posts)

    def difference(self, metric: Metric, ours: Ints, theirs: Ints) -> Interval:
        """Our score less theirs, with both scored on the same resamples.

        If one system is never the only one that is right, a plain bootstrap would say that it never can be,
        however few the posts. So such a post is then drawn too, as if it had been seen once.
        """
        kinds, posts = self._kinds(np.vstack([ours, theirs]))
        size, chances = len(self.label_set), posts
        label = confusion_of(counts_of(ours[0], self.label_set)).sum(axis=1).argmax()
        right, wrong = outcomes(np.full(2, label), np.eye(size)[[label, 0 if label else -1]], self.label_set)
        is_right = confusion_of(kinds.reshape(len(kinds), 2, len(ours), -1)).trace(0, -2, -1).sum(axis=-1)
        for sign, pair in ((1, [right, wrong]), (-1, [wrong, right])):
            if not (sign * (is_right[:, 0] - is_right[:, 1]) > 0).any():
                kinds = np.vstack([kinds, self._kinds(np.repeat(pair, len(ours))[:, None])[0]])
                posts, chances = np.append(posts, 0), np.append(chances, 1)
        return self._bootstrap(lambda weights: self._gap(metric, weights @ kinds), posts, chances)

    def p_value(self, metric: Metric, ours: Ints, theirs: Ints) -> float:
        """Two-sided paired permutation test: each post's two answers change places, or not, at random."""
        kinds, posts = self._kinds(np.vstack([ours, theirs]))
        counts, change = posts @ kinds, np.roll(kinds, kinds.shape[1] // 2, axis=1) - kinds

        def swapped_gaps(random: np.random.Generator, times: int) -> Floats:
            return self._gap(metric, counts + random.binomial(posts, 0.5, (times, len(posts))) @ change)

        as_large = np.abs(self._repeated(swapped_gaps)) >= abs(self._gap(metric, counts)) - TOLERANCE
        return float((1 + as_large.sum()) / (1 + self.resamples))

    def _kinds(self, rows: Ints) -> tuple[Floats, Ints]:
        """For each kind of post: its outcome in each row, one-hot and side by side; and their number."""
        columns, posts = np.unique(rows.T, axis=0, return_counts=True)
        return np.eye(outcome_count(self.label_set))[columns].reshape(len(columns), -1), posts

    def _bootstrap(self, statistic: Callable[[Ints], Floats], posts: Ints, chances: Ints) -> Interval:
        total, rates = posts.sum(), chances / chances.sum()
        values = self._repeated(lambda random, times: statistic(random.multinomial(total, rates, times)))
        low, high = np.quantile(values, [(1 - self.confidence) / 2, (1 + self.confidence) / 2])
        return Interval(float(statistic(posts)), float(low), float(high))

    def _repeated(self, draw: Callable[[np.random.Generator, int], Floats]) -> Floats:
        random, starts = np.random.default_rng(self.random_seed), range(0, self.resamples, RESAMPLES_AT_ONCE)
        return np.concatenate([draw(random, min(RESAMPLES_AT_ONCE, self.resamples - s)) for s in starts])

    def _mean_score(self, metric: Metric, counts: Floats) -> Floats:
        by_repeat = counts.reshape(*counts.shape[:-1], -1, outcome_count(self.label_set))
        return np.asarray(from_counts(metric, by_repeat).mean(axis=-1))

    def _gap(self, metric: Metric, counts: Floats) -> Floats:
        ours, theirs = np.split(counts, 2, axis=-1)
        return np.asarray(self._mean_score(metric, ours) - self._mean_score(metric, theirs))


def accuracy_gain(was_right: Bools, is_right: Bools) -> Interval:
    """The change in accuracy on the same posts, as a fraction, with its 95% interval."""
    verdicts, gold = LabelSet(("wrong", "right")), np.ones(len(is_right), int)
    ours, theirs = (outcomes(gold, np.c_[~right, right], verdicts)[None] for right in (is_right, was_right))
    gain = Resampler(label_set=verdicts).difference("accuracy", ours, theirs)
    return Interval(*(percent / 100 for percent in gain))
