"""Steps that need no dictionary: letter case, dropping tokens, and words for emoticons."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from tweetsent.plugin import (
    COMMON_ZIPF,
    Flag,
    Kind,
    Language,
    Normalizer,
    Rewrite,
    Token,
    Word,
    entry_of,
    new_token,
)

Droppable = Literal[
    "link", "mention", "hashtag", "number", "emoticon", "emoji", "punctuation", "rt", "stopword"
]


@dataclass
class Lowercase(Normalizer):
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
            return [new_token(Token, (lowered, token.kind, token.flags | flag, ""))]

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
class Drop(Normalizer):
    """Removes kinds of token, RT marks or stop words."""

    kinds: list[Droppable] = field(default_factory=lambda: ["link", "mention", "rt"])
    words: list[str] = field(default_factory=list)

    token_kinds: ClassVar[frozenset[int]] = frozenset(range(len(Kind.NAMES)))
    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        kinds = {number for number, name in enumerate(Kind.NAMES) if name in self.kinds}
        lower = language.writing.lower
        words = {language.writing.term(word) for word in self.words} | (
            {"rt"} if "rt" in self.kinds else set()
        )
        if "stopword" in self.kinds:
            words |= language.tables.stopwords.keys()
        return lambda token: [] if token.kind in kinds or lower(token.text) in words else None


@dataclass
class EmoticonWords(Normalizer):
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
