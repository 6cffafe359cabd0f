"""Refuses an audit that is plainly no random sample, since its intervals would be confidently wrong."""

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.labels import LabelSet
from tweetsent_core.shares.audit import DRAW_ONE
from tweetsent_core.shares.tally import Tally, traits

# By Bernstein's inequality, a random sample fails one check about once in e ** this / 2 times, or less.
SURPRISE = 10


def check_random(
    name: str, tally: Tally, label_set: LabelSet, groups: Ints, places: Ints, probabilities: Floats
) -> None:
    """Each post is set against its own group, so groups may be sampled at different rates."""
    size = tally.posts[groups, None]
    unsampled = 1 - np.bincount(groups)[groups, None] / size

    def is_odd(values: Floats, mean: Floats | float, variance: Floats | float) -> list[bool]:
        gap, spread = np.abs((values - mean).sum(axis=0)), (variance * unsampled).sum(axis=0)
        return list(gap**2 > SURPRISE * (2 * spread + 2 * gap / 3) + 1e-6)

    values, usual = traits(probabilities), tally.trait_sums[groups] / size
    odd = is_odd(values, usual, tally.trait_squares[groups] / size - usual**2)
    measures = [*(f"probability of {label}" for label in label_set), "confidence"]
    faults = [
        f"the model's {measure} averages {values[:, n].mean():.0%} on its posts "
        f"and {usual[:, n].mean():.0%} on all"
        for n, measure in reversed(list(enumerate(measures)))
        if odd[n]
    ]
    place = (places[:, None] + 0.5) / size
    from_middle, usual_from_middle = np.abs(2 * place - 1), (1 - size % 2 / size**2) / 2
    if any(is_odd(place, 0.5, 1 / 12) + is_odd(from_middle, usual_from_middle, 1 / 12)):
        faults.append("its posts come mostly from one stretch of the input")
    if faults:
        raise InputError(f"{name} is not a random sample of these posts: {faults[0]}. {DRAW_ONE}")
