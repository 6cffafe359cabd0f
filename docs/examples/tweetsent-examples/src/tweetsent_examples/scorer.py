from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Batch, Scored, Scorer, negated


@dataclass
class Signs(Scorer):
    """Each sentiment word counts +1 or -1, and the reverse after a negator."""

    def score(self, batch: Batch) -> Scored:
        listed = batch.language.lexicon.score[batch.entries]
        positions = listed.nonzero()[0]
        scored = Scored(batch, positions, listed[positions])
        scored.apply("sign", np.sign(scored.values))
        scored.multiply("negation", np.where(negated(batch, 2)[positions], -1.0, 1.0))
        return scored
