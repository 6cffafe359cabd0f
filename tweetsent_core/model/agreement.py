"""Turns several labels of one post into a soft label, and measures how well the annotators agree."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.labels import UNLABELLED, LabelSet

# Too small to teach anything. It keeps a learner that takes one class from always taking the first.
TIE_BREAK = 1e-5


@dataclass
class Agreement:
    """Of the `posts` with several labels, the `disputed` have different ones, and the `tied` no commonest."""

    posts: int
    disputed: int
    tied: int
    alpha: float | None
    """Krippendorff's, for nominal labels. None for one post, or if all those labels are the same."""

    def __str__(self) -> str:
        alpha = "" if self.alpha is None else f" Krippendorff's alpha over them is {self.alpha:.3f}."
        ties = f" Tied, and so not used for testing: {self.tied:,}." * bool(self.tied)
        found = f"Posts with several labels, each counted once: {self.posts:,}."
        return f"{found}{alpha} With labels that differ: {self.disputed:,}.{ties}"


class Tally(NamedTuple):
    """Each array has a row for each post."""

    rows: Ints
    """The post's first row."""
    soft_labels: Floats
    """Each class's share of the post's labels."""
    labels: Ints
    """The commonest label; of tied ones, a random one."""
    is_tied: Bools
    agreement: Agreement | None

    @property
    def majority(self) -> Ints:
        return np.where(self.is_tied, UNLABELLED, self.labels).astype(self.labels.dtype)


def tally(
    votes: Ints, label_set: LabelSet, keys: Sequence[Hashable] | None = None, annotators: Sequence[str] = ()
) -> Tally:
    """`votes` has a column of class numbers for each annotator, or `annotators` names each row's.

    Rows with one key are one post. An annotator who repeats her label of a post is counted once.
    """
    keys, seen = range(len(votes)) if keys is None else keys, dict[Hashable, int]()
    first = [seen.setdefault(key, row) for row, key in enumerate(keys)]
    rows, post_of_row = np.unique(np.array(first, int), return_inverse=True)
    row_of, column = (votes != UNLABELLED).nonzero()
    posts, said = post_of_row[row_of], votes[row_of, column]
    if votes.shape[1] > 1 or any(annotators):
        names = [name or f"\n{row}" for row, name in enumerate(annotators)]
        voters = column if votes.shape[1] > 1 else np.unique(names, return_inverse=True)[1][row_of]
        posts, said, _ = np.unique(np.c_[posts, said, voters], axis=0).T
    counts, totals = np.zeros((len(rows), len(label_set))), np.bincount(posts, minlength=len(rows))
    np.add.at(counts, posts, label_set.has(said))
    soft = counts / totals.clip(1)[:, None]
    if label_set.several:
        is_tied = (soft == 0.5).any(axis=1)
    else:
        is_tied = (totals > 0) & ((soft == soft.max(axis=1, keepdims=True)).sum(axis=1) > 1)
    # In the order of their keys, so that the file's layout doesn't decide a tie.
    tied = sorted(is_tied.nonzero()[0], key=lambda post: str(keys[rows[post]]))
    soft[tied] *= 1 + np.random.default_rng(0).uniform(-TIE_BREAK, TIE_BREAK, soft[tied].shape)
    labels = np.where(totals > 0, label_set.most_likely(soft), UNLABELLED).astype(votes.dtype)
    paired = totals[posts] > 1
    agreement = _agreement(posts[paired], said[paired], int(is_tied.sum())) if paired.any() else None
    return Tally(rows, soft.astype(np.float32), labels, is_tied, agreement)


def _agreement(posts: Ints, said: Ints, tied: int) -> Agreement:
    """Alpha is 1 less the ratio of unlike pairs within posts to those that chance would give."""
    _, posts, totals = np.unique(posts, return_inverse=True, return_counts=True)
    pairs, alike = np.unique(np.c_[posts, said], axis=0, return_counts=True)
    unlike = totals**2 - np.bincount(pairs[:, 0], alike**2)
    by_chance = (len(said) ** 2 - (np.unique(said, return_counts=True)[1] ** 2).sum()) / (len(said) - 1)
    alpha = float(1 - (unlike / (totals - 1)).sum() / by_chance) if by_chance and len(totals) > 1 else None
    return Agreement(len(totals), int((unlike > 0).sum()), tied, alpha)
