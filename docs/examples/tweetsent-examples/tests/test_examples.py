import pytest
from tweetsent_examples import STRATEGIES

from tweetsent import bootstrap, load_model, load_recipe
from tweetsent_core.testing import assert_recipe_ok, assert_strategy_ok

POSTS = ["I h4te it #negative", "not bad #positive", "the bus #neutral", "at last #joy"]


@pytest.mark.parametrize(("kind", "name"), [entry[:2] for entry in STRATEGIES])
def test_it_keeps_the_contract(kind, name, tmp_path):
    (file := tmp_path / "posts.paragraphs").write_text("one\npost\n\nanother\n")
    assert_strategy_ok(kind, name, {"trees": 5} if name == "forest" else {}, posts=POSTS, file=file)


def test_the_text_steps_act():
    steps = {"normalize.leet": True, "score.name": "signs"}
    batch = load_recipe("rules", "en", steps).analyzer(["I h4te it", "not bad"])
    assert batch.joined()[0] == "i hate it"
    assert batch.scored.totals.tolist() == [-1, 1]


def test_the_recipe_spreads_hashtags_and_its_forest_is_saved(tmp_path):
    assert_recipe_ok("from-hashtags")
    pool = [
        f"{words} {number} {tag * (number < 5)}"
        for words, tag in (("sunny beach", "#joy"), ("dark cellar", "#fear"))
        for number in range(15)
    ]
    run = bootstrap(pool, "en", "from-hashtags", overrides={"classes": ["joy", "fear"]}, jobs=1)
    assert run.corpus["label"].to_pylist() == ["joy"] * 15 + ["fear"] * 15
    run.model.save(tmp_path / "m.tweetsent")
    assert load_model(tmp_path / "m.tweetsent").predict(["sunny beach", "dark cellar"]).labels == [
        "joy",
        "fear",
    ]
