"""The monitor's page. Alerts and charts are plain HTML; topics and posts are data that a script lists."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from tweetsent_core.arrays import Ints
from tweetsent_core.labels import LABELS, NEGATIVE
from tweetsent_core.model.model import Model
from tweetsent_core.report.charts import Axis, bars
from tweetsent_core.report.page import render
from tweetsent_core.topics.bcubed import BCubed
from tweetsent_core.topics.findings import Findings
from tweetsent_core.topics.listing import NO_ENTITY, Listing
from tweetsent_core.topics.timeline import day
from tweetsent_core.topics.topics import Reading

ENTITY_COLUMNS = 6
DATA_TAG = b'<script id="data" type="application/json">'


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
