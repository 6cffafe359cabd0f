"""Refuses an audit that is plainly no random sample, since its intervals would be confidently wrong."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.annotation.audit import DRAW_ONE
from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.model.results import Predictions

# A random sample fails one check about once in e ** this / 2 times, or less.
SURPRISE = 10


def check_not_taught(name: str, strata: Ints, is_audited: Bools, is_taught: Bools) -> None:
    """A random sample has its share of the posts that the model learned from, and no more."""
    if _Sample(strata, is_audited).lean(is_taught) > 0:
        raise InputError(
            f"{name} is no audit of this model: the model was trained on its posts, so errs less on them. "
            "Draw a new sample with --draw and another --seed."
        )


def check_random(
    name: str,
    strata: Ints,
    is_audited: Bools,
    texts: pa.Array,
    answers: Predictions,
    columns: Mapping[str, tuple[Sequence[str], Ints]],
) -> None:
    """Each array has a value for every post. `columns` gives each one's values, and each post's.

    A post is set against its own stratum, so strata may be sampled at different rates.
    """
    sample = _Sample(strata, is_audited)

    def faults() -> Iterator[str]:
        for column, (values, value_of) in columns.items():
            for number, value in enumerate(values):
                if value.strip() and sample.lean(value_of == number) < 0:
                    yield f"it has too few posts with {column}={value[:60]}"
        probabilities = answers.probabilities
        measures = {
            f"probability of {label}": probabilities[:, n] for n, label in enumerate(answers.label_set)
        }
        for measure, shares in {"confidence": probabilities.max(axis=1), **measures}.items():
            if sample.lean(shares):
                own, usual = shares[is_audited].mean(), shares.mean()
                yield f"the model's {measure} averages {own:.0%} on its posts and {usual:.0%} on all"
        if sample.is_bunched():
            yield "its posts come from one stretch of the input, or more posts have come since"
        if sample.lean(_ranks(pc.utf8_lower(texts))):
            yield "its posts come from one end of the alphabet, as when a sorted sheet is labelled in part"
        if sample.lean(_ranks(pc.utf8_length(texts))):
            yield "its posts are shorter or longer than the rest"

    if fault := next(faults(), None):
        raise InputError(f"{name} is not a random sample of these posts: {fault}. {DRAW_ONE}")


class _Sample:
    def __init__(self, strata: Ints, is_audited: Bools) -> None:
        self._strata, self._is_audited = strata, is_audited
        self._posts = np.bincount(strata).clip(1)
        self._audited = np.bincount(strata, is_audited)

    def lean(self, values: Floats | Bools) -> int:
        """1 or -1 if the sample's values, from 0 to 1, are too high or too low, by Bernstein's inequality."""
        mean, square = (np.bincount(self._strata, each) / self._posts for each in (values, values * values))
        gap = values[self._is_audited].sum() - self._audited @ mean
        spread = (self._audited * (1 - self._audited / self._posts)) @ (square - mean**2)
        return int(np.sign(gap)) if gap**2 > SURPRISE * (2 * spread + 2 * abs(gap) / 3) + 1e-6 else 0

    def is_bunched(self) -> bool:
        """Whether it leans toward a part of the input, or leaves out a longer stretch than chance would."""
        rows, order = np.arange(len(self._strata)), np.argsort(self._strata, kind="stable")
        starts = self._posts.cumsum() - self._posts
        place = np.empty(len(rows))
        place[order] = (rows - starts[self._strata[order]] + 0.5) / self._posts[self._strata[order]]
        if self.lean(place) or self.lean(np.abs(2 * place - 1)):
            return True
        # With the strata end to end, each gap lies between two audited posts or at an end of its stratum.
        ends = np.union1d(starts, len(rows))
        edges = np.union1d(self._is_audited[order].nonzero()[0] + 0.5, ends)
        stratum = self._strata[order][edges[:-1].astype(int)]
        audited, gap = self._audited[stratum], (np.diff(edges) - 1).clip(0) / self._posts[stratum]
        chances = np.where(np.isin(edges[:-1], ends) | np.isin(edges[1:], ends), 2, audited) * len(starts)
        return bool((audited * np.log1p(-gap) + np.log(chances) < -SURPRISE).any())


def _ranks(values: pa.Array) -> Floats:
    ranks: Floats = np.from_dlpack(pc.rank(values, tiebreaker="min")).astype(float) / len(values)
    return ranks
