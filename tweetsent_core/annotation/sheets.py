"""The sheets in which people type or correct labels: written from the journal, and read back.

A spreadsheet may have changed a row's key or its text, so either is enough to find its post.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tweetsent_core.annotation.journal import ENTRY, KEY, Entry, key_of
from tweetsent_core.annotation.label_column import is_post, spellings_of
from tweetsent_core.errors import InputError
from tweetsent_core.io.arrays import filled_text, text_table
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import SCORED_TEXT, candidates
from tweetsent_core.labels import LabelParser, LabelSet
from tweetsent_core.progress import log

TEXT, LABEL = "text", "label"
Columns = dict[str, list[str]]
RowHashes = NDArray[np.uint64]
LEAST_LIKENESS = 0.6
# What a spreadsheet puts before a formula, or in place of a character that its encoding lacks.
DAMAGE = set("'?\ufffd \t\r\n")
# No wrong encoding turns a character into this one or a later one.
FIRST_EMOJI = "\u2600"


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


class Sheet:
    """A file as a person saved it. `mapping` says what its labels mean, where their names don't."""

    def __init__(
        self, file: Path, posts: PostBatch, mapping: Mapping[str, str] | None, label_set: LabelSet
    ) -> None:
        self._file, self._posts, self._mapping, self._label_set = file, posts, mapping, label_set
        self._blank, names = [""] * len(posts), posts.table.column_names
        self.columns = {n: filled_text(posts.table[n]).to_pylist() for n in names if n != SCORED_TEXT}

    def changes(
        self, history: Sequence[Entry], asked: Sequence[str], note_columns: Collection[str]
    ) -> Iterator[Entry]:
        """What to_label.csv or labelled.csv says that it didn't when it was written."""
        names, spellings = self._posts.table.column_names, self._posts.spellings
        ours = {
            spelt: name
            for name in (TEXT, LABEL, KEY, ENTRY)
            for spelt in candidates("label", names, spellings, name)[:1]
        }
        sheet = {ours.get(name, name): cells for name, cells in self.columns.items()}
        typed = {name: cells for name, cells in sheet.items() if name not in (TEXT, KEY, ENTRY)}
        labels, notes = self.labels_and_notes(typed, note_columns)
        written = {str(number): entry for number, entry in enumerate(history, 1)}
        known = {entry.key: entry.text for entry in history} | {key_of(text): text for text in asked}
        keys = [key.strip().lower() for key in sheet.get(KEY, self._blank)]
        posts = PostFinder(self._file, dict.fromkeys(filter(is_key, keys), "") | known)
        for row, (text, number) in enumerate(zip(sheet[TEXT], sheet.get(ENTRY, self._blank), strict=True)):
            if not (labels[row] or any(notes[row].values()) or number in written):
                continue
            key, text = posts.find(row, keys[row], text)
            is_as_written = number in written and written[number].key == key
            before = written[number] if is_as_written else Entry(key, text, "")
            # An emptied cell takes a label back, but a deleted column doesn't.
            is_relabelled = labels[row] != before.label and bool(labels[row] or LABEL in sheet)
            changed = {name: note for name, note in notes[row].items() if note != before.notes.get(name, "")}
            if is_relabelled or changed:
                yield Entry(key, text, labels[row] if is_relabelled else None, changed, self._file.name)

    def corrections(self, hashes: RowHashes, written_columns: Sequence[str]) -> Iterator[Entry]:
        """In corpus.csv. A row must have its text and confidence: an older run's guess is no correction."""
        labels, _ = self.labels_and_notes({LABEL: self.columns.get(LABEL, self._blank)})
        added = {name: cells for name, cells in self.columns.items() if name not in written_columns}
        beside, notes = self.labels_and_notes(added)
        written, unknown, confidences = set(hashes.tolist()), 0, self.columns.get("confidence", self._blank)
        for row, cell in enumerate(self._posts.texts):
            for text in as_posted(cell):
                row_hash = _row_hash(text, confidence := _number(confidences[row]))
                if self._label_set.several:
                    is_guess = _row_hash(text + labels[row], confidence) in written
                    guesses = [labels[row] * is_guess] * (row_hash in written)
                else:
                    guesses = [name for n, name in enumerate(self._label_set) if row_hash + n in written]
                if guesses:
                    label = beside[row] or (labels[row] if labels[row] not in guesses else "")
                    filled = {name: note for name, note in notes[row].items() if note}
                    if label or filled:
                        yield Entry(key_of(text), text, label or None, filled, self._file.name)
                    break
            else:
                unknown += 1
        if unknown:
            log.warning(
                f"{unknown} rows of {self._file} have another text or confidence than the last run wrote, "
                "and are not taken in."
            )

    def labels_and_notes(
        self, typed: Columns, note_columns: Collection[str] = ()
    ) -> tuple[list[str], list[dict[str, str]]]:
        """A column holds labels if its name or most of its cells say so. Any other holds notes."""
        label_set, labels, notes = self._label_set, list(self._blank), [dict[str, str]() for _ in self._blank]
        for name, cells in typed.items():
            source = f"{self._file}, column '{name}'"
            parser = LabelParser(label_set, spellings_of(label_set), self._mapping, ("row", 2), source)
            is_labels = candidates("label", [name], self._posts.spellings) or parser.knows(cells)
            if name != LABEL and (name in note_columns or not is_labels):
                for row, cell in enumerate(cells):
                    notes[row][name] = cell
                continue
            for row, label in enumerate(label_set.named(parser.read_all(cells)).tolist()):
                if not label:
                    continue
                if labels[row] not in ("", label):
                    raise InputError(
                        f"{self._file}: row {row + 2} is {labels[row]} in one column but {label} "
                        f"in '{name}'. Leave one label in the row."
                    )
                labels[row] = label
        return labels, notes


def row_hashes(
    texts: Iterable[str], confidences: Iterable[float], labels: Iterable[str], label_set: LabelSet
) -> RowHashes:
    """A hash of each corpus row as it was written, by which a changed label is noticed later."""
    rows = zip(texts, confidences, labels, strict=True)
    if label_set.several:
        # There are too many labels to try each, so one hash finds the row and another checks its label.
        pairs = (_row_hash(text + end, confidence) for text, confidence, label in rows for end in ("", label))
        return np.fromiter(pairs, np.uint64)
    return np.fromiter(
        (_row_hash(text, confidence) + label_set.index(label) for text, confidence, label in rows), np.uint64
    )


def _row_hash(text: str, confidence: float) -> int:
    """The class's number is added to it. Stored folders rely on this function."""
    return (int(key_of(text)[1:], 16) >> 2 ^ round(confidence * 10_000)) << 2


def _number(cell: str) -> float:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return 0
    return number if 0 <= number <= 1 else 0


def essence(text: str) -> str:
    """What survives any encoding: the ASCII letters and digits. Failing those, the text as it is."""
    return _letters(text) or _bare(text)


def could_be(cell: str, text: str) -> bool:
    """Whether saving the text in a spreadsheet could have made this cell."""
    if not is_post(cell):
        return True
    added = set(cell) - set(text) - DAMAGE
    return (letters := _letters(cell)) == _letters(text) and not any(
        not letters or character >= FIRST_EMOJI for character in added
    )


def as_posted(cell: str) -> tuple[str, str]:
    """The cell, and the cell less the apostrophe that kept it from being a formula."""
    return cell, cell.removeprefix("'")


def is_key(cell: str) -> bool:
    return bool(re.fullmatch("k[0-9a-f]{16}", cell))


class PostFinder:
    """`known` has the posts' texts by key. A key whose text is not known has ""."""

    def __init__(self, file: str | Path, known: Mapping[str, str]) -> None:
        self._file, self._known = file, known

    def find(self, row: int, key: str, cell: str) -> tuple[str, str]:
        """The post's key and text. If it is none of the known ones, the cell is taken as it is."""
        texts = {key_of(text): text for text in as_posted(cell)} if is_post(cell) else {}
        if key in texts:
            return key, texts[key]
        others = [other for other in texts if other in self._known]
        if is_key(key):
            posted = self._known[key]
            if texts and (others or (posted and not _is_like(cell, posted))) and not could_be(cell, posted):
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
        alike = [post for post in self._by_essence.get(essence(cell), []) if could_be(cell, post[1])]
        alike = [post for post in alike if _bare(post[1]) == _bare(cell)][:1] or alike
        return alike[0] if len(alike) == 1 else (key_of(cell), cell)

    @cached_property
    def _by_essence(self) -> dict[str, list[tuple[str, str]]]:
        posts: dict[str, list[tuple[str, str]]] = {}
        for key, text in self._known.items():
            posts.setdefault(essence(text), []).append((key, text))
        return posts


def _is_like(cell: str, posted: str) -> bool:
    """A person may have mended a word, and a spreadsheet makes a date of 10/10."""
    likeness = SequenceMatcher(None, _letters(cell)[:1000], _letters(posted)[:1000], autojunk=False).ratio()
    return likeness >= LEAST_LIKENESS or not any(map(str.isalpha, posted))


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9]+", "", text.lower())


def _bare(text: str) -> str:
    return " ".join(text.split()).lstrip("'")
