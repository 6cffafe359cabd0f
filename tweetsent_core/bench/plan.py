"""Expands studies into fits. A wrong file is refused here at the latest, before anything is trained."""

import itertools
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.bench.datasets import Dataset, load_dataset, nested_sample, stratified_folds
from tweetsent_core.bench.fits import Fit, Learner, make_learner
from tweetsent_core.bench.spec import Spec, StudySpec, at_key
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.model.metrics import Metric, missing_posts
from tweetsent_core.recipe import Recipe
from tweetsent_core.strategy import with_leaves

MOST_GRID_POINTS = 1_000
NO_ROWS: Ints = np.empty(0, int)


class Check(NamedTuple):
    """A fit, and the rows of the training files to score it on. None scores it on the test files."""

    fit: Fit
    rows: Ints | None


@dataclass
class Candidate:
    """One point of a grid: the inner folds that judge it, and the fit to make if it wins."""

    settings: str
    folds: list[Check]
    final: Check


@dataclass(eq=False)
class Entry:
    """A line of a study's table."""

    study: str
    data: Dataset
    system: str
    without: str | None
    size: int | None
    tune_on: Metric
    candidates: dict[tuple[int, int | None], list[Candidate]]
    """By seed and outer fold. A system with no grid has one candidate, with no folds."""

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
        self.data = {name: load_dataset(name, spec.data[name], spec.data_folder) for name in used}
        self._learners: dict[tuple[str, str, int, str | None], dict[str, Learner]] = {}
        self.entries = [
            entry
            for name, study in spec.studies.items()
            for data in study.data
            for entry in self._entries(name, study, self.data[data])
        ]

    def searches(self) -> Iterator[list[Candidate]]:
        return (found for entry in self.entries for found in entry.candidates.values())

    def inputs(self) -> list[Path]:
        """The files that no result may replace, also those of data sets that are not in use."""
        spec = self.spec
        names = [
            name for data in spec.data.values() for name in (*data.train, *data.pool, *data.test.values())
        ]
        own = {file for found in self.searches() for each in found for file in each.final.fit.learner.files}
        return [*(spec.data_folder / name for name in names), *map(Path, own), *filter(None, [spec.file])]

    def grid_fits(self) -> Iterator[Fit]:
        return (check.fit for found in self.searches() for each in found for check in each.folds)

    def most_fits(self) -> int:
        """An upper bound: a grid's winner may turn out to be a fit that another system makes anyway."""
        finals = {tuple(each.final.fit.key for each in found) for found in self.searches()}
        return len(finals) + len({fit.key for fit in self.grid_fits()})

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
                entry = Entry(name, data, system, without, size, tune_on, {})
                for repeat, (fold, split) in itertools.product(range(study.repeats), splits.items()):
                    random_seed = self.spec.settings.seed + repeat
                    entry.candidates[random_seed, fold] = self._candidates(entry, random_seed, *split)
                yield entry

    def _candidates(
        self, entry: Entry, random_seed: int, train: Ints, held_out: Ints | None
    ) -> list[Candidate]:
        data = entry.data
        pool: Ints = np.arange(len(data.pool))
        learners = self._grid(entry.system, data, random_seed, entry.without)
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
        return [
            Candidate(
                settings,
                [_check(entry, settings, learner, rows, unseen_pool, held) for rows, held in folds],
                _check(entry, settings, learner, train, pool, held_out),
            )
            for settings, learner in learners.items()
        ]

    def _grid(self, name: str, data: Dataset, random_seed: int, without: str | None) -> dict[str, Learner]:
        key, system = (name, data.name, random_seed, without), self.spec.systems[name]
        if key not in self._learners:
            if (points := math.prod(map(len, system.grid.values()))) > MOST_GRID_POINTS:
                raise UsageError(
                    f"systems.{name}.grid: has {points:,} points; the limit is {MOST_GRID_POINTS:,}."
                )
            self._learners[key] = {}
            for values in itertools.product(*system.grid.values()):
                point = dict(zip(system.grid, values, strict=True))
                with at_key(f"systems.{name}{f' without {without}' if without else ''}, on {data.name}"):
                    settings = _without(without, {"random_seed": random_seed} | system.set | point)
                    self._learners[key][_written(point)] = make_learner(self.spec, system, data, settings)
        return self._learners[key]

    def _folds(self, data: Dataset, rows: Ints) -> list[tuple[Ints, Ints]]:
        settings, train, classes = self.spec.settings, data.train, data.spec.label_set
        return stratified_folds(rows, train.labels, train.groups, settings.folds, settings.seed, classes)

    def _features(self, name: str, study: StudySpec, system: str, data: Dataset) -> list[str]:
        """Those to leave out, one at a time."""
        recipe = next(iter(self._grid(system, data, self.spec.settings.seed, None).values())).made_from
        features = list(recipe.features) if isinstance(recipe, Recipe) and recipe.classify else []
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
        learners = [each for s in study.systems for each in self._grid(s, data, random_seed, None).values()]
        if not any(each.uses_pool if over_pool else each.uses_labels for each in learners):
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


def _check(
    entry: Entry, settings: str, learner: Learner, train: Ints, pool: Ints, held: Ints | None
) -> Check:
    title = f"{entry.title}, {settings}" if settings else entry.title
    pool = pool if learner.uses_pool else NO_ROWS
    if learner.uses_labels:
        return Check(Fit(title, learner, entry.data, train, pool, held), held)
    # A system that uses no labels is the same in every fold, so one fit labels the posts of them all.
    every_row = None if held is None else np.arange(len(entry.data.train))
    return Check(Fit(title, learner, entry.data, NO_ROWS, pool, every_row), held)


def _without(feature: str | None, settings: dict[str, Any]) -> dict[str, Any]:
    """Any setting of the feature would switch it on again, so those go too."""
    if feature is None:
        return settings
    off = f"features.{feature}"
    kept = {key: value for key, value in settings.items() if not f"{key}.".startswith(f"{off}.")}
    return kept | {off: False}


def _without_absolute(value: Any) -> Any:
    """Results get shared. A relative path stays, since its folder may be what tells two settings apart."""
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value


def _written(point: dict[str, Any]) -> str:
    return ", ".join(
        f"{key}={value if isinstance(value, str) else json.dumps(value, default=str)}"
        for key, value in with_leaves(point, _without_absolute).items()
    )
