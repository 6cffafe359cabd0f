"""Trains and runs each fit in a worker, and keeps its answers, from which a later run resumes."""

import hashlib
import logging
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.bench.datasets import Dataset, PostSet
from tweetsent_core.bench.provenance import digest
from tweetsent_core.bench.systems import Learner, cause_of
from tweetsent_core.errors import OutputError
from tweetsent_core.io.atomic import atomic_file, output_errors
from tweetsent_core.labels import LabelSet
from tweetsent_core.progress import log, showing, stage
from tweetsent_core.workers import Workers

FITS_FOLDER = ".tweetsent-fits"
# Where a model favours neither of a data set's two classes, the later one wins, as in polarity accuracy.
TIE_BREAK = np.array([1e-12, 2e-12, 3e-12])


@dataclass(eq=False)
class Fit:
    """A learner, the rows that it may learn from, and the posts that it is scored on."""

    title: str
    learner: Learner
    data: Dataset
    train_rows: Ints
    pool_rows: Ints
    held_out: Ints | None
    """The rows of the training files to score it on. None scores it on the test files."""
    folds: list["Fit"] = field(default_factory=list)
    """For a point of a grid: the inner folds that judge it."""

    def __post_init__(self) -> None:
        # Without the rows that it won't use, a fit has the same key in every fold and at every size.
        self.train_rows = self.train_rows if self.learner.uses_labels else np.empty(0, int)
        self.pool_rows = self.pool_rows if self.learner.uses_pool else np.empty(0, int)

    @property
    def answered(self) -> tuple[PostSet, Ints]:
        """The posts that it labels. A system that uses no labels does those of all folds at once."""
        if self.held_out is not None and self.learner.uses_labels:
            return self.data.train, self.held_out
        posts = self.data.all_tests if self.held_out is None else self.data.train
        return posts, np.arange(len(posts))

    @cached_property
    def key(self) -> str:
        """The same for fits that must give the same answers, whichever study asks for them."""
        parts = (self.data.train, self.train_rows), (self.data.pool, self.pool_rows), self.answered
        hashes = [
            [posts.digest, hashlib.sha256(rows.astype("<i8").tobytes()).hexdigest()] if len(rows) else None
            for posts, rows in parts
        ]
        return digest([self.learner.digest, self.data.pack, self.data.spec.label_set, hashes])

    def task(self, file: Path) -> "Task":
        data, (posts, rows) = self.data, self.answered
        train, pool = data.train.take(self.train_rows), data.pool.take(self.pool_rows)
        return Task(self.learner, train, pool, posts.take(rows).texts, data.spec.label_set, file)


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


class Store:
    """The fits' answers on disk, named by what they depend on."""

    def __init__(self, folder: Path, versions: Mapping[str, str]) -> None:
        self._folder, self.versions = folder.resolve() / FITS_FOLDER, dict(versions)
        self.fits: dict[str, Fit] = {}
        self.reused = 0
        self.failures: dict[str, str] = {}
        """Causes by the fit's key. They are not saved, so the next run tries those fits again."""

    def complete(self, title: str, fits: Iterable[Fit], workers: Workers) -> None:
        """Makes the fits that have no saved answers yet."""
        new = {fit.key: fit for fit in fits if fit.key not in self.fits}
        left = [fit for fit in new.values() if self._saved(fit) is None]
        self.fits |= new
        self.reused += len(new) - len(left)
        if not left:
            return
        with output_errors(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
        if any(file != self._file(fit) for fit in left for file in self._folder.glob(f"{fit.key[:32]}-*")):
            log.info("The code or a package has changed since the last run, so its fits are made again.")
        with stage(title, len(new)) as advance:
            advance(len(new) - len(left))
            for local in (False, True):
                own = [fit for fit in left if fit.learner.uses_all_cores == local]
                tasks = (fit.task(self._file(fit)) for fit in own)
                for fit, cause in zip(own, workers.map(_run, None, tasks, local), strict=True):
                    self.failures |= {fit.key: cause} if cause else {}
                    advance(1)

    def answers(self, fit: Fit) -> Answers:
        saved = self._saved(fit)
        if saved is None:
            raise OutputError(f"{self._file(fit)} was removed or changed during the run. Run it again.")
        return saved

    def probabilities(self, fit: Fit) -> Floats:
        """For the posts that it is scored on. A model must choose among the data set's classes."""
        probabilities = self.answers(fit).probabilities
        if fit.held_out is not None and not fit.learner.uses_labels:
            probabilities = probabilities[fit.held_out]
        wanted = np.isin(fit.data.spec.label_set, fit.data.spec.classes)
        if wanted.all():
            return probabilities
        kept = (probabilities + TIE_BREAK) * wanted
        return np.asarray(kept / kept.sum(axis=1, keepdims=True))

    def _saved(self, fit: Fit) -> Answers | None:
        """None for a damaged file too, so that it is made again."""
        try:
            with self._file(fit).open("rb") as file, np.load(file) as saved:
                return Answers(saved["probabilities"], int(saved["trained_on"]), saved["warnings"].tolist())
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None

    def _file(self, fit: Fit) -> Path:
        return self._folder / f"{fit.key[:32]}-{digest(self.versions)[:16]}.npz"


def _run(_: None, task: Task) -> str | None:
    """Why the fit failed, if it did. The worker saves its own answers, so they outlive an interruption."""
    if task.learner.failure:
        return task.learner.failure
    try:
        with showing(None), collected_warnings() as warned:
            model, trained_on = task.learner.learn(task.train, task.pool)
            # A fixed model may have the classes in another order, and more of them.
            columns = [model.label_set.index(label) for label in task.label_set]
            probabilities = model.predict(task.texts).probabilities[:, columns]
    except Exception as error:  # a plugin may raise anything
        return cause_of(error)
    if not np.isfinite(probabilities).all():
        return "The model gave probabilities that are not numbers."
    with atomic_file(task.file) as draft, draft.open("wb") as file:
        np.savez(file, probabilities=probabilities, trained_on=trained_on, warnings=np.array(warned, str))
    return None


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Warnings go into the report, and other notices nowhere."""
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
