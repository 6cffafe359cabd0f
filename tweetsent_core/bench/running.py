"""Carries out a plan in parallel, and keeps each fit's answers, from which a later run resumes."""

import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.bench.fits import Answers, Fit, run_task
from tweetsent_core.bench.plan import Candidate, Check, Entry, Plan
from tweetsent_core.bench.provenance import digest
from tweetsent_core.bench.results import GridPoint
from tweetsent_core.errors import OutputError
from tweetsent_core.io.atomic import output_errors
from tweetsent_core.model.metrics import outcomes, score
from tweetsent_core.progress import log, stage
from tweetsent_core.workers import Workers

FITS_FOLDER = ".tweetsent-fits"
# Where a model favours neither of a data set's two classes, the later one wins, as in polarity accuracy.
TIE_BREAK = np.array([1e-12, 2e-12, 3e-12])


class Store:
    """The fits' answers on disk, named by what they depend on."""

    def __init__(self, folder: Path, versions: Mapping[str, str]) -> None:
        self._folder, self._versions = folder.resolve() / FITS_FOLDER, digest(dict(versions))[:16]
        self.fits: dict[str, Fit] = {}
        self.reused = 0

    def complete(self, title: str, fits: Iterable[Fit], workers: Workers) -> None:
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
                group = [fit for fit in left if fit.learner.uses_all_cores == local]
                tasks = (fit.task(self._file(fit)) for fit in group)
                for fit, error in zip(group, workers.map(run_task, None, tasks, local), strict=True):
                    if error is not None:
                        raise type(error)(f"{fit.title}: {error}")
                    advance(1)

    def answers(self, fit: Fit) -> Answers:
        saved = self._saved(fit)
        if saved is None:
            raise OutputError(f"{self._file(fit)} was removed or changed during the run. Run it again.")
        return saved

    def _saved(self, fit: Fit) -> Answers | None:
        """None for a damaged file too, so that it is made again."""
        try:
            with self._file(fit).open("rb") as file, np.load(file) as saved:
                return Answers(saved["probabilities"], int(saved["trained_on"]), saved["warnings"].tolist())
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None

    def _file(self, fit: Fit) -> Path:
        return self._folder / f"{fit.key[:32]}-{self._versions}.npz"


@dataclass
class Finished:
    """A line of a table once its grids are searched."""

    entry: Entry
    winners: dict[tuple[int, int | None], Candidate] = field(default_factory=dict)
    grid: list[GridPoint] = field(default_factory=list)

    def probabilities(self, store: Store) -> dict[str, dict[int, Floats]]:
        """By test set and seed. In cross-validation, each post's come from the fold that held it out."""
        scored = self.entry.data.scored
        ends = np.cumsum([len(posts) for posts in scored.values()])
        by_seed = {
            random_seed: np.empty((ends[-1], len(self.entry.data.spec.label_set)))
            for random_seed, _ in self.winners
        }
        for (random_seed, _), winner in self.winners.items():
            rows = winner.final.rows
            by_seed[random_seed][slice(None) if rows is None else rows] = _probabilities(winner.final, store)
        return {
            test: {random_seed: whole[end - len(posts) : end] for random_seed, whole in by_seed.items()}
            for (test, posts), end in zip(scored.items(), ends, strict=True)
        }


def run_plan(plan: Plan, store: Store, workers: Workers) -> list[Finished]:
    store.complete("Searching grids", plan.grid_fits(), workers)
    finished = [_choose(entry, store) for entry in plan.entries]
    store.complete("Fitting", (w.final.fit for each in finished for w in each.winners.values()), workers)
    return finished


def _choose(entry: Entry, store: Store) -> Finished:
    """The best mean over the inner folds wins; of equals, the first."""
    finished, labels = Finished(entry), entry.data.train.labels
    label_set = entry.data.spec.label_set

    def scored(check: Check) -> float:
        found = outcomes(labels[check.rows], _probabilities(check, store), label_set)
        return score(entry.tune_on, found, label_set)

    for (random_seed, fold), candidates in entry.candidates.items():
        scores = [list(map(scored, each.folds)) for each in candidates if each.folds]
        best = int(np.argmax(np.mean(scores, axis=1))) if scores else 0
        finished.winners[random_seed, fold] = candidates[best]
        place = entry.study, entry.data.name, entry.system, entry.without, entry.size, random_seed, fold
        for number, folds in enumerate(scores):
            spread = float(np.mean(folds)), float(np.std(folds, ddof=1))
            settings = candidates[number].settings
            finished.grid.append(GridPoint(*place, settings, entry.tune_on, *spread, number == best))
    return finished


def _probabilities(check: Check, store: Store) -> Floats:
    """Over the data set's classes: a model that knows a third must choose between the two."""
    fit, probabilities = check.fit, store.answers(check.fit).probabilities
    if check.rows is not None and fit.held_out is not None:
        probabilities = probabilities[fit.held_out.searchsorted(check.rows)]
    wanted = np.isin(fit.data.spec.label_set, fit.data.spec.classes)
    if wanted.all():
        return probabilities
    kept = (probabilities + TIE_BREAK) * wanted
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))
