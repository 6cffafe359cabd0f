"""Splits hashtags into words."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from math import inf
from typing import ClassVar

from tweetsent.plugin import Flag, Kind, Language, Normalizer, Rewrite, Token, new_token, unspaced_run

LONGEST_SEGMENTED = 40
OPENING = 4
MOST_OPENINGS = 20_000
# Short strings are all in the frequency list; only very common ones count as words inside a hashtag.
LOWEST_ZIPF = (0, 6.8, 5.6, 4.3, 3.6)
SURE_ZIPF = 9
# Digits, capitals that don't start a word, or a word with or without its capital.
PART = re.compile(r"\d+|[A-ZÀ-Þ]+(?![^\W\d_A-ZÀ-Þ])|[A-ZÀ-Þ]?[^\W\d_A-ZÀ-Þ]+")


@dataclass
class HashtagSplitter(Normalizer):
    """Splits `#MuyFeliz` at its capitals, and `#worstday` into the likeliest dictionary words."""

    token_kinds: ClassVar[frozenset[int]] = frozenset({Kind.HASHTAG})
    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        common, listed = language.dictionary.common, language.lexicon.index
        protected = language.tables.protected
        lowercase, is_spaced = language.writing.lower, not language.writing.is_unspaced
        segmenter = cache(lambda: _Segmenter(common))
        find_parts = PART.findall if language.writing.is_plain else partial(_parts_in_any_script, language)

        def split(token: Token) -> list[Token] | None:
            body = token.text[1:]
            is_whole = (body.isalpha() and body.islower() and is_spaced) or lowercase(body) in protected
            parts = [body] if is_whole else find_parts(body)
            if len(parts) == 1 and 5 < len(body) <= LONGEST_SEGMENTED:
                lower = lowercase(body)
                if lower not in common and lower not in listed and lower not in protected:
                    parts = segmenter()(lower) or parts
            flags = token.flags | Flag.IN_HASHTAG
            return [
                new_token(Token, (part, Kind.NUMBER if part.isdigit() else Kind.WORD, flags, ""))
                for part in parts
            ] or None

        return split


def _parts_in_any_script(language: Language, body: str) -> list[str]:
    parts = []
    for place, text in enumerate(unspaced_run().split(body) if language.writing.is_unspaced else [body]):
        if place % 2:
            parts += [text[start:end] for start, end in language.segmenter(text)]
        else:
            # PART knows only the capitals of Western Europe.
            shape = "".join("A" if c.isupper() else "a" if c.isalpha() else c for c in text)
            parts += [text[found.start() : found.end()] for found in PART.finditer(shape)]
    return parts


class _Segmenter:
    def __init__(self, zipfs: dict[str, float]) -> None:
        self._zipf = zipfs.get
        # The lengths worth trying at a place, by the letters there.
        self._lengths: dict[str, tuple[int, ...]] = {}
        for opening, length in {(word[:OPENING], len(word)) for word in zipfs if len(word) >= OPENING}:
            if length > OPENING or zipfs[opening] >= LOWEST_ZIPF[OPENING]:
                self._lengths[opening] = (*self._lengths.get(opening, ()), length)
        self._short_words = lru_cache(MOST_OPENINGS)(self._find_short_words)

    def _find_short_words(self, letters: str) -> list[tuple[int, float]]:
        """The length and cost of each word that the letters start with."""
        zipfs = [(length, self._zipf(letters[:length], 0.0)) for length in range(1, len(letters) + 1)]
        return [(length, SURE_ZIPF - zipf) for length, zipf in zipfs if zipf >= LOWEST_ZIPF[length]]

    def __call__(self, text: str) -> list[str] | None:
        """The cheapest way to cover the whole text with words, if there is one."""
        size, zipf_of, lengths, short_words = len(text), self._zipf, self._lengths.get, self._short_words
        best, starts = [0.0] + [inf] * size, [0] * (size + 1)
        for start in range(size):
            if (reached := best[start]) == inf:
                continue
            for length, cost in short_words(text[start : start + OPENING - 1]):
                if reached + cost < best[start + length]:
                    best[start + length], starts[start + length] = reached + cost, start
            for length in lengths(text[start : start + OPENING], ()):
                end = start + length
                if (
                    end <= size
                    and (zipf := zipf_of(text[start:end]))
                    and reached + (SURE_ZIPF - zipf) < best[end]
                ):
                    best[end], starts[end] = reached + (SURE_ZIPF - zipf), start
        if best[size] == inf:
            return None
        parts, end = [], size
        while end:
            parts.append(text[starts[end] : end])
            end = starts[end]
        # Many tiny parts mean that it is one unknown word, such as a name.
        return parts[::-1] if size / len(parts) > 2.7 else None
