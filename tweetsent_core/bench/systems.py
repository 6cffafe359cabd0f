"""Turns a system of an experiment file into a learner: a checked recipe or model, ready to be fitted."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from tweetsent_core.annotation.label_column import taught_in_test
from tweetsent_core.bench.datasets import Dataset, PostSet
from tweetsent_core.bench.provenance import digest, file_digest
from tweetsent_core.bench.spec import DataSpec, Spec, SystemSpec
from tweetsent_core.errors import InputError, TweetsentError, UsageError
from tweetsent_core.io.roles import unused_name
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.learning.bootstrapping import bootstrap_texts
from tweetsent_core.learning.training import train_recipe
from tweetsent_core.model.model import Model
from tweetsent_core.model_choice import load_model, shipped_model
from tweetsent_core.packs.folder import SHIPPED, SHIPPED_MODEL, shipped_file
from tweetsent_core.recipe import Recipe, load_recipe, starting_model, with_absolute_files
from tweetsent_core.registry import cache_salt
from tweetsent_core.strategy import strategies_in, with_files, without_folders

Source = Literal["labels", "pool", "both", "rules", "model", "checkpoint", "predictions"]


@dataclass(eq=False)
class Learner:
    """One system at one point of its grid."""

    source: Source
    recipe: Recipe | None
    """None for a fixed model, which is the only one of its `files`."""
    files: dict[str, str]
    """The hash of each file that it reads."""
    uses_all_cores: bool
    failure: str = field(default="", kw_only=True)
    """Why it can't be used, if that is known beforehand."""
    taught: set[str] = field(default_factory=set, kw_only=True)

    @property
    def uses_labels(self) -> bool:
        return self.source in ("labels", "both")

    @property
    def uses_pool(self) -> bool:
        return self.source in ("pool", "both")

    @property
    def has_prior_training(self) -> bool:
        """Whether it may have learned from posts that the experiment can't see."""
        return bool(self.files or not self.recipe or self.recipe.start_from)

    @cached_property
    def description(self) -> dict[str, Any]:
        """For results, which get shared: it names files without their folders."""
        files: dict[str, str] = {}
        for file, sha256 in self.files.items():
            files[unused_name(Path(file).name, set(files))] = sha256
        recipe = self.recipe and without_folders(self.recipe.resolved())
        return {"learned_from": self.source, "recipe": recipe, "files": files}

    @cached_property
    def digest(self) -> str:
        steps = self.recipe and [self.recipe.resolved(), cache_salt(vars(self.recipe))]
        return digest([self.source, steps, self.files])

    def with_taught(self, model: Model | None, data: Dataset) -> "Learner":
        """Notes the test posts that its fixed or starting model learned from. Too many are a failure."""
        try:
            tests = data.scored.values()
            self.taught = {text for own in tests if model for text in taught_in_test([model], own.texts)}
        except InputError as error:
            self.failure = str(error)
        return self

    def learn(self, train: PostSet, pool: PostSet) -> tuple[Model, int]:
        """A model, and the number of posts that its classifier learned from here."""
        # A copy, so that no fit inherits another's caches.
        recipe = copy.deepcopy(self.recipe)
        if recipe is None:
            (file,) = self.files
            return load_model(Path(file)), 0
        if self.uses_labels:
            posts = train.texts, train.labels, pool.texts, pool.authors
            model = train_recipe(recipe, *posts, 1, train.soft_labels, pool.columns)
        elif self.uses_pool:
            model = bootstrap_texts(recipe, pool.texts, pool.authors, jobs=1, columns=pool.columns).model
        else:
            return Model(recipe.analyzer), 0
        return model, sum(model.about["posts"].values())


def cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, TweetsentError) else f"{type(error).__name__}: {error}"


def make_learner(spec: Spec, system: SystemSpec, data: Dataset, settings: Mapping[str, Any]) -> Learner:
    """`settings` are overrides of the system's recipe, in the order in which they apply."""
    if system.model is not None:
        return _fixed(system.model, spec.folder, data)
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
    learner = Learner(_source(recipe, system, data), recipe, files, uses_all_cores)
    return learner.with_taught(starting_model(recipe), data)


def _fixed(name: str, folder: Path, data: Dataset) -> Learner:
    lang = data.spec.lang
    file = shipped_file(lang) if name == SHIPPED else (folder / name).resolve()
    if file.is_dir():
        file /= SHIPPED_MODEL
    model = shipped_model(lang) if name == SHIPPED else load_model(file)
    _check_classes(model.label_set, data.spec, may_differ=True)
    if model.lang != lang:
        raise UsageError(f"The model is for '{model.lang}', and the data is in '{lang}'.")
    learner = Learner("model", None, {str(file): file_digest(file)}, model.uses_all_cores)
    return learner.with_taught(model, data)


def _check_classes(labels: LabelSet, data: DataSpec, may_differ: bool) -> None:
    """A fixed model may have more classes than the data. A recipe needs the same ones, in their order."""
    if labels.several:
        raise UsageError("An experiment can't measure several classes to a post. Use train and evaluate.")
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
