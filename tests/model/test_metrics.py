from functools import cache

import numpy as np
import pytest
from scipy import stats

from tweetsent_core.model.metrics import Resampler, accuracy_gain, outcomes

RESAMPLER = Resampler(20_000, 0.95, 0)


def answers(is_right):
    """Outcomes of one repeat on posts that are all positive."""
    return outcomes(np.full(len(is_right), 2), np.eye(3)[np.where(is_right, 2, 0)])[None]


def test_interval_of_accuracy_is_the_binomial_one():
    found = RESAMPLER.interval("accuracy", answers(np.arange(400) < 300))
    low, high = stats.binom.interval(0.95, 400, 0.75)
    assert found == pytest.approx((75, low / 4, high / 4), abs=0.3)


def test_p_value_of_accuracy_is_mcnemars_exact_one():
    ours = answers([True] * 100 + [True] * 20 + [False] * 9)
    theirs = answers([True] * 100 + [False] * 20 + [True] * 9)
    expected = stats.binomtest(20, 29).pvalue
    assert RESAMPLER.p_value("accuracy", ours, theirs) == pytest.approx(expected, abs=0.006)


def test_pairing_finds_a_gain_that_the_two_intervals_hide():
    ours, theirs = answers(np.arange(400) < 212), answers(np.arange(400) < 200)
    assert RESAMPLER.interval("accuracy", ours).low < 50
    gain = RESAMPLER.difference("accuracy", ours, theirs)
    assert gain == pytest.approx((3, 1.25, 4.75), abs=0.3)
    assert RESAMPLER.p_value("accuracy", ours, theirs) < 0.002


def test_equal_answers_differ_by_nothing_as_surely_as_their_number_allows():
    same = answers(np.arange(50) < 30)
    many = np.tile(same, 100)
    assert RESAMPLER.difference("accuracy", same, same) == pytest.approx((0, -6, 6))
    assert RESAMPLER.difference("macro_f1", many, many) == pytest.approx((0, 0, 0), abs=0.06)
    assert RESAMPLER.p_value("macro_f1", same, same) == 1


def test_repeats_are_averaged_and_do_not_count_as_more_posts():
    once, worse = answers(np.arange(100) < 70), answers(np.arange(100) < 50)
    assert RESAMPLER.interval("accuracy", np.vstack([once] * 3)) == RESAMPLER.interval("accuracy", once)
    assert RESAMPLER.interval("accuracy", np.vstack([once, worse])).value == 60


@pytest.mark.parametrize("posts", [10, 30, 100])
@pytest.mark.parametrize(("gained", "lost"), [(0.05, 0.01), (0.15, 0.1), (0.3, 0.05)])
def test_a_gain_in_accuracy_is_covered_even_when_few_answers_change(posts, gained, lost):
    @cache
    def covers(gains, losses, _):
        rows = np.arange(posts)
        found = accuracy_gain(rows >= posts - losses, rows < gains)
        assert found.value == pytest.approx((gains - losses) / posts)
        return found.low - 1e-9 <= gained - lost <= found.high + 1e-9

    trials = np.random.default_rng(0).multinomial(posts, [gained, lost, 1 - gained - lost], 200)
    assert np.mean([covers(*trial) for trial in trials.tolist()]) >= 0.92
