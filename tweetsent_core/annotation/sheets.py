"""The sheets in which people type or correct labels, written from the journal and read back."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tweetsent_core.annotation.journal import ENTRY, KEY, Entry, key_of
from tweetsent_core.annotation.label_column import spellings_of
from tweetsent_core.annotation.matching import PostFinder, as_posted, is_key
from tweetsent_core.errors import InputError
from tweetsent_core.io.arrays import filled_text, text_table
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.roles import SCORED_TEXT, candidates
from tweetsent_core.labels import UNLABELLED, LabelReader, LabelSet
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all

TEXT, LABEL = "text", "label"
Columns = dict[str, list[str]]
Marks = NDArray[np.uint64]


def questions(texts: Sequence[str]) -> pa.Table:
    return text_table({TEXT: list(texts), LABEL: [""] * len(texts), KEY: list(map(key_of, texts))})


def answers(history: Sequence[Entry]) -> pa.Table:
    """Each row names its entry, so that a copy saved late can't undo a newer label."""
    numbers = {entry.key: number for number, entry in enumerate(history, 1)}
    shown = {n: history[n - 1] for n in numbers.values() if history[n - 1].label or history[n - 1].notes}
    entries = shown.values()
    notes = dict.fromkeys(name for entry in entries for name in entry.notes)
    columns = {
        TEXT: [entry.text for entry in entries],
        LABEL: [entry.label or "" for entry in entries],
        KEY: [entry.key for entry in entries],
    }
    columns |= {name: [entry.notes.get(name, "") for entry in entries] for name in notes}
    return text_table(columns | {ENTRY: list(map(str, shown))})


def read_sheet(file: Path) -> Columns:
    posts = read_all([file], ReadOptions(text_column=TEXT))
    ours = {found: name for name in (TEXT, LABEL, KEY, ENTRY) for found in _named(posts.table, name)}
    return {ours.get(name, name): cells for name, cells in columns_of(posts.table).items()}


def columns_of(table: pa.Table) -> Columns:
    return {name: filled_text(table[name]).to_pylist() for name in table.column_names if name != SCORED_TEXT}


def typed_in(
    file: Path,
    sheet: Columns,
    history: Sequence[Entry],
    asked: Sequence[str],
    mapping: Mapping[str, str] | None,
    label_set: LabelSet,
    note_columns: Collection[str] = (),
) -> Iterator[Entry]:
    """What the sheet says that it didn't when it was written. `note_columns` are never read as labels."""
    blank = [""] * len(sheet[TEXT])
    typed = {name: cells for name, cells in sheet.items() if name not in (TEXT, KEY, ENTRY)}
    labels, notes = labels_and_notes(file, typed, len(blank), mapping, label_set, note_columns)
    written = {str(number): entry for number, entry in enumerate(history, 1)}
    known = {entry.key: entry.text for entry in history} | {key_of(text): text for text in asked}
    keys = [key.strip().lower() for key in sheet.get(KEY, blank)]
    posts = PostFinder(file, dict.fromkeys(filter(is_key, keys), "") | known)
    for row, (text, number) in enumerate(zip(sheet[TEXT], sheet.get(ENTRY, blank), strict=True)):
        if not (labels[row] or any(notes[row].values()) or number in written):
            continue
        key, text = posts.find(row, keys[row], text)
        before = written[number] if number in written and written[number].key == key else Entry(key, text, "")
        label = None if labels[row] == before.label or not (labels[row] or LABEL in sheet) else labels[row]
        changed = {name: note for name, note in notes[row].items() if note != before.notes.get(name, "")}
        if label is not None or changed:
            yield Entry(key, text, label, changed, file.name)


def labels_and_notes(
    file: Path,
    typed: Columns,
    rows: int,
    mapping: Mapping[str, str] | None,
    label_set: LabelSet,
    note_columns: Collection[str] = (),
) -> tuple[list[str], list[dict[str, str]]]:
    """A column holds labels if its name or most of its cells say so. Any other holds notes."""
    labels, notes = [""] * rows, [dict[str, str]() for _ in range(rows)]
    for name, cells in typed.items():
        source = f"{file}, column '{name}'"
        reader = LabelReader(label_set, spellings_of(label_set), mapping, ("row", 2), source)
        is_labels = candidates("label", [name], installed_spellings()) or reader.knows(cells)
        if name != LABEL and (name in note_columns or not is_labels):
            for row, cell in enumerate(cells):
                notes[row][name] = cell
            continue
        for row, number in enumerate(reader.read_all(cells).tolist()):
            if number == UNLABELLED:
                continue
            if labels[row] not in ("", label_set[number]):
                raise InputError(
                    f"{file}: row {row + 2} is {labels[row]} in one column but {label_set[number]} "
                    f"in '{name}'. Leave one label in the row."
                )
            labels[row] = label_set[number]
    return labels, notes


def _named(table: pa.Table, name: str) -> list[str]:
    return candidates("label", table.column_names, installed_spellings(), name)[:1]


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
