"""Tokens, and the two kinds of plugin that make them: tokenizers and normalizers."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from tweetsent_core.language import Language
from tweetsent_core.strategy import Strategy


class Kind:
    """What a token is. Plain numbers, because they go into arrays."""

    END, WORD, NUMBER, HASHTAG, MENTION, LINK, EMOTICON, EMOJI, PUNCTUATION = range(9)
    NAMES = ("end", "word", "number", "hashtag", "mention", "link", "emoticon", "emoji", "punctuation")


class Flag:
    """What is remembered of how a token was written. The first four reach a batch."""

    CAPITALS, TITLE, STRETCHED, IN_HASHTAG = 1, 2, 4, 8
    BITS = 4
    MASK = (1 << BITS) - 1
    # The spelling is final: later steps that respell leave the token alone.
    SETTLED = 16


class Token(NamedTuple):
    text: str
    kind: int = Kind.WORD
    flags: int = 0
    # The lexicon entry that `text` is a form of, if a step has found one.
    base: str = ""

    def becomes(self, text: str, flags: int = 0, kind: int | None = None) -> list["Token"]:
        """A token for each word of `text`, keeping this one's flags and adding `flags`."""
        kind = self.kind if kind is None else kind
        return [Token(word, kind, self.flags | flags) for word in text.split()]


# `new_token(Token, fields)` skips the constructor's defaults, and with them half of its time.
new_token = tuple.__new__


class Word(NamedTuple):
    """A distinct normalised token. Batches refer to words by number."""

    text: str
    base: str
    kind: int


Piece = tuple[int, int, int]
"""A token's start, end and kind within its chunk."""
Rewrite = Callable[[Token], Sequence[Token] | None]


class ChunkStep(Strategy):
    """Declare a subclass with `compiles=True` to have its results for common words kept between runs.

    They must then depend only on its parameters, the pack's tables, and the Python files in or below its
    own folder.
    """

    compiles: ClassVar[bool]
    defined_at: ClassVar[float]

    def __init_subclass__(cls, compiles: bool = False) -> None:
        super().__init_subclass__()
        # In a worker, a script's classes come from no file.
        cls.compiles, cls.defined_at = compiles and cls.__module__ != "__main__", time.time()


@dataclass
class Tokenizer(ChunkStep):
    """Cuts a chunk, which is a run of text between white space, into pieces."""

    kind: ClassVar[str] = "tokenizer"

    def prepare(self, language: Language) -> Callable[[str], Iterable[Piece]]:
        raise NotImplementedError

    def prepare_parts(self, language: Language) -> Callable[[str], list[str]]:
        """A function from many chunks, one a line, to their parts and the line ends between them.

        Only parts that are new are cut, so splitting "word," into two saves work. The parts of a chunk must
        give the same pieces as the whole.
        """
        return re.compile(r"\n|.+").findall


@dataclass
class Normalizer(ChunkStep):
    """One word in, words out. Results are cached, so they must depend on the token alone."""

    kind: ClassVar[str] = "normalizer"
    token_kinds: ClassVar[frozenset[int]] = frozenset({Kind.WORD})
    # A step that respells never sees settled tokens or very long words, and never changes a protected one.
    respells: ClassVar[bool] = True

    def prepare(self, language: Language) -> Rewrite:
        """A function that returns a token's replacements: None to keep it, an empty list to drop it."""
        raise NotImplementedError


@dataclass
class CharacterNormalizer(Normalizer):
    """Replaces characters before a chunk is cut into tokens, wherever it stands in the chain."""

    token_kinds: ClassVar[frozenset[int]] = frozenset()
    pattern: ClassVar[re.Pattern[str]]

    def applies(self, chunk: str) -> object:
        """Whether to look at the chunk at all. Override it with a test that is cheaper than the pattern."""
        return self.pattern.search(chunk)

    def replace(self, found: re.Match[str]) -> str:
        raise NotImplementedError
