"""The one hook that a plugin package implements. Built-in plugins use it too."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pluggy

PROJECT = "tweetsent"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


class Plugin(NamedTuple):
    """Name one thing that a package offers.

    Attributes:
        kind: Its kind, such as "language" or "seeder".
        name: The name that recipes and arguments use.
        target: A pack's folder, a recipe's file, or a strategy's class. A class may be given as
            "module:Class", so that it is imported only when it is used.

    Example:
        >>> tweetsent.Plugin("seeder", "hashtags", "my_package.seeder:Hashtags").name
        'hashtags'
    """

    kind: str
    name: str
    target: Path | type | str


@hookspec
def tweetsent_plugins() -> Iterable[Plugin]:
    """Return the language packs, recipes and strategies that this package offers."""
    raise NotImplementedError
