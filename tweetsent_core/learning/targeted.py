"""Trains a recipe on labels that are toward each post's target."""

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.learning.training import train_recipe
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model.targets import (
    TARGETER,
    RewritingTargeter,
    Targeter,
    each_target,
    naming_posts,
    not_naming_notice,
)
from tweetsent_core.progress import log
from tweetsent_core.recipe import Recipe
from tweetsent_core.registry import registry

FOR_FEATURES, FOR_ENCODERS = "marks", "brackets"


def train_toward(
    recipe: Recipe, texts: list[str], labels: Ints, targets: list[str], targeter: str | None
) -> TrainedModel:
    """The model learns from the texts that the targeter will show it later."""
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
    model = train_recipe(recipe, [rewritten.get(row, text) for row, text in enumerate(texts)], labels)
    model.about[TARGETER] = name
    return model
