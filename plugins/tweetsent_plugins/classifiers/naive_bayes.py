"""Multinomial naive Bayes."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Floats, LinearClassifier, Matrix, Positive, Share, UsageError, balanced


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
