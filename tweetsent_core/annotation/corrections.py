"""Finds the labels that a person changed in a corpus, among the many that are the program's guesses."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.annotation.journal import Entry, key_of
from tweetsent_core.annotation.matching import as_posted
from tweetsent_core.annotation.sheets import LABEL, columns_of, labels_and_notes
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.labels import LabelSet
from tweetsent_core.packs.posts import read_all
from tweetsent_core.progress import log

Marks = NDArray[np.uint64]


def marks_of(
    texts: Iterable[str], confidences: Iterable[float], labels: Iterable[str], label_set: LabelSet
) -> Marks:
    """Eight bytes that stand for each row as it was written."""
    rows = zip(texts, confidences, labels, strict=True)
    return np.fromiter((_mark(text, sure) + label_set.index(label) for text, sure, label in rows), np.uint64)


def corrected_in(
    file: Path,
    marks: Marks,
    written_columns: Sequence[str],
    text_column: str | None,
    mapping: Mapping[str, str] | None,
    label_set: LabelSet,
) -> Iterator[Entry]:
    """A row counts only if its text and confidence are as written: an older run's guess is no correction."""
    posts = read_all([file], ReadOptions(text_column=text_column))
    sheet, size = columns_of(posts.table), len(posts)
    labels, _ = labels_and_notes(file, {LABEL: sheet.get(LABEL, [""] * size)}, size, mapping, label_set)
    added = {name: cells for name, cells in sheet.items() if name not in written_columns}
    beside, notes = labels_and_notes(file, added, size, mapping, label_set)
    written, unknown = set(marks.tolist()), 0
    for row, (cell, sure) in enumerate(zip(posts.texts, sheet.get("confidence", [""] * size), strict=True)):
        for text in as_posted(cell):
            mark = _mark(text, _number(sure))
            if guesses := [name for number, name in enumerate(label_set) if mark + number in written]:
                label = beside[row] or (labels[row] if labels[row] not in guesses else "")
                filled = {name: note for name, note in notes[row].items() if note}
                if label or filled:
                    yield Entry(key_of(text), text, label or None, filled, file.name)
                break
        else:
            unknown += 1
    if unknown:
        log.warning(
            "%d rows of %s have another text or confidence than the last run wrote, and are not taken in.",
            unknown,
            file,
        )


def _mark(text: str, confidence: float) -> int:
    """The class's number is added to it."""
    return (int(key_of(text)[1:], 16) >> 2 ^ round(confidence * 10_000)) << 2


def _number(cell: str) -> float:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return 0
    return number if 0 <= number <= 1 else 0
