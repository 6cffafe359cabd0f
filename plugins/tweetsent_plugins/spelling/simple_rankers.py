"""The rankers that the kernel is compared with."""

from collections.abc import Mapping
from dataclasses import dataclass

from tweetsent.plugin import Ranker, Weight


@dataclass
class EditDistanceRanker(Ranker):
    """Ranks by Levenshtein distance as a share of the word's length, plus word frequency."""

    similarity_weight: Weight = 8.0

    def scores(self, word: str, candidates: Mapping[str, float]) -> dict[str, float]:
        from rapidfuzz.distance.Levenshtein import distance

        return {
            candidate: zipf
            - self.similarity_weight * distance(word, candidate) / max(len(word), len(candidate))
            for candidate, zipf in candidates.items()
        }


@dataclass
class FrequencyRanker(Ranker):
    """Ranks by word frequency alone, as a plain spell checker does."""

    # What any change costs, in Zipf points: about what the other rankers charge for one edit.
    cost: Weight = 1.2

    def scores(self, word: str, candidates: Mapping[str, float]) -> dict[str, float]:
        return {candidate: zipf - self.cost for candidate, zipf in candidates.items()}
