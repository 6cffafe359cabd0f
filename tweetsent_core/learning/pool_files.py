"""Reads a pool's files as the parts that labelling works on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa

from tweetsent_core.annotation.journal import AUDIT, NOT_RELEVANT, Entry, key_of
from tweetsent_core.annotation.label_column import PeoplesLabels
from tweetsent_core.annotation.teaching import audited_texts
from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import string_array
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.repair import repaired
from tweetsent_core.labels import UNLABELLED
from tweetsent_core.learning.intake import PoolPart
from tweetsent_core.progress import log
from tweetsent_core.recipe import Recipe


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
    wanted = {key: names.index(e.label) for key, e in returned.items() if uses_labels and not e.mark}
    unseen, own, column = {key: returned[key].text for key in wanted}, 0, PeoplesLabels(paths, mapping, names)
    # A label may have been given for a post's damaged text, which the pool now gives repaired.
    mended = repaired(string_array(list(unseen.values()))).to_pylist() if unseen else []
    stored_as = dict(zip(map(key_of, mended), unseen, strict=True)) | {key: key for key in wanted}
    if wanted:
        log.info("Using the %d labels that you gave in this folder.", len(wanted))
    if left_out := sum(entry.mark == NOT_RELEVANT for entry in returned.values()):
        log.info("Leaving out the %d posts that you marked as not relevant.", left_out)
    audited = [entry.text for entry in returned.values() if entry.mark == AUDIT]
    for posts in batches:
        labels: Ints = np.full(len(posts), UNLABELLED, np.int8)
        if uses_labels and posts.column("label") is not None:
            with _unless_not_sentiment():
                labels = column.read(posts)
            own += int((labels != UNLABELLED).sum())
            audited += audited_texts(posts, labels)
        for row, key in enumerate(map(key_of, posts.texts) if wanted else ()):
            if key in stored_as:
                labels[row] = wanted[stored_as[key]]
                unseen.pop(stored_as[key], None)
        texts = _only_relevant(posts.texts, returned)
        yield PoolPart(posts.table, texts, posts.column("author") or [""] * len(posts), labels, audited)
        audited = []
    with _unless_not_sentiment():
        column.finish()
    if own:
        log.info("Read %d labels in the column '%s'.", own, posts.columns["label"])
    if unseen := {key: text for key, text in unseen.items() if text}:
        log.warning("%d posts that you labelled are not in the pool. They are added to it.", len(unseen))
        texts, classes = list(unseen.values()), np.array([wanted[key] for key in unseen], np.int8)
        columns = [
            string_array(texts).cast(field.type)
            if field.name == posts.columns["text"]
            else pa.nulls(len(texts), field.type)
            for field in posts.table.schema
        ]
        yield PoolPart(pa.table(columns, posts.table.column_names), texts, [""] * len(texts), classes)


def _only_relevant(texts: list[str], returned: Mapping[str, Entry]) -> list[str]:
    """With an empty text in place of each post that is marked as not relevant."""
    marked = {key for key, entry in returned.items() if entry.mark == NOT_RELEVANT}
    return ["" if key_of(text) in marked else text for text in texts] if marked else texts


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
