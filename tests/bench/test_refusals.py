import re

import pytest

from tweetsent_core import InputError, OutputError, TweetsentError, UsageError
from tweetsent_core.bench.spec import load_spec
from tweetsent_core.workflows.experiment import check_experiment, experiment


def system(**entry):
    return {"systems": {"s": entry}}


def study(**entry):
    return {"studies": {"s": entry}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sead": 1}, "sead: unknown key. Did you mean 'seed'?"),
        ({"folds": 1}, "folds: must be at least 2"),
        ({"metrics": ["f1"]}, "metrics.0: must be 'accuracy'"),
        ({"systems": {}}, "systems: must have at least one entry"),
        ({"systems": ["linear"]}, "systems: must be a mapping"),
        ({"en": {"lang": "zz"}}, "data.en.lang: There is no language named 'zz'"),
        ({"en": {"test": "gone.csv"}}, "data.en.test: There is no file"),
        ({"en": {"test": ["a/t.csv", "b/t.csv"]}}, "data.en.test: two files have one name"),
        ({"en": {"test": None, "train": None}}, "data.en: needs 'test' files"),
        ({"en": {"classes": ["positive"]}}, "data.en.classes: must list at least two"),
        ({"en": {"train": None}}, "systems.small, on en: It needs 'train' files"),
        ({"en": {"test": None}, "folds": 90}, "data.en.train: 90 folds need at least 90 different"),
        ({"en": {"classes": ["negative", "positive"]}, "metrics": ["opinion_f1"]}, "needs neutral posts"),
        (system(recipe="liner"), "systems.s, on en: There is no recipe named 'liner'"),
        (system(recipe="linear", set={"classify.cc": 1}), "systems.s, on en: classify.cc: unknown key"),
        (system(recipe="linear", grid={"classify.c": [1, -1]}), "classify.c: must be at least"),
        (system(recipe="linear", grid={"classify.c": 1}), "systems.s.grid.classify.c: must be a valid list"),
        (system(recipe="linear", grid={"classify.c": []}), "systems.s.grid.classify.c: must list"),
        (system(recipe="linear", set={"word_files": ["gone.tsv"]}), "word_files: there is no file"),
        (system(recipe="linear", learn_from="pool"), "learn_from: the data set has no posts in its 'pool'"),
        (system(recipe="rules", learn_from="labels"), "learn_from: this recipe has no 'classify' step"),
        (system(model="shipped", set={"a": 1}), "systems.s.set: a system with 'model' doesn't take this key"),
        (system(model="gone.tweetsent"), "systems.s, on en: Can't open the model"),
        (study(systems=["smal"]), "studies.s.systems: there is no 'smal'. Did you mean 'small'?"),
        (study(baseline="other"), "studies.s.baseline: there is no 'other'"),
        (study(sizes=[10]), "studies.s.sizes: only a study with 'kind: curve'"),
        (study(kind="curve"), "studies.s.sizes: must list numbers of posts"),
        (study(kind="curve", sizes=[151]), "studies.s.sizes: en allows 3 to 150 posts, not 151"),
        (study(kind="curve", sizes=[9], over="pool"), "studies.s.over: none of the systems learns from pool"),
        (study(kind="ablation", features=["pairs"]), "studies.s.features: 'small' has no 'pairs'"),
    ],
)
def test_a_wrong_file_is_refused_before_any_work(describe, tmp_path, change, message):
    with pytest.raises(TweetsentError, match=re.escape(message)):
        experiment(describe(**change), tmp_path / "out", jobs=1)
    assert not list(tmp_path.iterdir())


def test_a_recipe_that_could_use_labels_or_the_pool_must_be_told_which(describe, english):
    with pytest.raises(UsageError, match="Say which: labels, pool or both"):
        check_experiment(describe({"pool": english.path}, systems={"linear": None}))


def test_unclear_labels_are_explained_in_the_files_terms(describe, write_posts, tmp_path):
    file = write_posts(tmp_path / "t.csv", [("bad", "0"), ("good", "1")])
    with pytest.raises(InputError, match=re.escape("labels: {0: negative, 1: positive}")):
        check_experiment(describe({"test": file}))
    assert check_experiment(describe({"test": file, "labels": {0: "negative", 1: "positive"}})) == 1


def test_results_never_replace_an_input(describe, halves, write_posts, tmp_path):
    with pytest.raises(OutputError, match="also an input"):
        experiment(describe({"test": write_posts(tmp_path / "scores.csv", halves[1])}), tmp_path, jobs=1)


def test_names_of_experiments():
    with pytest.raises(UsageError, match="Did you mean 'ntnu2016'"):
        check_experiment("ntnu2015")
    with pytest.raises(UsageError, match="Give --data FOLDER"):
        check_experiment("ntnu2016")


@pytest.mark.parametrize(
    ("name", "fits"), [("balahur2012", 4), ("muniz2015", 5), ("ntnu2016", 41), ("wicaksono2014", 42)]
)
def test_shipped_experiments_fit_todays_recipes(name, fits, sample_of, write_posts, tmp_path):
    for data in load_spec(name, tmp_path).data.values():
        sample = sample_of(data.lang)
        (tmp_path / data.lang).mkdir(exist_ok=True)
        for file in (*data.train, *data.pool, *data.test.values()):
            write_posts(tmp_path / file, zip(sample.texts, sample.labels, strict=True))
    assert check_experiment(name, data=tmp_path) == fits


def test_the_emotion_experiment_fits_todays_recipes(write_posts, tmp_path):
    (tmp_path / "emotion").mkdir()
    for data in load_spec("emotion", tmp_path).data.values():
        for file in (*data.train, *data.test.values()):
            write_posts(tmp_path / file, [(f"such {label}", label) for label in data.classes])
    assert check_experiment("emotion", data=tmp_path) == 6


def test_a_recipe_with_other_labels_than_the_data_is_refused(describe, small_recipe):
    other = small_recipe | {"set": small_recipe["set"] | {"classes": ["bag", "seat", "crew"]}}
    with pytest.raises(UsageError, match="Its classes are bag, seat, crew, and the data set's"):
        check_experiment(describe(systems={"other": other}))
