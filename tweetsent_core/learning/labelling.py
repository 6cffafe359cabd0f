"""Labels a pool: tokenise once, seed, expand, and train on a sample of the result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from tweetsent_core.annotation.teaching import trace_taught
from tweetsent_core.arrays import Bools, Floats, Ints, draw, has_any
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import to_arrow
from tweetsent_core.io.writers import with_columns
from tweetsent_core.learning import shards
from tweetsent_core.learning.fitting import fit_model
from tweetsent_core.learning.intake import Intake, PoolPart, take_in
from tweetsent_core.learning.seeds import Seeded, class_or_none, model_of_labels, seed_pool, within
from tweetsent_core.learning.shards import PoolOnDisk
from tweetsent_core.model.model import TrainedModel
from tweetsent_core.model.results import DECIMALS
from tweetsent_core.model.seeding import Expander
from tweetsent_core.progress import stage
from tweetsent_core.recipe import Recipe, starting_model
from tweetsent_core.text.batch import Batch
from tweetsent_core.workers import Workers, limited_to

# The report and the choice of posts to label need no more, beside those that the user labelled.
MOST_REVIEWED = 50_000


@dataclass
class Labelling:
    """A labelled pool. Each array has a row for every post that was read."""

    recipe: Recipe
    model: TrainedModel
    expander: Expander
    pool: Intake
    seeded: Seeded
    shares: Floats
    """Class probabilities; zeros for a post that is not in the corpus."""
    sample: Batch
    """Every labelled post, and a random part of the others."""
    sample_rows: Ints

    @property
    def classes(self) -> Ints:
        return np.concatenate([class_or_none(self.shares[files.rows]) for files in self.pool.shards])

    def origins(self, rows: slice | Ints) -> list[str]:
        """The first seeder that gave each post its final label, or else "expansion"."""
        classes = class_or_none(self.shares[rows])
        first = (self.seeded.ballots[rows] == classes[:, None]).argmax(axis=1)
        origins = np.where(self.seeded.classes[rows] == classes, first, -1)
        return list(np.array([*self.seeded.voters, "expansion"], object)[origins].tolist())

    def corpus(self) -> Iterator[tuple[pa.Table, list[str]]]:
        """The kept posts with their input columns, and the texts that were scored, a shard at a time."""
        for files in self.pool.shards:
            kept = has_any(self.shares[files.rows]).nonzero()[0]
            shares = self.shares[kept + files.start]
            added = {
                "label": self.recipe.label_set.named(shares.argmax(axis=1)),
                "confidence": shares.max(axis=1).astype(float).round(DECIMALS),
                "origin": self.origins(kept + files.start),
            }
            table = with_columns(files.read("table").take(to_arrow(kept)), added, warn=files.start == 0)
            yield table, files.read("posts")["text"].take(to_arrow(kept)).to_pylist()


def label_pool(
    recipe: Recipe, parts: Iterable[PoolPart], folder: Path, jobs: int | None, scheduler: str | None = None
) -> Labelling:
    """`folder` holds the shards, and must outlive the use of `Labelling.corpus`."""
    recipe.check_trainable()
    if recipe.seed is None:
        raise UsageError(
            "This recipe has no 'seed' step, so it needs labels. Use it with train, or choose another."
        )
    start = starting_model(recipe)
    # Idle workers would keep their caches through training, which is when this process needs the most.
    with Workers(jobs, scheduler) as workers:
        pool = take_in(recipe, parts, folder, workers)
        rows = pool.sample_rows(recipe)
        sample = pool.load(recipe, rows)
        sample.starting_model = start or model_of_labels(recipe, sample)
        expander = recipe.expand.unfitted() if recipe.expand else Expander()
        seeded = seed_pool(recipe, pool, sample, expander, workers)
        expander.fit(PoolOnDisk(pool.shards, workers, recipe.label_set))
        shares = np.empty((len(pool.empty), len(recipe.label_set)), np.float32)
        for files, part in zip(pool.shards, workers.map(shards.label, expander, pool.shards), strict=True):
            shares[files.rows] = within(part, recipe.is_learned)
    shares[pool.empty | pool.unwanted] = 0
    with limited_to(jobs):
        model = _train(recipe, sample.batch, shares[rows], pool.is_labelled[rows], start)
    trace_taught(model, (sample.batch.texts[post] for post in pool.is_labelled[rows].nonzero()[0].tolist()))
    reviewed = np.union1d(
        draw(len(rows), MOST_REVIEWED, recipe.random_seed), pool.is_labelled[rows].nonzero()[0]
    )
    batch = sample.batch if len(reviewed) == len(rows) else sample.batch.select(reviewed)
    del sample
    if recipe.label_rest:
        with Workers(jobs, scheduler) as workers:
            _label_rest(model, pool, shares, workers)
    return Labelling(recipe, model, expander, pool, seeded, shares, batch, rows[reviewed])


def _label_rest(model: TrainedModel, pool: Intake, shares: Floats, workers: Workers) -> None:
    """Fills in the rows of `shares` that have no label yet."""
    is_open = ~(has_any(shares) | pool.empty | pool.unwanted)
    unfinished = [files for files in pool.shards if is_open[files.rows].any()]
    tasks = ((files, is_open[files.rows].nonzero()[0]) for files in unfinished)
    with stage("Labelling the rest", int(is_open.sum())) as advance:
        for files, found in zip(unfinished, workers.map(shards.predict, model, tasks), strict=True):
            shares[files.rows][is_open[files.rows]] = found
            advance(len(found))


def _train(
    recipe: Recipe, sample: Batch, shares: Floats, is_labelled: Bools, start: TrainedModel | None
) -> TrainedModel:
    kept = has_any(shares).nonzero()[0]
    if not len(kept):
        raise InputError(
            "No post was certain enough to keep. Lower the expander's threshold, or give more posts."
        )
    guessed = max((~is_labelled[kept]).sum(), 1)
    each = 1.0 if recipe.pool_weight is None else min(1.0, recipe.pool_weight / guessed)
    weights = np.where(is_labelled[kept], recipe.label_weight, each)
    return fit_model(recipe, sample.select(kept), shares[kept] * weights[:, None], start)
