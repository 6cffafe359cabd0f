"""Hands out a bootstrap folder's posts one at a time, and stores what a person says of each."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from tweetsent_core.annotation.folder import COMMAND, MODEL, RECIPE, Asked, PoolSource, ReturnedLabels
from tweetsent_core.annotation.journal import AUDIT, MARK, NOT_RELEVANT, SKIPPED, Entry, LabelStore, key_of
from tweetsent_core.errors import InputError, TweetsentError, UsageError, choices
from tweetsent_core.io.results import Record
from tweetsent_core.labels import NONE, LabelParser, LabelSet
from tweetsent_core.model.file import read_about

Mix = Literal["both", "teach", "audit"]
# A journal entry's source is one of these and the tab's name, so Undo finds its own answer after a restart.
PAGE, UNDO = "page:", "undo:"
AUDIT_EVERY = 4
# For so long, a post that one person sees is not shown to another. An open tab renews its hold, though
# only once a minute while it is in the background.
SECONDS_HELD = 90
LABELS_ARE_SAFE = "The page's labels are safe, and will show in the sheet once that is put right."


@dataclass
class Question:
    key: str
    text: str
    is_audit: bool


@dataclass
class Undone:
    question: Question
    was_saved: bool
    """False if the asker's answer never reached the journal."""
    left: str
    """The answer that the post still has, from another tab or a sheet."""


class LabelDesk:
    """Every call reads the folder anew, since a run or another program may have changed it."""

    def __init__(self, folder: str | Path) -> None:
        self.folder, self._store = Path(folder), LabelStore(folder)
        if not all((self.folder / name).is_file() for name in (MODEL, RECIPE)):
            raise InputError(
                f"{folder} holds no results of bootstrap. Run: tweetsent bootstrap FILE -o {folder}"
            )
        Record.read(self.folder, COMMAND)
        self._lock, self._write_fault = threading.Lock(), ""
        self._held: dict[str, tuple[str, float]] = {}
        # A run may replace the questions while one is on a screen.
        self._shown: dict[str, Question] = {}

    def task(self) -> tuple[str, LabelSet]:
        """The posts' language, and the labels to choose from."""
        about = read_about(self.folder / MODEL)["recipe"]
        return about["lang"], LabelSet.of(about["classes"], self.codebook().get("several", False))

    def codebook(self) -> dict[str, Any]:
        """Empty if the model has none."""
        return read_about(self.folder / MODEL)["recipe"].get("codebook") or {}

    def counts(self) -> dict[str, int]:
        marks = Counter(entry.mark for entry in self._store.answered().values())
        return {"teach": marks[""], **{mark: marks[mark] for mark in (AUDIT, SKIPPED, NOT_RELEVANT)}}

    def sheet_fault(self) -> str:
        """Why labelled.csv can't be read or written, or "" if it can."""
        with self._lock:
            try:
                sheets = self._returned()
                sheets.typed_in(sheets.labelled)
                fault = self._write_fault
            except TweetsentError as error:
                fault = str(error)
        return fault and f"{fault}\n{LABELS_ARE_SAFE}"

    def next(self, asker: str = "", mix: Mix = "both") -> Question | None:
        """None when nothing is left. Until a post is answered, the same `asker` gets it again."""
        answered, now = self._store.answered(), time.monotonic()
        is_audits_turn = len(answered) % AUDIT_EVERY == AUDIT_EVERY - 1
        waiting = {
            key: question
            for key, question in self._questions().items()
            if key not in answered and mix in ("both", "audit" if question.is_audit else "teach")
        }
        with self._lock:
            own = self._held.pop(asker, ("", 0))[0]
            self._held = {other: held for other, held in self._held.items() if now - held[1] < SECONDS_HELD}
            taken = {key for key, _ in self._held.values()}
            question = min(
                waiting.values(),
                key=lambda q: (q.key in taken, q.key != own, q.is_audit != is_audits_turn),
                default=None,
            )
            return question and self._show(asker, question)

    def hold(self, key: str, asker: str) -> None:
        """The post is still on the asker's screen."""
        with self._lock:
            self._held[asker] = key, time.monotonic()

    def answer(self, key: str, label: str = "", mark: str = "", asker: str = "") -> str:
        """Takes a label, or a mark in its place. It is on disk on return. Gives the answer it replaced."""
        question = self._question(key)
        if bool(label) == bool(mark) or mark not in ("", SKIPPED, NOT_RELEVANT):
            raise UsageError(f"Give either a label, or the mark '{SKIPPED}' or '{NOT_RELEVANT}'.")
        if (classes := self.task()[1]).several:
            label = classes.named(LabelParser(classes, {}).read_all([label]))[0] if label else ""
            if not (label or mark):
                raise UsageError(f"Give some of the classes, or '{NONE}'.")
        elif label and label not in classes:
            raise UsageError(f"There is no class '{label}'. {choices(label, classes)}")
        with self._lock, self._in_the_sheet():
            earlier = self._store.current().get(key, Entry(key, "", ""))
            if not (earlier.label and mark == SKIPPED):
                # A label that a model may have learned from can't become a held-out one.
                is_held_out = question.is_audit and not (earlier.label and not earlier.mark)
                notes = {MARK: mark or (AUDIT if is_held_out else "")}
                self._record(Entry(key, question.text, label, notes, PAGE + asker), earlier)
        return earlier.answer

    def undo(self, key: str, asker: str = "") -> Undone:
        """Takes back what this asker said of the post, and nothing else. To repeat it changes nothing."""
        with self._lock, self._in_the_sheet():
            history = [entry for entry in self._store.history() if entry.key == key]
            standing = [Entry(key, "", "")]
            for entry in history:
                if entry.source.startswith(UNDO):
                    withdrawn = PAGE + entry.source.removeprefix(UNDO)
                    standing = [each for each in standing if each.source != withdrawn]
                else:
                    standing.append(entry)
            others = [entry for entry in standing if entry.source != PAGE + asker]
            left = others[-1]
            if others != standing:
                notes = {MARK: left.notes.get(MARK, "")}
                self._record(Entry(key, history[-1].text, left.label, notes, UNDO + asker), history[-1])
            own = [entry for entry in history if entry.source == PAGE + asker]
            # A run may have replaced the questions since.
            as_answered = own and Question(key, own[-1].text, own[-1].mark == AUDIT)
            question = self._questions().get(key) or as_answered or self._question(key)
            return Undone(self._show(asker, question), bool(own), left.answer)

    @contextmanager
    def _in_the_sheet(self) -> Iterator[None]:
        """The edits in labelled.csv count before what the block stores, and the file then shows it all.

        The journal has the answer whatever becomes of the sheet, so a fault there stops nothing.
        """
        sheets: ReturnedLabels | None
        try:
            sheets = self._returned()
            sheets.take_in_sheet(sheets.labelled)
        except TweetsentError:  # `sheet_fault` reports it
            sheets = None
        yield
        try:
            self._write_fault = ""
            if sheets:
                sheets.show()
        except TweetsentError as error:
            self._write_fault = str(error)

    def _returned(self) -> ReturnedLabels:
        return ReturnedLabels(self.folder, *self.task(), PoolSource.mapping_in(self.folder))

    def _record(self, entry: Entry, earlier: Entry) -> None:
        """The store leaves out an entry that changes nothing, but Undo must know who else said the same."""
        is_same = (entry.answer, entry.mark) == (earlier.answer, earlier.mark)
        self._store.add([replace(entry, label="", notes={MARK: ""}), entry] if is_same else [entry])

    def _show(self, asker: str, question: Question) -> Question:
        self._held[asker], self._shown[question.key] = (question.key, time.monotonic()), question
        return question

    def _question(self, key: str) -> Question:
        if question := self._shown.get(key) or self._questions().get(key):
            return question
        raise UsageError("That post is not one of this folder's questions. Reload the page.")

    def _questions(self) -> dict[str, Question]:
        asked = Asked.read(self.folder)
        audit = {key_of(post.text): Question(key_of(post.text), post.text, True) for post in asked.audit}
        teach = (Question(key_of(text), text, False) for text in asked.posts)
        return audit | {question.key: question for question in teach if question.key not in audit}
