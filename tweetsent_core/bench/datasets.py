"""Reads a data set's files, draws its folds and samples, and finds posts on both sides of a test."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tweetsent_core.annotation.label_column import labels_of, teaching_labels
from tweetsent_core.arrays import Ints
from tweetsent_core.bench.provenance import digest, file_digest, pack_digest
from tweetsent_core.bench.results import DataFile, Overlap
from tweetsent_core.bench.spec import DataSpec, at_key
from tweetsent_core.errors import InputError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.labels import LABELS, UNLABELLED, LabelSet
from tweetsent_core.reading import read_all

_INCIDENTAL = re.compile(r"^\s*rt\b\s*(?=@)|https?://\S+|@\w+:?")
CROSS_VALIDATION = "cross-validation"


def copy_key(text: str) -> str:
    """The same for posts that differ only in case, spacing, links, mentions or a repost mark."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(_INCIDENTAL.sub(" ", folded).split() or folded.split())


def stratified_folds(
    rows: Ints, labels: Ints, groups: Ints, folds: int, random_seed: int, label_set: LabelSet = LABELS
) -> list[tuple[Ints, Ints]]:
    """The training and held-out rows of each fold. Rows of one group are never on both sides."""
    from sklearn.model_selection import StratifiedKFold

    # Folding one post of each group is as good as StratifiedGroupKFold here, and takes no time.
    _, first, group_of_row = np.unique(groups[rows], return_index=True, return_inverse=True)
    classes = labels[rows][first]
    for number in np.unique(labels[rows]):
        if (found := (classes == number).sum()) < folds:
            raise InputError(
                f"{folds} folds need at least {folds} different {label_set[number]} posts, and there are "
                f"{found}. Lower 'folds', give more posts, or leave the class out with 'classes'."
            )
    splitter = StratifiedKFold(folds, shuffle=True, random_state=random_seed)
    held_out = [np.isin(group_of_row, held) for _, held in splitter.split(classes, classes)]
    return [(rows[~held], rows[held]) for held in held_out]


def nested_sample(rows: Ints, labels: Ints, size: int, random_seed: int) -> Ints:
    """`size` rows with the classes' proportions. With one seed, a larger sample holds every smaller one."""
    shuffled = np.random.default_rng(random_seed).permutation(rows)
    place = np.empty(len(rows))
    for number in np.unique(labels[rows]):
        members = labels[shuffled] == number
        place[members] = np.arange(members.sum()) / members.sum()
    return np.sort(shuffled[np.argsort(place, kind="stable")[:size]])


@dataclass(eq=False)
class PostSet:
    """The posts of one role: training, pool or test."""

    texts: list[str]
    labels: Ints
    authors: list[str]
    groups: Ints
    """Copies of a post have one number, throughout the data set."""

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Ints) -> "PostSet":
        texts, authors = ([column[row] for row in rows.tolist()] for column in (self.texts, self.authors))
        return PostSet(texts, self.labels[rows], authors, self.groups[rows])

    def without(self, other: "PostSet") -> "PostSet":
        return self.take(np.isin(self.groups, other.groups, invert=True).nonzero()[0])

    def count_in(self, other: "PostSet") -> int:
        return int(np.isin(self.groups, other.groups).sum())

    @cached_property
    def digest(self) -> str:
        return digest([self.texts, self.labels.tolist(), self.authors])


@dataclass(eq=False)
class Dataset:
    """One entry under `data`, with its files read."""

    name: str
    spec: DataSpec
    pack: str
    """The hash of the language pack."""
    train: PostSet
    pool: PostSet
    tests: dict[str, PostSet]
    """Empty where the data set is cross-validated."""
    files: list[DataFile]
    overlap: list[Overlap]

    @property
    def scored(self) -> dict[str, PostSet]:
        return self.tests or {CROSS_VALIDATION: self.train}

    @cached_property
    def all_tests(self) -> PostSet:
        return _joined(list(self.tests.values()))


def load_dataset(name: str, spec: DataSpec, folder: Path) -> Dataset:
    with at_key(f"data.{name}.lang"):
        pack = pack_digest(spec.lang)
    groups: dict[str, int] = {}
    files: list[DataFile] = []

    def read(role: str, file: str) -> PostSet:
        with at_key(f"data.{name}.{role}", _with_keys_for_options):
            posts, left_out = _read(path := folder / file, role, spec, groups)
            shown = path.name if Path(file).is_absolute() else file
            files.append(DataFile(name, role, shown, len(posts), left_out, file_digest(path)))
        return posts

    train = _joined([read("train", file) for file in spec.train])
    pool = _joined([read("pool", file) for file in spec.pool])
    tests = {test: read("test", file) for test, file in spec.test.items()}
    data = Dataset(name, spec, pack, train, pool, tests, files, [])
    for test, posts in data.scored.items():
        repeated = len(posts) - len(np.unique(posts.groups))
        handling = "held out together" if not tests else "dropped" if spec.overlap == "drop" else "kept"
        in_train = posts.count_in(train) if tests else 0
        in_pool = posts.count_in(pool)
        data.overlap.append(Overlap(name, test, len(posts), repeated, in_train, in_pool, handling))
    if not tests:
        return replace(data, pool=pool.without(train))
    if spec.overlap == "drop":
        return replace(data, train=train.without(data.all_tests), pool=pool.without(data.all_tests))
    return data


def _read(path: Path, role: str, spec: DataSpec, groups: dict[str, int]) -> tuple[PostSet, int]:
    """A file's usable posts, and how many were left out. `groups` numbers copies across the data set."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check its name, or give its folder with --data.")
    options = ReadOptions(format=spec.format, encoding=spec.encoding, text_column=spec.text_column)
    if is_pool := role == "pool":
        # A pool's labels are never read, so that a labelled file can stand in for one.
        posts = read_all([path], replace(options, author_column=spec.author_column))
        labels: Ints = np.full(len(posts), UNLABELLED, np.int8)
    else:
        posts = read_all([path], replace(options, label_column=spec.label_column))
        read_labels = teaching_labels if role == "train" else labels_of
        labels = read_labels(posts, [path], spec.labels, spec.label_set)
    authors = (posts.column("author") if is_pool else None) or [""] * len(posts)
    numbers = np.array([groups.setdefault(copy_key(text), len(groups)) for text in posts.texts])
    wanted = is_pool | np.isin(labels, [spec.label_set.index(label) for label in spec.classes])
    rows = (wanted & np.array([bool(text.strip()) for text in posts.texts], bool)).nonzero()[0]
    if not len(rows):
        needed = "" if is_pool else f" and a label among {', '.join(spec.classes)}"
        raise InputError(f"No post in {path} has a text{needed}.")
    return PostSet(posts.texts, labels, authors, numbers).take(rows), len(posts) - len(rows)


def _with_keys_for_options(message: str) -> str:
    """Errors in reading a file name command-line options. In an experiment, those are keys."""
    message = re.sub(
        r"--labels (\S+=.*)$",
        lambda found: f"labels: {{{found[1].replace('=', ': ').replace(',', ', ')}}}",
        message,
    )
    return re.sub(
        r"--((?:text|label|author)-column|labels|format|encoding)\b",
        lambda found: f"the key '{found[1].replace('-', '_')}'",
        message,
    )


def _joined(parts: Sequence[PostSet]) -> PostSet:
    return PostSet(
        [text for part in parts for text in part.texts],
        np.concatenate([np.empty(0, np.int8), *(part.labels for part in parts)]),
        [author for part in parts for author in part.authors],
        np.concatenate([np.empty(0, int), *(part.groups for part in parts)]),
    )
