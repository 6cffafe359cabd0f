"""Figures from counts of outcomes, so that thousands of resamples take one array operation."""

import math
from typing import Literal

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.labels import LABELS, NEGATIVE, NEUTRAL, POSITIVE, LabelSet

Metric = Literal[
    "accuracy", "macro_f1", "macro_recall", "f1_pn", "polarity_accuracy",
    "opinion_f1", "opinion_precision", "opinion_recall",
]  # fmt: skip
TITLES: dict[Metric, str] = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "macro_recall": "macro-recall",
    "f1_pn": "F1-PN",
    "polarity_accuracy": "polarity accuracy",
    "opinion_f1": "opinion F1",
    "opinion_precision": "opinion precision",
    "opinion_recall": "opinion recall",
}
POLAR = slice(NEGATIVE, POSITIVE + 1, 2)


def outcomes(gold: Ints, probabilities: Floats, label_set: LabelSet = LABELS) -> Ints:
    """One number for each post: its label, its prediction, and whether it leans positive."""
    leans_positive = (probabilities[:, -1] >= probabilities[:, NEGATIVE]).astype(int)
    said, size = label_set.most_likely(probabilities), len(label_set)
    return np.ravel_multi_index((gold, said, leans_positive), (size, size, 2))


def outcome_count(label_set: LabelSet = LABELS) -> int:
    return 2 * len(label_set) ** 2


def counts_of(post_outcomes: Ints, label_set: LabelSet = LABELS) -> Floats:
    return np.bincount(post_outcomes, minlength=outcome_count(label_set)).astype(float)


def score(metric: Metric, post_outcomes: Ints, label_set: LabelSet = LABELS) -> float:
    return float(from_counts(metric, counts_of(post_outcomes, label_set)))


def confusion_of(counts: Floats) -> Floats:
    """The last two axes are label and prediction."""
    return np.asarray(_cells(counts).sum(axis=-1))


def by_class(confusion: Floats) -> tuple[Floats, Floats, Floats]:
    """Each class's precision, recall and F1."""
    right, actual, predicted = confusion.diagonal(0, -2, -1), confusion.sum(-1), confusion.sum(-2)
    return _percent(right, predicted), _percent(right, actual), _percent(2 * right, actual + predicted)


def from_counts(metric: Metric, counts: Floats) -> Floats:
    """The last axis counts each outcome. The result is a percentage for each place on the other axes."""
    cells, confusion = _cells(counts), confusion_of(counts)
    actual, (_, recall, f1) = confusion.sum(-1), by_class(confusion)
    opinions, said_opinions = actual[..., POLAR].sum(-1), confusion[..., POLAR].sum((-2, -1))
    found_opinions = confusion[..., POLAR, POLAR].sum((-2, -1))
    match metric:
        case "accuracy":
            return _percent(confusion.trace(0, -2, -1), actual.sum(-1))
        case "macro_f1":
            return _mean(f1, actual)
        case "macro_recall":
            return _mean(recall, actual)
        case "f1_pn":
            return np.asarray(f1[..., POLAR].mean(-1))
        case "polarity_accuracy":
            return _percent(cells[..., NEGATIVE, :, 0].sum(-1) + cells[..., POSITIVE, :, 1].sum(-1), opinions)
        case "opinion_f1":
            return _percent(2 * found_opinions, opinions + said_opinions)
        case "opinion_precision":
            return _percent(found_opinions, said_opinions)
        case "opinion_recall":
            return _percent(found_opinions, opinions)


def missing_posts(metric: Metric, gold: Ints, label_set: LabelSet = LABELS) -> str | None:
    """The kind of post without which the metric means nothing, if the labels lack it."""
    if not label_set.is_sentiment:
        return None if metric in ("accuracy", "macro_f1", "macro_recall") else "the sentiment labels"
    if metric == "f1_pn" and not ((gold == NEGATIVE).any() and (gold == POSITIVE).any()):
        return "both negative and positive posts"
    if metric.startswith("opinion") and not (gold == NEUTRAL).any():
        return "neutral posts"
    if metric.startswith(("opinion", "polarity")) and (gold == NEUTRAL).all():
        return "negative or positive posts"
    return None


def _cells(counts: Floats) -> Floats:
    size = math.isqrt(counts.shape[-1] // 2)
    return counts.reshape(*counts.shape[:-1], size, size, 2)


def _percent(part: Floats, whole: Floats) -> Floats:
    return np.asarray(100 * part / np.maximum(whole, 1))


def _mean(figures: Floats, actual: Floats) -> Floats:
    return np.asarray((figures * (actual > 0)).sum(-1) / (actual > 0).sum(-1))
