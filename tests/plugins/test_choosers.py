import numpy as np
import pytest

from tweetsent_core import bootstrap
from tweetsent_core.model.choosing import Chooser
from tweetsent_core.registry import registry

NAMES = registry().names(Chooser.kind)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("size", "count", "classes"), [(1, 1, 2), (5, 5, 3), (100, 30, 6)])
def test_a_chooser_gives_different_posts_and_the_same_again(name, size, count, classes, english, analyzer_of):
    posts = analyzer_of("en")(["🛫", *english.texts][:size])
    probabilities = np.random.default_rng(0).dirichlet(np.ones(classes), size)
    probabilities[0] = np.eye(classes)[0]
    one, two = (registry().create(Chooser, name).choose(posts, probabilities, count, 7) for _ in range(2))
    assert one.tolist() == two.tolist()
    assert len(one) == len(set(one.tolist()) & set(range(size))) == count


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"random"}))
def test_doubtful_posts_come_before_certain_ones(name, english, analyzer_of):
    probabilities = np.tile([[1.0, 0.0], [0.5, 0.5]], (50, 1))
    chosen = (
        registry().create(Chooser, name).choose(analyzer_of("en")(english.texts[:100]), probabilities, 20, 0)
    )
    assert (chosen % 2 == 1).all()


def test_the_recipe_names_the_chooser(english):
    texts = english.texts[:90]
    run = bootstrap(texts, "en", "lexicon-em", overrides=["choose={name: margin}"], jobs=1)
    sureness = run.model.predict(run.to_label).probabilities.max(axis=1)
    assert sureness[:10].max() < np.median(sureness)
