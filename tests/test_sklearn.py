import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline, make_union

from tweetsent_core import UsageError, load_recipe, normalize
from tweetsent_core.model.features import Feature
from tweetsent_core.registry import registry
from tweetsent_core.sklearn import (
    FeatureTransformer,
    NormalizeTransformer,
    RecipeClassifier,
    make_classifier,
    make_feature,
)


@dataclass
class Length(Feature):
    def names(self):
        return ["characters"]

    def transform(self, batch):
        return np.array([[len(text)] for text in batch.texts])


def test_a_pipeline_gives_what_train_gives(english, linear_model):
    pipeline = make_pipeline(FeatureTransformer(), load_recipe("linear", "en").classify)
    pipeline.fit(english.texts, english.labels)
    expected = linear_model.predict(english.texts).probabilities
    assert pipeline[0].lang_ == "en"
    assert pipeline.predict_proba(english.texts) == pytest.approx(expected, abs=1e-4)
    assert pickle.loads(pickle.dumps(pipeline)).predict_proba(english.texts) == pytest.approx(
        expected, abs=1e-4
    )


def test_the_normaliser_feeds_scikit_learns_own_steps(english):
    pipeline = make_pipeline(NormalizeTransformer("en"), TfidfVectorizer(), make_classifier("naive_bayes"))
    pipeline = pickle.loads(pickle.dumps(clone(pipeline).fit(english.texts[::2], english.labels[::2])))
    assert pipeline[0].transform(["Sooo GOOOD", None]) == ["so good", ""]
    assert pipeline.score(english.texts[1::2], english.labels[1::2]) > 0.6


def test_the_normaliser_follows_set_params():
    step, texts = NormalizeTransformer("en"), ["gak enak bgt"]
    assert step.transform(texts) == normalize(texts, "en")
    assert step.set_params(lang="id").transform(texts) == normalize(texts, "id") != texts


# One needs a spaCy pipeline, the other a marked target.
@pytest.mark.parametrize("name", sorted(set(registry().names("feature")) - {"pos", "target_words"}))
def test_every_feature_by_name(english, name):
    step = clone(FeatureTransformer(name, "en"))
    matrix = step.fit_transform(english.texts[:100])
    assert matrix.nnz
    assert matrix.shape == (100, len(step.get_feature_names_out()))
    assert (pickle.loads(pickle.dumps(step)).transform(english.texts[:100]) != matrix).nnz == 0


@pytest.mark.parametrize(
    ("features", "names"),
    [
        (Length(), ["Length: characters"]),
        ([Length(), Length()], ["Length: characters", "Length 2: characters"]),
        ({"size": Length(), "vader": False}, ["size: characters"]),
        ({"mine": {"name": "emoticons", "scale": 2.0}}, ["mine: happy", "mine: sad"]),
    ],
)
def test_ways_to_choose_features(features, names):
    assert clone(FeatureTransformer(features, "en")).fit(["hi"]).get_feature_names_out().tolist() == names


def test_grid_search_reaches_inside_features_and_nested_classifiers(english):
    words = make_feature("word_ngrams", longest=1)
    classifier = make_classifier("two_step", opinion={"name": "vote", "members": ["svm", "naive_bayes"]})
    pipeline = Pipeline([("read", FeatureTransformer(words, "en")), ("classify", classifier)])
    grid = {"read__features__min_count": np.array([1, 40]), "classify__polarity__c": [10.0]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="f1_macro", error_score="raise")
    search.fit(english.texts, english.labels)
    assert search.best_params_["read__features__min_count"] == 1
    assert search.best_estimator_["classify"].polarity_.c == 10
    assert len(set(search.cv_results_["mean_test_score"])) == 2
    assert not words.learned()


def test_a_union_with_scikit_learns_classifier_on_a_series(english):
    pandas = pytest.importorskip("pandas")
    union = make_union(FeatureTransformer(["rules", "lexicons"], "en"), TfidfVectorizer())
    pipeline = make_pipeline(union, LogisticRegression())
    assert cross_val_score(pipeline, pandas.Series(english.texts), english.labels, cv=2).mean() > 0.7


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (FeatureTransformer("wrods", "en"), "Did you mean 'words'"),
        (FeatureTransformer(TfidfVectorizer(), "en"), "names or Feature instances"),
        (FeatureTransformer(None, "en", "rules"), "no features"),
        (FeatureTransformer(make_feature("word_ngrams").set_params(max_df=7.0), "en"), "at most 1"),
        (NormalizeTransformer("qq"), "no language named"),
    ],
)
def test_bad_settings(step, message):
    with pytest.raises(UsageError, match=message):
        step.fit(["a post"])


def test_unfitted():
    with pytest.raises(NotFittedError):
        FeatureTransformer().transform(["a post"])


@pytest.mark.parametrize("step", [NormalizeTransformer, FeatureTransformer])
def test_a_generator_of_overrides_is_refused(step):
    with pytest.raises(UsageError, match="one fit only"):
        step(lang="en", overrides=iter(["normalize.slang=false"])).fit(["u ok"])


@pytest.mark.parametrize(
    "names", [("joy", "anger", "fear"), (10, 2, 7), ("positive", "negative", "positive")]
)
def test_a_recipe_learns_whatever_labels_it_is_given(names):
    texts, labels = [f"{word} {n}" for n in range(6) for word in ("blim", "grod", "yeek")], list(names) * 6
    classifier = RecipeClassifier("xx", "linear")
    assert cross_val_score(classifier, texts, labels, cv=2).tolist() == [1, 1]
    assert classifier.fit(texts, labels).classes_.tolist() == sorted(set(names))
    assert classifier.predict_proba(["blim", ""]).sum(axis=1) == pytest.approx([1, 1])
