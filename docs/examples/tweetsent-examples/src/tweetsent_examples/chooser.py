from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Batch, Chooser, Floats, Ints


@dataclass
class Longest(Chooser):
    """The posts with the most words."""

    def choose(self, posts: Batch, probabilities: Floats, count: int, seed: int) -> Ints:
        return np.argsort(posts.starts - posts.ends, kind="stable")[:count]
