"""Expands studies into fits. A wrong file is refused here at the latest, before anything is trained."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.bench.datasets import Dataset, nested_sample, stratified_folds
from tweetsent_core.bench.fits import Fit
from tweetsent_core.bench.outside import Outside, outside_system
from tweetsent_core.bench.spec import Spec, StudySpec, SystemSpec, at_key, combinations, shown
from tweetsent_core.bench.systems import Learner, make_learner
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.io.roles import unused_name
from tweetsent_core.labels import one_hot
from tweetsent_core.llm.asking import LargeModel, codebook_for, wording
from tweetsent_core.model.metrics import Metric, missing_posts

# The settings of a system's only candidate, where it has no grid.
NO_GRID = ""
Run = tuple[int, int | None]
"""A random seed, and in cross-validation the number of an outer fold."""


@dataclass(eq=False)
class Entry:
    """A line of a study's table."""

    study: str
    data: Dataset
    system: str
    without: str | None
    size: int | None
    tune_on: Metric
    candidates: dict[Run, dict[str, Fit]] = field(default_factory=dict)
    """The fit to make for each point of the grid, by its settings."""
    winners: dict[Run, Fit] = field(default_factory=dict)
    """The candidates that are made and scored. Empty until the grid is searched."""
    failure: str = ""

    def place(self, test: str) -> tuple[str, str, str, str, str | None, int | None]:
        return self.study, self.data.name, test, self.system, self.without, self.size

    @property
    def title(self) -> str:
        without = f" without {self.without}" if self.without else ""
        size = f" with {self.size:,} posts" if self.size else ""
        return f"'{self.system}'{without} on {self.data.name}{size}"


class Plan:
    """Every line of every study, with the fits that it needs."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        used = dict.fromkeys(name for study in spec.studies.values() for name in study.data)
        self._learners = cache(self._grid)
        self._outside = cache(lambda name, data: outside_system(spec, spec.systems[name], data))
        self.data = {name: self._dataset(name) for name in used}
        self.entries = [
            entry
            for name, study in spec.studies.items()
            for data in study.data
            for entry in self._entries(name, study, self.data[data])
        ]
        self.searches = [list(fits.values()) for entry in self.entries for fits in entry.candidates.values()]

    def inputs(self) -> list[Path]:
        """The files that no result may replace, also those of data sets that are not in use."""
        spec = self.spec
        names = [name for own in spec.data.values() for name in (*own.train, *own.pool, *own.test.values())]
        own = {file for fits in self.searches for fit in fits for file in fit.learner.files}
        return [*(spec.data_folder / name for name in names), *map(Path, own), *filter(None, [spec.file])]

    def grid_fits(self) -> Iterator[Fit]:
        return (fold for fits in self.searches for fit in fits for fold in fit.folds)

    def most_fits(self) -> int:
        """An upper bound: a grid's winner may turn out to be a fit that another system makes anyway."""
        finals = {tuple(fit.key for fit in fits) for fits in self.searches}
        return len(finals) + len({fit.key for fit in self.grid_fits()})

    def _dataset(self, name: str) -> Dataset:
        """Posts that taught a model are left out for every system, since the tests are paired."""
        spec, taught, faults = self.spec, set[str](), []
        data = Dataset(name, spec.data[name], spec.data_folder)
        used = {system for study in spec.studies.values() if name in study.data for system in study.systems}
        for system in (n for n, own in spec.systems.items() if n in used and (own.model or own.recipe)):
            try:
                for learner in self._learners(system, data, spec.settings.seed, None).values():
                    taught |= learner.taught
            except UsageError as error:
                faults.append(str(error))
        if faults:
            raise UsageError("\n".join(faults))
        return Dataset(name, data.spec, spec.data_folder, taught) if taught else data

    def _entries(self, name: str, study: StudySpec, data: Dataset) -> Iterator[Entry]:
        for metric, (test, posts) in itertools.product(study.metrics, data.scored.items()):
            if needed := missing_posts(metric, posts.labels, data.spec.label_set):
                raise UsageError(f"studies.{name}.metrics: {metric} needs {needed} in {data.name}, {test}.")
        every_row = np.arange(len(data.train))
        splits: dict[int | None, tuple[Ints, Ints | None]] = {None: (every_row, None)}
        if not data.tests:
            with at_key(f"data.{data.name}.train"):
                splits = dict(enumerate(self._folds(data, every_row), 1))
        sizes: list[int | None] = [None]
        if study.kind == "curve":
            sizes = [*self._sizes(name, study, data, min(len(rows) for rows, _ in splits.values()))]
        for system in study.systems:
            features = self._features(name, study, system, data) if study.kind == "ablation" else []
            tune_on = self.spec.systems[system].tune_on or self.spec.settings.metrics[0]
            for without, size in itertools.product([None, *features], sizes):
                entry = Entry(name, data, system, without, size, tune_on)
                for repeat, (fold, split) in itertools.product(range(study.repeats), splits.items()):
                    random_seed = self.spec.settings.seed + repeat
                    entry.candidates[random_seed, fold] = self._candidates(entry, random_seed, *split)
                yield entry

    def _candidates(
        self, entry: Entry, random_seed: int, train: Ints, held_out: Ints | None
    ) -> dict[str, Fit]:
        data = entry.data
        pool: Ints = np.arange(len(data.pool))
        learners = self._learners(entry.system, data, random_seed, entry.without)
        if entry.size is not None and self.spec.studies[entry.study].over == "pool":
            pool = nested_sample(pool, data.pool.labels, entry.size, random_seed)
        elif entry.size is not None:
            train = nested_sample(train, data.train.labels, entry.size, random_seed)
        folds, unseen_pool = [], pool
        if self.spec.systems[entry.system].grid:
            with at_key(f"systems.{entry.system}.grid, on {data.name}"):
                if not len(train):
                    raise UsageError("A grid is searched on 'train' files, and the data set has none.")
                if needed := missing_posts(entry.tune_on, data.train.labels[train], data.spec.label_set):
                    raise UsageError(f"Tuning on {entry.tune_on} needs {needed} in the 'train' files.")
                folds = self._folds(data, train)
            unseen_pool = pool[~np.isin(data.pool.groups[pool], data.train.groups)]
        fits = {}
        for settings, learner in learners.items():
            title = f"{entry.title}, {settings}" if settings else entry.title
            inner = [Fit(title, learner, data, rows, unseen_pool, held) for rows, held in folds]
            fits[settings] = Fit(title, learner, data, train, pool, held_out, inner)
        return fits

    def _grid(self, name: str, data: Dataset, random_seed: int, without: str | None) -> dict[str, Learner]:
        """A learner for each point of the system's grid, by its settings."""
        system, learners = self.spec.systems[name], dict[str, Learner]()
        if system.checkpoint or system.predictions:
            return {NO_GRID: self._outside(name, data)}
        for point in combinations(system.grid, f"systems.{name}.grid"):
            settings = _without(without, {"random_seed": random_seed} | system.set | point)
            # Two points may be written alike: files of one name in different folders.
            written = ", ".join(f"{key}={shown(value)}" for key, value in point.items())
            with at_key(f"systems.{name}{f' without {without}' if without else ''}, on {data.name}"):
                learners[unused_name(written, set(learners))] = make_learner(
                    self.spec, system, data, settings
                )
        return learners

    def _folds(self, data: Dataset, rows: Ints) -> list[tuple[Ints, Ints]]:
        settings, train, classes = self.spec.settings, data.train, data.spec.label_set
        folds = stratified_folds(rows, train.labels, train.groups, settings.folds, settings.seed, classes)
        return [(taught, held[~train.is_tied[held]]) for taught, held in folds]

    def _features(self, name: str, study: StudySpec, system: str, data: Dataset) -> list[str]:
        """Those to leave out, one at a time."""
        recipe = next(iter(self._learners(system, data, self.spec.settings.seed, None).values())).recipe
        features = list(recipe.features) if recipe and recipe.classify else []
        if len(features) < 2:
            raise UsageError(f"studies.{name}.systems: '{system}' needs two features or more to be ablated.")
        for feature in study.features:
            if feature not in features:
                raise UsageError(
                    f"studies.{name}.features: '{system}' has no '{feature}'. {choices(feature, features)}"
                )
        return study.features or features

    def _sizes(self, name: str, study: StudySpec, data: Dataset, labelled: int) -> list[int]:
        over_pool, random_seed = study.over == "pool", self.spec.settings.seed
        learners = [own for s in study.systems for own in self._learners(s, data, random_seed, None).values()]
        if not any(own.uses_pool if over_pool else own.uses_labels for own in learners):
            raise UsageError(
                f"studies.{name}.over: none of the systems learns from {study.over} in {data.name}."
            )
        most = len(data.pool) if over_pool else labelled
        sizes = sorted({round(size * most if size <= 1 else size) for size in study.sizes})
        fewest = len(data.spec.classes)
        if sizes[0] < fewest or sizes[-1] > most:
            wrong = sizes[0] if sizes[0] < fewest else sizes[-1]
            raise UsageError(
                f"studies.{name}.sizes: {data.name} allows {fewest} to {most:,} posts, not {wrong:,}."
            )
        return sizes


def _without(feature: str | None, settings: dict[str, Any]) -> dict[str, Any]:
    """The settings with a feature switched off. Its own settings go, or they would switch it on again."""
    if feature is None:
        return settings
    off = f"features.{feature}"
    kept = {key: value for key, value in settings.items() if not f"{key}.".startswith(f"{off}.")}
    return kept | {off: False}


class PlanWithReplies(Plan):
    """Adds the large model to every comparison, and asks it once the rest is known to be sound.

    Only the caller can add it: no file has a key for it.
    """

    def __init__(self, spec: Spec, llm: LargeModel) -> None:
        self._llm, self._replies = llm, dict[Dataset, Outside]()
        studies = [study for study in spec.studies.values() if study.kind == "compare"]
        if not studies or llm.name in spec.systems:
            raise UsageError(f"--llm needs a study of the kind 'compare', and no system named {llm.name}.")
        spec.systems[llm.name] = SystemSpec()
        for study in studies:
            study.systems = [*study.systems, llm.name]
        super().__init__(spec)
        self._ask()

    def _grid(self, name: str, data: Dataset, random_seed: int, without: str | None) -> dict[str, Learner]:
        if name != self._llm.name:
            return super()._grid(name, data, random_seed, without)
        return {"": self._replies.setdefault(data, Outside("model", None, {}, True, data.spec.label_set))}

    def _ask(self) -> None:
        texts = {data: [t for posts in data.scored.values() for t in posts.texts] for data in self._replies}
        needed = len({(wording(text), *data.spec.classes) for data in texts for text in texts[data]})
        if needed > self._llm.left:
            raise UsageError(
                f"The experiment scores {needed:,} posts, and {self._llm.left:,} may be sent. "
                "Raise --llm-posts, or use smaller test files."
            )
        self._llm.announce(needed)
        for data, replies in self._replies.items():
            whole, classes = codebook_for(replies.label_set), data.spec.classes
            codebook = replace(whole, classes={name: whole.classes[name] for name in classes})
            answers = self._llm.ask(texts[data], codebook)
            guesses = np.random.default_rng(0).choice(classes, len(answers)).tolist()
            said = [replies.label_set.index(a or guess) for a, guess in zip(answers, guesses, strict=True)]
            replies.look_up(dict(zip(texts[data], one_hot(np.array(said), replies.label_set), strict=True)))
            if lost := answers.count(None):
                replies.notes.append(
                    f"Posts with no usable reply, which are scored as a random guess: {lost}."
                )
        self._llm.report()
