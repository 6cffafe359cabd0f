"""Ties a model's answers back to the places in posts where their reasons were written."""

from collections.abc import Callable, Sequence

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.model.results import Contributions, WordScore
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch

MOST_LEFT_OUT = 100
Mark = tuple[int, int, int]
"""A word's start and end in its post, and the sign of its score after negation."""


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


def left_out_words(
    post: Batch, scores: Callable[[Batch], Floats], classes: Sequence[str]
) -> list[Contributions]:
    """For a classifier with no weights to show: how far its scores fall when each word is left out."""
    text = post.texts[0]
    spans = list(dict.fromkeys(map(tuple, post.spans[:-1].tolist())))[:MOST_LEFT_OUT]
    found = scores(post.analyzer([text, *(f"{text[:start]} {text[end:]}" for start, end in spans)]))
    if not spans or np.isnan(found[0]).any():
        return []
    found -= found.mean(axis=1, keepdims=True)
    falls = np.nan_to_num(found[0] - found[1:])
    parts = [(text[start:end], fall) for (start, end), fall in zip(spans, falls.tolist(), strict=True)]
    parts.append(("the words together", (found[0] - falls.sum(axis=0)).tolist()))
    return [Contributions("encoder", list(classes), parts, found[0].tolist())]


def sentiment_marks(batch: Batch) -> list[list[Mark]]:
    """Each post's sentiment words. Two words of one hashtag have the same span, which is marked once."""
    marks: list[list[Mark]] = [[] for _ in range(len(batch))]
    hits = np.column_stack([batch.scored.posts, _scored_spans(batch), np.sign(batch.scored.values)])
    for post, start, end, sign in hits[np.argsort(batch.scored.positions)].astype(int).tolist():
        if sign and (not marks[post] or start >= marks[post][-1][1]):
            marks[post].append((start, end, sign))
    return marks


def _scored_spans(batch: Batch) -> Ints:
    first = batch.scored.positions
    return np.column_stack([batch.spans[first, 0], batch.spans[batch.phrase_ends(first) - 1, 1]])
