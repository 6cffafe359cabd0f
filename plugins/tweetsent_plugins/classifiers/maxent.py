"""Maximum entropy (multinomial logistic regression) on soft labels, which scikit-learn's doesn't take."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tweetsent.plugin import (
    Count,
    Floats,
    LinearClassifier,
    Matrix,
    Positive,
    Range,
    Share,
    balanced,
    softmax,
)
from tweetsent_plugins.classifiers.calibration import Weights, calibrated

# A light pull on the intercept keeps it finite when a class has almost no weight.
INTERCEPT_PULL = 1e-3
# Of the loss, for each unit of a feature's spread. It only guides the search.
CURVATURE = 0.04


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
