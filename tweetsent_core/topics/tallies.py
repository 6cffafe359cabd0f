"""Counts a period's complaints by theme, word and entity, in the form that later runs compare with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from pydantic import Field

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.labels import NEGATIVE, UNLABELLED
from tweetsent_core.text.mentions import name_key
from tweetsent_core.topics.aspects import Aspects, voices
from tweetsent_core.topics.feed import rows_by_number, short_hash
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.themes import Theme
from tweetsent_core.topics.topics import Reading

Number = Annotated[int, Field(ge=0, lt=2**53)]


@dataclass
class Tally:
    """One period's posts about one entity. The keys are hashes, since a word may be someone's name."""

    run: int
    """The period's first run, or 0 for posts that were counted again to have something to compare with."""
    days: Annotated[float, Field(gt=0, allow_inf_nan=False)]
    voices: Annotated[Number, Field(gt=0)]
    themes: dict[str, Number]
    """The complaints of every search that was counted, so one that is missing is unknown."""
    words: dict[str, Number] | None
    """The complaints that have each word, if words were counted. One that is missing had none."""
    has_risen: dict[str, bool] = field(default_factory=dict)
    """The searches and words that changed in this period. Their baseline goes back no further."""

    def add(self, other: "Tally") -> None:
        self.voices += other.voices
        self.themes = {key: n + other.themes[key] for key, n in self.themes.items() if key in other.themes}
        self.words = Counter(self.words) + Counter(other.words)


Tallies = dict[str, Tally]
Baseline = dict[str, list[Tally]]
"""By each entity's `name_key`, the latest period first."""


def key_of(search: str) -> str:
    return short_hash(" ".join(search.split())).decode()


class Period:
    """The complaints among some of a reading's posts. A *subject* numbers the themes, and then the words."""

    def __init__(
        self, reading: Reading, wording: Wording, themes: Sequence[Theme], aspects: Aspects, is_in: Bools
    ) -> None:
        self.reading, self.themes = reading, themes
        entities, classes = reading.feed.entities, reading.classes
        posts = (is_in & (classes != UNLABELLED)).nonzero()[0]
        self._voices = posts[voices(reading, posts, np.zeros_like(posts), classes[posts])]

        negative = posts[classes[posts] == NEGATIVE]
        owner, word, keyword = wording.tokens_of(negative)
        is_word = (keyword != NONE) & ~wording.is_handle[word]
        used, word = np.unique(word[is_word], return_inverse=True)
        self.words = [wording.words[number] for number in used.tolist()]
        self.keys = [*(key_of(theme.search) for theme in themes), *map(key_of, self.words)]

        rows = is_in[aspects.post] & (aspects.classes == NEGATIVE)
        post = np.append(aspects.post[rows], negative[owner[is_word]])
        subject = np.append(aspects.theme[rows], len(themes) + word)
        is_voice = voices(reading, post, subject, np.full(len(post), NEGATIVE))
        self.post: Ints = post[is_voice]
        self.subject: Ints = subject[is_voice]
        self.entity: Ints = entities.of_post[self.post]

    def tallies(self, days: float, is_counted: Bools, run: int = 0) -> Tallies:
        """For each entity with a voice that `is_counted`."""
        found, entities, first_word = {}, self.reading.feed.entities, len(self.themes)
        is_kept = is_counted[self.post]
        totals = np.bincount(entities.of_post[self._voices], is_counted[self._voices], len(entities.names))
        for entity, rows in enumerate(rows_by_number(self.entity, len(entities.names))):
            if totals[entity]:
                themes, words = dict.fromkeys(self.keys[:first_word], 0), dict[str, int]()
                subjects, counts = np.unique(self.subject[rows][is_kept[rows]], return_counts=True)
                for subject, count in zip(subjects.tolist(), counts.tolist(), strict=True):
                    (themes if subject < first_word else words)[self.keys[subject]] = count
                found[name_key(entities.names[entity])] = Tally(run, days, int(totals[entity]), themes, words)
        return found
