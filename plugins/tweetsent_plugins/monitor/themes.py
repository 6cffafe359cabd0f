"""Finds themes from co-occurrence, so that synonyms meet though no post has both."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tweetsent.plugin import Count, Floats, Ints, Matrix, Range, Share, ThemeFinder, ThemeKeywords

# Words this alike are one subject, however much of the feed it takes up.
INSEPARABLE = 0.5


@dataclass
class WordGroups(ThemeFinder):
    """Groups the weightiest keywords by the words that they are used with."""

    most: Count = 14
    keywords: Annotated[int, Range(2, 2_000)] = 400
    threshold: Share = 0.15
    # A theme's largest share of all the keywords' weight. Without a limit, one swallows its neighbours.
    largest_share: Share = 0.25

    def themes(self, keywords: ThemeKeywords) -> Floats:
        uses, weights = keywords.present.sum(axis=0), keywords.weights
        merit = weights * np.sqrt(uses) * (uses > 1)
        used = np.argsort(-merit, kind="stable")[: min(self.keywords, np.count_nonzero(merit))]
        if not len(used):
            return np.zeros((0, len(weights)))
        likeness, mass = _likeness(keywords.present[:, used]), uses[used] * weights[used]
        group = self._groups(likeness, mass)
        sizes = np.bincount(group, mass)
        members = group == np.argsort(-sizes, kind="stable")[: min(self.most, np.count_nonzero(sizes)), None]
        nearness = (members * mass) @ likeness / (members @ mass)[:, None]
        # A word speaks for its theme if it is near the theme's other words, and near no other theme's.
        loyalty = nearness**2 / np.maximum((nearness**2).sum(axis=0), 1e-9)
        strengths = np.zeros((len(members), len(weights)), np.float32)
        strengths[:, used] = members * weights[used] * nearness * loyalty
        return strengths

    def _groups(self, likeness: Floats, mass: Floats) -> Ints:
        """Average linkage that passes over a merge whose result would be too large."""
        between, group = likeness.copy(), np.arange(len(mass))
        merge_weight, share = np.sqrt(mass), mass / mass.sum()
        np.fill_diagonal(between, -1)
        while True:
            kept, lost = divmod(int(between.argmax()), len(mass))
            if between[kept, lost] <= self.threshold:
                return group
            if share[kept] + share[lost] > self.largest_share and between[kept, lost] < INSEPARABLE:
                between[kept, lost] = between[lost, kept] = 0
                continue
            mean = (merge_weight[kept] * between[kept] + merge_weight[lost] * between[lost]) / (
                merge_weight[kept] + merge_weight[lost]
            )
            between[kept] = between[:, kept] = mean
            between[lost] = between[:, lost] = between[kept, kept] = -1
            merge_weight[kept] += merge_weight[lost]
            share[kept] += share[lost]
            group[group == lost] = kept


def _likeness(present: Matrix) -> Floats:
    together = (present.T @ present).toarray()
    uses = together.diagonal().copy()
    np.fill_diagonal(together, 0)
    # Chance goes by how many partners a word has, so that the words of long posts aren't all alike.
    partners = together.sum(axis=1)
    chance = np.outer(partners, partners) / max(partners.sum(), 1)
    excess = np.maximum(together - chance - np.sqrt(chance) / 2 - 0.5, 0)
    company = np.sqrt(excess / np.sqrt(np.outer(uses, uses)))
    # A word is part of its own company, which relates words that occur together as well as alike.
    np.fill_diagonal(company, np.maximum(company.max(axis=1), 1e-3))
    company /= np.linalg.norm(company, axis=1, keepdims=True)
    likeness: Floats = company @ company.T
    return likeness
