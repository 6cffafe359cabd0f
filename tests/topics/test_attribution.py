from tweetsent_core import monitor

BOTH = "Zuvira lost my luggage, awful service. Norvale's crew were wonderful"
NAMES = ["Zuvira", "Norvale=NV"]


def counts(result):
    return {
        each["name"]: (each["negative"], each["neutral"], each["positive"])
        for each in result.summary()["entities"]
    }


def test_a_post_counts_for_each_entity_with_its_own_sentiment(tmp_path):
    texts = [BOTH, BOTH, "#ZuviraFail horrible", "I love nv", "a terrible day"]
    result = monitor(texts, "en", aliases=NAMES, model="rules")
    assert counts(result) == {"Zuvira": (3, 0, 0), "Norvale": (0, 0, 3), "": (1, 0, 0)}
    columns = result.post_columns()
    assert list(columns["topic_entity"]) == ["Zuvira", "Zuvira", "Zuvira", "Norvale", ""]
    (topic,) = [topic for topic in result.topics if topic.entity == "Norvale"]
    assert topic.posts == [0, 1]
    assert list(columns["other_entities"]) == [f"Norvale: positive, topic {topic.id}"] * 2 + [""] * 3
    result.save(tmp_path / "out")
    assert "once for each organisation" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_a_post_exported_once_for_each_entity_is_not_counted_again():
    result = monitor(
        [BOTH] * 2, "en", ids=["7", "7"], entities=["zuvira", "NV"], aliases=NAMES, model="rules"
    )
    assert counts(result) == {"Zuvira": (1, 0, 0), "Norvale": (0, 0, 1)}
