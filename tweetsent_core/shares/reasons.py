"""The words and topics behind a difference between two groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.shares.estimator import Z
from tweetsent_core.shares.groups import group_key

TOPIC_COLUMNS = ("theme", "topic_name", "topic")
MOST_REASONS = 8
# In standard errors. Among many words or topics, some differ by two through chance alone.
LEAST_SURPRISE = 3


class Sample(NamedTuple):
    """Posts drawn at random from the two groups."""

    texts: list[str]
    languages: list[str]
    classes: Ints
    is_second: Bools
    clusters: Ints
    """Copies share a number."""
    topics: list[str] | None


class Terms(NamedTuple):
    """Words or topics. Post `posts[n]` of a sample has the term `names[terms[n]]`."""

    names: Sequence[str]
    posts: Ints
    terms: Ints

    @classmethod
    def one_each(cls, names: Sequence[str]) -> "Terms":
        """From a name, or "", for each post."""
        keys, first, terms = np.unique(
            np.array(list(map(group_key, names)), object), return_index=True, return_inverse=True
        )
        posts = (keys[terms] != "").nonzero()[0]
        return cls([names[post].strip() for post in first.tolist()], posts, terms[posts])


class Reason(NamedTuple):
    """The share of each group's posts that have both this word or topic and, by the model, the label."""

    name: str
    first: float
    second: float
    margin: float
    """Of the difference, at 95%."""
    part: float
    """The difference, as a fraction of the label's own."""


def reasons(sample: Sample, terms: Terms, label: int, difference: float, must_lean: bool) -> list[Reason]:
    """Those that moved clearly, and the same way as the label's `difference`, the largest first.

    With `must_lean`, a term must go with the label: one that merely marks a group, like its name, doesn't.
    """
    posts, held = np.unique(np.stack([terms.posts, terms.terms]), axis=1)
    sides, has_label = (~sample.is_second, sample.is_second), sample.classes == label

    def uses(among: Bools) -> Floats:
        return np.bincount(held[among[posts]], minlength=len(terms.names)).astype(float)

    sizes = [side.sum() for side in sides]
    first, second = (uses(side & has_label) / side.sum() for side in sides)
    # After an audit, the model's labels may show only a little of the difference, and explain no more.
    by_model = has_label[sides[1]].mean() - has_label[sides[0]].mean()
    whole = max(difference, by_model) if difference > 0 else min(difference, by_model)
    both = (first * sizes[0] + second * sizes[1]) / sum(sizes)
    # A term that comes from the copies of one post is one voice.
    (_, term), copies = np.unique(
        np.stack([sample.clusters[posts], held])[:, has_label[posts]], axis=1, return_counts=True
    )
    design_effect = np.bincount(term, copies**2, len(terms.names)) / uses(has_label).clip(1)
    error = np.sqrt(design_effect * both * (1 - both) * (1 / sizes[0] + 1 / sizes[1]))
    part = (second - first) / whole
    is_reason = (part > 0) & (np.abs(second - first) > LEAST_SURPRISE * error)
    if must_lean:
        higher = sides[difference > 0]
        usual, everywhere = has_label[higher].mean(), uses(higher)
        lean = uses(higher & has_label) - usual * everywhere
        is_reason &= lean >= np.sqrt(everywhere * usual * (1 - usual))
    best = [term for term in np.argsort(-part, kind="stable").tolist() if is_reason[term]][:MOST_REASONS]
    figures = np.column_stack([first, second, Z * error, part])
    return [Reason(terms.names[term], *figures[term].tolist()) for term in best]
