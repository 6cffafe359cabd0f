"""Seeders, and the base of those that label only their sample."""

import numpy as np

from tweetsent.plugin import Floats, Posts, Seeder


class SampleSeeder(Seeder):
    """Labels the posts that it was fitted on, and abstains on any other."""

    rows_: dict[str, int]
    """The row of each such post's text."""

    def keep_votes(self, probabilities: Floats) -> None:
        self.probabilities_: Floats = np.vstack([probabilities, np.zeros(probabilities.shape[1])])

    def vote(self, posts: Posts) -> Floats:
        return self.probabilities_[[self.rows_.get(text, -1) for text in posts.batch.texts]]
