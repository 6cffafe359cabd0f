"""The kind of plugin that chooses which posts a person is asked to label."""

from dataclasses import dataclass
from typing import ClassVar

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.strategy import Strategy
from tweetsent_core.text.batch import Batch


@dataclass
class Chooser(Strategy):
    kind: ClassVar[str] = "chooser"

    def choose(self, posts: Batch, probabilities: Floats, count: int, seed: int) -> Ints:
        """The rows of `count` different posts, the most useful first. There are at least that many."""
        raise NotImplementedError
