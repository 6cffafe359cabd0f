import numpy as np
import pytest

from tweetsent_core import InputError, UsageError, bootstrap, load_model, load_recipe
from tweetsent_core.labels import LabelSet
from tweetsent_core.learning.report import render_report
from tweetsent_core.model.seeding import Posts
from tweetsent_plugins.seeders.word_lists import SeedWords

WORDS = {"food": ["Pizza", "ice cream"], "weather": ["rain", "⛈"]}
SETTINGS = {"classes": list(WORDS), "seed.words": WORDS}


def test_a_post_needs_plain_words_of_one_class(analyzer_of):
    texts = [
        "PIZZAAA",
        "#IceCream time",
        "ice and cream",
        "ice",
        "cream ⛈",
        "no rain",
        "pizza in the rain",
        "",
    ]
    posts = Posts(analyzer_of("en")(texts), [""] * 8, np.full(8, -1), None, LabelSet(WORDS))
    assert (SeedWords(WORDS).vote(posts) @ [1, 2]).tolist() == [1, 1, 0, 0, 2, 0, 0, 0]


def test_seeds_spread_to_posts_without_their_words(tmp_path):
    food = ["pizza for dinner", "I baked a pizza", "ice cream for dessert", "pasta with cheese for lunch"]
    weather = ["rain all day", "heavy rain and wind", "cold rain outside", "a storm with snow and wind"]
    pool = [f"{post} {day}" for day in ("today", "again", "tonight", "now") for post in food + weather]
    run = bootstrap(pool, "en", "seed-words", overrides=SETTINGS, jobs=1)
    assert run.corpus["label"].to_pylist() == (["food"] * 4 + ["weather"] * 4) * 4
    assert run.corpus["origin"].to_pylist() == (["words"] * 3 + ["expansion"]) * 8
    assert "Words that mark each class" in render_report(run.summary, np.array([]), 0, 0, True)
    run.model.save(tmp_path / "m.tweetsent")
    model = load_model(tmp_path / "m.tweetsent")
    assert model.predict(["a tasty burger", "clouds, thunder, fog"]).labels == ["food", "weather"]
    (parts,) = model.explain("a tasty burger").linear
    assert np.sum([values for _, values in parts.parts], axis=0) == pytest.approx(parts.scores, abs=1e-4)


@pytest.mark.parametrize(
    ("recipe", "settings", "message"),
    [
        ("default", {"classes": list(WORDS)}, r'"seed-words", overrides=\["seed.words=\{food: \[word'),
        ("seed-words", {"seed.words": WORDS}, r"classes=\[food, weather\]"),
        ("seed-words", SETTINGS | {"seed.words": {"food": ["pizza"]}}, r"seed.words=\{weather: "),
    ],
)
def test_what_is_missing_is_said_before_any_work(recipe, settings, message):
    with pytest.raises(UsageError, match=message):
        load_recipe(recipe, "en", settings).check_trainable()


@pytest.mark.parametrize("stray", [[], ["my gluten free pasta with cheese"]])
def test_a_class_with_no_hits_or_only_stray_ones_gets_no_posts(stray):
    pool = [f"{post} {number}" for number in range(30) for post in ("pizza", "rain")] + stray
    words = WORDS | {"spam": ["free", "click", "win"]}
    run = bootstrap(pool, "en", "seed-words", overrides={"classes": list(words), "seed.words": words}, jobs=1)
    assert run.summary.corpus == {"food": 30 + len(stray), "weather": 30, "spam": 0}
    assert run.model.predict(["pizza", "rain"]).labels == ["food", "weather"]


def test_a_pool_with_no_seed_word_at_all_is_refused():
    with pytest.raises(InputError, match="No post has a seed word"):
        bootstrap([f"hello {number}" for number in range(30)], "en", "seed-words", overrides=SETTINGS, jobs=1)
