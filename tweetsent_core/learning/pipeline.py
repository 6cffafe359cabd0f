"""Labels a pool: tokenise once, seed, expand, and train on a sample of the result."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tweetsent_core.annotation.label_column import trace_taught
from tweetsent_core.arrays import Bools, Floats, Ints, draw, has_any
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import to_arrow
from tweetsent_core.io.writers import with_columns
from tweetsent_core.labels import LABELS, NEUTRAL, UNLABELLED, LabelSet, one_hot
from tweetsent_core.learning import shards
from tweetsent_core.learning.fitting import fit_model
from tweetsent_core.learning.pool import Intake, take_in
from tweetsent_core.learning.replies import Replies, ReplySeeder, teach
from tweetsent_core.learning.shards import PoolOnDisk, PoolPart, ShardFiles
from tweetsent_core.llm.asking import LargeModel
from tweetsent_core.model.features import Feature
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.model.results import DECIMALS
from tweetsent_core.model.seeding import Expander, Posts, Seeder, Shard, Trust
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.progress import log, stage
from tweetsent_core.recipe import Recipe, starting_model
from tweetsent_core.registry import registry
from tweetsent_core.text.analyzer import Analyzer, Part, load_batch
from tweetsent_core.text.batch import Batch, without_private
from tweetsent_core.workers import Workers, limited_to

# The report and the choice of posts to label look at this many posts, and at those that the user labelled.
MOST_REVIEWED = 50_000
# Each of the catch-all's stand-ins weighs as one post in this many, or a large pool would drown them.
POSTS_PER_STAND_IN = 500


class Seeded(NamedTuple):
    voters: list[str]
    """The trusted ones come first."""
    ballots: Ints
    """Each voter's class for each post, or -1."""
    classes: Ints
    """Each post's seed class, or -1."""
    stand_ins: Mapping[str, Sequence[str]]
    replied: ReplySeeder
    seeders: list[Seeder]
    """The voters themselves."""
    trust: Sequence[Trust]
    """For the last voters, if they were combined."""


@dataclass
class _Seeding:
    """What a worker needs to turn a shard's tokens into seeds and counts."""

    recipe: Recipe
    """With its seeders fitted."""
    analyzer: Analyzer
    starting_model: Model | None
    counted: Feature | None

    @property
    def voters(self) -> list[Seeder]:
        return [*self.recipe.trust.values(), *(self.recipe.seed.members() if self.recipe.seed else ())]


def seed_pool(
    recipe: Recipe,
    pool: Intake,
    sample: Posts,
    expander: Expander,
    workers: Workers,
    replies: Replies,
    llm: LargeModel | None,
) -> Seeded:
    if counted := expander.counted():
        counted = counted.unfitted().fit(_as_written(sample.batch))
    trust = {name: seeder.unfitted().fit(sample, recipe.random_seed) for name, seeder in recipe.trust.items()}
    seed = recipe.seed and recipe.seed.unfitted().fit(sample, recipe.random_seed)
    replied = ReplySeeder()
    if seed and (llm or replies.labels):
        # It comes last, so a person's label overrules it.
        trust[replies.name] = replied = teach(seed, sample, recipe, replies, llm)
    fitted = replace(recipe, trust=trust, seed=seed)
    seeding = _Seeding(fitted, recipe.analyzer, sample.starting_model, counted)
    tasks = (
        (shard, pool.labels[shard.rows], pool.weights(shard.rows, recipe.label_weight))
        for shard in pool.shards
    )
    results = []
    with stage("Seeding", len(pool.labels)) as advance:
        for result in workers.map(_seed, seeding, tasks, any(s.uses_all_cores for s in recipe.seeders)):
            results.append(result)
            advance(len(result[0]))
    ballots, classes = map(np.concatenate, zip(*results, strict=True))
    stand_ins = {name: own for each in fitted.seeders for name, own in each.stand_ins().items()}
    if sample.starting_model is None:
        _check_seeds(recipe, classes, stand_ins)
    voters = [replied.origin if voter is replied else registry().name_of(voter) for voter in seeding.voters]
    return Seeded(voters, ballots, classes, stand_ins, replied, seeding.voters, seed.trust() if seed else ())


def _as_written(sample: Batch) -> Batch:
    """Turns `without_private` off, which saves a second reading: an expander's words are never saved."""
    batch = copy.copy(sample)
    batch.shared = {without_private: None}
    return batch


def _seed(seeding: _Seeding, task: tuple[ShardFiles, Ints, Floats]) -> tuple[Ints, Ints]:
    files, labels, weights = task
    recipe, texts = seeding.recipe, files.column("text")
    batch = load_batch(seeding.analyzer, [Part(files.tokens, texts)])
    authors, cells = files.column("author"), files.read("cells").to_pydict()
    posts = Posts(batch, authors, labels, seeding.starting_model, recipe.label_set, recipe.codebook, cells)
    has_text = np.array([bool(text.strip()) for text in texts])[:, None]
    votes = [within(voter.checked_vote(posts), recipe) * has_text for voter in seeding.voters]
    first_own = len(recipe.trust)
    drawn = np.random.default_rng([recipe.random_seed, files.number]).random(len(batch)) < recipe.seed_share
    votes[first_own:] = [vote * drawn[:, None] for vote in votes[first_own:]]

    seeds = recipe.seed.merge(votes[first_own:]) if recipe.seed else np.zeros_like(votes[0])
    trusted = np.zeros(len(batch), bool)
    for vote in reversed(votes[:first_own]):
        trusted |= vote.any(axis=1)
        seeds = np.where(vote.any(axis=1, keepdims=True), vote, seeds)
    files.save(Shard.of(batch, seeding.counted, seeds, trusted, weights))
    *ballots, classes = (class_or_none(vote, recipe.label_set) for vote in (*votes, seeds))
    return np.stack(ballots, axis=1), classes


def within(probabilities: Floats, recipe: Recipe) -> Floats:
    """Probabilities over the recipe's classes. A post whose likeliest class is not one of them gets none."""
    if recipe.label_set.several:
        return probabilities
    classes = recipe.is_learned
    kept = probabilities * classes * classes[probabilities.argmax(axis=1)][:, None]
    result: Floats = kept / np.maximum(kept.sum(axis=1, keepdims=True), 1e-30)
    return result


def class_or_none(probabilities: Floats, label_set: LabelSet) -> Ints:
    if label_set.several:
        return np.where(probabilities.any(axis=1), label_set.most_likely(probabilities), -1)
    return np.where(probabilities.any(axis=1), probabilities.argmax(axis=1), -1).astype(np.int8)


def model_of_labels(recipe: Recipe, sample: Posts) -> TrainedModel | None:
    """A model trained on the user's labels alone, if a seeder wants one and they have two classes."""
    rows = (sample.labels != UNLABELLED).nonzero()[0]
    if not any(seeder.wants_model for seeder in recipe.seeders) or len(np.unique(sample.labels[rows])) < 2:
        return None
    return fit_model(recipe, sample.batch.select(rows), one_hot(sample.labels[rows], recipe.label_set))


def _check_seeds(recipe: Recipe, seed_classes: Ints, stand_ins: Mapping[str, Sequence[str]]) -> None:
    for name, count in recipe.label_set.counted(seed_classes).items():
        if count or name not in recipe.classes or (recipe.codebook and name == recipe.codebook.catch_all):
            continue
        if name in stand_ins:
            log.warning(f"No post seems to be '{name}'. If some are, give it other words, or label a few.")
        else:
            advice = (
                "Give the pool an author column and list neutral accounts with "
                "--set 'trust.accounts.accounts=[a, b]', "
                "learn two classes with --set 'classes=[negative, positive]'"
                if name == LABELS[NEUTRAL]
                else "Check --lang, give more posts, add your own words with --words"
            )
            if recipe.columns_read:
                advice = (
                    f"Check what is in {', '.join(recipe.columns_read)}, set 'classes' to those that it has"
                )
            raise InputError(
                f"No post was seeded as {name}. {advice}, or label a few {name} posts in a 'label' column."
            )


@dataclass
class Labelling:
    """A labelled pool. Each array has a row for every post that was read."""

    recipe: Recipe
    model: TrainedModel
    expander: Expander
    pool: Intake
    seeded: Seeded
    probabilities: Floats
    """Class probabilities; zeros for a post that is not in the corpus."""
    sample: Batch
    """Every labelled post, and a random part of the others."""
    sample_rows: Ints
    replies: Replies

    @property
    def classes(self) -> Ints:
        names = self.recipe.label_set
        return np.concatenate([class_or_none(self.probabilities[s.rows], names) for s in self.pool.shards])

    def confidences(self, rows: Ints) -> Floats:
        """With several classes to a post, that of the class which is most in doubt."""
        found = self.probabilities[rows]
        sure: Floats = (
            np.maximum(found, 1 - found).min(axis=1) if self.recipe.label_set.several else found.max(axis=1)
        )
        return sure

    def origins(self, rows: slice | Ints) -> list[str]:
        """The first seeder that gave each post its final label, or else "expansion"."""
        classes = class_or_none(self.probabilities[rows], self.recipe.label_set)
        first = (self.seeded.ballots[rows] == classes[:, None]).argmax(axis=1)
        origins = np.where(self.seeded.classes[rows] == classes, first, -1)
        return list(np.array([*self.seeded.voters, "expansion"], object)[origins].tolist())

    def corpus(self) -> Iterator[tuple[pa.Table, list[str]]]:
        """The kept posts with their input columns, and the texts that were scored, a shard at a time."""
        for files in self.pool.shards:
            kept = has_any(self.probabilities[files.rows]).nonzero()[0]
            rows, names = kept + files.start, self.recipe.label_set
            added = {
                "label": names.named(class_or_none(self.probabilities[rows], names)),
                "confidence": self.confidences(rows).astype(float).round(DECIMALS),
                "origin": self.origins(rows),
            }
            table = with_columns(files.read("table").take(to_arrow(kept)), added, warn=files.start == 0)
            yield table, files.column("text", kept)


def label_pool(
    recipe: Recipe,
    parts: Iterable[PoolPart],
    folder: Path,
    jobs: int | None,
    scheduler: str | None = None,
    replies: Replies | None = None,
    llm: LargeModel | None = None,
    soft_labels: Floats | None = None,
) -> Labelling:
    """`folder` holds the shards, and must outlive the use of `Labelling.corpus`."""
    recipe.check_trainable()
    if recipe.seed is None:
        raise UsageError(
            "This recipe has no 'seed' step, so it needs labels. Use it with train, or choose another."
        )
    steps = {registry().name_of(step) for step in (*recipe.seeders, recipe.expand) if step}
    if recipe.label_set.several and steps - {"labels", "codebook", "none"}:
        raise UsageError("With several classes to a post, bootstrap needs --recipe codebook.")
    for name in recipe.classes if recipe.label_set.several else ():
        if name.lower() in installed_spellings()["catch_all"]:
            raise UsageError(
                f"With 'several', a post that fits no class is labelled 'none'. Remove the class '{name}', "
                "or rename it if it is a subject of its own."
            )
    replies = replies or Replies.of(recipe, llm)
    start = starting_model(recipe)
    # Idle workers would keep their caches through training, which is when this process needs the most.
    with Workers(jobs, scheduler) as workers:
        pool = take_in(recipe, parts, folder, workers)
        rows = pool.sample_rows(recipe, replies.labels)
        sample = pool.load(recipe, rows)
        sample.starting_model = start or model_of_labels(recipe, sample)
        expander = recipe.expand.unfitted() if recipe.expand else Expander()
        seeded = seed_pool(recipe, pool, sample, expander, workers, replies, llm)
        expander.fit(PoolOnDisk(pool.shards, workers, recipe.label_set))
        probabilities = np.empty((len(pool.empty), len(recipe.label_set)), np.float32)
        for files, part in zip(pool.shards, workers.map(shards.label, expander, pool.shards), strict=True):
            probabilities[files.rows] = within(part, recipe)
    if soft_labels is not None and recipe.uses_labels:  # those of the first posts, from their annotators
        probabilities[: len(soft_labels)] = within(soft_labels, recipe)
    probabilities[pool.empty | pool.unwanted] = 0
    is_open = ~(has_any(probabilities) | pool.empty | pool.unwanted) & recipe.label_rest
    train = partial(_train, sample.batch, probabilities[rows], pool.is_labelled[rows], seeded, start)
    with limited_to(jobs):
        model = quick = train(recipe)
        fast = {name: feature for name, feature in recipe.features.items() if not feature.uses_all_cores}
        # An encoder reads no more than the sample, however large the pool is.
        if is_open.any() and fast and fast != recipe.features:
            quick = train(replace(recipe, features=fast))
    trace_taught(model, (sample.batch.texts[post] for post in pool.is_labelled[rows].nonzero()[0].tolist()))
    reviewed = np.union1d(
        draw(len(rows), MOST_REVIEWED, recipe.random_seed), pool.is_labelled[rows].nonzero()[0]
    )
    batch = sample.batch if len(reviewed) == len(rows) else sample.batch.select(reviewed)
    del sample, train
    if is_open.any():
        with Workers(jobs, scheduler) as workers:
            _label_rest(quick, pool, is_open, probabilities, workers)
    return Labelling(recipe, model, expander, pool, seeded, probabilities, batch, rows[reviewed], replies)


def _label_rest(
    model: TrainedModel, pool: Intake, is_open: Bools, probabilities: Floats, workers: Workers
) -> None:
    """Fills in the rows of `probabilities` that have no label yet."""
    unfinished = [files for files in pool.shards if is_open[files.rows].any()]
    tasks = ((files, is_open[files.rows].nonzero()[0]) for files in unfinished)
    with stage("Labelling the rest", int(is_open.sum())) as advance:
        for files, found in zip(unfinished, workers.map(shards.predict, model, tasks), strict=True):
            probabilities[files.rows][is_open[files.rows]] = found
            advance(len(found))


def _train(
    sample: Batch,
    probabilities: Floats,
    is_labelled: Bools,
    seeded: Seeded,
    start: TrainedModel | None,
    recipe: Recipe,
) -> TrainedModel:
    kept = has_any(probabilities).nonzero()[0]
    if not len(kept):
        raise InputError(
            "No post was certain enough to keep. Lower the expander's threshold, or give more posts."
        )
    guessed = max((~is_labelled[kept]).sum(), 1)
    each = 1.0 if recipe.pool_weight is None else min(1.0, recipe.pool_weight / guessed)
    weights = np.where(is_labelled[kept], recipe.label_weight, each)
    batch, targets, names = sample.select(kept), probabilities[kept], recipe.label_set
    if seeded.replied.said:
        weights[[text in seeded.replied.said for text in batch.texts]] = max(1, recipe.label_weight / 2)
    counts = names.counted(class_or_none(targets, names))
    # A pool's few odd posts don't show what other subjects look like, so the catch-all always lacks some.
    catch_all = recipe.codebook and recipe.codebook.catch_all
    lacking = {n: own for n, own in seeded.stand_ins.items() if n == catch_all or counts[n] < len(own)}
    if added := [(name, text) for name, own in lacking.items() for text in own]:
        classes, texts = zip(*added, strict=True)
        batch = batch.analyzer([*batch.texts, *texts])
        targets = np.vstack([targets, np.array(classes)[:, None] == np.array(names)])
        heavier = max(1, weights.sum() / POSTS_PER_STAND_IN)
        weights = np.append(weights, [heavier if name == catch_all else 1 for name in classes])
    if names.several:
        return fit_model(recipe, batch, targets, weights=weights[:, None])
    return fit_model(recipe, batch, targets * weights[:, None], start)
