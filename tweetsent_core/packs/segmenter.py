"""Finds the words in text that is written without spaces: some scripts, and hashtags."""

import re
from collections.abc import Container, Iterable, Mapping
from itertools import groupby, pairwise
from math import inf
from operator import itemgetter

from tweetsent_core.packs.dictionary import COMMON_ZIPF
from tweetsent_core.packs.lexicon import Lexicon
from tweetsent_core.packs.writing import LONGEST_LISTED, unspaced_run

# A word costs this, less its Zipf frequency. It is high, so that one word beats two that spell the same.
UNKNOWN_COST = 12.0
TERM_ZIPF = 5.0
# Vowel signs, tone marks and small kana belong to the letter before them, and a few vowels to the next.
NO_BREAK = re.compile(
    "(?=[\u0e30-\u0e3a\u0e47-\u0e4e\u0eb0-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b6-\u17d3ゃゅょャュョ])"
    "|(?<=[\u0e40-\u0e44\u0ec0-\u0ec4\u1039\u17d2])"
)
ONE_SCRIPT = re.compile("[\u3041-\u309f]+|[\u30a0-\u30ff]+|[^\u3041-\u30ff]+")


class Segmenter:
    """Takes the likeliest cut into words, by Viterbi. A word costs `word_cost` less its Zipf frequency."""

    def __init__(self, zipfs: Mapping[str, float], word_cost: float = UNKNOWN_COST, opening: int = 2) -> None:
        """Words are indexed by their first `opening` letters. In a small alphabet, more are quicker."""
        self._zipfs, self._word_cost, self._opening = zipfs, word_cost, opening
        # The lengths worth trying at a place: those of the words with its opening, and every shorter one.
        self._short = tuple(range(1, opening))
        self._lengths: dict[str, tuple[int, ...]] = {}
        for letters, length in {(word[:opening], len(word)) for word in zipfs if len(word) >= opening}:
            self._lengths[letters] = (*self._lengths.get(letters, self._short), length)

    def __call__(self, run: str) -> list[tuple[int, int]]:
        """The start and end of each word. Unknown letters of one script stay together."""
        joined = {found.start() for found in NO_BREAK.finditer(run)} - {0, len(run)}
        starts: list[int] = []
        for is_known, parts in groupby(self._cheapest(run, self._word_cost, joined), itemgetter(2)):
            firsts, ends, _ = zip(*parts, strict=True)
            scripts = ONE_SCRIPT.finditer(run, firsts[0], ends[-1])
            starts += firsts if is_known else [found.start() for found in scripts]
        return list(pairwise([*starts, len(run)]))

    def known_words(self, run: str) -> list[str]:
        """The words that make up the whole run, or none if some letters would be left over."""
        return [run[start:end] for start, end, _ in self._cheapest(run, inf, ())]

    def _cheapest(self, run: str, letter_cost: float, joined: Container[int]) -> list[tuple[int, int, bool]]:
        """Each part's start and end, and whether it is a known word. No word ends at `joined`."""
        size, zipf_of, lengths_of, word_cost = len(run), self._zipfs.get, self._lengths.get, self._word_cost
        opening, short = self._opening, self._short
        # For each place, the least cost of reaching it, and the length of the word there; 0 for a letter.
        best, lengths = [0.0] + [inf] * size, [0] * (size + 1)
        for start in range(size):
            if (reached := best[start]) == inf:
                continue
            if reached + letter_cost < best[start + 1]:
                best[start + 1], lengths[start + 1] = reached + letter_cost, 0
            for length in () if start in joined else lengths_of(run[start : start + opening], short):
                end = start + length
                if end > size or (zipf := zipf_of(run[start:end])) is None:
                    continue
                if (cost := reached + (word_cost - zipf)) < best[end] and end not in joined:
                    best[end], lengths[end] = cost, length
        parts, end = [], size if best[size] < inf else 0
        while end:
            start = end - (lengths[end] or 1)
            parts.append((start, end, lengths[end] > 0))
            end = start
        return parts[::-1]


def pack_segmenter(lexicon: Lexicon, zipfs: Mapping[str, float], others: Iterable[str]) -> Segmenter:
    """Knows the lexicon's terms and their forms, the `others` that the pack lists, and the common words."""
    is_run = unspaced_run().fullmatch

    def is_unspaced(word: str) -> object:
        return len(word) <= LONGEST_LISTED and is_run(word)

    listed = {word: zipfs.get(word, COMMON_ZIPF) for word in filter(is_unspaced, others)}
    listed |= {word: max(zipfs.get(word, 0), TERM_ZIPF) for word in filter(is_unspaced, lexicon.forms())}
    cut = Segmenter(listed)
    acts = lexicon.is_negator | lexicon.is_modifier

    def hides_terms(word: str) -> bool:
        """Whether it is a negator or modifier and a scored term, which frequency lists count as one word."""
        parts = [word[start:end] for start, end in cut(word)]
        entries = [lexicon.index.get(lexicon.base(part), 0) for part in parts]
        return listed.keys() >= set(parts) and bool(acts[entries].any() and lexicon.score[entries].any())

    openings = {lexicon.terms[entry][0] for entry in acts.nonzero()[0].tolist()}
    common = {
        word: zipf
        for word, zipf in zipfs.items()
        if is_unspaced(word) and (openings.isdisjoint(word) or not hides_terms(word))
    }
    return Segmenter(common | listed)
