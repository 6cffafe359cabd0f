import numpy as np
import pandas as pd
import pytest

from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.topics.bcubed import bcubed
from tweetsent_core.workflows.monitor import monitor


def run(texts, lang="en", **options):
    return monitor(texts, lang, model="rules", **options)


def test_complaints_come_first_with_a_name_and_a_reason(posts):
    result = run(posts)
    assert result.topic_ids == [2] * 4 + [1] * 6 + [None]
    bags, lounge = result.topics
    assert (bags.priority, lounge.priority) == ("alert", "average")
    assert bags.keywords[:2] == ["suitcase", "lost"]
    assert bags.name.startswith("Suitcase")
    assert bags.reasons[0] == "6 of 6 posts are negative (100%)"
    assert set(bags.typical) <= set(bags.posts)


def test_series_with_missing_values(posts):
    texts = pd.Series([*posts, None], index=range(50, 62))
    times = pd.Series(pd.to_datetime(["2025-06-02 10:00"] * 11 + [None]))
    result = run(texts, times=times, reposts=pd.Series([2.0] * 11 + [np.nan]))
    assert result.topics[0].facts.reposts == 12
    assert pd.DataFrame(result.post_columns()).iloc[-1][["prediction", "topic_id"]].tolist() == ["", ""]


def test_reposts_and_near_duplicates_are_folded_and_counted():
    original = "We sat on the tarmac for five awful hours with no water or air on board this aeroplane"
    texts = [
        f"RT @ann: {original}",
        original,
        f"{original.upper()}!! https://example.org/a",
        original.replace("five", "six"),
        f"RT @ann: {original[:-12]}…",
    ]
    result = run(texts, reposts=[40, 40, 2, 0, 40])
    assert result.post_columns()["copy_of"].tolist() == ["2", "", "2", "2", "2"]
    (topic,) = result.topics
    assert (topic.facts.posts, topic.distinct_posts, topic.facts.voices, topic.facts.reposts) == (5, 1, 3, 42)


def test_opposite_opinions_are_not_copies():
    texts = [f"I really {verb} the seats they fitted on the night train to Oslo" for verb in ("love", "hate")]
    assert run(texts).post_columns()["copy_of"].tolist() == ["", ""]


def test_one_angry_post_does_not_outrank_a_hundred_complaints():
    rage = "Disgusting, vile, HORRIBLE sandwich!!! I hate it"
    texts = [rage, *[f"RT @star: {rage}"] * 300, *(f"refund {n} is late, bad" for n in range(100))]
    result = run(texts, reposts=[5_000_000] + [0] * 400)
    assert [topic.facts.complaints for topic in result.alerts] == [100, 1]
    assert "Negative posts were reposted 5,000,000 times" in result.alerts[1].reasons


def test_one_author_is_one_voice(bags):
    (topic,) = run(bags, authors=["Ann", "ann"] * 3).topics
    assert (topic.facts.complaints, topic.priority) == (1, "average")


def test_entities_are_kept_apart(bags):
    result = run(bags * 2, entities=["Zuvira"] * 5 + ["ZUVIRA "] + ["Norvale"] * 6)
    assert [(topic.entity, topic.posts) for topic in result.topics] == [
        ("Zuvira", [0, 1, 2, 3, 4, 5]),
        ("Norvale", [6, 7, 8, 9, 10, 11]),
    ]


def test_an_entitys_names_form_no_topic():
    texts = ["Zuvira sandwich", "Zuvira's pilots @ZuviraHelp", "ZVA timetable @ZuviraHelp", "zva parking"]
    assert run(texts).topics
    assert run(texts, aliases={"Zuvira": ["ZVA"]}).topics == []


def test_aliases_find_entities_in_the_text():
    texts = ["@ZuviraAir hi", "the zva app", "Norvale beats Zuvira Air", "mazvah"]
    result = run(texts, aliases=["Zuvira Air=ZVA", "Norvale"])
    assert result.post_columns()["topic_entity"].tolist() == ["Zuvira Air", "Zuvira Air", "Norvale", ""]


def test_each_post_is_read_in_its_own_language(bags):
    spanish = ["Mi pedido llegó frío otra vez, qué asco", "Los pedidos siempre llegan fríos, es horrible"]
    result = run(bags + spanish, "auto")
    assert result.predictions.languages == ["en"] * 6 + ["es"] * 2
    assert result.topic_ids == [1] * 6 + [2] * 2


def test_optah2012_needs_three_keywords_and_alerts_on_any_negative():
    texts = ["lovely lounge espresso machine", "horrible lounge espresso machine", "lounge espresso"]
    result = monitor(texts, "en", "optah2012")
    assert result.topic_ids == [1, 1, None]
    assert result.alerts[0].reasons == ["1 of 2 posts is negative (50%)"]


def test_bcubed_by_hand():
    score = bcubed(["a", "a", "a", "b", "b", ""], [1, 1, 2, 2, None, 1])
    assert (score.precision, score.recall, score.posts) == pytest.approx((4 / 5, (5 / 3 + 1) / 5, 5))
    assert score.f == pytest.approx(0.64)


def test_tuning_repairs_a_bad_threshold(posts):
    options = {"gold": list("aaaabbbbbbc"), "overrides": {"monitor.clusterer.threshold": 1.0}}
    assert run(posts, **options).agreement.f < 0.6
    tuned = run(posts, tune=True, **options)
    assert tuned.agreement.f == 1
    assert tuned.tried[tuned.threshold] == tuned.agreement


@pytest.mark.parametrize("lang", ["auto", "en"])
@pytest.mark.parametrize(
    ("texts", "sizes"),
    [
        (["my parcel is lost"], []),
        (["my parcel is lost"] * 30, [30]),
        (["😡", "!!!", "https://example.org", "", "the"], []),
        (["..."], []),
        (["broken \ud83d half"], []),
    ],
)
def test_odd_pools_give_a_result(texts, sizes, lang, tmp_path):
    result = run(texts, lang)
    assert [topic.facts.posts for topic in result.topics] == sizes
    result.save(tmp_path)
    assert len(pd.read_csv(tmp_path / "posts.csv")) == len(texts)
    assert len(pd.read_csv(tmp_path / "topics.csv")) == len(sizes)


@pytest.mark.parametrize(
    ("texts", "options", "error", "message"),
    [
        ([], {}, InputError, "no posts"),
        (["", " "], {}, InputError, "no posts"),
        (["a"], {"times": []}, InputError, "1 posts but 0 times"),
        (["a"], {"times": ["soon"]}, InputError, "not a time"),
        (["a"], {"tune": True}, UsageError, "gold"),
        (["a"], {"aliases": ["=x"]}, UsageError, "need a letter"),
        (["a"], {"aliases": ["A=x", "B=x"]}, UsageError, "names both"),
        (["a"], {"recipe": "rules"}, UsageError, "no 'monitor' key"),
        (["a"], {"overrides": ["score.name=optah2012"]}, UsageError, "not used"),
        (["a"], {"overrides": ["monitor.by_language.enn.score=rules"]}, UsageError, "Did you mean 'en'"),
    ],
)
def test_bad_input_is_explained(texts, options, error, message):
    with pytest.raises(error, match=message):
        run(texts, **options)
