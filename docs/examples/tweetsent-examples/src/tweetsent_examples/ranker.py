from collections.abc import Mapping
from dataclasses import dataclass

from tweetsent.plugin import Ranker, Weight


@dataclass
class SameStart(Ranker):
    """Prefers frequent words that begin as the misspelt one does."""

    cost: Weight = 1.5

    def scores(self, word: str, candidates: Mapping[str, float]) -> dict[str, float]:
        return {each: zipf - self.cost * (1 + (each[:2] != word[:2])) for each, zipf in candidates.items()}
