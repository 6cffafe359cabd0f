from collections.abc import Sequence
from dataclasses import dataclass

from tweetsent.plugin import Codebook, Labeller


@dataclass
class NamedClass(Labeller):
    """The first class whose name is in the post. A real one would call a model here."""

    def label(self, posts: Sequence[str], codebook: Codebook) -> list[str | None]:
        return [next((name for name in codebook.classes if name in post), None) for post in posts]
