"""Turns the fits' answers into scores, confidence intervals, paired tests and notes."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.bench.plan import Entry, Plan
from tweetsent_core.bench.results import ClassScore, ExperimentResults, Score
from tweetsent_core.bench.running import Finished, Store
from tweetsent_core.bench.spec import StudySpec
from tweetsent_core.model.metrics import measure, outcomes, score
from tweetsent_core.model.resampling import Resampler
from tweetsent_core.model.results import Predictions
from tweetsent_core.progress import stage

Outcomes = dict[tuple[str, str, str, str | None], Ints]
"""By data set, test set, system and the feature left out."""


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment, which bounds the chance of even one false finding among the comparisons."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return list(np.minimum(adjusted, 1).tolist())


def summarise(
    plan: Plan, finished: Sequence[Finished], store: Store, versions: dict[str, str]
) -> ExperimentResults:
    settings = plan.spec.settings
    resamplers = {
        name: Resampler(settings.resamples, settings.confidence, settings.seed, data.spec.label_set)
        for name, data in plan.data.items()
    }
    results = ExperimentResults(
        settings=settings,
        studies=plan.spec.studies,
        scores=[],
        classes=[],
        grid=[point for each in finished for point in each.grid],
        files=[file for data in plan.data.values() for file in data.files],
        overlap=[overlap for data in plan.data.values() for overlap in data.overlap],
        versions=versions,
        recipes=_recipes(finished),
        notes=list(dict.fromkeys(_notes(plan, finished, store))),
        fits=len(store.fits),
        reused=store.reused,
    )
    same_label: list[str] = []
    with stage("Resampling", len(finished)) as advance:
        for name, study in plan.spec.studies.items():
            scores: list[Score] = []
            seen: Outcomes = {}
            for each in (each for each in finished if each.entry.study == name):
                entry, labels = each.entry, each.entry.data.spec.label_set
                for test, by_seed in each.probabilities(store).items():
                    gold = entry.data.scored[test].labels
                    found = np.stack([outcomes(gold, repeat, labels) for repeat in by_seed.values()])
                    seen[entry.data.name, test, entry.system, entry.without] = found
                    scores += _scores(each, study, test, found, resamplers[entry.data.name], store)
                    results.classes += _class_scores(entry, test, gold, by_seed)
                    if any(len(np.unique(labels.most_likely(repeat))) == 1 for repeat in by_seed.values()):
                        same_label.append(f"{entry.title}, {test}")
                advance(1)
            tests = _compare(study, scores, seen, resamplers, settings.confidence)
            if tests / (1 + settings.resamples) > 1 - settings.confidence:
                results.notes.append(f"{name} has too many comparisons for any to pass. Raise 'resamples'.")
            results.scores += scores
    if same_label:
        results.notes.append(f"These gave every post the same label: {'; '.join(dict.fromkeys(same_label))}.")
    return results


def _place(entry: Entry, test: str) -> tuple[str, str, str, str, str | None, int | None]:
    return entry.study, entry.data.name, test, entry.system, entry.without, entry.size


def _scores(
    finished: Finished, study: StudySpec, test: str, found: Ints, resampler: Resampler, store: Store
) -> Iterator[Score]:
    fits = [winner.final.fit for winner in finished.winners.values()]
    trained_on = round(float(np.mean([store.answers(fit).trained_on for fit in fits]))) or None
    for metric in study.metrics:
        repeats = [score(metric, repeat, resampler.label_set) for repeat in found]
        yield Score(
            *_place(finished.entry, test),
            fits[0].learner.source,
            trained_on,
            found.shape[1],
            metric,
            *resampler.interval(metric, found),
            min(repeats),
            max(repeats),
        )


def _class_scores(entry: Entry, test: str, gold: Ints, by_seed: dict[int, Floats]) -> Iterator[ClassScore]:
    for random_seed, probabilities in by_seed.items():
        measured = measure(gold, Predictions(probabilities, [""] * len(gold), entry.data.spec.label_set))
        for label in entry.data.spec.classes:
            own, said = measured.classes[label], measured.confusion[label]
            yield ClassScore(*_place(entry, test), random_seed, label, **vars(own), said=said)


def _compare(
    study: StudySpec, scores: list[Score], seen: Outcomes, resamplers: Mapping[str, Resampler], level: float
) -> int:
    """Fills in each score's difference from its baseline, and returns the number of tests."""
    tested, p_values = [], []
    for row in scores:
        baseline = row.system if row.without else study.baseline
        is_baseline = (row.system, row.without) == (baseline, None)
        if row.metric != study.metrics[0] or baseline is None or is_baseline:
            continue
        pair = seen[row.data, row.test, row.system, row.without], seen[row.data, row.test, baseline, None]
        row.baseline, resampler = baseline, resamplers[row.data]
        row.difference, row.difference_low, row.difference_high = resampler.difference(row.metric, *pair)
        tested.append(row)
        p_values.append(resampler.p_value(row.metric, *pair))
    for row, p, adjusted in zip(tested, p_values, holm(p_values), strict=True):
        row.p, row.p_adjusted, row.significant = p, adjusted, adjusted <= 1 - level
    return len(tested)


def _recipes(finished: Sequence[Finished]) -> list[dict[str, Any]]:
    found: dict[tuple[str, str, str], dict[str, Any]] = {}
    for each in finished:
        entry = each.entry
        for winner in each.winners.values():
            learner = winner.final.fit.learner
            names = {"system": entry.system, "without": entry.without, "data": entry.data.name}
            found[entry.system, entry.data.name, learner.digest] = (
                names | {"pack_sha256": entry.data.pack} | learner.description
            )
    return list(found.values())


def _notes(plan: Plan, finished: Sequence[Finished], store: Store) -> Iterator[str]:
    for overlap in (overlap for data in plan.data.values() for overlap in data.overlap):
        if overlap.handling == "kept" and (overlap.in_train or overlap.in_pool):
            counts = {"the training files": overlap.in_train, "the pool": overlap.in_pool}
            places = " and ".join(f"{count:,} in {place}" for place, count in counts.items() if count)
            yield (
                f"Of the {overlap.test_posts:,} test posts of {overlap.data}, {overlap.test}, some were also "
                f"there to learn from: {places}. 'overlap: drop' removes them."
            )
    for each in finished:
        if any(winner.final.fit.learner.has_prior_training for winner in each.winners.values()):
            yield (
                f"{each.entry.system} draws on a model or on files of its own. "
                "Any test posts behind those are not counted as overlap."
            )
    for fit in store.fits.values():
        for warning in store.answers(fit).warnings:
            for file in fit.learner.files:
                warning = warning.replace(file, Path(file).name)
            yield f"{fit.title}: {warning}"
