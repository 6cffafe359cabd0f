import numpy as np

from tweetsent_plugins.classifiers.linear import KeywordMaxent, MaximumEntropy


def test_a_word_of_one_class_outweighs_chance_words():
    random, labels = np.random.default_rng(0), np.arange(200) % 4
    features = np.hstack(
        [np.eye(4)[labels] * (np.arange(200) < 120)[:, None], random.random((200, 300)) < 0.1]
    )

    def keywords_over_chance(classifier):
        weights = np.abs(classifier.fit(features, labels).coef_)
        return weights[:, :4].mean() / weights[:, 4:].mean()

    assert keywords_over_chance(KeywordMaxent()) > 2 * keywords_over_chance(MaximumEntropy())
