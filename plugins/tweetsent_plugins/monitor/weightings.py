"""How much each keyword says about a post's topic."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Floats, Ints, KeywordCounts, Share, Weight, Weighting

# In a small pool, any word that is shared at all is in a large share of the posts.
NEVER_TOO_FREQUENT = 20
# Fading starts at the first share of the posts, and is complete at the second.
FREQUENT_SHARE, PERVASIVE_SHARE = 0.05, 0.25
NEARLY_ALL, MOST_SAMENESS = 0.9, 0.95
# Posts that share the first part of their other keywords begin to be one message, and at the second are.
ALIKE_SHARE, ONE_MESSAGE_SHARE = 0.35, 0.5


def log_likelihood_ratio(counts: KeywordCounts) -> Floats:
    """G² against a background so large that its rates are exact. Zero for a word that is not overused."""
    observed, expected = counts.observed, counts.expected
    ratio = 2 * (observed * np.log(observed / expected) - (observed - expected))
    return np.where(observed > expected, np.maximum(ratio, 0), 0)


@dataclass
class LogLikelihoodRatio(Weighting):
    """The log-likelihood ratio against the pack's word frequencies, without very frequent words."""

    most_share: Share = 0.2

    def weights(self, counts: KeywordCounts) -> Floats:
        too_frequent = counts.observed > max(self.most_share * counts.posts, NEVER_TOO_FREQUENT)
        return np.where(too_frequent, 0, log_likelihood_ratio(counts))


@dataclass
class DampedLogLikelihoodRatio(Weighting):
    """The ratio's logarithm, so that no one word decides; words that run through all topics fade."""

    fade: Weight = 2.0
    # A word in one post links it to no other, but shows that it is partly about something else.
    lone_words: Share = 0.5

    def weights(self, counts: KeywordCounts) -> Floats:
        weights: Floats = np.log1p(log_likelihood_ratio(counts))
        weights[counts.observed == 1] *= self.lone_words
        # Frequency alone won't do: `flight` is in a third of an airline's posts, but so is a crisis.
        frequent = (counts.observed >= max(FREQUENT_SHARE * counts.posts, NEVER_TOO_FREQUENT)).nonzero()[0]
        shares = counts.observed[frequent] / counts.posts
        company = (counts.present[:, frequent].T @ counts.present).toarray()
        sameness = _sameness(counts, frequent, company, weights) * _variety(counts, frequent, company)
        weights[frequent] *= (1 - sameness**2 * np.minimum(shares / PERVASIVE_SHARE, 1)) ** self.fade
        return weights


def _variety(counts: KeywordCounts, keywords: Ints, company: Floats) -> Floats:
    """0 for a keyword whose posts are one message with other names or codes filled in; 1 if they differ.

    If that message's words faded, only the names and codes would be left to group its posts by.
    """
    rates = company / counts.observed[keywords, None] * (counts.observed > 1)
    rates[np.arange(len(keywords)), keywords] = 0
    shared = (rates**2).sum(axis=1) / np.maximum(rates.sum(axis=1), 1e-9)
    variety: Floats = np.interp(shared, (ALIKE_SHARE, ONE_MESSAGE_SHARE), (1, 0))
    return variety


def _sameness(counts: KeywordCounts, keywords: Ints, company: Floats, weights: Floats) -> Floats:
    """For each keyword, the cosine between the other keywords of the posts with it and those without."""
    inside, outside = company.copy(), counts.observed - company
    inside[np.arange(len(keywords)), keywords] = 0
    # Square roots keep a few set phrases from deciding. Very rare words would only add noise.
    telling = weights * (counts.observed > 2)
    inside, outside = np.sqrt(inside) * telling, np.sqrt(outside) * telling
    lengths = np.linalg.norm(inside, axis=1) * np.linalg.norm(outside, axis=1)
    cosines = (inside * outside).sum(axis=1) / np.maximum(lengths, 1e-9)
    # A word that is in nearly every post leaves too few to compare with, and can part none.
    return np.where(
        counts.observed[keywords] > NEARLY_ALL * counts.posts,
        MOST_SAMENESS,
        np.minimum(cosines, MOST_SAMENESS),
    )


@dataclass
class InverseFrequency(Weighting):
    """Inverse document frequency, which ignores the background: a baseline."""

    def weights(self, counts: KeywordCounts) -> Floats:
        weights: Floats = 1 + np.log((1 + counts.posts) / (1 + counts.observed))
        return weights
