"""Takes a pool in: tokenises it into shards, and finds which of its posts count."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tweetsent_core.annotation.label_column import is_post
from tweetsent_core.annotation.teaching import without_audit
from tweetsent_core.arrays import Bools, Floats, Ints, draw
from tweetsent_core.errors import InputError
from tweetsent_core.io.arrays import to_arrow
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.learning import shards
from tweetsent_core.learning.shards import ShardFiles
from tweetsent_core.model.seeding import Posts
from tweetsent_core.progress import log, stage
from tweetsent_core.recipe import Recipe
from tweetsent_core.text.stored import Part, load_batch
from tweetsent_core.workers import Workers

FEWEST_POSTS = 30


class PoolPart(NamedTuple):
    table: pa.Table
    texts: list[str]
    authors: list[str]
    labels: Ints
    audited: Sequence[str] = ()
    """Posts with an audit's label. No label of theirs or of a copy, in any part, is learned from."""


@dataclass
class Intake:
    """Each array has a row for every post that was read."""

    shards: list[ShardFiles]
    labels: Ints
    """The user's own."""
    empty: Bools
    unwanted: Bools
    """Labelled with a class that the recipe leaves out."""
    is_labelled: Bools
    distinct: Bools

    def weights(self, rows: slice, label_weight: float) -> Floats:
        return np.where(self.is_labelled[rows], label_weight, 1.0) * self.distinct[rows]

    def sample_rows(self, recipe: Recipe) -> Ints:
        """Every labelled post, and as many of the others as the recipe allows."""
        others = np.flatnonzero(self.distinct & ~self.is_labelled)
        drawn = others[draw(len(others), recipe.most_posts, recipe.random_seed)]
        return np.union1d(drawn, np.flatnonzero(self.is_labelled))

    def load(self, recipe: Recipe, rows: Ints) -> Posts:
        authors: list[str] = []

        def parts() -> Iterator[Part]:
            for shard in self.shards:
                own = rows[slice(*rows.searchsorted([shard.rows.start, shard.rows.stop]))] - shard.start
                authors.extend(shard.read("posts")["author"].take(to_arrow(own)).to_pylist())
                yield Part(shard.tokens, shard.column("text"), own)

        with stage("Sampling the pool"):
            return Posts(
                load_batch(recipe.analyzer, parts()), authors, self.labels[rows], None, recipe.label_set
            )


def take_in(recipe: Recipe, parts: Iterable[PoolPart], folder: Path, workers: Workers) -> Intake:
    files, hashes, empty, labels = _tokenise(recipe, parts, folder, workers)
    if not recipe.uses_labels:
        labels = np.full_like(labels, UNLABELLED)
    unwanted = (labels != UNLABELLED) & ~recipe.is_learned[labels]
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
    return Intake(files, labels, empty, unwanted, is_labelled, distinct)


def _tokenise(
    recipe: Recipe, parts: Iterable[PoolPart], folder: Path, workers: Workers
) -> tuple[list[ShardFiles], Ints, Bools, Ints]:
    reading, hashes, empty, labels = shards.fingerprint(recipe.analyzer), [], [], []
    labelled, audited = list[str](), list[str]()

    def written() -> Iterator[ShardFiles]:
        start = 0
        for number, part in enumerate(part for part in parts if part.texts):
            stripped = list(map(str.strip, part.texts))
            hashes.append(np.fromiter(map(hash, stripped), np.int64))
            empty.append(~np.fromiter(map(is_post, stripped), bool))
            labels.append(part.labels)
            labelled.extend(part.texts[row] for row in (part.labels != UNLABELLED).nonzero()[0].tolist())
            audited.extend(part.audited)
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
    teaching = without_audit(np.concatenate(labels), labelled, audited)
    return files, np.concatenate(hashes), np.concatenate(empty), teaching


def _first_of_each(hashes: Ints, is_labelled: Bools) -> Bools:
    """A repost counts once. Every labelled post counts, and stands for its unlabelled copies."""
    first = np.zeros(len(hashes), bool)
    first[np.unique(hashes, return_index=True)[1]] = True
    return (first & ~np.isin(hashes, hashes[is_labelled])) | is_labelled
