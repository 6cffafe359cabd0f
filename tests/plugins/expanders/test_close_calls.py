import numpy as np
import pytest
from scipy import sparse

from tweetsent_core.model.seeding import PoolInMemory, Shard
from tweetsent_plugins.em import CloseCalls, word_excess

NEGATIVE, NEUTRAL, POSITIVE = range(3)
WORDS = ["minister", "delay", "holiday", "listed"]


def shard(*kinds):
    """Each kind of post is (words, rule total, emoji total, copies). It is seeded as `rules` would."""
    texts, totals, symbols, copies = zip(*kinds, strict=True)
    counts = np.repeat([[text.split().count(word) for word in WORDS] for text in texts], copies, axis=0)
    totals, symbols = np.repeat(totals, copies), np.repeat(symbols, copies)
    return Shard(
        sparse.csr_matrix(counts, dtype=float),
        np.column_stack([totals <= -1.5, totals == 0, totals >= 1.5]).astype(float),
        np.zeros(len(totals), bool),
        np.maximum(np.outer(totals, [-1, 1]), 0),
        symbols,
        np.ones(len(totals)),
    )


POOL = [
    ("minister", 0, 0, 900),
    ("delay listed", -2, 0, 300),
    ("holiday listed", 2, 0, 300),
    ("listed", 1, 0, 50),
]


def answer(em, text, total):
    return em.label(shard((text, total, 0, 1))).argmax()


@pytest.fixture(scope="module")
def em():
    return CloseCalls().fit(PoolInMemory([shard(*POOL)]))


def test_excess_matches_a_case_worked_on_paper():
    """A word with 10 uses would have 2, 6 and 2 by chance. It has 7, 1 and 2."""
    excess = word_excess(np.array([[7.0, 1, 2]]), np.array([20.0, 60, 20]), smoothing=10)
    np.testing.assert_allclose(excess, [[5 / 20, -5 / 20, 0]])


def test_a_topic_that_comes_without_listed_words_does_not_silence_an_opinion(em):
    news = "minister " * 12
    assert [answer(em, news, total) for total in (-1, 0, 1)] == [NEGATIVE, NEUTRAL, POSITIVE]


def test_the_pools_words_tip_a_close_call_but_not_a_clear_one(em):
    assert [answer(em, text, 0.4) for text in ("", "holiday")] == [NEUTRAL, POSITIVE]
    assert [answer(em, text, -0.4) for text in ("", "delay")] == [NEUTRAL, NEGATIVE]
    assert (answer(em, "delay", 3), answer(em, "holiday", -3)) == (POSITIVE, NEGATIVE)


def test_a_handful_of_emoji_says_little():
    pool = shard(*POOL, ("holiday", 2, 2, 2), ("delay", -2, -2, 1))
    assert np.abs(CloseCalls().fit(PoolInMemory([pool])).from_symbols_).max() < 0.1


def test_many_emoji_give_a_side_to_the_words_that_they_come_with():
    pool = shard(("holiday", 2, 2, 200), ("delay", -2, -2, 50), ("holiday delay minister", 0, 0, 200))
    minister, delay, holiday, _ = CloseCalls().fit(PoolInMemory([pool])).from_symbols_[:, 0]
    assert delay < minister == 0 < holiday


def test_shards_give_what_one_matrix_gives(em):
    parts = CloseCalls().fit(PoolInMemory([shard(kind) for kind in POOL]))
    np.testing.assert_allclose(parts.words_, em.words_, atol=1e-12)
