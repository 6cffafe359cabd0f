"""Turns clusters into ranked topics: their facts, priority and description."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.labels import NEGATIVE, POSITIVE
from tweetsent_core.model.results import Predictions
from tweetsent_core.progress import stage
from tweetsent_core.topics.feed import Feed, rows_by_number
from tweetsent_core.topics.grouping import Space
from tweetsent_core.topics.keywords import NONE, Wording
from tweetsent_core.topics.naming import describe
from tweetsent_core.topics.steps import Priority, TopicFacts, Verdict
from tweetsent_core.topics.timeline import Timeline, make_timeline

# A post on its own is a topic only if it has spread this far.
REPOSTS_OF_A_LONE_TOPIC = 25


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
