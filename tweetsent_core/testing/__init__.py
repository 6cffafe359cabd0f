"""Contract checks for plugins. Each raises AssertionError, so any test runner can call it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from tweetsent_core.authoring.check import pack_faults
from tweetsent_core.authoring.opening import find_pack
from tweetsent_core.errors import TweetsentError, UsageError
from tweetsent_core.io.reader import Reader
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.params import build
from tweetsent_core.recipe import load_recipe
from tweetsent_core.registry import registry
from tweetsent_core.testing import on_data, on_posts
from tweetsent_core.testing.contract import check_declaration, require
from tweetsent_core.topics.steps import MonitorSteps


def assert_pack_ok(pack: str | Path) -> None:
    """The checks of `tweetsent pack check`, for an installed pack's code or a folder."""
    faults = pack_faults(find_pack(pack))
    require(not faults, "\n".join(["The pack has faults:", *map(str, faults)]))


def assert_recipe_ok(name: str, *, lang: str = ANY_LANGUAGE) -> None:
    """Checks an installed recipe as a command would before any work."""
    try:
        recipe = load_recipe(name, lang)
        recipe.section("monitor", MonitorSteps)
        if recipe.classify or recipe.features or recipe.seed:
            recipe.check_trainable()
        recipe.analyzer(["a"])
    except TweetsentError as error:
        raise AssertionError(f"The recipe can't be used: {error}") from error
    written = yaml.safe_load(registry().path("recipe", name).read_bytes())
    require(written.get("description"), "It needs a description: its purpose.")


def assert_strategy_ok(
    kind: str,
    name: str,
    params: Mapping[str, Any] | None = None,
    *,
    lang: str = ANY_LANGUAGE,
    posts: Sequence[str] = (),
    file: str | Path | None = None,
) -> None:
    """Checks an installed strategy, built from `params` as a recipe would build it.

    It is run on invented posts in `lang`, and on any `posts` of your own. A reader is run on `file`.
    """
    if own_check := {"language": "assert_pack_ok", "recipe": "assert_recipe_ok"}.get(kind):
        raise UsageError(f"A {kind} is not a strategy. Check it with {own_check}.")
    cls = registry().strategy_class(kind, name)
    strategy = build(cls, {"name": name, **(params or {})}, kind)
    check_declaration(strategy)
    if isinstance(strategy, Reader):
        on_data.check_reader(strategy, file)
    elif kind in on_posts.ANSWERS:
        on_posts.check(strategy, lang, posts)
    elif kind in on_data.ANSWERS:
        on_data.check(strategy)
