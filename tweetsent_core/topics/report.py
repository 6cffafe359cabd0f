"""The monitor's page. Complaints and charts are plain HTML; topics and posts are data for its script."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup
from pydantic import TypeAdapter

from tweetsent_core.arrays import Ints
from tweetsent_core.inputs import as_posted
from tweetsent_core.intervals import wilson
from tweetsent_core.labels import LABELS, NEGATIVE
from tweetsent_core.model.explaining import Mark, sentiment_marks
from tweetsent_core.model.model import Model
from tweetsent_core.report import Axis, bars, render
from tweetsent_core.topics.bcubed import BCubed
from tweetsent_core.topics.findings import Complaint, Findings
from tweetsent_core.topics.timeline import day
from tweetsent_core.topics.topics import Reading

# More than this would make the page slow to open. posts.csv has them all.
MOST_POSTS, MOST_CHARACTERS = 120_000, 25_000_000
# Finding where a post's sentiment words were written costs about as much as predicting it.
MOST_HIGHLIGHTED = 10_000
OF_A_TOPIC = "id", "key", "name", "entity", "priority", "is_new_alert", "theme", "reasons", "keywords"
DATA_TAG = b'<script id="data" type="application/json">'


class Listing:
    def __init__(self, findings: Findings, models: Mapping[str, Model]) -> None:
        self._findings, self._texts = findings, findings.reading.feed.texts
        ordered, seen = _in_order(findings)[:MOST_POSTS], dict[str, int]()
        lengths = [len(self._texts[post]) for post in ordered.tolist()]
        self.posts = ordered[: np.cumsum(lengths).searchsorted(MOST_CHARACTERS)]
        # A text is written once. Posts that repeat it point to its place.
        self._first = [seen.setdefault(self._texts[post], at) for at, post in enumerate(self.posts.tolist())]
        self.written: Ints = self.posts[list(seen.values())]
        self.left_out = len(self._texts) - len(self.posts)
        self.marks: dict[int, list[Mark]] = {}
        languages, highlighted = findings.reading.predictions.languages, self._seen_first().tolist()
        for code, model in models.items():
            if own := [post for post in highlighted if languages[post] == code]:
                batch = model.analyzer(findings.reading.feed.split.taken(own))
                self.marks.update(zip(own, sentiment_marks(batch), strict=True))

    def _pieces(self, post: int) -> str | list[str | int]:
        """Plain text, then for each mark its sign, its text, and the plain text after it."""
        text, pieces, done = self._texts[post], list[str | int](), 0
        for start, end, sign in self.marks.get(post, ()):
            pieces += [as_posted(text[done:start]), sign, as_posted(text[start:end])]
            done = end
        return [*pieces, as_posted(text[done:])] if pieces else as_posted(text)

    def to_json(self) -> bytes:
        """With no `<`, so nothing in it can end its script element."""
        return TypeAdapter(dict[str, Any]).dump_json(self._data()).replace(b"<", b"\\u003c")

    def _seen_first(self) -> Ints:
        """The posts to highlight: every topic's first, then every topic's second, and so on."""
        topic = self._findings.topic_of_post[self.written]
        order = np.argsort(topic, kind="stable")
        depth = np.arange(len(order)) - topic[order].searchsorted(topic[order])
        return self.written[order[np.argsort(depth, kind="stable")[:MOST_HIGHLIGHTED]]]

    def _data(self) -> dict[str, Any]:
        """What monitor.js reads. Posts are in columns, which is smaller."""
        findings, listed, reading = self._findings, self.posts, self._findings.reading
        feed, plain, (post, theme, tone, is_voice) = reading.feed, reading.feed.split.plain, findings.counted
        minutes = feed.times[listed].astype("datetime64[m]").astype(np.int64)
        place, rows = np.full(len(feed), -1), listed.tolist()
        place[listed], texts = np.arange(len(listed)), feed.split.texts_at(listed)
        return {
            "entities": feed.entities.names,
            "themes": [*(theme.name for theme in findings.themes), ""],
            "focus": findings.focus,
            "zone": feed.zone,
            "periods": reading.timeline.edges.astype(str).tolist() if reading.timeline else [],
            "changes": [{"sentence": c.sentence, "posts": place[c.posts].tolist()} for c in findings.changes],
            "topics": [{name: getattr(topic, name) for name in OF_A_TOPIC} for topic in findings.topics],
            "counted": np.array([place[post], theme, tone, is_voice])[:, place[post] >= 0].tolist(),
            "posts": {
                "pieces": [at if at < n else self._pieces(rows[n]) for n, at in enumerate(self._first)],
                "plain": {n: as_posted(plain[text]) for n, text in enumerate(texts) if text in plain},
                "author": [feed.authors[post] for post in rows],
                "topic": findings.topic_of_post[listed].tolist(),
                "entity": feed.entities.of_post[listed].tolist(),
                "tone": reading.classes[listed].tolist(),
                "original": reading.first_copy[listed].tolist(),
                "reposts": reading.spread[listed].astype(int).tolist(),
                "minute": np.where(np.isnat(feed.times[listed]), 0, minutes).tolist(),
            },
        }


def _in_order(findings: Findings) -> Ints:
    """Typical posts lead, then each topic's most reposted and most negative. Copies follow the rest."""
    reading, topic = findings.reading, findings.topic_of_post
    typical = np.array([post for each in findings.topics_in_focus for post in each.typical], int)
    posts = np.setdiff1d(np.arange(len(topic)), typical, assume_unique=True)
    rank = np.where(topic[posts] > 0, topic[posts], len(findings.topics) + 1)
    is_aside, is_copy = ~np.isin(posts, findings.posts_in_focus), ~reading.is_first[posts]
    negativity = reading.predictions.probabilities[posts, NEGATIVE]
    order = np.lexsort((-negativity, -reading.spread[posts], rank, is_copy, is_aside))
    return np.append(typical, posts[order])


def render_report(
    findings: Findings, complaints: list[Complaint], models: Mapping[str, Model], agreement: BCubed | None
) -> bytes:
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
        complaints=complaints,
        mixed=int((reading.classes[np.unique(findings.counted[0][findings.is_complaint])] != NEGATIVE).sum()),
        sizes=findings.counts[:-1, findings.entities_in_focus, NEGATIVE].sum(axis=1).tolist(),
        wilson=wilson,
        by_size=by_size,
        balance_of=lambda posts: LABELS.counted(reading.classes[posts]),
        chart=partial(_chart, reading),
        listing=listing,
        most_highlighted=MOST_HIGHLIGHTED,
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


def _chart(reading: Reading, posts: Ints, height: float) -> Markup:
    """Negative posts come first: at the bottom, their heights can be compared."""
    timeline = reading.timeline
    assert timeline
    classes = reading.classes[posts]
    series = {name: timeline.counts(posts[classes == n]).tolist() for n, name in enumerate(LABELS)}
    return bars(Axis(0, len(timeline.edges) - 1, timeline.ticks()), series, height)
