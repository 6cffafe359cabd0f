"""The monitor's page. Alerts and charts are plain HTML; topics and posts are data that a script lists."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from tweetsent_core.arrays import Ints
from tweetsent_core.labels import LABELS, NEGATIVE, UNLABELLED
from tweetsent_core.model.evidence import Mark, sentiment_marks
from tweetsent_core.model.model import POSTS_PER_BATCH, Model
from tweetsent_core.report.charts import Axis, bars
from tweetsent_core.report.page import render
from tweetsent_core.topics.bcubed import BCubed
from tweetsent_core.topics.findings import Findings
from tweetsent_core.topics.timeline import day
from tweetsent_core.topics.topics import Reading

# More than this would make the page slow to open. posts.csv has them all.
MOST_POSTS, MOST_CHARACTERS = 120_000, 25_000_000
ENTITY_COLUMNS = 6
NO_ENTITY = "Other posts"


def render_report(findings: Findings, models: Mapping[str, Model], agreement: BCubed | None) -> str:
    topics, reading = findings.topics, findings.reading
    feed, timeline = reading.feed, reading.timeline
    topic_of_post = np.zeros(len(feed), int)
    for topic in topics:
        topic_of_post[topic.posts] = topic.id
    listed, distinct = _listed_posts(findings, topic_of_post)
    by_size = sorted(
        enumerate(reading.posts_by_entity),
        key=lambda entity: (not findings.is_in_focus(feed.entities.names[entity[0]]), -len(entity[1])),
    )
    marks = _marks(reading, models, listed)
    timed = feed.times[timeline.period >= 0] if timeline else None
    return render(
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
        data=_in_script(_data(findings, listed, topic_of_post, marks)),
    )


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


def _listed_posts(findings: Findings, topic_of_post: Ints) -> tuple[list[int], int]:
    """The distinct posts that fit, and how many there are. Typical ones lead, then the most reposted."""
    topics, reading = findings.topics, findings.reading
    typical = [post for topic in findings.topics_in_focus for post in topic.typical]
    posts = (reading.is_first & (reading.classes != UNLABELLED)).nonzero()[0]
    rank = np.where(topic_of_post[posts] > 0, topic_of_post[posts], len(topics) + 1)
    is_aside = ~np.isin(posts, findings.posts_in_focus)
    negativity = reading.predictions.probabilities[posts, NEGATIVE]
    ordered = list(
        dict.fromkeys(
            typical + posts[np.lexsort((-negativity, -reading.spread[posts], rank, is_aside))].tolist()
        )
    )
    characters = np.cumsum([len(reading.feed.texts[post]) for post in ordered])
    return ordered[: min(MOST_POSTS, int(characters.searchsorted(MOST_CHARACTERS)))], len(ordered)


def _marks(reading: Reading, models: Mapping[str, Model], posts: list[int]) -> dict[int, list[Mark]]:
    marks: dict[int, list[Mark]] = {}
    for code, model in models.items():
        own = [post for post in posts if reading.predictions.languages[post] == code]
        for start in range(0, len(own), POSTS_PER_BATCH):
            part = own[start : start + POSTS_PER_BATCH]
            texts = [reading.feed.texts[post] for post in part]
            marks.update(zip(part, sentiment_marks(model.analyzer(texts)), strict=True))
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
    if "&" not in text:
        return text
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _in_script(data: dict[str, Any]) -> Markup:
    """JSON with no `<`, so nothing in it can end its script element. Jinja's `tojson` is much larger."""
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def _data(
    findings: Findings,
    listed: list[int],
    topic_of_post: Ints,
    marks: dict[int, list[Mark]],
) -> dict[str, Any]:
    """What monitor.js reads. Posts are in columns, which is smaller."""
    topics, reading = findings.topics, findings.reading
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
            for topic in topics
        ],
        "posts": {
            "pieces": [_pieces(feed.texts[post], marks[post]) for post in listed],
            "topic": topic_of_post[listed].tolist(),
            "entity": entity[listed].tolist(),
            "theme": findings.theme_of_post[listed].tolist(),
            "tone": reading.classes[listed].tolist(),
            "copies": np.bincount(reading.first_copy)[listed].tolist(),
            "reposts": reading.spread[listed].astype(int).tolist(),
            "author": [feed.authors[post] for post in listed],
            "minute": np.where(np.isnat(feed.times[listed]), 0, minutes).tolist(),
        },
    }
