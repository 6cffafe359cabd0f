"""Metrics of predictions against gold labels. They start from counts, so resampling is cheap."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal, cast

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.labels import LABELS, NEGATIVE, NEUTRAL, POSITIVE, UNLABELLED, LabelSet
from tweetsent_core.model.agreement import Agreement
from tweetsent_core.model.results import Predictions, no_answer_notice
from tweetsent_core.views import Shown, Table, counted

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
CALIBRATION_BINS = 10


def outcomes(gold: Ints, probabilities: Floats, label_set: LabelSet = LABELS) -> Ints:
    """One number for each post: its label, its prediction, and whether positive beats negative."""
    is_positive_ahead = (probabilities[:, -1] >= probabilities[:, NEGATIVE]).astype(int)
    said, size = label_set.most_likely(probabilities), len(label_set)
    return np.ravel_multi_index((gold, said, is_positive_ahead), (size, size, 2))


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
    return _rates(confusion.diagonal(0, -2, -1), confusion.sum(-1), confusion.sum(-2))


def _rates(right: Floats, actual: Floats, predicted: Floats) -> tuple[Floats, Floats, Floats]:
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


def _mean(per_class: Floats, actual: Floats) -> Floats:
    return np.asarray((per_class * (actual > 0)).sum(-1) / (actual > 0).sum(-1))


@dataclass
class ClassMetrics:
    precision: float
    recall: float
    f1: float
    posts: int


@dataclass(repr=False)
class Evaluation(Shown):
    """Hold the metrics of some predictions, in percent. Macro ones average over the classes that have posts.

    Attributes:
        posts: How many posts were measured.
        left_out: How many more had no text or no label.
        accuracy: How often the prediction is the label.
        macro_f1: The mean of the classes' F1.
        macro_recall: The mean of the classes' recall.
        f1_pn: The mean F1 of the positive and negative classes. This and the next two are None for other
            labels than the sentiment ones.
        polarity_accuracy: Among posts that are not neutral, how often the right side is the likelier one.
            This and `calibration_error` are None for predictions with no probabilities.
        opinion_f1: The F1 of telling opinions from neutral posts.
        calibration_error: The mean gap between confidence and accuracy, over ten bins of confidence.
        classes: Each class's `precision`, `recall`, `f1` and `posts`.
        confusion: The number of posts by label, then by prediction.
        unanswered: Labelled posts in a language that no model read, by language. No metric includes them.
        agreement: Where posts have several labels: how many `posts`, how many are `disputed` or `tied`, and
            Krippendorff's `alpha`. Each is measured once, against its commonest label, unless it is tied.
        llm: Where `evaluate_files` was given a large model: the `verdict`, and the `systems` compared.

    Example:
        >>> result = tweetsent.evaluate(["pos", "neg", "neg", "neg"], ["pos", "neg", "neg", "pos"])
        >>> result.accuracy, result.confusion["positive"]["negative"]
        (75.0, 1)
    """

    posts: int
    left_out: int
    accuracy: float
    macro_f1: float
    macro_recall: float
    f1_pn: float | None
    polarity_accuracy: float | None
    opinion_f1: float | None
    calibration_error: float | None
    classes: dict[str, ClassMetrics]
    confusion: dict[str, dict[str, int]]
    unanswered: dict[str, int] = field(default_factory=dict)
    agreement: Agreement | None = None
    # No field, so that only a result that has one writes it out.
    llm = cast(Any, None)

    def tables(self) -> list[Table]:
        """Lay out the main metrics, those of each class, and the confusion matrix."""
        main = {title: getattr(self, name) for name, title in TITLES.items() if "opinion" not in name}
        main["calibration error"] = self.calibration_error
        metrics = [(name, f"{value:.1f}") for name, value in main.items() if value is not None]
        classes = [
            (name, f"{each.precision:.1f}", f"{each.recall:.1f}", f"{each.f1:.1f}", each.posts)
            for name, each in self.classes.items()
        ]
        confusion = [(gold, *said.values()) for gold, said in self.confusion.items()]
        return [
            Table(["measure", "%"], metrics, [1]),
            Table(["class", "precision", "recall", "F1", "posts"], classes, range(1, 5)),
            Table(["label \\ prediction", *self.confusion], confusion, range(1, len(confusion) + 1)),
        ]

    def _headline(self) -> str:
        more = self.left_out + sum(self.unanswered.values())
        posts = counted(self.posts, "post") + f" ({more:,} left out)" * bool(more)
        return f"{posts}; accuracy {self.accuracy:.1f}%, macro-F1 {self.macro_f1:.1f}%"

    _details = tables


@dataclass(repr=False, kw_only=True)
class SeveralEvaluation(Evaluation):
    """Where a post may have several classes, `accuracy` counts exact matches, and `confusion` is empty.

    The micro metrics count every class of every post alike.
    """

    micro_precision: float
    micro_recall: float
    micro_f1: float

    def tables(self) -> list[Table]:
        main = {
            "exact matches": self.accuracy,
            "macro-F1": self.macro_f1,
            "macro-recall": self.macro_recall,
            "micro-F1": self.micro_f1,
            "micro-precision": self.micro_precision,
            "micro-recall": self.micro_recall,
        }
        metrics = [(name, f"{value:.1f}") for name, value in main.items()]
        return [Table(["measure", "%"], metrics, [1]), super().tables()[1]]

    def _headline(self) -> str:
        return super()._headline().replace("accuracy", "exact matches")

    _details = tables


def _measure_several(
    gold: Ints, said: Ints, labels: LabelSet, left_out: int, unanswered: dict[str, int]
) -> SeveralEvaluation:
    counts = np.array([labels.has(each).sum(axis=0) for each in (gold & said, gold, said)], float)
    if not (actual := counts[1]).any():
        raise InputError("There is nothing to evaluate. No post's label has any of the classes.")
    precision, recall, f1 = _rates(*counts)
    rows = zip(precision.tolist(), recall.tolist(), f1.tolist(), map(int, actual), strict=True)
    micro_precision, micro_recall, micro_f1 = map(float, _rates(*counts.sum(axis=1)))
    return SeveralEvaluation(
        posts=len(gold),
        left_out=left_out,
        accuracy=float(100 * np.mean(gold == said)),
        macro_f1=float(_mean(f1, actual)),
        macro_recall=float(_mean(recall, actual)),
        f1_pn=None,
        polarity_accuracy=None,
        opinion_f1=None,
        calibration_error=None,
        classes={name: ClassMetrics(*row) for name, row in zip(labels, rows, strict=True)},
        confusion={},
        unanswered=unanswered,
        micro_precision=micro_precision,
        micro_recall=micro_recall,
        micro_f1=micro_f1,
    )


def measure(gold: Ints, predictions: Predictions) -> Evaluation:
    """`gold` holds class numbers in the predictions' label set."""
    if len(gold) != len(predictions):
        raise InputError(f"There are {len(predictions)} posts but {len(gold)} labels.")
    labels, said, is_labelled = predictions.label_set, predictions.classes, gold != UNLABELLED
    unanswered = predictions[predictions.is_unanswered & is_labelled].unanswered
    usable = is_labelled & (said != UNLABELLED)
    if not usable.any():
        reason = no_answer_notice(unanswered) if unanswered else "No post has both a text and a label."
        raise InputError(f"There is nothing to evaluate. {reason}")
    gold, said, probabilities = gold[usable], said[usable], predictions.probabilities[usable]
    left_out = int((~usable).sum()) - unanswered.total()
    if labels.several:
        return _measure_several(gold, said, labels, left_out, dict(unanswered))
    counts = counts_of(outcomes(gold, probabilities, labels), labels)
    confusion, confidence = confusion_of(counts), probabilities.max(axis=1)
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, confidence - (gold == said))
    has_sides = labels.is_sentiment and (gold != NEUTRAL).any()
    rows = dict(zip(labels, confusion.astype(int).tolist(), strict=True))
    per_class = dict(zip(labels, np.column_stack(by_class(confusion)).tolist(), strict=True))

    def percent(metric: Metric) -> float:
        return float(from_counts(metric, counts))

    return Evaluation(
        posts=len(gold),
        left_out=left_out,
        accuracy=percent("accuracy"),
        macro_f1=percent("macro_f1"),
        macro_recall=percent("macro_recall"),
        f1_pn=percent("f1_pn") if labels.is_sentiment else None,
        polarity_accuracy=percent("polarity_accuracy") if has_sides else None,
        opinion_f1=percent("opinion_f1") if labels.is_sentiment else None,
        calibration_error=float(100 * np.abs(gaps).sum() / len(gold)),
        classes={name: ClassMetrics(p, r, f1, sum(rows[name])) for name, (p, r, f1) in per_class.items()},
        confusion={name: dict(zip(labels, row, strict=True)) for name, row in rows.items()},
        unanswered=dict(unanswered),
    )
