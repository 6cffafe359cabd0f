"""Measures predictions against labels as people write them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from tweetsent_core.annotation.label_column import (
    PeoplesLabels,
    annotators_of,
    parse_labels,
    parse_votes,
    post_keys,
    spellings_of,
    taught_in_test,
)
from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.inputs import Llm, as_texts, cells_of
from tweetsent_core.io.arrays import to_arrow
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.writers import with_columns, write_table
from tweetsent_core.labels import (
    LABELS,
    MISSING,
    MOST_LABELS,
    NEUTRAL,
    PYTHON_NONE,
    UNLABELLED,
    LabelSet,
    classes_in_lists,
    label_key,
    one_hot,
)
from tweetsent_core.llm.asking import large_model
from tweetsent_core.llm.doubts import Answered, try_out
from tweetsent_core.model.agreement import tally
from tweetsent_core.model.metrics import Evaluation, measure
from tweetsent_core.model.results import Prediction, Predictions, no_answer_notice
from tweetsent_core.model.targets import not_naming_notice
from tweetsent_core.model_choice import local_model
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all

MOST_SHOWN = 10


@dataclass(repr=False, kw_only=True)
class RatedEvaluation(Evaluation):
    """An evaluation against the writers' own stars or scores."""

    by_rating: dict[str, dict[str, int]]
    opposed: int
    """How many posts are negative by their rating and positive by their text, or the reverse."""
    surest_opposed: list[tuple[int, str, str, str]]
    """Each one's number, rating, prediction and text."""


def evaluate(
    predictions: Predictions | Iterable[object],
    labels: Iterable[object],
    mapping: Mapping[str, str | int] | None = None,
    *,
    texts: Iterable[object] | None = None,
) -> Evaluation:
    """Measure predictions against the true labels. A post that lacks either is left out.

    Args:
        predictions: What `predict` returned, or any system's labels as a list or a Series.
        labels: The true label of each post, its stars or a list of annotators' labels, in the same order.
        mapping: What labels mean where their names don't say, such as {0: "negative", 1: "positive"}.
        texts: The posts, if rows may repeat one. It then counts once, with its commonest label.

    Example:
        >>> predictions = tweetsent.predict(["I love it", "I hate it"])
        >>> tweetsent.evaluate(predictions, ["positive", "negative"]).accuracy
        100.0
        >>> tweetsent.evaluate(["bags", "crew"], ["bags", "bags"])
        <Evaluation: 2 posts; accuracy 50.0%, macro-F1 66.7%>
    """
    if isinstance(labels, Predictions) and not isinstance(predictions, Predictions):
        raise UsageError("evaluate() takes the predictions first and the true labels second. Swap them.")
    keys = None if texts is None else post_keys(as_texts(texts))
    if isinstance(predictions, Predictions):
        return _measured(predictions, parse_votes(labels, mapping, predictions.label_set, ()), keys)[0]
    said = as_texts([each.label if isinstance(each, Prediction) else each for each in cells_of(predictions)])
    labels = labels if hasattr(labels, "name") else list(cells_of(labels))
    label_set = _label_set(said, as_texts(labels), mapping or {})
    classes = parse_labels(said, mapping, label_set)
    probabilities = np.where((classes == UNLABELLED)[:, None], np.nan, one_hot(classes, label_set))
    answers = Predictions(probabilities, [""] * len(said), label_set)
    result, _ = _measured(answers, parse_votes(labels, mapping, label_set, ()), keys)
    return replace(result, polarity_accuracy=None, calibration_error=None)


def evaluate_files(
    paths: Sequence[str | Path],
    predictor: Predictor | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    labels: Mapping[str, str] | None = None,
    *,
    target: str | None = None,
    disagreements: str | Path | None = None,
    other_inputs: Sequence[str | Path] = (),
    llm: Llm = None,
) -> Evaluation:
    """Measure a model on the labelled posts in some files, or against reviews' stars.

    Args:
        paths: The files of posts.
        predictor: The language and models to use. By default, the shipped ones.
        options: How to read the files, and which column has the labels.
        labels: What the labels mean, where their names don't say.
        target: A name, or "NAME=alias,alias", to measure the sentiment toward.
        disagreements: A file for the rows whose answer is not their label.
        other_inputs: More files that `disagreements` must never replace.
        llm: A `LargeModel`, or a function from posts to labels, to measure beside the local model. With it,
            the default model is "accurate".

    Returns:
        The local model's metrics. Against stars, they also have `by_rating`, `opposed` and `surest_opposed`.

    Example:
        >>> options = tweetsent.ReadOptions(label_column="intended")
        >>> tweetsent.evaluate_files(["posts.csv"], options=options).posts
        420
    """
    predictor = predictor or Predictor(model=local_model(None, llm))
    posts, column = read_all(paths, options), PeoplesLabels(paths, labels, predictor.label_set)
    ratings, votes = np.array(column.ratings(posts), float), column.votes(posts)
    column.finish()
    predictions = predictor.predict(
        posts.texts, targets := posts.column("target") if target is None else target
    )
    if predictions.not_naming:
        log.warning(not_naming_notice(predictions.not_naming, target))
    keys = post_keys(posts.texts, None if target else posts.column("target"))
    # Two reviews that both say "good" are two writers' ratings, not two labels of one post.
    if len(ratings) and not any(annotators_of(posts)) and (repeats := len(keys) - len(set(keys))):
        log.warning(
            f"Rated rows that repeat an earlier text: {repeats:,}. Each counts as a post. "
            "If they are annotators' ratings of one post, name those in an 'annotator' column."
        )
        keys = list(range(len(keys)))
    models = map(predictor.model_for, predictions.answered_rows())
    taught = taught_in_test(models, compress(posts.texts, votes.max(axis=1) != UNLABELLED))
    votes[is_taught := [text in taught for text in posts.texts]] = UNLABELLED
    if set_aside := len(set(compress(keys, is_taught))):
        log.warning(f"The model learned from {set_aside:,} of these posts, so they are left out.")
    (result, gold), said = _measured(predictions, votes, keys, annotators_of(posts)), predictions.classes
    result.left_out -= set_aside
    is_measured = (gold != UNLABELLED) & (said != UNLABELLED)
    is_opposed = (gold != NEUTRAL) & (said != NEUTRAL) & predictor.label_set.is_sentiment
    rows = (is_measured & (gold != said)).nonzero()[0]
    rows = rows[np.lexsort((-predictions.probabilities[rows].max(axis=1), ~is_opposed[rows]))]
    if disagreements:
        table = with_columns(posts.table.take(to_arrow(rows)), predictions[rows].columns())
        write_table(disagreements, table, options.protected([*paths, *other_inputs]))
    if len(ratings) and not result.agreement:
        # A scale finer than half points is shown by whole ones.
        points = np.where(is_measured, np.floor(ratings) if (ratings % 0.5 > 0).any() else ratings, np.nan)
        by_rating = {f"{n:g}": LABELS.counted(said[points == n]) for n in np.unique(points[points >= 0])}
        opposed = rows[is_opposed[rows] & (points[rows] >= 0)].tolist()
        surest = [(n + 1, f"{ratings[n]:g}", LABELS[said[n]], posts.texts[n]) for n in opposed[:MOST_SHOWN]]
        result = RatedEvaluation(
            **vars(result), by_rating=by_rating, opposed=len(opposed), surest_opposed=surest
        )
    if llm is not None:
        codebook = predictor._second_opinion(large := large_model(llm)).codebook
        result.llm = try_out(large, codebook, Answered(posts.texts, targets, predictions, gold))
    return result


def _label_set(said: list[str], gold: list[str], mapping: Mapping[str, str | int]) -> LabelSet:
    """The sentiment labels, if either list holds only those. Otherwise the classes that the lists name."""
    meanings = {label_key(written): str(meant) for written, meant in mapping.items()}
    ours, theirs = (
        {label_key(meanings.get(key, key)) for key in map(label_key, set(cells))} - MISSING - {PYTHON_NONE}
        for cells in (said, gold)
    )
    if any(names <= spellings_of(LABELS).keys() | set(LABELS) for names in (ours, theirs)):
        return LABELS
    if names := classes_in_lists(ours | theirs):
        return LabelSet.of(sorted(names), several=True)
    if 2 * len(ours & theirs) < min(len(ours), len(theirs)) or len(ours | theirs) > MOST_LABELS:
        raise InputError(
            f"The predictions ('{min(ours)[:40]}', …) and the labels ('{min(theirs)[:40]}', …) are not the "
            "same classes. Give each post's predicted label, and say what other spellings mean with --labels."
        )
    return LabelSet(sorted(ours | theirs))


def _measured(
    predictions: Predictions, votes: Ints, keys: list[Hashable] | None, annotators: Sequence[str] = ()
) -> tuple[Evaluation, Ints]:
    """Also gives the labels that were measured against. Only a post's first row has one."""
    if keys is not None and len(keys) != len(votes):
        raise InputError(f"There are {len(keys)} texts but {len(votes)} labels.")
    posts, gold = tally(votes, predictions.label_set, keys, annotators), np.full_like(votes[:, 0], UNLABELLED)
    gold[posts.rows] = posts.majority
    if posts.agreement:
        log.warning("%s", posts.agreement)
    result, set_aside = measure(gold, predictions), len(votes) - len(posts.rows) + int(posts.is_tied.sum())
    if result.unanswered:
        log.warning(no_answer_notice(result.unanswered))
    return replace(result, left_out=result.left_out - set_aside, agreement=posts.agreement), gold
