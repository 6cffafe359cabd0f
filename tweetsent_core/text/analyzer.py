"""Turns posts into a batch."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.language import Language
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.chain import Chain, Traced
from tweetsent_core.text.chunks import Splitter
from tweetsent_core.text.codes import FLAG_MASK, Codes
from tweetsent_core.text.entries import Entries
from tweetsent_core.text.post_normalizer import PostNormalizer, RewritePosts
from tweetsent_core.text.scoring import Scored, Scorer
from tweetsent_core.text.tokens import Flag, Normalizer, Token, Tokenizer, Word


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
