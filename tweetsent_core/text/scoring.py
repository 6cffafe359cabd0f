"""Rule scorers: one batch in, a score for each sentiment word out, with the rules that shaped it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tweetsent_core.arrays import Floats, softmax
from tweetsent_core.strategy import Strategy
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.batch import Scored as Scored


@dataclass
class Scorer(Strategy):
    kind: ClassVar[str] = "scorer"

    def score(self, batch: Batch) -> Scored:
        raise NotImplementedError

    def neutral_band(self) -> tuple[float, float]:
        """A post whose total lies between these two is neutral."""
        return -0.25, 0.25

    def probabilities(self, totals: Floats) -> Floats:
        """Rows of negative, neutral, positive. They rank posts; they are not fitted to any labels."""
        low, high = self.neutral_band()
        logits = np.zeros((len(totals), 3))
        logits[:, 0], logits[:, 2] = low - totals, totals - high
        return softmax(3 * np.tanh(logits / 3))
