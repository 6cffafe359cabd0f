import numpy as np
import pytest

from tweetsent_core import monitor, predict
from tweetsent_core.text.chain import Chain
from tweetsent_core.topics.recipes import MonitorRecipe

NAMED = [f"{start} Maria at the #LostLuggage desk" for start in ("Ask", "We met", "I rang", "Thank")]


def test_names_that_the_model_hides_are_keywords_and_stay_hidden_from_it():
    result = monitor(NAMED, "en")
    assert {"maria", "luggage"} <= set(result.topics[0].keywords)
    assert np.array_equal(
        result.models["en"].predict(NAMED).probabilities, predict(NAMED, "en").probabilities
    )


def test_by_default_the_posts_are_normalised_once(monkeypatch):
    chains, make = [], Chain.__init__
    monkeypatch.setattr(Chain, "__init__", lambda self, *steps: chains.append(self) or make(self, *steps))
    assert chains == [monitor(NAMED, "en").models["en"].analyzer.chain]


@pytest.mark.parametrize("key", ["normalize", "monitor.by_language.en.normalize"])
def test_a_recipe_with_other_steps_reads_the_keywords(key):
    result = monitor(NAMED, "en", overrides=[f"{key}={{order: [lowercase]}}"])
    assert "luggage" not in result.topics[0].keywords
    assert any("lostluggage" in keyword for keyword in result.topics[0].keywords)


@pytest.mark.parametrize("lang", ["auto", "en"])
def test_a_saved_recipe_still_reads_as_usual(lang, tmp_path):
    monitor(NAMED, lang).save(tmp_path)
    assert MonitorRecipe(tmp_path / "recipe.yaml", lang, (), ()).reads_as_usual("en")


def test_the_recipes_own_rules_can_give_the_sentiment():
    texts, wide = ["The crew was lovely", "Maria lost my bag, awful"], "score.positive_above=9"
    found = monitor(texts, overrides=["monitor.sentiment=recipe", wide]).post_columns()["p_positive"]
    assert list(found) == list(predict(texts, model="rules", overrides=[wide]).columns()["p_positive"])
