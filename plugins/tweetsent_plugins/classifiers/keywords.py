"""Maximum entropy for classes that a few words give away, as emotions and topics are."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Floats, Matrix, Positive
from tweetsent_plugins.classifiers.calibration import Weights
from tweetsent_plugins.classifiers.maxent import INTERCEPT_PULL, MaximumEntropy
from tweetsent_plugins.classifiers.word_evidence import word_ratios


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
