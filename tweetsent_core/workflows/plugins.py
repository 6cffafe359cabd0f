"""Lists what is installed."""

from dataclasses import dataclass, field
from typing import Any

from tweetsent_core.errors import TweetsentError
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.packs.folder import read_settings
from tweetsent_core.params import describe_defaults
from tweetsent_core.registry import registry

# The first tier: the built-in recipes, and the kinds of plugin that most people need.
MAIN_KINDS = ("language", "recipe", "normalizer", "seeder", "expander", "scorer", "feature", "classifier")


@dataclass
class PluginInfo:
    kind: str
    name: str
    source: str = ""
    purpose: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    """With their defaults."""
    error: str = ""


def plugins(kind: str | None = None) -> list[PluginInfo]:
    """A plugin that can't be used is listed with its error, as is a package that failed to load."""
    kinds, failures = [kind] if kind else registry().kinds(), registry().failures
    found = [_info(each, name) for each in kinds for name in registry().names(each)]
    return found + [PluginInfo("package", "", source, error=error) for source, error in failures.items()]


def _info(kind: str, name: str) -> PluginInfo:
    info = PluginInfo(kind, name)
    try:
        info.source = registry().entry(kind, name).source
        if kind == "language":
            info.purpose = read_settings(registry().path(kind, name)).name
        elif kind == "recipe":
            info.purpose = read_mapping(registry().path(kind, name)).get("description", "")
        else:
            cls = registry().strategy_class(kind, name)
            info.parameters = describe_defaults(cls)
            info.purpose = (cls.__doc__ or "").strip().partition("\n")[0]
    except TweetsentError as error:
        info.error = str(error)
    return info
