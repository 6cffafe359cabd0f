"""The sheets in which people type labels: written from the store, and read back after a spreadsheet."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path

import pyarrow as pa

from tweetsent_core.errors import InputError
from tweetsent_core.io.arrays import filled_text, text_table
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.roles import SCORED_TEXT, candidates
from tweetsent_core.labels import UNLABELLED, LabelReader, LabelSet
from tweetsent_core.learning.labelled import is_post, spellings_of
from tweetsent_core.learning.store import Entry, key_of
from tweetsent_core.packs.posts import read_all
from tweetsent_core.packs.spellings import installed_spellings

TEXT, LABEL, KEY, ENTRY = "text", "label", "post_key", "label_entry"
LEAST_LIKENESS = 0.6
Columns = dict[str, list[str]]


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
    posts = _Finder(file, dict.fromkeys(filter(_is_key, keys), "") | known)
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


def as_posted(cell: str) -> tuple[str, str]:
    """The cell, and the cell less the apostrophe that kept it from being a formula."""
    return cell, cell.removeprefix("'")


class _Finder:
    """Tells which post a row is about, when a spreadsheet may have changed its key or its text."""

    def __init__(self, file: Path, known: Mapping[str, str]) -> None:
        self._file, self._known = file, known
        self._by_letters: dict[str, list[str]] = {}
        for key, text in known.items():
            self._by_letters.setdefault(_letters(text), []).append(key)

    def find(self, row: int, key: str, cell: str) -> tuple[str, str]:
        texts = {key_of(text): text for text in as_posted(cell)} if is_post(cell) else {}
        if key in texts:
            return key, texts[key]
        others = [other for other in texts if other in self._known]
        if _is_key(key):
            posted = self._known[key]
            if texts and not (_is_copy(cell, posted, bool(others)) if posted else not others):
                raise InputError(
                    f"{self._file}: the {KEY} in row {row + 2} belongs to another text, as happens when only "
                    f"some columns are sorted. Undo that or, if each label is beside its text, delete the "
                    f"{KEY} column."
                )
            return key, posted or (cell if texts else "")
        if not texts:
            raise InputError(
                f"{self._file}: row {row + 2} has lost its post and its {KEY}. Restore one, or clear it."
            )
        if others:
            return others[0], texts[others[0]]
        alike = self._by_letters.get(_letters(cell), []) if _letters(cell) else []
        return (alike[0], self._known[alike[0]]) if len(alike) == 1 else (key_of(cell), cell)


def _is_copy(cell: str, posted: str, is_another_post: bool) -> bool:
    likeness = SequenceMatcher(None, _letters(cell)[:1000], _letters(posted)[:1000], autojunk=False).ratio()
    return likeness >= LEAST_LIKENESS and not is_another_post


def _letters(text: str) -> str:
    """What survives any encoding."""
    return re.sub("[^a-z0-9]", "", text.lower())


def _is_key(cell: str) -> bool:
    return bool(re.fullmatch("k[0-9a-f]{16}", cell))


def _named(table: pa.Table, name: str) -> list[str]:
    return candidates("label", table.column_names, installed_spellings(), name)[:1]
