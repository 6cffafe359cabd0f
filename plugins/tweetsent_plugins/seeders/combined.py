"""Combines seeders, and learns from their agreement how far to trust each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np

from tweetsent.plugin import NEUTRAL, Bools, Floats, Posts, Seeder, Trust, UsageError, Weight, draw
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
IGNORED = "taken as none, so it is ignored unless you give weights"


@dataclass
class CombinedSeeder(Seeder):
    """Several seeders. A conflict goes by `learned` trust, or: `abstain`, the `first` to vote, the `mean`."""

    seeders: list[Seeder] = field(default_factory=lambda: [RuleSeeder(), EmoticonSeeder()])
    conflict: Literal["learned", "abstain", "first", "mean"] = "learned"
    # One for each seeder, or none. They take the place of trust.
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
        self.copies_ = self.likeness_
        self.weights_ = np.ones(len(self.seeders))
        if self.conflict == "learned" and len(self.seeders) > 1:
            most = MOST_ENCODED if any(each.uses_all_cores for each in self.seeders) else MOST_COMPARED
            compared, classes = sample.select(draw(len(sample), most, seed)), len(sample.label_set)
            votes = np.stack([seeder.checked_vote(compared) for seeder in self.seeders])
            agreement = _Agreement(votes, compared)
            self.trust_ = [*map(agreement.trust, range(len(votes)))]
            self.likeness_, self.copies_ = agreement.likeness, agreement.copies.astype(float)
            used = np.array([FULL_TRUST if value is None else value for value, _ in self.trust_])
            # The log-odds that one vote adds to its class.
            self.weights_ = np.log1p(classes / (1 - used.clip(max=FULL_TRUST)) - classes)
        self.weights_ = np.array(self.weights or self.weights_)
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
        ballots, weights = stacked.argmax(axis=2), voted.astype(float)
        # Copies count as one. Then seeders share a vote with those like them that are on the same side.
        for shared in (self.copies_, self.likeness_):
            weights /= np.einsum("st,stp,tp->sp", shared, ballots[:, None] == ballots, weights).clip(min=1)
        weights *= self.weights_[:, None]
        mean = _mean(stacked, weights)
        is_disputed = (voted & (ballots != first.argmax(axis=1))).any(axis=0)
        if self.conflict == "learned":
            is_disputed &= np.ptp(np.sort(mean)[:, -2:], axis=1) < CLEAR_LEAD
            # The winners take all, or an expander would weigh the losers' votes a second time.
            mean = _mean(stacked, weights * (ballots == mean.argmax(axis=1)))
        mean[is_disputed & (self.conflict != "mean")] = 0
        return mean


def _mean(votes: Floats, weights: Floats) -> Floats:
    mean: Floats = np.einsum("sp,spc->pc", weights / weights.sum(axis=0).clip(min=1e-12), votes)
    return mean


class Correlation(NamedTuple):
    """Whether two judges take the same side, where neither is neutral. A side is a score's sign."""

    value: float = 0.0
    error: float = np.inf

    @classmethod
    def of(cls, one: Floats, other: Floats) -> Self:
        sides = np.sign([one, other])[:, one * other != 0]
        if sides.shape[1] < FEWEST_SHARED or not sides.std(axis=1).all():
            return cls()
        return cls(np.corrcoef(sides)[0, 1], sides.shape[1] ** -0.5)

    @classmethod
    def with_text(cls, votes: Floats, posts: Posts) -> Self:
        return cls.of(_sides(votes), posts.batch.scored.totals) if posts.label_set.is_sentiment else cls()

    @property
    def is_reversed(self) -> bool:
        return self.value < -3 * self.error

    @property
    def is_chance(self) -> bool:
        return self.value < min(3 * self.error, SLIGHT - 2 * self.error) or self.is_reversed


def _sides(votes: Floats) -> Floats:
    sides: Floats = (votes.argmax(axis=1) - NEUTRAL) * votes.any(axis=1).astype(float)
    return sides


class _Agreement:
    """A label model in which a seeder knows the class with some chance, its trust, and otherwise guesses.

    Two independent seeders then agree beyond chance (kappa) by the product of their trusts. With a third,
    that gives each one's trust.
    """

    def __init__(self, votes: Floats, posts: Posts) -> None:
        from scipy.sparse.csgraph import connected_components

        ballots, (size, _, classes) = np.where(votes.any(axis=2), votes.argmax(axis=2), -1), votes.shape
        # Agreement can't tell which of two camps is right. The rule score can.
        with_text = [Correlation.with_text(own, posts) for own in votes]
        self.fits = np.array([each.value > 3 * each.error for each in with_text])
        self.misfits = np.array([each.is_chance for each in with_text]) & self.fits.any()
        self.kappa, self.error = np.zeros((size, size)), np.full((size, size), np.inf)
        self.copies, same = np.eye(size, dtype=bool), np.eye(size)
        usual = [np.bincount(own[own >= 0], minlength=classes) / max((own >= 0).sum(), 1) for own in ballots]
        for a, b in combinations(range(size), 2):
            pair, both = ([a, b], [b, a]), ballots[[a, b]][:, (ballots[[a, b]] >= 0).all(axis=0)]
            self.copies[pair] = same[pair] = np.array_equal(ballots[a], ballots[b])
            if (shared := both.shape[1]) < FEWEST_SHARED:
                continue
            # By its usual votes, not only the shared ones, or a seeder of one class could never beat chance.
            chance = min(usual[a][both[1]].mean(), usual[b][both[0]].mean())
            if chance < ALIKE:
                same[pair] = np.equal(*both).mean()
                self.kappa[pair] = (same[a, b] - chance) / (1 - chance)
                self.error[pair] = (max(chance, 0.1) / (1 - chance) / shared) ** 0.5
            # A reversed seeder would pass chance by its neutral votes.
            if posts.label_set.is_sentiment and Correlation.of(*map(_sides, votes[[a, b]])).is_reversed:
                self.kappa[pair] = -1
        group = connected_components(same >= ALIKE)[1]
        self.alike: Bools = group[:, None] == group
        self.agree: Bools = (
            (self.kappa > 3 * self.error) & ~self.copies & ~(self.misfits | self.misfits[:, None])
        )
        # How much of its vote a seeder shares with another: all of it with a copy.
        self.likeness: Floats = np.interp(same, [UNLIKE, 1], [0, 1])

    def trust(self, own: int) -> Trust:
        if self.misfits[own]:
            return Trust(0.0, f"{IGNORED}: it fits the text no better than chance, or is reversed")
        kappa, supports, has_ally = self.kappa[own], self.agree & ~self.alike, self.agree.sum(axis=1) > 0
        opposed = (kappa + 2 * self.error[own] < SLIGHT) & ~self.alike[own] & ~self.misfits
        if not (has_ally[own] or self.fits[own]) and (opposed & has_ally).any():
            return Trust(0.0, f"{IGNORED}: others agree, and it matches them no more than by chance")
        is_in_doubt = (opposed & (has_ally >= has_ally[own])).any()
        more = "; it matches another no more than by chance, so one is wrong" * bool(is_in_doubt)
        more += "; it shares its vote with a near copy" * bool(self.alike[own].sum() > 1)
        witnesses = supports[own] & ~np.tril(self.copies, -1).any(axis=1)
        if (triples := supports & np.outer(witnesses, witnesses)).any():
            sure = (self.kappa / self.error**2)[triples]
            value = min(
                1.0, float(np.outer(kappa, kappa)[triples] @ sure / (self.kappa[triples] @ sure)) ** 0.5
            )
            return Trust(value, f"about {value:.1f}, or less if others make the same mistakes{more}")
        if supports[own].any():
            return Trust(None, f"unknown: those that agree with it may only share its mistakes{more}")
        return Trust(None, f"unknown: no unlike seeder confirms it on enough posts{more}")
