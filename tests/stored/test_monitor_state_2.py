import json
from pathlib import Path

import tweetsent_core as ts

FOLDER = Path(__file__).parent / "monitor-state-2"
OPTIONS = {"model": "rules", "themes": {"Bags": "suitcase"}}


def day(number, bags, previous):
    """The state is from the days 1 and 2, each with 6 `bags`."""
    texts = [f"awful, lost suitcase {n}" for n in range(bags)] + [
        f"lovely lounge coffee {n}" for n in range(30)
    ]
    ids, entities = [f"{number}-{n}" for n in range(len(texts))], ["Zuvira"] * len(texts)
    return ts.monitor(texts, "en", ids=ids, entities=entities, previous=previous, **OPTIONS)


def test_its_themes_keys_and_posts_are_known():
    result, stored = day(2, 6, FOLDER), json.loads((FOLDER / "state.json").read_bytes())
    assert {theme.name for theme in result.themes} >= {theme["name"] for theme in stored["themes"]}
    assert [topic.key for topic in result.topics] == ["T1", "T2"]
    assert (result.summary()["new_posts"], result.new_alerts) == (0, [])


def test_its_counts_are_compared_with():
    (change,) = day(3, 60, FOLDER).changes
    assert (change.theme, change.before.daily, change.now) == ("Bags", 6, (60, 90, 1))
