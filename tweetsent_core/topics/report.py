"""The monitor's page. Alerts and charts are plain HTML; topics and posts are data that a script lists."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from tweetsent_core.arrays import Ints
from tweetsent_core.labels import LABELS, NEGATIVE, UNLABELLED
from tweetsent_core.model.evidence import Mark, sentiment_marks
from tweetsent_core.model.model import Model
from tweetsent_core.report.charts import Axis, bars
from tweetsent_core.report.page import render
from tweetsent_core.topics.bcubed import BCubed
from tweetsent_core.topics.timeline import day
from tweetsent_core.topics.topics import Reading, Topic

# More than this would make the page slow to open. posts.csv has them all.
MOST_POSTS, MOST_CHARACTERS = 120_000, 25_000_000
NO_ENTITY = "Other posts"


def render_report(
    topics: Sequence[Topic], reading: Reading, models: Mapping[str, Model], agreement: BCubed | None
) -> str:
    feed, timeline = reading.feed, reading.timeline
    topic_of_post = np.zeros(len(feed), int)
    for topic in topics:
        topic_of_post[topic.posts] = topic.id
    listed, distinct = _listed_posts(topics, reading, topic_of_post)
    marks = _marks(reading, models, listed)
    timed = feed.times[timeline.period >= 0] if timeline else None
    return render(
        "topics",
        "monitor.html.jinja",
        reading=reading,
        topics=topics,
        labels=LABELS,
        everything=np.arange(len(feed)),
        by_size=sorted(enumerate(reading.posts_by_entity), key=lambda entity: -len(entity[1])),
        no_entity=NO_ENTITY,
        balance_of=lambda posts: LABELS.counted(reading.classes[posts]),
        over_time=partial(_over_time, reading),
        chart=partial(_chart, reading),
        marks=marks,
        pieces_of=lambda post: _pieces(feed.texts[post], marks[post]),
        copies=int((~reading.is_first).sum()),
        unlisted=distinct - len(listed),
        days=[] if timed is None else list(dict.fromkeys(day(t.item()) for t in (timed.min(), timed.max()))),
        untimed=0 if timed is None else len(feed) - len(timed),
        without_words=sum(
            len(rows)
            for code, rows in reading.predictions.answered_rows().items()
            if not models[code].analyzer.language.tables.lexicon
        ),
        agreement=agreement,
        data=_in_script(_data(topics, reading, listed, topic_of_post, marks)),
    )


def _over_time(reading: Reading, posts: Ints | list[int]) -> dict[str, list[int]]:
    """Negative posts come first: at the bottom of a chart, their heights can be compared."""
    assert reading.timeline
    rows, count = np.asarray(posts), reading.timeline.counts
    return {label: count(rows[reading.classes[rows] == n]).tolist() for n, label in enumerate(LABELS)}


def _chart(reading: Reading, posts: Ints, height: float) -> Markup:
    assert reading.timeline
    periods = Axis(0, len(reading.timeline.edges) - 1, reading.timeline.ticks())
    return bars(periods, _over_time(reading, posts), height)


def _listed_posts(topics: Sequence[Topic], reading: Reading, topic_of_post: Ints) -> tuple[list[int], int]:
    """The distinct posts that fit, and how many there are. Typical ones lead, then the most reposted."""
    typical = [post for topic in topics for post in topic.typical]
    posts = (reading.is_first & (reading.classes != UNLABELLED)).nonzero()[0]
    rank = np.where(topic_of_post[posts] > 0, topic_of_post[posts], len(topics) + 1)
    negativity = reading.predictions.probabilities[posts, NEGATIVE]
    ordered = list(
        dict.fromkeys(typical + posts[np.lexsort((-negativity, -reading.spread[posts], rank))].tolist())
    )
    characters = np.cumsum([len(reading.feed.texts[post]) for post in ordered])
    return ordered[: min(MOST_POSTS, int(characters.searchsorted(MOST_CHARACTERS)))], len(ordered)


def _marks(reading: Reading, models: Mapping[str, Model], posts: list[int]) -> dict[int, list[Mark]]:
    marks: dict[int, list[Mark]] = {}
    for code, model in models.items():
        own = [post for post in posts if reading.predictions.languages[post] == code]
        texts = [reading.feed.texts[post] for post in own]
        marks.update(zip(own, sentiment_marks(model.analyzer(texts)), strict=True))
    return marks


def _pieces(text: str, marks: list[Mark]) -> list[str | int]:
    """Plain text, then for each mark its sign, its text, and the plain text after it."""
    pieces: list[str | int] = []
    done = 0
    for start, end, sign in marks:
        pieces += [_unescaped(text[done:start]), sign, _unescaped(text[start:end])]
        done = end
    return [*pieces, _unescaped(text[done:])]


def _unescaped(text: str) -> str:
    """Platforms export these three characters escaped."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _in_script(data: dict[str, Any]) -> Markup:
    """JSON with no `<`, so nothing in it can end its script element. Jinja's `tojson` is much larger."""
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def _data(
    topics: Sequence[Topic],
    reading: Reading,
    listed: list[int],
    topic_of_post: Ints,
    marks: dict[int, list[Mark]],
) -> dict[str, Any]:
    """What monitor.js reads. Posts are in columns, which is smaller."""
    feed, entity = reading.feed, reading.feed.entities.of_post
    minutes = feed.times[listed].astype("datetime64[m]").astype(np.int64)
    return {
        "entities": [
            name or (NO_ENTITY if len(feed.entities.names) > 1 else "") for name in feed.entities.names
        ],
        "topics": [
            {
                "id": topic.id,
                "name": topic.name,
                "entity": int(entity[topic.posts[0]]),
                "alert": topic.priority == "alert",
                "reasons": topic.reasons,
                "keywords": topic.keywords,
                "balance": list(LABELS.counted(reading.classes[topic.posts]).values()),
            }
            for topic in topics
        ],
        "posts": {
            "pieces": [_pieces(feed.texts[post], marks[post]) for post in listed],
            "topic": topic_of_post[listed].tolist(),
            "entity": entity[listed].tolist(),
            "tone": reading.classes[listed].tolist(),
            "copies": np.bincount(reading.first_copy)[listed].tolist(),
            "reposts": reading.spread[listed].astype(int).tolist(),
            "author": [feed.authors[post] for post in listed],
            "minute": np.where(np.isnat(feed.times[listed]), 0, minutes).tolist(),
        },
    }
