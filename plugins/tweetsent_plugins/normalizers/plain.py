"""Steps that need no dictionary: characters, letter case, dropping tokens, emoticons and phrases."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import ClassVar, Literal

import numpy as np

from tweetsent.plugin import (
    COMMON_ZIPF,
    Batch,
    CharacterNormalizer,
    Flag,
    Kind,
    Language,
    Normalizer,
    PostNormalizer,
    Rewrite,
    RewritePosts,
    Token,
    Word,
    entry_of,
)

APOSTROPHES = "’‘ʼ´`′"
INVISIBLE = re.compile(
    "[\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\xad\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
Droppable = Literal[
    "link", "mention", "hashtag", "number", "emoticon", "emoji", "punctuation", "rt", "stopword"
]


@lru_cache(maxsize=20_000)
def _repaired(text: str) -> str:
    if text[0] == "&":
        entity = html.unescape("&" + re.sub("^(?:amp;)+(?=.)", "", text[1:]))
        return entity if entity[:1] == "&" else "".join(map(_repaired, entity))
    if len(text) > 1:
        return unicodedata.normalize("NFC", _repaired(text[0]) + text[1:])
    if text in APOSTROPHES:
        return "'"
    if INVISIBLE.match(text):
        return ""
    category = unicodedata.category(text)
    if text == "\u200b" or category in ("Cc", "Cs"):
        return " "
    is_styled = (category[0] in "LN" and not "\u3130" <= text <= "\u318f") or "！" <= text <= "～"
    return unicodedata.normalize("NFKC", text) if is_styled or text in "…‼⁉⁈⁇" else text


@dataclass
class UnicodeRepair(CharacterNormalizer):
    """Undoes HTML entities, styled and full-width letters, curly apostrophes, selectors and skin tones."""

    pattern: ClassVar[re.Pattern[str]] = re.compile(
        r"&(?:amp;){0,3}#?\w{1,10};|.[\u0300-\u036f]{1,4}|[^ -_a-~À-ÿ]"
    )

    def applies(self, chunk: str) -> object:
        return not (chunk.isascii() and chunk.isprintable()) or "&" in chunk or "`" in chunk

    def replace(self, found: re.Match[str]) -> str:
        return _repaired(found.group())


@dataclass
class Lowercase(Normalizer, compiles=True):
    """Lower-cases words, remembering capitals."""

    token_kinds: ClassVar[frozenset[int]] = frozenset({Kind.WORD, Kind.HASHTAG})
    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        lowercase = _dotless_lowercase(language) if language.tables.dotless_i else str.lower

        def lower(token: Token) -> list[Token] | None:
            text = token.text
            lowered = lowercase(text)
            if lowered == text:
                return None
            flag = Flag.CAPITALS if len(text) > 1 and text.isupper() else Flag.TITLE
            # Twice as quick as the constructor, and most new words pass here.
            return [tuple.__new__(Token, (lowered, token.kind, token.flags | flag, ""))]

        return lower


def _dotless_lowercase(language: Language) -> Callable[[str], str]:
    """`I` is `ı`, unless the word is likelier with `i`: many keyboards have no `İ`."""
    lower, lexicon, zipf = language.writing.lower, language.lexicon, language.dictionary.zipf

    def likelihood(word: str) -> float:
        is_listed = word in language.slang or lexicon.lists(lexicon.base(word))
        return max(zipf(word), COMMON_ZIPF * is_listed)

    def lowercase(text: str) -> str:
        if "I" not in text or "İ" in text:
            return lower(text)
        return max(lower(text), text.lower(), key=likelihood)

    return lowercase


@dataclass
class Drop(Normalizer, compiles=True):
    """Removes kinds of token, RT marks or stop words."""

    kinds: list[Droppable] = field(default_factory=lambda: ["link", "mention", "rt"])
    words: list[str] = field(default_factory=list)

    token_kinds: ClassVar[frozenset[int]] = frozenset(range(len(Kind.NAMES)))
    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        kinds = {number for number, name in enumerate(Kind.NAMES) if name in self.kinds}
        lower = language.writing.lower
        words = {language.writing.term(word) for word in self.words}
        if "rt" in self.kinds:
            words.add("rt")
        if "stopword" in self.kinds:
            words |= language.tables.stopwords.keys()
        return lambda token: [] if token.kind in kinds or lower(token.text) in words else None


@dataclass
class EmoticonWords(Normalizer, compiles=True):
    """Replaces an emoticon by the word that it stands for, or by one of five classes."""

    style: Literal["word", "class"] = "word"

    token_kinds: ClassVar[frozenset[int]] = frozenset({Kind.EMOTICON})
    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        lexicon, emoticons = language.lexicon, language.tables.emoticons

        def replace(token: Token) -> list[Token] | None:
            listed = lexicon.terms[entry_of(lexicon, Word(token.text, token.text, token.kind))]
            if listed not in emoticons:
                return None
            score, word = emoticons[listed]
            # The base keeps the emoticon's score, in whatever language the posts are.
            return [
                Token(word if self.style == "word" else _class_of(score), token.kind, token.flags, listed)
            ]

        return replace


def _class_of(score: float) -> str:
    if score == 0:
        return "emoticon-neutral"
    return f"emoticon-{'very-' if abs(score) >= 3 else ''}{'positive' if score > 0 else 'negative'}"


@dataclass
class JoinPhrases(PostNormalizer):
    """Joins a listed phrase, such as an idiom or a negator of two words, so that features see one word."""

    def prepare_posts(self, language: Language) -> RewritePosts:
        terms = language.lexicon.terms

        def join(batch: Batch) -> Batch:
            positions = np.arange(len(batch.ids))
            starts = np.unique(batch.phrase_starts[batch.phrase_starts != positions])
            entries, places = np.unique(batch.entries[starts], return_inverse=True)
            number = batch.vocabulary.number
            ids = [number(terms[entry].replace(" ", "_"), terms[entry], Kind.WORD) for entry in entries]
            return batch.replacing(
                starts, batch.phrase_ends(starts), np.array(ids, int)[places], entries[places]
            )

        return join
