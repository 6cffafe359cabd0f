import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent_core.shares.estimator import Evidence
from tweetsent_plugins.estimators import AuditOnly, PredictionPowered

BOTH = pytest.mark.parametrize("estimator", [PredictionPowered(), AuditOnly()])


def population(size, labels=3, seed=0):
    """A model that is informative, and too fond of the last label."""
    random = np.random.default_rng(seed)
    gold = np.eye(labels)[random.integers(labels, size=size)]
    raised = np.exp(2 * gold + random.normal(size=gold.shape) + np.arange(labels) / labels)
    return raised / raised.sum(axis=1, keepdims=True), gold


def evidence(probabilities, gold, groups, rows):
    member = np.eye(groups.max() + 1, dtype=int)[groups]
    return Evidence(member.sum(0), member.T @ probabilities, groups[rows], probabilities[rows], gold[rows])


def trials(estimator, probabilities, gold, groups, size):
    """How often each group's intervals hold the truth, and their mean width."""
    truth = np.array([gold[groups == group].mean(axis=0) for group in range(groups.max() + 1)])
    draws = (np.random.default_rng(seed).choice(len(gold), size, replace=False) for seed in range(200))
    _, low, high = np.stack([estimator.estimate(evidence(probabilities, gold, groups, r)) for r in draws], 1)
    return ((low <= truth + 1e-9) & (truth <= high + 1e-9)).mean(axis=(0, 2)), (high - low).mean()


@pytest.mark.parametrize(
    ("ridge", "reference"), [(1e12, (0.47195, 0.45288, 0.49102)), (1e-9, (0.46943, 0.45074, 0.48812))]
)
def test_agrees_with_ppi_python(ridge, reference):
    """The figures are from ppi-python 0.2.3's ppi_mean_ci, with lam=1 and with lam tuned."""
    random = np.random.RandomState(0)
    said = random.beta(0.4, 0.6, 200_000)
    gold = (random.rand(len(said)) < 0.15 + 0.8 * said).astype(float)
    facts = evidence(np.c_[said, 1 - said], np.c_[gold, 1 - gold], np.zeros(len(said), int), np.arange(2000))
    assert [ends[0, 0] for ends in PredictionPowered(ridge).estimate(facts)] == pytest.approx(
        reference, abs=4e-4
    )


@BOTH
@pytest.mark.parametrize(
    ("posts", "size", "labels"), [(3000, 300, 3), (3000, 15, 3), (330, 300, 3), (900, 60, 12)]
)
def test_intervals_hold_the_truth(estimator, posts, size, labels):
    held, _ = trials(estimator, *population(posts, labels), np.zeros(posts, int), size)
    assert held > 0.925


def test_a_good_model_narrows_the_interval_and_a_useless_one_costs_little():
    (probabilities, gold), groups = population(3000), np.zeros(3000, int)
    alone = trials(AuditOnly(), probabilities, gold, groups, 300)[1]
    assert trials(PredictionPowered(), probabilities, gold, groups, 300)[1] < 0.75 * alone
    assert trials(PredictionPowered(), probabilities[::-1], gold, groups, 300)[1] < 1.03 * alone


def test_each_group_is_covered_though_the_model_errs_otherwise_in_it():
    probabilities, gold = population(3000)
    groups = np.repeat(range(5), [2280, 300, 300, 115, 5])
    gold[groups == 1] = gold[groups == 1][:, ::-1]
    groups[(groups == 2) & (gold[:, 0] == 0)] = 0
    assert (trials(PredictionPowered(), probabilities, gold, groups, 300)[0] > 0.92).all()


@BOTH
def test_a_group_is_exact_if_all_is_audited_and_unknown_if_nothing_is(estimator):
    probabilities, gold = population(100)
    found = estimator.estimate(evidence(probabilities, gold, np.arange(100) // 50, np.arange(50)))
    assert np.allclose([ends[0] for ends in found], gold[:50].mean(axis=0))
    assert found.low[1].tolist() == [0] * 3 and found.high[1].tolist() == [1] * 3


@BOTH
@settings(max_examples=50)
@given(st.integers(1, 40), st.integers(1, 40), st.integers(2, 6), st.integers(1, 4))
def test_shares_add_up_and_lie_inside_their_intervals(estimator, posts, size, labels, groups):
    facts = evidence(*population(posts, labels, size), np.arange(posts) % groups, np.arange(min(size, posts)))
    share, low, high = estimator.estimate(facts)
    assert np.allclose(share.sum(axis=1), 1)
    assert (np.diff([0 * share, low, share, high, 0 * share + 1], axis=0) > -1e-9).all()
