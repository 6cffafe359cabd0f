"""Trains a recipe on labelled posts, with or without targets and unlabelled posts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tweetsent_core.annotation.label_column import is_post
from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.labels import UNLABELLED, one_hot
from tweetsent_core.learning.bootstrapping import bootstrap_texts
from tweetsent_core.learning.fitting import fit_model
from tweetsent_core.learning.pool import seeder_columns
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model.targets import (
    TARGETER,
    RewritingTargeter,
    Targeter,
    each_target,
    naming_posts,
    not_naming_notice,
    refuse_several,
)
from tweetsent_core.progress import log
from tweetsent_core.recipe import Recipe, starting_model
from tweetsent_core.registry import registry

FOR_FEATURES, FOR_ENCODERS = "marks", "brackets"


def train_recipe(
    recipe: Recipe,
    texts: list[str],
    labels: Ints,
    pool: Sequence[str] = (),
    pool_authors: Sequence[str] | None = None,
    jobs: int | None = None,
    soft_labels: Floats | None = None,
    pool_columns: object = None,
) -> TrainedModel:
    """`labels` are class numbers. `soft_labels` gives each class's share of a post's several labels."""
    recipe.check_trainable()
    has_text = np.array([is_post(text) for text in texts], bool)
    several = recipe.label_set.several
    wanted = (labels != UNLABELLED) & (several or recipe.is_learned[labels])
    if left_out := int((~has_text | (~wanted & (labels != UNLABELLED))).sum()):
        log.warning(
            "%d rows are empty, or of a class that the recipe leaves out, and are not used.", left_out
        )
    labelled, classes = [texts[row] for row in (has_text & wanted).nonzero()[0]], labels[has_text & wanted]
    soft = (one_hot(labels, recipe.label_set) if soft_labels is None else soft_labels)[has_text & wanted]
    present = recipe.label_set.named(np.unique(classes)).tolist()
    if len(present) < 2:
        raise InputError(
            f"Training needs labelled posts of at least two classes. Found: {', '.join(present) or 'none'}. "
            "For posts with no labels, use bootstrap."
        )
    unlabelled = [*(texts[row] for row in (has_text & (labels == UNLABELLED)).nonzero()[0]), *pool]
    if several and pool:
        raise UsageError("With several classes to a post, train can't use a pool. Leave --pool out.")
    if unlabelled and recipe.expand is not None and not several:
        log.info("Learning from %d labelled posts and %d unlabelled ones.", len(labelled), len(unlabelled))
        all_labels = np.append(classes, np.full(len(unlabelled), UNLABELLED))
        blank = [""] * (len(all_labels) - len(pool))
        authors = [*blank, *pool_authors] if pool_authors else None
        columns = {name: blank + cells for name, cells in seeder_columns(recipe, pool_columns).items()}
        if recipe.label_set.is_sentiment:
            recipe = replace(recipe, classes=present)
        return bootstrap_texts(
            recipe, labelled + unlabelled, authors, all_labels, jobs, soft_labels=soft, columns=columns
        ).model
    if pool:
        raise UsageError("This recipe has no 'expand' step, so it can't use a pool. Use the linear recipe.")
    if unlabelled and several:
        log.warning(
            "%d posts have no label, and are not used. If a post has none of the classes, label it 'none'.",
            len(unlabelled),
        )
    elif unlabelled:
        log.warning(
            "%d posts have no label, and this recipe has no 'expand' step to use them.", len(unlabelled)
        )
    if recipe.codebook and not several and (absent := [c for c in recipe.classes if c not in present]):
        log.warning("No post has these labels, so the model will never give them: %s.", ", ".join(absent))
    return fit_model(recipe, recipe.analyzer(labelled), soft, starting_model(recipe))


def train_toward(
    recipe: Recipe,
    texts: list[str],
    labels: Ints,
    targets: list[str],
    targeter: str | None,
    soft_labels: Floats,
) -> TrainedModel:
    """The model learns from the texts that the targeter will show it later."""
    refuse_several(recipe.label_set)
    name = targeter or (FOR_ENCODERS if recipe.check_trainable().reads_batch else FOR_FEATURES)
    strategy = registry().create(Targeter, name)
    if not isinstance(strategy, RewritingTargeter):
        raise UsageError(f"A model can't be trained for the targeter '{name}'. Leave --targeter out.")
    naming = naming_posts(recipe.analyzer.language, texts, each_target(targets, len(texts)))
    if not naming:
        raise InputError("No post names its target. Does --target-column name the right column?")
    if len(naming) < len(texts):
        log.warning(not_naming_notice(len(texts) - len(naming), None))
    rewritten = dict(
        zip(naming, strategy.rewritten(Model(recipe.analyzer), list(naming.values())), strict=True)
    )
    recipe.features = strategy.features() | recipe.features
    texts = [rewritten.get(row, text) for row, text in enumerate(texts)]
    model = train_recipe(recipe, texts, labels, soft_labels=soft_labels)
    model.about[TARGETER] = name
    return model
