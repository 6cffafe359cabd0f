"""The labels that people gave in a results folder, as a journal that is only ever added to.

It has its own short lock, so a label can be added while a run holds the folder.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from tweetsent_core.errors import InputError
from tweetsent_core.io.atomic import output_errors

JOURNAL, LOCK = ".tweetsent-labels.jsonl", ".tweetsent-labels-lock"
# Columns of the sheets: a post's key, its entry in the journal, and its row in what an audit was drawn from.
KEY, ENTRY, AUDIT_ROW = "post_key", "label_entry", "audit_row"
# A mark is a note under this name, so the sheet of labels shows it and can change it.
MARK = "post_mark"
AUDIT, SKIPPED, NOT_RELEVANT = "audit", "skipped", "not relevant"


def key_of(text: str) -> str:
    """A post's id in the journal and the sheets. Unlike emoji and line ends, it survives a spreadsheet."""
    return "k" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Entry:
    """What a person said of one post."""

    key: str
    text: str
    label: str | None = None
    """A class's name. "" takes an earlier label back, and None leaves it."""
    notes: dict[str, str] = field(default_factory=dict)
    source: str = ""

    @property
    def mark(self) -> str:
        """AUDIT for a label that is held out of training; SKIPPED or NOT_RELEVANT in place of a label."""
        mark = self.notes.get(MARK, "").strip().lower() or (AUDIT if AUDIT_ROW in self.notes else "")
        return mark if mark in ((AUDIT,) if self.label else (SKIPPED, NOT_RELEVANT)) else ""

    @property
    def answer(self) -> str:
        """Empty if the post is still to be asked about."""
        return self.label or self.mark

    def after(self, earlier: "Entry | None") -> "Entry":
        earlier = earlier or Entry(self.key, self.text, "")
        return replace(
            self,
            text=earlier.text or self.text,
            label=earlier.label if self.label is None else self.label,
            notes={name: note for name, note in (earlier.notes | self.notes).items() if note},
        )


class LabelStore:
    def __init__(self, folder: str | Path) -> None:
        self._file = Path(folder) / JOURNAL

    def history(self) -> list[Entry]:
        """Oldest first. Each entry is all that was then known of its post."""
        if not self._file.exists():
            return []
        with self._locked():
            return self._read()[0]

    def current(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in self.history()}

    def answered(self) -> dict[str, Entry]:
        return {key: entry for key, entry in self.current().items() if entry.answer}

    def given_for_teaching(self) -> set[str]:
        """The keys of the posts that ever had a teaching label, which no later mark makes an audit's."""
        return {entry.key for entry in self.history() if entry.label and entry.mark != AUDIT}

    def audited(self) -> dict[str, Entry]:
        """The labels that only measure a model."""
        taught = self.given_for_teaching()
        return {key: e for key, e in self.current().items() if e.mark == AUDIT and key not in taught}

    def add(self, entries: Iterable[Entry]) -> None:
        """They are on disk when this returns. One that changes nothing is left out."""
        if not (entries := list(entries)):
            return
        with self._locked(), self._file.open("ab") as file:
            history, size = self._read()
            current = {entry.key: entry for entry in history}
            file.truncate(size)
            for entry in entries:
                earlier = current.get(entry.key)
                now = current[entry.key] = entry.after(earlier)
                if earlier is None or replace(earlier, source=now.source) != now:
                    file.write(json.dumps(asdict(now)).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def _read(self) -> tuple[list[Entry], int]:
        """The entries and their size. A last line with no end is a write that never finished."""
        content = self._file.read_bytes()
        *lines, unfinished = content.split(b"\n")
        try:
            return [Entry(**json.loads(line)) for line in lines], len(content) - len(unfinished)
        except (ValueError, TypeError):
            raise InputError(
                f"{self._file} is damaged. Move it away, and delete .tweetsent-results.json: "
                "the labels in labelled.csv will then be taken in again."
            ) from None

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        with output_errors(self._file), FileLock(self._file.with_name(LOCK)):
            yield
