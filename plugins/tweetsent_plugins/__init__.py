"""The built-in plugins. Each family lists its own as "module:Class", so nothing heavy loads early."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules

from tweetsent.plugin import Plugin, hookimpl
from tweetsent_plugins.languages import packs_and_recipes


@hookimpl
def tweetsent_plugins() -> Iterator[Plugin]:
    yield from packs_and_recipes()
    for family in iter_modules(__path__, f"{__name__}."):
        for kind, name, target in import_module(family.name).PLUGINS:
            yield Plugin(kind, name, f"{family.name}.{target}")
