"""Lists what is installed."""

from dataclasses import dataclass, field
from typing import Any

from tweetsent_core.errors import TweetsentError
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.packs.folder import read_settings
from tweetsent_core.params import describe_defaults
from tweetsent_core.registry import registry
from tweetsent_core.views import Listed

# The first tier: the built-in recipes, and the kinds of plugin that most people need.
MAIN_KINDS = ("language", "recipe", "normalizer", "seeder", "expander", "scorer", "feature", "classifier")


@dataclass
class PluginInfo:
    """Describe one installed plugin.

    Attributes:
        kind: Its kind, such as "feature".
        name: The name that recipes and arguments use.
        source: The package that offers it.
        purpose: What it does, in a line.
        parameters: Its parameters, with their defaults.
        error: Why it can't be used, or else empty.

    Example:
        >>> tweetsent.plugins("recipe")[0].kind
        'recipe'
    """

    kind: str
    name: str
    source: str = ""
    purpose: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    error: str = ""


def plugins(kind: str | None = None) -> list[PluginInfo]:
    """List the installed plugins. One that can't be used, or a package that failed to load, has its error.

    Args:
        kind: One kind, such as "language" or "feature". By default, all.

    Example:
        >>> "en" in [plugin.name for plugin in tweetsent.plugins("language")]
        True
    """
    kinds, failures = [kind] if kind else registry().kinds(), registry().failures
    found = [_info(each, name) for each in kinds for name in registry().names(each)]
    return Listed(
        found + [PluginInfo("package", "", source, error=error) for source, error in failures.items()]
    )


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
