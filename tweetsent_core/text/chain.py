"""Runs a tokenizer and a recipe's word normalizers over chunks: runs of text between white space."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, count
from operator import itemgetter
from typing import Any, ClassVar, NamedTuple

from tweetsent_core.errors import PluginError
from tweetsent_core.language import Language
from tweetsent_core.packs.writing import VARIANT, plain_letter
from tweetsent_core.text.mail import Edit
from tweetsent_core.text.plain_form import DRESSED, SUSPECT, edits_of, is_repetitive, plain_form, signs
from tweetsent_core.text.tokens import (
    CharacterNormalizer,
    Flag,
    Kind,
    Normalizer,
    Rewrite,
    Token,
    Tokenizer,
    new_token,
)

LONGEST_RESPELT = 40
# What one cache may hold.
MOST_CHUNKS, MOST_CHARACTERS = 400_000, 8_000_000
# In a script without spaces a chunk is a whole post, so its cached tokens take this much more memory.
UNSPACED_WEIGHT = 16
DIGITS = str.maketrans("01345", "oieas")
CHUNK = re.compile(r"\S+")
NO_KIND = len(Kind.NAMES)
Forks = dict[int, dict[int, Sequence[Token]]]
"""The tokens that steps split or dropped: by the place of the next step and by row, what each became."""
Origin = tuple[int, int, tuple[str, ...]]
"""Where a character of a cleaned chunk came from, and the steps that changed it."""


def is_too_much(chunks: int, characters: int) -> bool:
    return chunks > MOST_CHUNKS or characters > MOST_CHARACTERS


class ChunkCache(dict[Any, Any]):
    """Computes a value the first time that it is asked for, and forgets all when it is full."""

    def __init__(self, compute: Callable[[Any], Any], weight: int = 1) -> None:
        """Each character of a chunk counts `weight` times against the limit."""
        self._compute, self._weight, self._characters = compute, weight, 0

    def __missing__(self, chunk: Any) -> Any:
        self._characters += len(chunk) * self._weight
        if is_too_much(len(self) + 1, self._characters):
            self.clear()
            self._characters = 0
        value = self[chunk] = self._compute(chunk)
        return value


class Traced(NamedTuple):
    """What became of one piece of a post. `original` is `post[start:end]`."""

    start: int
    end: int
    original: str
    kind: int
    tokens: list[Token]
    steps: tuple[str, ...]

    @property
    def normalized(self) -> str:
        return " ".join(token.text for token in self.tokens)


class _PlainLetters(CharacterNormalizer):
    """The pack's tables are stored without letter variants, so no recipe can leave this step out."""

    pattern: ClassVar[re.Pattern[str]] = VARIANT

    def replace(self, found: re.Match[str]) -> str:
        return plain_letter(found)


class _Step(NamedTuple):
    name: str
    rewrite: Rewrite
    takes_kind: bytes
    """A table for `bytes.translate`, with a 1 for each kind of token that the step is given."""
    respells: bool

    @classmethod
    def of(cls, name: str, step: Normalizer, language: Language) -> "_Step":
        takes_kind = bytes(kind in step.token_kinds for kind in range(256))
        return cls(name, step.prepare(language), takes_kind, step.respells)


class Chain:
    """Cleans a chunk's characters, cuts it into pieces, and passes each through the word normalizers."""

    def __init__(
        self, language: Language, tokenizer: Tokenizer, normalizers: Mapping[str, Normalizer]
    ) -> None:
        self.cut, self.parts = tokenizer.prepare(language), tokenizer.prepare_parts(language)
        self._protected, self.as_typed = language.tables.protected, dressed_terms(language)
        self._cleaners = [(n, s) for n, s in normalizers.items() if isinstance(s, CharacterNormalizer)]
        if language.writing.has_variants:
            self._cleaners.append(("letter variants", _PlainLetters()))
        self._weight = UNSPACED_WEIGHT if language.writing.is_unspaced else 1
        steps = {name: step for name, step in normalizers.items() if step.token_kinds}
        self._steps = [_Step.of(name, step, language) for name, step in steps.items()]
        self.language, self.word_steps = language, [tokenizer, *steps.values()]
        self.traced = self.cache(self._trace_chunk)

    def cache(self, compute: Callable[[str], Any]) -> ChunkCache:
        """A cache for values that hold an object for each of a chunk's tokens."""
        return ChunkCache(compute, self._weight)

    def clean(self, chunk: str, origins: list[Origin] | None = None) -> str:
        """`origins`, if given, is kept in step with the characters."""
        for name, step in self._cleaners:
            if step.applies(chunk):
                if origins is not None:
                    _move(origins, name, edits_of(step.pattern, step.replace, chunk))
                chunk = step.pattern.sub(step.replace, chunk).replace("\n", " ")
        return chunk

    def normalize(self, piece: str, kind: int, steps: list[str] | None = None) -> Sequence[Token]:
        """The steps that changed the piece are added to `steps`, if that is given."""
        return self._run(new_token(Token, (piece, kind, 0, "")), 0, steps)

    def trace(self, text: str) -> Iterator[Traced]:
        """Each piece of a post, with where it stands and what it became."""
        plain, origins = plain_with_origins(text, self.as_typed)
        for chunk in CHUNK.finditer(plain):
            at = chunk.start()
            for piece in self.traced[chunk[0]]:
                if origins:
                    own = origins[at + piece.start : at + piece.end]
                    start, end = own[0][0], own[-1][1]
                    steps = dict.fromkeys([*(name for _, _, names in own for name in names), *piece.steps])
                    yield Traced(start, end, text[start:end], piece.kind, piece.tokens, tuple(steps))
                else:
                    yield tuple.__new__(Traced, (at + piece[0], at + piece[1], *piece[2:]))

    def _trace_chunk(self, written: str) -> list[Traced]:
        origins: list[Origin] = [(place, place + 1, ()) for place in range(len(written))]
        chunk, pieces = self.clean(written, origins), []
        for first, last, kind in self.cut(chunk):
            start, end = origins[first][0], origins[last - 1][1]
            steps = [name for _, _, names in origins[first:last] for name in names]
            tokens = list(self.normalize(chunk[first:last], kind, steps))
            pieces.append(Traced(start, end, written[start:end], kind, tokens, tuple(dict.fromkeys(steps))))
        return pieces

    def advance(self, tokens: list[Token], place: int, steps: list[str] | None = None) -> Forks:
        """Runs the steps from `place` on, one after the other over all the tokens, and changes the list.

        A token of which a step makes several, or none, goes no further: those are returned.
        """
        forks: Forks = {}
        kinds = bytearray(map(itemgetter(1), tokens))
        for after, (name, rewrite, takes_kind, respells) in enumerate(self._steps[place:], place + 1):
            for row in compress(count(), kinds.translate(takes_kind)):
                token = tokens[row]
                if respells and (token[2] >= Flag.SETTLED or len(token[0]) > LONGEST_RESPELT):
                    continue
                if (new := rewrite(token)) is None or (respells and token[0].lower() in self._protected):
                    continue
                if not isinstance(new, (list, tuple)) or (new and not isinstance(new[0], Token)):
                    raise PluginError(
                        f"The normalizer '{name}' must return None or a list of tokens, such as "
                        f'token.becomes("new text"), not {new!r:.60}.'
                    )
                if steps is not None and _spellings(new) != _spellings([token]):
                    steps.append(name)
                if len(new) == 1:
                    tokens[row] = token = new[0]
                    kinds[row] = token[1]
                else:
                    forks.setdefault(after, {})[row], kinds[row] = new, NO_KIND
        return forks

    def _run(self, token: Token, place: int, steps: list[str] | None) -> Sequence[Token]:
        tokens = [token]
        for after, parts in self.advance(tokens, place, steps).items():
            return [done for part in parts[0] for done in self._run(part, after, steps)]
        return tokens


def _spellings(tokens: Sequence[Token]) -> set[tuple[str, str]]:
    return {(token.text, token.base) for token in tokens}


def dressed_terms(language: Language) -> set[str]:
    """Listed words that look dressed up, such as a user's `c0vid`. They are read as they are listed."""
    tables = language.tables
    # Slang that only undoes a mask, from `sh1t` to `shit`, agrees with the plain form.
    slang = (form for form, word in tables.slang.items() if form.isalnum() and form.translate(DIGITS) != word)
    listed = [*tables.protected, *" ".join(tables.lexicon).split(), *slang]
    odd = [term for term in listed if not (term.isalpha() and term.isascii()) and " " not in term]
    return {term for term, sign in zip(odd, signs(odd), strict=True) if sign == DRESSED}


def plain_with_origins(text: str, as_typed: Container[str] = ()) -> tuple[str, list[Origin] | None]:
    """The post as it is read, and if that is not as it was written, where each character came from."""
    if not (SUSPECT.search(found := bytes(signs(chunks := text.split()))) or is_repetitive(chunks)):
        return text, None
    origins: list[Origin] = [(place, place + 1, ()) for place in range(len(text))]
    return plain_form(text, found, as_typed, partial(_move, origins)), origins


def _move(origins: list[Origin], name: str, edits: Iterable[Edit]) -> None:
    """Keeps the origins in step with the characters, once a step has replaced some."""
    moved, done = [], 0
    for first, last, new in edits:
        if last > first:
            start, end = origins[first][0], origins[last - 1][1]
            moved += origins[done:first]
            if new:
                moved += [(start, end, (*origins[first][2], name))] * len(new)
            elif moved:
                moved[-1] = (moved[-1][0], end, (*moved[-1][2][:1], name))
            done = last
    origins[:done] = moved
