"""Trains a pack's own model, for `pack new` and `pack train` alike."""

from pathlib import Path

from tweetsent_core.authoring.opening import pack_analyzer, pack_recipe
from tweetsent_core.authoring.probe import PROBES
from tweetsent_core.authoring.usage import Usage
from tweetsent_core.errors import InputError
from tweetsent_core.learning.bootstrapping import bootstrap_texts
from tweetsent_core.learning.pool import FEWEST_POSTS
from tweetsent_core.model.model import TrainedModel


def pack_model(folder: Path, posts: list[str]) -> TrainedModel:
    """Learned as in `bootstrap`, but from the tables alone, never from an earlier model."""
    usage, changes = Usage(pack_analyzer(folder), posts), PROBES["training"]
    if len(usage.batch) < FEWEST_POSTS:
        raise InputError(f"A model takes {FEWEST_POSTS} different posts, and thousands work better.")
    if not usage.language.tables.lexicon:
        raise InputError("A model needs the pack's lexicon, which is empty.")
    if usage.capitalises_nouns:
        changes = changes | {"normalize.people": {"unlisted_below": 0}}
    recipe = pack_recipe(folder, "default", changes)
    recipe.lang, recipe.analyzer = folder.name, pack_analyzer(folder, recipe)
    try:
        return bootstrap_texts(recipe, list(map(usage.without_private_words, usage.batch.texts))).model
    except InputError as error:
        # The advice that follows the cause is about options which only `bootstrap` has.
        cause = str(error).partition(". ")[0].removesuffix(".")
        raise InputError(f"{cause}. Give more posts, with negative, neutral and positive ones.") from None
