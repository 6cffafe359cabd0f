"""What each word says about a post's class, as the cautious expanders reckon it."""

import numpy as np

from tweetsent.plugin import Floats, Matrix


def word_ratios(counts: Floats, smoothing: float) -> Floats:
    """Each word's log ratio of P(word | class) to P(word), or 0 for a class with no posts.

    A word counts as seen `smoothing` more times, spread evenly, so that rare words say little.
    """
    totals = counts.sum(axis=0)
    shares = (totals + 1e-9) / (totals + 1e-9).sum()
    smoothed = (counts / shares + smoothing) / (counts.sum(axis=1, keepdims=True) + smoothing)
    return np.where(totals > 0, np.log(smoothed), 0)


def word_excess(counts: Floats, posts: Floats, smoothing: float) -> Floats:
    """The share of each word's uses that are in each class, less that class's share of all posts.

    Unlike a log ratio it lies between -1 and 1, and a class with few posts moves it little.
    """
    uses = counts.sum(axis=1, keepdims=True)
    result: Floats = (counts - uses * posts / max(posts.sum(), 1e-9)) / (uses + smoothing)
    return result


def evidence(counts: Matrix, ratios: Floats) -> Floats:
    """A post's words are far from independent; dividing by the root of its length makes up for that."""
    result: Floats = counts @ ratios / np.sqrt(np.maximum(np.asarray(counts.sum(axis=1)), 1))
    return result
