"""Finds words that the lexicon lacks: those that keep company with one side, and stand where it stands."""

from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.authoring.usage import Usage
from tweetsent_core.text.negation import negated

SEED_SCORE = 1.0
NEGATION_REACH = 3
# A word counts as seen in this many more posts, split as the whole pool is, so that rare words say little.
SMOOTHING = 6.0
LEAST_SURE = 2.0
NEIGHBOURS = 15
MOST_COMPARED = 6_000
ROWS_AT_ONCE = 500


class Leaning(NamedTuple):
    term: int
    score: float
    """A first guess on the lexicon's scale."""
    rank: float
    negative: int
    positive: int
    """How many seed posts of each side hold the word."""
    like: list[str]
    """Lexicon words that are used in the same places."""


def polar_words(usage: Usage, fewest: int) -> list[Leaning]:
    """Likeliest first."""
    batch, tables = usage.batch, usage.language.tables
    totals = batch.scored.totals[batch.post]
    counted = usage.is_fresh & ~negated(batch, NEGATION_REACH)
    negative = usage.count(counted & (totals <= -SEED_SCORE))
    positive = usage.count(counted & (totals >= SEED_SCORE))
    if not (negative.any() and positive.any()):
        return []
    share = positive.sum() / (negative.sum() + positive.sum())
    for_, against = positive + SMOOTHING * share, negative + SMOOTHING * (1 - share)
    log_odds = np.log(for_ / against) - np.log(share / (1 - share))
    sureness = np.abs(positive - share * (positive + negative)) / np.sqrt(
        np.maximum(positive + negative, 1) * share * (1 - share)
    )
    excluded = tables.stopwords.keys() | tables.protected.keys()
    candidates = [
        term
        for term in usage.commonest(fewest)
        if sureness[term] >= LEAST_SURE
        and not (usage.is_listed[term] or usage.is_name[term] or usage.terms[term] in excluded)
        and len(usage.terms[term]) > 1
    ]
    compared, signs = usage.commonest(fewest)[:MOST_COMPARED], _signs(usage)
    found = []
    for start in range(0, len(candidates), ROWS_AT_ONCE):
        terms = candidates[start : start + ROWS_AT_ONCE]
        for term, likeness in zip(terms, usage.likeness(terms, compared), strict=True):
            odds = float(log_odds[term])
            nearest = [compared[i] for i in np.argsort(-likeness)[: NEIGHBOURS + 1] if likeness[i] > 0]
            agreeing = [other for other in nearest if signs[other] * odds > 0]
            # Topics lean too. What sets an opinion word apart is that opinion words could replace it.
            support = (len(agreeing) + 0.5) / NEIGHBOURS
            rank = min(abs(odds), 2) * support * min(float(sureness[term]), 5) ** 0.5
            score = float(np.sign(odds) * np.clip(round(abs(odds) * 3) / 2, 1, 2.5))
            like = [usage.terms[other] for other in agreeing[:3]]
            found.append(Leaning(term, score, rank, int(negative[term]), int(positive[term]), like))
    return sorted(found, key=lambda leaning: -leaning.rank)


def _signs(usage: Usage) -> Floats:
    """-1 or 1 for a term that mostly has a score, else 0."""
    scores, words = usage.language.lexicon.score[usage.batch.entries], usage.is_plain_word
    balance = usage.count(words & (scores > 0)) - usage.count(words & (scores < 0))
    return np.where(np.abs(balance) * 2 > usage.uses, np.sign(balance), 0.0)
