"""Carries out a plan: searches each grid, fits the winners, and gathers their answers."""

from dataclasses import dataclass, field

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.bench.plan import Candidate, Check, Entry, Plan
from tweetsent_core.bench.results import GridPoint
from tweetsent_core.bench.store import Store
from tweetsent_core.model.metrics import outcomes, score
from tweetsent_core.workers import Workers

# Where a model favours neither of a data set's two classes, the later one wins, as in polarity accuracy.
TIE_BREAK = np.array([1e-12, 2e-12, 3e-12])


@dataclass
class Finished:
    entry: Entry
    winners: dict[tuple[int, int | None], Candidate] = field(default_factory=dict)
    grid: list[GridPoint] = field(default_factory=list)

    def probabilities(self, store: Store) -> dict[str, dict[int, Floats]]:
        """By test set and seed. In cross-validation, each post's come from the fold that held it out."""
        scored = self.entry.data.scored
        ends = np.cumsum([len(posts) for posts in scored.values()])
        by_seed = {
            seed: np.empty((ends[-1], len(self.entry.data.spec.label_set))) for seed, _ in self.winners
        }
        for (seed, _), winner in self.winners.items():
            rows = winner.final.rows
            by_seed[seed][slice(None) if rows is None else rows] = _probabilities(winner.final, store)
        return {
            test: {seed: whole[end - len(posts) : end] for seed, whole in by_seed.items()}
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

    for (seed, fold), candidates in entry.candidates.items():
        scores = [list(map(scored, each.folds)) for each in candidates if each.folds]
        best = int(np.argmax(np.mean(scores, axis=1))) if scores else 0
        finished.winners[seed, fold] = candidates[best]
        place = entry.study, entry.data.name, entry.system, entry.without, entry.size, seed, fold
        for number, folds in enumerate(scores):
            figures = float(np.mean(folds)), float(np.std(folds, ddof=1))
            settings = candidates[number].settings
            finished.grid.append(GridPoint(*place, settings, entry.tune_on, *figures, number == best))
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
