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
    blank = Posts(analyzer_of("xx")(["a"] * SIZE), [""] * SIZE, np.full(SIZE, -1))

    # Two posts in three have an emoji that shows their class.
    faces = np.array(["😡", "a", "😍"])[np.where(np.arange(SIZE) % 3, GOLD, 1)]
    readable = Posts(analyzer_of("en")(faces.tolist()), blank.authors, blank.labels)

    def combine(*ballots, is_readable=False, **params):
        posts = readable if is_readable else blank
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


def test_two_seeders_show_no_trust_and_their_conflicts_stay_open(combined):
    good, poor = knowing(0.9, 1), knowing(0.5, 2)
    trust, classes = combined(good, poor)
    assert all(each.value is None and each.note.startswith("unknown") for each in trust)
    assert (classes == np.where(good == poor, good, -1)).all()


def test_copies_neither_confirm_each_other_nor_outvote_the_rest(combined):
    good, poor = knowing(0.9, 1), knowing(0.4, 2)
    trust, classes = combined(poor, poor, poor, good)
    assert all(each.value is None for each in trust) and "near copy" in trust[0].note
    assert (classes == combined(poor, good)[1]).all()
    random = knowing(0, 3)
    assert all("one is wrong" in each.note for each in combined(random, random, good)[0])


@pytest.mark.parametrize("useless", [knowing(0, 5), np.full(SIZE, 0), (GOLD + 1) % 3, 2 - GOLD])
def test_a_random_constant_reversed_or_always_wrong_seeder_is_ignored(combined, useless):
    others = knowing(0.8, 1, 0.6), knowing(0.7, 2, 0.6)
    trust, classes = combined(*others, useless)
    assert trust[2].value == 0
    assert (classes == combined(*others)[1]).all()
    assert all("one is wrong" in each.note for each in combined(others[0], useless)[0])


@pytest.mark.parametrize("seed", [1, 11, 21])
def test_a_copy_changes_no_seed(combined, seed):
    ballots = [knowing(trust, seed + n, 0.8) for n, trust in enumerate((0.9, 0.85, 0.5, 0.4))]
    for some in (ballots[:2], ballots):
        for copy in some:
            assert (combined(*some, copy)[1] == combined(*some)[1]).all()


@pytest.mark.parametrize("useless", [knowing(0, 5), 2 - GOLD])
def test_the_text_tells_which_camp_is_wrong(combined, useless):
    twin = np.where(np.arange(SIZE) % 5, useless, knowing(0, 6))
    for camp in ([useless], [useless, twin]):
        trust, classes = combined(*camp, GOLD, is_readable=True)
        assert [each.value for each in trust] == [0] * len(camp) + [None]
        assert (classes == GOLD).all()
    assert (combined(useless, GOLD, is_readable=True, weights=[2, 1])[1] == useless).all()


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
