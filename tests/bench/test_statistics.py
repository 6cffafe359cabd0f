import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score

from tweetsent_core.bench.datasets import copy_key, nested_sample, stratified_folds
from tweetsent_core.bench.scoring import holm
from tweetsent_core.model.metrics import TITLES, measure, outcomes, score
from tweetsent_core.model.results import Predictions


@pytest.mark.parametrize("classes", [[0, 1, 2], [0, 2]])
@pytest.mark.parametrize("metric", TITLES)
def test_metrics_agree_with_evaluate_and_scikit_learn(metric, classes):
    random = np.random.default_rng(1)
    gold, probabilities = random.choice(classes, 300), random.dirichlet([1, 1, 1], 300)
    opinions = gold != 1, probabilities.argmax(axis=1) != 1
    expected = vars(measure(gold, Predictions(probabilities, ["en"] * len(gold)))) | {
        "opinion_precision": 100 * precision_score(*opinions),
        "opinion_recall": 100 * recall_score(*opinions),
    }
    assert score(metric, outcomes(gold, probabilities)) == pytest.approx(expected[metric])


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm([0.7, 0.8]) == [1, 1]
    assert holm([]) == []


def test_copies():
    assert copy_key("RT @ana: Great  phone https://t.co/x") == copy_key("great phone") == "great phone"
    assert copy_key("great phone :(") != copy_key("great phone")
    assert copy_key("@ana") != copy_key("@bo")


def test_folds_keep_copies_together_and_classes_in_proportion():
    groups = np.tile(np.arange(50), 2)
    labels = np.where(groups < 10, 0, 2)
    folds = stratified_folds(np.arange(100), labels, groups, 5, 0)
    assert sorted(row for _, held in folds for row in held) == list(range(100))
    for train, held in folds:
        assert not set(groups[train]) & set(groups[held])
        assert np.bincount(labels[held]).tolist() == [4, 0, 16]


def test_samples_nest_and_keep_the_proportions():
    labels = np.repeat([0, 1, 2], [10, 30, 60])
    small, large = (nested_sample(np.arange(100), labels, size, 3) for size in (10, 50))
    assert set(small) < set(large)
    assert np.bincount(labels[small]).tolist() == [1, 3, 6]
