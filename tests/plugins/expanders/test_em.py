import numpy as np
import pytest
from scipy import sparse

from tweetsent_core.model.seeding import PoolInMemory, Shard
from tweetsent_plugins.em import PublishedEm, SteadyEm
from tweetsent_plugins.expanders import NoExpansion

NEGATIVE, NEUTRAL, POSITIVE, NONE = [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]


def shard(counts, seeds, rule_sums=None, trusted=None):
    size = len(counts)
    return Shard(
        sparse.csr_matrix(np.array(counts, float)),
        np.array(seeds, float),
        np.zeros(size, bool) if trusted is None else np.array(trusted),
        np.zeros((size, 2)) if rule_sums is None else np.array(rule_sums, float),
        np.zeros(size),
        np.ones(size),
    )


def test_one_round_matches_a_case_worked_on_paper():
    """Words: bad, good, sun. Seeds: "bad" and "good good". Unlabelled: "good sun".

    From the seeds, P(w|neg) = (2, 1, 1)/4, P(w|pos) = (1, 3, 1)/5, and the priors are equal.
    E-step: neg 1/16 against pos 3/25, so P(neg) = 25/73 and P(pos) = 48/73.
    M-step: P(w|neg) = (146, 98, 98)/342, P(w|pos) = (73, 267, 121)/461, P(neg) = (2 + 25/73)/5.
    """
    posts = shard([[1, 0, 0], [0, 2, 0], [0, 1, 1]], [NEGATIVE, POSITIVE, NONE])
    em = PublishedEm(rounds=1).fit(PoolInMemory([posts]))
    np.testing.assert_allclose(
        np.exp(em.words_).T, [np.array([146, 98, 98]) / 342, np.array([73, 267, 121]) / 461]
    )
    np.testing.assert_allclose(np.exp(em.priors_), [171 / 365, 194 / 365])


def random_posts(seed):
    random = np.random.default_rng(seed)
    return random.poisson(0.4, (120, 25)), np.array([NEGATIVE, POSITIVE, NEUTRAL, NONE, NONE, NONE] * 20)


@pytest.mark.parametrize("seed", range(10))
def test_the_objective_never_falls(seed):
    em = PublishedEm(tolerance=1e-9, rounds=500).fit(PoolInMemory([shard(*random_posts(seed))]))
    assert len(em.objective_) > 3
    assert np.diff(em.objective_).min() > -1e-9
    assert "stopped changing" in em.stopped_


@pytest.mark.parametrize("expander", [PublishedEm, SteadyEm])
def test_shards_give_what_one_matrix_gives(expander):
    counts, seeds = random_posts(0)
    halves = [shard(counts[:50], seeds[:50]), shard(counts[50:], seeds[50:])]
    whole = expander().fit(PoolInMemory([shard(counts, seeds)]))
    np.testing.assert_allclose(expander().fit(PoolInMemory(halves)).words_, whole.words_)


def test_seeds_keep_their_labels_and_only_polarised_posts_join():
    posts = shard(
        [[9, 0], [0, 9], [9, 0], [0, 9], [0, 8], [1, 1]], [NEGATIVE, POSITIVE, NEUTRAL, POSITIVE, NONE, NONE]
    )
    labels = PublishedEm().fit(PoolInMemory([posts])).label(posts)
    np.testing.assert_allclose(labels, [NEGATIVE, POSITIVE, NEUTRAL, POSITIVE, POSITIVE, NONE], atol=1e-3)
    np.testing.assert_array_equal(NoExpansion().fit(PoolInMemory([posts])).label(posts), posts.seeds)


def test_the_published_em_drifts_to_topics_and_the_steady_one_does_not():
    """Two topics of ten words each, unrelated to sentiment, with seeds that lean to one topic each."""
    random = np.random.default_rng(0)
    positive, topic = random.random(3000) < 0.5, random.random(3000) < 0.5
    topic[:100] = np.where(random.random(100) < 0.7, positive[:100], ~positive[:100])
    topical = random.poisson(0.8, (3000, 20)) * np.repeat(np.column_stack([topic, ~topic]), 10, axis=1)
    seeds = np.zeros((3000, 3))
    seeds[:100] = np.where(positive[:100, None], POSITIVE, NEGATIVE)
    sides = np.column_stack([~positive, positive])
    posts = shard(np.hstack([sides, topical]), seeds, rule_sums=2 * sides)

    def accuracy(em):
        labels = em.fit(PoolInMemory([posts])).label(posts)
        return ((labels[:, 2] > labels[:, 0]) == positive).mean()

    assert accuracy(PublishedEm(epsilon=0)) < 0.6
    assert accuracy(SteadyEm(rounds=30, tolerance=0)) > 0.95


def test_the_steady_em_never_changes_a_trusted_seed():
    posts = shard(
        [[1, 0], [0, 1], [1, 0]],
        [NEGATIVE, POSITIVE, NEUTRAL],
        [[4, 0], [0, 4], [4, 0]],
        [False, False, True],
    )
    assert SteadyEm().fit(PoolInMemory([posts])).label(posts).argmax(axis=1).tolist() == [0, 2, 1]
