"""The topics and posts that the page's script lists, and the highlights of their sentiment words."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from tweetsent_core.arrays import Ints
from tweetsent_core.inputs import as_posted
from tweetsent_core.labels import LABELS, NEGATIVE, UNLABELLED
from tweetsent_core.model.evidence import Mark, sentiment_marks
from tweetsent_core.model.model import Model
from tweetsent_core.topics.findings import Findings

# More than this would make the page slow to open. posts.csv has them all.
MOST_POSTS, MOST_CHARACTERS = 120_000, 25_000_000
# Finding where a post's sentiment words were written costs about as much as predicting it.
MOST_HIGHLIGHTED = 15_000
NO_ENTITY = "Other posts"


class Listing:
    def __init__(self, findings: Findings, models: Mapping[str, Model]) -> None:
        self._findings, self._texts = findings, findings.reading.feed.texts
        ordered = _in_order(findings)
        lengths = [len(self._texts[post]) for post in ordered[:MOST_POSTS].tolist()]
        self.posts = ordered[: np.cumsum(lengths).searchsorted(MOST_CHARACTERS)]
        self.left_out = len(ordered) - len(self.posts)
        self.marks: dict[int, list[Mark]] = {}
        languages, highlighted = findings.reading.predictions.languages, self._seen_first().tolist()
        for code, model in models.items():
            if own := [post for post in highlighted if languages[post] == code]:
                batch = model.analyzer([self._texts[post] for post in own])
                self.marks.update(zip(own, sentiment_marks(batch), strict=True))

    def pieces(self, post: int) -> list[str | int]:
        """Plain text, then for each mark its sign, its text, and the plain text after it."""
        text, pieces, done = self._texts[post], list[str | int](), 0
        for start, end, sign in self.marks.get(post, ()):
            pieces += [as_posted(text[done:start]), sign, as_posted(text[start:end])]
            done = end
        return [*pieces, as_posted(text[done:])]

    def to_json(self) -> bytes:
        """With no `<`, so nothing in it can end its script element."""
        return TypeAdapter(dict[str, Any]).dump_json(self._data()).replace(b"<", b"\\u003c")

    def _seen_first(self) -> Ints:
        """The posts to highlight: every topic's first, then every topic's second, and so on."""
        topic = self._findings.topic_of_post[self.posts]
        order = np.argsort(topic, kind="stable")
        depth = np.arange(len(order)) - topic[order].searchsorted(topic[order])
        return self.posts[order[np.argsort(depth, kind="stable")[:MOST_HIGHLIGHTED]]]

    def _data(self) -> dict[str, Any]:
        """What monitor.js reads. Posts are in columns, which is smaller."""
        findings, listed, reading = self._findings, self.posts, self._findings.reading
        feed, entity = reading.feed, reading.feed.entities.of_post
        minutes = feed.times[listed].astype("datetime64[m]").astype(np.int64)
        return {
            "entities": [
                name or (NO_ENTITY if len(feed.entities.names) > 1 else "") for name in feed.entities.names
            ],
            "themes": [theme.name for theme in findings.themes],
            "focus": "" if findings.focus is None else next(iter(findings.entities_in_focus), ""),
            "topics": [
                {
                    "id": topic.id,
                    "name": topic.name,
                    "entity": int(entity[topic.posts[0]]),
                    "alert": topic.priority == "alert",
                    "theme": topic.theme,
                    "trend": topic.trend if findings.changes.has_previous else "",
                    "reasons": topic.reasons,
                    "keywords": topic.keywords,
                    "balance": list(LABELS.counted(reading.classes[topic.posts]).values()),
                }
                for topic in findings.topics
            ],
            "posts": {
                "pieces": [
                    self.pieces(post) if self.marks.get(post) else as_posted(feed.texts[post])
                    for post in listed.tolist()
                ],
                "topic": findings.topic_of_post[listed].tolist(),
                "entity": entity[listed].tolist(),
                "theme": findings.theme_of_post[listed].tolist(),
                "tone": reading.classes[listed].tolist(),
                "copies": np.bincount(reading.first_copy)[listed].tolist(),
                "reposts": reading.spread[listed].astype(int).tolist(),
                "author": [feed.authors[post] for post in listed.tolist()],
                "minute": np.where(np.isnat(feed.times[listed]), 0, minutes).tolist(),
                "zone": feed.zone,
            },
        }


def _in_order(findings: Findings) -> Ints:
    """The distinct posts. Typical ones lead, then each topic's most reposted and most negative."""
    reading, topic = findings.reading, findings.topic_of_post
    typical = np.array([post for each in findings.topics_in_focus for post in each.typical], int)
    is_other = reading.is_first & (reading.classes != UNLABELLED)
    is_other[typical] = False
    posts = is_other.nonzero()[0]
    rank = np.where(topic[posts] > 0, topic[posts], len(findings.topics) + 1)
    is_aside = ~np.isin(posts, findings.posts_in_focus)
    negativity = reading.predictions.probabilities[posts, NEGATIVE]
    return np.append(typical, posts[np.lexsort((-negativity, -reading.spread[posts], rank, is_aside))])
