"""A linear support vector machine."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tweetsent.plugin import Floats, LinearClassifier, Matrix, Positive, Range, Share, balanced
from tweetsent_plugins.classifiers.calibration import Weights, calibrated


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
