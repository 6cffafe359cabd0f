"""Compares predictions with gold labels."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.labels import LABELS, NEGATIVE, NEUTRAL, POSITIVE, UNLABELLED, parse_labels
from tweetsent_core.model.results import Predictions, most_likely
from tweetsent_core.predictor import no_answer_notice

CALIBRATION_BINS = 10


@dataclass
class ClassFigures:
    precision: float
    recall: float
    f1: float
    posts: int


@dataclass
class Evaluation:
    """Figures are percentages. Macro figures average over the classes that the gold labels have."""

    posts: int
    left_out: int
    """Posts with no text or no label."""
    accuracy: float
    macro_f1: float
    macro_recall: float
    f1_pn: float
    """The mean F1 of the positive and negative classes."""
    polarity_accuracy: float | None
    """Among posts that are not neutral, how often the right side is the likelier one."""
    opinion_f1: float
    """F1 of telling opinions from neutral posts."""
    calibration_error: float
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    classes: dict[str, ClassFigures]
    confusion: dict[str, dict[str, int]]
    """Gold label, then prediction."""
    unanswered: dict[str, int] = field(default_factory=dict)
    """Labelled posts in a language that no model read, by language. No figure includes them."""


def evaluate(
    predictions: Predictions, labels: Iterable[object], mapping: Mapping[str, str] | None = None
) -> Evaluation:
    return measure_answers(parse_labels(labels, mapping), predictions)


def measure_answers(gold: Ints, predictions: Predictions) -> Evaluation:
    _check_lengths(gold, predictions.probabilities)
    rows = (predictions.is_unanswered & (gold != UNLABELLED)).nonzero()[0].tolist()
    unanswered = Counter(predictions.languages[row] for row in rows)
    if unanswered and (predictions.classes[gold != UNLABELLED] == UNLABELLED).all():
        raise InputError(f"There is nothing to evaluate. {no_answer_notice(unanswered)}")
    result = measure(gold, predictions.probabilities)
    if unanswered:
        logging.getLogger("tweetsent").warning(no_answer_notice(unanswered))
    return replace(result, left_out=result.left_out - len(rows), unanswered=dict(unanswered))


def measure(gold: Ints, probabilities: Floats) -> Evaluation:
    _check_lengths(gold, probabilities)
    said = most_likely(probabilities)
    usable = (gold != UNLABELLED) & (said != UNLABELLED)
    if not usable.any():
        raise InputError("No post has both a text and a label, so there is nothing to evaluate.")
    gold, said, probabilities = gold[usable], said[usable], probabilities[usable]
    confusion = np.bincount(gold * 3 + said, minlength=9).reshape(3, 3)
    right, actual, predicted = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    precision, recall = _percent(right, predicted), _percent(right, actual)
    f1 = _percent(2 * right, actual + predicted)
    polar = gold != NEUTRAL
    right_side = (probabilities[polar, POSITIVE] >= probabilities[polar, NEGATIVE]) == (
        gold[polar] == POSITIVE
    )
    confidence = probabilities.max(axis=1)
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return Evaluation(
        posts=len(gold),
        left_out=int((~usable).sum()),
        accuracy=float(100 * right.sum() / len(gold)),
        macro_f1=float(f1[actual > 0].mean()),
        macro_recall=float(recall[actual > 0].mean()),
        f1_pn=float(f1[[NEGATIVE, POSITIVE]].mean()),
        polarity_accuracy=float(100 * right_side.mean()) if polar.any() else None,
        opinion_f1=float(_percent(2 * confusion[::2, ::2].sum(), polar.sum() + (said != NEUTRAL).sum())),
        calibration_error=float(
            100 * np.abs(np.bincount(bins, confidence - (gold == said))).sum() / len(gold)
        ),
        classes={
            label: ClassFigures(float(precision[c]), float(recall[c]), float(f1[c]), int(actual[c]))
            for c, label in enumerate(LABELS)
        },
        confusion={
            label: dict(zip(LABELS, confusion[c].tolist(), strict=True)) for c, label in enumerate(LABELS)
        },
    )


def _check_lengths(gold: Ints, probabilities: Floats) -> None:
    if len(gold) != len(probabilities):
        raise InputError(f"There are {len(probabilities)} posts but {len(gold)} labels.")


def _percent(part: Ints, whole: Ints) -> Floats:
    result: Floats = 100 * part / np.maximum(whole, 1)
    return result
