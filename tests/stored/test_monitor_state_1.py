import json
from pathlib import Path

import pytest

import tweetsent_core as ts

STORED = Path(__file__).parent
# The run that wrote the state had these, with the ids 1 to 10.
EARLIER = [f"awful, lost suitcase {n}" for n in range(6)] + [f"lovely lounge coffee {n}" for n in range(4)]


def test_a_stored_state_is_continued():
    texts = EARLIER + [f"horrible, suitcase lost {n}" for n in range(30)] + ["lounge coffee again"] * 4
    folder, entities = STORED / "monitor-state-1", ["Zuvira"] * 44
    result = ts.monitor(texts, "en", model="rules", ids=range(1, 45), entities=entities, previous=folder)
    stored = json.loads((folder / "state.json").read_bytes())
    assert [topic.key for topic in result.topics] == ["T1", "T2"]
    # The folder has no posts.csv, so there is nothing in which to count the themes.
    assert {theme.trend for theme in result.themes} == {"unknown"} and result.summary()["not_compared"]
    assert [theme.name for theme in result.themes] == [theme["name"] for theme in stored["themes"]]
    assert (len(result.alerts), result.new_alerts, result.summary()["new_posts"]) == (1, [], 34)


def test_a_folder_from_before_there_was_a_state_is_explained():
    with pytest.raises(ts.InputError, match="an earlier tweetsent wrote the folder"):
        ts.monitor(EARLIER, "en", model="rules", previous=STORED / "format-1/monitor")
