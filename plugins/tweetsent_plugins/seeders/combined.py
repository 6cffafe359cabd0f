"""Combines seeders, and learns from their agreement how far to trust each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import ClassVar, Literal, Self

import numpy as np

from tweetsent.plugin import Bools, Floats, Ints, Posts, Seeder, Trust, UsageError, Weight, draw
from tweetsent_plugins.seeders.word_lists import EmoticonSeeder, RuleSeeder

# Agreement is measured on so many posts, or on fewer if an encoder has to read them.
MOST_COMPARED, MOST_ENCODED, FEWEST_SHARED = 50_000, 3_000, 30
# Seeders that agree more often than UNLIKE share some mistakes. Past ALIKE, as on one lexicon, nearly all.
UNLIKE, ALIKE = 0.7, 0.93
# More earns no more weight: programs that read the same words would outweigh a better, independent judge.
FULL_TRUST = 0.6
# Agreement beyond chance that is surely below this is as good as none.
SLIGHT = 0.2
# A conflict is settled if one class leads by this share of the votes' weight.
CLEAR_LEAD = 0.1


@dataclass
class CombinedSeeder(Seeder):
    """Several seeders. A conflict goes by `learned` trust, or: `abstain`, the `first` to vote, the `mean`."""

    seeders: list[Seeder] = field(default_factory=lambda: [RuleSeeder(), EmoticonSeeder()])
    conflict: Literal["learned", "abstain", "first", "mean"] = "learned"
    # One for each seeder, or none. They multiply the votes' weights.
    weights: list[Weight] = field(default_factory=list)

    sentiment_only: ClassVar[bool] = False

    def check_ready(self, classes: Sequence[str]) -> None:
        if not self.seeders:
            raise UsageError("seed.seeders: list at least one seeder to combine.")
        if self.weights and (len(self.weights) != len(self.seeders) or not any(self.weights)):
            raise UsageError(
                f"seed.weights: give one for each of the {len(self.seeders)} seeders, not all 0."
            )

    def fit(self, sample: Posts, seed: int) -> Self:
        for seeder in self.seeders:
            seeder.fit(sample, seed)
        self.trust_: list[Trust] = []
        self.likeness_: Floats = np.eye(len(self.seeders))
        self.weights_ = np.ones(len(self.seeders))
        if self.conflict == "learned" and len(self.seeders) > 1:
            most = MOST_ENCODED if any(each.uses_all_cores for each in self.seeders) else MOST_COMPARED
            compared, classes = sample.select(draw(len(sample), most, seed)), len(sample.label_set)
            votes = np.stack([seeder.checked_vote(compared) for seeder in self.seeders])
            agreement = _Agreement(np.where(votes.any(axis=2), votes.argmax(axis=2), -1), classes)
            self.trust_, self.likeness_ = [*map(agreement.trust, range(len(votes)))], agreement.likeness
            used = np.array([FULL_TRUST if value is None else value for value, _ in self.trust_])
            # The log-odds that one vote adds to its class.
            self.weights_ = np.log1p(classes / (1 - used.clip(max=FULL_TRUST)) - classes)
        self.weights_ *= self.weights or 1
        return self

    def refit(self, labels: Floats) -> Self:
        for seeder in self.seeders:
            seeder.refit(labels)
        return self

    def vote(self, posts: Posts) -> Floats:
        return self.merge([seeder.vote(posts) for seeder in self.seeders])

    def members(self) -> Sequence[Seeder]:
        return self.seeders

    def trust(self) -> Sequence[Trust]:
        return self.trust_

    def merge(self, votes: Sequence[Floats]) -> Floats:
        stacked = np.stack(votes) * (self.weights_ > 0)[:, None, None]
        voted = stacked.any(axis=2)
        first: Floats = stacked[voted.argmax(axis=0), np.arange(stacked.shape[1])]
        if self.conflict == "first":
            return first
        weights = voted * self.weights_[:, None] / np.maximum(self.likeness_ @ voted, 1)
        mean: Floats = np.einsum("sp,spc->pc", weights / weights.sum(axis=0).clip(min=1e-12), stacked)
        is_disputed = (voted & (stacked.argmax(axis=2) != first.argmax(axis=1))).any(axis=0)
        if self.conflict == "learned":
            is_disputed &= np.ptp(np.sort(mean)[:, -2:], axis=1) < CLEAR_LEAD
        mean[is_disputed & (self.conflict != "mean")] = 0
        return mean


class _Agreement:
    """A label model in which a seeder knows the class with some chance, its trust, and otherwise guesses.

    Two independent seeders then agree beyond chance (kappa) by the product of their trusts. With a third,
    that gives each one's trust.
    """

    def __init__(self, ballots: Ints, classes: int) -> None:
        from scipy.sparse.csgraph import connected_components

        size = len(ballots)
        self.kappa, self.error = np.zeros((size, size)), np.full((size, size), np.inf)
        copies, same = np.eye(size, dtype=bool), np.eye(size)
        usual = [np.bincount(own[own >= 0], minlength=classes) / max((own >= 0).sum(), 1) for own in ballots]
        for a, b in combinations(range(size), 2):
            pair, both = ([a, b], [b, a]), ballots[[a, b]][:, (ballots[[a, b]] >= 0).all(axis=0)]
            copies[pair] = same[pair] = np.array_equal(ballots[a], ballots[b])
            if (shared := both.shape[1]) < FEWEST_SHARED:
                continue
            # By its usual votes, not only the shared ones, or a seeder of one class could never beat chance.
            chance = min(usual[a][both[1]].mean(), usual[b][both[0]].mean())
            if chance < ALIKE:
                same[pair] = np.equal(*both).mean()
                self.kappa[pair] = (same[a, b] - chance) / (1 - chance)
                self.error[pair] = (max(chance, 0.1) / (1 - chance) / shared) ** 0.5
        group = connected_components(same >= ALIKE)[1]
        self.alike: Bools = group[:, None] == group
        self.agree: Bools = (self.kappa > 3 * self.error) & ~copies
        # How much of its vote a seeder shares with another: all of it with a copy.
        self.likeness: Floats = np.interp(same, [UNLIKE, 1], [0, 1])

    def trust(self, own: int) -> Trust:
        kappa, supports, is_alike = self.kappa[own], self.agree & ~self.alike, self.alike[own].sum() > 1
        alike = "; it shares its vote with a near copy" if is_alike else ""
        if (triples := supports & np.outer(supports[own], supports[own])).any():
            sure = (self.kappa / self.error**2)[triples]
            value = min(
                1.0, float(np.outer(kappa, kappa)[triples] @ sure / (self.kappa[triples] @ sure)) ** 0.5
            )
            return Trust(value, f"about {value:.2f}, or less if others make the same mistakes{alike}")
        if supports[own].any():
            least = kappa[supports[own]].max()
            return Trust(None, f"at least {least:.2f}: it takes three unlike seeders to tell more{alike}")
        opposed = (kappa + 2 * self.error[own] < SLIGHT) & ~self.alike[own]
        has_ally = self.agree.sum(axis=1) > 0
        if not has_ally[own] and (opposed & has_ally).any():
            return Trust(
                0.0, "none, so it is ignored: others agree, and it matches them no more than by chance"
            )
        if (opposed & (has_ally == has_ally[own])).any():
            return Trust(None, f"unknown: it matches another no more than by chance, so one is wrong{alike}")
        return Trust(None, f"unknown: no unlike seeder confirms it on enough posts{alike}")
