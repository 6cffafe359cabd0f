"""The monitor's page. Alerts and charts are plain HTML; topics and posts are data that a script lists."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from tweetsent_core.arrays import Ints
from tweetsent_core.labels import LABELS, NEGATIVE, UNLABELLED
from tweetsent_core.model.evidence import Mark, sentiment_marks
from tweetsent_core.model.model import Model
from tweetsent_core.report.page import render
from tweetsent_core.topics.bcubed import BCubed
from tweetsent_core.topics.charts import sentiment_chart
from tweetsent_core.topics.timeline import day
from tweetsent_core.topics.topics import Reading, Topic

ALERT_CARDS, POSTS_ON_A_CARD, ENTITY_CARDS, ENTITY_ROWS, ALERTS_OF_AN_ENTITY = 10, 2, 6, 100, 3
# More than this would make the page slow to open. posts.csv has them all.
MOST_POSTS, MOST_CHARACTERS = 120_000, 25_000_000
NO_ENTITY = "Other posts"
# Platforms export these three characters escaped.
ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
ESCAPED = re.compile("|".join(ESCAPES))


@dataclass
class _Entity:
    number: int
    name: str
    posts: int
    balance: dict[str, int]
    alerts: list[Topic]
    chart: Markup | None


def render_report(
    topics: Sequence[Topic], reading: Reading, models: Mapping[str, Model], agreement: BCubed | None
) -> str:
    pool, timeline, everything = reading.pool, reading.timeline, np.arange(len(reading.pool))
    alerts = [topic for topic in topics if topic.priority == "alert"]
    topic_of_post = np.zeros(len(pool), int)
    for topic in topics:
        topic_of_post[topic.posts] = topic.id
    listed, distinct = _listed_posts(topics, reading, topic_of_post)
    marks = _marks(reading, models, listed)
    cards = [
        {
            "topic": topic,
            "balance": _balance(reading, np.array(topic.posts)),
            "trend": _trend(reading, np.array(topic.posts)),
            "posts": [
                (LABELS[reading.classes[post]], _pieces(pool.texts[post], marks[post]))
                for post in topic.typical[:POSTS_ON_A_CARD]
                if post in marks
            ],
        }
        for topic in alerts[:ALERT_CARDS]
    ]
    timed = pool.times[timeline.period >= 0] if timeline else None
    return render(
        "monitor.html.jinja",
        posts=len(pool),
        balance=_balance(reading, everything),
        topics=len(topics),
        in_topics=int((topic_of_post > 0).sum()),
        copies=int((~reading.is_first).sum()),
        unlisted=distinct - len(listed),
        alerts=len(alerts),
        cards=cards,
        entities=_entities(reading, alerts),
        entity_count=len(pool.entities.names),
        entity_cards=ENTITY_CARDS,
        alerts_of_an_entity=ALERTS_OF_AN_ENTITY,
        named=[name for name in pool.entities.names if name],
        timeline=timeline,
        days=[] if timed is None else list(dict.fromkeys(day(t.item()) for t in (timed.min(), timed.max()))),
        untimed=0 if timed is None else len(pool) - len(timed),
        charts=[
            sentiment_chart(timeline, everything, reading.classes, *size) for size in ((9.5, 2.4), (4, 2.2))
        ]
        if timeline
        else [],
        without_words=sum(
            len(rows)
            for code, rows in reading.predictions.answered_rows().items()
            if not models[code].analyzer.language.tables.lexicon
        ),
        unanswered=reading.predictions.unanswered,
        agreement=agreement,
        data=_in_script(_data(topics, reading, listed, topic_of_post, marks)),
    )


def _balance(reading: Reading, posts: Ints) -> dict[str, int]:
    counts = np.bincount(reading.classes[posts] + 1, minlength=len(LABELS) + 1)[1:]
    return dict(zip(LABELS, counts.tolist(), strict=True))


def _trend(reading: Reading, posts: Ints) -> list[int]:
    negative = posts[reading.classes[posts] == NEGATIVE]
    return reading.timeline.counts(negative).tolist() if reading.timeline else []


def _entities(reading: Reading, alerts: list[Topic]) -> list[_Entity]:
    names, posts, timeline = reading.pool.entities.names, reading.posts_by_entity, reading.timeline
    largest = sorted(range(len(names)), key=lambda entity: -len(posts[entity]))[:ENTITY_ROWS]
    return [
        _Entity(
            entity,
            names[entity] or NO_ENTITY,
            len(posts[entity]),
            _balance(reading, posts[entity]),
            [topic for topic in alerts if topic.entity == names[entity]],
            sentiment_chart(timeline, posts[entity], reading.classes, 3.6, 1.5)
            if timeline and place < ENTITY_CARDS
            else None,
        )
        for place, entity in enumerate(largest if len(names) > 1 else [])
    ]


def _listed_posts(topics: Sequence[Topic], reading: Reading, topic_of_post: Ints) -> tuple[list[int], int]:
    """The distinct posts that fit, and how many there are. Typical ones lead, then the most reposted."""
    typical = [post for topic in topics for post in topic.typical]
    posts = (reading.is_first & (reading.classes != UNLABELLED)).nonzero()[0]
    rank = np.where(topic_of_post[posts] > 0, topic_of_post[posts], len(topics) + 1)
    negativity = reading.predictions.probabilities[posts, NEGATIVE]
    ordered = list(
        dict.fromkeys(typical + posts[np.lexsort((-negativity, -reading.spread[posts], rank))].tolist())
    )
    characters = np.cumsum([len(reading.pool.texts[post]) for post in ordered])
    return ordered[: min(MOST_POSTS, int(characters.searchsorted(MOST_CHARACTERS)))], len(ordered)


def _marks(reading: Reading, models: Mapping[str, Model], posts: list[int]) -> dict[int, list[Mark]]:
    marks: dict[int, list[Mark]] = {}
    for code, model in models.items():
        own = [post for post in posts if reading.predictions.languages[post] == code]
        texts = [reading.pool.texts[post] for post in own]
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
    return ESCAPED.sub(lambda found: ESCAPES[found[0]], text) if "&" in text else text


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
    pool, entity = reading.pool, reading.pool.entities.of_post
    minutes = pool.times[listed].astype("datetime64[m]").astype(np.int64)
    return {
        "entities": [
            name or (NO_ENTITY if len(pool.entities.names) > 1 else "") for name in pool.entities.names
        ],
        "topics": [
            {
                "id": topic.id,
                "name": topic.name,
                "entity": int(entity[topic.posts[0]]),
                "alert": topic.priority == "alert",
                "reasons": topic.reasons,
                "keywords": topic.keywords,
                "balance": list(_balance(reading, np.array(topic.posts)).values()),
            }
            for topic in topics
        ],
        "posts": {
            "pieces": [_pieces(pool.texts[post], marks[post]) for post in listed],
            "topic": topic_of_post[listed].tolist(),
            "entity": entity[listed].tolist(),
            "tone": reading.classes[listed].tolist(),
            "copies": np.bincount(reading.first_copy)[listed].tolist(),
            "reposts": reading.spread[listed].astype(int).tolist(),
            "author": [pool.authors[post] for post in listed],
            "minute": np.where(np.isnat(pool.times[listed]), 0, minutes).tolist(),
        },
    }
