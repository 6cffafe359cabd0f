from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Floats, KeywordCounts, Weighting


@dataclass
class Overuse(Weighting):
    """The log of how much commoner a keyword is here than in ordinary text."""

    def weights(self, counts: KeywordCounts) -> Floats:
        return np.maximum(np.log(counts.observed / counts.expected), 0)
