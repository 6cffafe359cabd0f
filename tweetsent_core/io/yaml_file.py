"""Reads the YAML of recipes, packs and experiments. It never builds Python objects."""

from pathlib import Path
from typing import Any

from tweetsent_core.errors import UsageError
from tweetsent_core.kept import watched

MAX_VALUES = 100_000
MAX_DEPTH = 50
_TEXT = "tag:yaml.org,2002:str"


def parse_yaml(source: str | bytes, where: str, as_text: bool = False) -> Any:
    """With `as_text`, a word such as no or 1 stays as it is written."""
    import yaml

    safe_loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    try:
        depth = 0
        for event in yaml.parse(source, Loader=safe_loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise UsageError(f"{where} is nested more than {MAX_DEPTH} deep.")
        loader = (yaml.BaseLoader if as_text else safe_loader)(source)
        node = loader.get_single_node()
        return None if node is None else loader.construct_document(_checked(node, loader, where))
    except UsageError:
        raise
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"{where} is not valid YAML: {' '.join(str(error).split())}") from None


def read_mapping(file: Path, as_text: bool = False) -> dict[str, Any]:
    try:
        data = parse_yaml(watched(file).read_bytes(), str(file), as_text)
    except OSError as error:
        raise UsageError(f"Can't read {file}: {error.strerror}.") from None
    if not isinstance(data, dict | None):
        raise UsageError(f"{file} must hold lines of the form 'key: value'.")
    return data or {}


def _checked(root: Any, loader: Any, where: str) -> Any:
    """A copy of the nodes in which no part is shared, and each key is text and is given once."""
    left = MAX_VALUES

    def copy(node: Any, depth: int) -> Any:
        nonlocal left
        left -= 1
        if left < 0 or depth > MAX_DEPTH:  # aliases can make a few lines stand for billions of values
            raise UsageError(f"{where} holds more than {MAX_VALUES:,} values once its aliases are expanded.")
        if node.id == "scalar":
            return node
        if node.id == "sequence":
            return type(node)(node.tag, [copy(item, depth + 1) for item in node.value])
        pairs = {}
        for key, value in node.value:
            line = f"{where}:{key.start_mark.line + 1}"
            if key.id != "scalar":
                raise UsageError(f"{line}: a key can't be a list or a mapping.")
            if key.value in pairs:  # PyYAML would keep the last without a word
                raise UsageError(f"{line}: the key '{key.value}' is given twice.")
            name = key if key.value in ("<<", "=") else type(key)(_TEXT, str(loader.construct_object(key)))
            pairs[key.value] = name, copy(value, depth + 1)
        return type(node)(node.tag, list(pairs.values()))

    return copy(root, 0)
