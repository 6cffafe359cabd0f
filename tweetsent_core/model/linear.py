"""A linear classifier's scores, feature by feature and without a matrix of them all."""

from collections.abc import Mapping

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.model.classifiers import LinearPart
from tweetsent_core.model.features import Feature
from tweetsent_core.model.results import Contributions
from tweetsent_core.text.batch import Batch


class LinearScorer:
    def __init__(self, part: LinearPart, features: Mapping[str, Feature]) -> None:
        self._part, self._features = part, features
        self._weights, start = dict[str, Floats](), 0
        for name, feature in features.items():
            self._weights[name] = np.ascontiguousarray(part.coef[:, start : start + feature.width].T)
            start += feature.width
        self._weighers = [feature.weigher(self._weights[name]) for name, feature in features.items()]

    def scores(self, batch: Batch) -> Floats:
        """A column for each class."""
        scores: Floats = self._part.intercept.astype(float)
        for weigh in self._weighers:
            scores = scores + weigh(batch)
        return scores

    def contributions(self, post: Batch) -> Contributions:
        parts = [("bias", self._part.intercept.tolist())] + [
            (f"{name}: {label}", values.tolist())
            for name, feature in self._features.items()
            for label, values in feature.evidence(post, self._weights[name])
        ]
        return Contributions(self._part.title, self._part.classes, parts, self.scores(post)[0].tolist())
