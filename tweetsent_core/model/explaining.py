"""Ties a model's answers back to the places in posts where their reasons were written."""

from collections.abc import Callable, Sequence

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.model.results import Contributions, WordScore
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.negation import Stop, stops

# A post with more tokens than this is explained by passages, since each part costs one more reading.
MOST_WORDS_LEFT_OUT, MOST_PASSAGES, LONGEST_QUOTE = 40, 8, 70
Mark = tuple[int, int, int]
"""A word's start and end in its post, and the sign of its score after negation."""


def word_scores(analyzer: Analyzer, post: Batch) -> list[WordScore]:
    """The sentiment words of a batch's only post."""
    text, scored, found = post.texts[0], post.scored, []
    pieces = analyzer.trace(text)
    starts, ends = post.spans[scored.positions, 0], post.spans[post.phrase_ends(scored.positions) - 1, 1]
    for hit, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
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
    """Each post's sentiment words. Two words of one hashtag have the same span, which is marked once."""
    scored, marks = batch.scored, [list[Mark]() for _ in batch.texts]
    hits = np.argsort(scored.positions)
    hits = hits[scored.values[hits] != 0]
    spans = batch.spans_of(first := scored.positions[hits], batch.phrase_ends(first) - 1).tolist()
    signs = np.sign(scored.values[hits]).astype(int).tolist()
    for post, (start, end), sign in zip(scored.posts[hits].tolist(), spans, signs, strict=True):
        if not marks[post] or start >= marks[post][-1][1]:
            marks[post].append((start, end, sign))
    return marks
