import csv
import itertools

import numpy as np
import pytest

import tweetsent_core as ts
from tweetsent_core.arrays import softmax
from tweetsent_core.testing import assert_strategy_ok
from tweetsent_core.workflows.evaluate import evaluate_files

# The first name is praised, and the second blamed.
POSTS = [
    ("en", "Norvale's staff were wonderful, but @zuvira was rude and useless"),
    ("en", "Norvale is far nicer than Zuvira"),
    ("es", "Zuvira me parece horrible. Norvale es excelente"),
    ("id", "aplikasi Norvale keren banget, zuviranya jelek dan mengecewakan"),
]
MIXED, UNNAMED = POSTS[0][1], "what a horrible, horrible day"
BY_COLUMN = ts.ReadOptions(target_column="brand")


@pytest.fixture(scope="module")
def rules():
    return ts.Predictor("en", "rules")


def saved(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize("model", [None, "rules", "accurate"])
def test_each_target_gets_its_own_sentiment_and_an_explanation_of_it(model):
    predictor = ts.Predictor(model=model)
    found = predictor.predict([text for _, text in POSTS] * 2, ["Norvale"] * 4 + ["Zuvira"] * 4)
    assert found.labels == ["positive"] * 4 + ["negative"] * 4
    assert found.languages == [lang for lang, _ in POSTS] * 2
    why = predictor.explain(MIXED, target="Zuvira")
    assert (why.prediction, why.mentions) == ("negative", ["@zuvira"])
    total = np.sum([values for _, values in why.linear[0].parts], axis=0)
    assert softmax(total[None])[0] == pytest.approx(found.probabilities[4])


def test_a_post_that_does_not_name_the_target(rules):
    texts = [MIXED, UNNAMED, None]
    one, column = rules.predict(texts, "Zuvira"), rules.predict(texts, ["Norvale", "Zuvira", None])
    assert (one.labels, one.unanswered) == (["negative", "", ""], {})
    assert column.labels == ["positive", "negative", ""]
    assert one.names_target.tolist() == column.names_target.tolist() == [True, False, False]
    assert rules.explain(UNNAMED, "Zuvira").mentions == []
    assert "names_target" not in rules.predict(texts).columns()
    assert len(rules.predict([], [])) == 0
    with pytest.raises(ts.InputError, match="3 posts but 1 targets"):
        rules.predict(texts, ["Zuvira"])


def test_a_post_addressed_to_the_target_alone_is_read_whole(rules):
    texts = ["@zuvira landed in Boston. My bag is ruined", "@zuvira is lovely, @norvale is horrible and rude"]
    found = rules.predict(texts, "Zuvira")
    assert found.probabilities[0] == pytest.approx(rules.predict(texts).probabilities[0])
    assert found.labels == ["negative", "positive"]


def test_a_name_carries_no_sentiment(rules):
    found = rules.predict(["I went to Best Buy", "I went to Zuvira"], ["Best Buy", "Zuvira"])
    assert found.probabilities[0] == pytest.approx(found.probabilities[1])


@pytest.mark.parametrize("name", ["weighed", "clause", "marks", "brackets"])
def test_targeters_keep_the_contract(name):
    assert_strategy_ok("targeter", name)


def test_files_in_workers(tmp_path, rules):
    rows = [
        ("text", "brand", "label"),
        (MIXED, "Norvale", "positive"),
        (MIXED, "Zuvira", "negative"),
        (UNNAMED, "", "negative"),
    ]
    file, out = saved(tmp_path / "in.csv", rows), tmp_path / "out.csv"
    ts.predict_files([file, file], out, rules, options=BY_COLUMN, jobs=2)
    assert [row["prediction"] == row["label"] for row in read(out)] == [True] * 6
    assert [row["names_target"] for row in read(out)[:3]] == ["true", "true", "false"]
    assert ts.predict_files([file], out, rules, target="Z=zuvira") == {"negative": 2, "without the target": 1}
    assert evaluate_files([file], rules, BY_COLUMN, None).accuracy == 100


def test_shares_and_audits_are_of_the_posts_that_name_the_target(rules):
    texts = [MIXED, UNNAMED, "Norvale is awful", UNNAMED, "I love Norvale"]
    found = ts.estimate_shares(texts, model=rules, target="Norvale")
    assert found.estimate.share[0] == pytest.approx([1 / 3, 0, 2 / 3])
    assert "don't name Norvale" in " ".join(found.cautions)
    assert sorted(ts.draw_audit(texts, 5, target="Norvale")) == [0, 2, 4]
    with pytest.raises(ts.InputError, match="don't name Quillon"):
        ts.estimate_shares(texts, model=rules, target="Quillon")


@pytest.mark.parametrize(("recipe", "targeter"), [("linear", None), ("linear", "clause"), ("transfer", None)])
def test_a_model_learns_own_classes_toward_a_target(tmp_path, recipe, targeter):
    classes = ["negative", "positive"] if recipe == "transfer" else ["price", "delay"]
    rows = [("text", "brand", "label")]
    for first, second in itertools.permutations(["Ambry", "Borla", "Cendo", "Dovix"], 2):
        for text in (
            f"{first} costs money, {second} takes hours",
            f"{second} takes hours, {first} costs money",
        ):
            rows += [(text, first, classes[0]), (text, second, classes[1])]
    file, model = saved(tmp_path / "in.csv", rows), tmp_path / "m.tweetsent"
    overrides = {"classes": classes}
    ts.train_files([file], model, "en", recipe, options=BY_COLUMN, targeter=targeter, overrides=overrides)
    found = ts.predict(
        ["Zuvira costs money, Norvale takes hours"] * 2, model=model, targets=["Zuvira", "Norvale"]
    )
    assert found.labels == classes


def test_training_refuses_targets_that_no_post_names():
    with pytest.raises(ts.InputError, match="No post names its target"):
        ts.train(["good", "bad"], ["positive", "negative"], "en", targets=["1", "0"])


@pytest.mark.parametrize(
    ("lang", "post", "better", "worse"),
    [
        ("en", "Kelmo is {} than Ostrana", "nicer", "worse"),
        ("es", "Kelmo es más {} que Ostrana", "agradable", "horrible"),
        ("id", "Kelmo lebih {} daripada Ostrana", "enak", "buruk"),
    ],
)
def test_a_comparison_follows_its_adjective(lang, post, better, worse):
    posts, predictor = [post.format(better), post.format(worse)], ts.Predictor(lang)
    assert predictor.predict(posts, "Kelmo").labels == ["positive", "negative"]
    loses, wins = predictor.predict(posts, "Ostrana").labels
    assert loses == "negative" and wins != "negative"


def test_a_complaint_that_names_one_company_is_about_it():
    post = "Flew with Kelmo on Monday. Still no suitcase, and nobody answers the phone"
    assert ts.Predictor("en").predict([post], "Kelmo").labels == ["negative"]


def test_repeating_a_name_adds_no_feeling():
    posts = [f"the meeting on Monday is with {'Kelmo ' * times}" for times in (1, 3, 20)]
    assert ts.Predictor("en").predict(posts, "Kelmo").labels == ["neutral"] * 3


def test_a_superlative_is_no_comparison():
    posts = ["no hay nada mejor que Kelmo", "es lo peor que Kelmo ha hecho"]
    assert ts.Predictor("es").predict(posts, "Kelmo").labels == ["positive", "negative"]


def test_an_explanation_scores_only_the_classes_that_the_model_has(english):
    model = ts.train(english.texts, english.labels, "en", overrides=["classes=[negative, positive]"])
    why = ts.explain(MIXED, model=model, target="Norvale")
    (table,) = why.linear
    total = np.sum([values for _, values in table.parts], axis=0)
    assert table.classes == ["negative", "positive"]
    assert softmax(total[None])[0] == pytest.approx([why.probabilities[name] for name in table.classes])
