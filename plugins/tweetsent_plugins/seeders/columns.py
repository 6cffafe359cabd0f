"""Seeders that read a post's other columns: its author, or the user's own label."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from tweetsent.plugin import NEUTRAL, UNLABELLED, Floats, Posts, Seeder, one_hot


def _handle(author: str) -> str:
    return author.strip().lstrip("@").lower()


@dataclass
class AccountSeeder(Seeder):
    """Posts by the pack's news outlets, and by `accounts`, are neutral. It needs an author column."""

    accounts: list[str] = field(default_factory=list)
    use_pack: bool = True

    def vote(self, posts: Posts) -> Floats:
        listed = posts.batch.language.tables.news_accounts if self.use_pack else {}
        neutral = {*listed, *map(_handle, self.accounts)} - {""}
        return one_hot(np.array([NEUTRAL if _handle(a) in neutral else UNLABELLED for a in posts.authors]))


@dataclass
class LabelSeeder(Seeder):
    """The user's own labels: a label column in the pool, or a file of labelled posts."""

    reads_labels: ClassVar[bool] = True
    sentiment_only: ClassVar[bool] = False

    def vote(self, posts: Posts) -> Floats:
        return one_hot(posts.labels, posts.label_set)
