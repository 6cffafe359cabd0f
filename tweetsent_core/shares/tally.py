"""Running totals for each group: all that is kept of the posts as they stream past."""

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.labels import UNLABELLED, LabelSet, one_hot
from tweetsent_core.model.results import Predictions


def traits(probabilities: Floats) -> Floats:
    """What a random sample should have in common with all posts: each probability, then the highest."""
    return np.column_stack([probabilities, probabilities.max(axis=1)])


class Tally:
    """Each array has a row for each group. Only `unanswered` counts the posts with no answer."""

    def __init__(self, label_set: LabelSet) -> None:
        self.unanswered = np.zeros(0, int)
        self.predicted = np.zeros((0, len(label_set)))
        self.trait_sums = np.zeros((0, len(label_set) + 1))
        self.trait_squares = np.zeros((0, len(label_set) + 1))

    @property
    def posts(self) -> Ints:
        counts: Ints = self.predicted.sum(axis=1).astype(int)
        return counts

    def add(self, groups: Ints, predictions: Predictions) -> Ints:
        """Returns, for each post, how many answered posts of its group came before it."""
        if (new := groups.max(initial=-1) + 1 - len(self.unanswered)) > 0:
            for name, totals in vars(self).items():
                setattr(self, name, np.concatenate([totals, np.zeros((new, *totals.shape[1:]), int)]))
        classes = predictions.classes
        np.add.at(self.unanswered, groups[classes == UNLABELLED], 1)
        rows = (classes != UNLABELLED).nonzero()[0]
        rows = rows[np.argsort(groups[rows], kind="stable")]
        places, groups = np.zeros(len(groups), int), groups[rows]
        places[rows] = self.posts[groups] + np.arange(len(rows)) - groups.searchsorted(groups)
        values = traits(predictions.probabilities[rows])
        np.add.at(self.predicted, groups, one_hot(classes[rows], predictions.label_set))
        np.add.at(self.trait_sums, groups, values)
        np.add.at(self.trait_squares, groups, values**2)
        return places
