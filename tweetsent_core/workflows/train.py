"""Learns a model from labelled posts, and from unlabelled ones beside them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.inputs import as_texts
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.labels import LABELS, UNLABELLED, one_hot, parse_labels
from tweetsent_core.language import AUTO
from tweetsent_core.learning.fitting import fit_model, starting_model
from tweetsent_core.learning.labelled import is_post, labels_of
from tweetsent_core.model.model import TrainedModel
from tweetsent_core.packs.posts import read_all
from tweetsent_core.recipe import Overrides, Recipe, RecipeSource, load_recipe
from tweetsent_core.text.detection import main_language
from tweetsent_core.workflows.bootstrap import bootstrap_texts

log = logging.getLogger("tweetsent")


def train(
    texts: Iterable[object],
    labels: Iterable[object],
    lang: str = AUTO,
    recipe: RecipeSource = "linear",
    *,
    pool: Iterable[object] = (),
    mapping: Mapping[str, str] | None = None,
    overrides: Overrides = (),
    word_files: Iterable[str | Path] = (),
) -> TrainedModel:
    """`pool` is unlabelled posts. Posts whose label is empty join it."""
    posts, unlabelled = as_texts(texts), as_texts(pool)
    lang = main_language(posts, unlabelled) if lang == AUTO else lang
    chosen = load_recipe(recipe, lang, overrides, word_files)
    return train_recipe(chosen, posts, parse_labels(labels, mapping), unlabelled)


def train_files(
    paths: Sequence[str | Path],
    output: str | Path,
    lang: str = AUTO,
    recipe: RecipeSource = "linear",
    *,
    pool: Sequence[str | Path] = (),
    options: ReadOptions = DEFAULT_OPTIONS,
    mapping: Mapping[str, str] | None = None,
    overrides: Overrides = (),
    word_files: Sequence[str | Path] = (),
) -> TrainedModel:
    """Reads `text` and `label` columns, and writes the model to `output`."""
    recipe_file = [] if isinstance(recipe, Mapping) or not Path(recipe).is_file() else [recipe]
    # Opened first, so that a place that can't be written is found before the work.
    with atomic_file(output, options.protected([*paths, *pool, *word_files, *recipe_file])) as draft:
        posts = read_all(paths, options)
        unlabelled = read_all(pool, replace(options, label_column=None, rejects=None)).texts if pool else []
        lang = main_language(posts.texts, unlabelled) if lang == AUTO else lang
        chosen = load_recipe(recipe, lang, overrides, word_files)
        model = train_recipe(chosen, posts.texts, labels_of(posts, paths, mapping), unlabelled)
        model.save(draft)
    return model


def train_recipe(
    recipe: Recipe,
    texts: list[str],
    labels: Ints,
    pool: Sequence[str] = (),
    pool_authors: Sequence[str] | None = None,
    jobs: int | None = None,
) -> TrainedModel:
    """`labels` are class numbers."""
    if len(texts) != len(labels):
        raise InputError(f"There are {len(texts)} posts but {len(labels)} labels.")
    recipe.check_trainable()
    has_text = np.array([is_post(text) for text in texts], bool)
    wanted = np.isin(labels, [LABELS.index(name) for name in recipe.classes])
    if left_out := int((~has_text | (~wanted & (labels != UNLABELLED))).sum()):
        log.warning(
            "%d rows are empty, or of a class that the recipe leaves out, and are not used.", left_out
        )
    labelled, classes = [texts[row] for row in (has_text & wanted).nonzero()[0]], labels[has_text & wanted]
    present = [LABELS[number] for number in np.unique(classes)]
    if len(present) < 2:
        raise InputError(
            f"Training needs labelled posts of at least two classes. Found: {', '.join(present) or 'none'}. "
            "For posts with no labels, use bootstrap."
        )
    unlabelled = [*(texts[row] for row in (has_text & (labels == UNLABELLED)).nonzero()[0]), *pool]
    if unlabelled and recipe.expand is not None:
        log.info("Learning from %d labelled posts and %d unlabelled ones.", len(labelled), len(unlabelled))
        all_labels = np.append(classes, np.full(len(unlabelled), UNLABELLED))
        authors = [""] * (len(all_labels) - len(pool)) + list(pool_authors) if pool_authors else None
        two_or_three = replace(recipe, classes=present)
        return bootstrap_texts(two_or_three, labelled + unlabelled, authors, all_labels, jobs).model
    if pool:
        raise UsageError("This recipe has no 'expand' step, so it can't use a pool. Use the linear recipe.")
    if unlabelled:
        log.warning(
            "%d posts have no label, and this recipe has no 'expand' step to use them.", len(unlabelled)
        )
    return fit_model(recipe, recipe.analyzer(labelled), one_hot(classes), starting_model(recipe))
