"""How often the intervals mislead, on simulated posts. Run as a script, it prints the manual's figures."""

import numpy as np
import pytest

from tweetsent_core.intervals import Estimate, wilson
from tweetsent_core.labels import LABELS
from tweetsent_core.shares.comparison import changes
from tweetsent_core.shares.counting import effective_sizes
from tweetsent_core.shares.estimator import Evidence, sums_by
from tweetsent_plugins.estimators import PredictionPowered

POSTS, AUDITED, USUAL = 1000, 300, (0.3, 0.45, 0.25)
# How a quarter of the posts choose what to repost: any post alike, or by Zipf's law, so that a few go viral.
REPOSTS = {"none": None, "even": 0, "viral": 1.5}


def labelled(random, shares, posts):
    """People's labels, and the probabilities of a model that agrees with about 70% of them."""
    gold = np.eye(3)[random.choice(3, posts, p=shares)]
    raised = np.exp(1.2 * gold + random.normal(size=gold.shape)) * np.sqrt(shares)
    return gold, raised / raised.sum(axis=1, keepdims=True)


def audited(random, gold, probabilities, groups, size):
    rows, posts = random.choice(len(gold), size, replace=False), np.bincount(groups)
    sums = sums_by(groups, probabilities, len(posts))
    return PredictionPowered().estimate(Evidence(posts, sums, groups[rows], probabilities[rows], gold[rows]))


def clear_changes(trials, reposts, is_audited, second=USUAL):
    """The share of trials in which any label is said to have risen or fallen."""
    random, groups, clear = np.random.default_rng(0), np.arange(2 * POSTS) // POSTS, 0
    for _ in range(trials):
        clusters = np.arange(2 * POSTS).reshape(2, POSTS)
        if REPOSTS[reposts] is not None:
            fame = np.arange(1, POSTS * 3 // 4 + 1) ** -float(REPOSTS[reposts])
            clusters[:, len(fame) :] = clusters[:, :1] + random.choice(
                len(fame), (2, POSTS // 4), p=fame / fame.sum()
            )
        sides = [labelled(random, shares, POSTS) for shares in (USUAL, second)]
        gold, probabilities = (np.vstack(both)[clusters.ravel()] for both in zip(*sides, strict=True))
        shares, sizes = effective_sizes(groups, clusters.ravel(), np.eye(3)[probabilities.argmax(axis=1)], 2)
        pair = (
            audited(random, gold, probabilities, groups, AUDITED) if is_audited else Estimate(*[shares] * 3)
        )
        clear += any(change.is_clear for change in changes(LABELS, pair, sizes, is_audited))
    return clear / trials


def coverage(trials, share, size, is_audited):
    """How often the interval for a label with this share holds it, from `size` posts or audit labels."""
    random = np.random.default_rng(0)
    if not is_audited:
        _, low, high = wilson(random.binomial(size, share, trials) / size, np.array(size))
        return np.mean((low <= share) & (share <= high))
    gold, probabilities = labelled(random, (share, 0.6 - share, 0.4), 10_000)
    found = [audited(random, gold, probabilities, np.zeros(len(gold), int), size) for _ in range(trials)]
    return np.mean([low[0, 0] <= gold[:, 0].mean() + 1e-9 <= high[0, 0] + 2e-9 for _, low, high in found])


@pytest.mark.parametrize("is_audited", [False, True])
@pytest.mark.parametrize("reposts", REPOSTS)
def test_with_no_true_change_one_in_twenty_comparisons_at_most_shows_one(reposts, is_audited):
    assert clear_changes(400, reposts, is_audited) < 0.07  # 5% and twice the simulation's own error


def test_a_true_change_is_still_found():
    assert clear_changes(100, "none", False, (0.4, 0.35, 0.25)) > 0.9


@pytest.mark.parametrize("size", [15, 50, 100, 300, 1000])
def test_a_label_with_one_post_in_a_hundred_is_covered(size):
    assert coverage(20_000, 0.01, size, False) > 0.95
    assert coverage(200, 0.01, size, True) > 0.94


if __name__ == "__main__":
    for audit in (False, True):
        print("With an audit" if audit else "With no audit")
        for kind in REPOSTS:
            print(f"  reposts {kind}: a false change in {clear_changes(4000, kind, audit):.1%}")
        print(f"  30% to 40% is found in {clear_changes(1000, 'none', audit, (0.4, 0.35, 0.25)):.0%}")
        held = [coverage(1000 if audit else 100_000, 0.01, size, audit) for size in (50, 100, 300, 1000)]
        print(f"  a 1% share is covered in {min(held):.1%} to {max(held):.1%}")
