from dataclasses import dataclass

import numpy as np
import pytest

from tweetsent_core import UsageError
from tweetsent_core.labels import one_hot
from tweetsent_core.model.seeding import Posts, Seeder
from tweetsent_plugins.seeders.combined import CombinedSeeder

SIZE = 3_000
GOLD = np.random.default_rng(0).choice(3, SIZE, p=[0.5, 0.3, 0.2])


@dataclass
class Fixed(Seeder):
    classes: np.ndarray

    def vote(self, posts):
        return one_hot(self.classes)


def knowing(trust, seed, coverage=1.0):
    random = np.random.default_rng(seed)
    classes = np.where(random.random(SIZE) < trust, GOLD, random.integers(3, size=SIZE))
    return np.where(random.random(SIZE) < coverage, classes, -1)


@pytest.fixture(scope="module")
def combined(analyzer_of):
    posts = Posts(analyzer_of("xx")(["a"] * SIZE), [""] * SIZE, np.full(SIZE, -1))

    def combine(*ballots, **params):
        seeder = CombinedSeeder([Fixed(each) for each in ballots], **params).fit(posts, 0)
        votes = seeder.checked_vote(posts)
        return seeder.trust(), np.where(votes.any(axis=1), votes.argmax(axis=1), -1)

    return combine


@pytest.mark.parametrize("seed", [1, 11, 21])
def test_three_independent_seeders_show_their_trust_which_settles_conflicts(combined, seed):
    ballots = knowing(0.9, seed, 0.7), knowing(0.5, seed + 1, 0.7), knowing(0.3, seed + 2)
    trust, learned = combined(*ballots)
    assert [each.value for each in trust] == pytest.approx([0.9, 0.5, 0.3], abs=0.12)
    best_against_worst = (ballots[0] >= 0) & (ballots[2] >= 0) & (ballots[1] < 0)
    assert (learned == ballots[0])[best_against_worst].all()


def test_two_seeders_give_only_a_bound_and_their_conflicts_stay_open(combined):
    good, poor = knowing(0.9, 1), knowing(0.5, 2)
    trust, classes = combined(good, poor)
    assert all(each.value is None and each.note.startswith("at least 0.4") for each in trust)
    assert (classes == np.where(good == poor, good, -1)).all()


def test_copies_neither_confirm_each_other_nor_outvote_the_rest(combined):
    good, poor = knowing(0.9, 1), knowing(0.4, 2)
    trust, classes = combined(poor, poor, poor, good)
    assert all(each.value is None for each in trust) and "near copy" in trust[0].note
    assert (classes == combined(poor, good)[1]).all()
    random = knowing(0, 3)
    assert all("one is wrong" in each.note for each in combined(random, random, good)[0])


@pytest.mark.parametrize("useless", [knowing(0, 5), np.full(SIZE, 0), (GOLD + 1) % 3])
def test_a_random_constant_or_always_wrong_seeder_is_ignored(combined, useless):
    others = knowing(0.8, 1, 0.6), knowing(0.7, 2, 0.6)
    trust, classes = combined(*others, useless)
    assert trust[2].value == 0
    assert (classes == combined(*others)[1]).all()
    assert all("one is wrong" in each.note for each in combined(others[0], useless)[0])


def test_a_seeder_of_one_class_is_trusted_if_it_picks_its_posts_well(combined):
    picky = np.where((GOLD == 2) & (np.arange(SIZE) % 2 == 0), 2, -1)
    assert combined(knowing(0.7, 1), knowing(0.6, 2), picky)[0][2].value > 0.85


def test_seeders_that_never_meet_all_count_and_show_no_trust(combined):
    trust, classes = combined(*(np.where(np.arange(SIZE) % 3 == part, GOLD, -1) for part in range(3)))
    assert all(each.value is None and "enough posts" in each.note for each in trust)
    assert (classes == GOLD).all()


@pytest.mark.parametrize("conflict", ["learned", "mean"])
def test_the_users_weights_count(combined, conflict):
    good, poor = knowing(0.9, 1), knowing(0.5, 2)
    assert (combined(poor, good, weights=[1, 2], conflict=conflict)[1] == good).all()
    assert (combined(poor, good, weights=[1, 0], conflict=conflict)[1] == poor).all()
    with pytest.raises(UsageError, match="each of the 2 seeders"):
        CombinedSeeder(weights=[1]).check_ready([])
