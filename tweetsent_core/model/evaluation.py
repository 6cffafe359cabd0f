"""Compares predictions with gold labels."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.labels import NEUTRAL, UNLABELLED
from tweetsent_core.model.metrics import Metric, by_class, confusion_of, counts_of, from_counts, outcomes
from tweetsent_core.model.results import Predictions, no_answer_notice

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
    f1_pn: float | None
    """The mean F1 of the positive and negative classes. This and the next two need the sentiment labels."""
    polarity_accuracy: float | None
    """Among posts that are not neutral, how often the right side is the likelier one."""
    opinion_f1: float | None
    """F1 of telling opinions from neutral posts."""
    calibration_error: float
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    classes: dict[str, ClassFigures]
    confusion: dict[str, dict[str, int]]
    """Gold label, then prediction."""
    unanswered: dict[str, int] = field(default_factory=dict)
    """Labelled posts in a language that no model read, by language. No figure includes them."""


def measure(gold: Ints, predictions: Predictions) -> Evaluation:
    """`gold` holds class numbers in the predictions' label set."""
    if len(gold) != len(predictions):
        raise InputError(f"There are {len(predictions)} posts but {len(gold)} labels.")
    labels, said, is_labelled = predictions.label_set, predictions.classes, gold != UNLABELLED
    unanswered = Counter(
        predictions.languages[row] for row in np.flatnonzero(predictions.is_unanswered & is_labelled)
    )
    usable = is_labelled & (said != UNLABELLED)
    if not usable.any():
        reason = no_answer_notice(unanswered) if unanswered else "No post has both a text and a label."
        raise InputError(f"There is nothing to evaluate. {reason}")
    gold, said, probabilities = gold[usable], said[usable], predictions.probabilities[usable]
    counts = counts_of(outcomes(gold, probabilities, labels), labels)
    confusion, confidence = confusion_of(counts), probabilities.max(axis=1)
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, confidence - (gold == said))
    has_sides = labels.is_sentiment and (gold != NEUTRAL).any()
    rows = dict(zip(labels, confusion.astype(int).tolist(), strict=True))
    figures = dict(zip(labels, np.column_stack(by_class(confusion)).tolist(), strict=True))

    def figure(metric: Metric) -> float:
        return float(from_counts(metric, counts))

    return Evaluation(
        posts=len(gold),
        left_out=int((~usable).sum()) - unanswered.total(),
        accuracy=figure("accuracy"),
        macro_f1=figure("macro_f1"),
        macro_recall=figure("macro_recall"),
        f1_pn=figure("f1_pn") if labels.is_sentiment else None,
        polarity_accuracy=figure("polarity_accuracy") if has_sides else None,
        opinion_f1=figure("opinion_f1") if labels.is_sentiment else None,
        calibration_error=float(100 * np.abs(gaps).sum() / len(gold)),
        classes={name: ClassFigures(p, r, f1, sum(rows[name])) for name, (p, r, f1) in figures.items()},
        confusion={name: dict(zip(labels, row, strict=True)) for name, row in rows.items()},
        unanswered=dict(unanswered),
    )
