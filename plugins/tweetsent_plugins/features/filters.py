"""NTNUSentEval's ten filters, which each of its features chooses among, and its negation scope."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tweetsent.plugin import (
    HIDDEN,
    Batch,
    Feature,
    Ints,
    Kind,
    Range,
    Weight,
    last_before,
    negated_late,
    stops,
)

Filter = Literal[
    "no_emoticons", "no_mentions", "no_rt", "no_links", "no_hash_signs", "no_hashtags",
    "lowercase", "letters_only", "limit_repeats", "tokenize",
]  # fmt: skip
Reach = Annotated[int, Range(-1)]

PLAIN_WORDS: list[Filter] = [
    "no_mentions", "no_rt", "no_links", "no_hash_signs", "lowercase", "limit_repeats", "tokenize",
]  # fmt: skip
NEGATED = "_NEG"
DROPPED_BY = {
    Kind.EMOTICON: "no_emoticons",
    Kind.EMOJI: "no_emoticons",
    Kind.MENTION: "no_mentions",
    Kind.LINK: "no_links",
    Kind.HASHTAG: "no_hashtags",
}
# As everywhere in tweetsent, no handle or address may reach a model.
STAND_INS = {Kind.MENTION: "@user", Kind.LINK: "http://url"}
OVER_THREE = re.compile(r"(.)\1{3,}")


class Written(NamedTuple):
    """One of a batch's tokens in its original letter case. `joined`: no space came before it."""

    text: str
    kind: int
    joined: bool


class Kept(NamedTuple):
    """What the filters leave of a token, or of several that no space parts."""

    text: str
    depth: int
    """1 for the first token in a negation's scope, 2 for the next; 0 outside."""

    @property
    def marked(self) -> str:
        return self.text + NEGATED if self.depth else self.text


_END = Written("", Kind.END, False)
_CHUNKS: WeakKeyDictionary[object, dict[str, list[Written]]] = WeakKeyDictionary()


@dataclass
class FilteredFeature(Feature):
    """A feature that reads posts through its own `filters`, after the recipe's normalizers."""

    filters: list[Filter] = field(default_factory=lambda: ["tokenize"])
    scale: Weight = 1.0

    def token_texts(self, batch: Batch) -> list[str]:
        """What is left of each of the batch's tokens: "" for one that is filtered out."""
        tokens, filters = written_tokens(batch), frozenset(self.filters)
        left = {token: _filtered(token, filters) for token in set(tokens)}
        return [left[token] for token in tokens]

    def posts(self, batch: Batch, depths: Ints | None = None) -> Iterator[list[Kept]]:
        """Each post's tokens, without those that a user's own words overrule."""
        texts, tokens = self.token_texts(batch), written_tokens(batch)
        for position in (batch.ids == batch.vocabulary.number(*HIDDEN)).nonzero()[0].tolist():
            texts[position] = ""
        depth = [0] * len(texts) if depths is None else depths.tolist()
        by_space = "tokenize" not in self.filters
        for start, end in zip(batch.starts.tolist(), batch.ends.tolist(), strict=True):
            post: list[Kept] = []
            for at in range(start, end):
                if not texts[at]:
                    continue
                if by_space and tokens[at].joined and texts[at - 1]:
                    post[-1] = Kept(post[-1].text + texts[at], post[-1].depth or depth[at])
                else:
                    post.append(Kept(texts[at], depth[at]))
            yield post

    def texts(self, batch: Batch) -> list[str]:
        return [" ".join([kept.text for kept in post]) for post in self.posts(batch)]


def written_tokens(batch: Batch) -> list[Written]:
    """One for each of `batch.ids`, with the case and spacing that a batch doesn't keep."""
    if Written not in batch.shared:
        chain = batch.analyzer.chain
        if batch.analyzer not in _CHUNKS:
            _CHUNKS[batch.analyzer] = chain.cache(partial(_written_chunk, chain))
        of_chunk, tokens = _CHUNKS[batch.analyzer], list[Written]()
        for text in batch.plain_texts:
            for chunk in text.split():
                tokens += of_chunk[chunk]
            tokens.append(_END)
        batch.shared[Written] = [tokens[first] for first in batch.origins[:, 0].tolist()]
    found: list[Written] = batch.shared[Written]
    return found


def negation_depths(batch: Batch, reach: int, more_cues: Iterable[str] = ()) -> Ints:
    """Each token's `Kept.depth`. A scope ends at punctuation, or after `reach` tokens (-1: no limit).

    The cues are the pack's negators, their misspellings in its slang table, and `more_cues`.
    """
    positions = np.arange(len(batch.ids))
    if reach == 0:
        return np.zeros_like(positions)
    language, entries = batch.language, batch.entries
    negators = {term for term, side in language.table("negators").items() if side != "after"}
    spellings = {form for form, normal in language.slang.items() if normal.rpartition(" ")[2] in negators}
    spellings |= {cue.lower() for cue in more_cues}
    is_cue = language.lexicon.negates_ahead[entries[batch.phrase_starts]]
    is_cue |= np.array([token.text.lower() in spellings for token in written_tokens(batch)], bool)
    is_edge = is_cue | (stops(batch) > 0)
    # Before the first edge this is -1, the batch's last token, which is an END and so no cue.
    edge = last_before(is_edge, positions)
    depths = (positions - edge) * (is_cue[edge] & ~is_edge)
    limited = depths if reach < 0 else depths * (depths <= reach)
    return np.where(limited > 0, limited, negated_late(batch, reach))


def _written_chunk(chain: Any, chunk: str) -> list[Written]:
    text, tokens, done = chain.clean(chunk), list[Written](), -1
    for start, end, kind in chain.cut(text):
        piece = text[start:end]
        for token in chain.normalize(piece, kind):
            as_written = piece if token.text == piece.lower() else token.text
            tokens.append(Written(STAND_INS.get(token.kind, as_written), token.kind, start == done))
            done = end
    return tokens


def _filtered(token: Written, filters: frozenset[str]) -> str:
    text = token.text
    if DROPPED_BY.get(token.kind) in filters or ("no_rt" in filters and text.lower() == "rt"):
        return ""
    if "no_hash_signs" in filters and token.kind == Kind.HASHTAG:
        text = text.removeprefix("#")
    if "lowercase" in filters:
        text = text.lower()
    if "letters_only" in filters and not text.isalpha():
        is_picture = token.kind in (Kind.EMOTICON, Kind.EMOJI)
        text = "" if is_picture else "".join(c for c in text if unicodedata.category(c)[0] in "LM")
    return OVER_THREE.sub(r"\1\1\1", text) if "limit_repeats" in filters else text
