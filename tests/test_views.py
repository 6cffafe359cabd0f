"""Every result has a short `repr` and a notebook view, in which users' text stays text."""

import re
from html import unescape

import pandas as pd
import pytest

import tweetsent
from tweetsent_core.workflows.retrain import Interval

MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def results(english, tmp_path_factory):
    """Each kind of result, with markup wherever a user's text can reach its view."""
    folder = tmp_path_factory.mktemp("views")
    texts, groups = [f"{MARKUP} {text}" for text in english.texts], [MARKUP, "b"] * (len(english.texts) // 2)
    model = tweetsent.train(texts, groups, "en", "linear", overrides={"classes": [MARKUP, "b"]})
    data = {"mine": {"lang": "en", "test": str(english.path), "label_column": "intended"}}
    (folder / "zz").mkdir()
    (folder / "zz/pack.yaml").write_text("name: Invented\n")
    (folder / "zz/affixes.tsv").write_text("no hyphen\n")
    (folder / "zz/spellings.tsv").write_text(f"{MARKUP}\ta\n")
    return [
        model,
        tweetsent.Predictor("en", model),
        model.predict(texts[0]),
        tweetsent.predict(pd.Series(texts, index=texts), "en"),
        tweetsent.explain(f"{MARKUP} is not good", "en", target=MARKUP),
        tweetsent.evaluate(groups, groups),
        tweetsent.bootstrap(texts, "en", "lexicon-em"),
        tweetsent.monitor(texts, "en", entities=groups),
        tweetsent.estimate_shares(texts, "en", by=groups),
        tweetsent.experiment({"data": data, "systems": {MARKUP: {"recipe": "rules"}}}, jobs=1),
        tweetsent.check_pack(folder / "zz"),
        tweetsent.new_pack("it", folder / "src=x", empty=True),
        tweetsent.load_recipe("linear", "en", {"description": MARKUP}),
        tweetsent.Retrained(5, {"after": Interval(0.8, 0.5, 1)}, cautions=[MARKUP]),
    ]


def test_a_repr_is_one_short_line(results):
    for result in [*results, tweetsent.TextNormalizer(), tweetsent.explain("so good\n" * 5000, "en")]:
        assert re.fullmatch(rf"<{type(result).__name__}: .{{5,250}}>", repr(result))
    assert re.fullmatch(r"(?s)\[PluginInfo.{,1300} … and \d+ more\]", repr(tweetsent.plugins()))


def test_a_view_is_small_and_escapes_what_users_wrote(results):
    monitored = next(result for result in results if isinstance(result, tweetsent.Monitored))
    for result in [*results, monitored.topics, monitored.alerts]:
        page = result._repr_html_()
        assert "<img" not in page
        assert "src=x" in page
        assert len(page) < 100_000
        assert not re.search(r"(?<!\S)--[a-z]", page) or isinstance(result, tweetsent.NewPack)


def test_empty_results_show_themselves():
    assert repr(tweetsent.predict([])) == "<Predictions: 0 posts>"
    assert repr(tweetsent.predict(None)) == "<Prediction: no answer>"
    for result in (
        tweetsent.predict([]),
        tweetsent.explain(""),
        tweetsent.explain("Das Essen war leider kalt"),
    ):
        assert "<table" not in result._repr_html_()


def test_an_explanation_marks_each_sentiment_word_by_its_score_and_keeps_the_post_whole():
    text = "lovely <crew> & #greathappy, but not comfortable"
    page = tweetsent.explain(text, "en", "rules")._repr_html_()
    marks = re.findall(r'<mark [^>]*title="([+-])[^>]*>(.*?)</mark>', page)
    assert marks == [("+", "lovely"), ("+", "#greathappy"), ("-", "comfortable")]
    assert text in unescape(re.sub("<.*?>", "", page))


def test_a_long_table_says_how_much_it_leaves_out():
    assert "… and 980 more" in tweetsent.predict(["good"] * 1000, "en")._repr_html_()
