"""Finds reposts and near-duplicates by hashing, so that no two posts need be compared."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.topics.keywords import Wording, is_handle

# Posts with this many distinct words are copies even if one word is added or changed.
FEWEST_WORDS_TO_VARY = 8
# Posts that open with this many same words are copies: platforms cut reposts short.
OPENING_WORDS = 14
# Only one such share of the hashes is sorted at a time, which saves memory.
SHELVES = 8
Hashes = NDArray[np.uint64]


def first_copies(wording: Wording, groups: Ints, is_repost: Bools) -> Ints:
    """For each post, the one that stands for all its copies: the first that isn't a repost, if any.

    Posts of different `groups` are never copies. Links, handles, case and punctuation don't count.
    """
    posts, random = len(groups), np.random.default_rng(0)

    def hashes(count: int) -> Hashes:
        return random.integers(0, 2**64, count, np.uint64)

    of_group, of_word = hashes(int(groups.max()) + 1), hashes(len(wording.words))
    of_place = hashes(OPENING_WORDS) | np.uint64(1)
    is_counted = np.array([*(not is_handle(word) for word in wording.words), False])
    shelves: list[list[tuple[Hashes, Ints]]] = [[] for _ in range(SHELVES)]
    for post, word, _ in wording.in_batches(np.arange(posts)):
        counted = is_counted[word]
        worded, post = np.unique(post[counted], return_inverse=True)
        keys, owners = _keys(post, word[counted], of_group[groups[worded]], of_word, of_place)
        for number, shelf in enumerate(shelves):
            is_here = keys % SHELVES == number
            shelf.append((keys[is_here], worded[owners[is_here]]))

    links = np.hstack([_sharing_a_key(*map(np.concatenate, zip(*shelf, strict=True))) for shelf in shelves])
    graph = sparse.coo_array((np.ones(links.shape[1], bool), tuple(links)), (posts, posts))
    _, family = connected_components(graph, False)
    preferred = np.argsort(is_repost, kind="stable")
    first: Ints = preferred[np.unique(family[preferred], return_index=True)[1]][family]
    return first


def _keys(post: Ints, word: Ints, of_post: Hashes, of_word: Hashes, of_place: Hashes) -> tuple[Hashes, Ints]:
    """The hashes that a copy would share one of, and the post of each. Every post has a word."""

    def sums(post: Ints, values: Hashes) -> Hashes:
        totals = of_post.copy()
        np.add.at(totals, post, values)
        return totals

    posts = np.arange(len(of_post))
    place = np.arange(len(post)) - post.searchsorted(posts)[post]
    opens = place < OPENING_WORDS
    openings = sums(post[opens], of_word[word[opens]] * of_place[place[opens]])

    width = max(len(of_word), 1)
    pairs = np.sort(post * width + word)
    post, word = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], width)
    whole = sums(post, of_word[word])
    is_long = np.bincount(post, minlength=len(posts)) >= FEWEST_WORDS_TO_VARY
    varies = is_long[post]
    keys = np.concatenate([openings, whole[is_long], (whole[post] - of_word[word])[varies]])
    return keys, np.concatenate([posts, posts[is_long], post[varies]])


def _sharing_a_key(keys: Hashes, owners: Ints) -> Ints:
    order = np.argsort(keys)
    same = (np.diff(keys[order]) == 0).nonzero()[0]
    return np.stack([owners[order[same]], owners[order[same + 1]]])
