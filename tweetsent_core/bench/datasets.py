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
HANDLING = {"keep": "kept", "drop": "dropped"}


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


class Dataset:
    """One entry under `data`, with its files read. It has no `tests` if it is cross-validated."""

    def __init__(self, name: str, spec: DataSpec, folder: Path) -> None:
        self.name, self.spec, self._folder = name, spec, folder
        with at_key(f"data.{name}.lang"):
            self.pack = pack_digest(spec.lang)
        self.files: list[DataFile] = []
        groups: dict[str, int] = {}
        self.train = _joined([self._read("train", file, groups) for file in spec.train])
        self.pool = _joined([self._read("pool", file, groups) for file in spec.pool])
        self.tests = {test: self._read("test", file, groups) for test, file in spec.test.items()}
        self.all_tests = _joined(list(self.tests.values()))
        self.scored = self.tests or {CROSS_VALIDATION: self.train}
        self.overlap = [self._overlap(test, posts) for test, posts in self.scored.items()]
        if not self.tests:
            self.pool = self.pool.without(self.train)
        elif spec.overlap == "drop":
            self.train, self.pool = self.train.without(self.all_tests), self.pool.without(self.all_tests)

    def _overlap(self, test: str, posts: PostSet) -> Overlap:
        repeated = len(posts) - len(np.unique(posts.groups))
        in_train = posts.count_in(self.train) if self.tests else 0
        handling = HANDLING[self.spec.overlap] if self.tests else "held out together"
        return Overlap(self.name, test, len(posts), repeated, in_train, posts.count_in(self.pool), handling)

    def _read(self, role: str, file: str, groups: dict[str, int]) -> PostSet:
        """A file's usable posts. `groups` numbers copies across the data set."""
        path, spec, is_pool = self._folder / file, self.spec, role == "pool"
        options = ReadOptions(format=spec.format, encoding=spec.encoding, text_column=spec.text_column)
        with at_key(f"data.{self.name}.{role}", _with_keys_for_options):
            if not path.is_file():
                raise InputError(f"There is no file {path}. Check its name, or give its folder with --data.")
            if is_pool:
                # A pool's labels are never read, so that a labelled file can stand in for one.
                posts = read_all([path], replace(options, author_column=spec.author_column))
                labels: Ints = np.full(len(posts), UNLABELLED, np.int8)
            else:
                posts = read_all([path], replace(options, label_column=spec.label_column))
                read_labels = teaching_labels if role == "train" else labels_of
                labels = read_labels(posts, [path], spec.labels, spec.label_set)
            wanted = is_pool | np.isin(labels, [spec.label_set.index(label) for label in spec.classes])
            rows = (wanted & np.array([bool(text.strip()) for text in posts.texts], bool)).nonzero()[0]
            if not len(rows):
                needed = "" if is_pool else f" and a label among {', '.join(spec.classes)}"
                raise InputError(f"No post in {path} has a text{needed}.")
        shown, left_out = path.name if Path(file).is_absolute() else file, len(posts) - len(rows)
        self.files.append(DataFile(self.name, role, shown, len(rows), left_out, file_digest(path)))
        authors = (posts.column("author") if is_pool else None) or [""] * len(posts)
        numbers = np.array([groups.setdefault(copy_key(text), len(groups)) for text in posts.texts])
        return PostSet(posts.texts, labels, authors, numbers).take(rows)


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
