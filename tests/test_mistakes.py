"""Natural mistakes in a notebook get a message that names the cause, never a wrong answer."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
import pytest

import tweetsent as ts
from tweetsent.plugin import Feature, Normalizer, Posts, Seeder, register
from tweetsent_core.registry import registry

FRAME = pd.DataFrame(
    {"text": ["good day", "bad day", "a day"] * 4, "label": ["positive", "negative", "neutral"] * 4, "n": 1}
)
TEXTS, LABELS, RULES = FRAME["text"], FRAME["label"], ("en", "rules")
ON_POSTS = [
    lambda posts: ts.predict(posts, *RULES),
    lambda posts: ts.normalize(posts, "en"),
    lambda posts: ts.estimate_shares(posts, *RULES),
    lambda posts: ts.draw_audit(posts, 2),
    lambda posts: ts.monitor(posts, "en"),
    lambda posts: ts.bootstrap(posts, "en", "lexicon-em"),
    lambda posts: ts.train(posts, list(LABELS), "en", "linear"),
    lambda posts: ts.suggest_entries(posts, "en"),
]
PAIRED = [
    lambda other: ts.evaluate(ts.predict(TEXTS, *RULES), other),
    lambda other: ts.predict(TEXTS, *RULES)[other == "negative"],
    lambda other: ts.predict(TEXTS, *RULES, targets=other),
    lambda other: ts.Predictor(*RULES).predict(TEXTS, other),
    lambda other: ts.train(TEXTS, other, "en", "linear"),
    lambda other: ts.bootstrap(TEXTS, "en", "lexicon-em", labels=other),
    lambda other: ts.monitor(TEXTS, "en", entities=other),
    lambda other: ts.estimate_shares(TEXTS, *RULES, by=other),
    lambda other: ts.estimate_shares(TEXTS, *RULES, by=other.to_frame()),
    lambda other: ts.estimate_shares(TEXTS, *RULES, by=[LABELS, other]),
]
SOURCE = """
@register("length")
@dataclass
class Length(Feature):
    def fit(self, batch):
        self.{name} = 2.0
        return self
    def names(self):
        return ["length"]
    def transform(self, batch):
        return np.array([[len(text)] for text in batch.texts]) / self.{name} {more}
"""


@pytest.fixture
def with_length():
    def define(name="mean_", more="", before=""):
        scope = {"np": np, "register": register, "dataclass": dataclass, "Feature": Feature}
        exec(before + SOURCE.format(name=name, more=more), scope | {"__name__": __name__})
        return lambda: ts.train(TEXTS, LABELS, "en", "linear", overrides={"features.length": True})

    yield define
    registry.cache_clear()


@pytest.mark.parametrize("call", ON_POSTS)
def test_results_and_rows_are_not_posts(call):
    answers = ts.predict(TEXTS, *RULES)
    for results in (answers, list(answers), TEXTS.map(lambda text: ts.explain(text, *RULES))):
        with pytest.raises(ts.UsageError, match="not results"):
            call(results)
    unusual = FRAME.set_axis(["a", "b", "c"], axis=1)
    for row in (FRAME.iloc[0], FRAME[["text"]].iloc[0], unusual.iloc[0], next(FRAME.itertuples())):
        with pytest.raises(ts.UsageError, match="one row of a frame"):
            call(row)


def test_a_column_with_a_text_index_is_not_a_row():
    for posts in (
        pd.Series({"a": "good", "b": 5}),
        pd.Series({"text": "good", "b": "bad"}, name="text"),
        pd.Series({"text": "good", "b": "bad"}).rename_axis("author"),
    ):
        assert len(ts.predict(posts, *RULES)) == 2


@pytest.mark.parametrize("call", PAIRED)
def test_columns_with_different_indexes_are_refused(call):
    for other, message in [
        (LABELS[::-1], "two orders"),
        (LABELS.set_axis(range(5, 17)), "different indexes"),
    ]:
        with pytest.raises(ts.InputError, match=message):
            call(other)


def test_equal_indexes_plain_columns_and_a_pool_are_accepted():
    mixed = FRAME.sample(frac=1, random_state=0).set_axis([3, 1] * 6)
    answers = ts.predict(mixed["text"], *RULES)
    assert ts.evaluate(answers, mixed["label"]).accuracy == 100
    assert ts.evaluate(answers, mixed["label"].to_numpy()).accuracy == 100
    assert answers[mixed["label"] == "negative"].labels == ["negative"] * 4
    with pytest.raises(ts.UsageError, match="Places count from 0"):
        answers[mixed.index[:2]]
    assert ts.train(TEXTS, LABELS, "en", "lexicon-em", pool=TEXTS[::-1][:9]).lang == "en"


def test_the_corpus_joins_back_and_a_result_is_no_model():
    posts = pd.Series(
        ["", *TEXTS, None, *(f"{text} zo{n}ka" for n in "abcdefghijklmno" for text in TEXTS[:3])]
    )
    result = ts.bootstrap(posts, "en", "lexicon-em")
    assert list(posts.iloc[result.rows]) == result.corpus["text"].to_pylist()
    with pytest.raises(ts.UsageError, match=r"Give its `\.model`"):
        ts.predict("good", model=result)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ts.predict(pl.col("text")), "Give one column"),
        (lambda: ts.predict([object()]), "must be text"),
        (lambda: ts.predict(TEXTS, *RULES)[[True, False]], "each of the 12 posts"),
        (lambda: ts.evaluate(LABELS, ts.predict(TEXTS, *RULES)), "Swap them"),
        (lambda: ts.estimate_shares(LABELS, *RULES), "holds labels"),
        (lambda: ts.predict("good", "accurate"), "give it as `model`"),
        (lambda: ts.load_recipe("linear", "en", {"features": Feature()}), '"features.feature": Feature'),
    ],
)
def test_the_message_says_what_to_give(call, message):
    with pytest.raises(ts.UsageError, match=message):
        call()
    registry.cache_clear()


def test_a_model_opens_only_with_the_code_that_trained_it(with_length, tmp_path):
    model, file = with_length()(), tmp_path / "m.tweetsent"
    model.save(file)
    with_length(before="\nimport numpy as np\n", more="# the same, in a script")
    assert ts.load_model(file).predict(TEXTS).labels == model.predict(TEXTS).labels
    with_length(more="* 100")
    with pytest.raises(ts.PluginError, match="code of the feature 'length' has changed"):
        ts.load_model(file)


def test_a_features_mistakes_are_named(with_length, tmp_path):
    with pytest.raises(ts.PluginError, match="call it mean_"):
        with_length("mean")().save(tmp_path / "m.tweetsent")
    with_length("_mean")().save(tmp_path / "m.tweetsent")
    with pytest.raises(ts.PluginError, match="end in an underscore"):
        ts.load_model(tmp_path / "m.tweetsent")
    for more in ("@ [1]", "* np.nan"):
        with pytest.raises(ts.PluginError, match=r"Length\.transform must"):
            with_length(more=more)()


@pytest.mark.parametrize("answer", ["great", ["great"], True])
def test_a_normalizer_that_returns_no_tokens_is_named(answer):
    class Jargon(Normalizer):
        def prepare(self, language):
            return lambda token: answer

    with pytest.raises(ts.PluginError, match=r"'jargon' must return .*becomes"):
        ts.normalize("zorp", "en", overrides={"normalize.jargon": Jargon()})
    registry.cache_clear()


@pytest.mark.parametrize("votes", [[[5, 0, 0]], [[np.nan, 0, 0]], [[-1, 1, 1]], [[1, 0]], [1]])
def test_votes_that_are_no_probabilities_are_named(votes):
    class Loud(Seeder):
        def vote(self, posts):
            return votes

    with pytest.raises(ts.PluginError, match=r"Loud\.vote must"):
        Loud().checked_vote(Posts(ts.load_recipe("rules", "en").analyzer(["a"]), [""], np.array([-1])))
