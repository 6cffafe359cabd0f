"""Metrics of predictions against gold labels, and their intervals. Counts make resampling cheap."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, cast

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.inputs import check_one_each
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

RESAMPLES_AT_ONCE = 1_000
# Equal differences may not come out as equal floats.
TOLERANCE = 1e-9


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
    check_one_each(len(predictions), gold, "labels")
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


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Resampler:
    """Confidence intervals of metrics, and paired comparisons of two systems on the same posts, in percent.

    Its `outcomes` have a row for each repeat and a column for each post. Posts with the same outcomes are
    interchangeable, so a resample is drawn as counts of each kind of post. That is the distribution of
    scipy.stats' bootstrap and permutation_test, at a cost that doesn't grow with the test set.
    """

    resamples: int = 10_000
    confidence: float = 0.95
    random_seed: int = 0
    label_set: LabelSet = LABELS

    def interval(self, metric: Metric, ours: Ints) -> Interval:
        """The mean score of the repeats, with its percentile bootstrap interval."""
        kinds, posts = self._kinds(ours)
        return self._bootstrap(lambda weights: self._mean_score(metric, weights @ kinds), posts, posts)

    def difference(self, metric: Metric, ours: Ints, theirs: Ints) -> Interval:
        """Our score less theirs, with both scored on the same resamples.

        If one system is never the only one that is right, a plain bootstrap would say that it never can be,
        however few the posts. So such a post is then drawn too, as if it had been seen once.
        """
        kinds, posts = self._kinds(np.vstack([ours, theirs]))
        size, chances = len(self.label_set), posts
        label = confusion_of(counts_of(ours[0], self.label_set)).sum(axis=1).argmax()
        right, wrong = outcomes(np.full(2, label), np.eye(size)[[label, 0 if label else -1]], self.label_set)
        is_right = confusion_of(kinds.reshape(len(kinds), 2, len(ours), -1)).trace(0, -2, -1).sum(axis=-1)
        for sign, pair in ((1, [right, wrong]), (-1, [wrong, right])):
            if not (sign * (is_right[:, 0] - is_right[:, 1]) > 0).any():
                kinds = np.vstack([kinds, self._kinds(np.repeat(pair, len(ours))[:, None])[0]])
                posts, chances = np.append(posts, 0), np.append(chances, 1)
        return self._bootstrap(lambda weights: self._gap(metric, weights @ kinds), posts, chances)

    def p_value(self, metric: Metric, ours: Ints, theirs: Ints) -> float:
        """Two-sided paired permutation test: each post's two answers change places, or not, at random."""
        kinds, posts = self._kinds(np.vstack([ours, theirs]))
        counts, change = posts @ kinds, np.roll(kinds, kinds.shape[1] // 2, axis=1) - kinds

        def swapped_gaps(random: np.random.Generator, times: int) -> Floats:
            return self._gap(metric, counts + random.binomial(posts, 0.5, (times, len(posts))) @ change)

        as_large = np.abs(self._repeated(swapped_gaps)) >= abs(self._gap(metric, counts)) - TOLERANCE
        return float((1 + as_large.sum()) / (1 + self.resamples))

    def _kinds(self, rows: Ints) -> tuple[Floats, Ints]:
        """For each kind of post: its outcome in each row, one-hot and side by side; and their number."""
        columns, posts = np.unique(rows.T, axis=0, return_counts=True)
        return np.eye(outcome_count(self.label_set))[columns].reshape(len(columns), -1), posts

    def _bootstrap(self, statistic: Callable[[Ints], Floats], posts: Ints, chances: Ints) -> Interval:
        total, rates = posts.sum(), chances / chances.sum()
        values = self._repeated(lambda random, times: statistic(random.multinomial(total, rates, times)))
        low, high = np.quantile(values, [(1 - self.confidence) / 2, (1 + self.confidence) / 2])
        return Interval(float(statistic(posts)), float(low), float(high))

    def _repeated(self, draw: Callable[[np.random.Generator, int], Floats]) -> Floats:
        random, starts = np.random.default_rng(self.random_seed), range(0, self.resamples, RESAMPLES_AT_ONCE)
        return np.concatenate([draw(random, min(RESAMPLES_AT_ONCE, self.resamples - s)) for s in starts])

    def _mean_score(self, metric: Metric, counts: Floats) -> Floats:
        by_repeat = counts.reshape(*counts.shape[:-1], -1, outcome_count(self.label_set))
        return np.asarray(from_counts(metric, by_repeat).mean(axis=-1))

    def _gap(self, metric: Metric, counts: Floats) -> Floats:
        ours, theirs = np.split(counts, 2, axis=-1)
        return np.asarray(self._mean_score(metric, ours) - self._mean_score(metric, theirs))


def accuracy_gain(was_right: Bools, is_right: Bools) -> Interval:
    """The change in accuracy on the same posts, as a fraction, with its 95% interval."""
    verdicts, gold = LabelSet(("wrong", "right")), np.ones(len(is_right), int)
    ours, theirs = (outcomes(gold, np.c_[~right, right], verdicts)[None] for right in (is_right, was_right))
    gain = Resampler(label_set=verdicts).difference("accuracy", ours, theirs)
    return Interval(*(percent / 100 for percent in gain))
