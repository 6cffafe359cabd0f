"""Turns posts into a batch, and keeps batches on disk so that a large pool is tokenised once."""

import json
import struct
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tweetsent_core.arrays import Ints, distinct, grown, ranges
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.language import Language
from tweetsent_core.text.batch import Batch, Entries
from tweetsent_core.text.chain import Chain, Traced
from tweetsent_core.text.post_normalizer import PostNormalizer, RewritePosts
from tweetsent_core.text.scoring import Scored, Scorer
from tweetsent_core.text.tokens import Flag, Normalizer, Token, Tokenizer, Word, new_token
from tweetsent_core.text.vocabulary import (
    END,
    KEYS_AT_ONCE,
    LINK,
    MENTION,
    RESERVED,
    Chunks,
    Memo,
    Splitter,
    SplitTexts,
    Vocabulary,
    is_too_much,
)

FLAG_MASK = (1 << Flag.BITS) - 1
_pack = struct.Struct("<i").pack
# No token's code is negative, so this one can stand between one chunk's codes and the next one's.
GAP = -1
# Keeps the row of a token that became several, or none.
NO_TOKEN = Token(END.text, END.kind)


class _Runs:
    """The codes of chunks end to end, and where those of each chunk are. Chunk 0 is the END token."""

    def __init__(self) -> None:
        self._codes, self._used = np.zeros(1, np.int32), 1
        # By chunk number. A run that ends at 0 is still to be worked out.
        self._ends, self._lengths = np.ones(1, np.int32), np.ones(1, np.int32)

    def missing(self, numbers: Ints, chunks: int) -> Ints:
        """Which of these have no codes yet, out of so many `chunks`."""
        self._ends, self._lengths = grown(self._ends, chunks), grown(self._lengths, chunks)
        found: Ints = numbers[self._ends.take(numbers) == 0]
        return distinct(found) if len(found) > 1 else found

    def add(self, numbers: Ints, codes: Ints) -> None:
        """A GAP follows each chunk's codes."""
        gaps, start = (codes == GAP).nonzero()[0], self._used
        self._used += len(codes)
        self._codes = grown(self._codes, self._used)
        self._codes[start : self._used] = codes
        self._lengths[numbers] = gaps - np.concatenate(([0], gaps[:-1] + 1))
        self._ends[numbers] = gaps + start

    def of(self, numbers: Ints) -> Ints:
        lengths = self._lengths.take(numbers)
        return self._codes.take(ranges(self._ends.take(numbers) - lengths, lengths))


class Codes:
    """A token's code is its word's number and its flags, in four bytes.

    A new chunk is cleaned and split into parts. A new part is cut into tokens, and those are normalised.
    """

    def __init__(self, steps: Chain, keeps_handles: bool) -> None:
        self.vocabulary, self._chain, self._characters = Vocabulary(), steps, 0
        hidden = (END,) if keeps_handles else (END, MENTION, LINK)
        self._fixed_codes = {word.kind: _pack(RESERVED.index(word) << Flag.BITS) for word in hidden}
        self._runs: WeakKeyDictionary[Chunks, _Runs] = WeakKeyDictionary()
        self._of_part = Memo(self._of_parts, {"\n": _pack(GAP)})
        # One for each place in the chain, since the words of hashtags repeat too.
        self._from_place: list[Memo[Token, bytes]] = [
            Memo(partial(self._of_tokens, place=place), {}) for place in range(steps.length + 1)
        ]

    @property
    def is_full(self) -> bool:
        return is_too_much(len(self._of_part), self._characters)

    def __call__(self, posts: SplitTexts) -> Ints:
        """The codes of all the posts' tokens."""
        runs, chunks = self._runs.get(posts.chunks), posts.chunks.items
        if runs is None:
            runs = self._runs[posts.chunks] = _Runs()
        new = runs.missing(posts.numbers, len(chunks))
        for start in range(0, len(new), KEYS_AT_ONCE):
            some = new[start : start + KEYS_AT_ONCE]
            runs.add(some, self._of_chunks(list(map(chunks.__getitem__, some.tolist()))))
        return runs.of(posts.numbers)

    def _of_chunks(self, chunks: list[str]) -> Ints:
        clean = self._chain.clean
        lines = "\n".join([chunk and clean(chunk) for chunk in chunks]) + "\n"
        return np.frombuffer(b"".join(self._of_part(self._chain.parts(lines))), "<i4")

    def _of_parts(self, parts: list[str]) -> list[bytes]:
        self._characters += sum(map(len, parts))
        tokens, several = [], {}
        for part, pieces in zip(parts, map(self._chain.cut, parts), strict=True):
            match pieces:
                case [(start, end, kind)]:
                    tokens.append(new_token(Token, (part[start:end], kind, 0, "")))
                case _:
                    several[len(tokens)] = [Token(part[start:end], kind) for start, end, kind in pieces]
                    tokens.append(NO_TOKEN)
        codes = self._of_tokens(tokens, 0)
        self._fill_in(codes, 0, several)
        return codes

    def _of_tokens(self, given: list[Token], place: int) -> list[bytes]:
        tokens, fixed, number = given.copy(), self._fixed_codes.get, self.vocabulary.number
        forks = self._chain.advance(tokens, place)
        for row in chain.from_iterable(forks.values()):
            tokens[row] = NO_TOKEN
        codes = [
            fixed(kind) or _pack(number(text, base or text, kind) << Flag.BITS | flags & FLAG_MASK)
            for text, kind, flags, base in tokens
        ]
        for after, several in forks.items():
            self._fill_in(codes, after, several)
        return codes

    def _fill_in(self, codes: list[bytes], place: int, several: Mapping[int, Sequence[Token]]) -> None:
        """The codes of the rows that became several tokens, which go on from `place`."""
        found = iter(self._from_place[place](list(chain.from_iterable(several.values()))))
        for row, tokens in several.items():
            codes[row] = b"".join(islice(found, len(tokens)))


@dataclass(eq=False)
class Analyzer:
    """How one language's posts are read: its tables, tokenizer, normalizers and rule scorer."""

    language: Language
    tokenizer: Tokenizer
    normalizers: Mapping[str, Normalizer]
    scorer: Scorer
    # Never for a model, which must not learn which handle or link it was.
    keeps_handles: bool = False
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False, repr=False)
    _split: Splitter = field(default_factory=Splitter, init=False, repr=False)

    def __call__(self, texts: Sequence[str]) -> Batch:
        with self._lock:
            if self._codes.is_full:
                del self._codes
            posts = self._split(texts)
            packed = self._codes(posts)
            ids = np.right_shift(packed, Flag.BITS, dtype=np.intp)
            batch = Batch(
                self, self._codes.vocabulary, posts.texts, ids, (packed & FLAG_MASK).astype(np.uint8)
            )
            batch.sources = []
            for name, rewrite in self.post_steps.items():
                batch = rewrite(batch).credited_to(name, batch)
        return batch

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyzer, (self.language, self.tokenizer, self.normalizers, self.scorer, self.keeps_handles)

    def without_post_steps(self) -> "Analyzer":
        """One that stops after the word normalizers, and shares what this one has worked out."""
        other = replace(self)
        vars(other).update(
            chain=self.chain, _codes=self._codes, _split=self._split, _lock=self._lock, post_steps={}
        )
        return other

    def score(self, batch: Batch) -> Scored:
        return self.scorer.score(batch)

    def trace(self, text: str) -> list[Traced]:
        """Each piece of a post: its span, what it became, and the steps that changed it."""
        return next(self.traces([text]))

    def traces(self, texts: Sequence[str]) -> Iterator[list[Traced]]:
        if not self.post_steps:
            yield from (list(self.chain.trace(text)) for text in texts)
            return
        batch = self(texts)
        made_by, bounds = batch.made_by(), zip(batch.starts.tolist(), batch.ends.tolist(), strict=True)
        for post, (text, (start, end)) in enumerate(zip(texts, bounds, strict=True)):
            pieces = list(self.chain.trace(text))
            if any(made_by[start:end]):
                origins = batch.origins[start:end] - batch.origins[start, 0]
                pieces = _rewritten(
                    text, pieces, zip(batch.words(post), origins, made_by[start:end], strict=True)
                )
            yield pieces

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.language, self.tokenizer, self.normalizers)

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.language.lexicon)

    @cached_property
    def post_steps(self) -> dict[str, RewritePosts]:
        steps = self.normalizers.items()
        return {n: step.prepare_posts(self.language) for n, step in steps if isinstance(step, PostNormalizer)}

    @cached_property
    def _codes(self) -> Codes:
        return Codes(self.chain, self.keeps_handles)


def _rewritten(text: str, pieces: list[Traced], made: Iterable[tuple[Word, Ints, list[str]]]) -> list[Traced]:
    """The pieces after the post normalizers. `made` has each word, its origins and the steps that made it."""
    words = [(place, token) for place, piece in enumerate(pieces) for token in piece.tokens]
    traced = [piece._replace(tokens=[]) for piece in pieces]
    for word, (first, last), steps in made:
        (place, token), joined = words[first], pieces[words[first][0] : words[last][0] + 1]
        if steps:
            token = Token(word.text, word.kind, token.flags, word.base)
            names = (*(name for piece in joined for name in piece.steps), *traced[place].steps, *steps)
            start, end = joined[0].start, joined[-1].end
            traced[place] = traced[place]._replace(
                end=end, original=text[start:end], steps=tuple(dict.fromkeys(names))
            )
        traced[place].tokens.append(token)
    return [new for new, old in zip(traced, pieces, strict=True) if new.tokens or not old.tokens]


class Part(NamedTuple):
    file: Path
    texts: Sequence[str]
    rows: Ints | None = None
    """The posts to take; None for all."""


def save_batch(batch: Batch, file: Path) -> None:
    used, ids = np.unique(batch.ids, return_inverse=True)
    words = [batch.vocabulary.words[number] for number in used.tolist()]
    listed = np.frombuffer(json.dumps(list(zip(*words, strict=True))).encode(), np.uint8)
    with atomic_file(file) as draft, draft.open("wb") as stream:
        np.savez(stream, words=listed, ids=ids.astype(np.int32), flags=batch.flags)


def load_batch(analyzer: Analyzer, parts: Iterable[Part]) -> Batch:
    """One batch of the parts' posts. Words are numbered as they first appear, whoever tokenised them."""
    vocabulary, texts, ids, flags = Vocabulary(), list[str](), [], []
    for part in parts:
        with np.load(part.file) as stored:
            columns = json.loads(stored["words"].tobytes())
            batch = Batch(analyzer, vocabulary, part.texts, stored["ids"], stored["flags"])
        if part.rows is not None:
            batch = batch.select(part.rows)
        used, first_at = np.unique(batch.ids, return_index=True)
        used = used[np.argsort(first_at)].tolist()
        numbers = np.zeros(len(columns[0]), np.intp)
        numbers[used] = [vocabulary.number(columns[0][i], columns[1][i], columns[2][i]) for i in used]
        texts += batch.texts
        ids.append(numbers[batch.ids])
        flags.append(batch.flags)
    return Batch(analyzer, vocabulary, texts, np.concatenate(ids), np.concatenate(flags))
