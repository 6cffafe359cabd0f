"""How one recipe's values, or an override, go on top of another's."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any

from tweetsent_core.errors import UsageError
from tweetsent_core.io.yaml_file import parse_yaml

Overrides = Mapping[str, Any] | Iterable[str | tuple[str, Any]]


def merged(below: Any, above: Any) -> Any:
    """Mappings merge key by key. Naming another strategy drops the parameters of the one below,
    and a new order of normalizers drops those of the steps that it leaves out."""
    if isinstance(below, str) and isinstance(above, dict):
        below = {"name": below}
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    if "name" in above and "name" in below and above["name"] != below["name"]:
        return above
    if isinstance(above.get("order"), list):
        below = {key: value for key, value in below.items() if key in above["order"]}
    return below | {key: merged(below.get(key), value) for key, value in above.items()}


def override_pairs(overrides: Overrides) -> list[tuple[str, Any]]:
    """Keys and values in the order in which they apply. Unlike a generator, they can be used again."""
    given = overrides.items() if isinstance(overrides, Mapping) else overrides
    pairs = map(_pair, [given] if isinstance(given, str) else given)
    # A new name drops the old strategy's parameters, so it must come before the new one's.
    return sorted(pairs, key=lambda pair: pair[0].removesuffix(".name").count("."))


def _pair(override: object) -> tuple[str, Any]:
    match override:
        case (str(key), value):
            return key, copy.deepcopy(value)
        case str() if override.find("=") > 0:
            key, _, text = override.partition("=")
            return key.strip(), parse_yaml(text, f"The value of --set {key}")
    raise UsageError(f"--set takes key=value, such as seed.name=emoticons; not '{override}'.")


def with_value(node: Any, keys: list[str], value: Any, path: str) -> Any:
    """`node` with the value at the end of `keys` replaced."""
    if not keys:
        return merged(node, value)
    key, rest = keys[0], keys[1:]
    if not isinstance(node, list):
        inner = with_value(node.get(key) if isinstance(node, dict) else None, rest, value, path)
        return merged(node, {key: inner}) | {key: inner}
    if not (key.isdigit() and int(key) < len(node)):
        raise UsageError(f"{path}: '{key}' must be a place in a list, from 0 to {len(node) - 1}.")
    return [with_value(item, rest, value, path) if i == int(key) else item for i, item in enumerate(node)]
