"""`summary.json`: a run in brief, for programs."""

from collections import Counter
from typing import Any, get_args

from tweetsent_core.labels import LABELS
from tweetsent_core.topics.findings import Findings
from tweetsent_core.topics.state import Trend

FORMAT_VERSION = 1


def summary_of(findings: Findings) -> dict[str, Any]:
    """With a focus, all is about that entity but `run`, `new_posts`, `entities` and themes' trends."""
    reading, changes, trends = (
        findings.reading,
        findings.changes,
        Counter(t.trend for t in findings.topics_in_focus),
    )

    def counted(counts: Any) -> dict[str, int]:
        return {"posts": int(counts.sum()), **dict(zip(LABELS, counts.tolist(), strict=True))}

    in_focus = findings.counts[:, findings.entities_in_focus].sum(axis=1)
    return {
        "format": FORMAT_VERSION,
        "run": changes.run,
        "focus": findings.focus,
        **counted(in_focus.sum(axis=0)),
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
        "topics": {trend: trends[trend] for trend in get_args(Trend)},
        "silent_topics": [
            {"topic_key": topic.key, "name": topic.name, "entity": topic.entity}
            for topic in changes.silent
            if findings.is_in_focus(topic.entity)
        ],
        "themes": [
            {"name": findings.themes[at].name, "trend": findings.themes[at].trend, **counted(in_focus[at])}
            for at in findings.theme_order
        ],
        "entities": [
            {"name": name, **counted(counts)}
            for name, counts in zip(reading.feed.entities.names, findings.counts.sum(axis=0), strict=True)
        ],
    }
