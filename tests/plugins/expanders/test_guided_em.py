import numpy as np
import pytest

from tweetsent_core.labels import one_hot
from tweetsent_core.model.seeding import PoolInMemory, Shard
from tweetsent_plugins.em import GuidedEm

# The rules take the first for neutral, and the second for praise.
KINDS = {"the zorp again": 0, "a wonderful blick": 0, "an awful bus": 0, "a red bus": 1, "a wonderful bus": 2}
BY_RULES, GOLD = np.tile([1, 2, 0, 1, 2], 90), np.tile([*KINDS.values()], 90)
IS_SEEDED = np.arange(len(GOLD)) % 3 == 0


@pytest.fixture
def expanded(analyzer_of):
    def expand(classes, **params):
        batch, em, size = analyzer_of("en")([*KINDS] * 90), GuidedEm(**params), len(classes)
        seeds = one_hot(np.where(IS_SEEDED, classes, -1))
        shard = Shard.of(batch, em.counted().fit(batch), seeds, np.zeros(size, bool), np.ones(size))
        return em.fit(PoolInMemory([shard])).label(shard), em.posteriors(shard)

    return expand


@pytest.mark.parametrize("most_seeds", [50_000, 80])
def test_seeds_that_know_more_than_the_rules_teach_the_other_posts(expanded, most_seeds):
    assert (expanded(GOLD, most_seeds=most_seeds)[0].argmax(axis=1) == GOLD).all()


def test_seeds_that_repeat_the_rules_leave_ems_answer_as_it_is(expanded):
    corrected, plain = expanded(BY_RULES)
    assert corrected == pytest.approx(plain, abs=1e-3)


def test_a_lone_seed_that_contradicts_the_rules_keeps_its_class(expanded):
    classes = np.append(2, BY_RULES[1:])
    assert (expanded(classes)[0].argmax(axis=1) == classes).all()


def test_a_class_with_no_seeds_gets_no_posts(expanded):
    assert not expanded(np.where(GOLD == 1, -1, GOLD))[0][:, 1].any()
