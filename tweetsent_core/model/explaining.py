"""Ties a model's answers back to the places in posts where their reasons were written."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.model.results import Contributions, WordScore
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.chain import CHUNK, plain_with_origins
from tweetsent_core.text.negation import Stop, stops
from tweetsent_core.text.vocabulary import Splitter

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
    """Each post's sentiment words. Two words of one hashtag have the same span, which is marked once.

    Only the chunks that hold one are traced, which is several times quicker than `batch.spans`.
    """
    analyzer, scored = batch.analyzer, batch.scored
    marks: list[list[Mark]] = [[] for _ in batch.texts]
    hits = np.argsort(scored.positions)
    if not len(hits := hits[scored.values[hits] != 0]):
        return marks
    read = [plain_with_origins(text, analyzer.chain.as_typed) for text in batch.texts]
    by_post = [list(CHUNK.finditer(plain)) for plain, _ in read]
    chunks = [chunk for post in by_post for chunk in post]
    numbers: dict[str, int] = {}
    numbered = [numbers.setdefault(chunk[0], len(numbers)) for chunk in chunks]
    alone = analyzer(Splitter().as_written(list(numbers)))
    sizes = (np.diff(alone.origins[alone.ends, 1], prepend=-1) - 1)[numbered]
    # Each earlier post also has its END token.
    first_token = sizes.cumsum() - sizes + np.arange(len(by_post)).repeat(list(map(len, by_post)))

    def places(tokens: Ints, side: int) -> Iterator[int]:
        origins = batch.origins[tokens, side]
        holders = first_token.searchsorted(origins, "right") - 1
        for holder, nth in zip(holders.tolist(), (origins - first_token[holders]).tolist(), strict=True):
            pieces = [piece for piece in analyzer.chain.traced[chunks[holder][0]] for _ in piece.tokens]
            yield chunks[holder].start() + (pieces[nth].start, pieces[nth].end)[side]

    first = scored.positions[hits]
    starts, ends = places(first, 0), places(batch.phrase_ends(first) - 1, 1)
    signs = np.sign(scored.values[hits]).astype(int).tolist()
    for post, start, end, sign in zip(scored.posts[hits].tolist(), starts, ends, signs, strict=True):
        if origins := read[post][1]:
            start, end = origins[start][0], origins[end - 1][1]
        if not marks[post] or start >= marks[post][-1][1]:
            marks[post].append((start, end, sign))
    return marks
