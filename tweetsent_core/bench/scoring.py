"""Carries out a plan, and turns the fits' answers into scores, intervals, paired tests and notes."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.bench.datasets import Dataset, with_keys_for_options
from tweetsent_core.bench.fits import Fit, Store
from tweetsent_core.bench.plan import NO_GRID, Entry, Plan
from tweetsent_core.bench.results import ClassScore, ExperimentResults, Failure, GridPoint, Lead, Score
from tweetsent_core.io.roles import unused_name
from tweetsent_core.model.metrics import Resampler, measure, outcomes, score
from tweetsent_core.model.results import Predictions
from tweetsent_core.progress import stage
from tweetsent_core.workers import Workers

Outcomes = dict[tuple[str, str, str, str, str | None], Ints]
"""By study, data set, test set, system and the feature left out."""


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment, which bounds the chance of even one false finding among the comparisons."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return list(np.minimum(adjusted, 1).tolist())


def run_plan(plan: Plan, store: Store, workers: Workers) -> ExperimentResults:
    with workers:
        store.complete("Searching grids", plan.grid_fits(), workers)
        searched = _without_failed(plan, store)
        grid = [point for entry in searched for point in _choose_winners(entry, store)]
        store.complete("Fitting", (fit for entry in plan.entries for fit in entry.winners.values()), workers)
    entries = _without_failed(plan, store)
    results = ExperimentResults(
        settings=plan.spec.settings,
        studies=plan.spec.studies,
        scores=[],
        classes=[],
        grid=grid,
        files=[file for data in plan.data.values() for file in data.files],
        overlap=[overlap for data in plan.data.values() for overlap in data.overlap],
        versions=store.versions,
        recipes=_recipes(plan),
        notes=list(_notes(plan, store)),
        fits=len(store.fits),
        reused=store.reused,
        failures=[Failure(*e.place(t), e.failure) for e in plan.entries if e.failure for t in e.data.scored],
        leads=[],
        agreement=[found for data in plan.data.values() for found in data.annotation],
        predictions=[row for data in plan.data.values() for row in _predictions(plan, data, store)],
    )
    seen: Outcomes = {}
    same_label = []
    with stage("Resampling", len(entries) + len(results.studies)) as advance:
        for entry in entries:
            labels = entry.data.spec.label_set
            for test, gold, by_seed in _answers(entry, store):
                found = np.stack([outcomes(gold, repeat, labels) for repeat in by_seed.values()])
                seen[entry.study, entry.data.name, test, entry.system, entry.without] = found
                results.scores += _scores(plan, entry, test, found, store)
                results.classes += _class_scores(entry, test, gold, by_seed)
                if any(len(np.unique(labels.most_likely(repeat))) == 1 for repeat in by_seed.values()):
                    same_label.append(f"{entry.title}, {test}")
            advance(1)
        for name in results.studies:
            _compare(plan, name, results, seen)
            results.leads += _leads(plan, name, results, seen)
            advance(1)
    if same_label:
        results.notes.append(f"These gave every post the same label: {'; '.join(dict.fromkeys(same_label))}.")
    return replace(results, notes=list(dict.fromkeys(results.notes)))


def _without_failed(plan: Plan, store: Store) -> list[Entry]:
    """Fills in each entry's `failure`. One failed fit is enough: a mean over the rest would flatter it."""
    for entry in plan.entries:
        folds = [fold for fits in entry.candidates.values() for fit in fits.values() for fold in fit.folds]
        if failed := [fit for fit in (*folds, *entry.winners.values()) if fit.key in store.failures]:
            entry.failure = _reworded(" ".join(store.failures[failed[0].key].split()), failed[0], plan)
    return [entry for entry in plan.entries if not entry.failure]


def _reworded(message: str, fit: Fit, plan: Plan) -> str:
    """For results, which get shared: without folders, and with keys in place of options."""
    for file in fit.learner.files:
        message = message.replace(file, Path(file).name)
    return with_keys_for_options(message.replace(f"{plan.spec.data_folder}{os.sep}", ""))


def _choose_winners(entry: Entry, store: Store) -> Iterator[GridPoint]:
    """Fills in `entry.winners`. The best mean over the inner folds wins; of equals, the first."""
    gold, labels = entry.data.train.labels, entry.data.spec.label_set

    def scored(fold: Fit) -> float:
        return score(entry.tune_on, outcomes(gold[fold.held_out], store.probabilities(fold), labels), labels)

    for run, fits in entry.candidates.items():
        scores = {settings: list(map(scored, fit.folds)) for settings, fit in fits.items() if fit.folds}
        best = max(scores, key=lambda settings: np.mean(scores[settings]), default=NO_GRID)
        entry.winners[run] = fits[best]
        place = entry.study, entry.data.name, entry.system, entry.without, entry.size, *run
        for settings, folds in scores.items():
            spread = float(np.mean(folds)), float(np.std(folds, ddof=1))
            yield GridPoint(*place, settings, entry.tune_on, *spread, chosen=settings == best)


def _answers(entry: Entry, store: Store) -> Iterator[tuple[str, Ints, dict[int, Floats]]]:
    """Each test set's name, its labels, and its probabilities by seed."""
    data, start = entry.data, 0
    shape = len(data.all_tests), len(data.spec.label_set)
    by_seed = {random_seed: np.empty(shape) for random_seed, _ in entry.winners}
    for (random_seed, _), fit in entry.winners.items():
        # In cross-validation, each post's come from the fold that held it out.
        by_seed[random_seed][slice(None) if fit.held_out is None else fit.held_out] = store.probabilities(fit)
    for test, posts in data.scored.items():
        yield test, posts.labels, {seed: whole[start : start + len(posts)] for seed, whole in by_seed.items()}
        start += len(posts)


def _predictions(plan: Plan, data: Dataset, store: Store) -> list[dict[str, Any]]:
    """A row for each test post. A failed system's cells are empty."""
    posts, labels = data.all_tests, data.spec.label_set
    tests = [test for test, own in data.scored.items() for _ in range(len(own))]
    columns: dict[str, Any] = {"data": [data.name] * len(posts), "test": tests, "id": posts.ids}
    columns |= {"text": posts.texts, "label": labels.named(posts.labels)}
    if (posts.soft_labels.max(axis=1) < 1).any():
        columns |= {f"share_{name}": posts.soft_labels[:, n].tolist() for n, name in enumerate(labels)}
    taken = set(columns)
    for entry in (entry for entry in plan.entries if entry.data is data):
        size = entry.size and f"{entry.size} {plan.spec.studies[entry.study].over}"
        tested = [] if entry.failure else [by_seed for _, _, by_seed in _answers(entry, store)]
        for seed in dict.fromkeys(seed for seed, _ in entry.candidates):
            repeat = seed != plan.spec.settings.seed and f"seed {seed}"
            parts = entry.system, entry.without and f"without {entry.without}", size, repeat
            said = [label for by_seed in tested for label in labels.named(labels.most_likely(by_seed[seed]))]
            columns[unused_name(", ".join(map(str, filter(None, parts))), taken)] = said or [""] * len(posts)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _resampler(plan: Plan, data: str) -> Resampler:
    settings = plan.spec.settings
    return Resampler(settings.resamples, settings.confidence, settings.seed, plan.spec.data[data].label_set)


def _scores(plan: Plan, entry: Entry, test: str, found: Ints, store: Store) -> Iterator[Score]:
    fits, resampler = list(entry.winners.values()), _resampler(plan, entry.data.name)
    trained_on = round(float(np.mean([store.answers(fit).trained_on for fit in fits]))) or None
    for metric in plan.spec.studies[entry.study].metrics:
        repeats = [score(metric, repeat, resampler.label_set) for repeat in found]
        line = *entry.place(test), fits[0].learner.source, trained_on, found.shape[1], metric
        yield Score(*line, *resampler.interval(metric, found), min(repeats), max(repeats))


def _class_scores(entry: Entry, test: str, gold: Ints, by_seed: dict[int, Floats]) -> Iterator[ClassScore]:
    for random_seed, probabilities in by_seed.items():
        measured = measure(gold, Predictions(probabilities, [""] * len(gold), entry.data.spec.label_set))
        for label in entry.data.spec.classes:
            own, said = measured.classes[label], measured.confusion[label]
            yield ClassScore(*entry.place(test), random_seed, label, **vars(own), said=said)


def _compare(plan: Plan, name: str, results: ExperimentResults, seen: Outcomes) -> None:
    """Fills in the difference of each of a study's scores from its baseline, and tests it."""
    study, most_p = results.studies[name], 1 - results.settings.confidence
    tested, p_values = [], []
    for row in results.scores:
        baseline = row.system if row.without else study.baseline
        is_baseline = (row.system, row.without) == (baseline, None)
        if (row.study, row.metric) != (name, study.metrics[0]) or baseline is None or is_baseline:
            continue
        place = name, row.data, row.test
        if (*place, baseline, None) not in seen:
            results.notes.append(f"Nothing is tested against '{baseline}' on {row.data}, since it failed.")
            continue
        pair = seen[*place, row.system, row.without], seen[*place, baseline, None]
        row.baseline, resampler = baseline, _resampler(plan, row.data)
        row.difference, row.difference_low, row.difference_high = resampler.difference(row.metric, *pair)
        tested.append(row)
        p_values.append(resampler.p_value(row.metric, *pair))
    for row, p, adjusted in zip(tested, p_values, holm(p_values), strict=True):
        row.p, row.p_adjusted, row.significant = p, adjusted, adjusted <= most_p
    if len(tested) / (1 + results.settings.resamples) > most_p:
        results.notes.append(f"{name} has too many comparisons for any to pass. Raise 'resamples'.")


def _leads(plan: Plan, name: str, results: ExperimentResults, seen: Outcomes) -> Iterator[Lead]:
    """The scores picked the pair, so its test is corrected for every pair that they could have picked."""
    study, tables = results.studies[name], dict[tuple[str, str], list[Score]]()
    for row in sorted(results.scores, key=lambda row: -row.score) if study.kind == "compare" else ():
        if (row.study, row.metric) == (name, study.metrics[0]):
            tables.setdefault((row.data, row.test), []).append(row)
    pairs, most_p = sum(math.comb(len(rows), 2) for rows in tables.values()), 1 - results.settings.confidence
    if pairs / (1 + results.settings.resamples) > most_p:
        results.notes.append(f"{name} has too many systems for any to be shown the best. Raise 'resamples'.")
    for (data, test), rows in sorted(tables.items()):
        if len(top := [row.system for row in rows[:2]]) == 2:
            metric, resampler = study.metrics[0], _resampler(plan, data)
            ours, theirs = (seen[name, data, test, system, None] for system in top)
            gap, p = resampler.difference(metric, ours, theirs), resampler.p_value(metric, ours, theirs)
            adjusted = min(p * pairs, 1)
            yield Lead(name, data, test, top[0], top[1], metric, *gap, p, pairs, adjusted, adjusted <= most_p)


def _recipes(plan: Plan) -> list[dict[str, Any]]:
    found: dict[tuple[str, str, str], dict[str, Any]] = {}
    for entry in plan.entries:
        names = {"system": entry.system, "without": entry.without, "data": entry.data.name}
        for fit in entry.winners.values():
            described = names | {"pack_sha256": entry.data.pack} | fit.learner.description
            found[entry.system, entry.data.name, fit.learner.digest] = described
    return list(found.values())


def _notes(plan: Plan, store: Store) -> Iterator[str]:
    yield from (f"{entry.title} failed: {entry.failure}" for entry in plan.entries if entry.failure)
    yield from (f"{own.data}, {own.files}: {own}" for data in plan.data.values() for own in data.annotation)
    for data in (data for data in plan.data.values() if data.untested):
        yield f"A model learned from {len(data.untested):,} test posts of {data.name}, so none is scored."
    for overlap in (overlap for data in plan.data.values() for overlap in data.overlap):
        if overlap.handling == "kept" and (overlap.in_train or overlap.in_pool):
            counts = {"the training files": overlap.in_train, "the pool": overlap.in_pool}
            places = " and ".join(f"{count:,} in {place}" for place, count in counts.items() if count)
            yield (
                f"Of the {overlap.test_posts:,} test posts of {overlap.data}, {overlap.test}, some were also "
                f"there to learn from: {places}. 'overlap: drop' removes them."
            )
    scored = [(e.system, fit) for e in plan.entries if not e.failure for fit in e.winners.values()]
    if prior := dict.fromkeys(system for system, fit in scored if fit.learner.has_prior_training):
        yield (
            f"{', '.join(prior)} draw{'s' * (len(prior) == 1)} on a model or on files, "
            "whose overlap with the test posts may go unseen. The model card lists the shipped models' data."
        )
    # Systems with the same answers share a fit, and each needs its notes.
    for fit in (*(fit for _, fit in scored if not fit.learner.recipe), *store.fits.values()):
        for warning in () if fit.key in store.failures else store.answers(fit).warnings:
            yield f"{fit.title}: {_reworded(warning, fit, plan)}"
