"""Turns clusters into ranked topics: their facts, their priority, and a description in their own words."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints, Matrix, draw, ranges
from tweetsent_core.labels import NEGATIVE, POSITIVE
from tweetsent_core.model.results import Predictions
from tweetsent_core.progress import stage
from tweetsent_core.text.privacy import redacted
from tweetsent_core.topics.feed import Feed, rows_by_number
from tweetsent_core.topics.grouping import Space
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.steps import Priority, TopicFacts, Verdict
from tweetsent_core.topics.timeline import Timeline, make_timeline

# A post on its own is a topic only if it has spread this far.
REPOSTS_OF_A_LONE_TOPIC = 25

MOST_KEYWORDS, TYPICAL_POSTS, MOST_POSTS_READ = 8, 3, 150
PROFILE_KEYWORDS = 30
# A keyword that names a topic is this many times as common in it as outside it, unless it is the first.
LEAST_LIFT = 2
# A phrase is the name if it has this share of its keyword's uses. A theme's name must fit more of its posts.
TOPIC_PHRASE_SHARE, THEME_PHRASE_SHARE = 0.12, 0.5
# What each keyword counts for in a name, beside the one before it.
NEXT_KEYWORD = 0.6
# A post with fewer keywords than this says too little to be typical.
TELLING_KEYWORDS = 5
QUOTED_WORDS, QUOTED_LETTERS = 8, 60
UNQUOTED = re.compile(r"^\s*RT\b|\S*(?:@|://|www\.)\S*|&(?:amp|lt|gt);|[\"“”]")
Span = tuple[int, int]


@dataclass
class Topic:
    id: int
    """Its rank: 1 is the most urgent."""
    name: str
    entity: str
    priority: str
    """`alert` or `average`."""
    score: float
    reasons: list[str]
    keywords: list[str]
    facts: TopicFacts = field(repr=False)
    posts: list[int] = field(repr=False)
    """Places in the input, from 0. A post that several rows hold has the first one's."""
    typical: list[int] = field(repr=False)
    distinct_posts: int
    profile: dict[str, float] = field(repr=False)
    """Its keywords' weights, by which a later run knows it."""
    is_viral: bool = field(default=False, repr=False)
    key: str = ""
    """It lasts from run to run."""
    theme: str = ""
    trend: str = "steady"
    """`new` on a first run. Later, `new` or `growing` only if it stands for a change of that kind."""
    is_new_alert: bool = False
    """Whether this run is the one to raise it."""


@dataclass
class Reading:
    """The feed, with each post's sentiment and the post that stands for its copies."""

    feed: Feed
    predictions: Predictions
    first_copy: Ints

    @cached_property
    def classes(self) -> Ints:
        return self.predictions.classes

    @cached_property
    def timeline(self) -> Timeline | None:
        return make_timeline(self.feed.times, self.feed.zone)

    @cached_property
    def is_first(self) -> Bools:
        return np.asarray(self.first_copy == np.arange(len(self.feed)))

    @cached_property
    def spread(self) -> Floats:
        """The reposts of a post and its copies, on the first copy.

        A repost's row carries its original's count, and is itself one of those counted: they don't add up.
        """
        feed, size = self.feed, len(self.feed)
        claimed = np.zeros(size)
        np.maximum.at(claimed, self.first_copy, feed.reposts)
        counted = np.bincount(self.first_copy, feed.reposts * ~feed.is_repost, size)
        largest: Floats = np.max([claimed, counted, np.bincount(self.first_copy, feed.is_repost, size)], 0)
        return largest

    @cached_property
    def voice(self) -> Ints:
        """A number for each author, or each post without one. A repost has the voice of its original."""
        own, first_post = np.arange(len(self.feed)), dict[str, int]()
        for post, author in enumerate(self.feed.authors):
            if author and not self.feed.is_repost[post]:
                own[post] = first_post.setdefault(author.casefold(), post)
        return np.where(self.feed.is_repost, own[self.first_copy], own)

    @cached_property
    def posts_by_entity(self) -> list[Ints]:
        return rows_by_number(self.feed.entities.of_post, len(self.feed.entities.names))

    @cached_property
    def _volume_by_entity(self) -> list[Ints]:
        return [self.timeline.counts(posts) for posts in self.posts_by_entity] if self.timeline else []

    @cached_property
    def _negative_by_entity(self) -> list[int]:
        return [int((self.classes[posts] == NEGATIVE).sum()) for posts in self.posts_by_entity]

    def facts(self, posts: Ints) -> TopicFacts:
        entity, timeline = self.feed.entities.of_post[posts[0]], self.timeline
        negative = posts[self.classes[posts] == NEGATIVE]
        complaints = negative[np.unique(self.voice[negative], return_index=True)[1]]
        return TopicFacts(
            posts=len(posts),
            negative=len(negative),
            positive=int((self.classes[posts] == POSITIVE).sum()),
            voices=len(np.unique(self.voice[posts])),
            complaints=len(complaints),
            strength=float(self.predictions.probabilities[negative, NEGATIVE].mean()) if len(negative) else 0,
            reposts=int(self.spread[posts].sum()),
            negative_reposts=int(self.spread[negative].sum()),
            burst=timeline.burst(complaints, posts, self._volume_by_entity[entity]) if timeline else None,
            entity_posts=len(self.posts_by_entity[entity]),
            entity_negative=self._negative_by_entity[entity],
        )


def rank_topics(
    reading: Reading,
    cluster: Ints,
    spaces: Sequence[Space],
    wording: Wording,
    priority: Priority,
    known: Collection[int],
    rises: Mapping[int, str],
) -> list[Topic]:
    """The `known` clusters continue an earlier topic, so one post is enough for them.

    `rises` has the clusters that are alerts whatever the `priority` says, each with its reason.
    """
    entities = reading.feed.entities
    judged: list[tuple[Verdict, TopicFacts, Ints]] = []
    is_topic = (np.bincount(cluster + 1) > 1) | (
        np.bincount(cluster + 1, reading.spread) >= REPOSTS_OF_A_LONE_TOPIC
    )
    is_topic[[number + 1 for number in (*known, *rises)]] = True
    is_topic[NONE + 1] = False
    numbers = np.where(is_topic, is_topic.cumsum() - 1, NONE)[cluster + 1]
    for posts in rows_by_number(numbers, int(is_topic.sum())):
        facts = reading.facts(posts)
        verdict = priority.judge(facts)
        if rise := rises.get(cluster[posts[0]]):
            verdict = verdict._replace(is_alert=True, reasons=[rise.rstrip("."), *verdict.reasons])
        judged.append((verdict, facts, posts))
    judged.sort(key=lambda each: (not each[0].is_alert, -each[0].score, -each[1].posts, each[2][0]))

    # An alert is shown by its complaints; any other topic by its commonest sentiment.
    likelihood, topics = np.nan_to_num(reading.predictions.probabilities) + 0.01, []
    # Another entity's name says nothing of what a topic is about.
    is_name = np.isin(np.arange(len(wording.keywords)), [name for space in spaces for name in space.names])
    wording = replace(wording, is_subject=wording.is_subject & ~is_name)
    with stage("Naming topics", len(judged)) as advance:
        for rank, (verdict, facts, posts) in enumerate(judged, 1):
            entity, distinct = entities.of_post[posts[0]], posts[reading.is_first[posts]]
            tone = NEGATIVE if verdict.is_alert else np.bincount(reading.classes[posts]).argmax()
            space = spaces[entity]
            about = describe(
                space,
                space.posts.searchsorted(distinct),
                wording,
                reading.feed.plain_texts,
                likelihood[:, tone],
            )
            topics.append(
                Topic(
                    id=rank,
                    name=about.name,
                    entity=entities.names[entity],
                    priority="alert" if verdict.is_alert else "average",
                    score=float(verdict.score),
                    reasons=list(verdict.reasons),
                    keywords=about.keywords,
                    facts=facts,
                    posts=posts.tolist(),
                    typical=about.typical,
                    distinct_posts=len(distinct),
                    profile=about.profile,
                    is_viral=verdict.is_viral,
                )
            )
            advance(1)
    return topics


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
    name = text.name(keywords[:1] + [k for k in keywords[1:] if k not in ordinary], wording.is_subject)
    spellings = [text.spelling(keyword) for keyword in keywords]
    name = name or _quoted(texts[typical[0]]) or "".join(spellings[:1])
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
        self._may_name: list[bool] = ((keywords != NONE) & ~wording.is_handle[words]).tolist()
        self._places = cache(lambda wanted: (keywords == wanted).nonzero()[0].tolist())

    def among(self, keywords: list[int]) -> list[int]:
        """Those that the posts which were read hold."""
        return [keyword for keyword in keywords if self._places(keyword)]

    def spelling(self, keyword: int) -> str:
        return self._commonest([(place, place + 1) for place in self._places(keyword)])

    def name(self, keywords: list[int], is_subject: Bools, phrase_share: float = TOPIC_PHRASE_SHARE) -> str:
        """The word or phrase that the posts use most, of those with a subject. Without any, it is empty."""
        best, most = list[Span](), 0.0
        for rank, keyword in enumerate(keywords):
            for spans in self._phrases(keyword):
                start, end = spans[0]
                # Of two phrases that are about as common, the longer is the more complete.
                worth = phrase_share if end - start == 1 else (end - start - 1) ** 0.2
                worth *= NEXT_KEYWORD**rank * len(spans)
                if worth > most and any(k != NONE and is_subject[k] for k in self._keywords[start:end]):
                    best, most = spans, worth
        name = self._commonest(self._with_negator(best)) if best else ""
        return name[:1].upper() + name[1:]

    def _phrases(self, keyword: int) -> list[list[Span]]:
        """Where the keyword stands alone, and where in each phrase that is used again."""
        places = [place for place in self._places(keyword) if self._may_name[place]]
        phrases: dict[tuple[int, ...], list[Span]] = {}
        for place in places:
            for other in (place + 1, place - 1, place + 2, place - 2):
                if self._may_name[other] and self._keywords[other] != keyword:
                    start, end = (place, other + 1) if place < other else (other, place + 1)
                    if self._words[start + 1] != NONE:
                        phrases.setdefault(tuple(self._keywords[start:end]), []).append((start, end))
        usual = [spans for spans in phrases.values() if len(places) == 1 or self._is_repeated(spans)]
        return [[(place, place + 1) for place in places], *usual] if places else []

    def _is_repeated(self, spans: list[Span]) -> bool:
        """With the same word between: "seats are bad" doesn't repeat "seats and bad"."""
        return len({tuple(self._words[start + 1 : end - 1]) for start, end in spans}) < len(spans)

    def _with_negator(self, spans: list[Span]) -> list[Span]:
        """A name must not say "working" of posts that say "not working"."""
        negated = [
            (start - back, end)
            for start, end in spans
            for back in (1, 2)
            if self._words[start - back] in self._wording.negators and self._words[start - 1] != NONE
        ]
        return negated if 2 * len(negated) > len(spans) else spans

    def _commonest(self, spans: list[Span]) -> str:
        words = Counter(tuple(self._words[start:end]) for start, end in spans).most_common(1)[0][0]
        return " ".join(self._wording.words[word] for word in words)
