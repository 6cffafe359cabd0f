"""Repeats a folder's bootstrap run with the labels given since, and measures what changed."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.annotation.folder import MODEL, RECIPE, Asked, PoolSource, held_out
from tweetsent_core.annotation.journal import NOT_RELEVANT, Entry, LabelStore, key_of
from tweetsent_core.errors import InputError
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.results import sha256_of
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.learning.bootstrapping import Bootstrapped
from tweetsent_core.learning.report import accuracy_of, is_right
from tweetsent_core.model.metrics import Interval, accuracy_gain
from tweetsent_core.model.model import Model
from tweetsent_core.model_choice import load_model
from tweetsent_core.predictor import Predictor
from tweetsent_core.reading import read_posts
from tweetsent_core.registry import registry
from tweetsent_core.shares.auditing import Audit
from tweetsent_core.shares.counting import Count
from tweetsent_core.shares.estimator import Estimator
from tweetsent_core.shares.population import Population
from tweetsent_core.views import Passage, Shown, Table, counted
from tweetsent_core.workers import Workers
from tweetsent_core.workflows.bootstrap import bootstrap_files

RETRAINED, FORMAT_VERSION = ".tweetsent-retrained.json", 1


@dataclass(repr=False)
class Retrained(Shown):
    """Hold what `retrain` measured.

    Attributes:
        held_out: How many labels were kept from both models, to compare them on.
        accuracy: `before`, `after` and `change` on those labels, each a fraction with its 95% interval.
            Empty if there are none.
        audited: How many audit posts the shares rest on.
        shares: Each label's share of the pool, with its 95% interval.
        cautions: What a reader of these results must be told.

    Example:
        >>> tweetsent.retrain("out").accuracy["change"]  # doctest: +SKIP
    """

    held_out: int = 0
    accuracy: dict[str, Interval] = field(default_factory=dict)
    audited: int = 0
    shares: dict[str, Interval] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)

    def _headline(self) -> str:
        return f"{counted(self.held_out, 'held-out label')}, {counted(self.audited, 'audited post')}"

    def _details(self) -> list[Table | Passage]:
        named = {f"accuracy: {when}": each for when, each in self.accuracy.items()} | self.shares
        rows = [(name, *map("{:.1%}".format, each)) for name, each in named.items()]
        return [Table(["", "estimate", "low", "high"], rows, [1, 2, 3]), *map(Passage, self.cautions)]


def retrain(folder: str | Path, word_files: Iterable[str | Path] = (), jobs: int | None = None) -> Retrained:
    """Train a `bootstrap_files` folder's model again, with the labels that were given since.

    Args:
        folder: The results folder.
        word_files: Files of your own words.
        jobs: How many processes to use. By default, every core for a large input.

    Example:
        >>> tweetsent.retrain("out").accuracy  # doctest: +SKIP
    """
    folder = Path(folder)
    pool, before, asked = PoolSource.read(folder), load_model(folder / MODEL), Asked.read(folder)
    run = bootstrap_files(
        pool.files,
        folder,
        before.lang,
        folder / RECIPE,
        options=pool.options,
        mapping=pool.mapping,
        word_files=word_files,
        jobs=jobs,
    )
    store, result = LabelStore(folder), Retrained()
    answered, audited = store.answered(), store.audited()
    irrelevant = {key for key, entry in answered.items() if entry.mark == NOT_RELEVANT}
    if tests := held_out(audited, [*asked.audit, *run.audit]):
        result.held_out, result.accuracy = len(tests), _accuracy(before, run.model, tests)
    if run.model.label_set.several:
        result.cautions.append(
            "A post is right only if all its classes are. The shares need not add to 100%."
        )
    try:
        _add_shares(result, pool, run, audited, irrelevant)
    except InputError as error:
        result.cautions.append(f"There are no shares. {error}")
    found = asdict(result)
    for part in ("accuracy", "shares"):
        found[part] = {name: interval._asdict() for name, interval in found[part].items()}
    stored = {"format": FORMAT_VERSION, "model": sha256_of(folder / MODEL), "result": found}
    with atomic_file(folder / RETRAINED) as draft:
        draft.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    return result


def last_retrained(folder: Path) -> dict[str, Any] | None:
    """What `retrain` last found, if that is still about the folder's model."""
    if not (folder / RETRAINED).is_file():
        return None
    try:
        stored = json.loads((folder / RETRAINED).read_bytes())
        is_current = (stored["format"], stored["model"]) == (FORMAT_VERSION, sha256_of(folder / MODEL))
        return dict(stored["result"]) if is_current else None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder / RETRAINED} is damaged. Retrain to replace it.") from None


def _accuracy(before: Model, after: Model, tests: Sequence[Entry]) -> dict[str, Interval]:
    old, new = is_right(before, tests), is_right(after, tests)
    return {"before": accuracy_of(old), "after": accuracy_of(new), "change": accuracy_gain(old, new)}


def _add_shares(
    result: Retrained, pool: PoolSource, run: Bootstrapped, audited: Mapping[str, Entry], irrelevant: set[str]
) -> None:
    model, drawn, keys = run.model, run.audit, [key_of(post.text) for post in run.audit]
    if not (places := [place for place, key in enumerate(keys) if key in audited]):
        raise InputError("No audit post has a label yet. Under Label, choose to be shown audit posts.")
    population = Population.read(read_posts(pool.files, pool.options), (), None, None)
    rows = np.flatnonzero([key_of(text) not in irrelevant for text in population.posts.texts])
    labels = np.full(len(population.posts), UNLABELLED)
    # Labelled posts that are no longer in the pool's files come after their last row.
    for place in (place for place in places if drawn[place].row < len(labels)):
        labels[drawn[place].row] = model.label_set.number(audited[keys[place]].answer)
    skipped = sum(key not in audited and key not in irrelevant for key in keys[: places[-1]])
    answer = partial(population.predicted, predictor=Predictor(model.lang, model), workers=Workers(jobs=1))
    count = Count(population, answer, chosen=rows)
    # The model's answers for the whole pool include those for irrelevant posts that nobody has seen.
    estimator = registry().create(Estimator, "audit_only" if irrelevant else "ppi")
    estimate, counts = count.estimate(estimator, Audit("The audit", labels, is_known_random=not skipped), ())
    intervals = np.transpose([values[0] for values in estimate]).tolist()
    result.shares = {label: Interval(*row) for label, row in zip(model.label_set, intervals, strict=True)}
    result.audited = int(counts[0])
    if irrelevant:
        result.cautions.append("The shares are of the relevant posts, and rest on the audit's labels alone.")
    if skipped:
        result.cautions.append(
            f"Audit posts that are skipped, still open, or labelled for teaching: {skipped}. "
            "If they are unlike the rest, so are the shares."
        )
