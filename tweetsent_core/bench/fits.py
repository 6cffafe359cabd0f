"""One fit: a learner, the posts that it may see, and the posts that it then labels."""

import copy
import hashlib
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.bench.datasets import Dataset, PostSet
from tweetsent_core.bench.learners import Learner
from tweetsent_core.bench.provenance import digest
from tweetsent_core.errors import PluginError, TweetsentError
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.labels import LabelSet
from tweetsent_core.learning.bootstrapping import bootstrap_texts
from tweetsent_core.learning.training import train_recipe
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model_choice import load_model
from tweetsent_core.progress import log, showing


@dataclass(eq=False)
class Fit:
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
        is_new = isinstance(model, TrainedModel) and task.learner.source != "model"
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
