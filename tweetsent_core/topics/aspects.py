"""Aspects: what each post says of each of its themes, and which posts count as voices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.io.arrays import string_array
from tweetsent_core.labels import LABELS
from tweetsent_core.text.copies import FEWEST_WORDS_IN_A_COPY, text_families
from tweetsent_core.topics.themes import Theme
from tweetsent_core.topics.topics import Reading


@dataclass
class Aspects:
    """Each field has a value for every post of the feed and theme that it is in, post after post."""

    post: Ints
    theme: Ints
    """A place in the run's themes."""
    classes: Ints
    """What the post says of that theme. Never UNLABELLED."""
    is_voice: Bools
    parts: list[str]
    """The part of the post's plain text that speaks of the theme, which may be all of it."""

    def __len__(self) -> int:
        return len(self.post)


def find_aspects(reading: Reading, themes: Sequence[Theme]) -> Aspects:
    post = np.array([post for theme in themes for post in theme.posts], int)
    theme = np.repeat(np.arange(len(themes)), [len(theme.posts) for theme in themes])
    order = np.argsort(post, kind="stable")
    post, theme = post[order], theme[order]
    classes, parts = reading.classes[post], [reading.feed.plain_texts[each] for each in post.tolist()]
    return Aspects(post, theme, classes, voices(reading, post, theme, classes), parts)


def voices(reading: Reading, post: Ints, theme: Ints, classes: Ints) -> Bools:
    """Of the posts with one theme, entity and label, copies count once, and so does each author."""
    feed = reading.feed
    cell = (theme * len(feed.entities.names) + feed.entities.of_post[post]) * len(LABELS) + classes
    kept = np.argsort(feed.is_repost[post], kind="stable")
    for source in (_originals(reading), reading.voice):
        kept = kept[np.sort(np.unique(cell[kept] * len(feed) + source[post[kept]], return_index=True)[1])]
    return np.bincount(kept, minlength=len(post)) > 0


def _originals(reading: Reading) -> Ints:
    """The post that each one copies. As in `shares`, many people write "very slow" for themselves."""
    feed, first = reading.feed, reading.first_copy
    is_short, copied = np.zeros(len(feed), bool), np.unique(first[~reading.is_first])
    if len(copied):
        words = text_families(string_array([feed.plain_texts[post] for post in copied.tolist()]))[1]
        is_short[copied] = words < FEWEST_WORDS_IN_A_COPY
    return np.where(is_short[first] & ~feed.is_repost, np.arange(len(feed)), first)
