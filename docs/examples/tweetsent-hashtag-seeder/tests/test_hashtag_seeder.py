import numpy as np
from tweetsent_hashtag_seeder.seeder import HashtagSeeder

from tweetsent import bootstrap, load_recipe
from tweetsent_core.model.seeding import Posts
from tweetsent_core.testing import assert_strategy_ok

POSTS = ["Great, another delay #worstdayever", "Off to the coast #happy", "I love it #monday"]


def test_it_keeps_the_contract():
    assert_strategy_ok("seeder", "hashtags", lang="en", posts=POSTS)


def test_only_hashtags_count():
    batch = load_recipe("rules", "en").analyzer(POSTS)
    votes = HashtagSeeder().vote(Posts(batch, authors=[""] * 3, labels=np.full(3, -1)))
    assert votes.tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 0]]


def test_it_overrules_the_rules_in_the_corpus_and_the_model():
    pool = [f"lovely, wonderful wait {n} #awful" for n in range(20)]
    pool += [f"{text} {n}" for n in range(20) for text in ("a wonderful day", "the bus", "an awful day")]

    def answers(seeders, weights):
        result = bootstrap(
            pool, "en", "lexicon-em", overrides={"seed": {"seeders": seeders, "weights": weights}}
        )
        return result.corpus["label"][0].as_py(), result.model.predict(pool[0]).label

    assert answers(["rules"], [1]) == ("positive", "positive")
    assert answers(["rules", HashtagSeeder()], [1, 2]) == ("negative", "negative")


def test_a_recipe_can_name_it():
    pool = [f"train {n} is in the tunnel #awful" for n in range(20)]
    pool += [f"day {n} at the seaside #wonderful" for n in range(20)]
    steps = {"seed": {"name": "hashtags"}, "expand": {"name": "none"}, "classes": ["negative", "positive"]}
    corpus = bootstrap(pool, "en", "lexicon-em", overrides=steps).corpus
    assert corpus["label"].to_pylist() == ["negative"] * 20 + ["positive"] * 20
