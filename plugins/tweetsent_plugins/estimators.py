"""Shares from a random audit. An audited post counts as labelled, and only the rest are estimated."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Estimate, Estimator, Evidence, Floats, Positive, is_rare, wilson

USUAL_SPREAD = 0.2 * 0.8


@dataclass
class PredictionPowered(Estimator):
    """The model's probabilities for all posts, corrected by its errors on each group's audited ones.

    `ridge` pulls the regression of labels on probabilities toward the probabilities as they are.
    `caution` is a prior, in labels: it pulls a small group's variance toward that of the audit alone.
    """

    ridge: Positive = 1.0
    caution: Positive = 8.0

    def estimate(self, evidence: Evidence) -> Estimate:
        audited, rest = _sizes(evidence)
        centre = evidence.probabilities.mean(axis=0)
        slopes, leverage = self._regression(evidence.probabilities - centre, evidence.labels)
        offset = evidence.labels.mean(axis=0) - centre @ slopes
        errors = evidence.labels - evidence.probabilities @ slopes - offset
        others = (evidence.probability_sums - evidence.by_group(evidence.probabilities)) / rest.clip(1)
        expected, error_sums = others @ slopes + offset, evidence.by_group(errors)

        # The interval rests on the group's own labels alone, since the model may err otherwise in each group.
        bias = error_sums / audited.clip(1)
        unbiased = (expected + bias).clip(0, 1)
        # Leave-one-out errors, since the regression was fitted on these same posts.
        scatter = evidence.by_group(((errors - bias[evidence.groups]) / (1 - leverage)) ** 2)
        steadied = (audited * unbiased + 1) / (audited + 2)
        spread, freedom = steadied * (1 - steadied), (audited - 1).clip(0)
        # Few posts show how well the model knows a rare label, so its prior weighs more.
        caution = self.caution * (USUAL_SPREAD / spread).clip(1)
        variance_ratio = (scatter / spread + caution) / (freedom + caution)
        _, low, high = wilson(unbiased, _effective_size(audited, rest) / variance_ratio)
        # For a label that nearly no audited post has, or nearly all, the interval covers the audit's own.
        rare, alone = is_rare(evidence.by_group(evidence.labels), audited), _audit_alone(evidence)
        low = np.where(rare, np.minimum(low, alone.low), low)
        high = np.where(rare, np.maximum(high, alone.high), high)

        share = (expected + error_sums / (audited + self.caution)).clip(1e-12)
        return _with_audited(evidence, Estimate(share / share.sum(axis=1, keepdims=True), low, high))

    def _regression(self, centred: Floats, labels: Floats) -> tuple[Floats, Floats]:
        """The slopes, and each post's leverage."""
        identity = np.eye(centred.shape[1])
        weights = np.linalg.solve(centred.T @ centred + self.ridge * identity, centred.T).T
        leverage = (weights * centred).sum(axis=1, keepdims=True)
        return identity + weights.T @ (labels - centred), leverage


@dataclass
class AuditOnly(Estimator):
    """The audit's own shares, with no help from the model."""

    def estimate(self, evidence: Evidence) -> Estimate:
        return _with_audited(evidence, _audit_alone(evidence))


def _audit_alone(evidence: Evidence) -> Estimate:
    audited, rest = _sizes(evidence)
    own = evidence.by_group(evidence.labels) / audited.clip(1)
    return wilson(np.where(audited > 0, own, evidence.labels.mean(axis=0)), _effective_size(audited, rest))


def _sizes(evidence: Evidence) -> tuple[Floats, Floats]:
    """Each group's audited posts and its others, as columns."""
    audited = evidence.by_group(np.ones((len(evidence.groups), 1)))
    return audited, evidence.posts[:, None] - audited


def _effective_size(audited: Floats, rest: Floats) -> Floats:
    """The effective sample size for the rest's share, since both the audit and the rest vary by chance."""
    return audited * rest / (audited + rest)


def _with_audited(evidence: Evidence, of_rest: Estimate) -> Estimate:
    """The ends are rounded outward to whole posts, which matters where few are left."""
    known, (_, rest), posts = evidence.by_group(evidence.labels), _sizes(evidence), evidence.posts[:, None]
    low, high = np.minimum(of_rest.low, of_rest.share), np.maximum(of_rest.high, of_rest.share)
    counts = rest * of_rest.share, np.floor(rest * low), np.ceil(rest * high)
    return Estimate(*((known + count) / posts for count in counts))
