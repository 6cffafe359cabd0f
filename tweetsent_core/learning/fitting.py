"""Fits a recipe's features and classifier to weighted labels. Training and bootstrapping both end here."""

import copy
from importlib.metadata import version

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Matrix
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.labels import LabelSet
from tweetsent_core.model.classifiers import LinearClassifier
from tweetsent_core.model.features import factored_matrix
from tweetsent_core.model.model import SCRIPTS, TrainedModel
from tweetsent_core.packs.writing import scripts_of
from tweetsent_core.progress import log, stage
from tweetsent_core.recipe import Recipe
from tweetsent_core.strategy import without_folders
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.tokens import Kind

FOLDS = 5


def fit_model(
    recipe: Recipe,
    batch: Batch,
    soft_labels: Floats,
    start: TrainedModel | None = None,
    weights: Floats | float = 1.0,
) -> TrainedModel:
    """`soft_labels` has a column for each label: each post's class probabilities times its weight.

    Where a post may have several classes, they are each class's own probability. The `weights` are then
    apart: a column, or one for each class.
    """
    classifier, labels = recipe.check_trainable().unfitted(), recipe.label_set
    posts = np.bincount(soft_labels.argmax(axis=1), minlength=len(labels))
    counts = dict(zip(labels, posts.tolist(), strict=True))
    about = {
        "tweetsent": version("tweetsent"),
        "recipe": without_folders(recipe.resolved()),
        "posts": labels.counted(labels.most_likely(soft_labels)) if labels.several else counts,
    }
    if not (batch.language.tables.wordfreq or batch.language.tables.lexicon):
        # With no word lists to show how its language is written, a model reads the scripts that it met.
        words = (batch.vocabulary.words[number] for number in np.unique(batch.ids).tolist())
        about[SCRIPTS] = sorted(
            {s for word in words if word.kind == Kind.WORD for s in scripts_of(word.text)}
        )
    features = {} if classifier.reads_batch else recipe.features
    with stage("Fitting features", len(features)) as advance:
        fitted = {}
        for name, feature in features.items():
            fitted[name] = feature.unfitted().fit(batch)
            advance(1)
    model = TrainedModel(recipe.analyzer, fitted, classifier, about, (), labels)
    with stage("Training the classifier"):
        if start is not None:
            return _adapted(start, model, batch, soft_labels)
        present = posts.nonzero()[0]
        if len(present) < 2 and not labels.several:
            raise InputError(
                f"All the training posts are {labels[present[0]]}. A model needs at least two classes."
            )
        inputs = _training_inputs(model, batch)
        if not classifier.reads_batch and not inputs.shape[1]:
            raise InputError("The features found nothing to learn from. Give more posts, or other features.")
        if isinstance(classifier, LinearClassifier) and labels.several:
            _fit_each(classifier, inputs, soft_labels * weights, (1 - soft_labels) * weights, labels)
        else:
            classifier.fit_soft_labels(inputs, soft_labels[:, present], [labels[c] for c in present])
    return model


def _training_inputs(model: TrainedModel, batch: Batch) -> Matrix:
    if model.classifier.reads_factors:
        return factored_matrix(model.features.values(), model.as_seen(batch))
    return model.inputs(batch)


def _fit_each(
    classifier: LinearClassifier, inputs: Matrix, yes: Floats, no: Floats, labels: LabelSet
) -> None:
    """One yes-or-no model for each class. The classifier keeps their log-odds, as a row of weights each."""
    coef, intercept = np.zeros((len(labels), inputs.shape[1])), np.zeros(len(labels))
    for n, name in enumerate(labels):
        sides = np.column_stack([no[:, n], yes[:, n]])
        sides = sides[rows := sides.any(axis=1)]
        if len(np.unique(sides.argmax(axis=1))) == 2:
            coef[n], intercept[n] = _log_odds(classifier, inputs[rows], sides)
        else:
            against, towards = sides.sum(axis=0) + 0.5
            intercept[n] = np.log(towards / against)
            which = "every" if towards > against else "no"
            log.warning(
                f"In training, {which} post has the class '{name}', so {which} post will be given it."
            )
    classifier.classes_ = np.array(labels)
    classifier.set_weights(coef, intercept)


def _log_odds(classifier: LinearClassifier, inputs: Matrix, sides: Floats) -> tuple[Floats, float]:
    """The weights for one class, set so that as many held-out posts are given it as have it.

    A classifier's own cut gives a rare class to far too few posts, and its share would be too low.
    """
    from scipy.optimize import minimize_scalar

    def fitted(rows: Bools | slice) -> tuple[Floats, float]:
        own = classifier.unfitted()
        if "calibrate" in own.get_params():  # that is done below, once for all the folds
            own.set_params(calibrate=0)
        own.fit_soft_labels(inputs[rows], sides[rows], ["no", "yes"])
        return own.coef_[1] - own.coef_[0], float(own.intercept_[1] - own.intercept_[0])

    is_yes, coef, intercept = sides.argmax(axis=1), np.zeros(inputs.shape[1]), 0.0
    if np.bincount(is_yes).min() < FOLDS:
        return fitted(slice(None))
    fold, scores = np.argsort(np.argsort(is_yes, kind="stable")) % FOLDS, np.empty(len(sides))
    for held_out in range(FOLDS):
        weights, bias = fitted(fold != held_out)
        scores[fold == held_out] = inputs[fold == held_out] @ weights + bias
        coef, intercept = coef + weights / FOLDS, intercept + bias / FOLDS
    # Posts are counted, not weights: many small probabilities add up to far more posts than have the class.
    # A model of a pool's guessed labels is used on that pool too, so its scores there count for half.
    counted = (scores + inputs @ coef + intercept) / 2 if sides.all(axis=1).any() else scores
    cut = np.sort(counted)[(is_yes == 0).sum() - 1 :][:2].mean()
    wrong_way = np.outer(scores - cut, [1, -1])
    best = minimize_scalar(
        lambda scale: (sides * np.logaddexp(0, scale * wrong_way)).sum(), bounds=(0.05, 10)
    )
    return coef * best.x, (intercept - cut) * best.x


def _adapted(start: TrainedModel, added: TrainedModel, batch: Batch, soft_labels: Floats) -> TrainedModel:
    """One linear model over both models' features, which begins as `start` and moves towards the labels."""
    classifier, (begun,) = added.classifier, start.classifier.linear_parts()
    if not isinstance(classifier, LinearClassifier):
        raise UsageError("classify: a recipe with start_from needs a linear classifier, such as maxent.")
    features = copy.copy(start.features)
    for name, feature in added.features.items():
        while name in features:
            name = f"new {name}"
        features[name] = feature
    new_columns = sum(feature.width for feature in added.features.values())
    classifier.classes_ = start.classifier.classes_
    classifier.set_weights(np.pad(begun.coef, ((0, 0), (0, new_columns))), begun.intercept)
    model = TrainedModel(added.analyzer, features, classifier, added.about, start.overruled, added.label_set)
    in_order = [model.label_set.index(name) for name in classifier.classes_]
    classifier.adapt(_training_inputs(model, batch), soft_labels[:, in_order])
    return model
