"""Measures predictions against labels as people write them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tweetsent_core.annotation.label_column import labels_of, parse_labels
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.model.metrics import Evaluation, measure
from tweetsent_core.model.results import Predictions, no_answer_notice
from tweetsent_core.model.targets import not_naming_notice
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all


def evaluate(
    predictions: Predictions, labels: Iterable[object], mapping: Mapping[str, str] | None = None
) -> Evaluation:
    return _with_notice(measure(parse_labels(labels, mapping, predictions.label_set), predictions))


def evaluate_files(
    paths: Sequence[str | Path],
    predictor: Predictor,
    options: ReadOptions,
    mapping: Mapping[str, str] | None,
    target: str | None = None,
) -> Evaluation:
    posts = read_all(paths, options)
    gold = labels_of(posts, paths, mapping, predictor.label_set)
    predictions = predictor.predict(posts.texts, posts.column("target") if target is None else target)
    if predictions.not_naming:
        log.warning(not_naming_notice(predictions.not_naming, target))
    return _with_notice(measure(gold, predictions))


def _with_notice(result: Evaluation) -> Evaluation:
    if result.unanswered:
        log.warning(no_answer_notice(result.unanswered))
    return result
