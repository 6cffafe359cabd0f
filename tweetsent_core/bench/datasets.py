"""Reads a data set's files, draws its folds and samples, and finds posts on both sides of a test."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from tweetsent_core.annotation.label_column import annotators_of, post_keys, teaching_votes, votes_of
from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.bench.provenance import digest, file_digest, pack_digest
from tweetsent_core.bench.results import Annotation, DataFile, Overlap
from tweetsent_core.bench.spec import DataSpec, at_key
from tweetsent_core.errors import InputError
from tweetsent_core.inputs import in_form
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.labels import LABELS, UNLABELLED, LabelSet
from tweetsent_core.model.agreement import tally
from tweetsent_core.model.seeding import FILE
from tweetsent_core.reading import read_all
from tweetsent_core.text.copies import cells_in_role

_INCIDENTAL = re.compile(r"^\s*rt\b\s*(?=@)|https?://\S+|@\w+:?")
HANDLING = {"keep": "kept", "drop": "dropped"}


def copy_key(text: str) -> str:
    """The same for posts that differ only in case, spacing, links, mentions or a repost mark."""
    folded = in_form("NFKC", text).casefold()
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
    ids: list[str]
    soft_labels: Floats
    is_tied: Bools
    cells: list[dict[str, str]]
    """A pool's rows, for seeders that read a column."""

    @property
    def columns(self) -> dict[str, list[str]]:
        return {name: [row.get(name, "") for row in self.cells] for name in sorted(set().union(*self.cells))}

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Ints) -> "PostSet":
        def taken(column: Any) -> Any:
            return column[rows] if isinstance(column, np.ndarray) else [column[n] for n in rows.tolist()]

        return PostSet(*(taken(getattr(self, field.name)) for field in fields(self)))

    def without(self, other: "PostSet") -> "PostSet":
        return self.take(np.isin(self.groups, other.groups, invert=True).nonzero()[0])

    def count_in(self, other: "PostSet") -> int:
        return int(np.isin(self.groups, other.groups).sum())

    @cached_property
    def digest(self) -> str:
        return digest([self.texts, self.labels.tolist(), self.soft_labels.tolist(), self.authors, self.cells])


class Dataset:
    """One entry under `data`, with its files read. It has no `tests` if it is cross-validated."""

    def __init__(self, name: str, spec: DataSpec, folder: Path, untested: Collection[str] = ()) -> None:
        self.name, self.spec, self._folder, self.untested = name, spec, folder, untested
        with at_key(f"data.{name}.lang"):
            self.pack = pack_digest(spec.lang)
        self.files: list[DataFile] = []
        self.annotation: list[Annotation] = []
        self._groups: dict[str, int] = {}
        self.train, self.pool = self._posts("train", spec.train), self._posts("pool", spec.pool)
        self.tests = {test: self._posts("test", [file]) for test, file in spec.test.items()}
        self.scored = self.tests or {"cross-validation": self.train}
        self.all_tests = _joined(list(self.scored.values()))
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

    def _posts(self, role: str, files: list[str]) -> PostSet:
        """The usable posts of some files, each once."""
        spec, read = self.spec, [self._read(role, file) for file in files]
        texts = [text for posts, _ in read for text in posts.texts]
        votes = np.concatenate([own for _, own in read] or [np.empty((0, 1), np.int8)])
        merges = role != "pool" and spec.repeated_rows == "merge"
        annotators = [name for posts, _ in read for name in annotators_of(posts)]
        found = tally(votes, spec.label_set, post_keys(texts) if merges else None, annotators)
        is_scored = role == ("test" if spec.test else "train")
        # A tied post has no answer to be scored against.
        labels, untested = (found.majority, self.untested) if is_scored else (found.labels, ())
        wanted = (role == "pool") | np.isin(labels, [spec.label_set.index(label) for label in spec.classes])
        usable = [bool(texts[row].strip()) and texts[row] not in untested for row in found.rows]
        kept = (wanted & np.array(usable, bool)).nonzero()[0]
        rows, start = found.rows[kept], 0
        names = [Path(file).name if Path(file).is_absolute() else file for file in files]
        for file, name, (posts, own) in zip(files, names, read, strict=True):
            path, used = self._folder / file, int(((rows >= start) & (rows < start + len(posts))).sum())
            # A further annotator's file may add labels and no posts.
            if not used and not (len(rows) and (own != UNLABELLED).any()):
                needed = "" if role == "pool" else f" and a label among {', '.join(spec.classes)}"
                raise InputError(f"data.{self.name}.{role}: No post in {path} has a text{needed}.")
            self.files.append(DataFile(self.name, role, name, used, len(posts) - used, file_digest(path)))
            start += len(posts)
        if found.agreement:
            note = Annotation(**vars(found.agreement), data=self.name, files=", ".join(names))
            self.annotation += [note] * (note not in self.annotation)
        ids = [cell for posts, _ in read for cell in cells_in_role(posts, "id")]
        pools = [posts for posts, _ in read if role == "pool"]
        authors = [a for posts in pools for a in posts.column("author") or [""] * len(posts)]
        cells = [row for posts in pools for row in _cells(posts)]
        whole: list[list[Any]] = [texts, authors or [""] * len(texts), ids, cells or [{}] * len(texts)]
        texts, authors, ids, cells = ([column[row] for row in rows.tolist()] for column in whole)
        groups = np.array([self._groups.setdefault(copy_key(text), len(self._groups)) for text in texts], int)
        soft, is_tied = found.soft_labels[kept], found.is_tied[kept]
        return PostSet(texts, labels[kept], authors, groups, ids, soft, is_tied, cells)

    def _read(self, role: str, file: str) -> tuple[PostBatch, Ints]:
        """A file's rows, and their labels in a column for each annotator."""
        path, spec = self._folder / file, self.spec
        options = ReadOptions(format=spec.format, encoding=spec.encoding, text_column=spec.text_column)
        with at_key(f"data.{self.name}.{role}", with_keys_for_options):
            if not path.is_file():
                raise InputError(f"There is no file {path}. Check its name, or give its folder with --data.")
            if role == "pool":
                # A pool's labels teach only through a seeder, so that a labelled file can stand in for one.
                posts = read_all([path], replace(options, author_column=spec.author_column))
                return posts, np.full((len(posts), 1), UNLABELLED, np.int8)
            posts = read_all([path], replace(options, label_column=spec.label_column))
            read_votes = teaching_votes if role == "train" else votes_of
            return posts, read_votes(posts, [path], spec.labels, spec.label_set)


def _cells(posts: PostBatch) -> list[dict[str, str]]:
    table = pa.table([*map(filled_text, posts.table.columns)], posts.table.column_names)
    return [row | {FILE: Path(posts.runs[0][1].file).name} for row in table.to_pylist()]


def with_keys_for_options(message: str) -> str:
    """Errors advise command-line options. In an experiment, those are keys, and a pool has no labels."""
    for advice, instead in (
        (r"--labels (\S+=.*)$", lambda m: f"labels: {{{m[1].replace('=', ': ').replace(',', ', ')}}}"),
        (r"--((?:\w+-column|labels|format|encoding))\b", lambda m: f"the key '{m[1].replace('-', '_')}'"),
        (r"--set 'classes=(.*?)'", r"the data set's classes: \1"),
        (r"--set (?:'([\w.]+)=(.*?)'|([\w.]+)=(\w+))", r"set: {\1\3: \2\4}"),
        (r"(label a few .*posts) in a 'label' column", r"\1 in 'train', with learn_from: both"),
    ):
        message = re.sub(advice, instead, message)
    return message


def _joined(parts: Sequence[PostSet]) -> PostSet:
    def joined(columns: list[Any]) -> Any:
        is_array = isinstance(columns[0], np.ndarray)
        return np.concatenate(columns) if is_array else [cell for column in columns for cell in column]

    return PostSet(*(joined([getattr(part, field.name) for part in parts]) for field in fields(PostSet)))
