"""Strategies that are in no package: instances in a recipe, and classes under `@register`."""

import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import tweetsent
from tweetsent import PluginError, UsageError, load_model, load_recipe, train
from tweetsent.plugin import Count, Expander, Feature, Normalizer, Seeder, create_strategy, register
from tweetsent_core.registry import registry

# Only the case of a post's last letter tells its label, and no built-in feature sees that.
TEXTS, LABELS = ["zorb tak", "zorb taK"] * 20, ["negative", "positive"] * 20
RECIPE = {"classes": ["negative", "positive"], "classify": {"name": "maxent", "c": 100}}


@pytest.fixture(autouse=True)
def fresh_registry():
    yield
    registry.cache_clear()


def defined(columns=1, test=str.isupper):
    """As when a notebook's cell is run."""

    @dataclass
    class Ends(Feature):
        """Whether the post's last character passes a test."""

        scale: Count = 1

        def names(self):
            return ["ends"] * columns

        def transform(self, batch):
            return np.array([[self.scale * test(text[-1:])] * columns for text in batch.texts], float)

    return Ends


def trained(feature):
    return train(TEXTS, LABELS, "xx", recipe=RECIPE | {"features": {"ends": feature}})


def test_an_instance_in_a_recipe_is_trained_saved_and_loaded(tmp_path):
    model = trained(defined()(scale=2))
    model.save(tmp_path / "m.tweetsent")
    assert model.about["recipe"]["features"] == {"ends": {"name": "Ends", "scale": 2}}
    assert list(load_model(tmp_path / "m.tweetsent").predict(TEXTS).labels) == LABELS


def test_an_instance_is_copied_checked_and_overridden_like_a_mapping():
    ends = defined()(scale=np.int64(2))
    recipe = load_recipe("linear", "xx", {"features.ends": ends, "features.ends.scale": 5})
    assert (recipe.features["ends"].scale, ends.scale) == (5, 2)
    with pytest.raises(UsageError, match=r"features\.ends\.scale: must be at least 1"):
        load_recipe("linear", "xx", {"features.ends": type(ends)(scale=0)})


def test_a_built_in_instance_keeps_its_name_and_may_hold_an_unpackaged_one():
    expand = create_strategy(Expander, "close_calls", feature=defined()())
    resolved = load_recipe("lexicon-em", "xx", {"expand": expand}).resolved()["expand"]
    assert (resolved["name"], resolved["feature"]["name"]) == ("close_calls", "Ends")


def test_what_a_recipe_cannot_hold_is_refused():
    class WithInit(Feature):
        def __init__(self, words=()):
            self.words = words

    ends = defined()
    for key, value, error, message in [
        ("features.ends", ends, UsageError, r"Give an instance, Ends\(\)"),
        ("features.ends", ends(scale=len), UsageError, "which a recipe can't store"),
        ("features.ends", WithInit(["a"]), PluginError, "Make WithInit a @dataclass"),
        ("classify", ends(), UsageError, "the feature 'Ends' is not a Classifier"),
    ]:
        with pytest.raises(error, match=message):
            load_recipe("linear", "xx", {key: value})


def test_register_refuses_an_installed_name_another_class_and_no_name():
    with pytest.raises(PluginError, match="already offers the feature 'words'"):
        register("words")(defined())
    with pytest.raises(PluginError, match="must be a subclass"):
        register("mine")(dict)
    with pytest.raises(UsageError, match="Give the name"):
        register(defined())


def test_a_new_definition_takes_the_name_and_an_old_instance_keeps_its_code(caplog):
    old = register("ends")(defined())
    new = register("ends")(defined(test=str.islower))
    assert type(load_recipe("linear", "xx", {"features.ends": {}}).features["ends"]) is new
    assert type(trained(old()).features["ends"]) is old
    assert "'ends' was defined again" in caplog.text
    assert registry().strategy_class("feature", "ends") is new


def test_predict_uses_the_latest_definition():
    for word, label in [("excellent", "positive"), ("horrible", "negative")]:

        @register("zorb")
        class Zorb(Normalizer):
            def prepare(self, language, word=word):
                return lambda token: token.becomes(word)

        assert (
            tweetsent.predict("zorb", lang="en", model="rules", overrides=["normalize.zorb=true"]).label
            == label
        )


def test_a_saved_model_says_what_it_lacks(tmp_path):
    @dataclass
    class NoScale(Feature):
        pass

    register("ends")(defined(columns=2))
    trained({}).save(file := tmp_path / "m.tweetsent")
    for other, message in [(defined(1), "2 columns"), (defined(3), "2 columns"), (NoScale, "'scale'")]:
        register("ends")(other)
        with pytest.raises(PluginError, match=message):
            load_model(file)
    registry.cache_clear()
    with pytest.raises(PluginError, match=r'needs @register\("ends"\)'):
        load_model(file)


def test_a_saved_recipe_names_the_class(tmp_path):
    @register("case")
    @dataclass
    class ByCase(Seeder):
        def vote(self, posts):
            return np.array([[text.islower(), 0, not text.islower()] for text in posts.batch.texts], float)

    texts = [f"zorb {number} {word}" for number in range(30) for word in ("tak", "miP")]
    overrides = {"seed": ByCase(), "expand": "none", "classes": RECIPE["classes"]}
    tweetsent.bootstrap(texts, "xx", recipe="lexicon-em", overrides=overrides).save(tmp_path / "out")
    assert load_recipe(tmp_path / "out" / "recipe.yaml", "xx").seed == ByCase()


def test_an_experiment_never_reuses_the_fits_of_an_earlier_definition(tmp_path):
    rows = [
        f"{number} {text},{label}\n" for number, (text, label) in enumerate(zip(TEXTS, LABELS, strict=True))
    ]
    (tmp_path / "train.csv").write_text("text,label\n" + "".join(rows[:20]))
    (tmp_path / "test.csv").write_text("text,label\n" + "".join(rows[20:]))
    data = {"lang": "xx", "classes": RECIPE["classes"]} | {
        k: str(tmp_path / f"{k}.csv") for k in ("train", "test")
    }

    def accuracy(feature):
        system = {"recipe": "rules", "set": {"features.ends": feature, "classify": RECIPE["classify"]}}
        spec = {
            "metrics": ["accuracy"],
            "data": {"d": data},
            "systems": {"mine": system},
            "studies": {"s": {}},
        }
        return tweetsent.experiment(spec, tmp_path / "out", jobs=1).scores[0].score

    assert accuracy(defined()()) == 100
    assert accuracy(defined(test=str.isdigit)()) == 50


NOTEBOOK = """
import threading, time
from dataclasses import dataclass
import tweetsent
from tweetsent.plugin import Normalizer, register

# With a second thread, as in any notebook, workers are started afresh and not forked.
threading.Thread(target=time.sleep, args=[600], daemon=True).start()
WORD = "excellent"

@register("zorb")
@dataclass
class Zorb(Normalizer):
    def prepare(self, language):
        return lambda token: token.becomes(WORD) if token.text == "zorb" else None

def counts():
    predictor = tweetsent.Predictor(lang="en", model="rules", overrides={"normalize.zorb": True})
    return tweetsent.predict_files(["posts.txt"], "out.csv", predictor, jobs=2)

print(counts()["positive"])
WORD = threading.Lock()
try:
    counts()
except tweetsent.PluginError as error:
    print(error)
"""


def test_workers_get_a_notebooks_classes(tmp_path):
    (tmp_path / "posts.txt").write_text("zorb\n" * 60_000)
    done = subprocess.run([sys.executable, "-c", NOTEBOOK], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.startswith("60000\nZorb can't be sent to another process"), done.stderr
