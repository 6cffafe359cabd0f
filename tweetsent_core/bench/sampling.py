"""Which posts are copies of each other, and folds and samples that respect the classes."""

import re
import unicodedata

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.labels import LABELS, LabelSet

_INCIDENTAL = re.compile(r"^\s*rt\b\s*(?=@)|https?://\S+|@\w+:?")


def copy_key(text: str) -> str:
    """The same for posts that differ only in case, spacing, links, mentions or a repost mark."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(_INCIDENTAL.sub(" ", folded).split() or folded.split())


def stratified_folds(
    rows: Ints, labels: Ints, groups: Ints, folds: int, seed: int, label_set: LabelSet = LABELS
) -> list[tuple[Ints, Ints]]:
    """The training and held-out rows of each fold. Rows of one group are never on both sides."""
    from sklearn.model_selection import StratifiedKFold

    # Folding one post of each group is as good as StratifiedGroupKFold here, and takes no time.
    _, first, group_of_row = np.unique(groups[rows], return_index=True, return_inverse=True)
    classes = labels[rows][first]
    for number in np.unique(labels[rows]):
        if (found := (classes == number).sum()) < folds:
            raise InputError(
                f"{folds} folds need at least {folds} different {label_set[number]} posts, and there are "
                f"{found}. Lower 'folds', give more posts, or leave the class out with 'classes'."
            )
    splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
    held_out = [np.isin(group_of_row, held) for _, held in splitter.split(classes, classes)]
    return [(rows[~held], rows[held]) for held in held_out]


def nested_sample(rows: Ints, labels: Ints, size: int, seed: int) -> Ints:
    """`size` rows with the classes' proportions. With one seed, a larger sample holds every smaller one."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    place = np.empty(len(rows))
    for number in np.unique(labels[rows]):
        members = labels[shuffled] == number
        place[members] = np.arange(members.sum()) / members.sum()
    return np.sort(shuffled[np.argsort(place, kind="stable")[:size]])
