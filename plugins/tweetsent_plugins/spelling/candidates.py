"""Finds the words that lie near a typed one, and names the edits between them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist

from tweetsent.plugin import Language, without_accents
from tweetsent_plugins.spelling.thresholds import KEY_ROWS

RAREST_MEANT = 2.0
# Shorter words lie so close together that two edits reach anything.
TWO_EDITS_FROM = 6
MOST_CANDIDATES = 4
# In Zipf points. They only decide which candidates are worth weighing.
EDIT_COST, MOST_BEHIND, LOWEST = 2.5, 1.5, -1.7
WORDS_AT_ONCE = 1000
VOWELS = "aeiouy"
# Each row of keys stands half a key to the right of the row above.
_PLACES = {key: (row, place + row / 2) for row, keys in enumerate(KEY_ROWS) for place, key in enumerate(keys)}
NEAR_KEYS = {
    key: "".join(k for k, (r, p) in _PLACES.items() if k != key and abs(r - row) <= 1 and abs(p - place) <= 1)
    for key, (row, place) in _PLACES.items()
}


class Candidates:
    """A candidate starts with the same letter, or is one edit away and ends alike. Accents cost nothing."""

    def __init__(self, language: Language) -> None:
        dictionary, slang = language.dictionary, language.slang
        # `down_to` stops just short of its bound.
        zipfs = dictionary.down_to(RAREST_MEANT - 0.01) | dictionary.common
        self.zipfs = {word: zipf for word, zipf in zipfs.items() if word.isalpha() and word not in slang}
        plain = list(map(without_accents, self.zipfs))
        self._accented: dict[str, list[str]] = {}
        for bare, word in zip(plain, self.zipfs, strict=True):
            if bare != word:
                self._accented.setdefault(bare, []).append(word)
        distinct = dict.fromkeys(plain)
        self._by_start, self._by_end = _shelved(distinct, _start), _shelved(distinct, _end)

    def __call__(self, words: Sequence[str]) -> list[dict[str, float]]:
        """For each word, its likeliest candidates with their Zipf frequencies."""
        plain = list(map(without_accents, words))
        found: dict[str, dict[str, float]] = {word: {} for word in plain}
        for shelves, key, most in ((self._by_start, _start, 2), (self._by_end, _end, 1)):
            for (letters, length), typed in _shelved(found, key).items():
                edits = most if length >= TWO_EDITS_FROM else 1
                lengths = range(length - edits, length + edits + 1)
                known = list(chain.from_iterable(shelves.get((letters, size), ()) for size in lengths))
                for word, near, distance in _within(typed, known, edits):
                    for spelling in (near, *self._accented.get(near, ())):
                        if spelling in self.zipfs:
                            found[word][spelling] = self.zipfs[spelling] - EDIT_COST * distance
        return [self._likeliest(word, found[bare]) for word, bare in zip(words, plain, strict=True)]

    def _likeliest(self, word: str, scores: dict[str, float]) -> dict[str, float]:
        best = sorted(scores.keys() - {word}, key=lambda near: (-scores[near], near))[:MOST_CANDIDATES]
        return {
            near: self.zipfs[near]
            for near in best
            if scores[near] >= max(scores[best[0]] - MOST_BEHIND, LOWEST)
        }


def _start(word: str) -> tuple[str, int]:
    return word[:1], len(word)


def _end(word: str) -> tuple[str, int]:
    return word[-2:], len(word)


def _shelved(words: Iterable[str], key: Callable[[str], tuple[str, int]]) -> dict[tuple[str, int], list[str]]:
    shelves = defaultdict(list)
    for word in words:
        shelves[key(word)].append(word)
    return shelves


def _within(typed: list[str], known: list[str], edits: int) -> Iterator[tuple[str, str, int]]:
    for start in range(0, len(typed), WORDS_AT_ONCE):
        some = typed[start : start + WORDS_AT_ONCE]
        distances = cdist(some, known, scorer=OSA.distance, score_cutoff=edits, dtype=np.uint8)
        places = (distances.ravel() <= edits).nonzero()[0]
        for place, distance in zip(places.tolist(), distances.take(places).tolist(), strict=True):
            yield some[place // len(known)], known[place % len(known)], distance


def edits(typed: str, meant: str) -> Iterator[str]:
    """The kind of each edit on a shortest way between two words, from left to right."""
    for left in reversed(range(OSA.distance(typed, meant))):
        at = Prefix.similarity(typed, meant)
        start, rest, wanted = typed[:at], typed[at:], meant[at:]
        for kind, mended in _mends(start[-1:], rest, wanted):
            if OSA.distance(mended, wanted) == left:
                typed = start + mended
                yield kind
                break


def _mends(before: str, rest: str, wanted: str) -> Iterator[tuple[str, str]]:
    """Each edit that could be the first, with what it makes of `rest`."""
    typed, meant = rest[:1], wanted[:1]
    if len(rest) > 1 and rest[1::-1] == wanted[:2]:
        yield "swapped", wanted[:2] + rest[2:]
    if meant:
        kind = "undoubled" if meant == before else "missing_vowel" if meant in VOWELS else "missing"
        yield kind, meant + rest
    if typed:
        is_near = any(key in NEAR_KEYS.get(typed, "") for key in before + rest[1:2])
        kind = "extra_vowel" if typed in VOWELS else "extra_near_key" if is_near else "extra"
        yield "doubled" if typed == before else kind, rest[1:]
    if typed and meant:
        kind = "near_key" if meant in NEAR_KEYS.get(typed, "") else "other_letter"
        yield "other_vowel" if typed in VOWELS and meant in VOWELS else kind, meant + rest[1:]
