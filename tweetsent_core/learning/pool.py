"""Takes a pool in: reads its files, tokenises it into shards, and finds which posts count."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from tweetsent_core.annotation.journal import AUDIT, NOT_RELEVANT, Entry, key_of
from tweetsent_core.annotation.label_column import PeoplesLabels, audited_texts, is_post, without_audit
from tweetsent_core.arrays import Bools, Floats, Ints, draw, has_any, word_keys
from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.inputs import as_texts, described
from tweetsent_core.io.arrays import string_array
from tweetsent_core.io.columns import name_key
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.repair import repaired
from tweetsent_core.labels import UNLABELLED, one_hot
from tweetsent_core.learning import shards
from tweetsent_core.learning.shards import PoolPart, ShardFiles
from tweetsent_core.model.seeding import FILE, Posts
from tweetsent_core.progress import log, stage
from tweetsent_core.recipe import Recipe
from tweetsent_core.text.analyzer import Part, load_batch
from tweetsent_core.text.copies import files_of
from tweetsent_core.workers import Workers

FEWEST_POSTS = 30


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

    def sample_rows(self, recipe: Recipe, replied: Collection[str]) -> Ints:
        """Every labelled post, those with the `replied` keys, and as many others as the recipe allows."""
        others = np.flatnonzero(self.distinct & ~self.is_labelled)
        drawn = others[draw(len(others), recipe.most_posts, recipe.random_seed)]
        texts = (text for shard in self.shards for text in shard.column("text"))
        is_replied = self.distinct & ([key_of(text) in replied for text in texts] if replied else False)
        return np.union1d(drawn, np.flatnonzero(self.is_labelled | is_replied))

    def load(self, recipe: Recipe, rows: Ints) -> Posts:
        authors, columns = list[str](), {n: list[str]() for n in self.shards[0].read("cells").column_names}

        def parts() -> Iterator[Part]:
            for shard in self.shards:
                own = rows[slice(*rows.searchsorted([shard.rows.start, shard.rows.stop]))] - shard.start
                authors.extend(shard.column("author", own))
                for name, cells in columns.items():
                    cells.extend(shard.column(name, own, "cells"))
                yield Part(shard.tokens, shard.column("text"), own)

        with stage("Sampling the pool"):
            batch = load_batch(recipe.analyzer, parts())
        return Posts(batch, authors, self.labels[rows], None, recipe.label_set, recipe.codebook, columns)


def take_in(recipe: Recipe, parts: Iterable[PoolPart], folder: Path, workers: Workers) -> Intake:
    files, hashes, empty, labels, has_cells = _tokenise(recipe, parts, folder, workers)
    if not recipe.uses_labels:
        labels = np.full_like(labels, UNLABELLED)
    unwanted = has_any(one_hot(labels, recipe.label_set)[:, ~recipe.is_learned])
    if unwanted.any():
        log.warning(
            "%d posts are labelled with a class that the recipe leaves out, and are not used.", unwanted.sum()
        )
    is_labelled = (labels != UNLABELLED) & ~empty & ~unwanted
    distinct = _first_of_each(hashes, is_labelled, has_cells) & ~empty & ~unwanted
    if distinct.sum() < FEWEST_POSTS and not is_labelled.any():
        raise InputError(
            f"The pool has {distinct.sum()} different posts, and bootstrap needs at least {FEWEST_POSTS}; "
            "thousands work better. To label a few posts, use predict."
        )
    return Intake(files, labels, empty, unwanted, is_labelled, distinct)


def _tokenise(
    recipe: Recipe, parts: Iterable[PoolPart], folder: Path, workers: Workers
) -> tuple[list[ShardFiles], Ints, Bools, Ints, Bools]:
    reading, hashes, empty, labels = shards.fingerprint(recipe.analyzer), [], [], []
    labelled, audited, has_cells = list[str](), list[str](), list[bool]()
    sources, filled = set[tuple[str, str]](), set[tuple[str, str]]()

    def written() -> Iterator[ShardFiles]:
        start = 0
        for number, part in enumerate(part for part in parts if part.texts):
            stripped = list(map(str.strip, part.texts))
            hashes.append(word_keys(stripped))
            empty.append(~np.fromiter(map(is_post, stripped), bool))
            labels.append(part.labels)
            labelled.extend(part.texts[row] for row in (part.labels != UNLABELLED).nonzero()[0].tolist())
            audited.extend(part.audited)
            has_cells.extend(map(any, zip(*(part.columns[n] for n in recipe.columns_read), strict=True)))
            for name in recipe.columns_read:
                sources.update((file, name) for file in set(part.columns[FILE]) if file)
                filled.update((file, name) for file in set(compress(part.columns[FILE], part.columns[name])))
            yield ShardFiles.write(folder, number, start, part, reading)
            start += len(part.texts)

    files, reused = [], 0
    with stage("Reading posts") as advance:
        for shard, was_done in workers.map(shards.tokenise, recipe.analyzer, written()):
            files.append(shard)
            reused += was_done
            advance(shard.size)
    if not files:
        raise InputError("The pool has no posts. Check that the file has rows under its header.")
    for file, name in sorted(sources - filled):
        log.warning(f"{file} has no column '{name}', or an empty one, so its posts get no seeds from it.")
    if reused:
        log.info("Resumed: %d of %d shards were already tokenised.", reused, len(files))
    teaching = without_audit(np.concatenate(labels), labelled, audited)
    return files, np.concatenate(hashes), np.concatenate(empty), teaching, np.array(has_cells, bool)


def _first_of_each(hashes: Ints, is_labelled: Bools, has_cells: Bools) -> Bools:
    """A repost counts once, in a row with cells for the seeders if it has one.

    Every labelled post counts, and stands for its unlabelled copies.
    """
    first, order = np.zeros(len(hashes), bool), np.append(has_cells.nonzero()[0], np.arange(len(hashes)))
    first[order[np.unique(hashes[order], return_index=True)[1]]] = True
    return (first & ~np.isin(hashes, hashes[is_labelled])) | is_labelled


def seeder_columns(recipe: Recipe, table: Any, files: list[str] | None = None) -> dict[str, list[str]]:
    """The cells that the seeders read, from a frame, an Arrow table or a mapping of columns."""
    table = {} if table is None else table
    if not (isinstance(table, Mapping) or hasattr(table, "columns")):
        raise UsageError(
            f"`columns` takes a frame, or a dict of lists, not {described(table, for_column=False)}"
        )
    names, found = list(getattr(table, "column_names", getattr(table, "columns", table))), {}
    for wanted in recipe.columns_read:
        # Files may spell one column differently, and each row then has only one of the spellings.
        spelt = sorted(
            (n for n in names if n == wanted or name_key(str(n)) == name_key(wanted) != ""),
            key=lambda n: n != wanted,
        )
        if not spelt:
            advice = choices(wanted, map(str, names)) if names else "Use bootstrap, in Python with `columns`."
            raise InputError(f"A seeder reads the column '{wanted}', which the pool doesn't have. {advice}")
        rows = zip(*(as_texts(table[name]) for name in spelt), strict=True)
        found[wanted] = [next(filter(str.strip, row), "") for row in rows]
        found[FILE] = files or (as_texts(table[FILE]) if FILE in names else [""] * len(found[wanted]))
    return found


def check_mapping_is_used(recipe: Recipe, mapping: Mapping[str, str] | None, has_labels: bool) -> None:
    if mapping and recipe.columns_read and not has_labels:
        pairs = ", ".join(f"{cell}: {label}" for cell, label in mapping.items())
        raise UsageError(
            "--labels (in Python, `mapping`) is for your own labels, and the pool has none. "
            f"For seeds, give it to the seeder: {{name: column, labels: {{{pairs}}}}}"
        )


def _without_seeds_as_labels(batches: Iterable[PostBatch], recipe: Recipe) -> Iterator[PostBatch]:
    """What a seeder reads is no person's label, whatever its column is called."""
    taken = set(map(name_key, recipe.columns_read))
    for posts in batches:
        for _, roles in posts.runs:
            if name_key(roles.columns.get("label", "")) in taken - {""}:
                log.info("'%s' gives seeds, so is not read as your own labels.", roles.columns.pop("label"))
        yield posts


def pool_parts(
    batches: Iterable[PostBatch],
    paths: Sequence[str | Path],
    mapping: Mapping[str, str] | None,
    returned: Mapping[str, Entry],
    recipe: Recipe,
) -> Iterator[PoolPart]:
    """Labels that came back go to their posts in the pool. Those whose post is gone are added at the end.

    An audit's labels are held out. A post that is not relevant counts as empty, so every row keeps its place.
    """
    names, uses_labels = recipe.label_set, recipe.uses_labels
    wanted = {key: names.number(str(e.label)) for key, e in returned.items() if uses_labels and not e.mark}
    unseen, own, column = {key: returned[key].text for key in wanted}, 0, PeoplesLabels(paths, mapping, names)
    # A label may have been given for a post's damaged text, which the pool now gives repaired.
    mended = repaired(string_array(list(unseen.values()))).to_pylist() if unseen else []
    stored_as = dict(zip(map(key_of, mended), unseen, strict=True)) | {key: key for key in wanted}
    if wanted:
        log.info("Using the %d labels that you gave in this folder.", len(wanted))
    if left_out := {key for key, entry in returned.items() if entry.mark == NOT_RELEVANT}:
        log.info("Leaving out the %d posts that you marked as not relevant.", len(left_out))
    audited = [entry.text for entry in returned.values() if entry.mark == AUDIT]
    batches = _without_seeds_as_labels(batches, recipe)
    for posts in column.with_ratings(batches) if uses_labels else batches:
        labels: Ints = np.full(len(posts), UNLABELLED, np.int64 if names.several else np.int8)
        if uses_labels and posts.column("label") is not None:
            with _unless_not_sentiment():
                labels = column.read(posts)
            own += int((labels != UNLABELLED).sum())
            audited += audited_texts(posts, labels)
        for row, key in enumerate(map(key_of, posts.texts) if wanted else ()):
            if key in stored_as:
                labels[row] = wanted[stored_as[key]]
                unseen.pop(stored_as[key], None)
        texts = ["" if left_out and key_of(text) in left_out else text for text in posts.texts]
        authors = posts.column("author") or [""] * len(posts)
        cells = seeder_columns(recipe, posts.table, files_of(posts))
        yield PoolPart(posts.table, texts, authors, labels, cells, audited)
        audited = []
    with _unless_not_sentiment():
        column.finish()
    check_mapping_is_used(recipe, mapping, bool(own or returned))
    if own:
        log.info("Read %d labels in the column '%s'.", own, posts.columns["label"])
    if unseen := {key: text for key, text in unseen.items() if text}:
        log.warning("%d posts that you labelled are not in the pool. They are added to it.", len(unseen))
        texts, classes = list(unseen.values()), np.array([wanted[key] for key in unseen], labels.dtype)
        columns = [
            string_array(texts).cast(field.type)
            if field.name == posts.columns["text"]
            else pa.nulls(len(texts), field.type)
            for field in posts.table.schema
        ]
        table = pa.table(columns, posts.table.column_names)
        yield PoolPart(table, texts, [""] * len(texts), classes, seeder_columns(recipe, table))


def of_the_same_pool(batches: Iterable[PostBatch], keys: set[str], sheet: Path) -> Iterator[PostBatch]:
    """Refuses a pool that has none of the posts with these keys, which the folder's labels were given for."""
    is_same = False
    for posts in batches:
        is_same = is_same or not keys.isdisjoint(map(key_of, posts.texts))
        yield posts
    if not is_same:
        raise UsageError(
            f"{sheet.parent} holds your labels for another pool. Choose another folder or, "
            f"to use them for this pool too, name {sheet} after the pool's files."
        )


@contextmanager
def _unless_not_sentiment() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{error}\nIf that column is not sentiment, add --set trust.labels=false.") from None
