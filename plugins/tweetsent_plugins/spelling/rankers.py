"""Rankers of spelling candidates: a string kernel, edit distance, or frequency alone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, repeat
from operator import mul
from typing import Annotated

from tweetsent.plugin import Range, Ranker, Weight


@lru_cache(maxsize=256)
def _span_weights(size: int, length: int, decay: float) -> list[float]:
    return [decay ** (places[-1] - places[0] + 1) for places in combinations(range(size), length)]


@lru_cache(maxsize=1024)
def _subsequences(text: str, length: int, decay: float) -> dict[str, float]:
    """Each subsequence's weight: decay to the power of its span, summed over its occurrences."""
    found: dict[str, float] = {}
    occurrences = map("".join, combinations(text, length))
    for letters, weight in zip(occurrences, _span_weights(len(text), length, decay), strict=True):
        found[letters] = found[letters] + weight if letters in found else weight
    return found


def subsequence_kernel(x: str, y: str, length: int, decay: float) -> float:
    """The sum, over pairs of occurrences of a shared subsequence, of decay ** (span in x + span in y)."""
    in_x, in_y = _subsequences(x, length, decay), _subsequences(y, length, decay)
    return float(sum(map(mul, in_x.values(), map(in_y.get, in_x, repeat(0.0)))))


def similarity(x: str, y: str, length: int, decay: float) -> float:
    """The kernel as a cosine, from 0 to 1."""
    scale = math.prod(math.hypot(*_subsequences(text, length, decay).values()) for text in (x, y))
    return subsequence_kernel(x, y, length, decay) / scale if scale else 0.0


@dataclass
class KernelRanker(Ranker):
    """Ranks by the gap-weighted subsequence kernel, plus word frequency."""

    length: Annotated[int, Range(1, 3)] = 2
    decay: Annotated[float, Range(0.05, 1)] = 0.7
    # How many Zipf points the whole range of similarity is worth.
    similarity_weight: Weight = 8.0

    def scores(self, word: str, candidates: Mapping[str, float]) -> dict[str, float]:
        return {
            candidate: zipf
            - self.similarity_weight
            * (1 - similarity(f"^{word}$", f"^{candidate}$", self.length, self.decay))
            for candidate, zipf in candidates.items()
        }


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
