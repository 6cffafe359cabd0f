"""Builds each system's learner, and trains and runs it in a worker."""

import copy
import hashlib
import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.bench.datasets import Dataset, PostSet
from tweetsent_core.bench.provenance import digest, file_digest
from tweetsent_core.bench.spec import DataSpec, Spec, SystemSpec
from tweetsent_core.errors import InputError, PluginError, TweetsentError, UsageError
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.roles import unused_name
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.learning.bootstrapping import bootstrap_texts
from tweetsent_core.learning.training import train_recipe
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model_choice import load_model, shipped_model
from tweetsent_core.packs.folder import SHIPPED, SHIPPED_MODEL, pack_folder
from tweetsent_core.progress import log, showing
from tweetsent_core.recipe import Recipe, load_recipe, starting_model, with_absolute_files
from tweetsent_core.registry import cache_salt
from tweetsent_core.strategy import strategies_in, with_files, without_folders

Source = Literal["labels", "pool", "both", "rules", "model"]


@dataclass(eq=False)
class Learner:
    """One system at one point of its grid."""

    source: Source
    made_from: Recipe | Path
    """A recipe, or the file of a fixed model."""
    files: dict[str, str]
    """The hash of each file that it reads."""
    uses_all_cores: bool

    @property
    def uses_labels(self) -> bool:
        return self.source in ("labels", "both")

    @property
    def uses_pool(self) -> bool:
        return self.source in ("pool", "both")

    @property
    def has_prior_training(self) -> bool:
        """Whether it may have learned from posts that the experiment can't see."""
        return not isinstance(self.made_from, Recipe) or bool(self.made_from.start_from or self.files)

    @cached_property
    def description(self) -> dict[str, Any]:
        """For results, which get shared: it names files without their folders."""
        files: dict[str, str] = {}
        for file, sha256 in self.files.items():
            files[unused_name(Path(file).name, set(files))] = sha256
        return {"learned_from": self.source, "recipe": without_folders(self._resolved), "files": files}

    @cached_property
    def _resolved(self) -> dict[str, Any] | None:
        return self.made_from.resolved() if isinstance(self.made_from, Recipe) else None

    @cached_property
    def digest(self) -> str:
        salt = cache_salt(vars(self.made_from)) if isinstance(self.made_from, Recipe) else ""
        return digest({"learned_from": self.source, "recipe": self._resolved, "files": self.files}) + salt


def make_learner(spec: Spec, system: SystemSpec, data: Dataset, settings: Mapping[str, Any]) -> Learner:
    """`settings` are overrides of the system's recipe, in the order in which they apply."""
    if system.model is not None:
        return _fixed(system.model, spec.folder, data.spec)
    name = str(system.recipe)
    overrides: dict[str, Any] = {} if tuple(data.spec.classes) == LABELS else {"classes": data.spec.classes}
    for key, value in settings.items():
        last = key.rpartition(".")[2]
        overrides[key] = with_absolute_files({last: value}, spec.data_folder)[last]
    is_file = Path(name).suffix.lower() in (".yaml", ".yml") or "/" in name
    recipe = load_recipe(spec.folder / name if is_file else name, data.spec.lang, overrides)
    _check_classes(recipe.label_set, data.spec, may_differ=False)
    files = _file_digests(recipe)
    uses_all_cores = any(step.uses_all_cores for step in strategies_in(vars(recipe)))
    starting_model(recipe)  # refuses an unsuitable one now
    return Learner(_source(recipe, system, data), recipe, files, uses_all_cores)


def _fixed(name: str, folder: Path, data: DataSpec) -> Learner:
    lang = data.lang
    file = pack_folder(lang) / SHIPPED_MODEL if name == SHIPPED else (folder / name).resolve()
    if file.is_dir():
        file /= SHIPPED_MODEL
    model = shipped_model(lang) if name == SHIPPED else load_model(file)
    _check_classes(model.label_set, data, may_differ=True)
    if model.lang != lang:
        raise UsageError(f"The model is for '{model.lang}', and the data is in '{lang}'.")
    return Learner("model", file, {str(file): file_digest(file)}, model.uses_all_cores)


def _check_classes(labels: LabelSet, data: DataSpec, may_differ: bool) -> None:
    """A fixed model may have more classes than the data. A recipe needs the same ones, in their order."""
    if not (labels == data.label_set or (may_differ and set(labels) >= set(data.label_set))):
        raise UsageError(
            f"Its classes are {', '.join(labels)}, and the data set's are {', '.join(data.classes)}."
        )


def _source(recipe: Recipe, system: SystemSpec, data: Dataset) -> Source:
    if recipe.classify is None:
        if system.learn_from:
            raise UsageError("learn_from: this recipe has no 'classify' step, so it learns nothing.")
        return "rules"
    recipe.check_trainable()
    can_bootstrap = recipe.seed is not None
    if system.learn_from is None and can_bootstrap and data.spec.pool and data.spec.train:
        raise UsageError(
            "learn_from: the recipe can learn from the labelled posts or from the pool. "
            "Say which: labels, pool or both."
        )
    source = system.learn_from or ("pool" if can_bootstrap and data.spec.pool else "labels")
    if source != "pool" and len(set(data.train.labels.tolist())) < 2:
        instead = ", or a 'pool'" if can_bootstrap and not system.learn_from else ""
        raise UsageError(f"It needs 'train' files with posts of at least two classes{instead}.")
    if source != "labels" and not len(data.pool):
        raise UsageError("learn_from: the data set has no posts in its 'pool'.")
    if source == "pool" and not can_bootstrap:
        raise UsageError("learn_from: the recipe has no 'seed' step, so it needs labels.")
    if source == "both" and recipe.expand is None:
        raise UsageError("learn_from: the recipe has no 'expand' step, so it can't add a pool to labels.")
    return source


def _file_digests(recipe: Recipe) -> dict[str, str]:
    digests = {}

    def add(key: str, name: str) -> str:
        if (key, name) != ("start_from", SHIPPED):
            if not Path(name).exists():
                raise InputError(f"{key}: there is no file {name}.")
            digests[str(Path(name))] = file_digest(Path(name))
        return name

    with_files(recipe.resolved(), add)
    return digests


@dataclass(eq=False)
class Fit:
    """A learner, the rows that it may learn from, and the posts that it then labels."""

    title: str
    learner: Learner
    data: Dataset
    train_rows: Ints
    pool_rows: Ints
    held_out: Ints | None
    """The rows of the training files to label. None labels the test files."""

    @cached_property
    def key(self) -> str:
        """The same for fits that must give the same answers, whichever study asks for them."""
        data = self.data
        scored = data.all_tests.digest if self.held_out is None else _part(data.train, self.held_out)
        seen = [_part(data.train, self.train_rows), _part(data.pool, self.pool_rows)]
        return digest([self.learner.digest, data.pack, data.spec.label_set, seen, scored])

    def task(self, file: Path) -> "Task":
        data = self.data
        scored = data.all_tests if self.held_out is None else data.train.take(self.held_out)
        train, pool = data.train.take(self.train_rows), data.pool.take(self.pool_rows)
        return Task(self.learner, train, pool, scored.texts, data.spec.label_set, file)


class Task(NamedTuple):
    """What a worker gets. The labels of the posts to score stay behind."""

    learner: Learner
    train: PostSet
    pool: PostSet
    texts: list[str]
    label_set: LabelSet
    file: Path


class Answers(NamedTuple):
    probabilities: Floats
    trained_on: int
    warnings: list[str]


def run_task(_: None, task: Task) -> TweetsentError | None:
    """The worker saves its own answers, so that they outlive an interruption. An error is handed back."""
    try:
        with showing(None), _collected_warnings() as warned:
            model = _model(task)
            # A fixed model may have the classes in another order, and more of them.
            columns = [model.label_set.index(label) for label in task.label_set]
            probabilities = model.predict(task.texts).probabilities[:, columns]
        if not np.isfinite(probabilities).all():
            raise PluginError("The model gave probabilities that are not numbers.")
        is_new = task.learner.source != "model"
        posts = sum(model.about["posts"].values()) if isinstance(model, TrainedModel) and is_new else 0
        with atomic_file(task.file) as draft, draft.open("wb") as file:
            np.savez(file, probabilities=probabilities, trained_on=posts, warnings=np.array(warned, str))
    except TweetsentError as error:
        return error
    return None


def _model(task: Task) -> Model:
    # A copy, so that no fit inherits another's caches.
    recipe = copy.deepcopy(task.learner.made_from)
    if isinstance(recipe, Path):
        return load_model(recipe)
    if task.learner.uses_labels:
        return train_recipe(
            recipe, task.train.texts, task.train.labels, task.pool.texts, task.pool.authors, jobs=1
        )
    if task.learner.uses_pool:
        return bootstrap_texts(recipe, task.pool.texts, task.pool.authors, jobs=1).model
    return Model(recipe.analyzer)


def _part(posts: PostSet, rows: Ints) -> list[str]:
    return [posts.digest, hashlib.sha256(rows.astype("<i8").tobytes()).hexdigest()] if len(rows) else []


@contextmanager
def _collected_warnings() -> Iterator[list[str]]:
    """A fit's warnings go into the report, and its other notices nowhere."""
    found: list[str] = []

    def collect(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            found.append(record.getMessage())
        return False

    log.addFilter(collect)
    try:
        with warnings.catch_warnings(record=True) as raised:
            yield found
        found += [str(warning.message) for warning in raised]
    finally:
        log.removeFilter(collect)
