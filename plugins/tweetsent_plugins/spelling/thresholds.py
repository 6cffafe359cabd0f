"""The `thresholds` method of spelling: a checker proposes, a ranker orders, and fixed limits decide."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations, repeat
from operator import mul
from typing import Annotated, Literal, get_args

from tweetsent.plugin import Count, Flag, Language, Normalizer, Range, Ranker, Rewrite, Token, Weight
from tweetsent_plugins.normalizers.informal import LIKE_A_NAME, is_valid

Slip = Literal["swap", "double", "missing", "extra", "key", "sound", "vowel"]

KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
SOUND_ALIKE = ("mn", "bv", "sc", "sz", "cz", "ck", "iy", "gj")
LONGEST_WORD = 20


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


def slip(typed: str, meant: str) -> Slip | None:
    """The kind of the one edit between two words.

    None at the first letter or the last, where an edit mostly gives a name or another form of the word.
    """
    at = next((i for i, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), None)
    shorter, longer = sorted((typed, meant), key=len)
    if at == 0 or typed == meant:
        return None
    if len(typed) != len(meant):
        at = len(shorter) if at is None else at
        if longer[at] == longer[at - 1]:
            return "double"
        if at == len(shorter):
            return None
        return "missing" if typed == shorter else "extra"
    if at is None or at == len(typed) - 1:
        return None
    if typed[at + 1] != meant[at + 1]:
        return "swap"
    pair = typed[at] + meant[at]
    if any(pair in row or pair[::-1] in row for row in KEY_ROWS):
        return "key"
    if pair in SOUND_ALIKE or pair[::-1] in SOUND_ALIKE:
        return "sound"
    return None if pair.strip("aeiou") else "vowel"


@dataclass
class Thresholds(Normalizer):
    """Corrects a word that is one edit from a common one, when the ranker is confident."""

    ranker: Ranker = field(default_factory=KernelRanker)
    # The kinds of edit that count as a slip of the hand. Any other is taken to be a different word.
    slips: list[Slip] = field(default_factory=lambda: list(get_args(Slip)))
    # Short words lie close together, so below `sure_length` only swapped and doubled letters count.
    shortest: Count = 5
    sure_length: Count = 6
    # All in Zipf points. A word as common as `known` is valid, and a candidate must reach `lowest`.
    known: Weight = 2.5
    lowest: Weight = 3.5
    # The best candidate's score must beat the word's own frequency by `margin` and the next by `lead`.
    margin: Weight = 1.0
    lead: Weight = 0.5
    # A word in no list at all counts as this common.
    unlisted: Weight = 1.5

    def prepare(self, language: Language) -> Rewrite:
        dictionary, lexicon = language.dictionary, language.lexicon
        safest = [kind for kind in self.slips if kind in ("swap", "double")]
        proposer = cache(lambda: self._proposer(language))

        def correct(token: Token) -> list[Token] | None:
            word = token.text
            if word in dictionary.common or token.flags & LIKE_A_NAME or not word.isalpha():
                return None
            if not self.shortest <= len(word) <= LONGEST_WORD or word in lexicon.index:
                return None
            own = dictionary.any_zipf(word)
            if own >= self.known:
                return None
            slips = self.slips if len(word) >= self.sure_length else safest
            candidates = proposer()(word)
            if not any(slip(word, candidate) in slips for candidate in candidates):
                return None
            if lexicon.base(word) != word or any(map(dictionary.zipf, lexicon.affixes.stems(word, 1))):
                return None
            scores = self.ranker.scores(word, candidates)
            best, *others = sorted(scores, key=lambda candidate: (-scores[candidate], candidate))
            needed = max([max(own, self.unlisted) + self.margin, *(scores[c] + self.lead for c in others)])
            if scores[best] <= needed or slip(word, best) not in slips or is_valid(language, word):
                return None
            return token.becomes(best, Flag.SETTLED)

        return correct

    def _proposer(self, language: Language) -> Callable[[str], dict[str, float]]:
        from spellchecker import SpellChecker

        zipfs = {
            word: zipf
            for word, zipf in language.dictionary.common.items()
            if zipf >= self.lowest and word.isalpha() and word not in language.slang
        }
        # Distance 2 costs up to ten seconds a word.
        checker = SpellChecker(language=None, distance=1)
        checker.word_frequency.load_json(dict.fromkeys(zipfs, 1))
        # Two words one edit apart share a form with at most one letter deleted. Most unknown words
        # have no candidate, and this index tells so at a thirtieth of the cost of asking.
        by_initial: dict[str, list[str]] = {}
        for word in zipfs:
            by_initial.setdefault(word[0], []).append(word)

        @cache
        def near(initial: str) -> set[str]:
            return {form for word in by_initial[initial] for form in _with_one_deleted(word)}

        def propose(word: str) -> dict[str, float]:
            if word[0] not in by_initial or near(word[0]).isdisjoint(_with_one_deleted(word)):
                return {}
            return {found: zipfs[found] for found in checker.edit_distance_1(word) & zipfs.keys()}

        return propose


def _with_one_deleted(word: str) -> list[str]:
    """The first letter stays, because no slip changes it."""
    return [word[:i] + word[i + 1 :] for i in range(1, len(word) + 1)]
