"""Confidence intervals and paired tests over test posts.

Outcomes have a row for each repeat and a column for each post. Posts with the same outcomes are
interchangeable, so a resample is drawn as counts of each kind of post. That is the same distribution as
scipy.stats' bootstrap and permutation_test give, at a cost that doesn't grow with the test set.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.model.metrics import Metric, from_counts, outcome_count

RESAMPLES_AT_ONCE = 1_000
# Equal differences may not come out as equal floats.
TOLERANCE = 1e-9


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Resampler:
    resamples: int
    confidence: float
    seed: int
    label_set: LabelSet = LABELS

    def interval(self, metric: Metric, outcomes: Ints) -> Interval:
        """The mean score of the repeats, with its percentile bootstrap interval."""
        kinds, posts = _kinds(outcomes, self.label_set)
        return self._bootstrap(lambda weights: self._mean_score(metric, weights @ kinds), posts)

    def difference(self, metric: Metric, ours: Ints, theirs: Ints) -> Interval:
        """Both systems are scored on the same resample."""
        kinds, posts = _kinds(np.vstack([ours, theirs]), self.label_set)
        return self._bootstrap(lambda weights: self._gap(metric, weights @ kinds), posts)

    def p_value(self, metric: Metric, ours: Ints, theirs: Ints) -> float:
        """Two-sided paired permutation test: each post's two answers change places, or not, at random."""
        kinds, posts = _kinds(np.vstack([ours, theirs]), self.label_set)
        counts, change = posts @ kinds, np.roll(kinds, kinds.shape[1] // 2, axis=1) - kinds
        gaps = self._repeated(
            lambda random, n: self._gap(
                metric, counts + random.binomial(posts, 0.5, (n, len(posts))) @ change
            )
        )
        as_large = np.abs(gaps) >= abs(self._gap(metric, counts)) - TOLERANCE
        return float((1 + as_large.sum()) / (1 + self.resamples))

    def _bootstrap(self, statistic: Callable[[Ints], Floats], posts: Ints) -> Interval:
        total = posts.sum()
        values = self._repeated(lambda random, n: statistic(random.multinomial(total, posts / total, n)))
        low, high = np.quantile(values, [(1 - self.confidence) / 2, (1 + self.confidence) / 2])
        return Interval(float(statistic(posts)), float(low), float(high))

    def _repeated(self, draw: Callable[[np.random.Generator, int], Floats]) -> Floats:
        random, starts = np.random.default_rng(self.seed), range(0, self.resamples, RESAMPLES_AT_ONCE)
        return np.concatenate([draw(random, min(RESAMPLES_AT_ONCE, self.resamples - s)) for s in starts])

    def _mean_score(self, metric: Metric, counts: Floats) -> Floats:
        by_repeat = counts.reshape(*counts.shape[:-1], -1, outcome_count(self.label_set))
        return np.asarray(from_counts(metric, by_repeat).mean(axis=-1))

    def _gap(self, metric: Metric, counts: Floats) -> Floats:
        ours, theirs = np.split(counts, 2, axis=-1)
        return np.asarray(self._mean_score(metric, ours) - self._mean_score(metric, theirs))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment, which bounds the chance of even one false finding among the comparisons."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return list(np.minimum(adjusted, 1).tolist())


def _kinds(outcomes: Ints, label_set: LabelSet) -> tuple[Any, Ints]:
    """For each kind of post: its outcome in every row, one-hot and side by side; and how many there are."""
    columns, posts = np.unique(outcomes.T, axis=0, return_counts=True)
    return np.eye(outcome_count(label_set))[columns].reshape(len(columns), -1), posts
