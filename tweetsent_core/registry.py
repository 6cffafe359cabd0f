"""Finds plugins through entry points and looks them up by kind and name."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, TypeVar

import pluggy

from tweetsent_core import hookspecs
from tweetsent_core.errors import PluginError, TweetsentError, UsageError, choices
from tweetsent_core.hookspecs import Plugin
from tweetsent_core.progress import log
from tweetsent_core.strategy import Strategy

PACKS_VARIABLE = "TWEETSENT_PACKS"

S = TypeVar("S", bound=Strategy)


@dataclass(frozen=True)
class Registered:
    plugin: Plugin
    source: str


class Registry:
    def __init__(self) -> None:
        self.failures: dict[str, str] = {}
        self._entries: dict[tuple[str, str], list[Registered]] = {}

    def discover(self, points: Iterable[EntryPoint]) -> None:
        """Load entry points one by one: pluggy's own loader skips repeats and stops at an import error."""
        for point in points:
            source = f"{point.dist.name} ({point.value})" if point.dist else point.value
            try:
                self.add_hooks(point.load(), source)
            except Exception as error:
                self.failures[source] = f"{type(error).__name__}: {error}"
                log.warning("The plugin %s failed to load and is left out. %s", source, self.failures[source])

    def add_hooks(self, namespace: object, source: str) -> None:
        """Register what a module or object offers through its `tweetsent_plugins` hook."""
        manager = pluggy.PluginManager(hookspecs.PROJECT)
        manager.add_hookspecs(hookspecs)
        manager.register(namespace)
        manager.check_pending()
        offers = manager.hook.tweetsent_plugins()
        if not offers:
            raise PluginError("it has no tweetsent_plugins function marked with @hookimpl")
        self.add([plugin for offer in offers for plugin in offer], source)

    def add(self, plugins: list[Plugin], source: str) -> None:
        for plugin in plugins:
            self._entries.setdefault((plugin.kind, plugin.name), []).append(Registered(plugin, source))

    def kinds(self) -> list[str]:
        """Those that something is offered as."""
        return list(dict.fromkeys(kind for kind, _ in self._entries))

    def names(self, kind: str) -> list[str]:
        if kind not in (kinds := self.kinds()):
            raise UsageError(f"There is no plugin kind '{kind}'. {choices(kind, kinds)}")
        return sorted(name for entry_kind, name in self._entries if entry_kind == kind)

    def entry(self, kind: str, name: str) -> Registered:
        found = self._entries.get((kind, name))
        if not found:
            failed = f" These plugins failed to load: {', '.join(self.failures)}." if self.failures else ""
            kinds = " and ".join(f"'{other}'" for other, same in self._entries if same == name)
            offered = f" '{name}' is offered as {kinds}." if kinds else ""
            raise UsageError(
                f"There is no {kind} named '{name}'. {choices(name, self.names(kind))}{offered}{failed}"
            )
        if len(found) > 1:
            sources = " and ".join(entry.source for entry in found)
            raise PluginError(f"The {kind} '{name}' is offered by {sources}. Remove or rename one.")
        return found[0]

    def path(self, kind: str, name: str) -> Path:
        """A pack's folder or a recipe's file."""
        return Path(str(self.entry(kind, name).plugin.target))

    def strategy_class(self, kind: str, name: str) -> type[Strategy]:
        entry = self.entry(kind, name)
        target: object = entry.plugin.target
        if isinstance(target, str):
            module, _, attribute = target.partition(":")
            try:
                target = getattr(import_module(module), attribute)
            except TweetsentError:
                raise
            except Exception as error:
                raise PluginError(
                    f"The {kind} '{name}' from {entry.source} failed to load. {type(error).__name__}: {error}"
                ) from error
        if not (isinstance(target, type) and issubclass(target, Strategy)):
            raise PluginError(f"'{name}' from {entry.source} is not a subclass of tweetsent's {kind} class.")
        if target.kind != kind:
            raise PluginError(f"'{name}' from {entry.source} is offered as '{kind}', but is a {target.kind}.")
        return target

    def create(self, base: type[S], name: str, **params: Any) -> S:
        """An instance of the named strategy. Recipes validate parameters; this does not."""
        strategy = self.strategy_class(base.kind, name)(**params)
        if not isinstance(strategy, base):
            raise PluginError(f"The {base.kind} '{name}' is not a {base.__name__}.")
        return strategy

    def name_of(self, strategy: Strategy) -> str:
        cls = type(strategy)
        for (kind, name), entries in self._entries.items():
            targets = [entry.plugin.target for entry in entries]
            if kind == cls.kind and (cls in targets or f"{cls.__module__}:{cls.__qualname__}" in targets):
                return name
        raise PluginError(f"{cls.__qualname__} is not registered as a {cls.kind}, so it can't be saved.")


@cache
def registry() -> Registry:
    """The installed plugins, and the pack folders listed in TWEETSENT_PACKS."""
    found = Registry()
    found.discover(entry_points(group=hookspecs.PROJECT))
    for folder in filter(None, os.environ.get(PACKS_VARIABLE, "").split(os.pathsep)):
        path = Path(folder).resolve()
        if not (path / "pack.yaml").is_file():
            raise UsageError(f"{PACKS_VARIABLE} lists {folder}, which has no pack.yaml.")
        found.add([Plugin("language", path.name, path)], str(path))
    return found
