"""Linear classifiers: maximum entropy, naive Bayes and an SVM, with temperature calibration."""

import math
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from tweetsent.plugin import (
    Count,
    Factored,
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
    usable_cores,
)

# A light pull on the intercept keeps it finite when a class has almost no weight.
INTERCEPT_PULL = 1e-3
# The loss's assumed curvature for each unit of a feature's variance. It speeds the search up, no more.
CURVATURE = 0.04
FEW_ROWS, WORTH_THREADS = 4, 1_000_000
Weights = tuple[Floats, Floats]
Fit = Callable[[Matrix, Floats], Weights]
FEWEST_PER_FOLD = 5
# The temperature is one number, so more held-out posts than this are not worth another fit.
ENOUGH_HELD_OUT = 10_000


@dataclass
class MaximumEntropy(LinearClassifier):
    """Maximum entropy with an L2 penalty; a larger `c` fits the training posts more closely."""

    c: Positive = 1.0
    balance: Share = 0.0
    # Folds on which to calibrate the probabilities; 0 for none.
    calibrate: Annotated[int, Range(0, 20)] = 0
    rounds: Count = 200

    reads_factors: ClassVar[bool] = True

    def learn(self, features: Matrix, soft_labels: Floats) -> None:
        self.set_weights(*_calibrated(self._minimise, features, soft_labels, self.calibrate))

    def adapt(self, features: Matrix, soft_labels: Floats) -> None:
        present = np.asarray(features @ self.coef_.T) + self.intercept_
        coef, intercept = self._minimise(features, soft_labels, present)
        self.set_weights(self.coef_ + coef, self.intercept_ + intercept)

    def _minimise(self, features: Matrix, soft_labels: Floats, start: Floats | None = None) -> Weights:
        """Given the scores of a model to `start` from, it finds the change to that model's weights."""
        from scipy.linalg import helmert
        from scipy.optimize import minimize
        from threadpoolctl import threadpool_limits

        if soft_labels.shape[1] == 1:
            return np.zeros((1, features.shape[1])), np.zeros(1)
        offset, intercept_pull = (0.0, INTERCEPT_PULL) if start is None else (start.T, 1.0)
        # From here on a class is a row, since numpy is slow over many short rows.
        wanted = np.ascontiguousarray(balanced(soft_labels, self.balance).T * self.c)
        weights, classes = wanted.sum(axis=0), len(wanted)
        matrix, used = _without_empty_columns(Factored.side_by_side([features, np.ones((len(weights), 1))]))
        transposed, pull = matrix.transpose(), np.append(np.ones(len(used) - 1), intercept_pull)
        # Preconditioning: the search runs on centred features, each scaled by its spread. It finds the same
        # weights in fewer rounds, since correlated and rare features no longer slow it down.
        inner_mean = (matrix.left.T @ weights) / max(weights.sum(), 1e-9)
        inner_mean[-1] = 0
        inner_spread = matrix.left.power(2).T @ weights - weights.sum() * inner_mean**2
        mean, spread = matrix.right.T @ inner_mean, matrix.right.power(2).T @ inner_spread
        unit = (pull + CURVATURE * spread.clip(0)) ** -0.5
        # A feature's best weights add up to zero over the classes, so the search needs one row fewer.
        basis = helmert(classes)

        def coef_at(point: Floats) -> Floats:
            coef: Floats = point.reshape(classes - 1, -1) * unit
            coef[:, -1] -= coef @ mean
            return coef

        def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
            coef = coef_at(point)
            probabilities = softmax((basis.T @ _products(matrix, coef, threads) + offset).T).T
            gradient = pull * coef
            loss = np.vdot(gradient, coef) / 2 - np.vdot(wanted, np.log(probabilities + 1e-300))
            gradient += _products(transposed, basis @ (probabilities * weights - wanted), threads)
            gradient -= gradient[:, -1:] * mean
            return float(loss), (gradient * unit).ravel()

        origin = np.zeros(len(unit) * (classes - 1))
        options = {"maxiter": self.rounds, "ftol": 1e-6, "maxcor": 6}
        # With one thread, BLAS gives the same sums, and so the same model, on any number of cores.
        with threadpool_limits(1), ThreadPoolExecutor(usable_cores()) as threads:
            best = minimize(loss_and_gradient, origin, jac=True, method="L-BFGS-B", options=options)
            found = basis.T @ coef_at(best.x)
        coef = np.zeros((classes, features.shape[1]))
        coef[:, used[:-1]] = found[:, :-1]
        return coef, found[:, -1]


def _without_empty_columns(matrix: Factored) -> tuple[Factored, Ints]:
    """Also gives the columns that are left."""
    inner = np.bincount(matrix.left.indices).nonzero()[0]
    used = np.bincount((right := matrix.right[inner]).indices).nonzero()[0]
    return Factored(matrix.left[:, inner], right[:, used]), used


def _products(matrix: Factored, rows: Floats, threads: Executor) -> Floats:
    """The matrix times each row. scipy is quicker with a few rows one by one, and lets other threads run."""
    parts = np.array_split(rows.astype(np.float32), len(rows) if len(rows) <= FEW_ROWS else 2)
    each = threads.map if matrix.left.nnz + matrix.right.nnz >= WORTH_THREADS else map
    return np.vstack(list(each(lambda part: (matrix @ part.T).T, parts)))


@dataclass
class KeywordMaxent(MaximumEntropy):
    """Maximum entropy with a lighter penalty on each feature, the more that it belongs to one class."""

    # A feature counts as seen this many more times, evenly, so that a rare one says little.
    smoothing: Positive = 10.0

    reads_factors: ClassVar[bool] = False

    def _minimise(self, features: Matrix, soft_labels: Floats, start: Floats | None = None) -> Weights:
        from scipy import sparse

        scaled = sparse.csr_matrix(features, dtype=np.float32, copy=True)
        scales = 2 * word_ratios((scaled != 0).T @ soft_labels, self.smoothing).max(axis=1).clip(min=0)
        # A column that most posts fill, such as an embedding's, says nothing by its presence.
        scales[scaled.getnnz(axis=0) > len(soft_labels) / 2] = 1
        scaled.data *= scales[scaled.indices]
        coef, intercept = super()._minimise(scaled, soft_labels, start)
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

    def learn(self, features: Matrix, soft_labels: Floats) -> None:
        if features.size and features.min() < 0:
            raise UsageError("Naive Bayes can't learn from negative feature values. Use maxent or svm.")
        soft_labels = balanced(soft_labels, self.balance)
        words = log_word_probabilities(np.asarray(features.T @ soft_labels), self.smoothing)
        # Only differences between classes matter, and centred weights are easier to read.
        self.set_weights((words - words.mean(axis=1, keepdims=True)).T, log_priors(soft_labels.sum(axis=0)))


@dataclass
class LinearSvm(LinearClassifier):
    """A linear SVM, one class against the rest. Probabilities are the softmax of its margins."""

    c: Positive = 0.1
    balance: Share = 0.0
    # Folds on which to calibrate the probabilities; 0 for none.
    calibrate: Annotated[int, Range(0, 20)] = 0

    def learn(self, features: Matrix, soft_labels: Floats) -> None:
        self.set_weights(*_calibrated(self._margins, features, soft_labels, self.calibrate))

    def _margins(self, features: Matrix, soft_labels: Floats) -> Weights:
        from sklearn.svm import LinearSVC

        machine = LinearSVC(C=self.c, random_state=0, max_iter=5000)
        machine.fit(features, *hard_labels(soft_labels, self.balance))
        coef, intercept = machine.coef_, machine.intercept_
        if soft_labels.shape[1] == 2:
            return np.vstack([-coef, coef]), np.append(-intercept, intercept)
        return coef, intercept


def _calibrated(fit: Fit, features: Matrix, soft_labels: Floats, folds: int) -> Weights:
    """The fitted weights, times the factor that best suits held-out posts. It changes no predicted class."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    weights, intercepts = fit(features, soft_labels)
    classes = soft_labels.argmax(axis=1)
    if folds < 2 or np.bincount(classes, minlength=soft_labels.shape[1]).min() < folds * FEWEST_PER_FOLD:
        return weights, intercepts
    fold, scores = np.empty(len(classes), int), np.zeros(soft_labels.shape)
    # Each class's posts are dealt out to the folds in turn.
    fold[np.argsort(classes, kind="stable")] = np.arange(len(classes)) % folds
    needed = min(folds, math.ceil(ENOUGH_HELD_OUT * folds / len(soft_labels)))
    for held_out in range(needed):
        coef, intercept = fit(features[fold != held_out], soft_labels[fold != held_out])
        scores[fold == held_out] = features[fold == held_out] @ coef.T + intercept
    scores, soft_labels = scores[fold < needed], soft_labels[fold < needed]

    def loss(factor: float) -> float:
        return float(-(soft_labels * log_softmax(factor * scores, axis=1)).sum())

    factor = float(minimize_scalar(loss, bounds=(0.05, 10), method="bounded").x)
    return weights * factor, intercepts * factor


def word_ratios(counts: Floats, smoothing: float) -> Floats:
    """Each word's log ratio of P(word | class) to P(word), or 0 for a class with no posts.

    A word counts as seen `smoothing` more times, spread evenly, so that rare words say little.
    """
    totals = counts.sum(axis=0)
    priors = (totals + 1e-9) / (totals + 1e-9).sum()
    smoothed = (counts / priors + smoothing) / (counts.sum(axis=1, keepdims=True) + smoothing)
    return np.where(totals > 0, np.log(smoothed), 0)


def hard_labels(soft_labels: Floats, balance: float) -> tuple[Ints, Floats]:
    """Each post's likeliest class and its weight, for a learner that takes no soft labels."""
    classes = soft_labels.argmax(axis=1)
    hard = np.eye(soft_labels.shape[1])[classes] * soft_labels.sum(axis=1, keepdims=True)
    return classes, balanced(hard, balance).sum(axis=1)
