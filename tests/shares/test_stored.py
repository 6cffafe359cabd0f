"""Stored answers are counted only where they are alike, whole, and not learned from the audit."""

import json
import random
from pathlib import Path

import pytest

import tweetsent_core as ts

MONITORED = Path(__file__).parents[1] / "stored/release-0.3/monitor"


@pytest.fixture
def shares(tmp_path):
    return lambda *paths, **options: ts.estimate_shares_files(paths, tmp_path / "out.csv", **options)


@pytest.fixture
def rows(english):
    return [{"id": n, "text": text} for n, text in enumerate(english.texts)]


@pytest.fixture
def scored(save, tmp_path):
    def predict(name, rows, model=None, **options):
        ts.predict_files([save("in.csv", rows)], tmp_path / name, ts.Predictor("en", model), **options)
        return tmp_path / name

    return predict


def test_an_own_sample_audits_only_answers_that_cannot_come_from_it(shares, scored, save, rows, english):
    own = [row | {"label": english.labels[row["id"]]} for row in random.Random(0).sample(rows, 100)]
    model, audit = ts.train([r["text"] for r in own], [r["label"] for r in own], "en"), save("own.csv", own)
    assert shares(scored("shipped.csv", rows), audit=audit).audited.tolist() == [100]
    with pytest.raises(ts.InputError, match=r"may have learned from .*own\.csv"):
        shares(scored("mine.csv", rows, model), audit=audit)


def test_answers_that_are_not_alike_are_refused(shares, scored, rows):
    first, second = rows[::2], rows[1::2]
    shipped = scored("a.csv", first)
    assert "which model" not in str(shares(shipped, scored("b.csv", second)).cautions)
    with pytest.raises(ts.InputError, match=r"gave the answers in .*a\.csv, but another .*b\.csv"):
        shares(shipped, by_rules := scored("b.csv", second, "rules"))
    assert "don't say which model" in shares(scored("c.csv", first, "rules"), by_rules).cautions[-1]
    with pytest.raises(ts.InputError, match="toward a target, but"):
        shares(shipped, scored("b.csv", second, target="Zuvira"))


def test_a_target_or_language_never_swaps_the_model_unasked(shares, scored, save, rows, rules, tmp_path):
    toward = scored("toward.csv", rows, "rules", target="Zuvira")
    with pytest.raises(ts.UsageError, match="the one that gave the answers"):
        shares(toward, target="Zuvira")
    assert (
        shares(toward, predictor=rules, target="Zuvira").columns().items() == shares(toward).columns().items()
    )
    shipped = scored("shipped.csv", rows, target="Zuvira")
    assert shares(shipped, target="Zuvira").columns().items() == shares(shipped).columns().items()
    mixed = save("mixed.csv", [*rows[:20], {"id": "x", "text": "Huduma mbaya sana, sitarudi tena"}])
    ts.predict_files([mixed], tmp_path / "auto.csv")
    assert [shares(tmp_path / "auto.csv", lang=lang).unanswered[0] for lang in ("auto", "en")] == [1, 0]


@pytest.mark.parametrize("by", ["topic_entity", "brand"])
def test_each_entity_has_the_monitors_counts(shares, save, tmp_path, read_rows, by):
    texts = ["Norvale is great but Zuvira is awful", "awful Norvale", "Zuvira and Norvale and Kelmo"]
    rows = [{"text": f"{texts[n % 3]} {n}", "brand": "Zuvira" if n % 2 else ""} for n in range(60)]
    names, posts = ["Zuvira", "Norvale", "Kelmo"], tmp_path / "topics/posts.csv"
    monitored = ts.monitor_files([save("in.csv", rows)], posts.parent, "en", model="rules", aliases=names)
    found = shares(posts, by=by)
    negative = (found.estimate.share[:, 0] * found.posts).round().tolist()
    assert dict(zip(found.groups, zip(found.posts.tolist(), negative, strict=True), strict=True)) == {
        each["name"]: (each["posts"], each["negative"]) for each in monitored.summary()["entities"]
    }
    by_topic = shares(posts, by="topic_id")
    sizes = dict(zip(by_topic.groups, by_topic.posts.tolist(), strict=True))
    assert monitored.topics and all(sizes[str(topic.id)] == topic.facts.posts for topic in monitored.topics)
    ts.draw_audit_files([posts], tmp_path / "audit.csv", 500)
    labels = {"Zuvira": "negative", "Norvale": "positive", "Kelmo": "neutral"}
    sheet = [row | {"label": labels[row["target"]]} for row in read_rows(tmp_path / "audit.csv")]
    audited = shares(posts, by=by, audit=save("audit.csv", sheet))
    assert audited.estimate.share.round(6).tolist() == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]


def test_the_monitor_of_release_0_3_is_counted_as_it_counted(shares):
    summary, found = json.loads((MONITORED / "summary.json").read_bytes()), shares(MONITORED / "posts.csv")
    counts = (found.estimate.share[0] * found.posts[0]).round().tolist()
    assert counts == [summary[label] for label in found.label_set]
    assert "From posts.csv, by the answers stored there, toward each post" in found.html()
