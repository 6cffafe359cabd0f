"""Finds a pack's words in text that is written without spaces."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from math import inf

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
    """Takes the likeliest cut into known words. Unknown letters between them stay together."""

    def __init__(self, zipfs: Mapping[str, float]) -> None:
        words = {word: zipf for word, zipf in zipfs.items() if len(word) <= LONGEST_LISTED}
        # The start of a longer word is listed too, so a search stops as soon as it is hopeless.
        self._costs = {word[:end]: inf for word in words for end in range(1, len(word))}
        self._costs |= {word: UNKNOWN_COST - zipf for word, zipf in words.items()}

    def __call__(self, run: str) -> list[tuple[int, int]]:
        """The start and end of each word."""
        bounds, unknown_end = [len(run)], None
        for start, end, is_known in self._cheapest(run):
            if not is_known:
                unknown_end = unknown_end or end
                continue
            if unknown_end:
                bounds += _script_starts(run, end, unknown_end)
            bounds.append(start)
            unknown_end = None
        if unknown_end:
            bounds += _script_starts(run, 0, unknown_end)
        return list(pairwise(reversed(bounds)))

    def _cheapest(self, run: str) -> Iterator[tuple[int, int, bool]]:
        """Known words and single unknown letters, from the last to the first."""
        size, cost_of = len(run), self._costs.get
        joined = {found.start() for found in NO_BREAK.finditer(run)} - {0, size}
        # For each place, the length of the word that ends there; 0 for an unknown letter.
        best, lengths = [0.0] + [inf] * size, [0] * (size + 1)
        for start in range(size):
            reached, end = best[start], start + 1
            if reached + UNKNOWN_COST < best[end]:
                best[end], lengths[end] = reached + UNKNOWN_COST, 0
            while end <= size and start not in joined and (cost := cost_of(run[start:end])):
                if reached + cost < best[end] and end not in joined:
                    best[end], lengths[end] = reached + cost, end - start
                end += 1
        end = size
        while end:
            start = end - (lengths[end] or 1)
            yield start, end, lengths[end] > 0
            end = start


def _script_starts(run: str, start: int, end: int) -> list[int]:
    return [found.start() for found in ONE_SCRIPT.finditer(run, start, end)][::-1]


def pack_segmenter(lexicon: Lexicon, zipfs: Mapping[str, float], others: Iterable[str]) -> Segmenter:
    """Knows the lexicon's terms and their forms, the `others` that the pack lists, and the common words."""
    is_unspaced = unspaced_run().fullmatch
    listed = {word: zipfs.get(word, COMMON_ZIPF) for word in filter(is_unspaced, others)}
    listed |= {word: max(zipfs.get(word, 0), TERM_ZIPF) for word in filter(is_unspaced, lexicon.forms())}
    cut = Segmenter(listed)
    acts = lexicon.is_negator | lexicon.is_modifier

    def hides_terms(word: str) -> bool:
        """Frequency lists count "not good" as one word, too."""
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
