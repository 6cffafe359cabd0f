"""Turns posts into a batch, and keeps batches on disk so that a large pool is tokenised once."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.language import Language
from tweetsent_core.text.batch import Batch, Entries
from tweetsent_core.text.chain import Chain, Traced
from tweetsent_core.text.coder import Coder
from tweetsent_core.text.post_normalizer import PostNormalizer, RewritePosts
from tweetsent_core.text.scoring import Scored, Scorer
from tweetsent_core.text.tokens import Normalizer, Token, Tokenizer, Word
from tweetsent_core.text.vocabulary import Vocabulary


@dataclass(eq=False)
class Analyzer:
    """How one language's posts are read: its tables, tokenizer, normalizers and rule scorer."""

    language: Language
    tokenizer: Tokenizer
    normalizers: Mapping[str, Normalizer]
    scorer: Scorer
    # Whether each handle and link keeps its text. Never for a model, which must not learn them.
    keeps_handles: bool = False

    def __call__(self, texts: Sequence[str]) -> Batch:
        with (coder := self.coder).lock:
            coded = coder(texts)
            batch = Batch(self, coder.vocabulary, *coded)
            batch.sources = []
            for name, rewrite in self.post_steps.items():
                batch = rewrite(batch).credited_to(name, batch)
        return batch

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyzer, (self.language, self.tokenizer, self.normalizers, self.scorer, self.keeps_handles)

    def without_post_steps(self) -> "Analyzer":
        """A copy with only the word normalizers. It shares this one's cache of chunks."""
        kept = {name: step for name, step in self.normalizers.items() if not isinstance(step, PostNormalizer)}
        other = replace(self, normalizers=kept)
        other.coder = self.coder
        return other

    def spans(self, texts: Sequence[str], tokens: Ints) -> Ints:
        """The start and end, each in its post, of some of the word normalizers' tokens."""
        with (coder := self.coder).lock:
            return coder.spans(texts, tokens)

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

    @property
    def chain(self) -> Chain:
        return self.coder.chain

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.language.lexicon)

    @cached_property
    def post_steps(self) -> dict[str, RewritePosts]:
        steps = self.normalizers.items()
        return {n: step.prepare_posts(self.language) for n, step in steps if isinstance(step, PostNormalizer)}

    @cached_property
    def coder(self) -> Coder:
        return Coder(Chain(self.language, self.tokenizer, self.normalizers), self.keeps_handles)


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
    """A batch on disk, with the texts of its posts."""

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
