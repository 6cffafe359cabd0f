import numpy as np
import pytest

from tweetsent_core import InputError, UsageError, load_model, load_recipe, train

WORDS = {"joy": "blim", "anger": "grod", "fear": "yeek"}
TEXTS = [f"{word} and {other}" for word in WORDS.values() for other in ("zor", "tak", "mip", "lun") * 2]
UNSEEN = [f"{text} vex" for text in TEXTS]
GOLD = [label for label in WORDS for _ in range(8)]
TREE = {"estimator": "DecisionTreeClassifier"}


def recipe(estimator, params):
    classify = {"name": "sklearn", "estimator": estimator, "params": params}
    return {"classes": list(WORDS), "features": {"words": {}}, "classify": classify}


@pytest.mark.parametrize(
    ("estimator", "params"),
    [
        ("RandomForestClassifier", {"n_estimators": 5}),
        ("GradientBoostingClassifier", {"n_estimators": 3}),
        ("HistGradientBoostingClassifier", {"max_iter": 3, "min_samples_leaf": 2}),
        ("AdaBoostClassifier", {"n_estimators": 3}),
        ("KNeighborsClassifier", {"n_neighbors": 3}),
        ("MLPClassifier", {"hidden_layer_sizes": [8], "learning_rate_init": 0.1, "tol": 0.01}),
        ("SVC", {}),
        ("GaussianNB", {}),
        ("CalibratedClassifierCV", {"estimator": {"estimator": "LinearSVC"}, "cv": 2}),
        ("VotingClassifier", {"estimators": [["a", TREE], ["b", {"estimator": "RidgeClassifier"}]]}),
        ("Pipeline", {"steps": [["wider", {"estimator": "PolynomialFeatures"}], ["tree", TREE]]}),
    ],
)
def test_an_estimator_learns_and_is_saved(estimator, params, tmp_path):
    model = train(TEXTS, GOLD, "xx", recipe(estimator, params))
    model.save(tmp_path / "m.tweetsent")
    said = load_model(tmp_path / "m.tweetsent").predict(UNSEEN)
    assert said.labels == GOLD
    assert np.array_equal(said.probabilities, model.predict(UNSEEN).probabilities)


@pytest.mark.parametrize(
    ("estimator", "params", "message"),
    [
        ("RandomForest", {}, "Did you mean 'RandomForest"),
        ("pathlib.Path", {}, "has no estimator"),
        ("Ridge", {}, "not a classifier"),
        ("SVC", {"c": 1}, "no parameter 'c'"),
        ("SVC", {"C": -1}, "'C' parameter"),
        ("VotingClassifier", {}, "estimators"),
        ("RadiusNeighborsClassifier", {}, "No neighbors found"),
        ("GaussianProcessClassifier", {"optimizer": None}, "A model can't hold"),
    ],
)
def test_what_cannot_work_is_refused_before_training(estimator, params, message):
    with pytest.raises(UsageError, match=message):
        load_recipe(recipe(estimator, params), "xx").check_trainable()


@pytest.mark.parametrize(
    ("array", "value"), [("children_left", 0), ("children_right", 999), ("feature", 999)]
)
def test_a_damaged_tree_is_never_followed(array, value, tmp_path):
    model = train(TEXTS, GOLD, "xx", recipe("RandomForestClassifier", {"n_estimators": 2}))
    getattr(model.classifier.estimator_.estimators_[1].tree_, array)[0] = value
    model.save(tmp_path / "m.tweetsent")
    with pytest.raises(InputError, match=r"damaged.*nodes don't fit"):
        load_model(tmp_path / "m.tweetsent")
