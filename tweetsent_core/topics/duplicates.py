"""Folds a feed's copies into the post that stands for them."""

import numpy as np

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.text.copies import families
from tweetsent_core.topics.keywords import Wording, is_handle


def first_copies(wording: Wording, groups: Ints, is_repost: Bools) -> Ints:
    """For each post, the one that stands for all its copies: the first that isn't a repost, if any.

    Posts of different `groups` are never copies. Links, handles, case and punctuation don't count.
    """
    of_word = np.random.default_rng(1).integers(0, 2**64, len(wording.words), np.uint64)
    is_counted = np.array([*(not is_handle(word) for word in wording.words), False])
    batches = wording.in_batches(np.arange(len(groups)))
    family = families(((p[is_counted[w]], w[is_counted[w]], of_word) for p, w, _ in batches), groups)
    preferred = np.argsort(is_repost, kind="stable")
    first: Ints = preferred[np.unique(family[preferred], return_index=True)[1]][family]
    return first
