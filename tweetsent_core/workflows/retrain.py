"""Repeats a folder's bootstrap run with the labels given since, and measures what changed."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

import numpy as np

from tweetsent_core.errors import InputError
from tweetsent_core.learning.audit import AuditPost
from tweetsent_core.learning.bootstrapping import MODEL
from tweetsent_core.learning.pool_files import only_relevant
from tweetsent_core.learning.pool_source import PoolSource
from tweetsent_core.learning.returned import RECIPE
from tweetsent_core.learning.store import AUDIT, NOT_RELEVANT, SKIPPED, Entry, LabelStore, key_of
from tweetsent_core.model.model import Model
from tweetsent_core.model_choice import load_model
from tweetsent_core.packs.posts import read_posts
from tweetsent_core.shares.estimator import Z, wilson
from tweetsent_core.workflows.bootstrap import bootstrap_files
from tweetsent_core.workflows.shares import estimate_shares


@dataclass
class Figure:
    """A fraction with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass
class Retrained:
    held_out: int = 0
    accuracy: dict[str, Figure] = field(default_factory=dict)
    """`before`, `after` and `change`, on the held-out labels. Empty if there are none."""
    audited: int = 0
    shares: dict[str, Figure] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)


def retrain(folder: str | Path, word_files: Iterable[str | Path] = (), jobs: int | None = None) -> Retrained:
    folder = Path(folder)
    pool, before = PoolSource.read(folder), load_model(folder / MODEL)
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
    answered, result = LabelStore(folder).answered(), Retrained()
    taught = {post.text for post in run.audit if post.is_taught}
    if held_out := [entry for entry in answered.values() if entry.mark == AUDIT and entry.text not in taught]:
        result.held_out, result.accuracy = len(held_out), _accuracy(before, run.model, held_out)
    try:
        _add_shares(result, pool, run.model, run.audit, answered)
    except InputError as error:
        result.cautions.append(f"The model is saved, but there are no shares. {error}")
    return result


def _accuracy(before: Model, after: Model, held_out: Sequence[Entry]) -> dict[str, Figure]:
    texts, labels = [entry.text for entry in held_out], np.array([entry.label for entry in held_out])
    right = np.array([labels == model.predict(texts).labels for model in (before, after)])
    old, new = np.transpose(wilson(right.mean(axis=1), np.array(len(texts)))).tolist()
    # Agresti and Min's paired interval, which stays wide when few answers changed.
    gain, changed, size = (
        int(right[1].sum() - right[0].sum()),
        int((right[0] != right[1]).sum()),
        len(texts) + 2,
    )
    margin = Z * math.sqrt(changed + 1 - gain**2 / size)
    change = Figure(gain / len(texts), max((gain - margin) / size, -1), min((gain + margin) / size, 1))
    return {"before": Figure(*old), "after": Figure(*new), "change": change}


def _add_shares(
    result: Retrained,
    pool: PoolSource,
    model: Model,
    audit: Sequence[AuditPost],
    answered: Mapping[str, Entry],
) -> None:
    # Past the first open post, only those that were also picked for teaching have labels: no random sample.
    done = {p.row: answered[key_of(p.text)] for p in takewhile(lambda p: key_of(p.text) in answered, audit)}
    if not any(entry.label for entry in done.values()):
        return
    batches = read_posts(pool.files, pool.options)
    texts = [text for posts in batches for text in only_relevant(posts.texts, answered)]
    labels = [done[row].label if row in done else None for row in range(len(texts))]
    # The model's answers for the whole pool include those for irrelevant posts that nobody has seen.
    has_irrelevant = any(entry.mark == NOT_RELEVANT for entry in answered.values())
    estimator = "audit_only" if has_irrelevant else "ppi"
    shares = estimate_shares(texts, model.lang, model, audit=labels, estimator=estimator)
    figures = np.transpose([values[0] for values in shares.estimate]).tolist()
    result.shares = {label: Figure(*row) for label, row in zip(shares.label_set, figures, strict=True)}
    result.audited = int(shares.audited[0])
    if has_irrelevant:
        result.cautions.append("The shares are of the relevant posts, and rest on the audit's labels alone.")
    if skipped := sum(entry.mark == SKIPPED for entry in done.values()):
        result.cautions.append(
            f"Skipped audit posts: {skipped}. If they are unlike the rest, so are the shares."
        )
