"""Plugins by kind and name: those of installed packages, and the classes that a running program adds."""

import dis
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple, TypeVar

import pluggy

from tweetsent_core.errors import PluginError, TweetsentError, UsageError, choices
from tweetsent_core.progress import log
from tweetsent_core.strategy import Strategy, strategies_in

PROJECT = "tweetsent"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

PACKS_VARIABLE = "TWEETSENT_PACKS"
# The kinds whose target is a path. All others are strategies.
DATA_KINDS = ("language", "recipe")
# The source of a class that no package offers. It carries its name, and so keeps it in another process.
UNPACKAGED, OWN_NAME = "this program", "_registered_as"
# The instructions that count in a checksum of code, beside those with a name or a constant.
OPERATIONS = "BINARY_", "COMPARE_", "CONTAINS_", "IS_", "UNARY_", "POP_JUMP_"

S = TypeVar("S", bound=Strategy)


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
    """Return the language packs, recipes and strategies that this package offers.

    It is the one hook that a plugin package implements. Built-in plugins use it too.
    """
    raise NotImplementedError


@dataclass(frozen=True)
class Registered:
    plugin: Plugin
    source: str


class Registry:
    def __init__(self) -> None:
        self.failures: dict[str, str] = {}
        self.unpackaged: dict[tuple[str, str], Any] = {}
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
        manager = pluggy.PluginManager(PROJECT)
        manager.add_hookspecs(sys.modules[__name__])
        manager.register(namespace)
        manager.check_pending()
        offers = manager.hook.tweetsent_plugins()
        if not offers:
            raise PluginError("it has no tweetsent_plugins function marked with @hookimpl")
        self.add([plugin for offer in offers for plugin in offer], source)

    def add(self, plugins: list[Plugin], source: str) -> None:
        for plugin in plugins:
            self._entries.setdefault((plugin.kind, plugin.name), []).append(Registered(plugin, source))

    def add_class(self, cls: type, name: str | None = None) -> None:
        """Offers an unpackaged class, by default under the name that it carries. A later one replaces it."""
        if not (isinstance(cls, type) and issubclass(cls, Strategy) and hasattr(cls, "kind")):
            raise PluginError(f"{cls!r} must be a subclass of a strategy's base class, such as Feature.")
        if "__init__" in vars(cls) and "__dataclass_fields__" not in vars(cls):
            raise PluginError(f"Make {cls.__name__} a @dataclass, with fields in place of its __init__.")
        name = name or vars(cls)[OWN_NAME]
        for taken in self._entries.get((cls.kind, name), []):
            if taken.source != UNPACKAGED:
                raise PluginError(f"{taken.source} already offers the {cls.kind} '{name}'. Use another name.")
        setattr(cls, OWN_NAME, name)
        self.unpackaged[cls.kind, name] = cls
        self._entries[cls.kind, name] = [Registered(Plugin(cls.kind, name, cls), UNPACKAGED)]

    def adopted(self, strategy: Strategy) -> type[Strategy]:
        """The strategy's class, which is offered under its own name unless it has one already."""
        if OWN_NAME not in vars(cls := type(strategy)) and not self._packaged_name(cls):
            self.add_class(cls, cls.__name__)
        return cls

    def kinds(self) -> list[str]:
        """Those that something is offered as."""
        return list(dict.fromkeys(kind for kind, _ in self._entries))

    def names(self, kind: str) -> list[str]:
        if names := sorted([name for entry_kind, name in self._entries if entry_kind == kind]):
            return names
        raise UsageError(f"There is no plugin kind '{kind}'. {choices(kind, self.kinds())}")

    def entry(self, kind: str, name: str) -> Registered:
        found = self._entries.get((kind, name))
        if not found:
            failed = f" These plugins failed to load: {', '.join(self.failures)}." if self.failures else ""
            kinds = " and ".join(f"'{other}'" for other, same in self._entries if same == name)
            offered = f" '{name}' is offered as {kinds}." if kinds else ""
            if kind == "language" and ("recipe", name) in self._entries:
                offered = f" '{name}' is a recipe: give it as --model or --recipe."
            own = "" if kind in DATA_KINDS else f' A class in a notebook needs @register("{name}") above it.'
            valid = choices(name, self.names(kind))
            raise UsageError(f"There is no {kind} named '{name}'. {valid}{offered or own}{failed}")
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

    def restore(self, kind: str, name: str, params: dict[str, Any]) -> Strategy:
        """A strategy from a model file's parameters, which may be older than some of its class's."""
        cls = self.strategy_class(kind, name)
        for lost in params.keys() - {field.name for field in fields(cls)}:
            raise PluginError(
                f"The model was trained with a {kind} '{name}' that has the parameter '{lost}', and the one "
                f"from {self.entry(kind, name).source} has not. Use the version that trained it."
            )
        return cls(**{**cls.former_defaults, **params})

    def name_of(self, strategy: Strategy) -> str:
        cls = type(strategy)
        name: str | None = vars(cls).get(OWN_NAME) or self._packaged_name(cls)
        if name is None:
            raise PluginError(f"{cls.__qualname__} is not registered as a {cls.kind}, so it can't be saved.")
        if OWN_NAME in vars(cls) and cls not in self.unpackaged.values():
            _warn_of_redefinition(cls.kind, name, id(cls))
        return name

    def _packaged_name(self, cls: type[Strategy]) -> str | None:
        for (kind, name), entries in self._entries.items():
            targets = [entry.plugin.target for entry in entries]
            if kind == cls.kind and (cls in targets or f"{cls.__module__}:{cls.__qualname__}" in targets):
                return name
        return None


@cache
def registry() -> Registry:
    """The installed plugins, and the pack folders listed in TWEETSENT_PACKS."""
    found = Registry()
    found.discover(entry_points(group=PROJECT))
    for folder in filter(None, os.environ.get(PACKS_VARIABLE, "").split(os.pathsep)):
        path = Path(folder).resolve()
        if not (path / "pack.yaml").is_file():
            raise UsageError(f"{PACKS_VARIABLE} lists {folder}, which has no pack.yaml.")
        found.add([Plugin("language", path.name, path)], str(path))
    return found


def register(name: str) -> Callable[[type[S]], type[S]]:
    """A decorator that lets recipes name a class that is in no package, for as long as the program runs.

    Running it again, as a notebook's cell does, replaces the earlier class.

    >>> @register("asks")
    ... class Asks(Feature): ...
    """
    if not (isinstance(name, str) and name):
        raise UsageError('Give the name that recipes are to use, as in @register("my_feature").')

    def offer(cls: type[S]) -> type[S]:
        registry().add_class(cls, name)
        return cls

    return offer


def create_strategy(base: type[S], name: str, **params: Any) -> S:
    """Makes the strategy that a recipe would call `name`, of the kind of the class `base`.

    >>> create_strategy(Feature, "words", min_count=3)
    """
    return registry().create(base, name, **params)


def cache_salt(steps: Any) -> str:
    """To end the key of stored work. It is random if a step is unpackaged, since its code has no version."""
    is_unpackaged = any(OWN_NAME in vars(type(step)) for step in strategies_in(steps))
    return os.urandom(4).hex() if is_unpackaged else ""


def code_checksum(cls: type) -> dict[str, int]:
    """Of an unpackaged class's methods, under the Python version, since another compiles them otherwise."""
    if OWN_NAME not in vars(cls):
        return {}
    bases = [base for base in reversed(cls.__mro__) if base.__module__ == cls.__module__]
    members = {name: each for base in bases for name, each in vars(base).items() if name[:2] != "__"}
    parts = []
    for name, member in sorted(members.items()):
        # A property, a cached property and a static method each hold their function.
        for function in (member, *(getattr(member, key, None) for key in ("fget", "func", "__func__"))):
            if isinstance(function, FunctionType):
                parts += [name, *_operations(function.__code__)]
    return {str(sys.implementation.cache_tag): zlib.crc32(ascii(parts).encode())}


def _operations(code: CodeType) -> Iterator[str]:
    """Not the bytecode itself, which differs between a notebook's cell and a script."""
    for step in dis.get_instructions(code):
        value = step.argval
        if isinstance(value, CodeType):
            yield from _operations(value)
        elif step.opname.startswith(OPERATIONS):
            yield step.opname + ("" if "JUMP" in step.opname else str(value))
        elif step.opcode in (*dis.hasname, *dis.hasconst):
            yield repr(sorted(map(repr, value)) if isinstance(value, frozenset) else value)


@cache
def _warn_of_redefinition(kind: str, name: str, _definition: int) -> None:
    log.warning(
        "The %s '%s' was defined again after this one was made. This one keeps its code, but a saved recipe "
        "will use the new code, and a saved model opens only with the old.",
        kind, name,
    )  # fmt: skip
