"""A run's topics and themes, the views of them that the page needs, and `summary.json`."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.labels import LABELS, NEGATIVE, UNLABELLED
from tweetsent_core.topics.aspects import Aspects, voices
from tweetsent_core.topics.changes import Change
from tweetsent_core.topics.history import Comparison
from tweetsent_core.topics.themes import Theme, theme_of_posts, urgency_order
from tweetsent_core.topics.topics import Reading, Topic

MOST_ACTIONS = 10
FORMAT_VERSION = 1


class Action(NamedTuple):
    """A thing to act on: the alerts of one theme, or one that has no theme."""

    name: str
    alerts: list[Topic]


@dataclass
class Findings:
    """Topics and themes here number the feed's posts, not the input's rows."""

    reading: Reading
    topics: list[Topic]
    themes: list[Theme]
    aspects: Aspects
    comparison: Comparison
    focus: str | None

    def is_in_focus(self, entity: str) -> bool:
        return self.focus in (None, entity)

    @cached_property
    def entities_in_focus(self) -> list[int]:
        return [
            number for number, name in enumerate(self.reading.feed.entities.names) if self.is_in_focus(name)
        ]

    @cached_property
    def posts_in_focus(self) -> Ints:
        return np.isin(self.reading.feed.entities.of_post, self.entities_in_focus).nonzero()[0]

    @cached_property
    def topics_in_focus(self) -> list[Topic]:
        return [topic for topic in self.topics if self.is_in_focus(topic.entity)]

    @cached_property
    def changes(self) -> list[Change]:
        """New alerts lead. With a focus, only that entity's own."""
        return [change for change in self.comparison.changes if self.focus in (None, change.entity)]

    @cached_property
    def alerts(self) -> list[Topic]:
        return [topic for topic in self.topics_in_focus if topic.priority == "alert"]

    @cached_property
    def actions(self) -> list[Action]:
        """Those with an alert that was not raised before come first, and then the most urgent."""
        groups: dict[str | int, list[Topic]] = {}
        for topic in sorted(self.alerts, key=lambda topic: not topic.is_new_alert):
            groups.setdefault(topic.theme or topic.id, []).append(topic)
        found = [Action(each[0].theme if len(each) > 1 else each[0].name, each) for each in groups.values()]
        return found[:MOST_ACTIONS]

    @cached_property
    def topic_of_post(self) -> Ints:
        """Each post's topic's id, or 0."""
        ids = np.zeros(len(self.reading.feed), int)
        for topic in self.topics:
            ids[topic.posts] = topic.id
        return ids

    @cached_property
    def theme_of_post(self) -> Ints:
        return theme_of_posts(self.themes, len(self.reading.feed))

    @cached_property
    def totals(self) -> Ints:
        """Answered posts by entity and label: each once, whatever its themes, and copies too."""
        return np.array(
            [list(LABELS.counted(self.reading.classes[at]).values()) for at in self.reading.posts_by_entity]
        )

    @cached_property
    def counts(self) -> Ints:
        """Voices by theme, entity and label. The last row is of the posts in no theme."""
        return self._voices_and_copies[0]

    @cached_property
    def copies(self) -> Ints:
        """Like `counts`, for the posts that are no voice."""
        return self._voices_and_copies[1]

    @cached_property
    def counted(self) -> tuple[Ints, Ints, Ints, Bools]:
        """The aspects' post, theme, class and `is_voice`; then the posts in no theme, as one more theme."""
        reading, aspects = self.reading, self.aspects
        has_theme = np.bincount(aspects.post, minlength=len(reading.feed)) > 0
        rest = ((reading.classes != UNLABELLED) & ~has_theme).nonzero()[0]
        of_rest = rest, np.full(len(rest), len(self.themes)), reading.classes[rest]
        post, theme, classes = map(np.append, (aspects.post, aspects.theme, aspects.classes), of_rest)
        return post, theme, classes, np.append(aspects.is_voice, voices(reading, *of_rest))

    @cached_property
    def is_complaint(self) -> Bools:
        """Which of `counted` are complaints about the entities in focus."""
        post, _, classes, is_voice = self.counted
        found: Bools = (classes == NEGATIVE) & is_voice & np.isin(post, self.posts_in_focus)
        return found

    @cached_property
    def _voices_and_copies(self) -> tuple[Ints, Ints]:
        (post, theme, classes, is_voice), entities = self.counted, self.reading.feed.entities
        counts = np.zeros((2, len(self.themes) + 1, len(entities.names), len(LABELS)), int)
        np.add.at(counts, (1 - is_voice, theme, entities.of_post[post], classes), 1)
        return counts[0], counts[1]

    @cached_property
    def theme_order(self) -> list[int]:
        """The most urgent first, for the entities in focus."""
        return self.by_urgency(self.entities_in_focus)

    def by_urgency(self, entities: list[int] | slice = slice(None)) -> list[int]:
        counts = self.counts[:-1, entities].sum(axis=1).tolist()
        return sorted(range(len(counts)), key=lambda at: urgency_order(sum(counts[at]), counts[at][NEGATIVE]))


def summary_of(findings: Findings) -> dict[str, Any]:
    """With a focus, all is about that entity but `run`, `new_posts`, `entities` and themes' trends."""
    reading, changes = findings.reading, findings.comparison
    trends = Counter(topic.trend for topic in findings.topics_in_focus)

    def counted(counts: Any) -> dict[str, int]:
        return {"posts": int(counts.sum()), **dict(zip(LABELS, counts.tolist(), strict=True))}

    in_focus = findings.counts[:, findings.entities_in_focus].sum(axis=1)
    return {
        "format": FORMAT_VERSION,
        "run": changes.run,
        "focus": findings.focus,
        **counted(findings.totals[findings.entities_in_focus].sum(axis=0)),
        "posts": len(findings.posts_in_focus),
        "new_posts": changes.new_posts,
        "new_alerts": sum(topic.is_new_alert for topic in findings.alerts),
        "alerts": [
            {
                "topic_key": topic.key,
                "topic_id": topic.id,
                "is_new": topic.is_new_alert,
                "name": topic.name,
                "entity": topic.entity,
                "theme": topic.theme,
                "trend": topic.trend,
                "posts": topic.facts.posts,
                "negative": topic.facts.negative,
                "reasons": topic.reasons,
            }
            for topic in findings.alerts
        ],
        "topics": {trend: trends[trend] for trend in ("new", "growing", "steady", "fading")},
        "changes": [change.summary() for change in findings.changes],
        "not_compared": changes.notices,
        "silent_topics": [
            {"topic_key": "", "name": change.theme, "entity": change.entity or ""}
            for change in findings.changes
            if change.direction == "stopped"
        ],
        "themes": [
            {"name": findings.themes[at].name, "trend": findings.themes[at].trend, **counted(in_focus[at])}
            | {"copies": int(findings.copies[at, findings.entities_in_focus].sum())}
            for at in findings.theme_order
        ],
        "entities": [
            {"name": name, **counted(counts)}
            for name, counts in zip(reading.feed.entities.names, findings.totals, strict=True)
        ],
    }
