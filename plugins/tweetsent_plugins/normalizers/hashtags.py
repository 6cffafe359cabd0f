"""Splits hashtags into words."""

import re
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress
from typing import ClassVar

from tweetsent.plugin import Flag, Kind, Language, Normalizer, Rewrite, Segmenter, Token, unspaced_run

LONGEST_SEGMENTED = 40
# By length. Short strings are all in the frequency list; only very common ones count inside a hashtag.
LOWEST_ZIPF = (0, 6.8, 5.6, 4.3, 3.6)
WORD_COST = 9
# Shorter parts than this, on average, mean that it is one unknown word, such as a name.
LEAST_MEAN_LENGTH = 2.7
# Digits, capitals that don't start a word, or a word with or without its capital.
PART = re.compile(r"\d+|[A-ZÀ-Þ]+(?![^\W\d_A-ZÀ-Þ])|[A-ZÀ-Þ]?[^\W\d_A-ZÀ-Þ]+")


@dataclass
class HashtagSplitter(Normalizer, compiles=True):
    """Splits `#MuyFeliz` at its capitals, and `#worstday` into the likeliest dictionary words."""

    token_kinds: ClassVar[frozenset[int]] = frozenset({Kind.HASHTAG})
    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        common, listed = language.dictionary.common, language.lexicon.index
        protected = language.tables.protected
        lowercase, is_spaced = language.writing.lower, not language.writing.is_unspaced
        segmenter = cache(lambda: _word_segmenter(common))
        find_parts = PART.findall if language.writing.is_plain else partial(_parts_in_any_script, language)

        def split(token: Token) -> list[Token] | None:
            body = token.text[1:]
            is_whole = (body.isalpha() and body.islower() and is_spaced) or lowercase(body) in protected
            parts = [body] if is_whole else find_parts(body)
            if len(parts) == 1 and 5 < len(body) <= LONGEST_SEGMENTED:
                lower = lowercase(body)
                if lower not in common and lower not in listed and lower not in protected:
                    words = segmenter().known_words(lower)
                    parts = words if words and len(lower) / len(words) > LEAST_MEAN_LENGTH else parts
            flags = token.flags | Flag.IN_HASHTAG
            return [
                tuple.__new__(Token, (part, Kind.NUMBER if part.isdigit() else Kind.WORD, flags, ""))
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


def _word_segmenter(zipfs: dict[str, float]) -> Segmenter:
    is_word = (
        len(word) >= len(LOWEST_ZIPF) or zipf >= LOWEST_ZIPF[len(word)] for word, zipf in zipfs.items()
    )
    return Segmenter(dict(compress(zipfs.items(), is_word)), WORD_COST, opening=4)
