"""Describes a topic by its own words: a name, keywords and typical posts."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints, draw
from tweetsent_core.topics.grouping import Space
from tweetsent_core.topics.keywords import NONE, Wording, is_handle

MOST_KEYWORDS, NAME_PARTS, TYPICAL_POSTS, MOST_POSTS_READ = 8, 3, 3, 300
# A later part of a name is used at least this often, for each use of the first.
LEAST_SUPPORT = 0.12
# It is also this many times as common in the topic as outside it.
LEAST_LIFT = 2
# A keyword is shown in a phrase if this share of its uses are in that phrase.
PHRASE_SHARE = 0.4
# A post with fewer keywords than this says too little to be typical.
TELLING_KEYWORDS = 5


class Description(NamedTuple):
    name: str
    keywords: list[str]
    typical: list[int]


def describe(space: Space, rows: Ints, wording: Wording, preference: Floats) -> Description:
    """`rows` are the topic's in `space`. `preference` favours some of the feed's posts as typical."""
    present = space.present[rows]
    columns, at, uses = np.unique(present.indices, return_inverse=True, return_counts=True)
    # Keywords that the weighting ignores still name a topic that has no others.
    merit = uses * (space.weights[columns] + 1e-6) * uses / space.uses[columns]
    best = np.argsort(-merit, kind="stable")
    best = best[uses[best] >= min(2, uses.max())][:MOST_KEYWORDS]

    lengths = np.diff(present.indptr)
    # A keyword that only one post has is next to no evidence that the post is typical.
    shared = np.add.reduceat(np.sqrt(merit * (uses - 0.99))[at], present.indptr[:-1])
    fit = shared / np.sqrt(np.maximum(lengths, TELLING_KEYWORDS)) * np.minimum(lengths / TELLING_KEYWORDS, 1)
    posts = space.posts[rows]
    typical = posts[np.argsort(-fit * preference[posts], kind="stable")[:TYPICAL_POSTS]]

    tokens, _ = wording.tokens_of(posts[draw(len(posts), MOST_POSTS_READ, 0)])
    text = _TopicText(wording, tokens, set(space.keywords[columns].tolist()))
    keywords = [keyword for keyword in space.keywords[columns[best]].tolist() if keyword in text.places]
    lift = uses / len(rows) / ((space.uses[columns] - uses + 0.1) / (len(space.posts) - len(rows) + 1))
    ordinary = set(space.keywords[columns[lift < LEAST_LIFT]].tolist())
    spellings = [text.spelling(keyword) for keyword in keywords]
    return Description(
        text.name(keywords[:1] + [k for k in keywords[1:] if k not in ordinary]), spellings, typical.tolist()
    )


class _TopicText:
    def __init__(self, wording: Wording, tokens: Ints, usable: set[int]) -> None:
        self._spellings = wording.words
        # The padding lets a phrase look two tokens past either end.
        self._words = [*wording.word[tokens].tolist(), NONE, NONE]
        self._keywords = [k if k in usable else NONE for k in wording.keyword[tokens].tolist()] + [NONE] * 2
        self.places: dict[int, list[int]] = {}
        for place, keyword in enumerate(self._keywords):
            self.places.setdefault(keyword, []).append(place)

    def spelling(self, keyword: int) -> str:
        return self._commonest([(place, place + 1) for place in self.places[keyword]])

    def name(self, keywords: list[int]) -> str:
        parts, named = list[str](), {NONE}
        for keyword in keywords:
            is_common = len(self.places[keyword]) >= LEAST_SUPPORT * len(self.places[keywords[0]])
            is_aside = bool(parts) and is_handle(self.spelling(keyword))
            if keyword not in named and is_common and not is_aside and len(parts) < NAME_PARTS:
                spans = self._phrase(keyword, named - {NONE})
                parts.append(self._commonest(spans))
                named.update(self._keywords[slice(*spans[0])])
        name = ", ".join(parts)
        return name[:1].upper() + name[1:]

    def _phrase(self, keyword: int, named: set[int]) -> list[tuple[int, int]]:
        """Where the keyword stands in its usual phrase or, failing one, alone."""
        places = self.places[keyword]
        phrases: dict[tuple[int, ...], list[tuple[int, int]]] = {}
        for place in places:
            for start, end in (
                (place, place + 2), (place - 1, place + 1), (place, place + 3), (place - 2, place + 1),
            ):  # fmt: skip
                keywords = self._keywords[max(start, 0) : end]
                is_whole = start >= 0 and NONE not in (keywords[0], keywords[-1], *self._words[start:end])
                if is_whole and keywords[0] != keywords[-1] and named.isdisjoint(keywords):
                    phrases.setdefault(tuple(keywords), []).append((start, end))
        # Of two phrases that are about as common, the longer is the more complete.
        best = max(phrases.values(), key=lambda at: len(at) * (at[0][1] - at[0][0]) ** 0.3, default=[])
        is_usual = len(best) >= max(PHRASE_SHARE * len(places), min(2, len(places)))
        return best if is_usual else [(place, place + 1) for place in places]

    def _commonest(self, spans: list[tuple[int, int]]) -> str:
        words = Counter(tuple(self._words[start:end]) for start, end in spans).most_common(1)[0][0]
        return " ".join(self._spellings[word] for word in words)
