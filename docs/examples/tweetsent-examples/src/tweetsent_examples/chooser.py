from dataclasses import dataclass

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.model.choosing import Chooser
from tweetsent_core.text.batch import Batch


@dataclass
class Longest(Chooser):
    """The posts with the most words."""

    def choose(self, posts: Batch, probabilities: Floats, count: int, seed: int) -> Ints:
        return np.argsort(posts.starts - posts.ends, kind="stable")[:count]
