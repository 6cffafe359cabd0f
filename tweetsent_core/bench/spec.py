"""What an experiment file may say, and the checks that need no data."""

import itertools
import json
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from tweetsent_core.errors import TweetsentError, UsageError, choices
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.labels import LABELS, LabelSet, class_name
from tweetsent_core.model.metrics import Metric
from tweetsent_core.packs.folder import RESOURCES
from tweetsent_core.params import build, build_fields, field_hints
from tweetsent_core.strategy import Positive, Range, with_leaves

ExperimentSource = str | Path | Mapping[str, Any]
SHIPPED_FOLDER = RESOURCES / "experiments"
# Resampling counts every pair of a label and a prediction.
MOST_CLASSES = 40
MOST_COMBINATIONS = 1_000


@dataclass(kw_only=True)
class DataSpec:
    lang: str
    train: list[str] = field(default_factory=list)
    pool: list[str] = field(default_factory=list)
    test: dict[str, str] = field(default_factory=dict)
    classes: list[str] = field(default_factory=lambda: list(LABELS))
    overlap: Literal["keep", "drop"] = "keep"
    repeated_rows: Literal["merge", "keep"] = "merge"
    labels: dict[str, str] = field(default_factory=dict)
    text_column: str | None = None
    label_column: str | None = None
    author_column: str | None = None
    format: str | None = None
    encoding: str | None = None

    @property
    def label_set(self) -> LabelSet:
        return LabelSet.of(self.classes)


@dataclass(kw_only=True)
class SystemSpec:
    recipe: str | None = None
    model: str | None = None
    set: dict[str, Any] = field(default_factory=dict)
    learn_from: Literal["labels", "pool", "both"] | None = None
    grid: dict[str, list[Any]] = field(default_factory=dict)
    tune_on: Metric | None = None
    checkpoint: str | None = None
    predictions: dict[str, str] = field(default_factory=dict)
    """Files by the name of a test set or a data set. The one under "" is for all."""
    column: str | None = None
    labels: dict[str, str] = field(default_factory=dict)


@dataclass(kw_only=True)
class StudySpec:
    kind: Literal["compare", "ablation", "curve"] = "compare"
    description: str = ""
    systems: list[str] = field(default_factory=list)
    data: list[str] = field(default_factory=list)
    metrics: list[Metric] = field(default_factory=list)
    repeats: Annotated[int, Range(1, 100)] = 1
    baseline: str | None = None
    features: list[str] = field(default_factory=list)
    over: Literal["labels", "pool"] | None = None
    sizes: list[Positive] = field(default_factory=list)


@dataclass(kw_only=True)
class ExperimentSettings:
    title: str
    description: str = ""
    seed: Annotated[int, Range(0, 2**31)] = 0
    metrics: list[Metric] = field(default_factory=lambda: ["macro_f1", "accuracy"])
    folds: Annotated[int, Range(2, 100)] = 5
    confidence: Annotated[float, Range(0.5, 0.999)] = 0.95
    resamples: Annotated[int, Range(1_000, 1_000_000)] = 10_000


@dataclass
class Spec:
    """A checked file, in which every study names its systems, data and metrics."""

    settings: ExperimentSettings
    data: dict[str, DataSpec]
    systems: dict[str, SystemSpec]
    studies: dict[str, StudySpec]
    file: Path | None
    folder: Path
    """Where recipe and model files are."""
    data_folder: Path


_KEYS_OF_KIND = {"baseline": "compare", "features": "ablation", "over": "curve", "sizes": "curve"}
_KEYS_OF_SYSTEM = {
    "model": (),
    "checkpoint": ("labels",),
    "predictions": ("labels", "column"),
    "recipe": ("set", "learn_from", "grid", "tune_on"),
}


def load_spec(source: ExperimentSource, data_folder: str | Path | None, only: Sequence[str] = ()) -> Spec:
    """`only` names the studies to keep; all of them if it is empty."""
    if isinstance(source, Mapping):
        file, folder, written = None, Path.cwd(), dict(source)
    else:
        file = _find(source, data_folder is not None)
        folder, written = file.parent, read_mapping(file)
    if data_folder is not None and not Path(data_folder).is_dir():
        raise UsageError(f"--data: there is no folder {data_folder}.")
    defaults = {"title": file.stem if file else "experiment", "studies": {"comparison": {}}}
    written, sections = defaults | _as_yaml(written), ("data", "systems", "studies")
    settings = build_fields(ExperimentSettings, written, "", sections)
    data, systems, studies = (build(dict[str, Any], written.get(key, {}), key) for key in sections)
    for key, entries in zip(("metrics", *sections), (settings.metrics, data, systems, studies), strict=True):
        if not entries:
            raise UsageError(f"{key}: must have at least one entry.")
    _check_distinct(settings.metrics, "metrics")
    data = {name: _data(entry, f"data.{name}") for name, entry in data.items()}
    families = {name: _family(name, entry, f"systems.{name}") for name, entry in systems.items()}
    _check_distinct([name for family in families.values() for name in family], "systems")
    systems = {name: system for family in families.values() for name, system in family.items()}
    everything = StudySpec(systems=list(systems), data=list(data), metrics=settings.metrics)
    studies = {
        name: _study(entry, everything, families, f"studies.{name}") for name, entry in studies.items()
    }
    _check_names(only, studies, "--study")
    studies = {name: study for name, study in studies.items() if name in only or not only}
    return Spec(settings, data, systems, studies, file, folder, Path(data_folder or folder).resolve())


@contextmanager
def at_key(path: str, reworded: Callable[[str], str] = str) -> Iterator[None]:
    """Starts an error's message with the place in the experiment file that caused it."""
    try:
        yield
    except TweetsentError as error:
        raise type(error)(f"{path}: {reworded(str(error))}") from None


def _find(source: str | Path, has_data_folder: bool) -> Path:
    if isinstance(source, Path) or Path(source).suffix or "/" in source:
        return Path(source).absolute()
    shipped = [file.stem for file in SHIPPED_FOLDER.glob("*.yaml")]
    if source not in shipped:
        raise UsageError(f"There is no experiment named '{source}'. {choices(source, shipped)}")
    file = SHIPPED_FOLDER / f"{source}.yaml"
    if not has_data_folder:
        raise UsageError(
            f"'{source}' comes with no data. Give --data FOLDER, with the files named in {file}."
        )
    return file


def _data(entry: Any, path: str) -> DataSpec:
    if isinstance(entry, dict):
        entry |= {key: [entry[key]] for key in ("train", "pool", "test") if isinstance(entry.get(key), str)}
        entry |= {key: with_leaves(entry[key], class_name) for key in entry.keys() & {"classes", "labels"}}
        entry |= _with_commas(entry, "label_column")
        if isinstance(entry.get("test"), list):
            tests = build(list[str], entry["test"], f"{path}.test")
            names = [Path(test.removesuffix(".gz")).stem for test in tests]
            if len(set(names)) < len(names):
                raise UsageError(f"{path}.test: two files have one name. Write {{name: file, other: file}}.")
            entry["test"] = dict(zip(names, tests, strict=True))
    data = build_fields(DataSpec, entry, path)
    if not (data.test or data.train):
        raise UsageError(f"{path}: needs 'test' files, or 'train' files to cross-validate on.")
    if not 2 <= len(set(data.classes)) <= MOST_CLASSES:
        raise UsageError(f"{path}.classes: must list at least two classes, and at most {MOST_CLASSES}.")
    with at_key(path):
        data.classes = [label for label in data.label_set if label in data.classes]
    return data


def _with_commas(entry: dict[str, Any], key: str) -> dict[str, str]:
    return {key: ",".join(map(str, entry[key]))} if isinstance(entry.get(key), list) else {}


def _as_yaml(value: Any) -> Any:
    """A copy in the types that a file gives. Python callers may use paths, tuples and numbers as keys."""
    if isinstance(value, Mapping):
        return {str(key): _as_yaml(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_yaml(item) for item in value]
    return str(value) if isinstance(value, Path) else value


def combinations(choices: Mapping[str, Collection[Any]], path: str) -> Iterator[dict[str, Any]]:
    for key in (key for key, values in choices.items() if not values):
        raise UsageError(f"{path}.{key}: must list at least one value.")
    if (points := math.prod(map(len, choices.values()))) > MOST_COMBINATIONS:
        raise UsageError(f"{path}: has {points:,} points; the limit is {MOST_COMBINATIONS:,}.")
    return (dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values()))


def shown(value: Any) -> str:
    """Results get shared, so an absolute path loses its folder. A relative one's may tell settings apart."""
    value = with_leaves(value, lambda v: Path(v).name if isinstance(v, str) and Path(v).is_absolute() else v)
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _family(name: str, entry: Any, path: str) -> dict[str, SystemSpec]:
    """A system for each combination of the choices under `each`."""
    entry = {"recipe": entry} if isinstance(entry, str) else {} if entry is None else entry
    entry, named = build(dict[str, Any], entry, path), dict[str, dict[str, Any]]()
    for key, values in build(dict[str, Any], entry.pop("each", {}), f"{path}.each").items():
        if not isinstance(values, dict):
            values = build(list[Any], values, f"{path}.each.{key}")
            names = [shown(v) if isinstance(v, str) else f"{key}={shown(v)}" for v in values]
            _check_distinct(names, f"{path}.each.{key}")
            values = dict(zip(names, values, strict=True))
        named[key] = values
    family = {}
    for point in combinations(named, f"{path}.each"):
        chosen = {key: named[key][choice] for key, choice in point.items()}
        own = {key: chosen.pop(key) for key in field_hints(SystemSpec) if key in chosen}
        system = _system(name, entry | own, path, chosen)
        family[f"{name}: {' + '.join(point.values())}" if point else name] = system
    return family


def _system(name: str, entry: dict[str, Any], path: str, chosen: dict[str, Any]) -> SystemSpec:
    if isinstance(entry.get("predictions"), str):
        entry["predictions"] = {"": entry["predictions"]}
    entry["labels"] = with_leaves(entry.get("labels", {}), class_name)
    system = build_fields(SystemSpec, entry | _with_commas(entry, "column"), path)
    system.set |= chosen
    kind = next((key for key in _KEYS_OF_SYSTEM if getattr(system, key)), "recipe")
    for key in (key for key, value in vars(system).items() if value):
        if key not in (kind, *_KEYS_OF_SYSTEM[kind]):
            raise UsageError(f"{path}.{key}: a system with '{kind}' doesn't take this key.")
    if kind == "recipe":
        system.recipe = system.recipe or name
    if system.tune_on and not system.grid:
        raise UsageError(f"{path}.tune_on: there is no 'grid' to tune.")
    for key in system.grid.keys() & system.set.keys():
        raise UsageError(f"{path}.grid.{key}: 'set' or 'each' fixes this key too. Remove one of them.")
    return system


def _study(
    entry: Any, everything: StudySpec, families: Mapping[str, Collection[str]], path: str
) -> StudySpec:
    study = build_fields(StudySpec, {} if entry is None else entry, path)
    study.systems = [system for name in study.systems for system in families.get(name, [name])]
    for key, kind in _KEYS_OF_KIND.items():
        if getattr(study, key) and study.kind != kind:
            raise UsageError(f"{path}.{key}: only a study with 'kind: {kind}' takes this key.")
    for key in ("systems", "data", "metrics", "features", "sizes"):
        _check_distinct(getattr(study, key), f"{path}.{key}")
    _check_names(study.systems, everything.systems, f"{path}.systems")
    _check_names(study.data, everything.data, f"{path}.data")
    study.systems = study.systems or everything.systems
    study.data = study.data or everything.data
    study.metrics = study.metrics or everything.metrics
    if study.kind == "compare":
        study.baseline = study.baseline or study.systems[0]
        _check_names([study.baseline], study.systems, f"{path}.baseline")
    if study.kind == "curve":
        study.over, study.sizes = study.over or "labels", sorted(study.sizes)
        if not study.sizes or any(size > 1 and size % 1 for size in study.sizes):
            raise UsageError(
                f"{path}.sizes: must list numbers of posts, such as [100, 1000], or shares, such as [0.1, 1]."
            )
    return study


def _check_names(names: Sequence[str], known: Collection[str], path: str) -> None:
    for name in names:
        if name not in known:
            raise UsageError(f"{path}: there is no '{name}'. {choices(name, known)}")


def _check_distinct(values: Sequence[object], path: str) -> None:
    for place, value in enumerate(values):
        if value in values[:place]:
            raise UsageError(f"{path}: lists {value} twice.")
