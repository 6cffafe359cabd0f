"""Turns each entity's distinct posts into keyword vectors, and clusters them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tweetsent_core.arrays import Bools, Floats, Ints, Matrix, distinct, unit_rows
from tweetsent_core.errors import PluginError
from tweetsent_core.progress import stage
from tweetsent_core.topics.feed import Feed, plain, rows_by_number
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.steps import Clusterer, KeywordCounts, MonitorSteps

# A handle on this share of an entity's posts, and on this many, is who they are addressed to.
ADDRESSEE_SHARE, ADDRESSEE_POSTS = 0.1, 5
# A handle that starts with a name of this length, as in @zuvirahelp, is the entity's own.
SHORTEST_HANDLE_PREFIX = 4


@dataclass
class Space:
    """One entity's distinct posts, as rows of keyword weights."""

    posts: Ints
    keywords: Ints
    """The keyword of each column. The entity's own names have none."""
    present: Matrix
    uses: Floats
    """How many of the posts hold each keyword."""
    weights: Floats
    vectors: Matrix
    has_enough: Bools
    """Which posts have the keywords that the recipe asks for."""
    names: list[int]
    """The keywords that only name the entity."""


def keyword_spaces(feed: Feed, wording: Wording, first_copy: Ints, steps: MonitorSteps) -> Iterator[Space]:
    """A space for each entity, in order."""
    is_first = first_copy == np.arange(len(feed))
    entities = feed.entities
    posts_by_entity = rows_by_number(np.where(is_first, entities.of_post, NONE), len(entities.names))
    addressees = _addressees(feed, wording)
    for entity, posts in enumerate(posts_by_entity):
        present, keywords, own, words = _held(wording, posts, entities.own_words(entity), addressees)
        expected = wording.expected_rate[keywords] * words
        counts = KeywordCounts(present.sum(axis=0).astype(float), expected, present)
        weights = np.asarray(steps.weighting.weights(counts), float)
        if weights.shape != keywords.shape or not (np.isfinite(weights) & (weights >= 0)).all():
            raise PluginError("The weighting must give each keyword a finite weight of zero or more.")
        weighted = present.copy()
        weighted.data = weights.astype(np.float32)[present.indices]
        weighted.eliminate_zeros()
        has_enough = np.diff(present.indptr) >= steps.fewest_keywords
        yield Space(posts, keywords, present, counts.observed, weights, unit_rows(weighted), has_enough, own)


def cluster_posts(spaces: Sequence[Space], first_copy: Ints, clusterer: Clusterer) -> Ints:
    """Each post's cluster, which may hold it alone; NONE for a post with too few keywords."""
    cluster, taken = np.full(len(first_copy), NONE), 0
    with stage("Finding topics", len(spaces)) as advance:
        for space in spaces:
            rows = (space.has_enough & (np.diff(space.vectors.indptr) > 0)).nonzero()[0]
            found = np.asarray(clusterer.cluster(space.vectors[rows]) if len(rows) else rows)
            if found.shape != rows.shape or found.dtype.kind not in "iu":
                raise PluginError("The clusterer must give each post one whole number.")
            # A post that the clusterer didn't see, or marked as noise with -1, stands alone.
            labels = -1 - np.arange(len(space.posts))
            labels[rows[found >= 0]] = found[found >= 0]
            used, numbers = np.unique(labels[space.has_enough], return_inverse=True)
            cluster[space.posts[space.has_enough]] = taken + numbers
            taken += len(used)
            advance(1)
    return cluster[first_copy]


def _held(
    wording: Wording, posts: Ints, names: set[str], addressees: list[int]
) -> tuple[Matrix, Ints, list[int], int]:
    """Which keywords each post holds, those keywords, the ones that are `names`, and the count of words."""
    parts, words = [], 0
    for owner, word, keyword in wording.in_batches(posts):
        words += int(np.count_nonzero(word != NONE))
        parts.append(np.stack([owner, word, keyword])[:, keyword != NONE])
    owner, word, keyword = np.hstack(parts)
    parts.clear()
    own = _own_keywords(wording, word, keyword, names)
    kept = ~np.isin(keyword, [*addressees, *own])
    owner, keyword = owner[kept], keyword[kept]
    keywords, column_of = distinct(keyword), np.empty(len(wording.keywords), np.int32)
    column_of[keywords] = np.arange(len(keywords))
    shape = len(posts), len(keywords)
    present = sparse.csr_array((np.ones(len(keyword), np.float32), (owner, column_of[keyword])), shape)
    present.data[:] = 1
    return present, keywords, own, words


def _addressees(feed: Feed, wording: Wording) -> list[int]:
    at = (wording.is_handle[wording.word_of_form] & (wording.keyword_of_form != NONE))[
        wording.form
    ].nonzero()[0]
    width, entity = max(len(wording.keywords), 1), feed.entities.of_post
    post = wording.starts.searchsorted(at, "right") - 1
    post, keyword = np.divmod(distinct(post * width + wording.keyword_of_form[wording.form[at]]), width)
    pairs, counts = np.unique(entity[post] * width + keyword, return_counts=True)
    enough = np.maximum(np.bincount(entity)[pairs // width] * ADDRESSEE_SHARE, ADDRESSEE_POSTS)
    return list((pairs[counts >= enough] % width).tolist())


def _own_keywords(wording: Wording, words: Ints, keywords: Ints, names: set[str]) -> list[int]:
    if not names:
        return []
    handles = tuple(f"@{name}" for name in names if len(name) >= SHORTEST_HANDLE_PREFIX)
    used, at = np.unique(words, return_index=True)
    return [
        keyword
        for word, keyword in zip(used.tolist(), keywords[at].tolist(), strict=True)
        if (spelt := plain(wording.words[word])).lstrip("@#") in names
        or spelt.startswith(handles)
        or plain(wording.keywords[keyword]) in names
    ]
