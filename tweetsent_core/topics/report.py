"""The monitor's page. Alerts and charts are plain HTML; topics and posts are data for its script."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup
from pydantic import TypeAdapter

from tweetsent_core.arrays import Ints
from tweetsent_core.inputs import as_posted
from tweetsent_core.labels import LABELS, NEGATIVE, UNLABELLED
from tweetsent_core.model.explaining import Mark, sentiment_marks
from tweetsent_core.model.model import Model
from tweetsent_core.report.page import Axis, bars, render
from tweetsent_core.topics.bcubed import BCubed
from tweetsent_core.topics.findings import Findings
from tweetsent_core.topics.timeline import day
from tweetsent_core.topics.topics import Reading

# More than this would make the page slow to open. posts.csv has them all.
MOST_POSTS, MOST_CHARACTERS = 120_000, 25_000_000
# Finding where a post's sentiment words were written costs about as much as predicting it.
MOST_HIGHLIGHTED = 15_000
NO_ENTITY = "Other posts"
ENTITY_COLUMNS = 6
DATA_TAG = b'<script id="data" type="application/json">'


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
                    "trend": topic.trend if findings.comparison.has_previous else "",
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
                "plain": {
                    place: as_posted(feed.plain_texts[post])
                    for place, post in enumerate(listed.tolist())
                    if feed.plain_texts[post] != feed.texts[post]
                },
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


def render_report(findings: Findings, models: Mapping[str, Model], agreement: BCubed | None) -> bytes:
    reading, listing = findings.reading, Listing(findings, models)
    feed, timeline = reading.feed, reading.timeline
    by_size = sorted(
        enumerate(reading.posts_by_entity),
        key=lambda entity: (not findings.is_in_focus(feed.entities.names[entity[0]]), -len(entity[1])),
    )
    timed = feed.times[timeline.period >= 0] if timeline else None
    page = render(
        "topics",
        "monitor.html.jinja",
        reading=reading,
        findings=findings,
        theme_columns=_theme_columns(findings, [entity for entity, _ in by_size]),
        labels=LABELS,
        by_size=by_size,
        no_entity=NO_ENTITY,
        balance_of=lambda posts: LABELS.counted(reading.classes[posts]),
        over_time=partial(_over_time, reading),
        chart=partial(_chart, reading),
        listing=listing,
        copies=int((~reading.is_first).sum()),
        days=[] if timed is None else list(dict.fromkeys(day(t.item()) for t in (timed.min(), timed.max()))),
        untimed=0 if timed is None else len(feed) - len(timed),
        without_words=sum(
            len(rows)
            for code, rows in reading.predictions.answered_rows().items()
            if not models[code].analyzer.language.tables.lexicon
        ),
        agreement=agreement,
    )
    # The data goes in as bytes: as a string, one emoji would make it four times the size, in every copy.
    return page.encode().replace(DATA_TAG, DATA_TAG + listing.to_json())


def _theme_columns(findings: Findings, by_size: list[int]) -> list[dict[str, Any]]:
    """The largest entities, after the whole: all posts, or with a focus, that entity and all the others."""
    names, focus = findings.reading.feed.entities.names, findings.focus

    def column(name: str, entities: list[int]) -> dict[str, Any]:
        counts = findings.counts[:, entities].sum(axis=1)
        return {
            "name": name,
            "entity": entities[0] if len(entities) == 1 else "" if focus is None else None,
            "posts": counts.sum(axis=1).tolist(),
            "negative": counts[:, NEGATIVE].tolist(),
            "shares": (counts[:, NEGATIVE] / max(counts.sum(), 1)).tolist(),
        }

    others = [entity for entity in by_size if names[entity] != focus]
    columns = [column("All", by_size) if focus is None else column(focus, findings.entities_in_focus)]
    if focus is not None and len(others) > 1:
        columns.append(column("All others", others))
    if focus is not None or len(others) > 1:
        columns += [column(names[entity] or NO_ENTITY, [entity]) for entity in others[:ENTITY_COLUMNS]]
    return columns


def _over_time(reading: Reading, posts: Ints | list[int]) -> dict[str, list[int]]:
    """Negative posts come first: at the bottom of a chart, their heights can be compared."""
    assert reading.timeline
    rows, count = np.asarray(posts), reading.timeline.counts
    return {label: count(rows[reading.classes[rows] == n]).tolist() for n, label in enumerate(LABELS)}


def _chart(reading: Reading, posts: Ints, height: float) -> Markup:
    assert reading.timeline
    periods = Axis(0, len(reading.timeline.edges) - 1, reading.timeline.ticks())
    return bars(periods, _over_time(reading, posts), height)
