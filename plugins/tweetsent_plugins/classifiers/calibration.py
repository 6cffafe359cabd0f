"""Makes a linear classifier's probabilities match how often it is right."""

import math
from collections.abc import Callable

import numpy as np

from tweetsent.plugin import Floats, Ints, Matrix

Weights = tuple[Floats, Floats]
Fit = Callable[[Matrix, Floats], Weights]
FEWEST_PER_FOLD = 5
# For one number, more held-out posts than this are not worth another fit.
ENOUGH_HELD_OUT = 10_000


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
