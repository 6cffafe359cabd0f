import math

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from tweetsent_core.arrays import unit_rows
from tweetsent_core.topics.bcubed import bcubed
from tweetsent_core.topics.steps import Burst, KeywordCounts, TopicFacts
from tweetsent_core.topics.timeline import make_timeline
from tweetsent_plugins.monitor.clusterers import AverageLinkage, RelatedWords
from tweetsent_plugins.monitor.priorities import Urgency
from tweetsent_plugins.monitor.weightings import DampedLogLikelihoodRatio, LogLikelihoodRatio


def presence(posts):
    words = sorted({word for post in posts for word in post.split()})
    return sparse.csr_array([[float(word in post.split()) for word in words] for post in posts]), words


def test_log_likelihood_ratio_by_hand():
    counts = KeywordCounts(np.array([10.0, 10, 50]), np.array([1.0, 20, 1]), sparse.csr_array((100, 3)))
    assert LogLikelihoodRatio().weights(counts) == pytest.approx([2 * (10 * math.log(10) - 9), 0, 0])


def test_a_word_of_every_topic_fades_but_that_of_a_crisis_does_not():
    topics = ["outage login"] * 40 + ["bag lost"] * 30 + ["seat legroom"] * 30
    present, words = presence([post + " flight" * (n % 5 < 2) for n, post in enumerate(topics)])
    counts = KeywordCounts(present.sum(axis=0), np.ones(len(words)), present)
    weights = dict(zip(words, DampedLogLikelihoodRatio().weights(counts), strict=True))
    assert weights["flight"] < weights["outage"] / 10
    assert weights["outage"] == pytest.approx(weights["bag"], rel=0.1)


@pytest.mark.parametrize("threshold", [0.1, 0.3, 0.6])
def test_average_linkage_agrees_with_scipy(threshold):
    random = np.random.default_rng(1)
    vectors = unit_rows(sparse.csr_array(random.random((150, 30)) ** 12))
    expected = fcluster(linkage(vectors.toarray(), "average", "cosine"), 1 - threshold, "distance")
    assert bcubed(expected, AverageLinkage(threshold).cluster(vectors)).f == 1


def test_topics_larger_than_a_block_come_out_whole():
    random = np.random.default_rng(2)
    gold = random.integers(0, 6, 900)
    own = np.repeat(np.eye(6), 4, axis=1)[gold] * (0.3 + random.random((900, 24)))
    vectors = unit_rows(sparse.csr_array(np.hstack([own, random.random((900, 200)) > 0.99])))
    assert bcubed(gold, AverageLinkage(block=100).cluster(vectors)).f > 0.99


def test_related_words_join_posts_that_share_none():
    company = ["lost", "carousel", "missing"]
    posts = [f"{noun} {word}" for noun in ("bag", "luggage") for word in company] * 6
    posts += ["lounge coffee"] * 100 + ["bag", "luggage"]
    vectors = unit_rows(presence(posts)[0])
    plain, related = AverageLinkage(0.4).cluster(vectors), RelatedWords(0.4).cluster(vectors)
    assert plain[-1] != plain[-2]
    assert related[-1] == related[-2] != related[-3]


def facts(posts=40, negative=30, **changes):
    usual = {"positive": 0, "voices": posts, "complaints": negative, "strength": 0.7, "reposts": 0}
    usual |= {"negative_reposts": 0, "burst": None, "entity_posts": 100}
    return TopicFacts(posts=posts, negative=negative, **usual | changes)


@pytest.mark.parametrize(
    "worse",
    [
        facts(negative=36),
        facts(80, 60),
        facts(strength=0.9),
        facts(reposts=50, negative_reposts=50),
        facts(burst=Burst("on 3 Jun 2025", 20, 5.0)),
    ],
)
def test_each_signal_raises_urgency(worse):
    assert Urgency().judge(worse).score > Urgency().judge(facts()).score


@pytest.mark.parametrize(
    ("topic", "is_alert"),
    [
        (facts(3, 3, entity_posts=50), True),
        (facts(2, 2), False),
        (facts(3, 3, entity_posts=50_000), False),
        (facts(40, 16), False),
        (facts(40, 16, burst=Burst("on 3 Jun 2025", 12, 5.0)), True),
        (facts(250, 100), True),
        (facts(1000, 100), False),
        (facts(60, 45, entity_posts=3000, entity_negative=1800), False),
        (facts(60, 60, entity_posts=3000, entity_negative=1800), True),
        (facts(200, 150, entity_posts=3000, entity_negative=1800), True),
    ],
)
def test_what_is_an_alert(topic, is_alert):
    verdict = Urgency().judge(topic)
    assert (verdict.is_alert, bool(verdict.reasons)) == (is_alert, is_alert)


def days(*numbers):
    return np.datetime64("2025-05-31", "s") + np.array(numbers) * np.timedelta64(1, "D")


def test_a_burst_is_measured_against_the_other_posts():
    def burst(others):
        timeline = make_timeline(days(*[3] * 12, *others))
        return timeline.burst(np.arange(12), np.arange(12), timeline.counts(np.arange(12 + len(others))))

    assert burst(list(range(1, 11)) * 10) == ("on 3 Jun 2025", 12, pytest.approx(10))
    assert burst([3] * 90 + list(range(1, 11))) is None


def test_a_stray_time_does_not_stretch_the_timeline():
    timeline = make_timeline(days(-4000, *list(range(10)) * 30))
    assert (timeline.length, len(timeline.edges), timeline.period[0]) == ("day", 11, -1)
    assert make_timeline(days(1, 1)) is None
