"""Joins a large model's replies with local probabilities, and measures both against a person's labels."""

from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints, softmax
from tweetsent_core.labels import UNLABELLED, LabelSet, one_hot
from tweetsent_core.model.metrics import Interval, Resampler, outcomes, score

# With no labels to go by, a reply has this part of the probability. Over a half, it always wins.
TRUST = 0.6
# What a reply adds to its class's logit before any label is seen, and how hard that is held.
PRIOR_LOGIT, PRIOR_WEIGHT, STEPS = 2.0, 2.0, 300
FEWEST_KNOWN = 60


class Known(NamedTuple):
    """Posts with local probabilities, a reply and a person's label. The last two are class numbers."""

    local: Floats
    said: Ints
    gold: Ints


def margins(probabilities: Floats, several: bool = False) -> Floats:
    """How far the likeliest class leads, or with `several`, how far apart the closest yes and no are.

    A post that no model read has -1.
    """
    if several:
        closest: Floats = np.abs(2 * probabilities - 1).min(axis=1)
        return np.nan_to_num(closest, nan=-1)
    ranked = np.sort(probabilities, axis=1)
    return np.nan_to_num(ranked[:, -1] - ranked[:, -2], nan=-1)


def corrected(
    local: Floats, said: Ints, known: Known | None = None, label_set: LabelSet | None = None
) -> Floats:
    """Probabilities after the replies. A post whose reply is UNLABELLED keeps its own.

    With `known` posts, a logistic regression learns what each reply means in the person's scheme, and how
    much the local model is worth beside it. Then a reply may lose. `label_set` is needed where a post may
    have several classes.
    """
    size = local.shape[1]
    filled = np.nan_to_num(local, nan=1 / size)
    if known is None or not len(known.gold):
        joined = (
            TRUST * (one_hot(said, label_set) if label_set else np.eye(size)[said]) + (1 - TRUST) * filled
        )
    else:
        power, of_reply = _fitted(known)
        joined = softmax(power * _logits(local) + of_reply[said])
    return np.where((said == UNLABELLED)[:, None], local, joined)


def _logits(local: Floats) -> Floats:
    return np.asarray(np.log(np.nan_to_num(local) + 1e-3))


def _fitted(known: Known) -> tuple[float, Floats]:
    eye, logits = np.eye(known.local.shape[1]), _logits(known.local)
    logits -= logits.mean(axis=1, keepdims=True)
    power, of_reply, replies = 1.0, PRIOR_LOGIT * eye, eye[known.said]
    # Each step is divided by a bound on its curvature, so none overshoots.
    reply_bound = replies.sum(axis=0)[:, None] + PRIOR_WEIGHT
    power_bound = (logits**2).sum() + 4 * PRIOR_WEIGHT
    for _ in range(STEPS):
        errors = softmax(power * logits + of_reply[known.said]) - eye[known.gold]
        of_reply = (
            of_reply - (replies.T @ errors + PRIOR_WEIGHT * (of_reply - PRIOR_LOGIT * eye)) / reply_bound
        )
        power -= ((errors * logits).sum() + 4 * PRIOR_WEIGHT * (power - 1)) / power_bound
    return power, of_reply


def gain(known: Known, probabilities: Floats, label_set: LabelSet) -> tuple[float, Interval]:
    """The macro-F1 of these probabilities, and its lead over the local ones with a 95% interval."""
    ours, theirs = (outcomes(known.gold, each, label_set) for each in (probabilities, known.local))
    lead = Resampler(2000, label_set=label_set).difference("macro_f1", ours[None], theirs[None])
    return score("macro_f1", ours, label_set), lead


def verdict(known: Known, label_set: LabelSet, name: str) -> str:
    """Says whether the large model or the local one agrees more with the person."""
    large, lead = gain(known, np.eye(len(label_set))[known.said], label_set)
    better = name if lead.low > 0 else "the local model" if lead.high < 0 else None
    return (
        f"{f'{better} is better' if better else 'neither is clearly better'}: macro-F1 {large:.1f} "
        f"for {name} and {large - lead.value:.1f} locally (difference {lead.value:+.1f}, 95% interval "
        f"{lead.low:+.1f} to {lead.high:+.1f})"
        + ", but so few labels are a weak guide"
        * (len(known.gold) < FEWEST_KNOWN)
    )
