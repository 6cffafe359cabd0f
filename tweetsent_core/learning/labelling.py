"""Labels a pool: tokenise once, seed, expand, and train on a sample of the result."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tweetsent_core.arrays import Bools, Floats, Ints, draw, has_any
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import to_arrow
from tweetsent_core.io.writers import with_columns
from tweetsent_core.labels import LABELS, NEUTRAL, UNLABELLED, one_hot
from tweetsent_core.learning import shards
from tweetsent_core.learning.fitting import fit_model, starting_model
from tweetsent_core.learning.labelled import is_post
from tweetsent_core.learning.shards import EXPANSION, PoolOnDisk, Seeding, ShardFiles
from tweetsent_core.model.model import TrainedModel
from tweetsent_core.model.results import DECIMALS
from tweetsent_core.model.seeding import Expander, Posts
from tweetsent_core.progress import stage
from tweetsent_core.recipe import Recipe
from tweetsent_core.registry import registry
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.stored import Part, load_batch
from tweetsent_core.workers import Workers

FEWEST_POSTS = 30
log = logging.getLogger("tweetsent")


class PoolPart(NamedTuple):
    table: pa.Table
    texts: list[str]
    authors: list[str]
    labels: Ints


@dataclass
class Labelling:
    """A labelled pool. Each array has a row for every post that was read."""

    recipe: Recipe
    model: TrainedModel
    expander: Expander
    shards: list[ShardFiles]
    distinct: Bools
    empty: Bools
    own_labels: Ints
    voters: list[str]
    ballots: Ints
    seed_classes: Ints
    shares: Floats
    """Class probabilities; zeros for a post that is not in the corpus."""
    sample: Batch
    sample_rows: Ints

    @property
    def classes(self) -> Ints:
        return shards.class_or_none(self.shares)

    def origins(self, rows: slice | Ints) -> list[str]:
        """The first seeder that gave each post its final label, or else "expansion"."""
        classes = shards.class_or_none(self.shares[rows])
        first = (self.ballots[rows] == classes[:, None]).argmax(axis=1)
        origins = np.where(self.seed_classes[rows] == classes, first, EXPANSION)
        return list(np.array([*self.voters, "expansion"], object)[origins].tolist())

    def corpus(self) -> Iterator[tuple[pa.Table, list[str]]]:
        """The kept posts with their input columns, and the texts that were scored, a shard at a time."""
        for files in self.shards:
            kept = has_any(self.shares[files.rows]).nonzero()[0]
            shares = self.shares[kept + files.start]
            added = {
                "label": self.recipe.label_set.named(shares.argmax(axis=1)),
                "confidence": shares.max(axis=1).astype(float).round(DECIMALS),
                "origin": self.origins(kept + files.start),
            }
            table = with_columns(files.read("table").take(to_arrow(kept)), added, warn=files.start == 0)
            yield table, files.read("posts")["text"].take(to_arrow(kept)).to_pylist()


def label_pool(recipe: Recipe, parts: Iterable[PoolPart], folder: Path, workers: Workers) -> Labelling:
    """`folder` holds the shards, and must outlive the use of `Labelling.corpus`."""
    recipe.check_trainable()
    if recipe.seed is None:
        raise UsageError(
            "This recipe has no 'seed' step, so it needs labels. Use it with train, or choose another."
        )
    start, label_set = starting_model(recipe), recipe.label_set
    files, hashes, empty, labels = _tokenise(recipe, parts, folder, workers)
    if not recipe.uses_labels:
        labels = np.full_like(labels, UNLABELLED)
    unwanted = ~np.isin(labels, [UNLABELLED, *map(label_set.index, recipe.classes)])
    if unwanted.any():
        log.warning(
            "%d posts are labelled with a class that the recipe leaves out, and are not used.", unwanted.sum()
        )
    is_labelled = (labels != UNLABELLED) & ~empty & ~unwanted
    distinct = _first_of_each(hashes, is_labelled) & ~empty & ~unwanted
    if distinct.sum() < FEWEST_POSTS and not is_labelled.any():
        raise InputError(
            f"The pool has {distinct.sum()} different posts, and bootstrap needs at least {FEWEST_POSTS}; "
            "thousands work better. To label a few posts, use predict."
        )
    weights = np.where(is_labelled, recipe.label_weight, 1.0) * distinct
    others = (distinct & ~is_labelled).nonzero()[0]
    rows = np.union1d(
        others[draw(len(others), recipe.most_posts, recipe.random_seed)], is_labelled.nonzero()[0]
    )
    sample = _load_sample(recipe, files, rows, labels)
    sample.starting_model = start or _model_of_labels(recipe, sample)

    expander = recipe.expand.unfitted() if recipe.expand else Expander()
    counted = expander.counted()
    classes = np.isin(label_set, recipe.classes)
    seeding = Seeding(
        recipe.analyzer,
        [seeder.unfitted().fit(sample, recipe.random_seed) for seeder in recipe.trust.values()],
        recipe.seed and recipe.seed.unfitted().fit(sample, recipe.random_seed),
        sample.starting_model,
        counted and counted.unfitted().fit(sample.batch),
        label_set,
        classes,
        recipe.seed_share,
        recipe.random_seed,
    )
    tasks = [(shard, labels[shard.rows], weights[shard.rows]) for shard in files]
    seeded = []
    with stage("Seeding", len(labels)) as advance:
        for result in workers.map(shards.seed, seeding, tasks, any(v.uses_all_cores for v in seeding.voters)):
            seeded.append(result)
            advance(len(result.classes))
    seed_classes = np.concatenate([result.classes for result in seeded])
    if sample.starting_model is None:
        _check_seeds(recipe, seed_classes)

    expander.fit(PoolOnDisk(files, workers, label_set))
    shares = np.concatenate(
        [shards.within(part, classes) for part in workers.map(shards.label, expander, files)]
    )
    shares[empty | unwanted] = 0
    return Labelling(
        recipe=recipe,
        model=_train(recipe, sample.batch, shares[rows], is_labelled[rows], start),
        expander=expander,
        shards=files,
        distinct=distinct,
        empty=empty,
        own_labels=labels,
        voters=[registry().name_of(voter) for voter in seeding.voters],
        ballots=np.concatenate([result.ballots for result in seeded]),
        seed_classes=seed_classes,
        shares=shares,
        sample=sample.batch,
        sample_rows=rows,
    )


def _tokenise(
    recipe: Recipe, parts: Iterable[PoolPart], folder: Path, workers: Workers
) -> tuple[list[ShardFiles], Ints, Bools, Ints]:
    reading, hashes, empty, labels = shards.fingerprint(recipe.analyzer), [], [], []

    def written() -> Iterator[ShardFiles]:
        start = 0
        for number, part in enumerate(part for part in parts if part.texts):
            stripped = list(map(str.strip, part.texts))
            hashes.append(np.fromiter(map(hash, stripped), np.int64))
            empty.append(~np.fromiter(map(is_post, stripped), bool))
            labels.append(part.labels)
            yield ShardFiles.write(folder, number, start, part.table, part.texts, part.authors, reading)
            start += len(part.texts)

    files, reused = [], 0
    with stage("Reading posts") as advance:
        for shard, was_done in workers.map(shards.tokenise, recipe.analyzer, written()):
            files.append(shard)
            reused += was_done
            advance(shard.size)
    if not files:
        raise InputError("The pool has no posts. Check that the file has rows under its header.")
    if reused:
        log.info("Resumed: %d of %d shards were already tokenised.", reused, len(files))
    return files, np.concatenate(hashes), np.concatenate(empty), np.concatenate(labels)


def _first_of_each(hashes: Ints, is_labelled: Bools) -> Bools:
    """A repost counts once. Every labelled post counts, and stands for its unlabelled copies."""
    first = np.zeros(len(hashes), bool)
    first[np.unique(hashes, return_index=True)[1]] = True
    return (first & ~np.isin(hashes, hashes[is_labelled])) | is_labelled


def _load_sample(recipe: Recipe, files: list[ShardFiles], rows: Ints, labels: Ints) -> Posts:
    authors: list[str] = []

    def parts() -> Iterator[Part]:
        for shard in files:
            own = rows[slice(*rows.searchsorted([shard.rows.start, shard.rows.stop]))] - shard.start
            authors.extend(shard.read("posts")["author"].take(to_arrow(own)).to_pylist())
            yield Part(shard.tokens, shard.column("text"), own)

    with stage("Sampling the pool"):
        return Posts(load_batch(recipe.analyzer, parts()), authors, labels[rows], None, recipe.label_set)


def _model_of_labels(recipe: Recipe, sample: Posts) -> TrainedModel | None:
    rows = (sample.labels != UNLABELLED).nonzero()[0]
    is_wanted = recipe.seed is not None and any(seeder.wants_model for seeder in recipe.seed.members())
    if not is_wanted or len(np.unique(sample.labels[rows])) < 2:
        return None
    return fit_model(recipe, sample.batch.select(rows), one_hot(sample.labels[rows], recipe.label_set))


def _check_seeds(recipe: Recipe, seed_classes: Ints) -> None:
    for name in recipe.classes:
        if not (seed_classes == recipe.label_set.index(name)).any():
            advice = (
                "Give the pool an author column and list neutral accounts with "
                "--set 'trust.accounts.accounts=[a, b]', "
                "learn two classes with --set 'classes=[negative, positive]'"
                if name == LABELS[NEUTRAL]
                else "Check --lang, give more posts, add your own words with --words"
            )
            raise InputError(
                f"No post was seeded as {name}. {advice}, or label a few {name} posts in a 'label' column."
            )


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
