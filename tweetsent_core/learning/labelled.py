"""Reads the labels that a model may learn from."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tweetsent_core.annotation.label_column import is_post, labels_of, spellings_of
from tweetsent_core.annotation.teaching import audited_texts, without_audit
from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.inputs import as_texts
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.labels import LABELS, UNLABELLED, LabelReader, LabelSet
from tweetsent_core.packs.posts import read_all


def parse_labels(
    values: Iterable[object], mapping: Mapping[str, str] | None = None, label_set: LabelSet = LABELS
) -> Ints:
    """Class numbers for labels as people write them. A missing label gives UNLABELLED."""
    return LabelReader(label_set, spellings_of(label_set), mapping).read_all(as_texts(values))


def teaching_labels(
    posts: PostBatch,
    paths: Sequence[str | Path],
    mapping: Mapping[str, str] | None = None,
    label_set: LabelSet = LABELS,
) -> Ints:
    """The label column, less the labels of audit posts."""
    given = labels_of(posts, paths, mapping, label_set)
    texts = [posts.texts[row] for row in (given != UNLABELLED).nonzero()[0].tolist()]
    labels = without_audit(given, texts, audited_texts(posts, given))
    if texts and (labels == UNLABELLED).all():
        raise InputError(
            f"Every label in {', '.join(map(str, paths))} is an audit's. A model that learned from them "
            "would seem better than it is. Label other posts to teach it."
        )
    return labels


def read_labelled(
    paths: Sequence[str | Path],
    options: ReadOptions = DEFAULT_OPTIONS,
    mapping: Mapping[str, str] | None = None,
) -> tuple[list[str], Ints]:
    """The posts that have both a text and a label to learn from, and their class numbers."""
    posts = read_all(paths, options)
    labels = teaching_labels(posts, paths, mapping)
    kept = [row for row, text in enumerate(posts.texts) if is_post(text) and labels[row] != UNLABELLED]
    return [posts.texts[row] for row in kept], labels[kept]
