"""Linear classifiers: maximum entropy, naive Bayes and an SVM, with temperature calibration."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tweetsent.plugin import (
    Count,
    Floats,
    Ints,
    LinearClassifier,
    Matrix,
    Positive,
    Range,
    Share,
    UsageError,
    balanced,
    softmax,
)

# A light pull on the intercept keeps it finite when a class has almost no weight.
INTERCEPT_PULL = 1e-3
# Of the loss, for each unit of a feature's spread. It only guides the search.
CURVATURE = 0.04
Weights = tuple[Floats, Floats]
Fit = Callable[[Matrix, Floats], Weights]
FEWEST_PER_FOLD = 5
# For one number, more held-out posts than this are not worth another fit.
ENOUGH_HELD_OUT = 10_000


@dataclass
class MaximumEntropy(LinearClassifier):
    """Maximum entropy with an L2 penalty; a larger `c` fits the training posts more closely."""

    c: Positive = 1.0
    balance: Share = 0.0
    # Folds on which to calibrate the probabilities; 0 for none.
    calibrate: Annotated[int, Range(0, 20)] = 0
    rounds: Count = 200

    def learn(self, features: Matrix, targets: Floats) -> None:
        self.set_weights(*calibrated(self._minimise, features, targets, self.calibrate))

    def adapt(self, features: Matrix, targets: Floats) -> None:
        present = np.asarray(features @ self.coef_.T) + self.intercept_
        coef, intercept = self._minimise(features, targets, present, intercept_pull=1.0)
        self.set_weights(self.coef_ + coef, self.intercept_ + intercept)

    def _minimise(
        self,
        features: Matrix,
        targets: Floats,
        offset: Floats | float = 0.0,
        intercept_pull: float = INTERCEPT_PULL,
    ) -> Weights:
        from scipy import sparse
        from scipy.optimize import minimize
        from threadpoolctl import threadpool_limits

        targets = balanced(targets, self.balance) * self.c
        weights, classes = targets.sum(axis=1, keepdims=True), targets.shape[1]
        matrix = sparse.csr_matrix(features, dtype=np.float32)
        used = np.bincount(matrix.indices, minlength=matrix.shape[1]).nonzero()[0]
        matrix = sparse.hstack([matrix[:, used], np.ones((len(targets), 1), np.float32)], format="csr")
        pull = np.append(np.ones(len(used)), intercept_pull)[:, None]
        # The search moves weights on centred features, each scaled by its spread. The best weights are the
        # same, but features that rise together no longer hold it up, nor rare ones the common ones.
        mean = (matrix.T @ weights) / max(weights.sum(), 1e-9)
        mean[-1] = 0
        spread = matrix.power(2).T @ weights - weights.sum() * mean**2
        unit = (pull + CURVATURE * spread.clip(0)) ** -0.5

        def coef_at(point: Floats) -> Floats:
            coef: Floats = point.reshape(-1, classes) * unit
            coef[-1] -= mean[:, 0] @ coef
            return coef

        def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
            coef = coef_at(point)
            shares = softmax((matrix @ coef.astype(np.float32)).astype(float) + offset)
            loss = (pull * coef**2).sum() / 2 - (targets * np.log(shares + 1e-300)).sum()
            gradient = matrix.T @ (shares * weights - targets).astype(np.float32) + pull * coef
            return loss, ((gradient - mean * gradient[-1]) * unit).ravel()

        options = {"maxiter": self.rounds, "ftol": 1e-6, "maxcor": 6}
        # One thread gives the same sums, and so the same model, on any number of cores.
        with threadpool_limits(1):
            best = minimize(
                loss_and_gradient, np.zeros(len(unit) * classes), jac=True, method="L-BFGS-B", options=options
            )
        found = coef_at(best.x)
        coef = np.zeros((classes, features.shape[1]))
        coef[:, used] = found[:-1].T
        return coef, found[-1]


@dataclass
class KeywordMaxent(MaximumEntropy):
    """Maximum entropy with a lighter penalty on each feature, the more that it belongs to one class."""

    # A feature counts as seen this many more times, evenly, so that a rare one says little.
    smoothing: Positive = 10.0

    def _minimise(
        self,
        features: Matrix,
        targets: Floats,
        offset: Floats | float = 0.0,
        intercept_pull: float = INTERCEPT_PULL,
    ) -> Weights:
        from scipy import sparse

        scaled = sparse.csr_matrix(features, dtype=np.float32, copy=True)
        scales = 2 * word_ratios((scaled != 0).T @ targets, self.smoothing).max(axis=1).clip(min=0)
        # What most posts have, such as a vector's dimension, tells by its value and not by being there.
        scales[scaled.getnnz(axis=0) > len(targets) / 2] = 1
        scaled.data *= scales[scaled.indices]
        coef, intercept = super()._minimise(scaled, targets, offset, intercept_pull)
        return coef * scales, intercept


def log_word_probabilities(counts: Floats, smoothing: float) -> Floats:
    """log P(w|c) from counts with a row for each word and a column for each class."""
    smoothed = counts + smoothing
    result: Floats = np.log(smoothed / smoothed.sum(axis=0))
    return result


def log_priors(posts: Floats) -> Floats:
    result: Floats = np.log((1 + posts) / (len(posts) + posts.sum()))
    return result


@dataclass
class NaiveBayes(LinearClassifier):
    """Multinomial naive Bayes."""

    smoothing: Positive = 1.0
    balance: Share = 0.0

    def learn(self, features: Matrix, targets: Floats) -> None:
        if features.size and features.min() < 0:
            raise UsageError("Naive Bayes can't learn from negative feature values. Use maxent or svm.")
        targets = balanced(targets, self.balance)
        words = log_word_probabilities(np.asarray(features.T @ targets), self.smoothing)
        # Only differences between classes matter, and centred weights are easier to read.
        self.set_weights((words - words.mean(axis=1, keepdims=True)).T, log_priors(targets.sum(axis=0)))


@dataclass
class LinearSvm(LinearClassifier):
    """A linear SVM, one class against the rest. Probabilities are the softmax of its margins."""

    c: Positive = 0.1
    balance: Share = 0.0
    # Folds on which to calibrate the probabilities; 0 for none.
    calibrate: Annotated[int, Range(0, 20)] = 0

    def learn(self, features: Matrix, targets: Floats) -> None:
        self.set_weights(*calibrated(self._margins, features, targets, self.calibrate))

    def _margins(self, features: Matrix, targets: Floats) -> Weights:
        from sklearn.svm import LinearSVC

        classes = targets.argmax(axis=1)
        hard = np.eye(targets.shape[1])[classes] * targets.sum(axis=1, keepdims=True)
        machine = LinearSVC(C=self.c, random_state=0, max_iter=5000)
        machine.fit(features, classes, balanced(hard, self.balance).sum(axis=1))
        coef, intercept = machine.coef_, machine.intercept_
        if targets.shape[1] == 2:
            return np.vstack([-coef, coef]), np.append(-intercept, intercept)
        return coef, intercept


def folds_of(targets: Floats, folds: int) -> Ints:
    """Each class's posts are dealt out in turn."""
    fold = np.empty(len(targets), int)
    fold[np.argsort(targets.argmax(axis=1), kind="stable")] = np.arange(len(targets)) % folds
    return fold


def calibrated(fit: Fit, features: Matrix, targets: Floats, folds: int) -> Weights:
    coef, intercept = fit(features, targets)
    factor = sharpness(fit, features, targets, folds) if folds > 1 else 1
    return coef * factor, intercept * factor


def sharpness(fit: Fit, features: Matrix, targets: Floats, folds: int) -> float:
    """The factor on the scores that best fits held-out posts. It never changes a predicted class."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    if np.bincount(targets.argmax(axis=1), minlength=targets.shape[1]).min() < folds * FEWEST_PER_FOLD:
        return 1.0
    fold, scores = folds_of(targets, folds), np.zeros(targets.shape)
    needed = min(folds, math.ceil(ENOUGH_HELD_OUT * folds / len(targets)))
    for held_out in range(needed):
        coef, intercept = fit(features[fold != held_out], targets[fold != held_out])
        scores[fold == held_out] = features[fold == held_out] @ coef.T + intercept
    scores, targets = scores[fold < needed], targets[fold < needed]

    def loss(factor: float) -> float:
        return float(-(targets * log_softmax(factor * scores, axis=1)).sum())

    return float(minimize_scalar(loss, bounds=(0.05, 10), method="bounded").x)


def word_ratios(counts: Floats, smoothing: float) -> Floats:
    """Each word's log ratio of P(word | class) to P(word), or 0 for a class with no posts.

    A word counts as seen `smoothing` more times, spread evenly, so that rare words say little.
    """
    totals = counts.sum(axis=0)
    shares = (totals + 1e-9) / (totals + 1e-9).sum()
    smoothed = (counts / shares + smoothing) / (counts.sum(axis=1, keepdims=True) + smoothing)
    return np.where(totals > 0, np.log(smoothed), 0)


def word_excess(counts: Floats, posts: Floats, smoothing: float) -> Floats:
    """The share of each word's uses that are in each class, less that class's share of all posts.

    Unlike a log ratio it lies between -1 and 1, and a class with few posts moves it little.
    """
    uses = counts.sum(axis=1, keepdims=True)
    result: Floats = (counts - uses * posts / max(posts.sum(), 1e-9)) / (uses + smoothing)
    return result


def evidence(counts: Matrix, ratios: Floats) -> Floats:
    """A post's words are far from independent; dividing by the root of its length makes up for that."""
    result: Floats = counts @ ratios / np.sqrt(np.maximum(np.asarray(counts.sum(axis=1)), 1))
    return result
