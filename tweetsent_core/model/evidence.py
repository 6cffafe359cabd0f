"""Ties a model's answers back to the places in posts where their reasons were written."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.model.results import Contributions, WordScore
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.negation import Stop, stops

# A post with more tokens than this is explained by passages, since each part costs one more reading.
MOST_WORDS_LEFT_OUT, MOST_PASSAGES, LONGEST_QUOTE = 40, 8, 70
Mark = tuple[int, int, int]
"""A word's start and end in its post, and the sign of its score after negation."""
LAST_SPACE = 0x3000


def word_scores(analyzer: Analyzer, post: Batch) -> list[WordScore]:
    """The sentiment words of a batch's only post."""
    text, scored, found = post.texts[0], post.scored, []
    pieces = analyzer.trace(text)
    for hit, (start, end) in enumerate(_scored_spans(post).tolist()):
        listed = score = float(scored.listed[hit])
        rules = []
        for rule, values in scored.rules:
            if values[hit] != score:
                score = float(values[hit])
                rules.append((rule, score))
        if listed or score:
            steps = dict.fromkeys(s for piece in pieces if start <= piece.start < end for s in piece.steps)
            entry = post.language.lexicon.terms[post.entries[scored.positions[hit]]]
            found.append(WordScore(text[start:end], start, end, entry, listed, score, rules, list(steps)))
    return found


def left_out_parts(
    post: Batch, scores: Callable[[Batch], Floats], classes: Sequence[str]
) -> list[Contributions]:
    """For a classifier with no weights to show: how far its scores fall without each word or passage."""
    text, is_long = post.texts[0], post.ends[0] > MOST_WORDS_LEFT_OUT
    spans = list(dict.fromkeys(map(tuple, (_passages(post) if is_long else post.spans[:-1]).tolist())))
    found = scores(post.analyzer([text, *(f"{text[:start]} {text[end:]}" for start, end in spans)]))
    if not spans or np.isnan(found[0]).any():
        return []
    found -= found.mean(axis=1, keepdims=True)
    falls = np.nan_to_num(found[0] - found[1:])
    parts = [
        (_quoted(text[start:end]), fall) for (start, end), fall in zip(spans, falls.tolist(), strict=True)
    ]
    parts.append(
        (f"the {'passages' if is_long else 'words'} together", (found[0] - falls.sum(axis=0)).tolist())
    )
    return [Contributions("encoder", list(classes), parts, found[0].tolist())]


def _passages(post: Batch) -> Ints:
    """The spans of its sentences, joined where there are too many. With none, of runs of words."""
    last, is_end = post.ends[0] - 1, stops(post) >= Stop.STATEMENT
    ends = (is_end[:last] & ~is_end[1 : last + 1]).nonzero()[0]
    even = np.linspace(0, last, MOST_PASSAGES + 1)[1:-1].astype(int)
    if len(ends) >= MOST_PASSAGES:
        ends = np.unique(ends[np.abs(ends[:, None] - even).argmin(axis=0)])
    elif not len(ends):
        ends = even
    return np.column_stack([post.spans[[0, *(ends + 1)], 0], post.spans[[*ends, last], 1]])


def _quoted(text: str) -> str:
    text, half = " ".join(text.split()), LONGEST_QUOTE // 2
    return text if len(text) <= LONGEST_QUOTE else f"{text[:half]}…{text[-half:]}"


def sentiment_marks(batch: Batch) -> list[list[Mark]]:
    """Each post's sentiment words. Two words of one hashtag have the same span, which is marked once.

    Only the chunks that hold one are traced, once each.
    """
    analyzer, texts, scored = batch.analyzer, batch.texts, batch.scored
    marks: list[list[Mark]] = [[] for _ in texts]
    hits = np.argsort(scored.positions)
    if not len(hits := hits[scored.values[hits] != 0]):
        return marks

    joined = " ".join(["", *texts])
    is_space = _spaces()[
        np.minimum(np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4"), LAST_SPACE + 1)
    ]
    chunks, chunk_start = joined.split(), (is_space[:-1] & ~is_space[1:]).nonzero()[0] + 1
    post_start = np.cumsum([1, *(len(text) + 1 for text in texts)])
    post = post_start.searchsorted(chunk_start, "right") - 1
    distinct = list(dict.fromkeys(chunks))
    alone = analyzer(distinct)
    size_of = dict(
        zip(distinct, (np.diff(alone.origins[alone.ends, 1], prepend=-1) - 1).tolist(), strict=True)
    )
    sizes = np.fromiter(map(size_of.__getitem__, chunks), np.intp, len(chunks))
    # Each earlier post also has its END token.
    first_token = sizes.cumsum() - sizes + post
    spans: dict[str, list[tuple[int, int]]] = {}

    def places(tokens: Ints, side: int) -> list[int]:
        origins = batch.origins[tokens, side]
        at = first_token.searchsorted(origins, "right") - 1
        written = [chunks[chunk] for chunk in at.tolist()]
        for chunk in set(written) - spans.keys():
            spans[chunk] = [
                (piece.start, piece.end) for piece in analyzer.chain.trace(chunk) for _ in piece.tokens
            ]
        within = [
            spans[chunk][n][side]
            for chunk, n in zip(written, (origins - first_token[at]).tolist(), strict=True)
        ]
        return list((chunk_start[at] - post_start[post[at]] + within).tolist())

    first = scored.positions[hits]
    starts, ends = places(first, 0), places(batch.phrase_ends(first) - 1, 1)
    signs = np.sign(scored.values[hits]).astype(int).tolist()
    for owner, start, end, sign in zip(scored.posts[hits].tolist(), starts, ends, signs, strict=True):
        if not marks[owner] or start >= marks[owner][-1][1]:
            marks[owner].append((start, end, sign))
    return marks


@cache
def _spaces() -> Bools:
    return np.array([chr(code).isspace() for code in range(LAST_SPACE + 2)])


def _scored_spans(batch: Batch) -> Ints:
    first = batch.scored.positions
    return np.column_stack([batch.spans[first, 0], batch.spans[batch.phrase_ends(first) - 1, 1]])
