"""Runs a recipe's seeders over a pool, and leaves in each shard what an expander needs."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.errors import InputError
from tweetsent_core.labels import LABELS, NEUTRAL, UNLABELLED, LabelSet, one_hot
from tweetsent_core.learning.fitting import fit_model
from tweetsent_core.learning.intake import Intake
from tweetsent_core.learning.shards import ShardFiles
from tweetsent_core.model.features import Feature
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model.seeding import Expander, Posts, Seeder, Shard
from tweetsent_core.progress import stage
from tweetsent_core.recipe import Recipe
from tweetsent_core.registry import registry
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.privacy import without_private
from tweetsent_core.text.stored import Part, load_batch
from tweetsent_core.workers import Workers


class Seeded(NamedTuple):
    voters: list[str]
    """The trusted ones come first."""
    ballots: Ints
    """Each voter's class for each post, or -1."""
    classes: Ints
    """Each post's seed class, or -1."""


@dataclass
class _Seeding:
    """The fitted steps that turn a shard's tokens into seeds and counts."""

    analyzer: Analyzer
    trusted: Sequence[Seeder]
    seeder: Seeder | None
    starting_model: Model | None
    counted: Feature | None
    label_set: LabelSet
    classes: Bools
    share: float
    random_seed: int

    @property
    def voters(self) -> list[Seeder]:
        return [*self.trusted, *(self.seeder.members() if self.seeder else ())]


def seed_pool(recipe: Recipe, pool: Intake, sample: Posts, expander: Expander, workers: Workers) -> Seeded:
    if counted := expander.counted():
        counted = counted.unfitted().fit(_as_written(sample.batch))
    seeding = _Seeding(
        recipe.analyzer,
        [seeder.unfitted().fit(sample, recipe.random_seed) for seeder in recipe.trust.values()],
        recipe.seed and recipe.seed.unfitted().fit(sample, recipe.random_seed),
        sample.starting_model,
        counted,
        recipe.label_set,
        recipe.is_learned,
        recipe.seed_share,
        recipe.random_seed,
    )
    tasks = (
        (shard, pool.labels[shard.rows], pool.weights(shard.rows, recipe.label_weight))
        for shard in pool.shards
    )
    results = []
    with stage("Seeding", len(pool.labels)) as advance:
        for result in workers.map(_seed, seeding, tasks, any(v.uses_all_cores for v in seeding.voters)):
            results.append(result)
            advance(len(result[0]))
    ballots, classes = map(np.concatenate, zip(*results, strict=True))
    if sample.starting_model is None:
        _check_seeds(recipe, classes)
    return Seeded([registry().name_of(voter) for voter in seeding.voters], ballots, classes)


def _as_written(sample: Batch) -> Batch:
    """An expander's words are never saved or shown, so the sample is not read again without private ones."""
    batch = copy.copy(sample)
    batch.shared = {without_private: None}
    return batch


def _seed(seeding: _Seeding, task: tuple[ShardFiles, Ints, Floats]) -> tuple[Ints, Ints]:
    files, labels, weights = task
    texts = files.column("text")
    batch = load_batch(seeding.analyzer, [Part(files.tokens, texts)])
    posts = Posts(batch, files.column("author"), labels, seeding.starting_model, seeding.label_set)
    has_text = np.array([bool(text.strip()) for text in texts])[:, None]
    votes = [
        within(np.asarray(voter.vote(posts), float), seeding.classes) * has_text for voter in seeding.voters
    ]
    first_own = len(seeding.trusted)
    drawn = np.random.default_rng([seeding.random_seed, files.number]).random(len(batch)) < seeding.share
    votes[first_own:] = [vote * drawn[:, None] for vote in votes[first_own:]]

    seeds = seeding.seeder.merge(votes[first_own:]) if seeding.seeder else np.zeros_like(votes[0])
    trusted = np.zeros(len(batch), bool)
    for vote in reversed(votes[:first_own]):
        trusted |= vote.any(axis=1)
        seeds = np.where(vote.any(axis=1, keepdims=True), vote, seeds)
    files.save(Shard.of(batch, seeding.counted, seeds, trusted, weights))
    return np.stack([class_or_none(vote) for vote in votes], axis=1), class_or_none(seeds)


def within(shares: Floats, classes: Bools) -> Floats:
    """Probabilities over the recipe's classes. A post whose likeliest class is not one of them gets none."""
    kept = shares * classes * classes[shares.argmax(axis=1)][:, None]
    result: Floats = kept / np.maximum(kept.sum(axis=1, keepdims=True), 1e-30)
    return result


def class_or_none(shares: Floats) -> Ints:
    return np.where(shares.any(axis=1), shares.argmax(axis=1), -1).astype(np.int8)


def model_of_labels(recipe: Recipe, sample: Posts) -> TrainedModel | None:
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
