from collections.abc import Sequence
from dataclasses import dataclass

from tweetsent_core.model.model import Model
from tweetsent_core.model.targets import NamingPost, RewritingTargeter
from tweetsent_core.strategy import Count


@dataclass
class Window(RewritingTargeter):
    """Shows the model only the words around the target's first mention."""

    words: Count = 5

    def rewritten(self, model: Model, posts: Sequence[NamingPost]) -> list[str]:
        return [
            " ".join([*text[: first.start].split()[-self.words :], *text[first.end :].split()[: self.words]])
            for text, (first, *_) in posts
        ]
