"""Recipes: YAML that picks and configures every step. docs/recipes.md lists the keys."""

from tweetsent_core.inputs import Overrides
from tweetsent_core.recipe.loading import (
    BASE,
    RecipeSource,
    load_recipe,
    override_pairs,
    pack_defaults,
    recipe_language,
)
from tweetsent_core.recipe.steps import (
    Recipe,
    as_yaml,
    starting_file,
    starting_model,
    untrained_model,
    with_absolute_files,
)

__all__ = [
    "BASE", "Overrides", "Recipe", "RecipeSource",
    "as_yaml", "load_recipe", "override_pairs", "pack_defaults", "recipe_language", "starting_file",
    "starting_model", "untrained_model", "with_absolute_files",
]  # fmt: skip
