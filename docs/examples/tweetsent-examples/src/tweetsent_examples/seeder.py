from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tweetsent.plugin import Floats, Posts, Seeder


@dataclass
class ClassHashtags(Seeder):
    """Labels a post that has exactly one class's name as a hashtag, such as #joy."""

    sentiment_only: ClassVar[bool] = False

    def vote(self, posts: Posts) -> Floats:
        tags = [f"#{label.lower()}" for label in posts.label_set]
        found = np.array([[tag in text.lower().split() for tag in tags] for text in posts.batch.texts], float)
        return found * (found.sum(axis=1, keepdims=True) == 1)
