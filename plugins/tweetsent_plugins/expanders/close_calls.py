"""EM in which the rules decide, and the pool's words settle the close calls."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Floats, Positive, Shard, Weight
from tweetsent_plugins.classifiers.word_evidence import word_excess
from tweetsent_plugins.expanders.steady import SteadyEm


def _side_and_opinion(counts: Floats, posts: Floats, smoothing: float) -> Floats:
    negative, neutral, positive = word_excess(counts, posts, smoothing).T
    return np.column_stack([positive - negative, -neutral])


@dataclass
class CloseCalls(SteadyEm):
    """Steady EM that starts from the rules' own answer; the pool's words can only tip a close call."""

    smoothing: Positive = 20.0
    own_side: Weight = 0.38
    other_side: Weight = 0.0
    polarity: Weight = 0.75
    # A neutral seed is only a post with no listed word, so its words mark a topic or a style.
    opinion: Weight = 0.0
    symbols: Weight = 0.44
    chattiness: Weight = 0.44
    neutral_bias: float = 0.84
    # The rule score itself, in which the two sides cancel out.
    rule_total: Weight = 1.25
    # Word lists miss more complaints than praise, and take politeness for praise.
    negative_bias: float = 0.09

    def _weigh_by_class(self, counts: Floats, posts: Floats) -> Floats:
        return _side_and_opinion(counts, posts, self.smoothing)

    def _weigh_by_symbols(self, counts: Floats, posts: Floats) -> Floats:
        weights = _side_and_opinion(counts, posts, self.smoothing)
        # Only posts with emoji bear witness to a side.
        sad, happy = word_excess(counts[:, ::2], posts[::2], self.smoothing).T
        weights[:, 0] = happy - sad
        return weights

    def _by_rules(self, shard: Shard) -> Floats:
        leads = np.maximum(shard.rule_sums - shard.rule_sums[:, ::-1], 0)
        bias = np.array([self.negative_bias, -self.negative_bias])
        scores: Floats = super()._by_rules(shard) + self.rule_total * np.log1p(leads) + bias
        return scores
