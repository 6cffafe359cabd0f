"""Ties what the rules scored back to the places in posts where it was written."""

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.model.results import WordScore
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch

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
