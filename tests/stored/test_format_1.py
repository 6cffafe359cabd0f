import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import yaml

import tweetsent_core as ts

STORED = Path(__file__).parent / "format-1"
PREDICTIONS = json.loads((STORED / "predictions.json").read_text(encoding="utf-8"))
PREDICTIONS["model.tweetsent"] = json.loads((STORED / "answers.json").read_text(encoding="utf-8"))
RECIPE_FILES = sorted(path.relative_to(STORED).as_posix() for path in STORED.glob("**/recipe.yaml"))
# What 898cdf9 had built in.
CLASSIFIERS = {"encoder", "maxent", "naive_bayes", "svm", "two_step", "vote"}
FEATURES = {
    "char_ngrams", "clusters", "emoticons", "joined_negation", "letters", "lexicons", "pairs", "pos",
    "punctuation", "role_ngrams", "rules", "vader", "word_ngrams", "words",
}  # fmt: skip
RECIPES = [
    "base", "default", "encoder", "lexicon-em", "linear", "monitor", "muniz2015", "ntnu2016", "opal2012",
    "optah2012", "rules", "transfer", "wicaksono2014",
]  # fmt: skip


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def holds(new, old):
    """Later releases may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def assert_old_answers(model, name):
    found = model.predict(list(PREDICTIONS[name])).probabilities
    np.testing.assert_allclose(found, list(PREDICTIONS[name].values()), atol=1e-5)


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_model_gives_its_old_answers_and_again_once_saved_anew(name, monkeypatch, tmp_path):
    if "encoder" in name and not find_spec("transformers"):
        pytest.skip("needs the encoder extra")
    monkeypatch.chdir(STORED)
    monkeypatch.setenv("TWEETSENT_CACHE", str(tmp_path))
    model = ts.load_model(STORED / name)
    assert_old_answers(model, name)
    model.save(tmp_path / "again.tweetsent")
    assert_old_answers(ts.load_model(tmp_path / "again.tweetsent"), name)


def test_every_classifier_feature_and_recipe_is_stored():
    recipes = {}
    for path in STORED.glob("models/*"):
        assert f"models/{path.name}" in PREDICTIONS
        with zipfile.ZipFile(path) as archive:
            recipes[path.stem] = json.loads(archive.read("manifest.json"))["about"]["recipe"]
    assert {recipe["classify"]["name"] for recipe in recipes.values()} == CLASSIFIERS
    assert {name for recipe in recipes.values() for name in recipe["features"]} == FEATURES
    assert sorted(path.stem for path in STORED.glob("recipes/*")) == RECIPES
    assert set(recipes) >= set(RECIPES)
    assert recipes["default"]["start_from"]


@pytest.mark.parametrize("name", [*RECIPE_FILES, *(f"recipes/{name}.yaml" for name in RECIPES)])
def test_a_saved_recipe_opens_whole(name, tmp_path):
    old = yaml.safe_load((STORED / name).read_text(encoding="utf-8"))
    if name == "monitor/recipe.yaml":
        ts.monitor_files([STORED / "pool.csv"], tmp_path, "en", STORED / name)
        new = yaml.safe_load((tmp_path / "recipe.yaml").read_text(encoding="utf-8"))
    else:
        new = ts.load_recipe(STORED / name, old["lang"]).resolved()
    del old["format"]
    assert holds(new, old)


def test_a_stored_model_can_be_started_from():
    texts = [row["text"] for row in rows_of(STORED / "pool.csv")]
    start = STORED / "models/linear.tweetsent"
    result = ts.bootstrap(texts, "en", overrides={"start_from": str(start)}, jobs=1)
    old, new = (model.predict(texts).labels for model in (ts.load_model(start), result.model))
    assert np.mean(np.array(old) == np.array(new)) > 0.8


def test_a_pack_gives_its_tables_and_its_model(tmp_path):
    old = PREDICTIONS["en-zz/model.tweetsent"]
    code = (
        "import json, sys, tweetsent_core as ts; posts = json.load(sys.stdin); print(json.dumps(["
        "ts.Predictor('en-zz').predict(posts).probabilities.tolist(),"
        "list(ts.Predictor('en-zz', 'rules').predict(['gr8', 'a middle seat', 'not bad', 'awful']).labels)]))"
    )
    pack = shutil.copytree(STORED / "en-zz", tmp_path / "en-zz")
    environment = os.environ | {"TWEETSENT_PACKS": str(pack)}
    printed = subprocess.check_output(
        [sys.executable, "-c", code], input=json.dumps(list(old)), env=environment, text=True
    )
    shipped, by_rules = json.loads(printed)
    np.testing.assert_allclose(shipped, list(old.values()), atol=1e-5)
    assert (by_rules[0], by_rules[1], by_rules[3]) == ("positive", "negative", "neutral")


def test_a_results_folder_serves_as_a_model():
    assert_old_answers(ts.Predictor(model=STORED / "bootstrap"), "bootstrap/model.tweetsent")


def test_the_results_folders_hold_labels_notes_and_topics():
    waiting = rows_of(STORED / "bootstrap/to_label.csv")
    assert len(rows_of(STORED / "bootstrap/labelled.csv")) == 6
    assert [sum(bool(row[column]) for row in waiting) for column in ("label", "notes")] == [6, 2]
    topics = {row["topic_id"] for row in rows_of(STORED / "monitor/topics.csv")}
    assert {row["topic_id"] for row in rows_of(STORED / "monitor/posts.csv")} == topics | {""}
