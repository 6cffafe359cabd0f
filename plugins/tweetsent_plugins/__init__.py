"""The built-in plugins. Each family lists its own as "module:Class", so nothing heavy loads early."""

from collections.abc import Iterator

from tweetsent_core.hookspecs import Plugin, hookimpl
from tweetsent_plugins import (
    classifiers,
    clusterers,
    estimators,
    expanders,
    features,
    languages,
    normalizers,
    readers,
    scorers,
    seeders,
    spelling,
    tokenizers,
)

FAMILIES = (
    classifiers, clusterers, estimators, expanders, features, languages, normalizers,
    readers, scorers, seeders, spelling, tokenizers,
)  # fmt: skip


@hookimpl
def tweetsent_plugins() -> Iterator[Plugin]:
    yield from languages.packs_and_recipes()
    for family in FAMILIES:
        for kind, name, target in family.PLUGINS:
            yield Plugin(kind, name, f"{family.__name__}.{target}")
