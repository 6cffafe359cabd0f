import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from tweetsent_core import UsageError
from tweetsent_core.model.features import Factored
from tweetsent_plugins.classifiers.combined import TwoStep, Vote
from tweetsent_plugins.classifiers.linear import LinearSvm, MaximumEntropy, NaiveBayes

NAMES = np.array(["negative", "neutral", "positive"])


def data(size, seed=0, shares=None, words=30):
    random = np.random.default_rng(seed)
    classes = random.choice(3, size, p=shares)
    rates = 0.3 + 0.4 * (np.arange(words) % 3 == classes[:, None]) * (np.arange(words) < 30)
    return sparse.csr_matrix(random.poisson(rates).astype(float)), NAMES[classes]


def test_naive_bayes_matches_scikit_learn():
    x, y = data(300)
    priors = (1 + np.unique(y, return_counts=True)[1]) / 303
    expected = MultinomialNB(class_prior=priors).fit(x, y).predict_proba(x)
    np.testing.assert_allclose(NaiveBayes().fit(x, y).predict_proba(x), expected, atol=1e-5)


def test_maxent_matches_scikit_learn():
    x, y = data(300)
    expected = LogisticRegression(C=0.5, tol=1e-8, max_iter=1000).fit(x, y).predict_proba(x)
    np.testing.assert_allclose(MaximumEntropy(c=0.5).fit(x, y).predict_proba(x), expected, atol=0.01)


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_maxent_learns_the_same_weights_with_threads(classes, monkeypatch):
    x, y = data(300)[0], np.arange(300) % classes
    alone = MaximumEntropy().fit(x, y.astype(str))
    monkeypatch.setattr("tweetsent_plugins.classifiers.linear.WORTH_THREADS", 0)
    np.testing.assert_array_equal(MaximumEntropy().fit(x, y.astype(str)).coef_, alone.coef_)


def test_maxent_with_one_class_is_sure_of_it():
    x, _ = data(10)
    assert MaximumEntropy().fit_soft_labels(x, np.ones((10, 1)), ["only"]).probabilities(x).min() == 1


def test_maxent_learns_soft_labels():
    targets = np.tile([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]], (200, 1))
    model = MaximumEntropy(c=100).fit_soft_labels(np.tile(np.eye(2), (200, 1)), targets, NAMES)
    np.testing.assert_allclose(model.predict_proba(np.eye(2)), targets[:2], atol=0.01)


def test_calibration_takes_away_overconfidence_and_changes_no_label():
    (x, y), (test_x, test_y) = data(300, words=200), data(2000, seed=1, words=200)
    plain, calibrated = (MaximumEntropy(c=100, calibrate=folds).fit(x, y) for folds in (0, 5))

    def gap(model):
        return abs(model.predict_proba(test_x).max(axis=1).mean() - model.score(test_x, test_y))

    assert gap(calibrated) < 0.07 < gap(plain)
    assert (plain.predict(test_x) == calibrated.predict(test_x)).all()


@pytest.mark.parametrize("classifier", [MaximumEntropy, NaiveBayes, LinearSvm])
def test_balance_finds_more_of_a_rare_class(classifier):
    (x, y), (test_x, test_y) = data(800, shares=[0.04, 0.48, 0.48]), data(900, seed=1)
    plain, even = (
        classifier(balance=b).fit(x, y).score(test_x[test_y == "negative"], "negative") for b in (0, 1)
    )
    assert even > plain + 0.05


def test_two_steps_predict_what_the_chain_decides():
    x, y = data(300)
    model = TwoStep(NaiveBayes(), LinearSvm(), balanced_sample=True).fit(x, y)
    chain = np.where(model.opinion_.predict(x) == "neutral", "neutral", model.polarity_.predict(x))
    assert (model.predict(x) == chain).all()


def test_a_hard_vote_follows_the_majority():
    x, y = data(300)
    majority = Vote([NaiveBayes(), LinearSvm(c=1e-4), NaiveBayes()], "hard").fit(x, y)
    assert (majority.predict(x) == NaiveBayes().fit(x, y).predict(x)).all()


@pytest.mark.parametrize("classes", [NAMES, NAMES[::2]])
def test_combinations_nest(classes):
    x, y = data(800)
    x, y = x[np.isin(y, classes)], y[np.isin(y, classes)]
    model = Vote([TwoStep(Vote(), TwoStep()), NaiveBayes()]).fit(x[::2], y[::2])
    assert model.score(x[1::2], y[1::2]) > 0.75
    np.testing.assert_allclose(model.predict_proba(x).sum(axis=1), 1)


def test_naive_bayes_refuses_negative_values():
    with pytest.raises(UsageError, match="negative feature values"):
        NaiveBayes().fit(np.array([[1.0], [-1.0]]), ["a", "b"])


@pytest.mark.parametrize("seed", range(4))
def test_maxent_learns_the_same_from_factors_as_from_their_product(seed):
    random = np.random.default_rng(seed)
    words = sparse.random(300, 60, 0.02 + 0.03 * seed, "csr", random_state=seed)
    grams = sparse.random(60, 200, 0.05, "csr", random_state=seed)
    plain = random.random((300, 2)) * [1, 0]
    factors = Factored.side_by_side([plain, Factored(words, grams)])
    product = sparse.hstack([plain, words @ grams], "csr")
    labels = np.eye(3)[(product @ random.normal(size=(202, 3))).argmax(axis=1)]
    models = [
        MaximumEntropy(calibrate=3).fit_soft_labels(each, labels, range(3)) for each in (factors, product)
    ]
    for model, features in zip(models, (factors, product), strict=True):
        model.adapt(features[:40], labels[:40, ::-1])
    np.testing.assert_allclose(*(model.probabilities(product) for model in models), atol=0.01)
    assert not models[0].coef_[:, product.getnnz(axis=0) == 0].any()
