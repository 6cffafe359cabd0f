"""Reads the label column of files of posts."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.errors import InputError
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import candidates
from tweetsent_core.labels import LABELS, UNLABELLED, LabelReader, LabelSet
from tweetsent_core.packs.spellings import label_spellings
from tweetsent_core.progress import log
from tweetsent_core.registry import registry

# Such as #NAME? and #DIV/0!, also with an opening mark and a translated word.
SPREADSHEET_ERROR = re.compile(r"#(?:[¿¡][A-Z]+[?!]|NAME\?|(?:VALUE|REF|DIV/0|NUM|NULL|ERROR|SPILL)!|N/A)")


def is_post(text: str) -> bool:
    """Not blank, and not what a spreadsheet left where it took a post for a formula."""
    return bool(text := text.strip()) and not SPREADSHEET_ERROR.fullmatch(text)


def spellings_of(label_set: LabelSet) -> Mapping[str, str]:
    """Packs say how their languages write the sentiment labels."""
    return label_spellings() if label_set.is_sentiment else {}


def own_column(posts: PostBatch, name: str) -> list[str]:
    """The cells of one of the columns that tweetsent writes, in any letter case. Empty if it isn't there."""
    found = candidates("label", posts.table.column_names, posts.spellings, name)
    return [cell.strip() for cell in filled_text(posts.table[found[0]]).to_pylist()] if found else []


def is_corpus(posts: PostBatch) -> bool:
    return {"confidence", "origin"} <= set(posts.table.column_names)


class PeoplesLabels:
    """Reads the label column a batch at a time, without the labels that tweetsent itself guessed."""

    def __init__(
        self, paths: Sequence[str | Path], mapping: Mapping[str, str] | None, label_set: LabelSet
    ) -> None:
        self._names, self._guesses = ", ".join(map(str, paths)), 0
        first = ("row", 2) if len(paths) == 1 else ("post", 1)
        self._reader = LabelReader(label_set, spellings_of(label_set), mapping, first, self._names)

    def read(self, posts: PostBatch) -> Ints:
        column, names = posts.column("label"), posts.table.column_names
        if column is None:
            raise InputError(
                f"{self._names} has no label column. Its columns are: {', '.join(names)}. "
                "Name the right one with --label-column."
            )
        if posts.columns["label"] == "prediction" and "prediction_lang" in names:
            raise InputError(
                f"{self._names}: 'prediction' holds tweetsent's own answers, not a person's labels. "
                "If a person has checked them, rename the column."
            )
        labels = self._reader.read(column)
        if is_corpus(posts):
            guessers = {"expansion", *registry().names("seeder")} - {"labels"}
            sizes, roles = zip(*posts.runs, strict=True)
            is_ours = np.repeat([each.columns.get("label") == "label" for each in roles], sizes)
            origins = filled_text(posts.table["origin"]).to_pylist()
            guessed = is_ours & np.array([origin in guessers for origin in origins], bool)
            labels[guessed] = UNLABELLED
            self._guesses += int(guessed.sum())
        return labels

    def finish(self) -> None:
        self._reader.finish()
        if self._guesses:
            log.warning(
                f"{self._guesses} labels in {self._names} are tweetsent's own guesses, and are not used. "
                "Where a person has checked one, write 'labels' as its origin."
            )


def labels_of(
    posts: PostBatch,
    paths: Sequence[str | Path],
    mapping: Mapping[str, str] | None = None,
    label_set: LabelSet = LABELS,
) -> Ints:
    column = PeoplesLabels(paths, mapping, label_set)
    labels = column.read(posts)
    column.finish()
    return labels
