"""The built-in language packs and recipes, which are data under resources/."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from tweetsent.plugin import Plugin

PLUGINS = [("lexicon", "vader", "vader:VaderLexicon")]


def packs_and_recipes() -> Iterator[Plugin]:
    resources = Path(import_module("tweetsent_resources").__path__[0])
    for code in ("id", "en", "es", "xx"):
        yield Plugin("language", code, resources / code)
    for file in (resources / "recipes").glob("*.yaml"):
        yield Plugin("recipe", file.stem, file)
