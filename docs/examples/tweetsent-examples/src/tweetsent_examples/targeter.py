from collections.abc import Sequence
from dataclasses import dataclass

from tweetsent.plugin import Count, Model, NamingPost, RewritingTargeter


@dataclass
class Window(RewritingTargeter):
    """Shows the model only the words around the target's first mention."""

    words: Count = 5

    def rewritten(self, model: Model, posts: Sequence[NamingPost]) -> list[str]:
        return [
            " ".join([*text[: first.start].split()[-self.words :], *text[first.end :].split()[: self.words]])
            for text, (first, *_) in posts
        ]
