"""Finds a recipe, merges its layers and overrides, and builds it."""

import copy
from collections.abc import Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import Overrides
from tweetsent_core.io.yaml_file import parse_yaml, read_mapping
from tweetsent_core.labels import class_name
from tweetsent_core.language import ANY_LANGUAGE, AUTO
from tweetsent_core.model.file import read_about
from tweetsent_core.packs.folder import lineage, nearest_model, read_settings
from tweetsent_core.params import (
    build,
    build_fields,
    field_hints,
    field_kinds,
    with_former_defaults,
    with_instances_described,
)
from tweetsent_core.recipe.steps import FORMAT_VERSION, Recipe, starting_file, with_absolute_files
from tweetsent_core.registry import DATA_KINDS, registry
from tweetsent_core.strategy import with_leaves
from tweetsent_core.text.privacy import masked
from tweetsent_core.text.tokens import Normalizer

BASE = "base"
STEP_DEFAULTS = "normalizer defaults"
# Every resolved recipe has these keys, which one written by hand has no need to spell out.
RESOLVED_KEYS = {"format", "description", "word_files"}
RecipeSource = str | Path | Mapping[str, Any]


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


def load_recipe(
    source: RecipeSource, lang: str, overrides: Overrides = (), word_files: Iterable[str | Path] = ()
) -> Recipe:
    """Read a recipe, with all that it extends, and check it.

    Args:
        source: A built-in recipe's name, a YAML file or a dict.
        lang: The code of the pack that it is for.
        overrides: Changes to the recipe, as a dict or as `key=value` strings.
        word_files: Files of your own words.

    Example:
        >>> tweetsent.load_recipe("linear", "en", {"classify.c": 2}).classify.c
        2.0
    """
    pairs = [(key, with_instances_described(value)) for key, value in override_pairs(overrides)]

    def combined(defaults: dict[str, Any]) -> dict[str, Any]:
        data: dict[str, Any] = reduce(merged, _layers(source, lang, defaults, Path.cwd(), []), {})
        for key, value in pairs:
            keys = key.split(".")
            data = with_value(data, keys, with_absolute_files({keys[-1]: value}, Path.cwd())[keys[-1]], key)
        return data

    packs = lineage(lang)
    of_pack = _as_defaults(pack_defaults(packs.values()))
    data = combined(of_pack)
    if isinstance(data.get("start_from"), str):
        # A model's weights suit the way in which it read its posts.
        trained_with = read_about(starting_file(data["start_from"], lang))["recipe"]
        reading = {key: trained_with[key] for key in ("tokenize", "normalize", "score")}
        # A pack that extends the model's own can change its steps' parameters, but not their order.
        place = list(packs).index(trained_with["lang"] if trained_with["lang"] in packs else lang)
        later = _as_defaults(pack_defaults(list(packs.values())[place + 1 :]))
        later["normalize"] = _unordered(later.get("normalize"))
        data = combined(reduce(merged, [of_pack, _as_defaults(_completed(reading)), later]))
    if isinstance(data.get("format"), int) and data["format"] > FORMAT_VERSION:
        raise UsageError(
            f"The recipe has format {data['format']}; this tweetsent reads {FORMAT_VERSION}. Upgrade it."
        )
    if data.setdefault("lang", lang) != lang:
        raise UsageError(
            f"The recipe is for '{data['lang']}', not '{lang}'. Change --lang, or remove its 'lang' key."
        )
    data["normalize"] = _ordered(data.get("normalize", {}), data.pop(STEP_DEFAULTS, {}))
    data |= {key: with_leaves(data[key], class_name) for key in data.keys() & {"classes"}}
    declared = read_mapping(_find(BASE, packs[lang])).keys() - {"extends", *field_hints(Recipe)}
    recipe = build_fields(Recipe, data, "", others=declared)
    recipe.sections = {key: data.get(key) for key in sorted(declared)}
    recipe.check_label_set()
    if codebook := recipe.codebook:  # its examples are often real posts, and are saved and sent
        codebook.examples = {name: list(map(masked, posts)) for name, posts in codebook.examples.items()}
    recipe.word_files = list(
        dict.fromkeys([*recipe.word_files, *(str(Path(f).resolve()) for f in word_files)])
    )
    return recipe


def pack_defaults(folders: Iterable[Path]) -> dict[str, Any]:
    """The recipe keys of these packs, each on top of the one before."""
    return reduce(merged, (with_absolute_files(read_settings(each).recipe, each) for each in folders), {})


def recipe_language(source: RecipeSource, lang: str) -> str:
    """`lang`, or for `auto` the language that the recipe says it is for, as a saved one does."""
    if lang != AUTO:
        return lang
    layers = _layers(source, ANY_LANGUAGE, {}, Path.cwd(), [])
    return next((str(layer["lang"]) for layer in reversed(layers) if "lang" in layer), AUTO)


def _layers(
    source: RecipeSource, lang: str, defaults: dict[str, Any], folder: Path, seen: list[Path]
) -> list[dict[str, Any]]:
    """From the most general to the recipe itself: the base, `defaults`, what it extends."""
    if isinstance(source, Mapping):
        data = copy.deepcopy(with_instances_described(dict(source)))
    else:
        file = _find(source, folder)
        if file in seen:
            raise UsageError(
                f"Recipes extend each other in a circle: {' → '.join(f.name for f in [*seen, file])}."
            )
        data, folder, seen = read_mapping(file), file.parent, [*seen, file]
    if data.keys() >= RESOLVED_KEYS:
        # A recipe that was resolved before there were choosers has no `choose`, and used `margin`.
        data = {"choose": {"name": "margin"}} | _completed(data)
    substitute = data.pop("without_shipped_model", None)
    if substitute and not nearest_model(lang):
        if not isinstance(substitute, dict):
            return _layers(str(substitute), lang, defaults, folder, seen)
        data = merged(data, substitute)
    parent = data.pop("extends", BASE)
    if not isinstance(parent, str | None):
        raise UsageError(f"extends: must be one recipe's name or file, not {parent!r}.")
    below = _layers(parent, lang, defaults, folder, seen) if parent else []
    if parent == BASE:
        below.append(defaults)
    return [*below, with_absolute_files(data, folder)]


def _completed(resolved: dict[str, Any]) -> Any:
    """With the former default of each parameter that it lacks."""
    # A section, such as `monitor`, holds a strategy under the name of its kind.
    kinds = {kind: kind for kind in registry().kinds() if kind not in DATA_KINDS}
    return with_former_defaults(resolved, kinds | field_kinds(Recipe))


def _find(source: str | Path, folder: Path) -> Path:
    if isinstance(source, Path) or Path(source).suffix.lower() in (".yaml", ".yml") or "/" in source:
        return (folder / source).resolve()
    return registry().path("recipe", source)


def _as_defaults(data: dict[str, Any]) -> dict[str, Any]:
    """Sets the normalizers' parameters aside, so that they don't switch on a step that is left out."""
    steps = data.get("normalize")
    if not isinstance(steps, dict):
        return data
    params = {name: value for name, value in steps.items() if isinstance(value, dict)}
    return data | {"normalize": {k: v for k, v in steps.items() if k not in params}, STEP_DEFAULTS: params}


def _unordered(steps: Any) -> dict[str, Any]:
    return {key: value for key, value in steps.items() if key != "order"} if isinstance(steps, dict) else {}


def _ordered(normalize: Any, defaults: dict[str, Any]) -> Any:
    """The steps in `order`, then any others that the recipe mentions, with their parameters."""
    if isinstance(normalize, list):
        normalize = {"order": normalize}
    if not isinstance(normalize, dict):
        return normalize
    steps = dict(normalize)
    order = steps.pop("order", [])
    if not (isinstance(order, list) and all(isinstance(name, str) for name in order)):
        raise UsageError(f"normalize.order: must be a list of normalizers' names, not {order!r}.")
    for name in (name for name, params in steps.items() if params is False and name not in order):
        build(Normalizer, name, f"normalize.{name}")  # a misspelt switch would do nothing
    chosen = dict.fromkeys(order) | steps
    return {name: merged(defaults.get(name), {} if p in (None, True) else p) for name, p in chosen.items()}
