"""Finds words that the lexicon lacks: those that the encoder feels, and that the pool doesn't gainsay."""

from typing import NamedTuple

from tweetsent_core.authoring.draft_lexicon import Felt, felt_words
from tweetsent_core.authoring.groups import group_words
from tweetsent_core.authoring.probe import Probe
from tweetsent_core.authoring.usage import Usage
from tweetsent_core.text.negation import negated

MOST_TESTED = 8_000
SEED_SCORE = 1.0
NEGATION_REACH = 3
# A word counts as seen in this many more posts, split as the whole pool is, so that rare words say little.
SMOOTHING = 6.0
LEAN_WEIGHT = 0.5
# Below this, most of what a well-filled pack lacks is topics.
LEAST_RANK = 0.72


class Leaning(NamedTuple):
    felt: Felt
    rank: float
    negative: int
    positive: int
    """How many posts that the rules put on each side hold the word."""


def polar_words(usage: Usage, fewest: int) -> list[Leaning]:
    """Likeliest first."""
    batch, tables = usage.batch, usage.language.tables
    excluded = tables.stopwords.keys() | tables.protected.keys()
    words = [
        word
        for term in usage.commonest(fewest)
        if len(word := usage.terms[term]) > 1
        and not (usage.is_listed[term] or usage.is_name[term] or word in excluded)
    ][:MOST_TESTED]
    totals = batch.scored.totals[batch.post]
    counted = usage.is_fresh & ~negated(batch, NEGATION_REACH)
    negative = usage.count(counted & (totals <= -SEED_SCORE))
    positive = usage.count(counted & (totals >= SEED_SCORE))
    share = (positive.sum() + 1) / (negative.sum() + positive.sum() + 2)
    lean = (positive + SMOOTHING * share) / (positive + negative + SMOOTHING) - share
    probe, found = Probe(), []
    for felt in felt_words(probe, words, usage):
        term = usage.number[felt.word]
        agreement = float(lean[term]) * (1 if felt.feeling > 0 else -1)
        rank = abs(felt.feeling) + LEAN_WEIGHT * agreement
        if agreement >= 0 and rank >= LEAST_RANK:
            found.append(Leaning(felt, rank, int(negative[term]), int(positive[term])))
    groups = group_words(probe, [leaning.felt.word for leaning in found])
    return sorted(
        (leaning for leaning in found if leaning.felt.word not in groups), key=lambda leaning: -leaning.rank
    )
