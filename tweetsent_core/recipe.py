"""Recipes: YAML that picks and configures every step. docs/recipes.md lists the keys."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, TypeVar

from tweetsent_core.errors import UsageError
from tweetsent_core.io.yaml_file import parse_yaml, read_mapping
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.language import Language
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.features import Feature
from tweetsent_core.model.file import read_about
from tweetsent_core.model.seeding import Expander, Seeder
from tweetsent_core.packs.folder import (
    SHIPPED,
    SHIPPED_MODEL,
    load_tables,
    pack_folder,
    read_settings,
    shipped_file,
)
from tweetsent_core.packs.own_words import read_own_words, with_own_words
from tweetsent_core.params import build, build_fields, describe, field_hints
from tweetsent_core.registry import registry
from tweetsent_core.strategy import Count, Positive, Seed, Share, names_files, seen_from, strategies_in
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.scoring import Scorer
from tweetsent_core.text.tokens import Normalizer, Tokenizer

FORMAT_VERSION = 1
BASE = "base"
STEP_DEFAULTS = "normalizer defaults"
T = TypeVar("T")
Overrides = Mapping[str, Any] | Iterable[str | tuple[str, Any]]
RecipeSource = str | Path | Mapping[str, Any]


@dataclass(kw_only=True)
class Recipe:
    """Every step as an unfitted strategy, for one language."""

    format: int = FORMAT_VERSION
    description: str = ""
    lang: str
    random_seed: Seed = 0
    word_files: list[str] = field(default_factory=list)

    tokenize: Tokenizer
    normalize: dict[str, Normalizer]
    score: Scorer

    classes: list[str] = field(default_factory=lambda: list(LABELS))
    trust: dict[str, Seeder] = field(default_factory=dict)
    seed: Seeder | None = None
    seed_share: Share = 1.0
    expand: Expander | None = None
    most_posts: Count = 200_000
    label_weight: Positive = 1.0
    pool_weight: Positive | None = None

    start_from: str | None = None
    features: dict[str, Feature] = field(default_factory=dict)
    classify: Classifier | None = None

    sections: dict[str, Any] = field(default_factory=dict, init=False)
    """The data under each key that base.yaml has beyond those above. Whoever uses one builds it."""

    def section(self, key: str, shape: type[T]) -> T | None:
        """Checked against the dataclass `shape`. None if the recipe leaves it out."""
        return None if self.sections[key] is None else build_fields(shape, self.sections[key], key)

    @cached_property
    def analyzer(self) -> Analyzer:
        tables = load_tables(pack_folder(self.lang), self.lang)
        if self.word_files:
            tables = with_own_words(tables, read_own_words(self.word_files))
        return Analyzer(Language(tables), self.tokenize, self.normalize, self.score)

    @property
    def label_set(self) -> LabelSet:
        return LabelSet.of(self.classes)

    def check_label_set(self) -> None:
        if self.label_set.is_sentiment:
            return
        only = f"only for {', '.join(LABELS)}; not for the classes {', '.join(self.classes)}"
        if self.classify is None:
            raise UsageError(f"classes: a recipe with no 'classify' step is {only}.")
        for key, step in vars(self).items():
            for unfit in (strategy for strategy in strategies_in(step) if strategy.sentiment_only):
                raise UsageError(f"{key}: '{registry().name_of(unfit)}' is {only}. Choose another.")

    @property
    def uses_labels(self) -> bool:
        seeders = [*self.trust.values(), *(self.seed.members() if self.seed else ())]
        return any(seeder.reads_labels for seeder in seeders)

    def check_trainable(self) -> Classifier:
        if len(set(self.classes)) < 2:
            raise UsageError("classes: a model needs at least two.")
        if self.classify is None:
            raise UsageError(
                "This recipe learns nothing: it has no 'classify' step. Use it with predict --model, "
                "or choose another recipe."
            )
        if not (self.features or self.classify.reads_batch or self.start_from):
            raise UsageError("features: the classifier needs at least one feature.")
        return self.classify

    def resolved(self) -> dict[str, Any]:
        """Every key with its value: a recipe that gives this one again whatever the defaults become."""
        data: dict[str, Any] = describe(self)
        data["normalize"] = {"order": list(self.normalize), **data["normalize"]}
        sections: dict[str, Any] = data.pop("sections")
        return {"extends": None} | data | sections

    def to_yaml(self, folder: Path | None = None) -> str:
        """Files are named as seen from `folder`, where the recipe is to be saved."""
        return as_yaml(self.resolved(), folder)


def as_yaml(data: dict[str, Any], folder: Path | None = None) -> str:
    import yaml

    shown = data if folder is None else seen_from(folder, data)
    return yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, default_flow_style=None)


def load_recipe(
    source: RecipeSource, lang: str, overrides: Overrides = (), word_files: Iterable[str | Path] = ()
) -> Recipe:
    """`source` is a built-in name, a YAML file or a mapping. `overrides` are `key=value` or a mapping."""
    pairs = override_pairs(overrides)

    def combined(defaults: dict[str, Any]) -> dict[str, Any]:
        data: dict[str, Any] = reduce(_merged, _layers(source, lang, defaults, Path.cwd(), []), {})
        for key, value in pairs:
            keys = key.split(".")
            data = _set(data, keys, with_absolute_files({keys[-1]: value}, Path.cwd())[keys[-1]], key)
        return data

    pack = pack_folder(lang)
    of_pack = _as_defaults(with_absolute_files(read_settings(pack).recipe, pack))
    data = combined(of_pack)
    if isinstance(data.get("start_from"), str):
        # A model's weights suit the way in which it read its posts.
        trained_with = read_about(starting_file(data["start_from"], lang))["recipe"]
        reading = _as_defaults({key: trained_with[key] for key in ("tokenize", "normalize", "score")})
        data = combined(_merged(of_pack, reading))
    if isinstance(data.get("format"), int) and data["format"] > FORMAT_VERSION:
        raise UsageError(
            f"The recipe has format {data['format']}; this tweetsent reads {FORMAT_VERSION}. Upgrade it."
        )
    if data.setdefault("lang", lang) != lang:
        raise UsageError(
            f"The recipe is for '{data['lang']}', not '{lang}'. Change --lang, or remove its 'lang' key."
        )
    data["normalize"] = _ordered(data.get("normalize", {}), data.pop(STEP_DEFAULTS, {}))
    declared = read_mapping(_find(BASE, pack)).keys() - {"extends", *field_hints(Recipe)}
    recipe = build_fields(Recipe, data, "", others=declared)
    recipe.sections = {key: data.get(key) for key in sorted(declared)}
    recipe.check_label_set()
    recipe.word_files = list(
        dict.fromkeys([*recipe.word_files, *(str(Path(f).resolve()) for f in word_files)])
    )
    return recipe


def starting_file(start_from: str, lang: str) -> Path:
    return shipped_file(lang) if start_from == SHIPPED else Path(start_from)


def _layers(
    source: RecipeSource, lang: str, defaults: dict[str, Any], folder: Path, seen: list[Path]
) -> list[dict[str, Any]]:
    """From the most general to the recipe itself: the base, `defaults`, what it extends."""
    if isinstance(source, Mapping):
        data = copy.deepcopy(dict(source))
    else:
        file = _find(source, folder)
        if file in seen:
            raise UsageError(
                f"Recipes extend each other in a circle: {' → '.join(f.name for f in [*seen, file])}."
            )
        data, folder, seen = read_mapping(file), file.parent, [*seen, file]
    substitute = data.pop("without_shipped_model", None)
    if substitute and not (pack_folder(lang) / SHIPPED_MODEL).exists():
        return _layers(str(substitute), lang, defaults, folder, seen)
    parent = data.pop("extends", BASE)
    if not isinstance(parent, str | None):
        raise UsageError(f"extends: must be one recipe's name or file, not {parent!r}.")
    below = _layers(parent, lang, defaults, folder, seen) if parent else []
    if parent == BASE:
        below.append(defaults)
    return [*below, with_absolute_files(data, folder)]


def _find(source: str | Path, folder: Path) -> Path:
    if isinstance(source, Path) or Path(source).suffix.lower() in (".yaml", ".yml") or "/" in source:
        return (folder / source).resolve()
    return registry().path("recipe", source)


def _merged(below: Any, above: Any) -> Any:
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
    return below | {key: _merged(below.get(key), value) for key, value in above.items()}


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


def _set(node: Any, keys: list[str], value: Any, path: str) -> Any:
    """`node` with the value at the end of `keys` replaced."""
    if not keys:
        return _merged(node, value)
    key, rest = keys[0], keys[1:]
    if not isinstance(node, list):
        inner = _set(node.get(key) if isinstance(node, dict) else None, rest, value, path)
        return _merged(node, {key: inner}) | {key: inner}
    if not (key.isdigit() and int(key) < len(node)):
        raise UsageError(f"{path}: '{key}' must be a place in a list, from 0 to {len(node) - 1}.")
    return [_set(item, rest, value, path) if i == int(key) else item for i, item in enumerate(node)]


def _as_defaults(data: dict[str, Any]) -> dict[str, Any]:
    """Sets the normalizers' parameters aside, so that they don't switch on a step that is left out."""
    steps = data.get("normalize")
    if not isinstance(steps, dict):
        return data
    params = {name: value for name, value in steps.items() if isinstance(value, dict)}
    return data | {"normalize": {k: v for k, v in steps.items() if k not in params}, STEP_DEFAULTS: params}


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
    return {name: _merged(defaults.get(name), {} if p in (None, True) else p) for name, p in chosen.items()}


def with_absolute_files(data: Any, folder: Path, is_file: bool = False) -> Any:
    """Keys named `file` or `files`, or ending so, are relative to the recipe that holds them."""
    if isinstance(data, dict):
        return {
            key: with_absolute_files(
                value,
                folder,
                names_files(key) or (key == "start_from" and str(value).endswith(".tweetsent")),
            )
            for key, value in data.items()
        }
    if isinstance(data, list):
        return [with_absolute_files(item, folder, is_file) for item in data]
    if not (is_file and isinstance(data, str | Path)):
        return data
    return str((Path(data).expanduser() if str(data).startswith("~/") else folder / data).resolve())
