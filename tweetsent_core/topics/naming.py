"""Describes a topic by its own words: a name, keywords and typical posts."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints, Matrix, draw, ranges
from tweetsent_core.text.batch import redacted
from tweetsent_core.topics.grouping import Space
from tweetsent_core.topics.keywords import NONE, Wording

MOST_KEYWORDS, NAME_PARTS, TYPICAL_POSTS, MOST_POSTS_READ = 8, 3, 3, 150
PROFILE_KEYWORDS = 30
# A later part of a name is used at least this often, for each use of the first.
LEAST_SUPPORT = 0.12
# It is also this many times as common in the topic as outside it.
LEAST_LIFT = 2
# A keyword is shown in a phrase if this share of its uses are in that phrase.
PHRASE_SHARE = 0.4
# A post with fewer keywords than this says too little to be typical.
TELLING_KEYWORDS = 5
QUOTED_WORDS, QUOTED_LETTERS = 8, 60
UNQUOTED = re.compile(r"^\s*RT\b|\S*(?:@|://|www\.)\S*|&(?:amp|lt|gt);|[\"“”]")


class Description(NamedTuple):
    name: str
    keywords: list[str]
    typical: list[int]
    profile: dict[str, float]
    """The largest weights in the mean of its posts' vectors."""


def describe(
    space: Space, rows: Ints, wording: Wording, texts: Sequence[str], preference: Floats
) -> Description:
    """`rows` are the topic's in `space`. `preference` favours some of the feed's posts as typical."""
    held, lengths = _cells(space.present, rows)
    columns, at, uses = np.unique(space.present.indices[held], return_inverse=True, return_counts=True)
    # Keywords that the weighting ignores still name a topic that has no others.
    merit = uses * (space.weights[columns] + 1e-6) * uses / space.uses[columns]
    best = np.argsort(-merit, kind="stable")
    best = best[uses[best] >= min(2, uses.max())][:MOST_KEYWORDS]

    # A keyword that only one post has is next to no evidence that the post is typical.
    shared = np.add.reduceat(np.sqrt(merit * (uses - 0.99))[at], lengths.cumsum() - lengths)
    fit = shared / np.sqrt(np.maximum(lengths, TELLING_KEYWORDS)) * np.minimum(lengths / TELLING_KEYWORDS, 1)
    posts = space.posts[rows]
    typical = posts[np.argsort(-fit * preference[posts], kind="stable")[:TYPICAL_POSTS]]

    text = TopicText(wording, posts, space.keywords[columns])
    keywords = text.among(space.keywords[columns[best]].tolist())
    lift = uses / len(rows) / ((space.uses[columns] - uses + 0.1) / (len(space.posts) - len(rows) + 1))
    ordinary = set(space.keywords[columns[lift < LEAST_LIFT]].tolist())
    name = text.name(keywords[:1] + [k for k in keywords[1:] if k not in ordinary], keywords)
    spellings = [text.spelling(keyword) for keyword in keywords]
    name = name or _quoted(texts[typical[0]]) or ", ".join(spellings[:NAME_PARTS])
    return Description(name, spellings, typical.tolist(), _profile(space, rows, wording))


def _cells(matrix: Matrix, rows: Ints) -> tuple[Ints, Ints]:
    """Where the rows' values are, and how many each has. Slicing a sparse matrix is far slower."""
    lengths = matrix.indptr[rows + 1] - matrix.indptr[rows]
    return ranges(matrix.indptr[rows], lengths), lengths


def _profile(space: Space, rows: Ints, wording: Wording) -> dict[str, float]:
    held, _ = _cells(space.vectors, rows)
    columns, at = np.unique(space.vectors.indices[held], return_inverse=True)
    means = np.bincount(at, space.vectors.data[held]) / len(rows)
    # This is stored, and a word that only one post has may be a person's name or a booking code.
    is_shared = (space.uses[columns] > 1) | wording.is_subject[space.keywords[columns]]
    best = np.argsort(-means * is_shared, kind="stable")[: min(PROFILE_KEYWORDS, is_shared.sum())]
    words = [wording.keywords[keyword] for keyword in space.keywords[columns[best]].tolist()]
    return dict(zip(words, means[best].tolist(), strict=True))


def _quoted(text: str) -> str:
    """The opening of a post, without handles, links and private numbers."""
    words = UNQUOTED.sub(" ", redacted(text, "…")).split()
    opening = " ".join(words[:QUOTED_WORDS])[:QUOTED_LETTERS]
    return opening and f"“{opening}{'…' if opening != ' '.join(words) else ''}”"


class TopicText:
    """How some posts spell and combine the `usable` keywords."""

    def __init__(self, wording: Wording, posts: Ints, usable: Ints) -> None:
        self._wording = wording
        owner, word, keyword = wording.tokens_of(posts[draw(len(posts), MOST_POSTS_READ, 0)])
        # A gap follows each post, and another the last, so that a phrase can look two tokens past either end.
        words, keywords = np.full((2, len(owner) + owner[-1] + 2), NONE)
        places = np.arange(len(owner)) + owner
        words[places], keywords[places] = word, keyword
        is_usable = np.zeros(len(wording.keywords), bool)
        is_usable[usable] = True
        keywords[~is_usable[keywords]] = NONE
        self._words: list[int] = words.tolist()
        self._keywords: list[int] = keywords.tolist()
        self._may_end_phrase = (wording.is_worded[keywords] & (keywords != NONE)).tolist()
        self._places = cache(lambda wanted: (keywords == wanted).nonzero()[0].tolist())

    def among(self, keywords: list[int]) -> list[int]:
        """Those that the posts which were read hold."""
        return [keyword for keyword in keywords if self._places(keyword)]

    def spelling(self, keyword: int) -> str:
        return self._commonest([(place, place + 1) for place in self._places(keyword)])

    def name(self, keywords: list[int], spare: list[int]) -> str:
        """A name has a subject, if need be one of the `spare` keywords. Without any, it is empty."""
        parts, named, is_subject = list[str](), set[int](), self._wording.is_subject
        for keyword in [*keywords, *(keyword for keyword in spare if is_subject[keyword])]:
            has_subject = any(is_subject[each] for each in named)
            if has_subject and (len(parts) == NAME_PARTS or keyword not in keywords):
                break
            is_common = len(self._places(keyword)) >= LEAST_SUPPORT * len(self._places(keywords[0]))
            has_room = has_subject or is_subject[keyword] or len(parts) < NAME_PARTS - 1
            if keyword not in named and is_common and has_room and self.spelling(keyword)[0] != "@":
                spans = self._phrase(keyword, named)
                parts.append(self._commonest(spans))
                named.update(set(self._keywords[slice(*spans[0])]) - {NONE})
        name = ", ".join(parts) if any(is_subject[each] for each in named) else ""
        return name[:1].upper() + name[1:]

    def _phrase(self, keyword: int, named: set[int]) -> list[tuple[int, int]]:
        """Where the keyword stands in its usual phrase or, failing one, alone."""
        places = self._places(keyword)
        phrases: dict[tuple[int, ...], list[tuple[int, int]]] = {}
        for place in places if self._wording.is_worded[keyword] else ():
            for other in (place + 1, place - 1, place + 2, place - 2):
                if self._may_end_phrase[other] and self._keywords[other] != keyword:
                    start, end = (place, other + 1) if place < other else (other, place + 1)
                    keywords = tuple(self._keywords[start:end])
                    if self._words[start + 1] != NONE and named.isdisjoint(keywords):
                        phrases.setdefault(keywords, []).append((start, end))
        # Of two phrases that are about as common, the longer is the more complete.
        best = max(phrases.values(), key=lambda at: len(at) * (at[0][1] - at[0][0]) ** 0.3, default=[])
        is_usual = len(best) >= max(PHRASE_SHARE * len(places), min(2, len(places)))
        return best if is_usual else [(place, place + 1) for place in places]

    def _commonest(self, spans: list[tuple[int, int]]) -> str:
        words = Counter(tuple(self._words[start:end]) for start, end in spans).most_common(1)[0][0]
        return " ".join(self._wording.words[word] for word in words)
