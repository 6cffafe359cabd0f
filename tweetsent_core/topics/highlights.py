"""Where the sentiment words of many posts stand. Only the chunks that hold one are traced, once each."""

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.text.batch import Batch

Mark = tuple[int, int, int]
"""A word's start and end in its post, and the sign of its score after negation."""
LAST_SPACE = 0x3000
IS_SPACE = np.array([chr(code).isspace() for code in range(LAST_SPACE + 2)])


def sentiment_marks(batch: Batch) -> list[list[Mark]]:
    """Each post's sentiment words. Two words of one hashtag have the same span, which is marked once."""
    analyzer, texts, scored = batch.analyzer, batch.texts, batch.scored
    marks: list[list[Mark]] = [[] for _ in texts]
    hits = np.argsort(scored.positions)
    if not len(hits := hits[scored.values[hits] != 0]):
        return marks

    joined = " ".join(["", *texts])
    is_space = IS_SPACE[np.minimum(np.frombuffer(joined.encode("utf-32-le"), "<u4"), LAST_SPACE + 1)]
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
